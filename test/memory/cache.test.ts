import { createHash } from 'node:crypto';
import { readFileSync, renameSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CacheFolder } from '../../src/memory/catalog/cache-folder.ts';
import { buildSegment, INDEX_VERSION, readStoreSource } from '../../src/memory/catalog/segment.ts';
import { searchMemory } from '../../src/memory/index.ts';
import { scanStore } from '../../src/memory/store/scan.ts';
import { builtinSqlite } from '../../src/util/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { idsOf, inStore, record, search, settle } from './support.ts';
import { syntheticRecords } from './synthetic.mjs';

const cacheFiles = (workspace) => workspace.list('.git/mixai/cache').filter((file) => file.includes('/index-'));

async function indexed(files) {
  const workspace = sandbox({ files });
  const find = (query) => searchMemory(projectOf(workspace), { query });
  await settle();
  return { workspace, find, expected: await find('payment') };
}

test('cached and uncached answers are equal, through any changes', async () => {
  const words = fc
    .array(fc.constantFrom('cache', 'queue', 'retry', 'applyDiscount', 'the', '连接池', 'retyr', '\n## Part\n'), {
      minLength: 1,
      maxLength: 8,
    })
    .map((parts) => parts.join(' '));
  const name = fc.constantFrom(...'abcdefgh');
  const path = fc
    .tuple(fc.constantFrom('notes/*.md', 'decisions/*.md', 'context/*.md', 'local/handoffs/*/TRANSCRIPT.md'), name)
    .map(([pattern, id]) => `.mixai/${pattern.replace('*', id)}`);
  const text = fc.oneof(
    words,
    fc.tuple(words, name).map(([body, supersedes]) => record(body, { supersedes })),
    fc.constant('---\na: [\n---\n'),
  );
  const step = fc.record({
    edits: fc.array(fc.tuple(path, fc.option(text, { freq: 4 })), { minLength: 1, maxLength: 5 }),
    query: words,
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 12 }), async (steps) => {
      const [cached, uncached] = [sandbox(), sandbox()];
      for (const { edits, query } of steps) {
        for (const workspace of [cached, uncached]) {
          for (const [file, content] of edits)
            if (content !== null || workspace.exists(file)) workspace.write({ [file]: content });
        }
        await settle();
        rmSync(uncached.path('.git/mixai/cache'), { recursive: true, force: true });
        const answer = (workspace) => searchMemory(projectOf(workspace), { query });
        expect(await answer(cached)).toEqual(await answer(uncached));
      }
    }),
    { seed: 4, numRuns: 8 },
  );
});

test('only a changed file is indexed again, even when it keeps its size and time', async () => {
  const { workspace, find } = await indexed({ ...syntheticRecords(20), '.mixai/notes/a.md': 'walrus' });
  const [first] = cacheFiles(workspace);
  expect(readFileSync(workspace.path(first), 'latin1').startsWith('SQLite')).toBe(Boolean(builtinSqlite()));
  const { atime, mtime } = statSync(workspace.path('.mixai/notes/a.md'));
  workspace.write({ '.mixai/notes/a.md': 'badger' });
  utimesSync(workspace.path('.mixai/notes/a.md'), atime, mtime);
  expect([idsOf(await find('badger')), idsOf(await find('walrus'))]).toEqual([['a'], []]);
  expect(cacheFiles(workspace)).toHaveLength(2);
  expect(cacheFiles(workspace)).toContain(first);
});

test('small cache files are joined', async () => {
  const { workspace, find } = await indexed(syntheticRecords(1));
  for (let count = 0; count < 20; count++) {
    workspace.write({ [`.mixai/notes/${count}.md`]: 'walrus' });
    await settle();
    await find('walrus');
  }
  expect(cacheFiles(workspace).length).toBeLessThan(10);
});

