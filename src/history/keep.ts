import { statSync } from 'node:fs';
import { type Conversation, type ConversationEvent, positionAt, readOn, requireAgent } from '../agents/index.ts';
import {
  KEPT_FORMAT,
  type KeptConversation,
  type KeptHeader,
  listConversations,
  withoutTaskContext,
} from '../handoff/index.ts';
import { type Project, projectFolders, workplaceOf } from '../project/index.ts';
import type { MachineSettings } from '../settings/index.ts';
import {
  asUserError,
  clip,
  DAY_MS,
  errorMessage,
  MEBIBYTE,
  memoize,
  stripControls,
  unlessRefused,
} from '../util/index.ts';
import { keyOf } from './archive.ts';
import { type Past, type PastSummary, summaryOf } from './catalog.ts';
import { Condenser } from './condense.ts';

const TITLE_CHARS = 600;
/** Any other file is a database, whose size and time say nothing of one conversation. */
const OWN_FILE = /\.jsonl?(?:\.zst)?$/;
/** A search with a deadline leaves a transcript with more than this to read, since one read cannot be cut short. */
const MAX_HURRIED_BYTES = 128 * MEBIBYTE;
const PROGRESS_FROM_BYTES = 16 * MEBIBYTE;
/** A copy this small is not worth opening to empty it. */
const HEADER_BYTES = 1024;
const USUAL_BYTES = MEBIBYTE / 4;

type Limits = MachineSettings['keep'];

interface FileState {
  stamp: string;
  bytes: number;
}

