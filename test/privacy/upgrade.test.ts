import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { onFaultyDisk, only, savepoint, snapshot } from '../faults/support.ts';
import { record, search } from '../memory/support.ts';
import { projectOf } from '../support/sandbox.ts';
import { jsonLines } from '../support/transcripts.mjs';
import { addWorktree, restoreFixture, shop } from './support.ts';

const under = (workspace, folder) => (workspace.exists(folder) ? snapshot(workspace.path(folder)) : {});
const saving = (deliveredTokens) =>
  jsonLines([{ date: '2026-01-01T00:00:00Z', kind: 'handoff', deliveredTokens, sourceTokens: 900 }]);

// The first release made this fixture with its own commands, and reported these figures for it. Never edit or remake it.
test('a store that the first release filled with every kind of thing opens whole, and only local/ moves', () => {
  const workspace = restoreFixture('format-1-whole');
  const { '.gitignore': ignoreFile, ...local } = under(workspace, '.mixai/local');
  const read = (...args) => {
    const { status, stdout, stderr } = workspace.mixai([...args, '--json']);
    expect({ status, stderr }, args.join(' ')).toEqual({ status: 0, stderr: '' });
    return JSON.parse(stdout);
  };
  expect(read('memory', 'stats')).toMatchObject({
    kinds: { record: 23, handoff: 3, transcript: 4, digest: 2, page: 9, task: 2, entity: 2 },
    superseded: 2,
    archived: 7,
    damaged: [],
  });
  expect(under(workspace, '.git/mixai')).toMatchObject(local);
  expect(under(workspace, '.mixai/local')).toEqual({ '.gitignore': ignoreFile });

  expect(read('memory', 'review').inbox).toHaveLength(2);
  expect(read('memory', 'show', 'eusm')).toMatchObject({ place: 'local', title: expect.stringContaining('quote') });
  expect(search(workspace, 'invoices')).toContain('2026-12-31-add-invoices-to-the-shop-uczy');
  expect(read('memory', 'spend').total).toMatchObject({ calls: 1, totalTokens: 735 });
  expect(read('handoffs').handoffs.map(({ shared }) => shared)).toEqual([true, true, true]);
  expect(read('task', 'show', 'e6gy')).toMatchObject({ status: 'blocked', currentStep: 'Wait for the app id' });
  expect(workspace.json(['export', '--session', '11111111']).userTurns.join()).toContain('Add coupons.');
  expect(workspace.git('status', '--porcelain')).toBe('');

  expect(read('memory', 'forget', '--undo').restored).toEqual([
    expect.stringMatching(/^\.git\/mixai\/inbox\/.*root-cause/),
  ]);
  read('workspace', 'undo', '--yes');
  read('integrate', '--undo', '--yes');
  expect(['.cursor', '.mcp.json'].filter((path) => workspace.exists(path))).toEqual([]);
});

/** Two worktrees as the first release left them, each with private files of its own, some of the same name. */
function twoWorktrees() {
  const workspace = shop({ '.mixai/local/notes/planted.md': record('Walrus from a pull request') });
  const tree = addWorktree(workspace, 'tree');
  for (const [index, folder] of [workspace, tree].entries()) {
    folder.write({
      '.mixai/local/.gitignore': '*\n',
      [`.mixai/local/notes/own-${index}.md`]: record(`Walrus ${index}`),
      '.mixai/local/replaced/ROUTER.md': `Router ${index}\n`,
      '.mixai/local/ledger/savings.jsonl': saving(index + 1),
      '.mixai/local/backups/forget/1.json': `[] ${index}`,
    });
  }
  const mirror = `.git/mixai/${createHash('sha256').update('').digest('hex').slice(0, 12)}`;
  workspace.write({ [`${mirror}/0123456789ab.md`]: '---\nid: 2026-01-02-gone-aaaa\nbranch: gone\n---\n# Gone work\n' });
  return { workspace, tree };
}

function expectMoved(workspace, tree, when) {
  const moved = only(under(workspace, '.git/mixai'), (path) => !/^cache|\.tmp$/.test(path));
  expect(moved, when).toMatchObject({
    'notes/own-0.md': expect.stringContaining('Walrus 0'),
    'notes/own-1.md': expect.stringContaining('Walrus 1'),
    'backups/forget/1.json': '[] 0',
    'backups/forget/1-worktree-tree.json': '[] 1',
    'handoffs/2026-01-02-gone-aaaa/HANDOFF.md': '---\nbranch: gone\n---\n# Gone work\n',
  });
  expect(Object.values(moved), when).toEqual(expect.arrayContaining(['Router 0\n', 'Router 1\n']));
  expect(Object.keys(moved), when).toHaveLength(8);
  const wholeLines = moved['ledger/savings.jsonl'].match(/^\{.*"handoff".*\}\n/gm).sort();
  expect(wholeLines, when).toEqual([saving(1), saving(2)]);
  for (const folder of [workspace, tree]) {
    expect(folder.list('.mixai'), when).toEqual(['.mixai/local/.gitignore', '.mixai/local/notes/planted.md']);
    expect(folder.git('status', '--porcelain'), when).toBe('');
  }
}

test('several processes at once move every worktree’s private files once, and none that git tracks', async () => {
  const { workspace, tree } = twoWorktrees();
  const ask = (folder) => folder.mixaiAsync(['memory', 'search', 'walrus', '--json']);
  for (const { stdout, stderr } of await Promise.all([workspace, tree, workspace, tree].map(ask))) {
    expect(stderr).toBe('');
    expect(
      JSON.parse(stdout)
        .hits.map(({ id }) => id)
        .sort(),
    ).toEqual(['own-0', 'own-1']);
  }
  expectMoved(workspace, tree);
  expect(workspace.json(['handoffs']).handoffs).toMatchObject([{ title: 'Gone work', shared: false }]);
});

test('a move that is killed or runs out of space is finished by the next command', () => {
  const { workspace, tree } = twoWorktrees();
  const restores = [savepoint(workspace), savepoint(tree, 'tree-savepoint')];
  onFaultyDisk(workspace, 'count', ['handoffs']);
  const last = Number(readFileSync(join(workspace.base, 'calls'), 'utf8'));
  expect(last).toBeGreaterThan(20);
  const step = process.env.FAULTS === 'all' ? 1 : 5;
  for (let point = 2; point <= last; point += step) {
    for (const fault of step === 1 || point % 3 === 0 ? [`kill:${point}`, `full:${point}`] : [`kill:${point}`]) {
      for (const restore of restores) restore();
      const { status } = onFaultyDisk(workspace, fault, ['handoffs']);
      expect(status, fault).toBe(fault.startsWith('kill') ? null : 0);
      projectOf(workspace);
      expectMoved(workspace, tree, fault);
    }
  }
}, 900_000);
