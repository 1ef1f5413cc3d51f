import { readFileSync } from 'node:fs';

// This file is two folders below the package root, both here and in dist/chunks/.
const WASM_FOLDER = new URL('../../dist/chunks/', import.meta.url);

/** One of the WebAssembly files that the build copies. */
export function readWasm(name: string): Buffer {
  return readFileSync(new URL(`${name}.wasm`, WASM_FOLDER));
}
