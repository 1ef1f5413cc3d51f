// Bundles mixai into dist/. Chunks are split so that a command loads only the code it runs.
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, constants } from 'node:zlib';
import { build } from 'esbuild';
import { asCommonJs } from './common-js.mjs';
import { evaluateAtBuild, importPastIndexes, loadAtFirstCall } from './start-up-plugins.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// Loaded from beside the chunks at run time.
const GRAMMARS = ['c-sharp', 'cpp', 'go', 'java', 'php', 'python', 'ruby', 'rust', 'tsx', 'typescript'];
const PACKED_FILES = [
  'node_modules/web-tree-sitter/web-tree-sitter.wasm',
  ...GRAMMARS.map((name) => `node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`),
];
// SQLite's loader reads its own file, and unpacking onnxruntime would add 60 ms to every search by meaning.
const COPIED_FILES = [
  'node_modules/node-sqlite3-wasm/dist/node-sqlite3-wasm.wasm',
  'node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm',
  // Its loader has a top-level await, so it cannot be bundled.
  'node_modules/onnxruntime-web/dist/ort.wasm.bundle.min.mjs',
];

// Heavy modules behind synchronous functions, where import() cannot serve. They export functions only, and import no room.
const LOADED_AT_FIRST_CALL = [
  'src/handoff/extract/shell-parser.ts',
  'src/markdown/blocks.ts',
  'src/markdown/yaml-reader.ts',
  'src/markdown/yaml-writer.ts',
  'src/settings/validate.ts',
];

// Modules that export only plain data, which is slow to compute.
const EVALUATED_AT_BUILD = ['src/settings/defaults.ts'];

/** A package without a licence file has its notice at the top of the code that we ship, or in its README. */
function licenceText(folder, inputs) {
  const find = (name) => readdirSync(folder).flatMap((entry) => (name.test(entry) ? join(folder, entry) : []));
  const read = (file) => readFileSync(file, 'utf8');
  const [file] = find(/^licen[cs]e/i);
  if (file) return read(file).trim();
  const code = inputs.filter((input) => input.startsWith(`${folder}/`) && /\.[cm]?js$/.test(input));
  const notice = [
    ...code.map((input) => /^\/\*[*!]?(.*?)\*\//s.exec(read(input))?.[1]),
    ...find(/^readme/i).map((readme) => /^#+ licen[cs]e.*([^#]*)/im.exec(read(readme))?.[1]),
  ].find((text) => /copyright/i.test(text ?? ''));
  if (!notice) throw new Error(`${folder} has no licence file, and neither its code nor its README has a notice`);
  return notice.replace(/\*\*|^ *[*>] ?/gm, '').trim();
}

function licenceNotices(inputs) {
  const folders = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    return `${name} ${version} (${license})\n\n${licenceText(folder, inputs)}\n`;
  });
  return notices.join(`\n${'-'.repeat(80)}\n\n`);
}

const SHARED_OPTIONS = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'none',
  metafile: true,
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });
const inputs = [...PACKED_FILES, ...COPIED_FILES];
const { metafile, outputFiles } = await build({
  ...SHARED_OPTIONS,
  entryPoints: { 'bin/mixai': 'src/main.ts' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
  format: 'esm',
  write: false,
  plugins: [
    evaluateAtBuild(EVALUATED_AT_BUILD),
    loadAtFirstCall(LOADED_AT_FIRST_CALL, SHARED_OPTIONS, inputs),
    importPastIndexes,
  ],
});
await Promise.all(
  outputFiles.map(async ({ path, text }) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, await asCommonJs(text, SHARED_OPTIONS.target));
  }),
);
const page = await build({
  entryPoints: { page: 'src/view/browser/main.tsx' },
  outdir: 'dist/view',
  bundle: true,
  format: 'esm',
  target: ['chrome123', 'firefox121', 'safari17.5'],
  // remark's build for browsers decodes entities through innerHTML, which the page's policy forbids.
  conditions: ['worker'],
  minify: true,
  legalComments: 'none',
  metafile: true,
  logLevel: 'warning',
});
const bundled = Object.values(page.metafile.outputs).flatMap((output) => Object.keys(output.inputs));
inputs.push(...bundled);
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
for (const file of COPIED_FILES) copyFileSync(file, join('dist/chunks', basename(file)));
for (const file of PACKED_FILES) {
  // This level packs a grammar to a tenth in a few milliseconds. The default would take a minute.
  const packed = brotliCompressSync(readFileSync(file), { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } });
  writeFileSync(join('dist/chunks', `${basename(file)}.br`), packed);
}
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices([...Object.keys(metafile.inputs), ...inputs]));
chmodSync('dist/bin/mixai.js', 0o755);
