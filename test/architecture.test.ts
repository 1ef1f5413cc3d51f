import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from './support/sandbox.ts';
import { CHECKOUT } from './support/workspace.mjs';

const ours = (file) => ({ [file]: readFileSync(join(CHECKOUT, file)) });

/** Lints these files with one rule of the project's configuration, and returns those refused. */
function refusedByBiome(rule, files) {
  const workspace = sandbox({ files: { ...files, '.gitignore': '', ...ours('biome.json') } });
  const biome = join(CHECKOUT, 'node_modules/@biomejs/biome/bin/biome');
  const { stdout } = workspace.run(process.execPath, [biome, 'lint', `--only=${rule}`, '--reporter=github']);
  return [...stdout.matchAll(/,file=([^,]+)/g)].map(([, file]) => file.replace(`${workspace.root}/`, '')).sort();
}

test('a room imports only rooms of a lower layer, and only through their index', () => {
  const allowed = {
    'src/memory/lower.ts': "import { a } from '../project/index.ts';",
    'src/memory/deep/own.ts': "import { a } from '../lower.ts';",
    'src/cli/checkers.ts': "import { a } from '../../checkers/index.ts';",
  };
  const forbidden = {
    'src/drift/checkers.ts': "import { a } from '../../checkers/index.ts';",
    'src/drift/same-layer.ts': "import type { A } from '../handoff/index.ts';",
    'src/memory/deep/inner.ts': "export { a } from '../../project/store.ts';",
    'src/project/late.ts': "await import('../memory/index.ts');",
    'src/unlisted/any.ts': '',
  };
  const workspace = sandbox({ files: { ...allowed, ...forbidden, ...ours('docs/architecture.md') } });
  const { status, stderr } = workspace.run(process.execPath, [join(CHECKOUT, '.config/layers.mjs')]);
  expect(stderr.match(/^src[^:]+/gm).sort()).toEqual(Object.keys(forbidden));
  expect(status).toBe(1);
});

test('a checker imports only the drift contract and pure helpers', () => {
  const refused = refusedByBiome('style/noRestrictedImports', {
    'checkers/contract.ts': "import { a } from '../src/drift/index.ts';",
    'checkers/sibling.ts': "import { a } from './path.ts';",
    'checkers/io.ts': "import { a } from 'node:fs';",
    'checkers/helper.ts': "import { unique } from '../src/util/index.ts';",
    'checkers/room.ts': "import { readText } from '../src/util/index.ts';",
  });
  expect(refused).toEqual(['checkers/io.ts', 'checkers/room.ts']);
});

test('files of one room cannot import each other in a circle, even for a type', () => {
  const refused = refusedByBiome('suspicious/noImportCycles', {
    'src/memory/a.ts': "import { b } from './b.ts';\nexport type A = typeof b;",
    'src/memory/b.ts': "import type { A } from './a.ts';\nexport const b = 1;",
    'src/memory/c.ts': "import { b } from './b.ts';",
  });
  expect(refused).toEqual(['src/memory/a.ts', 'src/memory/b.ts']);
});

test('every dependency is imported or run by something', () => {
  const { devDependencies, scripts } = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));
  const sources = ['src', 'checkers', '.config', 'test'].flatMap((folder) =>
    readdirSync(join(CHECKOUT, folder), { recursive: true })
      .filter((file) => /\.(?:tsx?|mjs)$/.test(file) && !file.startsWith('fixtures'))
      .map((file) => readFileSync(join(CHECKOUT, folder, file), 'utf8')),
  );
  const isUsed = (name) => {
    // The compiler is run by the name of its program.
    if (name === 'typescript') return scripts.typecheck.startsWith('tsc ');
    const loaded = new RegExp(`(?:from '|import\\('|resolve\\('|node_modules/)${name.replace('@types/', '')}['/:]`);
    return sources.some((text) => loaded.test(text));
  };
  expect(Object.keys(devDependencies).filter((name) => !isUsed(name))).toEqual([]);
});
