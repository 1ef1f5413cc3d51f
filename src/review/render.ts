import { describeEnding } from '../handoff/index.ts';
import { code, prose } from '../markdown/index.ts';
import { bulletList, joinLines, joinParagraphs, limitList, minuteOf, plural } from '../util/index.ts';
import type { Group } from './concerns.ts';
import { concernsOf, driftGroup, present, who } from './concerns.ts';
import type { Decision } from './decisions.ts';
import { isSerious } from './drift.ts';
import type { BranchReview } from './review.ts';
import type { Unshared } from './unshared.ts';

/** GitHub refuses a comment over 65,536 characters. No character takes less than a byte, and a marker must fit too. */
const MAX_BYTES = 60_000;
/** The limits to try for a folded list's length. The first with which the report fits is used. */
const LIST_LIMITS = [200, 50, 20, 5, 1];
const UNFOLDED_ITEMS = 5;
const OBJECTIVE_CHARS = 400;

const bullets = (items: string[], limit: number): string =>
  bulletList(limitList(items, limit, (count) => `…and ${count} more, in \`mixai review --json\``));

/** `summary` is HTML, so it holds only our own words. */
const folded = (summary: string, body: string): string =>
  `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;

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

function renderConcern({ lead, items }: Group, limit: number): string {
  const shown = Math.min(limit, UNFOLDED_ITEMS);
  const rest = items.slice(shown);
  const list = joinParagraphs([
    bulletList(items.slice(0, shown)),
    rest.length > 0 && folded(`${rest.length} more`, bullets(rest, limit)),
  ]);
  return joinLines([`- ${lead}`, list.replace(/^(?=.)/gm, '  ')]);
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
  const concerns = concernsOf(review, Math.min(limit, UNFOLDED_ITEMS));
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
  return joinParagraphs([
    `### mixai review: ${verdict} attention`,
    storyLine(review),
    concerns.map((concern) => renderConcern(concern, limit)).join('\n'),
    ...folds,
    present([`${plural(changes.length, 'file')} changed ${compared}.`, score, ...caveats]).join(' '),
  ]);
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
