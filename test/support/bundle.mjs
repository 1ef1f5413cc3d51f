import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { CHECKOUT } from './workspace.mjs';

/** The functions behind the commands as one module, for more calls than it is worth starting processes for. */
export async function bundleRooms(workspace) {
  const outfile = join(workspace.base, 'dist/chunks/rooms.mjs');
  cpSync(join(CHECKOUT, 'templates'), join(workspace.base, 'templates'), { recursive: true });
  const isWasm = (path) => /(?:chunks|\.wasm|\.br|\.mjs)$/.test(path);
  cpSync(join(CHECKOUT, 'dist/chunks'), dirname(outfile), { recursive: true, filter: isWasm });
  const contents = `export { anchorsAt, CodeView } from './code';
    export { findLasting } from './wording';
    export { embedAll, routeTask, saveRecord, saveRecords, searchMemory } from './memory';
    export { openProject } from './project';
    export { processHost } from './util';`;
  const globals = `const require = process.getBuiltinModule('module').createRequire(import.meta.url),
    __filename = import.meta.filename;`;
  await build({
    stdin: { contents, resolveDir: join(CHECKOUT, 'src') },
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    banner: { js: globals },
  });
  return outfile;
}
