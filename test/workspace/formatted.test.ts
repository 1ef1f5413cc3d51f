import { expect, test } from 'vitest';
import { withoutFormatting } from '../../src/markdown/index.ts';
import { scene, skill } from './scene.ts';

const fenced = (language, code) => `\`\`\`${language}\n${code}\n\`\`\``;

test.each([
  [true, 'a.md', '* *one*\n* __two__ a*b\n\n***\n1) x\n1) y', '- _one_\n- **two** a\\*b\n\n---\n\n1. x\n2. y'],
  [true, 'a.md', 'a|b\n-|:-\nlong|`c`', '| a    | b   |\n| ---- | :-- |\n| long | `c` |'],
  [true, 'a.md', 'One long\r\nsentence.', 'One\nlong sentence.\n'],
  [true, 'a.md', "---\npaths: ['*.ts']\n---\nX", '---\npaths:\n  - "*.ts"\n---\n\nX'],
  [
    true,
    'a.md',
    fenced('js', "f(x => {return {'a':'b'}})"),
    fenced('js', 'f((x) => {\n  return {\n    a: "b",\n  };\n});'),
  ],
  [true, 'a.yml', "a:   'b'\nc:\n- d # e", 'a: "b"\nc:\n  - d # e'],
  [true, 'a.md', '<step>\n```\na\n\n  b\n```\n', '<step>\n```\na\n\nb\n\n```\n```\n'],
  [true, 'a.md', `${fenced('', '')}\nX`, 'X'],
  [true, 'a.md', fenced('', '|a|b|\n|-|-|'), fenced('', '| a   | b |\n| --- | - |')],
  [true, 'a.md', '1. Run:\n        ```sh\n        ls\n        ```', '1. Run:\n   `sh\n     ls\n     `'],
  [true, 'a.json', '{"a":[1,\n2]}', '{ "a": [1, 2] }'],
  [false, 'a.md', 'Match `*.ts`', 'Match `_.ts`'],
  [false, 'a.md', 'Use *.ts', 'Use **/*.ts'],
  [false, 'a.md', '- a\n  - b', '- a\n- b'],
  [false, 'a.md', '## Never', 'Never'],
  [false, 'a.md', "---\npaths: ['*.ts']\n---\nX", "---\npaths: ['*.js']\n---\nX"],
  [false, 'a.md', fenced('py', 'if a:\n  b\n  c'), fenced('py', 'if a:\n  b\nc')],
  [false, 'a.js', '(a + b) * c', 'a + b * c'],
  [false, 'a.js', 'run', 'run()'],
  [false, 'a.js', 'f("a  b")', 'f("a b")'],
  [false, 'a.js', 'f("a , b")', 'f("a b")'],
  [false, 'a.json', '{"version":"1 . 10"}', '{"version":"1 . 1"}'],
  [false, 'a.yml', 'a:\n  b: 1\n  c: 2', 'a:\n  b: 1\nc: 2'],
  [false, 'a.sh', "echo '$A'", 'echo "$A"'],
])('only formatting differs is %s in %s: %j and %j', (isSame, name, a, b) => {
  expect(withoutFormatting(name, a) === withoutFormatting(name, b)).toBe(isSame);
});

const SOURCES = {
  'AGENTS.md': '# Shop\n',
  '.claude/agents/d.md': skill('d', '* Be *fair*'),
  '.claude/commands/c.md': '* Be *kind*\n',
  '.claude/rules/a.md': '* Be *brief*\n',
  '.claude/skills/s/SKILL.md': skill('s', '* Be *quick*'),
  '.claude/skills/s/data.json': '{"a":1}',
};
const COPIES = ['AGENTS.md', '.agents/skills/s/SKILL.md'];

function format(workspace, files) {
  for (const file of files) workspace.write({ [file]: workspace.read(file).replace(/\* Be \*(\w+)\*/, '\n- Be _$1_') });
  workspace.write({ '.agents/skills/s/data.json': '{ "a": 1 }\r\n' });
}

test('a formatted copy passes a check, follows its source, and is undone', async () => {
  const { workspace, sync } = scene(SOURCES);
  await sync('codex');
  format(workspace, COPIES);
  expect(await sync()).toMatchObject({ changes: [], conflicts: [] });
  workspace.json(['workspace', 'undo', '--yes']);
  expect(workspace.git('status', '--porcelain')).toBe('');

  await sync('codex,gemini,cline');
  format(workspace, [...COPIES, '.claude/rules/a.md', '.claude/commands/c.md', '.claude/agents/d.md']);
  expect(await sync()).toMatchObject({ changes: [], conflicts: [] });
  workspace.write({ '.claude/rules/a.md': 'New.\n', '.claude/skills': null });
  expect((await sync()).conflicts).toEqual([]);
  expect(workspace.read('AGENTS.md')).toContain('New.');
  expect(workspace.list('.agents/skills/s')).toEqual([]);
});

test('a check fails for each copy that a sync cannot bring up to date', async () => {
  const rules = ['edited', 'behind', 'orphan', 'broken'];
  const { workspace, sync } = scene(Object.fromEntries(rules.map((name) => [`.claude/rules/${name}.md`, `${name}\n`])));
  await sync('cursor');
  for (const name of rules.slice(0, 3)) workspace.write({ [`.cursor/rules/${name}.mdc`]: 'Mine.\n' });
  const check = () => workspace.mixai(['workspace', 'sync', '--check']);
  expect(check().status).toBe(0);
  workspace.write({
    '.claude/rules/behind.md': 'New.\n',
    '.claude/rules/orphan.md': null,
    '.claude/rules/broken.md': '---\npaths: x\n',
  });
  const { status, stdout } = check();
  expect(status).toBe(1);
  expect(stdout.match(/\w+(?=\.mdc may be out of date)/g).sort()).toEqual(['behind', 'broken', 'orphan']);
});

test('a record with only the exact digest still tells a copy, and outlives a formatter', async () => {
  const { workspace, sync, json } = scene(SOURCES);
  await sync('codex');
  for (const file of workspace.list('.mixai/synced'))
    workspace.write({ [file]: JSON.stringify({ ...json(file), looseDigest: undefined }) });
  expect((await sync('codex', { toApply: true })).changes).toEqual([]);
  format(workspace, COPIES);
  expect(await sync()).toMatchObject({ changes: [], conflicts: [] });
  await sync('codex', { toApply: true });
  workspace.write({ '.claude/rules/a.md': 'New.\n' });
  expect(await sync()).toMatchObject({ paths: ['AGENTS.md'], conflicts: [] });
});

test.each([
  ['Agent rules: read @AGENTS.md', false],
  ['Read @AGENTS.md, and never push to main.', true],
])('a sync settles at once beside the import in %j', async (line, isCopied) => {
  const { workspace, sync } = scene({ 'AGENTS.md': '# Shop\n\nBe brief.\n', 'CLAUDE.md': `${line}\n` });
  await sync('gemini,codex');
  expect(workspace.read('GEMINI.md')).toContain('Be brief.');
  expect(workspace.read('GEMINI.md').includes(line)).toBe(isCopied);
  expect((await sync()).changes).toEqual([]);
});
