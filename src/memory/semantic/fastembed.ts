import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Project } from '../../project/index.ts';
import { isInside, listFolder, realPath } from '../../util/index.ts';
import type { Embedder, EmbeddingSettings } from './types.ts';

const DEFAULT_MODEL = 'fast-bge-small-en-v1.5';

/** The part of fastembed 2 that mixai uses. */
interface Fastembed {
  FlagEmbedding: {
    init(options: { model: string; cacheDir: string; showDownloadProgress: boolean }): Promise<{
      embed(texts: string[]): AsyncIterable<ArrayLike<number>[]>;
    }>;
  };
}

/** Loads fastembed from beside mixai or NODE_PATH. A copy inside the project is untrusted, and is never run. */
function loadFastembed({ root, repository }: Project): Fastembed {
  const load = createRequire(import.meta.url);
  let path: string;
  try {
    path = realPath(load.resolve('fastembed'));
  } catch {
    throw new Error('fastembed is not installed beside mixai. Run: npm install --global fastembed');
  }
  if (isInside(repository?.root ?? root, path)) throw new Error('fastembed is never loaded from inside the project');
  return load(path) as Fastembed;
}

/** The first use downloads a model, which a search must not wait for. */
export async function openFastembed(
  project: Project,
  settings: EmbeddingSettings,
  mayDownload: boolean,
): Promise<Embedder> {
  const model = settings.model ?? DEFAULT_MODEL;
  const cacheDir = join(project.host.home, '.cache', 'mixai', 'fastembed');
  if (!mayDownload && !listFolder(cacheDir).some(({ name }) => name === model)) {
    throw new Error('fastembed has no model yet. Run: mixai memory reindex');
  }
  const { FlagEmbedding } = loadFastembed(project);
  mkdirSync(cacheDir, { recursive: true });
  const engine = await FlagEmbedding.init({ model, cacheDir, showDownloadProgress: false });
  return {
    model,
    version: 'fastembed',
    async embed(texts, signal): Promise<number[][]> {
      signal.throwIfAborted();
      const vectors: number[][] = [];
      for await (const batch of engine.embed(texts)) vectors.push(...batch.map((vector) => Array.from(vector)));
      return vectors;
    },
  };
}
