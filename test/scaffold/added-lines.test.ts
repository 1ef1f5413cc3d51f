import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { append, SHOP, scaffolded } from './support.ts';

const MINE = '- Never push to main.\n\n```sh\nmake ship\n```\n';
const WORKFLOW = '.github/workflows/mixai.yml';
const HOOK = '.git/hooks/post-commit';

const edit = (workspace, file, from, to) => workspace.write({ [file]: workspace.read(file).replace(from, to) });
const addInside = (workspace, file, name) => edit(workspace, file, `<!-- /mixai:${name}`, `${MINE}$&`);

test('sync keeps lines added to the copy of the anchor, and not lines that left its source', () => {
  const workspace = scaffolded(['--agent', 'codex']);
  append(workspace, '.mixai/AGENTS.md', '\nPrices are in euros.\n');
  workspace.mixai(['sync', '--no-launch']);
  addInside(workspace, 'AGENTS.md', 'anchor');
  edit(workspace, '.mixai/AGENTS.md', 'euros', 'cents');
  expect(workspace.mixai(['sync', '--no-launch']).stderr).toContain('They are kept, outside it');
  expect(workspace.read('AGENTS.md')).toMatch(/Prices are in cents/);
  expect(workspace.read('AGENTS.md').split('<!-- /mixai:anchor -->')[1]).toBe(`\n\n${MINE}`);
  expect(workspace.read('AGENTS.md')).not.toContain('euros');
  expect(workspace.json(['sync', '--no-launch']).changes).toEqual([]);
});

test("a clone tells a teammate's copy from added lines by the history of its source, whatever a formatter did", () => {
  const workspace = scaffolded(['--agent', 'codex']);
  workspace.git('clone', '-q', '.', '../clone');
  const [copy, source] = ['../clone/AGENTS.md', '../clone/.mixai/AGENTS.md'];
  edit(workspace, copy, /^- /gm, '*   ');
  addInside(workspace, copy, 'anchor');
  workspace.write({ [source]: 'Read `ROUTER.md`.\n' });
  workspace.mixai(['sync', '--no-launch', '--cwd', '../clone']);
  expect(workspace.read(copy).split('<!-- /mixai:anchor -->')[1]).toBe(`\n\n${MINE}`);
});

test.each([[['uninstall', '--yes']], [['integrate', '--yes']], [['integrate', '--remove', '--yes']]])(
  '%j keeps lines added to its blocks, its plugin and the file that it imports',
  (command) => {
    const workspace = sandbox({ files: { ...SHOP, 'AGENTS.md': 'Ours.\r\n', 'CLAUDE.md': 'Theirs.\n' } });
    workspace.json(['setup', '--yes', '--integrate', '--agent', 'claude,codex,opencode']);
    const files = ['AGENTS.md', 'CLAUDE.md', '.agents/mixai.md', '.opencode/plugins/mixai.js'];
    addInside(workspace, 'AGENTS.md', 'memory');
    addInside(workspace, 'CLAUDE.md', 'memory');
    for (const file of files.slice(2)) append(workspace, file, MINE);
    workspace.json(command);
    for (const file of files) expect(workspace.read(file).replaceAll('\r', '').split(MINE), file).toHaveLength(2);
    if (command[0] === 'uninstall') expect(workspace.read('CLAUDE.md')).toBe(`${MINE}\nTheirs.\n`);
    expect(workspace.json([...command, '--dry-run']).changes).toEqual([]);
  },
);

test('integrate keeps a field added to its hook entry', () => {
  const workspace = sandbox({ files: SHOP });
  workspace.json(['integrate', '--yes', '--agent', 'claude']);
  edit(workspace, '.claude/settings.json', '"type": "command",', '$& "statusMessage": "Recalling",');
  expect(workspace.json(['integrate', '--yes', '--agent', 'claude']).changes).toEqual([]);
});

test('uninstall leaves an edited workflow and an edited block of the git hook, and names them', () => {
  const workspace = scaffolded(['--agent', 'codex', '--ci', '--install', './mixai.tgz']);
  workspace.json(['watch']);
  append(workspace, WORKFLOW, '  deploy:\n    needs: review\n');
  edit(workspace, HOOK, '\nfi', '\n  ./notify.sh$&');
  const before = [WORKFLOW, HOOK].map((file) => workspace.read(file));
  expect(workspace.mixai(['watch']).stderr).toContain('Move your lines out');
  const { status, stderr } = workspace.mixai(['uninstall', '--yes']);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/post-commit was edited.*mixai.yml was edited/s)]);
  expect([WORKFLOW, HOOK].map((file) => workspace.read(file))).toEqual(before);
  expect(workspace.exists('AGENTS.md')).toBe(false);
});
