import type { EndedBy } from '../../agents/index.ts';
import { inlineCode, inlineText, quoteBlock } from '../../markdown/index.ts';
import { HANDOFF_SECTIONS, type HandoffSection } from '../../memory/index.ts';
import { redact } from '../../secrets/index.ts';
import { clip, minuteOf, plural } from '../../util/index.ts';
import type { WorkState } from '../state.ts';
import type { GitState } from '../workplace/git-state.ts';
import type { Patch } from '../workplace/patch.ts';
import { andMore, type DocumentSection, type Item, type Part, ranked, single } from './budget.ts';
import { checksPart, stepForChecks } from './checks.ts';
import { findingsPart } from './findings.ts';
import { draftObjective } from './objective.ts';

/** All these facts are already redacted, because clipping a secret first could hide it from redaction. */
export interface HandoffFacts {
  work: WorkState;
  agentName: string;
  note?: string;
  /** The reason why no conversation could be read. The handoff then lists records in its place. */
  unread?: string;
  memory?: string[];
  /** The opening prompts of the project's other conversations. The title must differ from them. */
  neighbours?: string[];
  git?: GitState;
  leftOutOfPatch: Patch['leftOut'];
}

const UNKNOWN_FORMAT =
  'Part of the transcript is in an unknown format, and only its plain messages were read. Edits, commands and test results may be missing here.';
export const CARRIED_TODOS =
  'The todo list of the handoff before this one. It was not updated since, so some of it may be done:';
export const LAST_SAID = ' last said:';
export const WROTE_NOTE = ' wrote this for whoever takes over';
export const IN_PROGRESS = ' (in progress)';

/**
 * What goes in first when space is short: which end of each list, its first item's priority, and the step to the next.
 * The conversation's passages run from 1 to 4.
 */
const RANKS = {
  instructions: ['ends', 0.5, 0.06],
  statedSteps: ['last', 0.55, 0.1],
  todos: ['first', 0.6, 0.1],
  notes: ['ends', 0.8, 0.2],
  progress: ['last', 0.9, 0.3],
  decisions: ['ends', 0.9, 0.1],
  files: ['last', 1, 0.15],
  leftOutOfPatch: ['first', 1, 0.5],
  memory: ['first', 2, 0.3],
  otherUncommitted: ['first', 2.5, 0.3],
} as const;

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

function bullets(kind: keyof typeof RANKS, texts: string[]): Item[] {
  const lines = texts.map((text) => `- ${inlineText(clip(text, 1200))}`);
  return rank(kind, lines);
}

function stopPart({ work: { ending, isUnanswered, tracked }, agentName, unread }: HandoffFacts): Part {
  if (unread)
    return single(
      `${inlineText(unread)} Work out where things stand from the changes below, and ask the user if in doubt.`,
    );
  if (tracked) return single(inlineText(tracked.standing));
  const reset = ending.resetsAt ? ` It resets at ${minuteOf(ending.resetsAt.toISOString())} UTC.` : '';
  const cause = ending.message && !reset ? `: ${inlineCode(clip(ending.message, 200))}` : '';
  const position = isUnanswered ? " It had not answered the user's last message." : ' The work was not finished.';
  return single(
    `${agentName} ${ENDINGS[ending.endedBy]}${cause}.${reset}${ending.endedBy === 'completed' ? '' : position}`,
  );
}

function ownNotePart({ work: { ownNote }, agentName }: HandoffFacts): Part {
  const age = ownNote?.stepsSince ? `, ${plural(ownNote.stepsSince, 'step')} before it stopped` : '';
  return { intro: `${agentName}${WROTE_NOTE}${age}:`, ...single(ownNote && quoteBlock(clip(ownNote.text, 2000)), 0.1) };
}

function todoIntro({ todoAge }: WorkState): string | undefined {
  if (!todoAge) return undefined;
  const { messages, actions, isCarried } = todoAge;
  const since = [
    messages > 0 && `${plural(messages, 'message')} of the user`,
    actions > 0 && plural(actions, 'tool call'),
  ].filter(Boolean);
  const age =
    since.length > 0 ? `${since.join(' and ')} ago, so some of it may be done` : 'at the end of the conversation';
  return isCarried ? CARRIED_TODOS : `The todo list, last updated ${age}:`;
}

