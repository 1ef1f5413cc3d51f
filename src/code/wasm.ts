import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';

// This file is two folders below the package root, both here and in dist/chunks/.
const WASM_FOLDER = new URL('../../dist/chunks/', import.meta.url);

/** One of the WebAssembly files that the build packs. */
export function readWasm(name: string): Buffer {
  return brotliDecompressSync(readFileSync(new URL(`${name}.wasm.br`, WASM_FOLDER)));
}
