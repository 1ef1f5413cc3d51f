import { expect, test } from 'vitest';
import { append, contentsOf, SHOP } from '../scaffold/support.ts';
import { sandbox } from '../support/sandbox.ts';

const OWN = {
  ...SHOP,
  'CLAUDE.md': '# Ours\r\n\r\nBe brief.\r\n',
  '.mcp.json': '{\n  "mcpServers": { "db": { "command": "db" } }\n}\n',
};
const outsideStore = (workspace) =>
  Object.fromEntries(Object.entries(contentsOf(workspace)).filter(([file]) => !file.startsWith('.mixai/')));

test.each([
  [[['setup', '--yes', '--integrate', '--agent', 'all', '--ci', '--install', './mixai.tgz']]],
  [
    [
      ['integrate', '--yes', '--agent', 'claude,codex,gemini'],
      ['setup', '--yes', '--agent', 'claude,codex,gemini'],
    ],
  ],
  [[['setup', '--yes', '--private', '--agent', 'claude']]],
])('uninstall leaves the project as it was before %j, with later edits and the memory', (commands) => {
  const workspace = sandbox({ files: OWN });
  for (const command of [...commands, ['watch']]) workspace.json(command);
  const { path } = workspace.json(['memory', 'add', 'Use cents']);
  append(workspace, 'CLAUDE.md', 'Be kind.\r\n');
  const installed = contentsOf(workspace);

  expect(workspace.mixai(['uninstall'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--yes') });
  const planned = workspace.json(['uninstall', '--dry-run']);
  expect(contentsOf(workspace)).toEqual(installed);
  const done = workspace.json(['uninstall', '--yes']);
  expect(done).toMatchObject({ kept: '.mixai', problems: [] });
  expect(done.changes.map((change) => change.path)).toEqual(planned.changes.map((change) => change.path));
  expect(outsideStore(workspace)).toEqual({ ...OWN, 'CLAUDE.md': `${OWN['CLAUDE.md']}Be kind.\r\n` });
  expect([workspace.exists(path), workspace.exists('.git/hooks/post-commit')]).toEqual([true, false]);
  expect(workspace.json(['uninstall']).changes).toEqual([]);
});

test('where mixai never was, uninstall writes nothing', () => {
  const workspace = sandbox({ git: false, files: OWN });
  expect(workspace.mixai(['uninstall'])).toMatchObject({ status: 0, stdout: 'No file needs a change.\n' });
  expect(contentsOf(workspace)).toEqual(OWN);
});
