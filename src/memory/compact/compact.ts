import { estimateTokens, recordSaving } from '../../ledger/index.ts';
import { isStoreCommitted, type Project, withLock } from '../../project/index.ts';
import { mayBeTracked } from '../../settings/index.ts';
import { isInside, limitList, plural, sum } from '../../util/index.ts';
import { byDate, type Catalog, type Entry } from '../catalog/catalog.ts';
import { withCatalog, withWatchedCatalog } from '../catalog/open.ts';
import { readEntry } from '../records/read.ts';
import { tokensOf } from '../search/hit.ts';
import { type MemoryDocument, parseDocument } from '../store/document.ts';
import { shownPath } from '../store/scan.ts';
import { type DigestFile, digestScope, periodDigest, projectDigest, withSummary } from './digest.ts';
import { finishJob, runJob, unfinishedJob } from './job.ts';
import { selectForDigest } from './select.ts';

export interface Compaction {
  dryRun: boolean;
  /** The digests written, and the files moved to `local/archive/`. */
  changes: { path: string; action: 'create' | 'archive' }[];
  handoffs: number;
  notes: number;
  /** The number of digests that were rolled into the project digest. */
  digests: number;
}

interface CompactionPlan {
  sources: MemoryDocument[];
  writes: DigestFile[];
  /** Stored digests that the project digest replaces. */
  rolled: MemoryDocument[];
}

function planCompaction(project: Project, catalog: Catalog): CompactionPlan {
  const { digestSize, keepDigests, projectDigestChars } = project.settings.memory;
  const read = (entries: Entry[]): MemoryDocument[] => entries.flatMap((entry) => readEntry(project, entry) ?? []);
  const sources = read(selectForDigest(project, catalog));
  const fresh: DigestFile[] = [];
  for (let at = 0; at < sources.length; at += digestSize) fresh.push(periodDigest(sources.slice(at, at + digestSize)));
  const stored = read(
    catalog.entries.filter(
      ({ summary: { kind, place, id } }) => kind === 'digest' && place === 'shared' && digestScope(id),
    ),
  ).filter(({ summary }) => !fresh.some(({ file }) => file === summary.file));
  const all = [...stored, ...fresh.map(({ file, text }) => parseDocument(file, text))];
  const ofScope = (scope: string): MemoryDocument[] =>
    all.filter(({ summary }) => digestScope(summary.id) === scope).sort((a, b) => byDate(b.summary, a.summary));
  const old = [...ofScope('digest').slice(keepDigests), ...ofScope('project')];
  // A merge can leave two project digests, which become one.
  if (ofScope('digest').length <= keepDigests && old.length <= 1) return { sources, writes: fresh, rolled: [] };
  const merged = projectDigest(old, projectDigestChars);
  const kept = fresh.filter(({ file }) => !old.some(({ summary }) => summary.file === file));
  const rolled = old.filter((digest) => stored.includes(digest) && digest.summary.file !== merged.file);
  return { sources, writes: [...kept, merged], rolled };
}

function carryOut(project: Project, { sources, writes, rolled }: CompactionPlan): void {
  if (writes.length === 0) return;
  const old = [...sources, ...rolled].map(({ summary }) => summary);
  runJob(project, {
    digests: writes,
    files: old.flatMap(({ kind, file }) => (kind === 'handoff' ? [] : file)),
    folders: old.flatMap(({ kind, id }) => (kind === 'handoff' ? `handoffs/${id}` : [])),
  });
  recordSaving(project, {
    kind: 'digest',
    deliveredTokens: sum(writes.map(({ text }) => estimateTokens(text))),
    sourceTokens: sum([...sources, ...rolled].map((source) => tokensOf(source))),
  });
}

/** The digests that compaction would write now, each with the texts that it would replace, oldest first. */
export function plannedDigests(project: Project): { file: string; sources: string[] }[] {
  const { writes } = withCatalog(project, (catalog) => planCompaction(project, catalog));
  return writes.map(({ file, sources }) => ({
    file,
    sources: sources.map(({ title, titled, body }) => (titled ? `# ${title}\n\n${body}` : body)),
  }));
}

