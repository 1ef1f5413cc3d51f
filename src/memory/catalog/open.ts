import type { Project } from '../../project/index.ts';
import { notUnicodeError } from '../../util/index.ts';
import { locate } from '../store/layout.ts';
import { type Source, scanStore, shownPath, warnSkipped } from '../store/scan.ts';
import { StoreWatch } from '../store/watch.ts';
import { CacheFault, CacheFolder } from './cache-folder.ts';
import { Catalog, type LiveSegment } from './catalog.ts';
import { buildSegment, INDEX_VERSION, Segment } from './segment.ts';

// Sizes are in units of work: one for a file, and one for each KiB.
/** This bounds the memory that indexing takes. */
const MAX_SEGMENT_WORK = 2048;
/** Segments of about one size are joined when there are this many. */
const MERGE_COUNT = 8;
const MERGE_TIERS = [8, 64, 512];
const CACHED_ATTEMPTS = 3;
const MAX_WATCHED_STORES = 4;

interface StoredSegment extends LiveSegment {
  name: string;
}

/** The segments already read, by store, so that a process that asks several questions parses each once. */
const opened = new Map<string, Map<string, Segment>>();

const workOf = (source: Source | undefined): number => (source ? 1 + source.bytes / 1024 : 0);
const totalWork = (sources: (Source | undefined)[]): number => sources.reduce((sum, one) => sum + workOf(one), 0);
const keyOf = ({ file, slice }: { file: string; slice?: number }): string => (slice ? `${file}/${slice}` : file);

const storedSegment = (cache: CacheFolder, name: string): Segment => new Segment((key) => cache.read(name, key));

/** Pairs each stored row with the source that it still describes, taking that source out of `unindexed`. */
function matchSources(project: Project, cache: CacheFolder, unindexed: Map<string, Source>): StoredSegment[] {
  const known = opened.get(project.store);
  return cache.list().flatMap((name) => {
    try {
      const segment = known?.get(name) ?? storedSegment(cache, name);
      const sources = segment.rows.map((row) => {
        const source = unindexed.get(keyOf(row));
        return source?.stamp === row.stamp && unindexed.delete(keyOf(row)) ? source : undefined;
      });
      return { name, segment, sources };
    } catch (error) {
      if (error instanceof CacheFault) return [];
      throw error;
    }
  });
}

/** The segments that are mostly out of date, or small and many. */
function dueForRebuild(stored: StoredSegment[]): Set<StoredSegment> {
  const outdated = stored.filter(({ sources }) => sources.filter(Boolean).length * 2 < sources.length);
  const tierOf = stored
    .map(({ sources }) => totalWork(sources))
    .map((work) => MERGE_TIERS.findIndex((top) => work < top));
  const tiers = MERGE_TIERS.map((_, tier) => stored.filter((_, index) => tierOf[index] === tier));
  return new Set([...outdated, ...tiers.filter((tier) => tier.length >= MERGE_COUNT).flat()]);
}

