import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookCall } from '../faults/support.ts';
import { record, search } from '../memory/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { addWorktree, handOver, inFolder, inSandbox, shop, stageable } from './support.ts';

const addPrivately = (workspace, text, options) => workspace.json(['memory', 'add', '--local', text], options);

test('private state is the same in every worktree, outlives clean, stash and worktree remove, and is the user’s alone', () => {
  const workspace = shop();
  const tree = addWorktree(workspace, 'refunds');
  const [kept, forgotten] = ['The vendor quote is 40k', 'The rival quote is 50k'].map((text) =>
    addPrivately(tree, text),
  );
  tree.json(['memory', 'forget', forgotten.path, '--yes']);
  tree.mixai(...hookCall(tree, 'UserPromptSubmit', { prompt: 'We always use integer cents.' }));
  const { id } = handOver(tree, 'Add card refunds');
  workspace.write({ 'scratch.txt': 'x' });
  workspace.git('stash', '--quiet', '--include-untracked');
  workspace.git('clean', '-fdxq');
  workspace.git('worktree', 'remove', '--force', tree.root);

  expect(workspace.json(['memory', 'forget', '--undo']).restored).toHaveLength(1);
  expect(search(workspace, 'quote').sort()).toEqual([kept.id, forgotten.id].sort());
  expect(workspace.json(['continue', 'card refunds'])).toMatchObject({ found: true, id });
  const entries = ['', ...readdirSync(workspace.path('.git/mixai'), { recursive: true })];
  expect(entries.join()).toMatch(/(?=.*cache)(?=.*rolling)(?=.*TRANSCRIPT)/);
  expect(entries.filter((name) => statSync(workspace.path(join('.git/mixai', name))).mode & 0o077)).toEqual([]);
});

test('an undo takes back only what was done in its own worktree', () => {
  const workspace = shop();
  const tree = addWorktree(workspace, 'other');
  tree.json(['integrate', '--yes', '--agent', 'claude']);
  expect(workspace.mixai(['integrate', '--undo', '--yes']).status).toBe(2);
  tree.json(['integrate', '--undo', '--yes']);
  expect(tree.git('status', '--porcelain')).toBe('');
});

test('the projects of a monorepo, a submodule, and worktrees on a detached HEAD keep their work apart', () => {
  const workspace = shop({ 'apps/web/.mixai/ROUTER.md': '# Web\n' });
  // `git submodule` is a shell script.
  workspace.env.PATH += ':/usr/bin:/bin';
  workspace.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', shop().root, 'lib');
  workspace.env.PATH = workspace.bin;
  workspace.commit('Add the library');
  const folders = ['.', 'apps/web', 'lib'].map((folder) => inFolder(workspace, folder));
  const ids = folders.map((folder, index) => addPrivately(folder, `Walrus ${index}`).id);
  expect(folders.map((folder) => search(folder, 'walrus'))).toEqual(ids.map((id) => [id]));
  expect(workspace.git('status', '--porcelain', '--ignored')).toBe('');

  const [first, second] = ['first', 'second'].map((name) => addWorktree(workspace, name, '--detach'));
  expect(search(inFolder(first, 'apps/web'), 'walrus')).toEqual([ids[1]]);
  handOver(first, 'Add card refunds');
  expect(second.mixai(['share', '--yes']).stderr).toContain('no handoff or private task to share');
  expect(first.json(['share', '--yes']).id).toContain('card-refunds');
});

