import { expect, test } from 'vitest';
import { serve } from '../mcp/serve.ts';
import { sandbox } from '../support/sandbox.ts';
import { API_KEY } from '../support/secrets.ts';
import { MIXED, servers } from './scene.ts';

test('sync previews, asks, checks and selects by name, and each undo steps back one sync', () => {
  const workspace = sandbox({
    files: { ...MIXED, '.cursor/mcp.json': servers({ own: { command: 'x', env: { KEY: API_KEY } } }) },
  });
  const status = () => workspace.git('status', '--porcelain', '--untracked-files=all');
  const sync = (...flags) => workspace.mixai(['workspace', 'sync', '--to', 'cursor', ...flags]);
  expect(workspace.mixai(['workspace', 'scan']).stdout).toMatch(
    /css +\.cursor\/rules\/css\.mdc +\(cursor; for \*\.css, \*\.scss\)/,
  );
  const { stdout: diff } = sync('--dry-run');
  expect(diff).toContain('+++ b/.cursor/rules/api.mdc');
  expect(diff).not.toContain(API_KEY);
  expect(sync()).toMatchObject({ status: 2, stderr: expect.stringContaining('--yes') });
  expect(sync('--only', 'nothing')).toMatchObject({ status: 2, stderr: expect.stringContaining('"nothing"') });
  expect(sync('--check').status).toBe(1);
  expect(status()).toBe('');

  const { changes, ...rest } = JSON.parse(sync('--yes', '--json', '--only', 'DB,api,deploy,triage').stdout);
  expect(Object.keys(rest)).toEqual(['conflicts', 'leftBehind', 'warnings']);
  expect(
    changes
      .map(({ path }) => path)
      .filter((path) => path.startsWith('.cursor'))
      .sort(),
  ).toEqual(
    ['commands/triage.md', 'mcp.json', 'rules/api.mdc', 'skills/deploy/SKILL.md', 'skills/deploy/scripts/run.sh'].map(
      (path) => `.cursor/${path}`,
    ),
  );
  const afterFirst = status();
  sync('--yes');
  expect(sync('--check')).toMatchObject({ status: 0, stdout: expect.stringContaining('No file needs a change.') });

  const undo = () => workspace.json(['workspace', 'undo', '--yes']);
  undo();
  expect(status()).toBe(afterFirst);
  undo();
  expect(status()).toBe('');
  expect(undo()).toMatchObject({ changes: [], warnings: [expect.stringContaining('no sync to undo')] });
});

test('the MCP tools scan, preview, apply and undo, and only the first search mentions a sync', async () => {
  const workspace = sandbox({ files: MIXED });
  const { call, ask } = await serve(workspace, { name: 'cursor-vscode' });
  const search = async () => (await ask('memory_search', { query: 'cents' })).text;
  expect(await search()).toMatch(/that Cursor lacks: 2 MCP servers, 3 rules, 1 skill, 2 workflows\..*--to cursor/);
  expect(await search()).not.toContain('workspace sync');
  const again = await serve(workspace, { name: 'cursor-vscode' });
  expect((await again.ask('memory_search', { query: 'cents' })).text).not.toContain('workspace sync');

  expect(new Set((await call('rules_sync')).items.map(({ kind }) => kind))).toEqual(new Set(['rule']));
  expect((await call('workspace_sync', { action: 'migrate', target: 'cursor', items: ['db'] })).diff).toContain(
    'db-server',
  );
  expect(workspace.git('status', '--porcelain')).toBe('');
  await call('rules_sync', { action: 'apply', to: 'cursor' });
  expect([workspace.exists('.cursor/rules/api.mdc'), workspace.exists('.cursor/skills')]).toEqual([true, false]);
  await call('workspace_sync', { action: 'undo' });
  expect(workspace.git('status', '--porcelain')).toBe('');
});

test('only the command line can name what widens, and undo and uninstall leave the user’s bytes', async () => {
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: './done.sh' }] }] };
  const permissions = { allow: ['Read(*.{md,txt})'], deny: ['Bash(rm *)'] };
  const workspace = sandbox({
    files: { '.claude/settings.json': JSON.stringify({ permissions, hooks }), '.qwen/settings.json': '{ /* Mine */ }' },
  });
  const only = 'Read(*.{md,txt}),Stop:done.sh';
  expect(workspace.mixai(['workspace', 'scan']).stdout).toMatch(
    /Left behind:\n.*It widens.*\n +Read.*\n.*hook.*\n +Stop:done\.sh/,
  );
  const { call } = await serve(workspace);
  expect((await call('workspace_sync', { action: 'apply', to: 'qwen', only: 'Stop:done.sh' })).changes).toEqual([]);

  workspace.json(['workspace', 'sync', '--to', 'qwen', '--only', `${only},Bash(rm *)`, '--yes']);
  const synced = workspace.read('.qwen/settings.json');
  expect(synced).toMatch(/Mine.*Bash\(rm \*\).*\{md,txt\}.*done\.sh/s);
  workspace.json(['integrate', '--agent', 'qwen', '--yes']);
  expect(workspace.mixai(['workspace', 'sync', '--check']).status).toBe(0);
  workspace.json(['uninstall', '--yes']);
  expect(workspace.read('.qwen/settings.json')).toBe(synced);
  workspace.json(['workspace', 'undo', '--yes']);
  expect(workspace.read('.qwen/settings.json')).toBe('{ /* Mine */ }');
});
