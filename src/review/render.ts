import type { Drift } from '../code/index.ts';
import type { Issue } from '../drift/index.ts';
import { describeEnding } from '../handoff/index.ts';
import { code, prose } from '../markdown/index.ts';
import { isDurable } from '../memory/index.ts';
import { groupBy, minuteOf, plural } from '../util/index.ts';
import type { ChangedFile } from './changes.ts';
import type { Decision, DecisionChanges } from './decisions.ts';
import { isSerious } from './drift.ts';
import type { BranchReview } from './review.ts';
import type { Run } from './runs.ts';
import { agentName } from './summary.ts';
import type { Unshared } from './unshared.ts';

/** GitHub refuses a comment over 65,536 characters. No character takes less than a byte, and a marker must fit too. */
const MAX_BYTES = 60_000;
/** How long a folded list may be: the first of these with which the report fits. */
const LIST_LIMITS = [200, 50, 20, 5, 1];
const UNFOLDED_ITEMS = 5;
const OBJECTIVE_CHARS = 400;
const EXCERPT_CHARS = 200;

/** A heading line and its list, both as markdown. */
interface Group {
  lead: string;
  items: string[];
}

const present = <T>(items: (T | false | undefined)[]): T[] => items.filter((item): item is T => Boolean(item));
const groupOf = (items: string[], lead: (count: number) => string): Group | undefined =>
  items.length > 0 ? { lead: lead(items.length), items } : undefined;
const who = (id: string): string => prose(agentName(id), 40);

function bullets(items: string[], limit: number): string {
  const rest = items.length > limit ? [`…and ${items.length - limit} more, in \`mixai review --json\``] : [];
  return [...items.slice(0, limit), ...rest].map((item) => `- ${item}`).join('\n');
}

/** `summary` is HTML, so it holds only our own words. */
const folded = (summary: string, body: string): string =>
  `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;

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

function describeIssues(issues: Issue[]): string[] {
  const claims = groupBy(issues, ({ file, code: kind, text }) => `${file}\0${kind}\0${text}`);
  return [...claims.values()]
    .flatMap((repeats) => repeats.slice(0, 1))
    .map(({ file, line, severity, message, fix, fixable }) => {
      const offer = fixable && fix ? `. Fix: ${code(fix)}` : '';
      return `${code(`${file}:${line}`)}, ${severity}: ${prose(message)}${offer}`;
    });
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
    drift.issues
      .filter((issue) => issue.checker === id && hasOwnGroup(issue))
      .flatMap((issue) => describeIssues([issue]));
  return [
    groupOf(linesOf('rule'), (count) => `**The branch breaks a rule in ${plural(count, 'place')}.**`),
    groupOf(
      linesOf('conflict'),
      (count) => `**${plural(count, 'pair of records disagrees', 'pairs of records disagree')}.**`,
    ),
  ];
}

function driftGroup({ drift: { issues, scoreBefore, scoreAfter }, decisions }: BranchReview): Group {
  const listed = new Set(decisions.touched.map(({ path }) => path));
  const unlisted = issues
    .filter((issue) => !hasOwnGroup(issue))
    .filter(({ checker, file, fixable }) => fixable || checker !== 'anchor' || !listed.has(file));
  const fixable = issues.filter((issue) => issue.fixable).length;
  const offer = fixable > 0 ? ` \`mixai check --fix\` repairs ${plural(fixable, 'finding')}.` : '';
  const bySeverity = ['error', 'warning', 'info'].flatMap((level) =>
    unlisted.filter(({ severity }) => severity === level),
  );
  return {
    lead: `**Memory has drifted from the code: score ${scoreBefore} → ${scoreAfter}.**${offer}`,
    items: describeIssues(bySeverity),
  };
}

function unsharedLine({ count, tasks, isQuoted }: Unshared): string {
  const some = (number: number, noun: string): string | false =>
    number > 0 && (number > 1 ? plural(number, noun) : `a ${noun}`);
  const [verb, pronoun] = count + tasks > 1 ? ['are', 'them'] : ['is', 'it'];
  const subject = `${present([some(count, 'handoff'), some(tasks, 'task')]).join(' and ')} that ${verb}`;
  const report = isQuoted
    ? `This report quotes ${pronoun}, so read it before you post it`
    : `\`mixai review --private\` quotes ${pronoun}`;
  return `This branch has ${subject} not shared. ${report}; \`mixai share\` puts ${pronoun} in the pull request.`;
}