test('without git it is in the store, and moves once there is a repository; under MIXAI_DIR it goes with the store', () => {
  const plain = sandbox({ git: false });
  expect(addPrivately(plain, 'Walrus').path).toMatch(/^\.mixai\/local\/notes\//);
  handOver(plain, 'Look into Quillfeather');
  plain.git('init', '--quiet');
  expect(stageable(plain)).not.toMatch(/walrus|quillfeather/i);
  expect(plain.json(['memory', 'search', 'walrus']).hits[0].path).toMatch(/^\.git\/mixai\/notes\//);

  const workspace = shop();
  workspace.env.MIXAI_DIR = join(workspace.base, 'moved');
  expect(handOver(workspace, 'Add card refunds').path).toMatch(/^\.\.\/moved\/[^/]+\/local\/handoffs\//);
  expect(workspace.mixai(['share', '--yes']).stderr).toMatch(/git will not see .*MIXAI_DIR/);
  expect([workspace.exists('.git/mixai'), workspace.exists('.mixai')]).toEqual([false, false]);
});

test('with a read-only git folder, commands search and save, and the next free command collects what they kept', () => {
  const workspace = shop();
  const earlier = addPrivately(workspace, 'The walrus quote is 40k');
  const run = (...args) => {
    const { status, stdout, stderr } = inSandbox(workspace, [...args, '--json']);
    expect({ status, stderr }, args.join(' ')).toEqual({ status: 0, stderr: '' });
    return JSON.parse(stdout);
  };
  const shared = run('memory', 'add', 'Every walrus is counted twice');
  const own = run('memory', 'add', '--local', 'My walrus is Quillfeather');
  run('memory', 'edit', earlier.id, '--tag', 'vendors');
  const all = [earlier.id, shared.id, own.id].sort();
  expect(
    run('memory', 'search', 'walrus')
      .hits.map(({ id }) => id)
      .sort(),
  ).toEqual(all);
  expect(stageable(workspace)).toContain('counted twice');
  expect(stageable(workspace)).not.toMatch(/quillfeather|40k/i);

  expect(workspace.json(['memory', 'show', earlier.id]).tags).toEqual(['vendors']);
  workspace.git('clean', '-fdXq');
  expect(search(workspace, 'walrus').sort()).toEqual(all);
});

test.each([
  ['no ignore file', {}, {}, true],
  ['a tracked ignore file that hides nothing', { '.mixai/.gitignore': '' }, {}, true],
  ['a tracked ignore file that lets it in', { '.mixai/.gitignore': '!HANDOFF.md\n' }, {}, false],
  ['a rule above that lets it in', { '.gitignore': '!*.md\n' }, { '.mixai/.gitignore': '/HANDOFF.md\n' }, false],
  ['a tracked file of that name', { '.mixai/HANDOFF.md': 'Old\n' }, {}, false],
])('with %s, the agent is pointed to a handoff that git cannot stage', (_, tracked, untracked, isCopied) => {
  const workspace = shop(tracked);
  workspace.write({ ...untracked, 'scratch.txt': 'x' });
  const { stderr } = workspace.mixai(['switch', 'codex', '--no-launch', '--objective', 'Look into Quillfeather']);
  const path = /read all of (\S+)/.exec(stderr)[1];
  expect(path === '.mixai/HANDOFF.md').toBe(isCopied);
  expect(workspace.read(path)).toContain('Quillfeather');
  expect(stageable(workspace)).not.toMatch(/quillfeather/i);
  workspace.git('stash', '--quiet', '--include-untracked');
  expect(stageable(workspace)).not.toMatch(/quillfeather/i);
});

test('an agent in a linked worktree finds a fork’s handoff and its transcript without leaving it', () => {
  const tree = addWorktree(shop(), 'refunds');
  handOver(tree, 'Add card refunds');
  const { stderr } = tree.mixai(['fork', 'codex', '--no-launch', '--note', 'Try vouchers']);
  const path = /read all of (\.mixai\/\S+)/.exec(stderr)[1];
  const closing = /mixai search WORDS.*copied to `(\.mixai\/[^`]+)`/.exec(tree.read(path));
  expect(tree.read(closing[1])).toContain('Half done.');
  expect([path, '.mixai/HANDOFF.md'].map((file) => tree.read(file).includes('Try vouchers'))).toEqual([true, false]);
  expect(tree.git('status', '--porcelain')).toBe('');
});

test('private handoffs are pruned only by this machine’s setting, which outlives git clean', () => {
  const config = { keep: { handoffDays: 1 }, memory: { keepHandoffs: 1 } };
  const workspace = shop({ '.mixai/config.json': JSON.stringify(config) });
  const add = (days, branch = 'main') => {
    const date = new Date(Date.now() - days * 86_400_000).toISOString();
    const id = `${date.slice(0, 10)}-work-${days}`;
    workspace.write({ [`.git/mixai/handoffs/${id}/HANDOFF.md`]: record('# Quillfeather', { date, branch }) });
    return id;
  };
  for (let days = 10; days < 65; days++) add(days);
  const [old, lastOfBranch] = [add(400), add(500, 'other')];
  const stored = () => readdirSync(workspace.path('.git/mixai/handoffs'));

  workspace.json(['config', 'set', 'keep.handoffDays', '0']);
  workspace.git('clean', '-fdxq');
  handOver(workspace, 'Add card refunds');
  workspace.json(['memory', 'compact']);
  expect(stored()).toHaveLength(58);
  expect(stageable(workspace)).not.toMatch(/quillfeather/i);

  workspace.json(['config', 'unset', 'keep.handoffDays']);
  handOver(workspace, 'Add vouchers');
  expect(stored()).toHaveLength(58);
  expect([old, lastOfBranch].map((id) => stored().includes(id))).toEqual([false, true]);
});