function* batches(sources: Source[]): Generator<Source[]> {
  let batch: Source[] = [];
  let work = 0;
  for (const source of sources) {
    batch.push(source);
    work += workOf(source);
    if (work < MAX_SEGMENT_WORK) continue;
    yield batch;
    [batch, work] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

function indexSources(project: Project, cache: CacheFolder | undefined, unindexed: Source[]): LiveSegment[] {
  const total = totalWork(unindexed);
  const report = (done: number): void => {
    if (total > MAX_SEGMENT_WORK) project.host.progress?.('Indexing memory', done / total);
  };
  const segments: LiveSegment[] = [];
  let done = 0;
  for (const sources of batches(unindexed)) {
    report(done);
    segments.push({ segment: newSegment(project, cache, sources), sources });
    done += totalWork(sources);
  }
  report(total);
  return segments;
}

/** The segment stays in memory when the cache cannot keep it. */
function newSegment(project: Project, cache: CacheFolder | undefined, sources: Source[]): Segment {
  const { parts, postings } = buildSegment(project, sources);
  const name = cache?.write(parts, postings);
  if (cache && name) return storedSegment(cache, name);
  return new Segment((key) => Buffer.from((typeof key === 'number' ? parts[key] : postings.get(key)) ?? ''));
}

function openCatalog(
  project: Project,
  cache: CacheFolder | undefined,
  sources: Source[],
  withTranscripts: boolean,
): Catalog {
  const unindexed = new Map(sources.map((source) => [keyOf(source), source]));
  const stored = cache ? matchSources(project, cache, unindexed) : [];
  const retired = dueForRebuild(stored);
  const kept = stored.filter((segment) => !retired.has(segment));
  const released = [...retired].flatMap(({ sources }) => sources.filter((source) => source !== undefined));
  const wanted = [...unindexed.values()].filter(({ file }) => withTranscripts || locate(file).kind !== 'transcript');
  const fresh = indexSources(project, cache, [...wanted, ...released]);
  for (const { name } of retired) cache?.remove(name);
  opened.set(project.store, new Map(kept.map(({ name, segment }) => [name, segment])));
  return new Catalog([...kept, ...fresh]);
}

const indexCache = (project: Project): CacheFolder => new CacheFolder(project, `index-${INDEX_VERSION}`);

function ask<T>(project: Project, catalog: Catalog, read: (catalog: Catalog) => T): T {
  for (const { file, problem } of catalog.damaged) warnSkipped(project, file, problem);
  for (const file of catalog.partlyRead) project.host.warn(notUnicodeError(shownPath(project, file)).message);
  return read(catalog);
}

/**
 * Answers a question from the store as it is now, indexing only the files that changed.
 * If `read` looks terms up and meets a damaged cache, it is called again, so it should then change nothing.
 * A question that no transcript can bear on passes `withTranscripts: false`, and does not wait for a new one's index.
 */
export function withCatalog<T>(project: Project, read: (catalog: Catalog) => T, { withTranscripts = true } = {}): T {
  for (let attempt = 0; ; attempt++) {
    try {
      const cache = attempt < CACHED_ATTEMPTS ? indexCache(project) : undefined;
      return ask(project, openCatalog(project, cache, scanStore(project), withTranscripts), read);
    } catch (error) {
      if (!(error instanceof CacheFault)) throw error;
    }
  }
}

/** The stores that are being watched. The one used most recently comes last. */
const watched = new Map<
  string,
  { watch: StoreWatch; sources?: Source[]; catalog?: Catalog; withTranscripts?: boolean }
>();

/** Gives the same answer as `withCatalog`. A long-running process watches the store, and so need not scan it each time. */
export async function withWatchedCatalog<T>(
  project: Project,
  read: (catalog: Catalog) => T,
  { withTranscripts = true } = {},
): Promise<T> {
  if (!project.host.isLongRunning) return withCatalog(project, read, { withTranscripts });
  await StoreWatch.catchUp();
  const kept = watched.get(project.store) ?? { watch: new StoreWatch() };
  watched.delete(project.store);
  watched.set(project.store, kept);
  for (const [store, { watch }] of [...watched].slice(0, -MAX_WATCHED_STORES)) {
    watch.close();
    watched.delete(store);
    opened.delete(store);
  }
  try {
    const sources = kept.watch.scan(project);
    if (!kept.catalog || sources !== kept.sources || (withTranscripts && !kept.withTranscripts)) {
      kept.catalog = openCatalog(project, indexCache(project), sources, withTranscripts);
      [kept.sources, kept.withTranscripts] = [sources, withTranscripts];
    }
    return ask(project, kept.catalog, read);
  } catch (error) {
    if (!(error instanceof CacheFault)) throw error;
    kept.catalog = undefined;
    return withCatalog(project, read, { withTranscripts });
  }
}

export function clearIndex(project: Project): void {
  const cache = indexCache(project);
  for (const name of cache.list()) cache.remove(name);
}
