// Bundles mixai into dist/. Chunks are split so that a command loads only the code it runs.
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, constants } from 'node:zlib';
import { build as esbuild } from 'esbuild';
import { build as rolldown } from 'rolldown';
import { nameByUsers } from './chunks.mjs';
import { evaluateAtBuild, jsYamlReaderOnly, loadAtFirstCall } from './start-up-plugins.mjs';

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

// Heavy modules behind synchronous functions, where import() cannot serve. They export functions only.
const LOADED_AT_FIRST_CALL = [
  'node:child_process',
  'node:crypto',
  'src/handoff/extract/shell-parser.ts',
  'src/markdown/blocks.ts',
  'src/markdown/yaml-reader.ts',
  'src/markdown/yaml-writer.ts',
  'src/settings/validate.ts',
];

// A module that exports only plain data, which is slow to compute.
const EVALUATED_AT_BUILD = 'src/settings/defaults.ts';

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

const program = {
  input: { 'bin/mixai': 'src/main.ts', 'chunks/parser-worker': 'src/markdown/parser-worker.ts' },
  platform: 'node',
  transform: { target: 'node20.19' },
  resolve: { mainFields: ['module', 'main'] },
  preserveEntrySignatures: 'allow-extension',
  checks: { eval: false, pluginTimings: false, bundlerTimings: false, ineffectiveDynamicImport: false },
  // Rolldown cannot follow this through an index.ts, and would warn.
  experimental: { chunkOptimization: { avoidRedundantChunkLoads: false } },
  plugins: [evaluateAtBuild(EVALUATED_AT_BUILD), loadAtFirstCall(LOADED_AT_FIRST_CALL), jsYamlReaderOnly],
};

// The trial only shows which files each command loads, so it can leave out the largest package.
const trial = await rolldown({
  ...program,
  external: 'ts-morph',
  experimental: { chunkOptimization: false },
  write: false,
});
rmSync('dist', { recursive: true, force: true });
const { output } = await rolldown({
  ...program,
  output: {
    dir: 'dist',
    chunkFileNames: 'chunks/[name]-[hash].js',
    codeSplitting: { groups: [{ name: nameByUsers(trial.output), includeDependenciesRecursively: false }] },
    // Node 20 takes longer to load ES modules than a search takes to run.
    format: 'cjs',
    strict: true,
    charset: 'ascii',
    comments: false,
    // Stack traces and profiles keep the names of functions.
    minify: { compress: false, mangle: { keepNames: true } },
  },
});
// Rolldown does not bundle CSS.
const page = await esbuild({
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
const inputs = [
  ...output.flatMap((chunk) => chunk.moduleIds.map((id) => relative('.', id).replaceAll('\\', '/'))),
  ...Object.values(page.metafile.outputs).flatMap((file) => Object.keys(file.inputs)),
  ...PACKED_FILES,
  ...COPIED_FILES,
];
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
for (const file of COPIED_FILES) copyFileSync(file, join('dist/chunks', basename(file)));
for (const file of PACKED_FILES) {
  // This level packs a grammar to a tenth in a few milliseconds. The default would take a minute.
  const packed = brotliCompressSync(readFileSync(file), { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } });
  writeFileSync(join('dist/chunks', `${basename(file)}.br`), packed);
}
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices(inputs));
chmodSync('dist/bin/mixai.js', 0o755);
