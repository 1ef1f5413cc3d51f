import { expect, test } from 'vitest';
import { AGENTS } from '../../src/agents/index.ts';
import { sandbox } from '../support/sandbox.ts';

test('check reads the instructions, rules and skills of every agent', async () => {
  const paths = new Set();
  for (const { instructions, layout } of AGENTS) {
    const { rules, skills = [] } = await layout();
    for (const path of [
      ...(instructions?.files ?? []),
      ...(rules?.legacyFile ? [rules.legacyFile] : []),
      ...(rules?.folders ?? []).map(({ path, extension }) => `${path}/style${extension}`),
      ...skills.map((folder) => `${folder}/forms/SKILL.md`),
    ])
      paths.add(path);
  }
  const page = '<<<<<<< ours\nTabs.\n=======\nSpaces.\n>>>>>>> theirs\n';
  const workspace = sandbox({ files: Object.fromEntries([...paths].map((path) => [path, page])) });
  const conflicts = workspace.json(['check']).issues.filter(({ code }) => code === 'CONFLICT_MARKER');
  expect(new Set(conflicts.map(({ file }) => file))).toEqual(paths);
});

test.each([
  ['CLAUDE.md', '@AGENTS.md'],
  ['.claude/CLAUDE.md', '@../AGENTS.md'],
])('%s hides AGENTS.md until it has the line %s', (file, line) => {
  const workspace = sandbox({ files: { 'AGENTS.md': 'Indent with tabs.\n', [file]: 'Keep commits small.\n' } });
  const hidden = () => workspace.json(['check']).issues.filter(({ code }) => code === 'HIDDEN_INSTRUCTIONS');
  expect(hidden().map(({ message }) => message)).toEqual([
    `Claude Code does not load this file while ${file} exists: add the line "${line}" there`,
  ]);
  workspace.write({ [file]: `Keep commits small.\n${line}\n` });
  expect(hidden()).toEqual([]);
});
