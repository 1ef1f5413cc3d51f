import type { VNode } from 'preact';
import type { RecordItem } from '../../model.ts';
import { recordsById, view } from '../data.ts';
import { capitalized, day, moment } from '../format.ts';
import { Markdown } from '../markdown.tsx';
import { Action, Agent, Back, Badges, Card, Detail, Facts, Inline, ItemRow, Mark, PlaceLink, Some } from '../parts.tsx';
import { itemLink, link } from '../route.ts';
import { FindingCard, findingsAbout, Settle } from './finding.tsx';
import { Missing } from './missing.tsx';

const PLACES: Record<string, string> = {
  local: 'On this machine only',
  personal: 'With your own records, for every project',
  inbox: 'In the inbox',
};

const successorOf = ({ supersededBy = '' }: RecordItem): RecordItem | undefined => recordsById.get(supersededBy);

/** The records that replaced this one and those that it replaced, the latest first. */
function lineageOf(record: RecordItem): RecordItem[] {
  const later = new Set([record]);
  for (const one of later) later.add(successorOf(one) ?? one);
  const lineage = new Set([...later].reverse());
  for (const { id, supersedes } of lineage)
    for (const older of view.records)
      if (older.supersededBy === id || supersedes.includes(older.id)) lineage.add(older);
  return [...lineage];
}

/** Where a record came from, with a link if that is on this page. */
export function Origin({ record: { source, conversation = source } }: { record: RecordItem }): VNode {
  const handoff = view.handoffs.find(({ id, sharedId }) => source && (id === source || sharedId === source));
  const talk = view.conversations.find(({ agent, id }) => conversation === `${agent}:${id}`);
  if (handoff) return <a href={link('handoff', handoff.id)}>The handoff “{handoff.title}”</a>;
  if (talk) return <a href={link('conversation', talk.id)}>The conversation “{talk.title}”</a>;
  return <span>{source === 'handoff' ? 'A handoff' : (source ?? conversation ?? 'Saved on purpose')}</span>;
}

const codeList = (items: string[] = []): VNode[] | undefined =>
  items.length > 0 ? items.map((item) => <code key={item}>{item}</code>) : undefined;

const DriftNote = ({ record: { id, drift } }: { record: RecordItem }): VNode => (
  <div class="finding warning">
    {drift.map((message) => (
      <p key={message}>
        <Inline text={message} />
      </p>
    ))}
    <Action label="If it no longer holds" run={`mixai memory forget ${id}`} ids={[id]} />
  </div>
);

function Problems({ record }: { record: RecordItem }): VNode | null {
  const findings = findingsAbout(record.id);
  const rivals = record.rivals
    .filter((id) => !findings.some(({ records }) => records.includes(id)))
    .flatMap((id) => recordsById.get(id) ?? []);
  if (findings.length + rivals.length + record.drift.length === 0) return null;
  return (
    <Card title="Needs attention">
      <Some of={findings} first={5}>
        {(finding) => <FindingCard finding={finding} about={record.id} />}
      </Some>
      {record.drift.length > 0 && <DriftNote record={record} />}
      {rivals.map((rival) => {
        const [older, newer] = (rival.date ?? '') < (record.date ?? '') ? [rival, record] : [record, rival];
        return (
          <div key={rival.id} class="finding warning">
            <p>
              It disagrees with <a href={itemLink(rival)}>{rival.title}</a>
            </p>
            <Settle newer={newer.id} older={older.id} />
          </div>
        );
      })}
    </Card>
  );
}

function Side({ record }: { record: RecordItem }): VNode {
  const { code, rule, by, date, path, place, tags } = record;
  const links = code.map((one) => <PlaceLink key={one.text} {...one} />);
  return (
    <>
      <Card title="Code">
        <Facts
          rows={{
            About: links.length > 0 ? links : !rule && 'The whole project',
            'Applies to': rule && (codeList(rule.applies) ?? 'All code'),
            Except: codeList(rule?.except),
            Forbids: codeList(rule?.forbid),
          }}
        />
      </Card>
      <Card title="Origin">
        <Facts
          rows={{
            From: <Origin record={record} />,
            By: by && <Agent id={by} />,
            Saved: date && moment(date),
            Tags: tags.join(', '),
            Kept: path ? <span class="path">{path}</span> : PLACES[place],
          }}
        />
      </Card>
    </>
  );
}

export function RecordScreen({ id }: { id: string }): VNode {
  const record = recordsById.get(id);
  if (!record) return <Missing />;
  const { type, title, body, facts, path } = record;
  const lineage = lineageOf(record);
  const successor = successorOf(record);
  const text = [body, facts.map((fact) => `- ${fact}`).join('\n')].filter(Boolean).join('\n\n');
  const nearby = view.records.filter(
    (other) => other.isCurrent && !lineage.includes(other) && other.places.some((one) => record.places.includes(one)),
  );
  const about = (
    <>
      <span class="kind">
        <Mark item={record} /> {capitalized(type)}
      </span>
      <Badges item={record} />
    </>
  );
  return (
    <Detail
      back={<Back href={link('knowledge')}>Knowledge</Back>}
      title={title}
      about={about}
      side={<Side record={record} />}
    >
      {successor && (
        <p class="notice">
          This no longer holds. It was superseded by <a href={itemLink(successor)}>{successor.title}</a>
        </p>
      )}
      <Card title="Reason">
        <div class="padded">
          {text ? <Markdown text={text} path={path} /> : <p class="muted">The record says no more than its title.</p>}
        </div>
      </Card>
      <Problems record={record} />
      {lineage.length > 1 && (
        <Card title="History">
          <div class="steps">
            {lineage.map((one) => (
              <div key={one.id} class={`step ${one.isCurrent ? 'hue-accent' : 'hue-none'}`}>
                <a href={itemLink(one)} aria-current={one === record}>
                  <Inline text={one.title} />
                </a>
                <span class="meta">
                  <span>{one.isCurrent ? 'Holds now' : 'Retired'}</span>
                  {one.date && <span>{day(one.date)}</span>}
                </span>
              </div>
            ))}
          </div>
        </Card>
      )}
      {nearby.length > 0 && (
        <Card title="About the same code">
          <Some of={nearby} first={5}>
            {(item) => <ItemRow key={item.id} item={item} />}
          </Some>
        </Card>
      )}
    </Detail>
  );
}
