import { expect, test } from 'vitest';
import { search } from '../memory/support.ts';
import { addWorktree, handOver, shop, stageable } from '../privacy/support.ts';
import { CLI } from '../support/workspace.mjs';
import { DRIVERS } from './drivers.ts';
import { stage } from './stage.ts';
import { openTerminal } from './terminal.ts';

test.each(['main checkout', 'linked worktree'])('in its sandbox in the %s, Codex searches and saves', async (place) => {
  const { workspace, model, ask } = await stage(['codex'], { files: { 'README.md': '# Shop\n' } });
  const folder = place === 'linked worktree' ? addWorktree(workspace, 'tree') : workspace;
  const earlier = workspace.json(['memory', 'add', '--local', 'The walrus quote is 40k']);
  const commands = [
    'touch "$(git rev-parse --git-common-dir)/mixai/probe" || echo "git folder: $((6 * 7)) refused"',
    'mixai memory search walrus',
    'mixai memory add "Every walrus is counted twice"',
    'mixai memory add --local "My walrus is Quillfeather"',
  ];
  model.rules = [{ when: 'Look it up', steps: commands.map((command) => ({ tools: [DRIVERS.codex.shell(command)] })) }];
  // The temporary folder, which holds this repository, is otherwise writable.
  const flags = ['--cd', folder.root, '-c', 'sandbox_workspace_write.exclude_slash_tmp=true'];
  const run = await ask('codex', 'Look it up', flags);
  expect(run.status, run.stdout + run.stderr).toBe(0);
  expect(JSON.stringify(model.requests.at(-1).body)).toMatch(/42 refused.*quote is 40k.*Saved .*Saved /);
  expect(stageable(folder)).toContain('counted twice');
  expect(stageable(folder)).not.toMatch(/quillfeather/i);
  expect(search(workspace, 'walrus', '--limit', '9')).toEqual(
    expect.arrayContaining([earlier.id, expect.stringContaining('quillfeather')]),
  );
});

test('in a terminal, share shows the handoff, restores a masked value on request, and writes only on a yes', async () => {
  const workspace = shop();
  handOver(workspace, 'Fix the checkout, which is slow today.\n\nThe test card is 4111 1111 1111 1111 there.');
  const terminal = openTerminal(workspace, [process.execPath, CLI, 'share']);
  expect(await terminal.waitFor('Share this?')).toMatch(/Fix the checkout[\s\S]*Masked in 1 line/);
  terminal.press('Down', 'Enter');
  await terminal.waitFor('Which may be committed?');
  terminal.press('Space', 'Enter');
  await terminal.waitFor('Nothing was masked');
  expect(workspace.git('status', '--porcelain')).toBe('');
  terminal.press('Enter');
  await terminal.waitFor('[exit 0]');
  expect(stageable(workspace)).toContain('4111 1111 1111 1111');
});
