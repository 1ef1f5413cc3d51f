// esbuild splits only ES modules, but Node 20 takes longer to load those than a search takes to run.
// So each chunk is rewritten as CommonJS.
import { readFileSync } from 'node:fs';
import { transform } from 'esbuild';

// Named imports of these are loaded at first use: each takes several milliseconds.
const SLOW_BUILTIN = /(?<=\bimport_node_\w+=)require\("node:(?:crypto|child_process)"\)/g;
// esbuild wraps each export in a second getter, for importers that chunks never have.
const COPIED_EXPORTS = 'module.exports=__toCommonJS(stdin_exports)';
export const FILE_URL = "const __fileUrl=require('node:url').pathToFileURL(__filename).href;";

const CHUNK_LOADER = readFileSync(new URL('chunk-loader.cjs', import.meta.url), 'utf8');

export async function asCommonJs(text, target) {
  const required = text.replace(/\bimport\(("\.\.?\/[\w./-]+\.js")\)/g, 'Promise.resolve().then(() => require($1))');
  const { code } = await transform(required, {
    format: 'cjs',
    target,
    minifyWhitespace: true,
    define: {
      'import.meta.url': '__fileUrl',
      'import.meta.filename': '__filename',
      'import.meta.dirname': '__dirname',
    },
  });
  const body = code
    .replace(SLOW_BUILTIN, 'new Proxy({},{get:(_,name)=>$&[name]})')
    .replace(COPIED_EXPORTS, 'module.exports=stdin_exports');
  const prelude = (body.includes('__fileUrl') ? FILE_URL : '') + (body.startsWith('#!') ? `\n${CHUNK_LOADER}` : '');
  return body.replace(/^(?:#!.*\n)?/, (shebang) => `${shebang}'use strict';${prelude}`);
}
