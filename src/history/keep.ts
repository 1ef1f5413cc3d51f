import { forkTrimmer, type KeptConversation, type KeptHeader, keyOf } from '../handoff/index.ts';
import { MEBIBYTE, problemOf, sum, unlessRefused } from '../util/index.ts';
import type { Past } from './catalog.ts';
import { changedConversations, fileState, isSameState, type Limits, oldestKept } from './changes.ts';
import { readConversation } from './read.ts';

/** A search with a deadline skips a transcript with more than this to read, since one read cannot be interrupted. */
const MAX_HURRIED_BYTES = 128 * MEBIBYTE;
/** This much is read even past the deadline, so that a slow machine still makes progress. */
const ALWAYS_READ = { count: 10, bytes: 4 * MEBIBYTE };
const PROGRESS_FROM_BYTES = 16 * MEBIBYTE;
/** A copy this small is not worth opening to empty it. */
const HEADER_BYTES = 1024;

/** True when a turn was rewound, or a word has turned out to be a secret. */
function takesBack(earlier: KeptConversation, { steps }: KeptConversation): boolean {
  return earlier.steps.some(
    (step, index) =>
      step !== steps[index] && step.kind !== 'stop' && JSON.stringify(step) !== JSON.stringify(steps[index]),
  );
}

/** Keeps only the header, which tells later searches not to read the transcript again under this limit. */
function giveUp(past: Past, key: string, header: KeptHeader, overLimit: number): void {
  const transcript = { ...header.transcript, position: undefined, savedSteps: undefined };
  past.copies.write(key, { header: { ...header, title: '', transcript, overLimit }, steps: [] });
}

/** Removes the copies that were forgotten or are too old, and empties the oldest of those that pass the size limit. */
function prune(past: Past, limits: Limits): void {
  const { copies } = past;
  const oldest = oldestKept(past.project, limits);
  const pruned: string[] = [];
  let room = limits.historyMebibytes * MEBIBYTE;
  for (const { file, bytes, changedAt } of copies.list()) {
    room -= bytes;
    if (changedAt < oldest || past.forgotten.has(file)) copies.remove(file);
    else {
      const header =
        room < 0 && bytes > HEADER_BYTES && unlessRefused(() => copies.read(file, { withSteps: false }))?.header;
      if (!header || header.overLimit === limits.historyMebibytes) continue;
      giveUp(past, file, header, limits.historyMebibytes);
    }
    pruned.push(file);
  }
  past.purge(pruned);
}

/** Brings the copies up to date, the newest first. Returns a key or a path for each conversation that there was no time for. */
export async function keepConversations(past: Past, limits: Limits): Promise<string[]> {
  const { project, copies } = past;
  const { host } = project;
  const { changed, unlisted } = await changedConversations(past, limits);
  const sizes = changed.map(({ path }) => fileState(path).bytes);
  const total = sum(sizes);
  const report = (done: number): void => {
    if (total > PROGRESS_FROM_BYTES) host.progress?.('Reading past conversations', done / total);
  };
  // Indexing takes about as long as reading, so reading gets half of the time.
  const stopAt = (performance.now() + past.deadline) / 2;
  const maxBytes = stopAt === Infinity ? Infinity : MAX_HURRIED_BYTES;
  const left = [...unlisted];
  const trim = forkTrimmer(project);
  let [done, read] = [0, 0];
  for (const [index, conversation] of changed.entries()) {
    const key = keyOf(conversation.agent, conversation.id);
    report(done);
    done += sizes[index] || 1;
    try {
      const isLate = (read >= ALWAYS_READ.count || done > ALWAYS_READ.bytes) && read > 0 && performance.now() > stopAt;
      const earlier = isLate ? undefined : copies.read(key);
      // Another process has kept it meanwhile, or an interrupted one did not get to index it.
      if (earlier && earlier.header.overLimit === undefined && isSameState(earlier.header, conversation)) continue;
      const kept = isLate ? undefined : await readConversation(project, conversation, earlier, maxBytes);
      if (!kept) left.push(key);
      else {
        if (earlier && takesBack(earlier, kept)) past.purge([key]);
        copies.write(key, trim(kept) ?? kept);
        read++;
      }
    } catch (error) {
      host.warn(`Skipped ${conversation.path}: ${problemOf(error)}`);
    }
  }
  report(total);
  if (changed.length > 0) copies.refresh();
  if (read > 0) copies.sweep();
  prune(past, limits);
  return left;
}
