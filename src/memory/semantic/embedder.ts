import type { Project } from '../../project/index.ts';
import { readMachineSettings } from '../../settings/index.ts';
import type { Embedder, EmbeddingSettings } from './types.ts';

/** Undefined when semantic search is turned off. */
export function embeddingSettings(project: Project): EmbeddingSettings | undefined {
  if (/^(?:off|0|false|no)$/i.test(project.host.env.MIXAI_EMBEDDINGS ?? '')) return undefined;
  const settings = readMachineSettings(project).memory.embeddings;
  return settings.provider === 'off' ? undefined : settings;
}

/** Throws, with the cause, when there is none. */
export async function openEmbedder(
  project: Project,
  settings: EmbeddingSettings,
  { isBatch = false } = {},
): Promise<Embedder> {
  if (settings.provider === 'fastembed') {
    const { openFastembed } = await import('./fastembed.ts');
    return openFastembed(project, settings, isBatch);
  }
  const { connectOllama } = await import('./ollama.ts');
  return connectOllama(settings, project.host.env, AbortSignal.timeout(settings.timeoutMs * (isBatch ? 10 : 1)));
}
