import type { EndedBy } from '../../agents/index.ts';
import { inlineCode, inlineText, quoteBlock } from '../../markdown/index.ts';
import { HANDOFF_SECTIONS } from '../../memory/index.ts';
import { clip, minuteOf, plural, redact } from '../../project/index.ts';
import type { Exchange, WorkState } from '../state.ts';
import type { GitState } from '../workplace/git-state.ts';
import type { Patch } from '../workplace/patch.ts';
import { type DocumentSection, type Item, type Part, ranked, single } from './budget.ts';
import { checksPart, stepForChecks } from './checks.ts';

/** Everything in it has been redacted: clipping a secret first could hide it from redaction. */
export interface HandoffFacts {
  work: WorkState;
  agentName: string;
  note?: string;
  /** Why there was no conversation to go by. Records then stand in for it, as list items. */
  unread?: string;
  memory?: string[];
  git?: GitState;
  leftOutOfPatch: Patch['leftOut'];
}

export const FOLLOW_UPS_INTRO = 'Since then, the user has asked:';
export const IN_PROGRESS = ' (in progress)';

/** What goes in first when space is short: which end of each list, its first item's priority, and the step to the next. */
const RANKS = {
  firmInstructions: ['ends', 0.5, 0.04],
  todos: ['first', 0.6, 0.1],
  notes: ['ends', 0.8, 0.2],
  progress: ['last', 0.9, 0.3],
  followUps: ['last', 1, 0.7],
  files: ['last', 1, 0.1],
  decisions: ['ends', 1.2, 0.25],
  exchanges: ['last', 1.2, 1.2],
  statedSteps: ['first', 1.3, 0.4],
  failures: ['last', 1.6, 0.5],
  requirements: ['ends', 2, 0.1],
  memory: ['first', 2, 0.3],
  otherUncommitted: ['first', 2.5, 0.3],
  leftOutOfPatch: ['first', 3.5, 0.5],
  earlierTasks: ['last', 4, 1],
  summary: ['first', 6, 0],
} as const;

const MAX_FOLLOW_UPS = 8;
const MAX_STATED_STEPS = 8;
const MAX_OTHER_FILES = 12;
const ENDINGS: Record<EndedBy, string> = {
  usage_limit: 'hit its usage limit',
  completed: 'finished its turn and was waiting for the user',
  interrupted: 'was stopped in the middle of its turn',
  error: 'stopped on an error',
};

function rank(kind: keyof typeof RANKS, texts: string[]): Item[] {
  const [keep, first, step] = RANKS[kind];
  return ranked(texts, keep, first, step);
}

const bullet = (text: string, maxChars = 1200): string => `- ${inlineText(clip(text, maxChars))}`;
const inFullFile =
  (noun: string) =>
  (count: number): string =>
    `…and ${plural(count, `more ${noun}`)}, in FULL.md beside this file.`;
const andMore = (count: number): string => `…and ${count} more.`;

/** The start and end of a long text: a conclusion comes last. */
export function clipBetween(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const tailChars = Math.floor(maxChars * 0.4);
  const tail = text.slice(-tailChars).replace(/^\S*\s+|^[\udc00-\udfff]/, '');
  return `${clip(text, maxChars - tailChars)}\n\n…${tail}`;
}

function objectiveParts({ followUps, earlierTasks }: WorkState, objective: string): Part[] {
  const recent =
    followUps.length > MAX_FOLLOW_UPS ? [...followUps.slice(0, 2), ...followUps.slice(2 - MAX_FOLLOW_UPS)] : followUps;
  return [
    single(objective),
    {
      intro: FOLLOW_UPS_INTRO,
      items: rank(
        'followUps',
        recent.map((text) => bullet(text, 400)),
      ),
    },
    {
      intro: 'Earlier in the conversation, before this task:',
      items: rank(
        'earlierTasks',
        earlierTasks.slice(-3).map((text) => bullet(text, 160)),
      ),
    },
  ];
}

function instructionsPart({ instructions }: WorkState): Part {
  const lines = (firm: boolean): string[] =>
    instructions.filter(({ isFirm }) => isFirm === firm).map(({ text }) => bullet(text));
  const [firm, weak] = [rank('firmInstructions', lines(true)), rank('requirements', lines(false))];
  const inOrderGiven = instructions.flatMap(({ isFirm }) => (isFirm ? firm : weak).shift() ?? []);
  return { items: inOrderGiven, more: inFullFile('instruction') };
}

function stopPart({ work: { ending, exchanges, tracked }, agentName, unread }: HandoffFacts): Part {
  if (unread)
    return single(
      `${inlineText(unread)} Work out where things stand from the changes below, and ask the user if in doubt.`,
    );
  if (tracked) return single(inlineText(tracked.standing));
  const reset = ending.resetsAt ? ` It resets at ${minuteOf(ending.resetsAt.toISOString())} UTC.` : '';
  const cause = ending.message && !reset ? `: ${inlineCode(clip(ending.message, 200))}` : '';
  const last = ending.endedBy === 'completed' ? undefined : exchanges.at(-1);
  const position =
    last?.speaker === 'User' ? " It had not answered the user's last message." : ' The work was not finished.';
  return single(`${agentName} ${ENDINGS[ending.endedBy]}${cause}.${reset}${last ? position : ''}`);
}

