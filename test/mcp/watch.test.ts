import { renameSync, rmSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { searchMemory } from '../../src/memory/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';

const FOLDERS = ['.mixai', '.mixai/notes', '.mixai/notes/deep', '.git/mixai/notes', '.mixai/decisions'];
const folder = fc.constantFrom(...FOLDERS);
const file = fc.tuple(folder, fc.constantFrom('a.md', 'b.md', 'c.txt')).map((parts) => parts.join('/'));
const STEP = fc.oneof(
  { weight: 8, arbitrary: fc.tuple(fc.constant('write'), file) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('move'), file, file) },
  { weight: 1, arbitrary: fc.tuple(fc.constant('move'), folder, fc.constantFrom(...FOLDERS, 'away')) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('remove'), fc.oneof(file, folder, fc.constant('.git/mixai/cache'))) },
  { weight: 1, arbitrary: fc.tuple(fc.constant('link'), file) },
);

test('a server that watches the store answers as a fresh scan does, straight after any change', async () => {
  const workspace = sandbox({ files: { 'target.md': '# queue outside\n' } });
  const [watching, scanning] = [projectOf(workspace, { isLongRunning: true }), projectOf(workspace)];
  const titles = async (project) =>
    (await searchMemory(project, { query: 'queue', limit: 50 })).hits
      .map(({ path, title }) => `${path} ${title}`)
      .sort();
  let found = 0;
  for (const [step, [action, path, other]] of fc.sample(STEP, { seed: 1, numRuns: 250 }).entries()) {
    const actions = {
      write: () => workspace.write({ [path]: `# queue ${1000 + step}\n` }),
      move: () => renameSync(workspace.path(path), workspace.path(other)),
      remove: () => rmSync(workspace.path(path), { recursive: true }),
      link: () => symlinkSync(workspace.path('target.md'), workspace.path(path)),
    };
    try {
      actions[action]();
    } catch (error) {
      if (!['ENOENT', 'EEXIST', 'ENOTEMPTY', 'EINVAL'].includes(error.code)) throw error;
    }
    const seen = await titles(watching);
    expect(seen, `step ${step}: ${action} ${path}`).toEqual(await titles(scanning));
    found += seen.length;
  }
  expect(found).toBeGreaterThan(250);
});
