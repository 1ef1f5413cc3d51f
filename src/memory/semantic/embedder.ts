import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../project/index.ts';
import { readMachineSettings } from '../../settings/index.ts';
import { errorMessage, type Host } from '../../util/index.ts';
import { localModel, modelFolder } from './local-model.ts';
import type { Embedder, EmbeddingSettings } from './types.ts';

function chosenSettings(project: Project): EmbeddingSettings | undefined {
  if (/^(?:off|0|false|no)$/i.test(project.host.env.MIXAI_EMBEDDINGS ?? '')) return undefined;
  const settings = readMachineSettings(project).memory.embeddings;
  // Settings that name an Ollama address or model select Ollama.
  const namesOllama = settings.provider === 'auto' && (settings.ollamaUrl || settings.model);
  return settings.provider === 'off' ? undefined : namesOllama ? { ...settings, provider: 'ollama' } : settings;
}

/** Undefined when search by meaning is turned off. The provider is never `auto`. */
export function embeddingSettings(project: Project): EmbeddingSettings | undefined {
  const settings = chosenSettings(project);
  if (settings?.provider !== 'auto') return settings;
  return { ...settings, provider: localModel(project.host) ? 'builtin' : 'ollama' };
}

/** True when this project would use the built-in model, and this machine has none. */
export function lacksModel(project: Project): boolean {
  return (chosenSettings(project)?.provider ?? 'ollama') !== 'ollama' && !localModel(project.host);
}

/** A server loads the model once, and again only when setup has replaced it. */
let loaded: { key: string; embedder: Promise<Embedder> } | undefined;

async function openBuiltIn(host: Host): Promise<Embedder> {
  const model = localModel(host);
  if (!model) throw new Error('this machine has no model. Run: mixai setup --semantic');
  const key = JSON.stringify(model);
  const read = (name: string): Buffer => readFileSync(join(modelFolder(host), name));
  if (loaded?.key !== key)
    loaded = { key, embedder: import('./onnx.ts').then(({ loadModel }) => loadModel(model, read)) };
  try {
    return await loaded.embedder;
  } catch (error) {
    loaded = undefined;
    throw new Error(`${model.name} did not load (${errorMessage(error)}). Run: mixai setup --semantic`);
  }
}

/** Throws, with the cause, when no embedder is available. */
export async function openEmbedder(
  project: Project,
  settings: EmbeddingSettings,
  timeoutFactor = 1,
): Promise<Embedder> {
  if (settings.provider === 'builtin') return openBuiltIn(project.host);
  const { connectOllama } = await import('./ollama.ts');
  return connectOllama(project, settings, AbortSignal.timeout(settings.timeoutMs * timeoutFactor));
}
