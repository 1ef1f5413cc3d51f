import type { Project } from '../../project/index.ts';
import { errorCode, errorMessage, plural } from '../../util/index.ts';
import type { Entry } from '../catalog/catalog.ts';
import { withCatalog } from '../catalog/open.ts';
import type { Match, Prior } from '../search/match.ts';
import { spellOut } from '../search/query.ts';
import type { Found } from '../search/words.ts';
import { embeddingSettings, openEmbedder } from './embedder.ts';
import { familyOf } from './families.ts';
import { isPaused, setPaused } from './pause.ts';
import { spaceNames } from './texts.ts';
import type { Embedder } from './types.ts';

/** A search embeds new files for this long, which is well within what an agent waits for a tool. */
const CATCH_UP_MS = 20_000;
/** With more new files than this, too many searches in a row would be slow. */
const CATCH_UP_FILES = 2000;
/** When nobody waits for the answer, the server's timeout is this many times `timeoutMs`. */
const TIMEOUT_FACTOR = 10;

const problemOf = (error: unknown): string =>
  errorCode(error) === 'ECONNREFUSED' ? 'Ollama is not running' : errorMessage(error);

/** Each phrasing's matches blended with similarity of meaning; undefined when no model answers in time. */
export async function addMeaning(
  project: Project,
  { found, entries, prior }: { found: Found[]; entries: Entry[]; prior: Prior },
): Promise<Match[][] | undefined> {
  const settings = entries.length > 0 && embeddingSettings(project);
  if (!settings || (settings.provider === 'ollama' && isPaused(project))) return undefined;
  let embedder: Embedder | undefined;
  try {
    embedder = await openEmbedder(project, settings);
    const [{ blend, pointsOf }, { embedTexts, Vectors }] = [await import('./blend.ts'), await import('./vectors.ts')];
    const vectors = new Vectors(project, embedder, entries);
    const texts = found.map(({ query }) => spaceNames(spellOut(query)));
    const queries = await embedTexts(embedder, 'query', texts, AbortSignal.timeout(settings.timeoutMs * texts.length));
    if (vectors.missing().length <= CATCH_UP_FILES) await vectors.complete(CATCH_UP_MS);
    // With only some of the vectors, the answer would depend on the cache.
    const { length } = vectors.missing();
    if (length > 0) {
      project.host.warn(
        `Searching by words only, with ${plural(length, 'file')} still to embed. Run: mixai memory reindex`,
      );
      return undefined;
    }
    const points = pointsOf(entries, vectors);
    const { minSimilarity = familyOf(embedder.model).minSimilarity } = settings;
    return found.map(({ matches }, index) => blend(matches, queries[index] as Int8Array, points, prior, minSimilarity));
  } catch (error) {
    // Most machines have no Ollama, so its absence causes no warning.
    if (settings.provider === 'builtin') project.host.warn(`Searching by words only: ${problemOf(error)}`);
    else if (errorCode(error) === 'ABORT_ERR' || errorCode(error) === 'ECONNRESET') {
      setPaused(project, true);
      embedder?.wake?.();
    }
    return undefined;
  }
}

export interface EmbeddingReport {
  model?: string;
  /** The files that needed new vectors. */
  embedded: number;
  /** Why search goes by words only. */
  problem?: string;
}

/** Gives every file its vectors, however long that takes. A dry run only counts those that lack them. */
export async function embedAll(project: Project, { dryRun = false } = {}): Promise<EmbeddingReport> {
  const settings = embeddingSettings(project);
  if (!settings) return { embedded: 0, problem: 'embeddings are turned off' };
  try {
    const embedder = await openEmbedder(project, settings, TIMEOUT_FACTOR);
    const { entries } = withCatalog(project, (catalog) => catalog, { withTranscripts: false });
    const vectors = new (await import('./vectors.ts')).Vectors(project, embedder, entries);
    const embedded = vectors.missing().length;
    if (!dryRun) {
      await vectors.complete();
      setPaused(project, false);
    }
    return { model: embedder.model, embedded };
  } catch (error) {
    return { embedded: 0, problem: problemOf(error) };
  }
}

export function renderEmbedding({ model, embedded, problem }: EmbeddingReport): string {
  return problem
    ? `Search goes by words only: ${problem}.`
    : `Search also goes by meaning, with ${model}: embedded ${plural(embedded, 'new file')}.`;
}
