import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKERS } from '../../checkers/index.ts';
import { checkDrift } from '../../src/drift/index.ts';
import { findConflicts } from '../../src/memory/conflicts/find.ts';
import { editRecord, parseDocument, saveRecord, searchMemory } from '../../src/memory/index.ts';
import { conversation } from '../hooks/support.ts';
import { serve } from '../mcp/serve.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { CHECKOUT } from '../support/workspace.mjs';
import { syntheticRecords } from './synthetic.mjs';

const summaryOf = (name, text) => parseDocument(`decisions/${name}.md`, text).summary;
const conflictsIn = async (workspace, options) =>
  (await checkDrift(projectOf(workspace), CHECKERS, options)).issues.filter(({ checker }) => checker === 'conflict');

test('the pairs that contradict each other are found, and no others', () => {
  const lines = readFileSync(join(CHECKOUT, 'test/fixtures/conflicts/pairs.txt'), 'utf8').match(/^[+-] .*/gm);
  const judged = lines.map((line) => {
    const records = line
      .split(' | ')
      .slice(1)
      .map((side, index) => {
        const [text, symbol] = side.replaceAll('\\n', '\n').split(' @');
        return summaryOf(index, symbol ? `---\nfiles: src/a.js#${symbol}\n---\n${text}` : text);
      });
    return (findConflicts(records).length > 0 ? '+' : '-') + line.slice(1);
  });
  expect(judged).toEqual(lines);
});

test('a conflict is found among many records that share its words', () => {
  const others = Object.values(syntheticRecords(1500)).map((text, index) => summaryOf(index, text));
  const pair = [5, 9].map((count) =>
    summaryOf(`pair-${count}`, `---\ndate: 20${count}0-01-01\n---\nThe payment worker queue holds ${count} jobs`),
  );
  expect(findConflicts([...others, ...pair])).toEqual([{ older: pair[0], newer: pair[1], kind: 'value' }]);
});

test('a save names the conflict, and the command that it prints settles it', async () => {
  const workspace = sandbox();
  const first = workspace.json(['memory', 'add', 'Default page size is 50']);
  const { stdout } = workspace.mixai(['memory', 'add', 'Default page size is 10']);
  expect(stdout).toContain(`Conflicts with ${first.id}: Default page size is 50`);
  expect(await conflictsIn(workspace)).toMatchObject([{ severity: 'warning', text: first.id, line: 5 }]);
  workspace.json(/If both hold, run: mixai (.*)/.exec(stdout)[1].split(' '));
  expect(await conflictsIn(workspace)).toEqual([]);
  expect(workspace.json(['memory', 'add', 'Default page size is 20']).conflicts).toHaveLength(2);
});

test('after a merge the review, a hit and the brief all show it, the newer first', async () => {
  const workspace = sandbox({ files: { 'a.js': '' } });
  const decide = async (text, date) => {
    const { id } = await saveRecord(projectOf(workspace), { text, type: 'decision', date: new Date(date) });
    workspace.commit(text);
    return id;
  };
  workspace.git('branch', 'mail');
  const older = await decide('Transactional email goes through Postmark', '2026-03-01');
  workspace.git('checkout', '-q', 'mail');
  const newer = await decide('We send transactional email with Amazon SES', '2026-04-01');
  workspace.git('merge', '-q', '--no-edit', 'main');
  expect(workspace.mixai(['review']).stdout).toMatch(/1 pair of records disagrees.*\n.*Amazon SES.*Postmark/);
  expect(await conflictsIn(workspace, { since: 'HEAD' })).toEqual([]);

  const hits = async (query) => (await searchMemory(projectOf(workspace), { query })).hits;
  expect((await hits('email postmark')).map(({ id }) => id)).toEqual([newer, older]);
  expect(workspace.mixai(['memory', 'search', 'postmark']).stdout).toContain(`Conflicts with the newer ${newer}`);
  expect(await conversation(workspace).start()).toMatch(
    /decision: We send.*Conflicts with the older.*\n- decision: Transactional.*Conflicts with the newer/,
  );
  await editRecord(projectOf(workspace), newer, { supersedes: [older] });
  expect((await hits('email')).map(({ id, conflicts }) => [id, conflicts])).toEqual([[newer, undefined]]);
});

test('memory_save shows the nearest records, and one more call supersedes them', async () => {
  const workspace = sandbox();
  const { call, ask } = await serve(workspace);
  const { id } = await call('memory_save', { text: 'A job closes stale carts each night', type: 'decision' });
  await call('memory_save', { text: 'Prices are integer cents', type: 'decision' });
  const text = 'Stale carts stay open until the customer returns';
  const shown = await ask('memory_save', { text, type: 'decision' });
  expect(shown.data.nearest).toEqual([{ id, title: 'A job closes stale carts each night' }]);
  expect(shown.text).toContain(`supersedes: ["${id}"]`);
  await call('memory_save', { text, supersedes: [id] });
  expect((await call('memory_search', { query: 'stale carts' })).hits).toMatchObject([{ id: shown.data.id }]);
  expect(workspace.list('.mixai/decisions')).toHaveLength(3);
});

test('a private record is told of its conflict, and is never named by a shared one', async () => {
  const workspace = sandbox();
  const project = projectOf(workspace);
  const shared = await saveRecord(project, { text: 'The pool size is 10' });
  const own = await saveRecord(project, { text: 'The pool size is 2', place: 'local' });
  expect(own.conflicts).toMatchObject([{ id: shared.id }]);
  expect(await conflictsIn(workspace)).toEqual([]);
  expect((await searchMemory(project, { query: 'pool' })).hits.map(({ conflicts }) => conflicts?.length)).toEqual([
    1,
    undefined,
  ]);
  await expect(editRecord(project, shared.id, { holdsWith: [own.id] })).rejects.toThrow('is private');
});

test('a check that remembers its comparisons follows each change to the records', async () => {
  const workspace = sandbox({ files: { '.mixai/notes/a.md': 'Never retry a failed payment\n' } });
  const after = async (files) => {
    workspace.write(files);
    return (await conflictsIn(workspace)).map(({ file, text }) => `${file.slice(-4)} ${text}`);
  };
  expect(await after({})).toEqual([]);
  expect(await after({ '.mixai/notes/b.md': 'Retry a failed payment\n' })).toEqual(['b.md a']);
  expect(await after({ '.mixai/notes/c.md': 'Prices are cents\n' })).toEqual(['b.md a']);
  expect(await after({ '.mixai/notes/b.md': '---\nholds_with: a\n---\nRetry a failed payment\n' })).toEqual([]);
  expect(await after({ '.mixai/notes/b.md': 'Retry a failed payment\n' })).toEqual(['b.md a']);
  expect(await after({ '.mixai/notes/a.md': null })).toEqual([]);
});
