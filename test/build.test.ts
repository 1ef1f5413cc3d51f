import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from './support/sandbox.ts';
import { ClaudeTranscript } from './support/transcripts.mjs';
import { CHECKOUT, CLI } from './support/workspace.mjs';

const sizeOf = (files) => files.reduce((bytes, file) => bytes + statSync(file).size, 0);

// `npm pack` would build again, under the other tests.
test('the unpacked package is under 36 MB', () => {
  const { files: folders } = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));
  const inFolder = (folder) =>
    readdirSync(join(CHECKOUT, folder), { recursive: true }).map((file) => join(folder, file));
  const files = ['package.json', 'README.md', 'LICENSE', ...folders.flatMap(inFolder)];
  expect(sizeOf(files.map((file) => join(CHECKOUT, file)))).toBeLessThan(36e6);
});

// One late import that .config/chunks.mjs does not list can bring a large chunk of another command.
test('hooks, search and check load few files and little code', () => {
  const note = '---\nfiles: [cart.js]\n---\n# Retry a payment once\n\nThe cart in `cart.js` would be charged twice.\n';
  const workspace = sandbox({ files: { 'cart.js': '', '.mixai/notes/retry.md': note } });
  const probe = join(workspace.base, 'probe.cjs');
  workspace.write({ [probe]: "process.on('exit', () => console.error(JSON.stringify(Object.keys(require.cache))));" });
  const { id, path } = new ClaudeTranscript(workspace).user('Retry the payment.').runs('npm test', 'ok').save();
  const hook = (hook_event_name, fields) => [
    ['hook', 'claude'],
    { session_id: id, transcript_path: path, hook_event_name, ...fields },
  ];
  const kilobytesAllowed = [
    [150, ['--version']],
    [750, ['memory', 'search', 'payment']],
    [700, ...hook('PostToolUse', { tool_name: 'Edit', tool_input: { file_path: workspace.path('cart.js') } })],
    [400, ...hook('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'npm test' }, tool_response: {} })],
    [750, ...hook('UserPromptSubmit', { prompt: 'Why is the payment retried?' })],
    [850, ...hook('SessionStart', { source: 'compact' })],
    [1000, ['check']],
  ];
  for (const [kilobytes, args, payload] of kilobytesAllowed) {
    const input = JSON.stringify(payload);
    const { stderr } = workspace.run(process.execPath, ['--require', probe, CLI, ...args], { input });
    const files = JSON.parse(stderr.trim().split('\n').at(-1));
    expect.soft(files.length, `${args} ${input}`).toBeLessThan(40);
    expect.soft(sizeOf(files) / 1000, `${args} ${input}`).toBeLessThan(kilobytes);
  }
});

test('long pages are parsed in another thread, or with the same result in this one if that cannot run', () => {
  const page = (name) => `${'- Keep `cart.js` small.\n'.repeat(400)}\nSee [the plan](docs/${name}.md).\n`;
  const files = {
    'cart.js': '',
    'AGENTS.md': page('one'),
    'web/AGENTS.md': `${'> - '.repeat(50)}a`,
    'GEMINI.md': page('two'),
  };
  const checkWith = (inThread) => {
    const workspace = sandbox({ files });
    const probe = join(workspace.base, 'probe.cjs');
    workspace.write({
      [probe]: `if (!require('worker_threads').isMainThread) { ${inThread} }
        else process.on('exit', () => console.error(Object.keys(require.cache).some((file) => file.endsWith('blocks.js'))));`,
    });
    const { stdout, stderr } = workspace.run(process.execPath, ['--require', probe, CLI, 'check', '--json']);
    const found = JSON.parse(stdout).issues.filter(({ checker }) => checker !== 'tool-config-sync');
    return {
      found: found.map(({ file, line, code }) => `${file}:${line} ${code}`).sort(),
      loadedRemark: stderr.trim(),
    };
  };
  const found = ['AGENTS.md:402 BROKEN_LINK', 'GEMINI.md:402 BROKEN_LINK', 'web/AGENTS.md:1 UNREADABLE_PAGE'];
  expect(checkWith('')).toEqual({ found, loadedRemark: 'false' });
  expect(checkWith("throw new Error('no threads here');")).toEqual({ found, loadedRemark: 'true' });
});
