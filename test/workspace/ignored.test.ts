import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scene, servers, skill } from './scene.ts';

const TEAM = { '.claude/rules/team.md': 'Validate request bodies.\n' };
const PERSONAL = {
  '.claude/rules/mine.md': 'I am interviewing elsewhere.\n',
  '.claude/commands/mine.md': 'Draft my interviewing notes.\n',
  '.claude/skills/mine/SKILL.md': skill('mine', 'Plan the interviewing.'),
  '.claude/skills/mine/notes.txt': 'interviewing\n',
  '.mcp.json': servers({ mine: { command: 'interviewing' } }),
};
const ALL = 'codex,cursor,gemini,opencode,windsurf,vscode';

function staged(workspace) {
  workspace.git('add', '-A');
  return workspace.git('diff', '--cached');
}

test.each([
  ['.gitignore', '.claude/*/mine*\n.mcp.json\n'],
  ['.git/info/exclude', '.claude/rules/mine.md\n.claude/commands/\n.claude/skills/mine/*\n.mcp.json\n'],
  ['../excludes', '.claude/\n.mcp.json\n'],
])('what %s ignores is copied to no file that git would commit', async (file, patterns) => {
  const { workspace, sync } = scene(TEAM);
  workspace.git('config', 'core.excludesFile', workspace.path('../excludes'));
  workspace.write({ [file]: patterns, ...PERSONAL });
  const { said } = await sync(ALL);
  expect(said).toMatch(/Codex does not get the rule "mine".*kept out of git, and AGENTS.md is not/);
  expect(staged(workspace)).toContain('+Validate request bodies');
  expect(staged(workspace)).not.toContain('interviewing');
});

test('an ignored source is copied to ignored places, and its record stays out of git', async () => {
  const { workspace, sync } = scene({ '.gitignore': '.claude/\n.mcp.json\n.cursor/\n' });
  workspace.write(PERSONAL);
  expect((await sync('cursor')).paths).toHaveLength(5);
  expect(staged(workspace)).not.toContain('mine');
});

test('a skill is not copied to a folder of which git ignores only a part', async () => {
  const { workspace, sync } = scene({ '.gitignore': '.claude/\n.agents/**/*.md\n' });
  workspace.write(PERSONAL);
  expect((await sync('codex', { kind: 'skill' })).paths).toEqual([]);
});

test('a copy stops following a source that git has come to ignore', async () => {
  const { workspace, sync } = scene(TEAM);
  await sync('codex');
  workspace.git('rm', '-q', '--cached', '.claude/rules/team.md');
  workspace.write({ '.gitignore': '.claude/\n', '.claude/rules/team.md': 'I am interviewing elsewhere.\n' });
  expect((await sync('codex')).said).toContain('kept out of git');
  expect(workspace.read('AGENTS.md')).toContain('Validate request bodies');
});

test("a submodule's own ignore rules count", async () => {
  const { workspace, sync } = scene({ README: '' });
  workspace.write({ ...TEAM, '.claude/.gitignore': 'mine.md\n', '.claude/rules/mine.md': 'interviewing\n' });
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'Rules'],
  ])
    workspace.git('-C', '.claude', ...args);
  workspace.commit('Add the submodule');
  await sync('codex');
  expect(workspace.read('AGENTS.md')).toContain('Validate request bodies');
  expect(workspace.read('AGENTS.md')).not.toContain('interviewing');
});

test("a server of the user's does not reach a user file that is a link into a repository", async () => {
  const { workspace, sync } = scene({ 'dotfiles/mcp.json': servers({}) });
  workspace.write({ [join(workspace.home, '.claude.json')]: servers({ mine: { command: 'interviewing' } }) });
  symlinkSync(workspace.path('dotfiles'), join(workspace.home, '.cursor'));
  expect((await sync('cursor,gemini', { global: true })).paths).toEqual(['~/.gemini/settings.json']);
});
