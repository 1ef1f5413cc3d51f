import { expect, onTestFinished, test } from 'vitest';
import { History } from '../../src/git/index.ts';
import { CAT_FILE, splitObjects } from '../../src/git/objects.ts';
import { GitPipe } from '../../src/git/pipe.ts';
import { findRepository } from '../../src/git/repository.ts';
import { Workspace } from '../support/workspace.mjs';

function repository(...commits) {
  const workspace = new Workspace();
  onTestFinished(() => workspace.remove());
  const ids = commits.map((files) => {
    workspace.write(files);
    workspace.commit('Change');
    return workspace.git('rev-parse', 'HEAD');
  });
  const { root, env } = workspace;
  const place = { root, repository: findRepository(root), host: { env, platform: process.platform, cwd: root } };
  return { place, ids };
}

test('batches that are asked at once each get their own answer, however long it is', async () => {
  const long = 'end-of a line missing\n'.repeat(50_000);
  const pipe = new GitPipe(repository({ 'a.txt': 'a', 'long.txt': long, 'empty.txt': '' }).place, CAT_FILE);
  onTestFinished(() => pipe.close());
  const read = async (...files) => {
    const names = files.map((file) => `HEAD:./${file}`);
    return splitObjects(await pipe.ask(names), names).map((bytes) => bytes?.toString());
  };
  expect(await Promise.all([read('long.txt', 'no\nsuch'), read('empty.txt', 'a.txt')])).toEqual([
    [long, undefined],
    ['', 'a'],
  ]);
  pipe.close();
  expect(await read('a.txt')).toEqual(['a']);
});

test('git that dies costs the rest of its batch, and no later one', async () => {
  const pipe = new GitPipe(repository({ 'a.txt': 'a' }).place, CAT_FILE);
  onTestFinished(() => pipe.close());
  const [first, second] = await Promise.all([
    pipe.ask(['HEAD:./a.txt', 'HEAD:../outside', 'HEAD:./a.txt']),
    pipe.ask(['HEAD:./a.txt']),
  ]);
  expect(first.toString()).toBe('1\na\n');
  expect(second.toString()).toMatch(/^1\na\n/);
});

test('without git, the answer is empty', async () => {
  const { place } = repository();
  const pipe = new GitPipe({ ...place, host: { ...place.host, env: { PATH: place.root } } }, CAT_FILE);
  expect(await pipe.ask(['HEAD'])).toHaveLength(0);
});

test('a commit that was compared with the newest still has its own changes', async () => {
  const { place, ids } = repository({ 'a.txt': 'a' }, { 'b.txt': 'b' }, { 'c.txt': 'c' });
  const history = new History(place, { read: () => [], append() {}, replace() {} }, {});
  onTestFinished(() => history.close());
  const pathsOf = (changes) => changes.map(({ path }) => path);
  expect(pathsOf(await history.differencesAt(ids[1]))).toEqual(['c.txt']);
  expect(pathsOf(await history.changesIn(ids[1]))).toEqual(['b.txt']);
});