function nextParts({ work, note, agentName }: HandoffFacts): Part[] {
  const todoLines = work.todos.map(
    ({ text, status }) => `- [ ] ${inlineText(clip(text, 400))}${status === 'in_progress' ? IN_PROGRESS : ''}`,
  );
  return [
    { intro: "The user's note for you:", ...single(note && quoteBlock(note)) },
    { intro: agentName + LAST_SAID, items: bullets('statedSteps', work.nextSteps) },
    { intro: todoIntro(work), items: rank('todos', todoLines), more: andMore },
    { intro: 'From the tests:', ...single(stepForChecks(work.checks)) },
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

export function describeGit({ branch, commit, uncommitted, isNotCheckedOut }: GitState): string {
  const where = branch ? `Branch ${inlineCode(branch)}` : 'Detached HEAD';
  const at = commit
    ? ` at ${inlineCode(commit.id.slice(0, 7))} (${inlineText(clip(redact(commit.subject), 72))})`
    : ', with no commit yet';
  if (isNotCheckedOut) return `${where}${at}. It is not checked out: run ${inlineCode(`git switch ${branch}`)} first.`;
  return `${where}${at}. ${uncommitted.length > 0 ? `${plural(uncommitted.length, 'file')} uncommitted.` : 'Nothing uncommitted.'}`;
}

function gitParts({ work, git, leftOutOfPatch }: HandoffFacts): Part[] {
  if (!git) return [];
  const listed = new Set(work.files);
  const others = git.uncommitted.filter(({ path }) => !listed.has(path)).slice(0, MAX_OTHER_FILES);
  const otherLines = others.map(({ path, change }) => `- ${inlineCode(path)} (${change})`);
  const leftOutLines = leftOutOfPatch
    .slice(0, MAX_OTHER_FILES)
    .map(({ path, reason }) => `- ${inlineCode(path)}: ${reason}`);
  return [
    single(describeGit(git)),
    { intro: listed.size > 0 ? 'Besides the files above:' : undefined, items: rank('otherUncommitted', otherLines) },
    { intro: 'Left out of the saved patch:', items: rank('leftOutOfPatch', leftOutLines) },
  ];
}

/** Every section with all that it could hold, ranked. */
export function draftSections(
  facts: HandoffFacts,
  room: { maxTokens: number; objectiveChars: number },
): DocumentSection[] {
  const { work } = facts;
  const { messages, instructions, replaced, tracked } = work;
  const { parts, shown } = draftObjective(messages, room.objectiveChars);
  const known = [...instructions, ...work.nextSteps, work.ownNote?.text, parts[0]?.items[0]?.text].join('\n');
  const inTask = (count: number): string => `…and ${count} more: ${inlineCode(`mixai task show ${tracked?.id}`)}.`;
  const contents: Partial<Record<HandoffSection, Part[]>> = {
    ownNote: [ownNotePart(facts)],
    objective: parts,
    instructions: [{ items: bullets('instructions', instructions), more: andMore }],
    stop: [stopPart(facts), single(work.hasUnknownFormat ? UNKNOWN_FORMAT : undefined)],
    next: nextParts(facts),
    progress: [{ items: bullets('progress', tracked?.progress ?? []), more: inTask }],
    notes: [{ items: bullets('notes', work.notes), more: andMore }],
    decisions: [{ items: bullets('decisions', work.decisions), more: andMore }],
    findings: [findingsPart(messages, { shown, known, replaced, maxTokens: room.maxTokens })],
    files: [filesPart(facts)],
    checks: [checksPart(work.checks)],
    git: gitParts(facts),
    memory: [{ items: rank('memory', facts.memory ?? []) }],
  };
  return Object.entries(contents).map(([key, parts]) => ({ heading: HANDOFF_SECTIONS[key as HandoffSection], parts }));
}
