import type { VNode } from 'preact';
import { agentColour, view } from '../data.ts';
import { capitalized, moment } from '../format.ts';
import { Markdown } from '../markdown.tsx';
import { Agent, Back, BranchName, Card, Command, Detail, Facts, Inline, ItemRow } from '../parts.tsx';
import { link } from '../route.ts';
import { Missing } from './missing.tsx';
import { HandoffBadges, HandoffStep, handoffsOn, TaskStatus } from './work.tsx';

const NEIGHBOURS_SHOWN = 3;

const back = (): VNode => <Back href={link('work')}>Work</Back>;

export function HandoffScreen({ id: wanted }: { id: string }): VNode {
  const handoff = view.handoffs.find(({ id, sharedId }) => id === wanted || sharedId === wanted);
  if (!handoff) return <Missing />;
  const { id, title, body, by, branch, commit, date, ending, isPrivate } = handoff;
  const chain = handoffsOn(branch);
  const at = chain.indexOf(handoff);
  const side = (
    <>
      <Card title="Handoff">
        <Facts
          rows={{
            From: by && <Agent id={by} />,
            Ending: ending && capitalized(ending),
            Written: moment(date),
            Branch: branch && (
              <a href={link('work', branch)}>
                <BranchName name={branch} />
              </a>
            ),
            Commit: commit && <span class="path">{commit.slice(0, 7)}</span>,
            'Take it up': <Command run={`mixai continue ${id}`} ids={[id]} />,
            'Share it': isPrivate && <Command run={`mixai share ${id}`} ids={[id]} />,
          }}
        />
      </Card>
      {chain.length > 1 && (
        <Card title="On this branch">
          <div class="steps">
            {chain.slice(Math.max(0, at - NEIGHBOURS_SHOWN), at + NEIGHBOURS_SHOWN + 1).map((one) => (
              <HandoffStep key={one.id} handoff={one} isOpen={one === handoff} />
            ))}
          </div>
        </Card>
      )}
    </>
  );
  return (
    <Detail
      back={back()}
      title={title}
      about={['Handoff', <HandoffBadges key="badges" handoff={handoff} />]}
      side={side}
    >
      <article class="card document">
        <Markdown text={body} />
      </article>
    </Detail>
  );
}

export function TaskScreen({ id }: { id: string }): VNode {
  const task = view.tasks.find((one) => one.id === id);
  if (!task) return <Missing />;
  const { title, goal, currentStep, nextSteps, decisions, notes, timeline, branch, by, updatedAt } = task;
  const listOf = (items: string[]): string => items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n');
  const sections = {
    Goal: goal !== title && goal,
    Now: currentStep,
    'Next steps': listOf(nextSteps),
    Decisions: listOf(decisions),
    Notes: listOf(notes),
  };
  const text = Object.entries(sections).flatMap(([heading, words]) => (words ? `## ${heading}\n\n${words}` : []));
  const side = (
    <Card title="Task">
      <Facts
        rows={{
          By: by && <Agent id={by} />,
          Updated: moment(updatedAt),
          Branch: branch && <BranchName name={branch} />,
          Kept: task.isPrivate && 'On this machine only',
          'Take it up': <Command run={`mixai continue ${id}`} ids={[id]} />,
        }}
      />
    </Card>
  );
  return (
    <Detail back={back()} title={title} about={['Task', <TaskStatus key="status" task={task} />]} side={side}>
      {text.length > 0 && (
        <article class="card document">
          <Markdown text={text.join('\n\n')} />
        </article>
      )}
      <Card title="Progress">
        <div class="steps">
          {timeline
            .map((entry, index) => (
              <div key={entry.date} class={`step ${agentColour(entry.by)}`}>
                <span>
                  <Inline text={entry.text || (index === 0 ? 'Started' : capitalized(entry.status ?? 'updated'))} />
                </span>
                <span class="meta">
                  {entry.by && <Agent id={entry.by} />}
                  <span>{moment(entry.date)}</span>
                </span>
              </div>
            ))
            .reverse()}
        </div>
      </Card>
    </Detail>
  );
}

export function ConversationScreen({ id }: { id: string }): VNode {
  const conversation = view.conversations.find((one) => one.id === id);
  if (!conversation) return <Missing />;
  const { agent, title, updatedAt, branch } = conversation;
  const handoffs = view.handoffs.filter(({ session }) => session === id);
  const records = view.records.filter((record) => (record.conversation ?? record.source) === `${agent}:${id}`);
  const side = (
    <Card title="Conversation">
      <Facts
        rows={{
          With: <Agent id={agent} />,
          Updated: moment(updatedAt),
          Branch: branch && <BranchName name={branch} />,
          'Hand it over': <Command run={`mixai switch --session ${id}`} ids={[id]} />,
        }}
      />
    </Card>
  );
  return (
    <Detail back={back()} title={title} about="Conversation" side={side}>
      <Card title="Its handoffs">
        {handoffs.length > 0 ? (
          <div class="steps">
            {handoffs.map((handoff) => (
              <HandoffStep key={handoff.id} handoff={handoff} />
            ))}
          </div>
        ) : (
          <div class="padded stack">
            <p class="muted">It has none. A handoff sums a conversation up, and can be read here.</p>
            <Command run={`mixai export --session ${id}`} ids={[id]} />
          </div>
        )}
      </Card>
      {records.length > 0 && (
        <Card title="What was kept from it">
          {records.map((record) => (
            <ItemRow key={record.id} item={record} />
          ))}
        </Card>
      )}
    </Detail>
  );
}
