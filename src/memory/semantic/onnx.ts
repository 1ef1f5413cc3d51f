import { readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Tokenizer } from '@huggingface/tokenizers';
import type * as Ort from 'onnxruntime-web';
import { decodeText, lazy } from '../../util/index.ts';
import type { LocalModel } from './local-model.ts';
import type { Embedder } from './types.ts';

/** Sentence models are trained on texts of up to this length. */
const MAX_TOKENS = 256;

const runtime = lazy(async (): Promise<typeof Ort> => {
  // Left alone, V8 optimises most of the runtime, which triples a search's CPU time, and Node waits for it to exit.
  // With this budget it optimises only the matrix loops. Parsing code may have turned optimising off altogether.
  setFlagsFromString('--no-liftoff-only --wasm-tier-up --wasm-dynamic-tiering --wasm-tiering-budget=2000000000');
  // A search calls a small part of the runtime, so the rest need not be validated.
  setFlagsFromString('--wasm-lazy-validation');
  // The build copies both files to the folder of the chunks.
  const ort: typeof Ort = await import(new URL('ort.wasm.bundle.min.mjs', import.meta.url).href);
  ort.env.logLevel = 'fatal';
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmBinary = readFileSync(new URL('ort-wasm-simd-threaded.wasm', import.meta.url));
  return ort;
});

/** The library would copy WordPiece's 30,000 entries into a map, of which a search needs a few. They are read in place. */
function loadTokenizer(json: string): Tokenizer {
  const config = JSON.parse(json);
  if (config.model?.type !== 'WordPiece') return new Tokenizer(config, {});
  const vocabulary: Record<string, number> = Object.setPrototypeOf(config.model.vocab, null);
  config.model.vocab = { [config.model.unk_token]: vocabulary[config.model.unk_token] };
  const tokenizer = new Tokenizer(config, {});
  Object.assign(tokenizer.model?.tokens_to_ids ?? {}, {
    has: (token: string): boolean => token in vocabulary,
    get: (token: string): number | undefined => vocabulary[token],
  });
  return tokenizer;
}

function pool({ data, dims }: Ort.Tensor, pooling: LocalModel['pooling']): number[] {
  const width = dims.at(-1) ?? 0;
  const values = data as Float32Array;
  const sums = Array.from(values.subarray(0, width));
  if (pooling === 'cls') return sums;
  // Only a vector's direction counts, so the sum serves for the mean.
  for (let at = width; at < values.length; at++) (sums[at % width] as number) += values[at] as number;
  return sums;
}

/** Runs a sentence model in this process. `read` gives a file's bytes by its hash. */
export async function loadModel(model: LocalModel, read: (hash: string) => Buffer): Promise<Embedder> {
  const ort = await runtime();
  const tokenizer = loadTokenizer(decodeText(read(model.tokenizer)));
  // Rewriting the graph takes longer than it saves.
  const options = { graphOptimizationLevel: 'disabled', logSeverityLevel: 4 } as const;
  const session = await ort.InferenceSession.create(read(model.weights), options);
  async function embedOne(text: string): Promise<number[]> {
    const all = tokenizer.encode(text).ids;
    const ids = all.length > MAX_TOKENS ? [...all.slice(0, MAX_TOKENS - 1), ...all.slice(-1)] : all;
    const inputs = session.inputNames.map((name) => {
      const values = name === 'input_ids' ? ids : ids.map(() => Number(name === 'attention_mask'));
      return [name, new ort.Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length])];
    });
    const outputs = await session.run(Object.fromEntries(inputs));
    return pool(outputs.sentence_embedding ?? (Object.values(outputs)[0] as Ort.Tensor), model.pooling);
  }
  return {
    model: model.name,
    version: `${model.weights} ${model.pooling}`,
    async embed(texts): Promise<number[][]> {
      const vectors: number[][] = [];
      // Texts go one by one: a quantised model scales a batch as a whole, so a vector would depend on its neighbours.
      for (const text of texts) {
        vectors.push(await embedOne(text));
        await setImmediate();
      }
      return vectors;
    },
  };
}
