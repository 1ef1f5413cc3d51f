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

test('what a check keeps of its searches and of history never changes a later result', async () => {
  const workspace = sampleProject({
    'AGENTS.md':
      'See `src/login.ts` and `src/pay.ts`. Call `payOrder()` and `Till.openDrawer()`.\n\n`Coin` has 3 values.\n',
    'src/pay.ts': 'export function payOrder() {}\n',
    'src/till.ts': 'export class Till {\n  openDrawer() {\n  }\n}\nexport enum Coin { A, B, C }\n',
  });
  workspace.commit('Describe payments');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 });
  onTestFinished(() => vi.useRealTimers());
  const after = async (files) => {
    workspace.write(files);
    return textsOf(await check(workspace)).filter((text) => text !== 'src/login.ts');
  };
  expect(await after({})).toEqual([]);
  // The one file that had the name loses it, a new file has it, and git comes to ignore that file.
  expect(await after({ 'src/pay.ts': '' })).toEqual(['payOrder']);
  expect(await after({ 'src/new.ts': 'export function payOrder() {}\n' })).toEqual([]);
  expect(await after({ '.git/info/exclude': 'src/new.ts\n' })).toEqual(['payOrder']);
  // A check of another file sees the edit first, and asks none of these questions.
  workspace.write({ 'src/pay.ts': 'export function payOrder() {}\n', 'other.md': 'Call `startServer()`.\n' });
  await check(workspace, { files: ['other.md'] });
  expect(await after({})).toEqual([]);
  const till = {
    'src/till.ts': 'export class Till {\n}\nexport enum Coin { A, B, C, D }\n',
    'src/coin.ts': 'export function openDrawer() {}\n',
  };
  expect(await after(till)).toEqual(['openDrawer', '3 values']);

  workspace.write({ 'src/pay.ts': null });
  workspace.commit('Drop payments');
  const messages = async () => (await check(workspace, { dryRun: true })).issues.map(({ message }) => message);
  const kept = await messages();
  expect(
    kept.filter((message) => /^src\/(?:login|pay)\.ts does not exist: (?:renamed|deleted)/.test(message)),
  ).toHaveLength(2);
  for (const file of ['.git/mixai/cache/search.jsonl', '.git/mixai/cache/deletions.jsonl'])
    workspace.write({ [file]: workspace.read(file).replaceAll('src/', 'lib/') });
  expect(await messages()).toEqual(kept);
  workspace.write({ '.git/mixai/cache': null });
  expect(await messages()).toEqual(kept);
});
