import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from './support/sandbox.ts';
import { CHECKOUT } from './support/workspace.mjs';

const ROWS = [
  ['project'],
  ['markdown', 'git'],
  ['code', 'agents', 'ledger', 'wording'],
  ['memory'],
  ['drift', 'handoff'],
  ['tasks', 'routing', 'workspace'],
  ['scaffold', 'review'],
  ['cli', 'mcp', 'hooks'],
];
const ROOMS = ROWS.flat();
const rowOf = (room) => ROWS.findIndex((row) => row.includes(room));

/** Lints one file per `[file, specifier]` with the project's configuration, and returns those refused. */
function refusedImports(imports) {
  const files = Object.fromEntries(
    imports.map(([file, from, , name = 'a']) => [file, `import { ${name} } from '${from}';\n`]),
  );
  const workspace = sandbox();
  workspace.write({ ...files, '.gitignore': '', 'biome.json': readFileSync(join(CHECKOUT, 'biome.json')) });
  const biome = join(CHECKOUT, 'node_modules/@biomejs/biome/bin/biome');
  const flags = ['--only=style/noRestrictedImports', '--reporter=github', '--max-diagnostics=none'];
  const { stdout } = workspace.run(process.execPath, [biome, 'lint', ...flags]);
  return [...stdout.matchAll(/noRestrictedImports,file=([^,]+)/g)]
    .map(([, file]) => file.replace(`${workspace.root}/`, ''))
    .sort();
}

test('the linter lets a room import only rooms above it, and only through their index', () => {
  const cases = ROOMS.flatMap((from) =>
    ROOMS.filter((to) => to !== from).flatMap((to) => [
      [`src/${from}/${to}-index.ts`, `../${to}/index.ts`, rowOf(to) < rowOf(from)],
      [`src/${from}/deep/${to}-index.ts`, `../../${to}/index.ts`, rowOf(to) < rowOf(from)],
      [`src/${from}/${to}-inner.ts`, `../${to}/inner.ts`, false],
    ]),
  );
  const forbidden = cases.filter(([, , allowed]) => !allowed).map(([file]) => file);
  expect(refusedImports(cases)).toEqual(forbidden.sort());
});

test('the linter lets a checker import only the drift contract and pure helpers', () => {
  const refused = refusedImports([
    ['checkers/contract.ts', '../src/drift/index.ts'],
    ['checkers/sibling.ts', './path.ts'],
    ['checkers/io.ts', 'node:fs'],
    ['checkers/helper.ts', '../src/project/index.ts', true, 'unique'],
    ['checkers/room.ts', '../src/project/index.ts', false, 'readText'],
    ['src/drift/runner.ts', '../../checkers/index.ts'],
  ]);
  expect(refused).toEqual(['checkers/io.ts', 'checkers/room.ts', 'src/drift/runner.ts']);
});
