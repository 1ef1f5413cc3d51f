import type { ConversationEvent } from '../../agents/index.ts';
import { currentBranch } from '../../git/index.ts';
import { appendJournal, journalBytes, type Project, readJournal, rewriteJournal } from '../../project/index.ts';

export const ROLLING_FOLDER = 'rolling';

export interface ConversationKey {
  agent: string;
  session: string;
}

/** A conversation so far, as its hooks have seen it. */
export interface RollingCheckpoint extends ConversationKey {
  cwd: string;
  branch?: string;
  steps: ConversationEvent[];
  /** How many of the steps, from the first, came from the transcript. Only a hook has reported the others. */
  readSteps: number;
  transcript?: string;
  /** How far the transcript has been read. */
  offset: number;
  usedPercent?: number;
  /** The other conversation's work that this one was given at its start, as the body of a handoff. */
  inherited?: string;
  /** That conversation, and those whose work it had inherited in turn. */
  inheritedFrom?: ConversationKey[];
}

/** One line of the journal. With `to`, its steps are those of a stretch of the transcript. */
export interface Entry extends Partial<Omit<RollingCheckpoint, 'offset' | 'readSteps'>> {
  from?: number;
  to?: number;
  /** True when the transcript was truncated, and has been read again from its start. */
  restarts?: boolean;
}

/** A file name for a conversation, whatever its id holds. */
export function fileNameOf({ agent, session }: ConversationKey): string {
  return `${agent}-${session.replace(/[^\w-]/g, '_').slice(-100)}.jsonl`;
}

const journalOf = (key: ConversationKey): string => `${ROLLING_FOLDER}/${fileNameOf(key)}`;

/** Hooks run side by side with no lock, so every reader must come to the same state from whatever they appended. */
export function applyEntry(checkpoint: RollingCheckpoint, entry: Entry): void {
  const { steps = [], from = 0, to, restarts, transcript, ...facts } = entry;
  Object.assign(checkpoint, facts);
  if (transcript && transcript !== checkpoint.transcript) Object.assign(checkpoint, { transcript, offset: 0 });
  if (to === undefined) {
    checkpoint.steps.push(...steps);
    return;
  }
  // Another process read this stretch first. Whatever it did not reach is read next time.
  if (from < checkpoint.offset && !restarts) return;
  checkpoint.offset = to;
  if (steps.length === 0) return;
  // The transcript replaces the hooks' steps, except for a subagent's edits, which are in another file.
  const edits = checkpoint.steps
    .slice(checkpoint.readSteps)
    .flatMap((step) => (step.kind === 'edit' && !step.error ? { ...step, bySubagent: true } : []));
  checkpoint.steps = [...checkpoint.steps.slice(0, restarts ? 0 : checkpoint.readSteps), ...steps];
  checkpoint.steps.splice(-1, 0, ...edits);
  checkpoint.readSteps = checkpoint.steps.length;
}

function revived(step: ConversationEvent): ConversationEvent {
  return step.kind === 'stop' && step.resetsAt ? { ...step, resetsAt: new Date(step.resetsAt) } : step;
}

export function readRollingFile(project: Project, name: string): RollingCheckpoint {
  const checkpoint: RollingCheckpoint = {
    agent: '',
    session: '',
    cwd: project.root,
    steps: [],
    readSteps: 0,
    offset: 0,
  };
  for (const entry of readJournal(project, `${ROLLING_FOLDER}/${name}`) as Entry[]) {
    const steps = Array.isArray(entry.steps) ? entry.steps.filter((step) => step?.kind).map(revived) : [];
    applyEntry(checkpoint, { ...entry, steps });
  }
  return checkpoint;
}

export function readRolling(project: Project, { agent, session }: ConversationKey): RollingCheckpoint {
  return { ...readRollingFile(project, fileNameOf({ agent, session })), agent, session };
}

/** The fields that identify a conversation in each entry that its own hook writes. */
export function identityEntry(project: Project, { agent, session }: ConversationKey): Entry {
  return { agent, session, cwd: project.host.cwd, branch: currentBranch(project) };
}

export function appendEntries(project: Project, key: ConversationKey, entries: Entry[]): void {
  appendJournal(project, journalOf(key), entries);
}

/** Replaces the journal with one that gives just this state. */
export function rewriteRolling(project: Project, checkpoint: RollingCheckpoint): void {
  const { steps, readSteps, offset, ...facts } = checkpoint;
  const read: Entry = { ...facts, to: offset, steps: steps.slice(0, readSteps) };
  rewriteJournal(project, journalOf(checkpoint), [read, { steps: steps.slice(readSteps) }]);
}

export function rollingBytes(project: Project, key: ConversationKey): number {
  return journalBytes(project, journalOf(key));
}
