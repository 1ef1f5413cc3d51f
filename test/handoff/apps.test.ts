import { join } from 'node:path';
import { expect, test } from 'vitest';
import { requireAgent } from '../../src/agents/index.ts';
import { openApp } from '../../src/handoff/index.ts';
import { hostOf, sandbox } from '../support/sandbox.ts';
import { appData } from '../support/stores.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';

const GOAL = 'Round cart totals & taxes to whole cents.';
const OPENER = process.platform === 'darwin' ? 'open' : 'xdg-open';
// Each of these letters takes nine characters in a link.
const LONG_GOAL = `${GOAL} ${'合計を丸める。'.repeat(300)}`;

/** A project with work in Claude Code, and programs that note how they were started. */
function withWork(goal, programs) {
  const workspace = sandbox();
  new ClaudeTranscript(workspace).user(goal).save();
  const log = join(workspace.base, 'started');
  for (const name of programs) {
    const entry = `JSON.stringify(['${name.replace('.exe', '')}', ...process.argv.slice(2), fs.readFileSync(0, 'utf8')].filter(Boolean))`;
    workspace.addProgram(
      name,
      `const fs = require('fs'); fs.appendFileSync(${JSON.stringify(log)}, ${entry} + '\\n');`,
    );
  }
  const started = () => (workspace.exists(log) ? workspace.read(log).trim().split('\n').map(JSON.parse) : []);
  return { workspace, started };
}

const promptIn = (link) => [...new URL(link).searchParams.values()][0];

test('an editor without its CLI is ready, and is opened on the project before it gets the link', () => {
  const { workspace, started } = withWork(GOAL, ['cursor', OPENER]);
  expect(workspace.json(['status']).agents.find(({ id }) => id === 'cursor')).toMatchObject({
    installed: true,
    appOnly: true,
    ready: true,
  });
  const { launch } = workspace.json(['switch', 'cursor']);
  expect(started()).toEqual([
    ['cursor', workspace.root],
    [OPENER, launch.args[0]],
  ]);
  expect(promptIn(launch.args[0])).toContain(GOAL);
});

test('an app with no link is opened on the project, and the prompt is printed to paste', () => {
  const { workspace, started } = withWork(GOAL, ['antigravity', OPENER]);
  expect(workspace.mixai(['switch', 'antigravity']).stdout).toContain('[end of mixai handoff]');
  expect(started()).toEqual([['antigravity', workspace.root]]);
});

test('an editor that was renamed is opened by its new name and link', () => {
  const { workspace, started } = withWork(GOAL, [
    'antigravity',
    'antigravity-ide',
    'windsurf',
    'devin-desktop',
    OPENER,
  ]);
  expect(workspace.json(['switch', 'antigravity']).launch.command).toBe('antigravity-ide');
  workspace.json(['switch', 'windsurf']);
  expect(started()).toEqual([
    ['antigravity-ide', workspace.root],
    ['devin-desktop', workspace.root],
    [OPENER, expect.stringMatching(/^devin:\/\/cascade\?prompt=/)],
  ]);
});

test("VS Code's program opens a chat and returns", () => {
  const { workspace, started } = withWork(GOAL, ['code']);
  expect(workspace.mixai(['switch', 'vscode']).status).toBe(0);
  expect(started()).toEqual([['code', 'chat', '--mode', 'agent', expect.stringContaining(GOAL)]]);
});

test.each(['cursor', 'windsurf', 'vscode'])('a handoff too long for a link to %s becomes a pointer', (agent) => {
  const { workspace } = withWork(LONG_GOAL, []);
  const { launch } = workspace.json(['switch', agent, '--surface', 'desktop', '--no-launch']);
  expect(launch.args[0].length).toBeLessThan(8000);
  expect(promptIn(launch.args[0])).toContain('First read all of .mixai/HANDOFF.md');
});

test('a chat that cannot read files gets as much of the handoff as fits', () => {
  const { workspace } = withWork(LONG_GOAL, []);
  const [link] = workspace.json(['switch', 'claude-desktop', '--no-launch', '--note', '税も。'.repeat(400)]).launch
    .args;
  expect(link.length).toBeLessThanOrEqual(14_000);
  expect(link.length).toBeGreaterThan(12_000);
  for (const part of [GOAL, 'continue_task', 'The rest did not fit', '[end of mixai handoff]'])
    expect(promptIn(link)).toContain(part);
});

test('outside macOS a link is opened only once the app is there, and on Windows never through cmd.exe', async () => {
  const { workspace, started } = withWork(GOAL, ['powershell.exe']);
  const plan = { cwd: workspace.root, url: 'claude://claude.ai/new?q=a&b' };
  const open = () => openApp(hostOf(workspace, { platform: 'win32' }), requireAgent('claude-desktop'), plan);
  expect(await open()).toBe(false);
  workspace.write({ [join(appData(workspace, 'Claude', 'win32'), 'config.json')]: '{}' });
  expect(await open()).toBe(true);
  expect(started()).toEqual([
    ['powershell', '-NoProfile', '-Command', expect.stringContaining('Start-Process'), plan.url],
  ]);
});
