import type { MachineSettings } from '../../settings/index.ts';

export type EmbeddingSettings = MachineSettings['memory']['embeddings'];

export interface Embedder {
  model: string;
  /** Tells apart two models of one name. */
  version: string;
  embed(texts: string[], signal: AbortSignal): Promise<number[][]>;
  /** Has a server load the model, without waiting for it. */
  wake?(): void;
}
