import type { Project } from '../../project/index.ts';
import { errorCode, errorMessage } from '../../util/index.ts';
import { CacheFolder } from '../catalog/cache-folder.ts';
import type { Entry } from '../catalog/catalog.ts';
import type { Match, Prior } from '../search/match.ts';
import { byScore } from '../search/match.ts';
import { embeddingSettings, openEmbedder } from './embedder.ts';
import type { EmbeddingSettings } from './types.ts';
import { cosine, embedTexts, Vectors } from './vectors.ts';

/** Words weigh more: on the retrieval benchmark, a weighted sum gains where rank fusion loses. */
const MEANING_WEIGHT = 0.3;
/** A search embeds at most this many files itself. */
const CATCH_UP_FILES = 256;
const PAUSE_MS = 60_000;
const BATCH_TIMEOUT_MS = 120_000;

const pauses = (project: Project): CacheFolder => new CacheFolder(project, 'embeddings-pause');

function isPaused(project: Project): boolean {
  const cache = pauses(project);
  return cache.list().some((name) => {
    const remaining = Number(cache.read(name, 0).toString()) - project.host.now().getTime();
    if (remaining > 0 && remaining <= PAUSE_MS) return true;
    cache.remove(name);
    return false;
  });
}

type Similarity = (entry: Entry) => number | undefined;

/** Undefined until every file has a vector: with only some, the answer would depend on the cache. */
async function similarityTo(
  project: Project,
  settings: EmbeddingSettings,
  query: string,
  entries: Entry[],
): Promise<Similarity | undefined> {
  const embedder = await openEmbedder(project, settings);
  const vectors = new Vectors(project, embedder, entries);
  if (vectors.missing().length > CATCH_UP_FILES) {
    project.host.warn(`To search by meaning too, with ${embedder.model}, run: mixai memory reindex`);
    return undefined;
  }
  const deadline = AbortSignal.timeout(settings.timeoutMs);
  const [wanted = new Int8Array()] = await embedTexts(embedder, [query], deadline);
  await vectors.complete(() => deadline);
  return (entry) => {
    const vector = vectors.of(entry);
    return vector && Math.max(0, cosine(wanted, vector));
  };
}

function blend(lexical: Match[], entries: Entry[], similarity: Similarity, prior: Prior, floor: number): Match[] {
  const best = lexical[0]?.score ?? 1;
  const matched = new Set(lexical.map(({ entry }) => entry));
  const unmatched = entries.filter(
    (entry) => !matched.has(entry) && prior(entry.summary) > 0 && (similarity(entry) ?? -1) >= floor,
  );
  const blended = [...lexical, ...unmatched.map((entry) => ({ entry, passage: 0, score: 0 }))].map((match) => {
    const meaning = (similarity(match.entry) ?? 0) * prior(match.entry.summary);
    return { ...match, score: (1 - MEANING_WEIGHT) * (match.score / best) + MEANING_WEIGHT * meaning };
  });
  return blended.sort(byScore);
}

/** The matches blended with similarity of meaning; undefined when no model answers in time. */
export async function addMeaning(
  project: Project,
  { query, lexical, entries, prior }: { query: string; lexical: Match[]; entries: Entry[]; prior: Prior },
): Promise<Match[] | undefined> {
  const settings = entries.length > 0 && embeddingSettings(project);
  if (!settings) return undefined;
  try {
    const similarity = isPaused(project) ? undefined : await similarityTo(project, settings, query, entries);
    return similarity && blend(lexical, entries, similarity, prior, settings.minSimilarity);
  } catch (error) {
    // A slow server delays one search a minute, not each one.
    const timedOut = errorCode(error) === 'ABORT_ERR' || errorCode(error) === 'ECONNRESET';
    if (timedOut) pauses(project).write([String(project.host.now().getTime() + PAUSE_MS)]);
    else if (settings.provider === 'fastembed') project.host.warn(`Searching by words only: ${errorMessage(error)}`);
    return undefined;
  }
}

export interface EmbeddingReport {
  model?: string;
  /** The files that needed a new vector. */
  embedded: number;
  /** Why search goes by words only. */
  problem?: string;
}

/** Gives every file a vector, however long that takes. */
export async function embedAll(project: Project, entries: Entry[]): Promise<EmbeddingReport> {
  const settings = embeddingSettings(project);
  if (!settings) return { embedded: 0, problem: 'embeddings are turned off' };
  try {
    const embedder = await openEmbedder(project, settings, { isBatch: true });
    const vectors = new Vectors(project, embedder, entries);
    const embedded = vectors.missing().length;
    const progress = (share: number): void => project.host.progress?.(`Embedding with ${embedder.model}`, share);
    await vectors.complete(() => AbortSignal.timeout(BATCH_TIMEOUT_MS), progress);
    const cache = pauses(project);
    for (const name of cache.list()) cache.remove(name);
    return { model: embedder.model, embedded };
  } catch (error) {
    return {
      embedded: 0,
      problem: errorCode(error) === 'ECONNREFUSED' ? 'Ollama is not running' : errorMessage(error),
    };
  }
}
