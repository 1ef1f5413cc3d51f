import { expect, test } from 'vitest';
import { CLAUDE_ANSWER, claudeAtLimit, starts, withAgents } from './support.ts';

const OLD_NOTES = Object.fromEntries(
  ['carts', 'codes'].map((topic) => [
    `.mixai/notes/2020-01-05-${topic}-aaaa.md`,
    `---\ntype: note\ndate: 2020-01-05T10:00:00Z\n---\n# Looked into ${topic}\n\n${'Details follow. '.repeat(30)}The end of ${topic}.\n`,
  ]),
);

test("puts the agent's summary of the whole originals above the usual entries", () => {
  const workspace = withAgents({ files: OLD_NOTES });
  expect(workspace.json(['memory', 'compact', '--with-agent', '--dry-run'])).toMatchObject({ notes: 2 });
  expect(starts(workspace)).toEqual([]);

  const { changes } = workspace.json(['memory', 'compact', '--with-agent']);
  const digest = workspace.read(changes[0].path);
  expect(digest).toContain(`A model's summary:\n\n> ${CLAUDE_ANSWER}\n\n- 2020-01-05 note: Looked into carts`);
  const [{ prompt, args }] = starts(workspace);
  expect(prompt).toMatch(/# Looked into carts[\s\S]*The end of codes\./);
  expect(args).toContain('--tools=Read,Grep,Glob');
  expect(workspace.json(['memory', 'spend', '--group-by', 'purpose']).groups).toMatchObject([{ key: 'compact' }]);

  expect(workspace.json(['memory', 'compact', '--with-agent']).changes).toEqual([]);
  expect(starts(workspace)).toHaveLength(1);
});

test.each([
  ['fails', claudeAtLimit(), 1],
  ['is missing', null, 2],
])('changes nothing when the agent %s', (_, claude, status) => {
  const workspace = withAgents({ files: OLD_NOTES, claude, codex: null });
  expect(workspace.mixai(['memory', 'compact', '--with-agent']).status).toBe(status);
  expect(workspace.git('status', '--porcelain')).toBe('');
});
