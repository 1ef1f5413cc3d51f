import type { Host } from '../../util/index.ts';
import type { Source } from '../store/scan.ts';
import { CacheFault, type CacheFolder } from './cache-folder.ts';
import { Catalog, type LiveSegment } from './catalog.ts';
import { buildSegment, type IndexedSource, Segment } from './segment.ts';

// Sizes are in units of work: one for a file, and one for each KiB.
/** This bounds the memory that indexing takes. */
const MAX_SEGMENT_WORK = 2048;
/** Segments of similar size are merged when there are this many. */
const MERGE_COUNT = 8;
const MERGE_TIERS = [8, 64, 512];
const CACHED_ATTEMPTS = 3;

/** Files that are indexed together, such as those of the store. */
export interface Collection {
  /** Distinguishes this collection from the others that this process opens. */
  key: string;
  /** The progress bar's label while the collection is indexed. */
  job: string;
  cache?: CacheFolder;
  read(source: Source): IndexedSource;
  /** A source that is refused stays out of the catalog, unless it has been indexed before. */
  wants?(source: Source): boolean;
  /** The `performance.now()` after which no further segment is begun. */
  deadline?: number;
}

interface StoredSegment extends LiveSegment {
  name: string;
}

/** The segments already read, by collection, so that a process that asks several questions parses each once. */
const opened = new Map<string, Map<string, Segment>>();

const workOf = (source: Source | undefined): number => (source ? 1 + source.bytes / 1024 : 0);
const totalWork = (sources: (Source | undefined)[]): number => sources.reduce((sum, one) => sum + workOf(one), 0);
const keyOf = ({ file, slice }: { file: string; slice?: number }): string => (slice ? `${file}/${slice}` : file);

const storedSegment = (cache: CacheFolder, name: string): Segment => new Segment((key) => cache.read(name, key));

/** Pairs each stored row with the source that it still describes, taking that source out of `unindexed`. */
function matchSources(key: string, cache: CacheFolder, unindexed: Map<string, Source>): StoredSegment[] {
  const known = opened.get(key);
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

function indexSources(host: Host, collection: Collection, unindexed: Source[]): LiveSegment[] {
  const total = totalWork(unindexed);
  const report = (done: number): void => {
    if (total > MAX_SEGMENT_WORK) host.progress?.(collection.job, done / total);
  };
  const segments: LiveSegment[] = [];
  let done = 0;
  for (const sources of batches(unindexed)) {
    if (done > 0 && performance.now() > (collection.deadline ?? Infinity)) break;
    report(done);
    segments.push({ segment: newSegment(collection, sources), sources });
    done += totalWork(sources);
  }
  report(total);
  return segments;
}

/** The segment stays in memory when the cache cannot keep it. */
function newSegment({ cache, read }: Collection, sources: Source[]): Segment {
  const { parts, postings } = buildSegment(sources.map(read));
  const name = cache?.write(parts, postings);
  if (cache && name) return storedSegment(cache, name);
  return new Segment((key) => Buffer.from((typeof key === 'number' ? parts[key] : postings.get(key)) ?? ''));
}

/** The catalog of these sources, for which only the changed ones are indexed. Looking a term up may throw `CacheFault`. */
export function openCatalog(host: Host, collection: Collection, sources: Source[]): Catalog {
  const { key, cache, wants = () => true } = collection;
  const unindexed = new Map(sources.map((source) => [keyOf(source), source]));
  const stored = cache ? matchSources(key, cache, unindexed) : [];
  const retired = dueForRebuild(stored);
  const kept = stored.filter((segment) => !retired.has(segment));
  const released = [...retired].flatMap(({ sources }) => sources.filter((source) => source !== undefined));
  const fresh = indexSources(host, collection, [...[...unindexed.values()].filter(wants), ...released]);
  for (const { name } of retired) cache?.remove(name);
  opened.set(key, new Map(kept.map(({ name, segment }) => [name, segment])));
  return new Catalog([...kept, ...fresh]);
}

/** Asks the catalog a question. If `read` meets a damaged cache, it is called again, so it should change nothing. */
export function askCatalog<T>(
  host: Host,
  collection: Collection,
  scan: () => Source[],
  read: (catalog: Catalog) => T,
): T {
  for (let attempt = 0; ; attempt++) {
    try {
      const cache = attempt < CACHED_ATTEMPTS ? collection.cache : undefined;
      return read(openCatalog(host, { ...collection, cache }, scan()));
    } catch (error) {
      if (!(error instanceof CacheFault)) throw error;
    }
  }
}

/** Frees the memory that a collection's segments take. */
export function closeCollection(key: string): void {
  opened.delete(key);
}

/** Removes each segment that holds words of these files. The rest of its files are indexed again when next needed. */
export function purgeSegments({ key, cache }: Collection, files: Set<string>): void {
  for (const { name, segment } of cache ? matchSources(key, cache, new Map()) : []) {
    if (segment.rows.some(({ file }) => files.has(file))) cache?.remove(name);
  }
}
