import type { MachineSettings } from '../../settings/index.ts';

export type EmbeddingSettings = MachineSettings['memory']['embeddings'];

export interface Embedder {
  model: string;
  /** Distinguishes two models with the same name. */
  version: string;
  embed(texts: string[], signal: AbortSignal): Promise<number[][]>;
  /** Asks the server to load the model, without waiting for it. */
  wake?(): void;
}
