import { expect, onTestFinished, test, vi } from 'vitest';
import { CHECKERS } from '../../checkers/index.ts';
import { check, sampleProject, textsOf } from './sample-project.ts';

test('a check is repeated from its cache until anything that it read has changed', async () => {
  const workspace = sampleProject({
    'AGENTS.md': '---\nanchors:\n  - dist/app.js@00000000\n---\nSee `src/login.ts` and `startServer`.\n',
  });
  let runs = 0;
  const count = () => {
    runs++;
    return [];
  };
  const checkers = [...CHECKERS, { id: 'counter', check: count }];
  const after = async (files = {}, options = {}) => {
    workspace.write(files);
    const before = runs;
    const found = textsOf(await check(workspace, options, checkers));
    return { found, isCached: runs === before };
  };
  const found = ['dist/app.js', 'src/login.ts'];
  // Files that were written a moment ago could still change unnoticed.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() });
  onTestFinished(() => vi.useRealTimers());
  expect(await after({ 'new.txt': '' })).toEqual({ found, isCached: false });
  expect(await after()).toEqual({ found, isCached: false });

  vi.setSystemTime(Date.now() + 3_600_000);
  expect(await after()).toEqual({ found, isCached: false });
  expect(await after()).toEqual({ found, isCached: true });
  expect(await after({ 'dist/app.js': '' })).toEqual({ found: ['src/login.ts'], isCached: false });
  const renamed = workspace.read('src/app.ts').replace('startServer', 'beginServer');
  expect(await after({ 'src/app.ts': renamed })).toEqual({ found: ['src/login.ts', 'startServer'], isCached: false });
  workspace.commit('Rename');
  expect(await after()).toMatchObject({ isCached: false });
  expect(await after({}, { strict: true })).toMatchObject({ isCached: false });

  const file = '.git/mixai/cache/check.jsonl';
  const damaged = await after({ [file]: workspace.read(file).replaceAll('login', 'other') }, { strict: true });
  expect(damaged).toEqual({ found: ['src/login.ts', 'startServer'], isCached: false });
  expect(await after({}, { strict: true })).toMatchObject({ isCached: true });
  expect(await after({}, { strict: true, fix: true })).toMatchObject({ found: [], isCached: false });
});
