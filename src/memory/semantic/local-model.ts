import { join } from 'node:path';
import { cacheFolder, type Host, readText, unlessFailed } from '../../util/index.ts';

/** The model that `setup --semantic` put on this machine. */
export interface LocalModel {
  name: string;
  /** The SHA-256 of its files, which are stored under these names. */
  weights: string;
  tokenizer: string;
  /** A text's vector is that of its first token, or the mean of all. */
  pooling: 'cls' | 'mean';
}

export const MANIFEST = 'model.json';

export const modelFolder = (host: Host): string => join(cacheFolder(host), 'model');

/** The manifest is written last and in one step, so a model that has one is whole. */
export function localModel(host: Host): LocalModel | undefined {
  const model = unlessFailed((): LocalModel => JSON.parse(readText(join(modelFolder(host), MANIFEST)) ?? ''));
  return model?.name ? model : undefined;
}