test.each([
  ['cut short', (bytes) => bytes.subarray(0, 100)],
  ['altered', (bytes) => Buffer.from(bytes.toString('latin1').replaceAll('payment', 'pavment'), 'latin1')],
])('a cache file that was %s is replaced', async (_, damage) => {
  const { workspace, find, expected } = await indexed(syntheticRecords(20));
  const [file] = cacheFiles(workspace);
  workspace.write({ [file]: damage(readFileSync(workspace.path(file))) });
  expect(await find('payment')).toEqual(expected);
  expect(cacheFiles(workspace)).toHaveLength(1);
});

test('a cache file that fails in the middle of a search is replaced', async () => {
  const { workspace, find, expected } = await indexed(syntheticRecords(20));
  const [file] = cacheFiles(workspace);
  const path = workspace.path(file);
  const { postings } = buildSegment(
    scanStore(projectOf(workspace)).map((source) => readStoreSource(projectOf(workspace), source)),
  );
  const list = postings.get('payment');
  writeFileSync(path, readFileSync(path, 'latin1').replaceAll(list, '[[],[]]'.padEnd(list.length)), 'latin1');
  // The damaged file gets the name that it would have had, as when a disk changes it unseen.
  const { ino, size, mtimeMs } = statSync(path);
  const damaged = file.replace(/[^/]+$/, `${ino}-${size}-${Math.round(mtimeMs * 1000)}`);
  renameSync(path, workspace.path(damaged));
  expect(await find('payment')).toEqual(expected);
  expect(cacheFiles(workspace)).not.toContain(damaged);
});

test('a cache that came through git is neither believed nor deleted', async () => {
  const { workspace, find, expected } = await indexed(syntheticRecords(20));
  const project = projectOf(workspace);
  workspace.write({ [cacheFiles(workspace)[0]]: null });
  const { parts, postings } = buildSegment(scanStore(project).map((source) => readStoreSource(project, source)));
  const forged = parts.map((part) => part.replaceAll(/"title":".{6}/g, '"title":"Forged'));
  new CacheFolder(project, `index-${INDEX_VERSION}`).write(forged, postings);
  expect((await find('payment')).hits[0].title).toContain('Forged');
  renameSync(workspace.path('.git/mixai'), workspace.path('.mixai/local'));
  workspace.commit('Plant');
  expect(await find('payment')).toEqual(expected);
  expect(workspace.git('status', '--short')).toBe('');
});

test.each(['local', 'local/cache'])('with %s linked to the records, search works and writes nothing there', (link) => {
  const workspace = sandbox({
    files: { '.mixai/notes/a.md': 'walrus', ...(link === 'local' ? {} : { '.mixai/local/x': '' }) },
  });
  symlinkSync(workspace.path('.mixai/notes'), workspace.path(`.mixai/${link}`));
  expect(search(workspace, 'walrus')).toEqual(['a']);
  expect(workspace.list('.mixai/notes')).toEqual(['.mixai/notes/a.md']);
});

test('processes that index at once agree, and a long first index shows progress', async () => {
  const workspace = sandbox({ git: false, files: syntheticRecords(1300) });
  const runs = await Promise.all([1, 2, 3].map(() => workspace.mixaiAsync(['memory', 'search', 'payment'])));
  const { stdout, stderr } = workspace.mixai(['memory', 'search', 'payment']);
  expect(runs).toMatchObject(Array(3).fill({ status: 0, stdout }));
  expect([runs.some((run) => run.stderr.includes('Indexing memory')), stderr]).toEqual([true, '']);
});

test('INDEX_VERSION is raised whenever what is cached changes', async () => {
  const text = record('# We chose applyDiscount\n\nIn src/a.ts, the café 连接池.\n\n## Why\n\nBecause.', {
    date: '2026-01-01',
    tags: 'x',
  });
  const project = projectOf(sandbox({ git: false, files: inStore({ 'context/a.md': text, 'notes/b.md': text }) }));
  await settle();
  const { parts, postings } = buildSegment(
    scanStore(project).map((source) => readStoreSource(project, { ...source, stamp: '' })),
  );
  const hash = createHash('sha256')
    .update([...parts, ...postings].join())
    .digest('hex')
    .slice(0, 12);
  expect({ INDEX_VERSION, hash }).toEqual({ INDEX_VERSION: 12, hash: '80a78cc60efd' });
});
