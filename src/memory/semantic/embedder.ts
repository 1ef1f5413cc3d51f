import type { Project } from '../../project/index.ts';
import { type MachineSettings, readMachineSettings } from '../../settings/index.ts';

export type EmbeddingSettings = MachineSettings['memory']['embeddings'];

export interface Embedder {
  model: string;
  /** Tells apart two models of one name. */
  version: string;
  embed(texts: string[], signal: AbortSignal): Promise<number[][]>;
}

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
  { patient = false } = {},
): Promise<Embedder> {
  if (settings.provider === 'fastembed') {
    const { openFastembed } = await import('./fastembed.ts');
    return openFastembed(project, settings, patient);
  }
  const { connectOllama } = await import('./ollama.ts');
  return connectOllama(settings, project.host.env, AbortSignal.timeout(settings.timeoutMs * (patient ? 10 : 1)));
}