export interface CompactOptions {
  dryRun?: boolean;
  /** Prose to put in the digests, by their files in `plannedDigests`. */
  summaries?: Map<string, string>;
}

/** Rolls old handoffs and expired notes into digests, and old digests into the project digest. No model is used. */
export async function compactMemory(
  project: Project,
  { dryRun = false, summaries }: CompactOptions = {},
): Promise<Compaction> {
  const plan = (): CompactionPlan => withCatalog(project, (catalog) => planCompaction(project, catalog));
  let planned = plan();
  if (!dryRun && (planned.writes.length > 0 || unfinishedJob(project))) {
    await withLock(project, 'compact', () => {
      finishJob(project);
      planned = plan();
      planned.writes = planned.writes.map((digest) => {
        const summary = summaries?.get(digest.file);
        return summary ? withSummary(digest, summary) : digest;
      });
      carryOut(project, planned);
    });
  }
  const { sources, writes, rolled } = planned;
  const handoffs = sources.filter(({ summary }) => summary.kind === 'handoff').length;
  const changes: Compaction['changes'] = [];
  for (const { file } of writes) changes.push({ path: shownPath(project, file), action: 'create' });
  for (const { summary } of [...sources, ...rolled])
    changes.push({ path: shownPath(project, summary.file), action: 'archive' });
  return { dryRun, changes, handoffs, notes: sources.length - handoffs, digests: rolled.length };
}

const CHANGES_SHOWN = 30;

function describe({ handoffs, notes, digests }: Compaction): string {
  const counts = Object.entries({ 'old handoff': handoffs, 'expired note': notes, 'old digest': digests });
  return counts.flatMap(([noun, count]) => (count ? plural(count, noun) : [])).join(', ');
}

export function renderCompaction(compaction: Compaction): string {
  const { changes, dryRun } = compaction;
  if (changes.length === 0) return 'Nothing to compact.';
  const rows = changes.map(({ path, action }) => `${action.padEnd(8)}${path}`);
  const lines = limitList(rows, CHANGES_SHOWN, (count) => `… and ${count} more; --json lists all`);
  const outcome = `${describe(compaction)}. The originals ${dryRun ? 'would' : 'now'} sit in this machine's private archive, where search finds them.`;
  return [...lines, `${dryRun ? 'Would roll up' : 'Rolled up'} ${outcome}`].join('\n');
}

/** True when the store is hidden from git, or lies outside the project. */
function isPrivate(project: Project): boolean {
  const isHidden = project.repository ? !isStoreCommitted(project) : !isInside(project.root, project.store);
  return isHidden && !mayBeTracked(project, project.store);
}

const RECHECK_MS = 3_600_000;
const checkedAt = new Map<string, number>();

/** Throttles `compactWhenDue` for a server. Notes become due only as time passes, and the check rates every note. */
export async function compactNowAndThen(project: Project): Promise<void> {
  const now = project.host.now().getTime();
  if (now - (checkedAt.get(project.store) ?? 0) < RECHECK_MS) return;
  checkedAt.set(project.store, now);
  await compactWhenDue(project);
}

/** Call it after a deliberate write. It compacts a private store; a committed one only gets the suggestion. */
export async function compactWhenDue(project: Project): Promise<void> {
  const { compactAfter, autoCompact } = project.settings.memory;
  const due = await withWatchedCatalog(project, (catalog) => selectForDigest(project, catalog).length, {
    withTranscripts: false,
  });
  if (due < compactAfter) return;
  if (autoCompact && isPrivate(project)) project.host.warn(`Rolled up ${describe(await compactMemory(project))}.`);
  else
    project.host.warn(
      `${plural(due, 'old handoff or note', 'old handoffs and notes')} can be rolled up. Run: mixai memory compact`,
    );
}
