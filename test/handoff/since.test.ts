import { renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { conversation, shop, viaCli } from '../hooks/support.ts';
import { serve } from '../mcp/serve.ts';
import { CART, cloneOf, commits, counted, handedOver, sinceIn, WORK } from './resuming.ts';

const HEADING = '## Since the work was left';
const LATER = '2099-01-01T00:00:00Z';
const atStart = (workspace) =>
  viaCli(workspace, ['claude'], { hook_event_name: 'SessionStart' }).hookSpecificOutput.additionalContext;

function commitOnly(workspace, files, message, date = LATER) {
  workspace.write(files);
  workspace.git('add', ...Object.keys(files));
  workspace.git('commit', '--quiet', '--date', date, '--message', message);
}

test('nothing is said while nothing has happened, and then every door says the same', async () => {
  const { workspace } = handedOver({ work: { ...WORK, '.env': 'A=1\n', 'src/新 "x".js': 'x\n' } });
  const mcp = await serve(workspace);
  const texts = async () => [
    workspace.mixai(['continue']).stdout,
    workspace.mixai(['brief']).stdout,
    (await mcp.ask('continue_task')).text,
    (await mcp.ask('context_brief')).text,
    atStart(workspace),
  ];
  cloneOf(workspace);
  for (const text of await texts()) expect(text).not.toContain(HEADING);

  commitOnly(workspace, { 'src/tax.js': 'export const tax = 2;\n' }, 'Round the tax');
  workspace.write({ 'src/codes.js': 'export const codes = { A: 1 };\n', 'notes.txt': 'x' });
  for (const text of await texts()) expect(text).toMatch(/Since the work was left\n[^#]*1 new commit: .*Round the tax/);
  const since = {
    newCommits: commits('Round the tax'),
    changedFiles: counted('src/codes.js', 'notes.txt', 'src/tax.js'),
    patch: { state: 'applied' },
  };
  expect(workspace.json(['brief']).since).toEqual(since);
  expect((await mcp.call('continue_task')).since).toEqual(since);
});

test('work that was committed, partly undone, or left on another branch', () => {
  const { workspace, id } = handedOver();
  workspace.git('checkout', '--', 'src/cart.js');
  expect(sinceIn(workspace)).toEqual({ patch: { state: 'partial', missing: counted('src/cart.js') } });
  workspace.write(WORK);
  workspace.commit('Add codes');
  workspace.git('switch', '--quiet', '--create', 'other');
  expect(sinceIn(workspace, id)).toEqual({
    branch: { was: 'main', now: 'other' },
    newCommits: commits('Add codes'),
    patch: { state: 'committed' },
  });
});

test('work is followed into a file that was renamed since, committed or not', () => {
  const { workspace } = handedOver();
  workspace.commit('Add codes');
  renameSync(workspace.path('src/cart.js'), workspace.path('src/basket.js'));
  renameSync(workspace.path('src/codes.js'), workspace.path('src/offers.js'));
  expect(sinceIn(workspace).patch).toEqual({ state: 'applied' });
  workspace.commit('Rename');
  expect(sinceIn(workspace)).toEqual({
    newCommits: commits('Rename', 'Add codes'),
    changedFiles: counted('src/basket.js', 'src/cart.js', 'src/offers.js'),
    patch: { state: 'committed' },
  });
  workspace.write({ 'src/basket.js': CART });
  expect(sinceIn(workspace).patch).toEqual({ state: 'partial', missing: counted('src/basket.js') });
});

test('a new file is not found in what an older one of its name became', () => {
  const before = (workspace) => {
    workspace.git('mv', 'src/tax.js', 'src/vat.js');
    workspace.commit('Rename');
  };
  const { workspace } = handedOver({ before, work: { 'src/tax.js': 'export const duty = 5;\n' } });
  rmSync(workspace.path('src/tax.js'));
  commitOnly(workspace, { 'src/a.js': 'a\n' }, 'Other work');
  expect(sinceIn(workspace).patch).toMatchObject({ state: 'missing', missing: counted('src/tax.js') });
});

test('a rebase is not new work, and a clone that lacks the commit goes by time', () => {
  const before = (workspace) => {
    workspace.git('switch', '--quiet', '--create', 'codes');
    commitOnly(workspace, { 'src/a.js': 'a\n' }, 'Prepare', '2020-01-01T00:00:00Z');
  };
  const { workspace, id } = handedOver({ before });
  // Git keeps whole seconds, so a commit made at once would seem older than the handoff.
  workspace.env.GIT_COMMITTER_DATE = LATER;
  const commit = workspace.git('rev-parse', '--short=7', 'HEAD');
  workspace.git('stash', '--quiet', '--include-untracked', '--', 'src');
  workspace.git('switch', '--quiet', 'main');
  expect(sinceIn(workspace, id).lackingCommits).toEqual(commits('Prepare'));
  commitOnly(workspace, { 'src/cart.js': `// Prices\n${CART}` }, 'Explain prices');
  workspace.git('rebase', '--quiet', 'main', 'codes');
  const news = { newCommits: commits('Explain prices'), changedFiles: counted('src/cart.js') };
  const missing = counted('src/cart.js', 'src/codes.js');
  const patch = { state: 'missing', missing, restore: `mixai continue ${id} --apply` };
  expect(sinceIn(workspace)).toEqual({ ...news, rebased: true, patch });

  const clone = cloneOf(workspace);
  expect(sinceIn(clone)).toEqual({ ...news, unknownCommit: commit, patch });
  expect(clone.json(['continue', '--apply']).since.patch).toEqual({ state: 'applied' });
  expect(clone.read('src/cart.js')).toBe(`// Prices\n${WORK['src/cart.js']}`);
});

test('a clone is told when the work never arrived, and not when it came in a commit', () => {
  const { workspace } = handedOver({ share: false });
  workspace.json(['share', '--yes']);
  const clone = cloneOf(workspace);
  expect(sinceIn(clone)).toEqual({ patch: { state: 'unshared' } });
  expect(clone.mixai(['continue', '--apply'])).toMatchObject({ status: 2, stderr: expect.stringMatching(/--share/) });
  workspace.commit('Add codes');
  clone.git('pull', '--quiet');
  expect(sinceIn(clone)).toEqual({
    newCommits: commits('Add codes'),
    changedFiles: counted('src/cart.js', 'src/codes.js'),
  });
});

test("a handoff's commit is never taken for an option", () => {
  const { workspace, path } = handedOver();
  workspace.write({ [path]: workspace.read(path).replace(/^commit: .*/m, 'commit: --output=written') });
  expect(sinceIn(workspace)).toBeUndefined();
  expect(workspace.list('.').filter((file) => file.startsWith('written'))).toEqual([]);
});

test('a task is named at a start, and resumed with what has happened since', () => {
  const workspace = shop();
  workspace.json(['task', 'start', 'Add gift cards']);
  expect(atStart(workspace)).toMatch(/open task.*: Add gift cards$/);
  expect(sinceIn(workspace)).toBeUndefined();
  workspace.write({ 'src/gift.js': 'x\n' });
  workspace.commit('Add a card', LATER);
  expect(sinceIn(workspace)).toEqual({ newCommits: commits('Add a card'), changedFiles: counted('src/gift.js') });
});

test('continue finds a conversation that left no handoff, but not the one that asks', async () => {
  const workspace = shop();
  const worker = conversation(workspace, { id: 'worker' });
  await worker.prompt('Add discount codes to the cart. Never touch legacy.js.');
  await worker.edit('src/cart.js');
  const asker = conversation(workspace, { id: 'asker', agent: 'codex' });
  await asker.prompt('What does HTTP 418 mean?');
  await asker.reply('A teapot.');
  await asker.prompt('Continue the discount codes.');
  const mcp = await serve(workspace);
  const found = await mcp.call('continue_task', { request: 'Continue the discount codes.' });
  expect(found).toMatchObject({ kind: 'conversation', by: 'claude', title: 'Add discount codes to the cart' });
  expect(found.resume_prompt).toMatch(/from Claude Code[\s\S]*Never touch legacy.js[\s\S]*src\/cart.js/);
  expect(found.since).toBeUndefined();
  expect((await mcp.call('continue_task')).id).toBe(found.id);
  expect(workspace.json(['continue', found.id]).id).toBe(found.id);

  const exported = workspace.json(['export', '--from', 'claude']);
  expect((await mcp.call('continue_task')).id).toBe(exported.id);
  const task = workspace.json(['task', 'start', 'Add discount codes to the cart']);
  await worker.edit('src/codes.js');
  expect((await mcp.call('continue_task')).id).toBe(task.id);
});

test("doctor shows the last week's hook failures", () => {
  const workspace = shop();
  const concern = () => workspace.json(['doctor']).concerns.find(({ id }) => id === 'hooks');
  const old = { date: '2020-01-01T00:00:00Z', agent: 'codex', event: 'Stop', problem: 'Long ago' };
  workspace.write({ '.git/mixai/hooks/problems.jsonl': `${JSON.stringify(old)}\n`, '.mixai/config.json': '{,' });
  expect(concern()).toBeUndefined();
  workspace.mixai(['hook', 'claude'], { input: '{"hook_event_name":"SessionStart"}' });
  expect(concern()).toMatchObject({
    status: 'warn',
    message: expect.stringMatching(/^1 failure .*claude's SessionStart: .*config\.json/),
    fix: expect.stringContaining('.git/mixai/hooks/problems.jsonl'),
  });
});

test("a shallow clone's oldest commit is not taken for a change of every file", () => {
  const { workspace } = handedOver();
  const commit = workspace.git('rev-parse', '--short=7', 'HEAD');
  workspace.env.GIT_AUTHOR_DATE = workspace.env.GIT_COMMITTER_DATE = LATER;
  expect(sinceIn(cloneOf(workspace, '--depth=1'))).toEqual({
    unknownCommit: commit,
    patch: expect.objectContaining({ state: 'missing' }),
  });
});
