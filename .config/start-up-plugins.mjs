// Rolldown plugins that keep a command from loading code that it does not run.
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, resolve } from 'node:path';
import { build } from 'rolldown';

/** Runs the module at `path` now, and leaves the values that it exports in its place. */
export function evaluateAtBuild(path) {
  const handler = async (input) => {
    const { output } = await build({ input, write: false });
    const values = await import(`data:text/javascript,${encodeURIComponent(output[0].code)}`);
    return Object.entries(values)
      .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
      .join('\n');
  };
  return { name: 'evaluate-at-build', load: { filter: { id: `**/${path}` }, handler } };
}

const STAND_IN = '\0first-call:';

/** An import of anything else, such as a class or a constant, fails the build. */
function functionsOf(module) {
  if (!isBuiltin(module)) return readFileSync(module, 'utf8').match(/(?<=^export function )\w+/gm);
  const exports = Object.entries(process.getBuiltinModule(module));
  return exports.flatMap(([name, value]) => (typeof value === 'function' && /^[a-z]/.test(name) ? name : []));
}

/** Gives mixai's source, in place of each of `modules`, functions that load it when one of them is called. */
export function loadAtFirstCall(modules) {
  const ids = modules.map((module) => (isBuiltin(module) ? module : resolve(module)));
  const chunkOf = (id) => `${basename(id, '.ts')}.js`;
  const toStandIn = (source, importer) => {
    // A stand-in lies in a command's chunk, which a worker has no other use for.
    if (!importer?.endsWith('.ts') || importer.endsWith('-worker.ts')) return undefined;
    const at = ids.indexOf(isBuiltin(source) ? source : resolve(importer, '..', source));
    return at < 0 ? undefined : STAND_IN + at;
  };
  const standIn = (name) => {
    const id = ids[name.slice(STAND_IN.length)];
    const loaded = `load('${isBuiltin(id) ? id : `./${chunkOf(id)}`}')`;
    const functions = functionsOf(id).map((name) => `export const ${name} = (...args) => ${loaded}.${name}(...args);`);
    // The bundler would follow a `require` of a plain string.
    return ['let loaded; const load = (path) => (loaded ??= require(path));', ...functions].join('\n');
  };
  return {
    name: 'load-at-first-call',
    buildStart() {
      for (const id of ids) if (!isBuiltin(id)) this.emitFile({ type: 'chunk', id, fileName: `chunks/${chunkOf(id)}` });
    },
    resolveId: { filter: { id: new RegExp(ids.map((id) => basename(id)).join('|')) }, handler: toStandIn },
    load: { filter: { id: new RegExp(`^${STAND_IN}`) }, handler: standIn },
  };
}

/** js-yaml would load any `esprima` that is installed nearby, for functions that mixai never reads. Nor does it write. */
export const jsYamlReaderOnly = {
  name: 'js-yaml-reader-only',
  load: {
    filter: { id: /js-yaml[\\/](?:dumper|schema[\\/]default_full)\.js$/ },
    handler: () => 'exports.safeDump = () => {};',
  },
};
