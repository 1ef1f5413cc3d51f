import type { Project } from '../../project/index.ts';
import { notUnicodeError } from '../../util/index.ts';
import { locate } from '../store/layout.ts';
import { scanOutside } from '../store/outside.ts';
import { type Source, scanStore, shownPath, warnSkipped } from '../store/scan.ts';
import { StoreWatch } from '../store/watch.ts';
import { CacheFault, CacheFolder } from './cache-folder.ts';
import type { Catalog } from './catalog.ts';
import { askCatalog, type Collection, closeCollection, openCatalog } from './collection.ts';
import { INDEX_VERSION, readStoreSource } from './segment.ts';

const MAX_WATCHED_STORES = 4;

const indexCache = (project: Project): CacheFolder => new CacheFolder(project, `index-${INDEX_VERSION}`);

function storeCollection(project: Project, withTranscripts: boolean, withHandoffs = true): Collection {
  const unwanted = [!withTranscripts && 'transcript', !withHandoffs && 'handoff'];
  return {
    key: project.store,
    job: 'Indexing memory',
    cache: indexCache(project),
    read: (source) => readStoreSource(project, source),
    wants: ({ file }) => !unwanted.includes(locate(file).kind),
  };
}

function ask<T>(project: Project, catalog: Catalog, read: (catalog: Catalog) => T): T {
  for (const { file, problem } of catalog.damaged) warnSkipped(project, file, problem);
  for (const file of catalog.partlyRead) project.host.warn(notUnicodeError(shownPath(project, file)).message);
  return read(catalog);
}

/**
 * Answers a question from the store as it is now, indexing only the files that changed.
 * If `read` looks terms up and meets a damaged cache, it is called again, so it should then change nothing.
 * A question that no transcript can bear on passes `withTranscripts: false`, and does not wait for a new one's index.
 * `withHandoffs` does the same for handoffs.
 */
export function withCatalog<T>(
  project: Project,
  read: (catalog: Catalog) => T,
  { withTranscripts = true, withHandoffs = true } = {},
): T {
  const answer = (catalog: Catalog): T => ask(project, catalog, read);
  const scan = (): Source[] => {
    const own = scanStore(project);
    return [...own, ...scanOutside(project, own)];
  };
  return askCatalog(project.host, storeCollection(project, withTranscripts, withHandoffs), scan, answer);
}

/** `withCatalog` for a query that does not need transcripts. */
export const withRecords = <T>(project: Project, read: (catalog: Catalog) => T): T =>
  withCatalog(project, read, { withTranscripts: false });

/** The stores that are being watched. The one used most recently comes last. */
const watched = new Map<
  string,
  { watch: StoreWatch; sources?: Source[]; outside?: string; catalog?: Catalog; withTranscripts?: boolean }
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
    closeCollection(store);
  }
  try {
    const sources = kept.watch.scan(project);
    const outside = scanOutside(project, sources);
    const outsideStamps = JSON.stringify(outside);
    const hasChanged = sources !== kept.sources || outsideStamps !== kept.outside;
    if (!kept.catalog || hasChanged || (withTranscripts && !kept.withTranscripts)) {
      kept.catalog = openCatalog(project.host, storeCollection(project, withTranscripts), [...sources, ...outside]);
      [kept.sources, kept.outside, kept.withTranscripts] = [sources, outsideStamps, withTranscripts];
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