function concernsOf(review: BranchReview, limit: number): Group[] {
  const { disagreements, decisions, drift, open, stopped, openTasks, untested, unshared } = review;
  const { failed, outdated, unmentioned, unchanged } = disagreements;
  const drifted = driftGroup(review);
  return present([
    ...checkerGroups(review),
    ...(failed.length <= Math.min(limit, UNFOLDED_ITEMS)
      ? failed.map(failedGroup)
      : [
          groupOf(
            failed.map(({ command }) => code(command)),
            (count) => `**${count} commands failed when last run.**`,
          ),
        ]),
    outdated && outdatedGroup(outdated),
    groupOf(
      stopped.map(
        ({ by, endedBy }) => `${who(by)} ${describeEnding(endedBy)}, and no later handoff goes on from there`,
      ),
      () => '**The work stopped mid-task.**',
    ),
    groupOf(
      untested.map((path) => code(path)),
      (count) => `**No handoff records a test result, though an agent changed ${plural(count, 'file')}.**`,
    ),
    groupOf(unmentioned.map(describeChange), (count) => `**No handoff mentions ${plural(count, 'changed file')}.**`),
    groupOf(
      unchanged.map(({ path, exists }) => `${code(path)}${exists ? '' : ', which does not exist'}`),
      (count) => `**${plural(count, 'file')} that a handoff lists as changed did not change.**`,
    ),
    touchedGroup(decisions),
    groupOf(
      decisions.deleted.map(({ title }) => prose(title)),
      (count) => `**${plural(count, 'decision is', 'decisions are')} deleted, not superseded.**`,
    ),
    // With no item of its own, it would count the touched decisions twice.
    isSerious(drift) &&
      (drifted.items.length > 0 || (decisions.touched.length === 0 && !drift.issues.some(hasOwnGroup))) &&
      drifted,
    groupOf(
      open.map((text) => prose(text)),
      (count) => `**${plural(count, 'step is', 'steps are')} still open.**`,
    ),
    groupOf(
      openTasks.map(({ title, status }) => `“${prose(title)}” is ${status}`),
      (count) => `**${plural(count, 'task is', 'tasks are')} not completed.**`,
    ),
    unshared?.concerns[0] !== undefined && {
      lead: `**Counting what is not shared, the work shows ${unshared.concerns.join(', ')}.**`,
      items: [],
    },
  ]);
}

function renderConcern({ lead, items }: Group, limit: number): string {
  const shown = Math.min(limit, UNFOLDED_ITEMS);
  const rest = items.slice(shown);
  const blocks = present([
    items.length > 0 && bullets(items.slice(0, shown), shown),
    rest.length > 0 && folded(`${rest.length} more`, bullets(rest, limit)),
  ]);
  return present([`- ${lead}`, blocks.join('\n\n').replace(/^(?=.)/gm, '  ')]).join('\n');
}

function storyLine({ handoffs, agents }: BranchReview): string | undefined {
  const last = handoffs.at(-1);
  const names = agents.slice(0, UNFOLDED_ITEMS).map(who);
  if (!last) return undefined;
  const ending = last.endedBy !== 'completed' && describeEnding(last.endedBy);
  return `${names.join(', then ')} worked on “${prose(last.title)}”.${ending ? ` In the last handoff, ${who(last.by)} ${ending}.` : ''}`;
}

