// esbuild plugins that keep a command from loading code that it does not run.
import { readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { FILE_URL } from './common-js.mjs';

const namesIn = (list) => list.split(',').flatMap((name) => name.trim() || []);

/** For each name that an index.ts passes on unchanged, the file that defines it, even in another room. */
function originsIn(index) {
  const exports = [...readFileSync(index, 'utf8').matchAll(/^export \{([^}]*)\} from '(\.[^']+)';/gm)];
  return new Map(
    exports.flatMap(([, list, file]) => {
      const source = resolve(dirname(index), file);
      const further = basename(source) === 'index.ts' ? originsIn(source) : undefined;
      return namesIn(list).map((name) => [name, further?.get(name) ?? source]);
    }),
  );
}

/** Nearly every command needs most of these files, and one chunk loads faster than many. */
const CORE_ROOMS = ['util', 'git', 'secrets', 'settings', 'project'];
const CORE_FILE = /\/src\/(?:util|secrets|settings|project|git(?=\/(?:run|repository)\.ts))\//;
const RARELY_USED = /\/(?:sqlite|sharing|team|machine|history|merges|store-writer|ignored-copy)\.ts$/;
const isCore = (path) => CORE_FILE.test(path.replaceAll('\\', '/')) && !RARELY_USED.test(path.replaceAll('\\', '/'));
const CORE = 'mixai-core';

function coreModule() {
  const exports = CORE_ROOMS.flatMap((room) => [...originsIn(resolve('src', room, 'index.ts'))])
    .filter(([name, origin]) => !name.startsWith('type ') && isCore(origin))
    .map(([name, origin]) => `export { ${name} } from ${JSON.stringify(origin)};`);
  return { contents: exports.join(''), resolveDir: '.' };
}

function importFromOrigins(list, index, importer) {
  const origins = originsIn(index);
  return namesIn(list)
    .filter((name) => !name.startsWith('type '))
    .map((name) => {
      const origin = origins.get(name.split(' ')[0]) ?? index;
      return `import { ${name} } from ${JSON.stringify(isCore(origin) && !isCore(importer) ? CORE : origin)};`;
    })
    .join('');
}

/**
 * esbuild gives a chunk every file that its imports can reach, so one name from a room's index.ts would load the room.
 * This points each import at the file behind the index.
 */
export const importPastIndexes = {
  name: 'import-past-indexes',
  setup(plugin) {
    plugin.onResolve({ filter: new RegExp(`^${CORE}$`) }, () => ({ path: CORE, namespace: CORE }));
    plugin.onLoad({ filter: /./, namespace: CORE }, coreModule);
    plugin.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const contents = readFileSync(path, 'utf8').replace(
        /^import \{([^}]*)\} from '(\.[^']*\/index\.ts)';/gm,
        (_, list, index) => importFromOrigins(list, resolve(dirname(path), index), path),
      );
      return { contents, loader: 'ts' };
    });
  },
};

/** Runs each of `modules` now, and leaves the values that it exports in its place. */
export function evaluateAtBuild(modules) {
  const evaluate = async ({ path }) => {
    if (!modules.some((module) => resolve(module) === path)) return undefined;
    const { outputFiles } = await build({ entryPoints: [path], bundle: true, format: 'esm', write: false });
    const values = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
    return {
      contents: Object.entries(values)
        .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
        .join('\n'),
    };
  };
  return { name: 'evaluate-at-build', setup: (plugin) => plugin.onLoad({ filter: /\.ts$/ }, evaluate) };
}

/** js-yaml would load any `esprima` that is installed nearby, for functions that mixai never reads. Nor does it write. */
const jsYamlReaderOnly = {
  name: 'js-yaml-reader-only',
  setup(plugin) {
    plugin.onLoad({ filter: /js-yaml[\\/](?:dumper|schema[\\/]default_full)\.js$/ }, () => ({
      contents: 'exports.safeDump = () => {};',
    }));
  },
};

/** Bundles each of `modules` on its own, and leaves functions that load it in its place. Adds to `inputs` what it took. */
export function loadAtFirstCall(modules, options, inputs) {
  const standIn = async ({ path }) => {
    if (!modules.some((module) => resolve(module) === path)) return undefined;
    const file = `${basename(path, '.ts')}.cjs`;
    const { metafile } = await build({
      ...options,
      entryPoints: [path],
      outfile: join('dist/chunks', file),
      format: 'cjs',
      define: { 'import.meta.url': '__fileUrl' },
      banner: { js: `'use strict';${FILE_URL}` },
      plugins: [jsYamlReaderOnly],
    });
    inputs.push(...Object.keys(metafile.inputs));
    const names = readFileSync(path, 'utf8').match(/(?<=^export function )\w+/gm);
    const requireHere = "process.getBuiltinModule('node:module').createRequire(import.meta.url)";
    const load = `let loaded; const load = () => (loaded ??= ${requireHere}('./${file}'));`;
    const functions = names.map((name) => `export const ${name} = (...args) => load().${name}(...args);`);
    return { contents: [load, ...functions].join('\n') };
  };
  return { name: 'load-at-first-call', setup: (plugin) => plugin.onLoad({ filter: /\.ts$/ }, standIn) };
}
