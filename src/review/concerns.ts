import type { Drift } from '../code/index.ts';
import type { Issue } from '../drift/index.ts';
import { worstFirst } from '../drift/index.ts';
import { describeEnding } from '../handoff/index.ts';
import { code, prose } from '../markdown/index.ts';
import { isDurable } from '../memory/index.ts';
import { plural, uniqueBy } from '../util/index.ts';
import type { ChangedFile } from './changes.ts';
import type { DecisionChanges } from './decisions.ts';
import { isSerious } from './drift.ts';
import type { BranchReview } from './review.ts';
import type { Run } from './runs.ts';
import { agentName } from './summary.ts';

const EXCERPT_CHARS = 200;

/** A heading line and its list, both as markdown. */
export interface Group {
  lead: string;
  items: string[];
}

export const present = <T>(items: (T | false | undefined)[]): T[] => items.filter((item): item is T => Boolean(item));
const groupOf = (items: string[], lead: (count: number) => string): Group | undefined =>
  items.length > 0 ? { lead: lead(items.length), items } : undefined;
export const who = (id: string): string => prose(agentName(id), 40);

function describeChange({ path, status, from }: ChangedFile): string {
  return from ? `${code(path)}, renamed from ${code(from)}` : `${code(path)}, ${status}`;
}

function failedGroup({ command, by, exitCode, excerpt, isOutdated }: Run): Group {
  const exit = exitCode ? ` (exit ${exitCode})` : '';
  const since = isOutdated ? ' Files were edited after that.' : '';
  return {
    lead: `**The last run of ${code(command)} failed**${exit}, says the handoff from ${who(by)}.${since}`,
    items: excerpt.trim() ? [code(excerpt, EXCERPT_CHARS)] : [],
  };
}

function outdatedGroup({ command, changedSince }: Run): Group {
  return {
    lead: `**The last run of ${code(command)} passed, but predates the last edit.**`,
    items: changedSince.map((path) => `${code(path)} changed after the handoff`),
  };
}

function describeIssue({ file, line, severity, message, fix, fixable }: Issue): string {
  const offer = fixable && fix ? `. Fix: ${code(fix)}` : '';
  return `${code(`${file}:${line}`)}, ${severity}: ${prose(message)}${offer}`;
}

/** A file's move implies that of each definition in it. */
function describeDrift(drift: Drift[]): string {
  const goesWithFile = ({ text, now }: Drift): boolean =>
    drift.some(
      (file) => file.now && text.startsWith(`${file.text}#`) && now === text.replace(file.text, () => `${file.now}`),
    );
  return prose(
    drift.flatMap((one) => (goesWithFile(one) && !one.message.includes(' and changed') ? [] : one.message)).join('; '),
  );
}

function touchedGroup({ touched }: DecisionChanges): Group | undefined {
  const noun = touched.every(({ type }) => isDurable(type)) ? 'decision' : 'record';
  return groupOf(
    touched.map(({ title, drift }) => `“${prose(title)}”: ${describeDrift(drift)}`),
    (count) => `**The branch touches the code behind ${plural(count, noun)}.**`,
  );
}

const hasOwnGroup = ({ code: kind, severity }: Issue): boolean =>
  /^(?:FORBIDDEN_CODE|RECORD_CONFLICT)$/.test(kind) && severity !== 'info';

function checkerGroups({ drift }: BranchReview): (Group | undefined)[] {
  const linesOf = (id: string): string[] =>
    drift.issues.filter((issue) => issue.checker === id && hasOwnGroup(issue)).map(describeIssue);
  return [
    groupOf(linesOf('rule'), (count) => `**The branch breaks a rule in ${plural(count, 'place')}.**`),
    groupOf(
      linesOf('conflict'),
      (count) => `**${plural(count, 'pair of records disagrees', 'pairs of records disagree')}.**`,
    ),
  ];
}

export function driftGroup({ drift: { issues, scoreBefore, scoreAfter }, decisions }: BranchReview): Group {
  const listed = new Set(decisions.touched.map(({ path }) => path));
  const unlisted = issues
    .filter((issue) => !hasOwnGroup(issue))
    .filter(({ checker, file, fixable }) => fixable || checker !== 'anchor' || !listed.has(file));
  const fixable = issues.filter((issue) => issue.fixable).length;
  const offer = fixable > 0 ? ` \`mixai check --fix\` repairs ${plural(fixable, 'finding')}.` : '';
  const claims = uniqueBy(worstFirst(unlisted), ({ file, code: kind, text }) => `${file}\0${kind}\0${text}`);
  return {
    lead: `**Memory has drifted from the code: score ${scoreBefore} → ${scoreAfter}.**${offer}`,
    items: claims.map(describeIssue),
  };
}

/** What needs attention, the most serious first. More than `maxFailures` failed commands share one group. */
export function concernsOf(review: BranchReview, maxFailures: number): Group[] {
  const { disagreements, decisions, drift, open, stopped, openTasks, untested, unshared } = review;
  const { failed, outdated, unmentioned, unchanged } = disagreements;
  const commands = failed.map(({ command }) => code(command));
  const stops = stopped.map(
    ({ by, endedBy }) => `${who(by)} ${describeEnding(endedBy)}, and no later handoff goes on from there`,
  );
  const files = untested.map((path) => code(path));
  const claimed = unchanged.map(({ path, exists }) => `${code(path)}${exists ? '' : ', which does not exist'}`);
  const deleted = decisions.deleted.map(({ title }) => prose(title));
  const steps = open.map((text) => prose(text));
  const tasks = openTasks.map(({ title, status }) => `“${prose(title)}” is ${status}`);
  const drifted = driftGroup(review);
  // With no item of its own, it would count the touched decisions twice.
  const isDriftNews = drifted.items.length > 0 || (decisions.touched.length === 0 && !drift.issues.some(hasOwnGroup));
  const hidden = unshared?.concerns.join(', ');
  return present([
    ...checkerGroups(review),
    ...(failed.length <= maxFailures
      ? failed.map(failedGroup)
      : [groupOf(commands, (count) => `**${count} commands failed when last run.**`)]),
    outdated && outdatedGroup(outdated),
    groupOf(stops, () => '**The work stopped mid-task.**'),
    groupOf(
      files,
      (count) => `**No handoff records a test result, though an agent changed ${plural(count, 'file')}.**`,
    ),
    groupOf(unmentioned.map(describeChange), (count) => `**No handoff mentions ${plural(count, 'changed file')}.**`),
    groupOf(claimed, (count) => `**${plural(count, 'file')} that a handoff lists as changed did not change.**`),
    touchedGroup(decisions),
    groupOf(deleted, (count) => `**${plural(count, 'decision is', 'decisions are')} deleted, not superseded.**`),
    isSerious(drift) && isDriftNews && drifted,
    groupOf(steps, (count) => `**${plural(count, 'step is', 'steps are')} still open.**`),
    groupOf(tasks, (count) => `**${plural(count, 'task is', 'tasks are')} not completed.**`),
    hidden ? { lead: `**Counting what is not shared, the work shows ${hidden}.**`, items: [] } : undefined,
  ]);
}
