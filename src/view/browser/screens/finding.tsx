import type { VNode } from 'preact';
import type { Finding } from '../../model.ts';
import { itemAt, recordsById, view } from '../data.ts';
import { capitalized } from '../format.ts';
import { Action, Command, Inline } from '../parts.tsx';
import { itemLink, link } from '../route.ts';

export const findingId = ({ file, line, checker }: Finding): string => `${file}:${line}:${checker}`;

/** The line as it is, with the claim marked, and as it would be with the fix. */
function Evidence({ finding: { excerpt, text, fix } }: { finding: Finding }): VNode {
  const at = text ? excerpt.indexOf(text) : -1;
  const line = (claim: string): VNode => (
    <>
      {excerpt.slice(0, at)}
      <mark>{claim}</mark>
      {excerpt.slice(at + text.length)}
    </>
  );
  return (
    <div class="evidence">
      <div class={fix === undefined ? '' : 'removed'}>{at < 0 ? excerpt : line(text)}</div>
      {fix !== undefined && <div class="added">{at < 0 ? <mark>{fix}</mark> : line(fix)}</div>}
    </div>
  );
}

export function Settle({ newer, older }: { newer: string; older: string }): VNode {
  return (
    <div class="actions">
      <span>If the newer one holds</span>
      <Command run={`mixai memory edit ${newer} --supersedes ${older}`} ids={[newer, older]} />
      <span>If both do</span>
      <Command run={`mixai memory edit ${newer} --holds-with ${older}`} ids={[newer, older]} />
    </div>
  );
}

function Remedy({ finding }: { finding: Finding }): VNode | null {
  const { checker, code, file, fixable, records } = finding;
  const [first = '', second = ''] = records;
  if (checker === 'conflict') return <Settle newer={first} older={second} />;
  const [label, run, ids] = fixable
    ? ['To repair it', `mixai check --fix ${file}`, [file]]
    : code === 'FORBIDDEN_CODE'
      ? ['Change the code, or exempt it', `mixai memory edit ${first} --except ${file}`, [first, file]]
      : code === 'ANCHOR_CHANGED'
        ? ['If it still holds', `mixai anchor ${file}`, [file]]
        : ['Edit the file, and then', `mixai check ${file}`, [file]];
  return <Action label={label} run={run} ids={ids} />;
}

/** `about` is the id of the item on whose screen it is, which needs no link to itself. */
export function FindingCard({ finding, about }: { finding: Finding; about?: string }): VNode {
  const { severity, message, file, line, checker, excerpt, records } = finding;
  const items = [...new Set([itemAt(file), ...records.map((id) => recordsById.get(id))])];
  const rule = finding.code === 'FORBIDDEN_CODE' ? ` (${records[0]})` : undefined;
  return (
    <article class={`finding ${severity}`} id={about ? undefined : findingId(finding)}>
      <div class="meta">
        <span class={`badge ${severity}`}>{capitalized(severity)}</span>
        <a class="path" href={link('health', findingId(finding))}>
          {file}:{line}
        </a>
        <span>{checker}</span>
      </div>
      <p>
        <Inline text={rule && message.endsWith(rule) ? message.slice(0, -rule.length) : message} />
      </p>
      {excerpt && checker !== 'conflict' && <Evidence finding={finding} />}
      <Remedy finding={finding} />
      <div class="meta">
        {items.map(
          (item) =>
            item &&
            item.id !== about && (
              <a key={item.id} class="related" href={itemLink(item)}>
                <Inline text={item.title} />
              </a>
            ),
        )}
      </div>
    </article>
  );
}

export const findingsAbout = (id: string): Finding[] =>
  view.health.findings.filter(({ file, records }) => file === id || records.includes(id));
