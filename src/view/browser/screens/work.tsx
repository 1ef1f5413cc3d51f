import { GitBranch, Hourglass, ListTodo, MessagesSquare } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Branch, Handoff, Task } from '../../model.ts';
import { agentColour, view } from '../data.ts';
import { capitalized, count, moment, plural } from '../format.ts';
import { Agent, Back, BranchName, Card, Empty, Heading, Inline, Row, Some, When } from '../parts.tsx';
import { link } from '../route.ts';
import { Lanes } from './lanes.tsx';
import { Missing } from './missing.tsx';

const MOST_LANES = 8;

export const handoffsOn = (name = ''): Handoff[] => view.handoffs.filter(({ branch = '' }) => branch === name);

export const HandoffBadges = ({ handoff }: { handoff: Handoff }): VNode => (
  <>
    {handoff.hitLimit && (
      <span class="badge error">
        <Hourglass /> Usage limit{handoff.resetsAt && ` until ${moment(handoff.resetsAt)}`}
      </span>
    )}
    {handoff.isFork && <span class="badge">Fork</span>}
    {!handoff.isPrivate && !view.isShared && <span class="badge">Shared</span>}
  </>
);

export const HandoffStep = ({ handoff, isOpen = false }: { handoff: Handoff; isOpen?: boolean }): VNode => (
  <div class={`step ${agentColour(handoff.by)}`}>
    <a href={link('handoff', handoff.id)} aria-current={isOpen}>
      <Inline text={handoff.title} />
    </a>
    <span class="meta">
      {handoff.by && <Agent id={handoff.by} />}
      {handoff.ending && !handoff.hitLimit && <span>{handoff.ending}</span>}
      <When date={handoff.date} />
      <HandoffBadges handoff={handoff} />
    </span>
  </div>
);

function BranchCard({ branch: { name, isMerged }, first }: { branch: Branch; first: number }): VNode {
  const handoffs = handoffsOn(name);
  return (
    <section class="card">
      <header>
        <h2>
          <BranchName name={name} />
        </h2>
        <span class="meta">
          {name === view.branch && <span class="badge accent">Checked out</span>}
          {isMerged && <span class="badge good">Merged</span>}
          {plural(handoffs.length, 'handoff')}
        </span>
      </header>
      <div class="steps">
        <Some of={handoffs} first={first}>
          {(handoff) => <HandoffStep key={handoff.id} handoff={handoff} />}
        </Some>
      </div>
    </section>
  );
}

export const TaskStatus = ({ task: { status } }: { task: Task }): VNode => (
  <span class={`badge ${status === 'active' ? 'good' : status === 'blocked' ? 'error' : ''}`}>
    {capitalized(status)}
  </span>
);

const Tasks = (): VNode => (
  <Card title="Open tasks" aside={count(view.tasks.length)}>
    <Some of={view.tasks} first={6}>
      {(task) => (
        <Row key={task.id} href={link('task', task.id)} title={<Inline text={task.title} />}>
          <TaskStatus task={task} />
          <When date={task.updatedAt} />
        </Row>
      )}
    </Some>
    {view.tasks.length === 0 && (
      <Empty icon={ListTodo} title="No open tasks" run='mixai task start "What to do"'>
        A task follows work across conversations.
      </Empty>
    )}
  </Card>
);

const Conversations = (): VNode => (
  <Card title="Recent conversations">
    <Some of={view.conversations} first={8}>
      {({ id, agent, title, updatedAt }) => (
        <Row key={id} href={link('conversation', id)} title={title}>
          <Agent id={agent} />
          <When date={updatedAt} />
        </Row>
      )}
    </Some>
    {view.conversations.length === 0 && (
      <Empty icon={MessagesSquare} title="No conversations">
        Start an agent in this project, and its conversations appear here.
      </Empty>
    )}
  </Card>
);

export function Work({ id }: { id: string }): VNode {
  const branches = id ? view.branches.filter(({ name }) => name === id) : view.branches;
  if (id && branches.length === 0) return <Missing />;
  // A handwritten handoff with no date counts as of 1970.
  const lanes = branches
    .slice(0, MOST_LANES)
    .map(({ name }) => ({ name, handoffs: handoffsOn(name).filter(({ date }) => Date.parse(date) > 0) }))
    .filter(({ handoffs }) => handoffs.length > 0);
  const drawn = lanes.flatMap(({ handoffs }) => handoffs);
  return (
    <>
      {id && <Back href={link('work')}>All branches</Back>}
      <Heading title="Work" lead="Each branch’s agents, limits and handoffs." />
      {lanes.length > 0 && (
        <section class="card">
          <header>
            <h2>{branches.length > MOST_LANES ? `The latest ${lanes.length} branches` : 'Timeline'}</h2>
            <span class="legend">
              {[...new Set(drawn.map(({ by }) => by))].map((by) => (
                <Agent key={by} id={by} />
              ))}
              {drawn.some(({ hitLimit }) => hitLimit) && <span class="agent limited">Usage limit</span>}
            </span>
          </header>
          <Lanes lanes={lanes} />
        </section>
      )}
      <div class="columns">
        <div class="stack">
          <Some key={id} of={branches} first={MOST_LANES}>
            {(branch) => <BranchCard key={branch.name} branch={branch} first={id ? 50 : 4} />}
          </Some>
          {branches.length === 0 && (
            <div class="card">
              <Empty icon={GitBranch} title="No handoffs yet" run={view.isShared ? 'mixai share' : 'mixai switch'}>
                {view.isShared
                  ? 'A handoff appears here once it is shared and committed.'
                  : 'When an agent hits its limit, move the work to another. Each move appears here, on its branch.'}
              </Empty>
            </div>
          )}
        </div>
        <div class="stack">
          <Tasks />
          {!view.isShared && <Conversations />}
        </div>
      </div>
    </>
  );
}