function storyFold({ handoffs, objectives, runs }: BranchReview, limit: number): string | undefined {
  if (handoffs.length === 0) return undefined;
  const turns = handoffs.map(({ by, date, endedBy, path }) => {
    const ending = describeEnding(endedBy) ?? 'wrote a handoff';
    const time = date ? `${minuteOf(date)} UTC: ` : '';
    return `${time}${who(by)} ${ending}. ${code(path)}`;
  });
  const results = runs.map(
    ({ command, outcome, isOutdated }) => `${code(command)} ${outcome}${isOutdated ? ', before the last edit' : ''}`,
  );
  const blocks = [
    ...objectives.slice(-Math.min(limit, UNFOLDED_ITEMS)).map((text) => `> ${prose(text, OBJECTIVE_CHARS)}`),
    bullets(turns, limit),
    runs.length > 0 ? `Last runs:\n\n${bullets(results, limit)}` : 'No handoff records a run of the tests.',
  ];
  return folded(plural(handoffs.length, 'handoff'), blocks.join('\n\n'));
}

function decisionsFold({ decisions: { added, superseded } }: BranchReview, limit: number): string | undefined {
  const describe = ({ title, path }: Decision): string => `${prose(title)} (${code(path)})`;
  const items = [
    ...superseded.map((old) =>
      old.by
        ? `Superseded: ${prose(old.title)} → ${prose(old.by.title)}`
        : `Marked ${prose(old.status ?? '', 40)}: ${describe(old)}`,
    ),
    ...added.map((decision) => `Added ${prose(decision.type)}: ${describe(decision)}`),
  ];
  const counts = present([
    added.length > 0 && `${added.length} added`,
    superseded.length > 0 && `${superseded.length} superseded`,
  ]);
  return items.length > 0 ? folded(`Decisions: ${counts.join(', ')}`, bullets(items, limit)) : undefined;
}

function minorDriftFold(review: BranchReview, limit: number): string | undefined {
  const { drift } = review;
  if (isSerious(drift) || drift.issues.length === 0) return undefined;
  const { lead, items } = driftGroup(review);
  return folded(`Drift: ${plural(drift.issues.length, 'minor finding')}`, `${lead}\n\n${bullets(items, limit)}`);
}

function questionsFold({ drift: { questions } }: BranchReview): string | undefined {
  if (questions.length === 0) return undefined;
  const items = questions.map(
    ({ file, line, excerpt, message }) => `${code(`${file}:${line}`)}: “${prose(excerpt)}” ${prose(message)}`,
  );
  const summary = `Still true? ${plural(items.length, 'line cites', 'lines cite')} code that this branch rewrote`;
  return folded(summary, bullets(items, items.length));
}

function renderWithin(review: BranchReview, limit: number): string {
  const { branch, base, changes, drift, notes } = review;
  const concerns = concernsOf(review, limit);
  const folds = present([
    storyFold(review, limit),
    decisionsFold(review, limit),
    minorDriftFold(review, limit),
    questionsFold(review),
  ]);
  const compared = `${branch ? `on ${code(branch)} ` : ''}since ${code(base.ref.replace(/^([\da-f]{7})[\da-f]{33,}$/, '$1'))}`;
  const caveats = [...notes.map((note) => prose(note)), ...(review.unshared ? [unsharedLine(review.unshared)] : [])];
  if (concerns.length === 0 && folds.length === 0)
    return [`mixai review: nothing to report ${compared}.`, ...caveats].join(' ');
  const verdict = concerns.length > 0 ? plural(concerns.length, 'thing needs', 'things need') : 'nothing needs';
  const scores = `score ${drift.scoreBefore} → ${drift.scoreAfter}.`;
  const isUntold = driftGroup(review).items.length === 0;
  const score = drift.issues.length === 0 ? `No new drift: ${scores}` : isUntold && `Drift ${scores}`;
  return present([
    `### mixai review: ${verdict} attention`,
    storyLine(review),
    concerns.map((concern) => renderConcern(concern, limit)).join('\n'),
    ...folds,
    present([`${plural(changes.length, 'file')} changed ${compared}.`, score, ...caveats]).join(' '),
  ]).join('\n\n');
}

/** Markdown for a pull request: what needs attention, then the rest folded. */
export function renderBranchReview(review: BranchReview): string {
  let report = '';
  for (const limit of LIST_LIMITS) {
    report = renderWithin(review, limit);
    if (Buffer.byteLength(report) <= MAX_BYTES) break;
  }
  return report;
}
