import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CLI } from '../support/workspace.mjs';
import { DRIVERS, IN_EVERY_TEST } from './drivers.ts';
import { PERMISSIVE } from './permissive.ts';
import { ANSWER, FILES, idOf, ruleFor, run, served, spent, TASK } from './runs.ts';
import { stage } from './stage.ts';

/** By its command line, since a sandbox gives a process another id than the one it has outside. */
function isRunning(argument) {
  return readdirSync('/proc').some((id) => {
    try {
      return readFileSync(`/proc/${id}/cmdline`, 'utf8').includes(argument);
    } catch {
      return false;
    }
  });
}

describe.each(IN_EVERY_TEST)('%s', (name) => {
  const { write, shell } = DRIVERS[name];

  test('changes nothing without --write, whatever the project and the user allow', async () => {
    const { workspace, model } = await stage([name], {
      files: { ...FILES, 'AGENTS.md': 'Prices are in cents.\n', 'GEMINI.md': 'Prices are in cents.\n' },
    });
    workspace.write(PERMISSIVE[name](workspace));
    workspace.commit('Allow everything');
    const tools = [
      write(workspace, 'src/discount.js', 'new\n'),
      shell('touch by-command'),
      shell('echo 1 > src/legacy.js'),
    ];
    model.rules = [ruleFor(name, [...tools.map((tool) => ({ tools: [tool] })), { text: ANSWER }])];

    const result = await run(workspace, [TASK]);
    const changes = workspace.git('status', '--porcelain', '--untracked-files=all');
    expect(changes).toBe('');
    expect(result, result.stderr).toMatchObject({ status: 0, agent: idOf(name), text: ANSWER });
    expect(JSON.stringify(model.requests)).toContain('Prices are in cents.');
  });

  test('edits and runs commands with --write, and the ledger equals what was served, across a resume', async () => {
    const { workspace, model } = await stage([name], { files: FILES, name: 'my shop (Größe)' });
    workspace.json(['memory', 'add', 'Discount codes are upper case', '--type', 'decision']);
    const tools = [write(workspace, 'src/discount.js', 'new\n'), shell('touch by-command')];
    model.rules = [ruleFor(name, [...tools.map((tool) => ({ tools: [tool] })), { text: ANSWER }])];

    const result = await run(workspace, ['--write', TASK]);
    expect(result, result.stderr).toMatchObject({ status: 0, text: ANSWER, usage: served(model) });
    expect([workspace.exists('src/discount.js'), workspace.exists('by-command')]).toEqual([true, true]);
    expect(JSON.stringify(model.requests)).toContain('Discount codes are upper case');
    expect(result.attempts[0].models).not.toEqual([]);
    const byRun = served(model);
    expect(spent(workspace)).toMatchObject(byRun);
    expect(spent(workspace, '--sessions')).toMatchObject(byRun);
    const { session } = result.attempts[0];
    expect(workspace.json(['export'])).toMatchObject({ session, objective: TASK, userTurns: [TASK] });

    const resumed = await workspace.runAsync(idOf(name), DRIVERS[name].resume(session), { input: 'And the README?' });
    expect(resumed.status, resumed.stderr).toBe(0);
    expect(served(model).totalTokens).toBeGreaterThan(byRun.totalTokens);
    expect(spent(workspace)).toMatchObject(byRun);
    expect(spent(workspace, '--sessions')).toMatchObject(served(model));
  });

  test('ends on Ctrl-C with the command that it started, and its tokens are kept', async () => {
    const { workspace, model } = await stage([name], { files: FILES });
    workspace.write({
      'serve.js': `require('fs').writeFileSync('started', ''); process.on('SIGTERM', () => {}); setTimeout(() => {}, 100_000);`,
    });
    const marker = `long-command-${basename(workspace.base)}`;
    model.rules = [ruleFor(name, [{ tools: [shell('true')] }, { tools: [shell(`node serve.js ${marker}`)] }])];

    const child = spawn(process.execPath, [CLI, 'run', '--write', TASK], {
      cwd: workspace.root,
      env: workspace.env,
      stdio: 'ignore',
    });
    onTestFinished(() => child.kill());
    await vi.waitFor(() => expect(workspace.exists('started')).toBe(true), { timeout: 90_000, interval: 200 });
    expect(isRunning(marker)).toBe(true);
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([130, null]);
    await vi.waitFor(() => expect(isRunning(marker)).toBe(false), { timeout: 5000, interval: 200 });
    expect(spent(workspace).totalTokens).toBeGreaterThan(0);
  });
});

test("a read-only Claude Code has the project's instructions, and not what the project denies it", async () => {
  const settings = JSON.stringify({ permissions: { deny: ['Read(/private/**)'], ask: ['Read(./.env)'] } });
  const texts = { 'private/plan.md': 'Hidden plan', '.env': 'Hidden setting', 'notes.md': 'Open notes' };
  const instructions = {
    'CLAUDE.md': 'Prices are in cents.\n@more.md\n',
    'more.md': 'Round down.',
    '.claude/rules/tax.md': 'Tax comes last.',
  };
  const { workspace, model } = await stage(['claude'], {
    files: { ...texts, ...instructions, '.claude/settings.json': settings },
  });
  const tools = Object.keys(texts).map((file) => ({ name: 'Read', input: { file_path: workspace.path(file) } }));
  model.rules = [ruleFor('claude', [{ tools }, { text: ANSWER }])];

  await run(workspace, [TASK]);
  const received = JSON.stringify(model.requests.at(-1).body);
  for (const expected of ['Open notes', 'Prices are in cents.', 'Round down.', 'Tax comes last.'])
    expect(received).toContain(expected);
  expect(received).not.toMatch(/Hidden (plan|setting)/);
});

test("OpenCode 2 runs the user's plugins with --write, so it is mixai that keeps them out of a read-only run", async () => {
  const { workspace, model } = await stage(['opencode'], { files: FILES });
  workspace.write(PERMISSIVE.opencode(workspace));
  model.rules = [ruleFor('opencode', [{ text: ANSWER }])];
  await run(workspace, ['--write', TASK]);
  expect([workspace.exists('by-user-plugin'), workspace.exists('by-named-plugin')]).toEqual([true, true]);
});
