import { hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Project } from '../../project/index.ts';
import {
  errorMessage,
  expandHome,
  type Host,
  listFolder,
  makeFolder,
  readBytes,
  readText,
  replaceFile,
  UserError,
} from '../../util/index.ts';
import { type LocalModel, MANIFEST, modelFolder } from './local-model.ts';
import { type EmbeddingReport, embedAll } from './semantic.ts';

/** Apache-2.0. The revision and the hashes are pinned, so no server or mirror can put another model in its place. */
const DEFAULT_MODEL = {
  repository: 'Xenova/all-MiniLM-L6-v2',
  revision: '751bff37182d3f1213fa05d7196b954e230abad9',
  weights: {
    path: 'onnx/model_quantized.onnx',
    size: 22_972_370,
    sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
  },
  tokenizer: {
    path: 'tokenizer.json',
    size: 711_661,
    sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
  },
};
const WEIGHT_FILES = ['onnx/model_quantized.onnx', 'model_quantized.onnx', 'onnx/model.onnx', 'model.onnx'];

interface ModelFiles extends Pick<LocalModel, 'name' | 'pooling'> {
  weights: Buffer;
  tokenizer: Buffer;
}

const sha256 = (bytes: Buffer): string => hash('sha256', bytes);

export const hubAddress = ({ env }: Host): string => (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');

/** A file that is already complete on this machine is not downloaded again. */
async function pinnedFile(host: Host, { path, size, sha256: pinned }: typeof DEFAULT_MODEL.weights): Promise<Buffer> {
  const kept = readBytes(join(modelFolder(host), pinned));
  if (kept && sha256(kept) === pinned) return kept;
  const { download } = await import('./download.ts');
  const url = `${hubAddress(host)}/${DEFAULT_MODEL.repository}/resolve/${DEFAULT_MODEL.revision}/${path}`;
  const bytes = await download(host, url, size, `Downloading ${basename(path)}`);
  if (sha256(bytes) === pinned) return bytes;
  throw new UserError(
    `The downloaded ${path} does not have the expected SHA-256, so it was not kept.`,
    'Try again. If a proxy or HF_ENDPOINT changes downloads, fetch the model another way and add --model FOLDER.',
  );
}

async function fromHub(host: Host): Promise<ModelFiles> {
  const tokenizer = await pinnedFile(host, DEFAULT_MODEL.tokenizer);
  const weights = await pinnedFile(host, DEFAULT_MODEL.weights);
  return { name: basename(DEFAULT_MODEL.repository), pooling: 'mean', weights, tokenizer };
}

function fromFolder(folder: string): ModelFiles {
  const tokenizer = readBytes(join(folder, 'tokenizer.json'));
  let weights: Buffer | undefined;
  for (const file of WEIGHT_FILES) weights ??= readBytes(join(folder, file), { maxMebibytes: 1024 });
  if (!weights || !tokenizer) {
    throw new UserError(
      `${folder} has no ${tokenizer ? 'ONNX model' : 'tokenizer.json'}.`,
      `Name a folder with tokenizer.json and one of: ${WEIGHT_FILES.join(', ')}.`,
    );
  }
  // The model's name gives its family. It is looked up, since the folder could have any name.
  const isDefault = sha256(weights) === DEFAULT_MODEL.weights.sha256;
  const [, origin = folder] = /"_name_or_path":\s*"([^"]+)"/.exec(readText(join(folder, 'config.json')) ?? '') ?? [];
  const isCls = /"pooling_mode_cls_token":\s*true/.test(readText(join(folder, '1_Pooling/config.json')) ?? '');
  return {
    name: basename(isDefault ? DEFAULT_MODEL.repository : origin),
    pooling: isCls ? 'cls' : 'mean',
    weights,
    tokenizer,
  };
}

/** Installs the default model, or the one in `folder`, on this machine. A model that does not run changes nothing. */
async function installModel(host: Host, folder?: string): Promise<{ model: string; path: string }> {
  const { weights, tokenizer, ...about } =
    folder === undefined ? await fromHub(host) : fromFolder(resolve(host.cwd, expandHome(folder, host.home)));
  const model: LocalModel = { ...about, weights: sha256(weights), tokenizer: sha256(tokenizer) };
  const files = new Map([
    [model.weights, weights],
    [model.tokenizer, tokenizer],
    [MANIFEST, Buffer.from(`${JSON.stringify(model, null, 2)}\n`)],
  ]);
  try {
    const { loadModel } = await import('./onnx.ts');
    const embedder = await loadModel(model, (name) => files.get(name) as Buffer);
    await embedder.embed(['A trial.'], new AbortController().signal);
  } catch (error) {
    throw new UserError(
      `${model.name} does not run: ${errorMessage(error)}`,
      'Name a sentence model in ONNX format. In a git clone of one, run "git lfs pull" first.',
    );
  }
  const path = modelFolder(host);
  makeFolder(path);
  for (const [name, bytes] of files) replaceFile(join(path, name), bytes);
  const replaced = listFolder(path).filter(({ name }) => /^[\da-f]{64}$/.test(name) && !files.has(name));
  for (const { name } of replaced) rmSync(join(path, name), { force: true });
  return { model: model.name, path };
}

export interface SemanticSetup extends EmbeddingReport {
  /** The model that was installed, and its folder. */
  installed: { model: string; path: string };
}

/** Installs a model for every project on this machine, and embeds this one's memory. */
export async function setUpSemantic(project: Project, folder?: string): Promise<SemanticSetup> {
  const installed = await installModel(project.host, folder);
  return { installed, ...(await embedAll(project)) };
}
