import { CircleCheck, Inbox } from 'lucide-preact';
import type { VNode } from 'preact';
import type { RecordItem } from '../../model.ts';
import { view } from '../data.ts';
import { capitalized, count, plural } from '../format.ts';
import { Markdown } from '../markdown.tsx';
import { Action, Agent, Card, Command, Empty, Figures, Heading, Inline, ItemRow, Some, When } from '../parts.tsx';
import { link } from '../route.ts';
import { FindingCard, findingId } from './finding.tsx';
import { Origin } from './record.tsx';

const { score, passed, filesChecked, counts, findings, notes } = view.health;
const reported = new Set(findings.flatMap(({ records }) => records));
const unreported = view.records.filter(({ id, troubles }) => troubles.length > 0 && !reported.has(id));

export const hasScore = filesChecked > 0 || findings.length > 0;
export const scoreTone = score >= 80 ? 'good' : score >= 50 ? 'warning' : 'error';

const Score = (): VNode => (
  <section class="card score">
    <div class={`gauge ${scoreTone}`}>
      <svg viewBox="0 0 100 100" aria-hidden="true">
        <circle cx="50" cy="50" r="44" />
        {score > 0 && <circle cx="50" cy="50" r="44" pathLength={100} stroke-dasharray={`${score} 100`} />}
      </svg>
      <b>{score}</b>
    </div>
    <div class="verdict">
      <h2>Drift score {score} of 100</h2>
      <p class="muted">
        {plural(filesChecked, 'file')} checked. The check {passed ? 'passes' : 'fails'}. {notes.join(' ')}
      </p>
      {counts.fixable > 0 && (
        <Action label={`To repair ${plural(counts.fixable, 'finding')}`} run="mixai check --fix" />
      )}
    </div>
    <Figures of={{ Errors: count(counts.error), Warnings: count(counts.warning), Repairable: count(counts.fixable) }} />
  </section>
);

function Proposal({ record }: { record: RecordItem }): VNode {
  const { id, type, title, body, by, date } = record;
  return (
    <article class="finding" id={id}>
      <a class="row-title" href={link('health', id)}>
        <Inline text={title} />
      </a>
      {body && <Markdown text={body} />}
      <div class="meta">
        <span>{capitalized(type)}</span>
        {by && <Agent id={by} />}
        {date && <When date={date} />}
        {record.source && <Origin record={record} />}
      </div>
      <Command run={`mixai memory review --accept ${id}`} ids={[id]} />
      <Command run={`mixai memory review --reject ${id}`} ids={[id]} />
    </article>
  );
}

/** `id` names a finding or a proposal, which must then be among those drawn. */
export function Health({ id }: { id: string }): VNode {
  const findingsDrawn = Math.max(30, 1 + findings.findIndex((finding) => findingId(finding) === id));
  const proposalsDrawn = Math.max(6, 1 + view.inbox.findIndex((record) => record.id === id));
  return (
    <>
      <Heading title="Health" lead="Whether memory still matches the code." />
      {hasScore && <Score />}
      <div class={view.isShared ? 'stack' : 'columns wide-side'}>
        <div class="stack">
          <Card title="Findings" aside={count(counts.error + counts.warning + counts.info)}>
            <Some key={findingsDrawn} of={findings} first={findingsDrawn}>
              {(finding) => <FindingCard finding={finding} />}
            </Some>
            {!hasScore && (
              <Empty icon={CircleCheck} title="Nothing to check yet" run="mixai setup">
                Pages, records and agents’ instructions are checked against the code, and this project has none.
              </Empty>
            )}
            {hasScore && findings.length === 0 && (
              <Empty icon={CircleCheck} title="The check found no drift" run="mixai check --strict">
                A stricter check also lists what is merely suspicious.
              </Empty>
            )}
          </Card>
          {unreported.length > 0 && (
            <Card title="Other records to look at" aside="Not in the score">
              <Some of={unreported} first={10}>
                {(record) => <ItemRow key={record.id} item={record} />}
              </Some>
            </Card>
          )}
        </div>
        {!view.isShared && (
          <Card title="Inbox" aside={count(view.inbox.length)}>
            {view.inbox.length > 0 ? (
              <div class="finding">
                <p class="muted">Proposed from conversations, and private until accepted. To go through them:</p>
                <Command run="mixai memory review" />
              </div>
            ) : (
              <Empty icon={Inbox} title="Nothing waits for review">
                Decisions and rules that come up in conversations are proposed here.
              </Empty>
            )}
            <Some key={proposalsDrawn} of={view.inbox} first={proposalsDrawn}>
              {(record) => <Proposal key={record.id} record={record} />}
            </Some>
          </Card>
        )}
      </div>
    </>
  );
}