function nextParts({ work: { todos, nextSteps, checks }, note }: HandoffFacts): Part[] {
  const todoLines = todos.map(
    ({ text, status }) => `- [ ] ${inlineText(clip(text, 400))}${status === 'in_progress' ? IN_PROGRESS : ''}`,
  );
  const mend = stepForChecks(checks);
  const stated = nextSteps.slice(0, MAX_STATED_STEPS).map((step) => bullet(step));
  return [
    { intro: "The user's note for you:", ...single(note && quoteBlock(note)) },
    {
      items: [...rank('todos', todoLines), ...rank('statedSteps', stated), ...single(mend).items],
      more: inFullFile('step'),
    },
  ];
}

function filesPart({ work, git }: HandoffFacts): Part {
  const changes = new Map(git?.uncommitted.map(({ path, change }) => [path, change]));
  const lines = work.files.map((path) => {
    const change = changes.get(path);
    return `- ${inlineCode(path)}${change && change !== 'modified' ? ` (${change})` : ''}`;
  });
  return { items: rank('files', lines), more: andMore };
}

export function describeGit({ branch, commit, uncommitted }: GitState): string {
  const where = branch ? `Branch ${inlineCode(branch)}` : 'Detached HEAD';
  const at = commit
    ? ` at ${inlineCode(commit.id.slice(0, 7))} (${inlineText(clip(redact(commit.subject), 72))})`
    : ', with no commit yet';
  return `${where}${at}. ${uncommitted.length > 0 ? `${plural(uncommitted.length, 'file')} uncommitted.` : 'Nothing uncommitted.'}`;
}

function gitParts({ work, git, leftOutOfPatch }: HandoffFacts): Part[] {
  if (!git) return [];
  const listed = new Set(work.files);
  const others = git.uncommitted.filter(({ path }) => !listed.has(path)).slice(0, MAX_OTHER_FILES);
  const leftOutLines = leftOutOfPatch
    .slice(0, MAX_OTHER_FILES)
    .map(({ path, reason }) => `- ${inlineCode(path)}: ${reason}`);
  return [
    single(describeGit(git)),
    {
      intro: listed.size > 0 ? 'Besides the files above:' : undefined,
      items: rank(
        'otherUncommitted',
        others.map(({ path, change }) => `- ${inlineCode(path)} (${change})`),
      ),
    },
    { intro: 'Not whole in the saved patch:', items: rank('leftOutOfPatch', leftOutLines) },
  ];
}

/** Joins messages that one speaker sent in a row. */
function bySpeaker(exchanges: Exchange[]): Exchange[] {
  const turns: Exchange[] = [];
  for (const { speaker, text } of exchanges) {
    const last = turns.at(-1);
    if (last?.speaker === speaker) last.text += `\n\n${text}`;
    else turns.push({ speaker, text });
  }
  return turns;
}

function exchangesParts({ work: { exchanges, summary, objective }, agentName }: HandoffFacts): Part[] {
  const said = bySpeaker(exchanges.filter(({ text }) => text !== objective));
  const lines = said.map(
    ({ speaker, text }, index) =>
      `**${speaker}:**\n\n${quoteBlock(clipBetween(text.trim(), index === said.length - 1 ? 900 : 500))}`,
  );
  const summaries = summary
    ? [`**${agentName}, summing up earlier work:**\n\n${quoteBlock(clipBetween(summary, 1200))}`]
    : [];
  return [{ items: rank('summary', summaries) }, { items: rank('exchanges', lines), separator: '\n\n' }];
}

function trackedSections({ tracked, notes }: WorkState): DocumentSection[] {
  const done = tracked?.progress.map((text) => bullet(text)) ?? [];
  const noted = notes.map((text) => bullet(text));
  const earlier = (count: number): string => `…and ${count} more: ${inlineCode(`mixai task show ${tracked?.id}`)}.`;
  return [
    { heading: HANDOFF_SECTIONS.progress, parts: [{ items: rank('progress', done), more: earlier }] },
    { heading: HANDOFF_SECTIONS.notes, parts: [{ items: rank('notes', noted), more: andMore }] },
  ];
}

/** Every section with all that it could hold, ranked. `objective` is that section's first block. */
export function draftSections(facts: HandoffFacts, objective: string): DocumentSection[] {
  const { work } = facts;
  return [
    { heading: HANDOFF_SECTIONS.objective, parts: objectiveParts(work, objective) },
    { heading: HANDOFF_SECTIONS.instructions, parts: [instructionsPart(work)] },
    { heading: HANDOFF_SECTIONS.stop, parts: [stopPart(facts)] },
    { heading: HANDOFF_SECTIONS.next, parts: nextParts(facts) },
    ...trackedSections(work),
    {
      heading: HANDOFF_SECTIONS.decisions,
      parts: [
        {
          items: rank(
            'decisions',
            work.decisions.map((text) => bullet(text)),
          ),
          more: inFullFile('decision'),
        },
      ],
    },
    {
      heading: HANDOFF_SECTIONS.failures,
      parts: [
        {
          items: rank(
            'failures',
            work.failures.map((text) => bullet(text)),
          ),
          more: andMore,
        },
      ],
    },
    { heading: HANDOFF_SECTIONS.files, parts: [filesPart(facts)] },
    { heading: HANDOFF_SECTIONS.checks, parts: [checksPart(work.checks)] },
    { heading: HANDOFF_SECTIONS.git, parts: gitParts(facts) },
    { heading: HANDOFF_SECTIONS.memory, parts: [{ items: rank('memory', facts.memory ?? []) }] },
    { heading: HANDOFF_SECTIONS.exchanges, parts: exchangesParts(facts) },
  ];
}