function fileState(path: string): FileState {
  const stats = OWN_FILE.test(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  return stats ? { stamp: `${stats.size}-${stats.mtimeMs}`, bytes: stats.size } : { stamp: '', bytes: USUAL_BYTES };
}

const oldestKept = ({ host }: Project, { historyDays }: Limits): number =>
  historyDays > 0 ? host.now().getTime() - historyDays * DAY_MS : 0;

function isSameState(kept: Pick<KeptHeader, 'transcript' | 'updatedAt'>, { path, updatedAt }: Conversation): boolean {
  const { transcript } = kept;
  return (
    transcript.path === path && transcript.stamp === fileState(path).stamp && kept.updatedAt === updatedAt.toISOString()
  );
}

/** Reads a conversation, from where `earlier` ends if its transcript has only grown. Undefined when it is too long to wait for. */
async function readConversation(
  project: Project,
  conversation: Conversation,
  earlier: KeptConversation | undefined,
  maxBytes: number,
): Promise<KeptConversation | undefined> {
  const { host } = project;
  const { agent: agentId, id: session, path, cwd, startedIn = cwd, isNotResumable } = conversation;
  const agent = requireAgent(agentId);
  const place = { host, root: workplaceOf(project, cwd).root, roots: projectFolders(project).roots };
  const { stamp, bytes } = fileState(path);
  const from = earlier?.header.transcript.path === path ? earlier.header.transcript.position : undefined;
  const growth = from && (await readOn(host, agent, { session, transcript: path }, from));
  let condenser = new Condenser(place, startedIn, earlier?.steps);
  let position = growth?.position;
  for (const event of growth?.steps ?? []) condenser.add(event);
  let steps = growth && condenser.finish();
  // A secret is masked wherever the conversation repeats it. It is never stored, so that takes a whole read each time.
  if (!steps || condenser.hasSecrets) {
    if (bytes > maxBytes) return undefined;
    condenser = new Condenser(place, startedIn);
    const add = (event: ConversationEvent): void => condenser.add(event);
    await (await agent.transcripts?.())?.read(host, conversation, add);
    steps = condenser.finish();
    position = stamp && fileState(path).stamp === stamp ? positionAt(path, bytes) : undefined;
  }
  const canReadOn = !condenser.hasSecrets && !steps.some(({ kind }) => kind === 'unknown-format');
  const title = clip(condenser.scrub(stripControls(withoutTaskContext(conversation.title))), TITLE_CHARS);
  const header: KeptHeader = {
    ...{ format: KEPT_FORMAT, agent: agentId, session, title, cwd, branch: conversation.branch?.name },
    ...{ updatedAt: conversation.updatedAt.toISOString(), isNotResumable },
    transcript: { path, stamp, position: canReadOn ? position : undefined },
  };
  // A transcript that has been emptied or spoilt must not take the copy with it.
  return { header, steps: steps.length > 0 ? steps : (earlier?.steps ?? []) };
}

/** The conversations that the agents have and the index lacks, or has an earlier state of. The newest comes first. */
async function changedConversations(past: Past, limits: Limits, known: PastSummary[]): Promise<Conversation[]> {
  const { project } = past;
  const current = known.filter(({ overLimit }) => (overLimit ?? limits.historyMebibytes) === limits.historyMebibytes);
  const stamps = new Map(current.map(({ transcript }) => [transcript.path, transcript.stamp]));
  const byKey = new Map(current.map((summary) => [summary.id, summary]));
  const stampOf = memoize((path: string) => fileState(path).stamp);
  const isRead = (path: string): boolean => Boolean(stamps.get(path)) && stamps.get(path) === stampOf(path);
  const seen = new Set<string>();
  const oldest = oldestKept(project, limits);
  const listed = await listConversations(project, past.agents, { ...projectFolders(project), skips: isRead });
  return listed.filter((conversation) => {
    const { agent, id, path, updatedAt, isImport } = conversation;
    const key = keyOf(agent, id);
    if (seen.has(key) || past.forgotten.has(key) || isImport || updatedAt.getTime() < oldest) return false;
    seen.add(key);
    const { transcript, date = '' } = byKey.get(key) ?? {};
    // A second store can hold an older file of the same conversation.
    if (transcript && transcript.path !== path && isRead(transcript.path)) return updatedAt.toISOString() > date;
    return !transcript || !isSameState({ transcript, updatedAt: date }, conversation);
  });
}

/** Keeps a header alone, which tells later searches not to read the transcript again under this limit. */
function giveUp(past: Past, key: string, header: KeptHeader, overLimit: number): void {
  const transcript = { ...header.transcript, position: undefined };
  past.archive.write(key, { header: { ...header, title: '', transcript, overLimit }, steps: [] });
}

/** Removes the copies that were forgotten or are too old, and empties the oldest of those that pass the size limit. */
function prune(past: Past, limits: Limits): void {
  const { archive } = past;
  const oldest = oldestKept(past.project, limits);
  const pruned: string[] = [];
  let room = limits.historyMebibytes * MEBIBYTE;
  for (const { file, bytes, changedAt } of archive.list()) {
    room -= bytes;
    if (changedAt < oldest || past.forgotten.has(file)) archive.remove(file);
    else {
      const header =
        room < 0 && bytes > HEADER_BYTES && unlessRefused(() => archive.read(file, { withSteps: false }))?.header;
      if (!header || header.overLimit === limits.historyMebibytes) continue;
      giveUp(past, file, header, limits.historyMebibytes);
    }
    pruned.push(file);
  }
  past.purge(pruned);
}

/** Brings the copies up to date, the newest first. Returns the keys of the conversations that there was no time for. */
export async function keepConversations(past: Past, limits: Limits): Promise<string[]> {
  const { project, archive } = past;
  const { host } = project;
  const known = past.ask(({ entries }) => entries.map(summaryOf));
  const changed = await changedConversations(past, limits, known);
  const sizes = changed.map(({ path }) => fileState(path).bytes);
  const total = sizes.reduce((sum, bytes) => sum + bytes, 0);
  const report = (done: number): void => {
    if (total > PROGRESS_FROM_BYTES) host.progress?.('Reading past conversations', done / total);
  };
  // Indexing takes about as long as reading, and has the other half of the time.
  const stopAt = (performance.now() + past.deadline) / 2;
  const maxBytes = stopAt === Infinity ? Infinity : MAX_HURRIED_BYTES;
  const left: string[] = [];
  let [done, read] = [0, 0];
  for (const [index, conversation] of changed.entries()) {
    const key = keyOf(conversation.agent, conversation.id);
    report(done);
    done += sizes[index] || 1;
    try {
      const isLate = read > 0 && performance.now() > stopAt;
      const earlier = isLate ? undefined : archive.read(key);
      // Another process has kept it meanwhile, or an interrupted one did not get to index it.
      if (earlier && earlier.header.overLimit === undefined && isSameState(earlier.header, conversation)) continue;
      const kept = isLate ? undefined : await readConversation(project, conversation, earlier, maxBytes);
      if (!kept) left.push(key);
      else {
        archive.write(key, kept);
        read++;
      }
    } catch (error) {
      host.warn(`Skipped ${conversation.path}: ${asUserError(error)?.problem ?? `${errorMessage(error)}.`}`);
    }
  }
  report(total);
  if (read > 0) archive.sweep();
  prune(past, limits);
  return left;
}
