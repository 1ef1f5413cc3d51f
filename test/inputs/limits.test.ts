// Each input is past a limit of docs/limits.md, and each command runs under a cap on memory and time.
import { spawnSync } from 'node:child_process';
import { appendFileSync, closeSync, openSync, truncateSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { parseFrontMatter } from '../../src/markdown/index.ts';
import { nestingProblem } from '../../src/util/index.ts';
import { connectMcp } from '../support/mcp.mjs';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';
import { CLI } from '../support/workspace.mjs';

const MEBIBYTE = 1024 * 1024;
/** More than Node can read at once. The file is sparse, and takes no room. */
const HUGE = 3000 * MEBIBYTE;
const HEAP_CAP = '--max-old-space-size=200';

const lists = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const objects = (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;

function capped(workspace, command, stdinFile) {
  const stdin = stdinFile ? openSync(workspace.path(stdinFile), 'r') : 'ignore';
  const { status, stdout, stderr } = spawnSync(process.execPath, [HEAP_CAP, CLI, ...command.split(' ')], {
    cwd: workspace.root,
    env: workspace.env,
    stdio: [stdin, 'pipe', 'pipe'],
    encoding: 'utf8',
    timeout: 100_000,
    killSignal: 'SIGKILL',
  });
  if (stdinFile) closeSync(stdin);
  expect(stderr).not.toMatch(/unexpected error|call stack/);
  return { status, said: stdout + stderr };
}

function withFile(file, text, size) {
  const workspace = sandbox();
  workspace.write({ [file]: text });
  if (size) truncateSync(workspace.path(file), size);
  return workspace;
}

test.each([
  ['.mixai/notes/a.md', 'memory list', 0, /a\.md: it is larger than 16 MiB/],
  ['.mixai/ROUTER.md', 'heartbeat', 2, /ROUTER\.md is larger than 64 MiB/],
  ['.mixai/handoffs/2026-01-01-a/HANDOFF.md', 'handoffs', 0, /HANDOFF\.md is larger than 64 MiB/],
  ['.mixai/tasks/a/TASK.md', 'task list', 0, /TASK\.md is larger than 64 MiB/],
  ['.mixai/config.json', 'memory list', 2, /config\.json is larger than 1 MiB/],
  ['AGENTS.md', 'check', 1, /not checked: it is larger than 1024 KiB/],
  ['AGENTS.md', 'integrate --agent codex --yes', 1, /AGENTS\.md is larger than 64 MiB/],
  ['.mcp.json', 'workspace sync --to cursor --yes', 0, /\.mcp\.json is larger than 64 MiB/],
  ['package.json', 'scan', 0, /package\.json: it is larger than 1 MiB/],
  ['graph.jsonl', 'import server-memory graph.jsonl', 2, /graph\.jsonl is larger than 256 MiB/],
])('a huge %s is refused by "%s"', (file, command, status, message) => {
  expect(capped(withFile(file, '# A\n', HUGE), command)).toEqual({ status, said: expect.stringMatching(message) });
});

test.each([
  ['memory add', HUGE, 2, /piped text is larger than 64 MiB/],
  ['memory add', 5 * MEBIBYTE, 2, /longer than 4 MiB/],
  ['hook claude', HUGE, 0, /payload is larger than 64 MiB/],
])('"%s" refuses %i bytes on stdin, and saves nothing', (command, size, status, message) => {
  const workspace = withFile('input', '{"prompt":"', size);
  expect(capped(workspace, command, 'input')).toEqual({ status, said: expect.stringMatching(message) });
  expect(workspace.list('.mixai')).toEqual([]);
});

test('a task takes no longer a text than a record does', () => {
  const workspace = withFile('input', 'word '.repeat(MEBIBYTE));
  expect(capped(workspace, 'task start', 'input')).toEqual({ status: 2, said: expect.stringMatching(/than 4 MiB/) });
});

const SLOW_GLOB = `**/${'*a'.repeat(20)}*b`;
const LONG_NAME = 'a'.repeat(60);

test.each([
  ['.mixai/notes/a.md', 'memory list', 0, /a\.md: line 2: .* more than 100 deep/, `---\na: ${lists(50_000)}\n---\n`],
  [
    '.mixai/notes/a.md',
    'memory list',
    0,
    /a\.md: line 3: .* more than 100 deep/,
    `---\na:\n${'- '.repeat(50_000)}\n---\n`,
  ],
  ['.mixai/notes/a.md', 'memory list', 0, /larger than 256 KiB/, `---\na: ${'b'.repeat(300_000)}\n---\n`],
  ['.mixai/config.json', 'memory list', 2, /config\.json .* more than 100 deep/, `// ]]\n${objects(50_000)}`],
  [
    '.gemini/settings.json',
    'integrate --agent gemini --yes',
    1,
    /settings\.json .* more than 100 deep/,
    objects(50_000),
  ],
  ['.codex/config.toml', 'workspace sync --to cursor --yes', 0, /config\.toml .* nested/, `a = ${lists(50_000)}`],
  ['g.jsonl', 'import server-memory g.jsonl', 2, /no entity/, `{"name":"a","observations":${lists(50_000)}}`],
  ['AGENTS.md', 'check', 1, /nested too deeply/, `${'> - '.repeat(50_000)}a`],
  ['.mixai/config.json', 'check', 2, /too many wildcards/, JSON.stringify({ check: { exclude: [SLOW_GLOB] } })],
  ['package.json', 'scan', 0, /package\.json/, JSON.stringify({ workspaces: [SLOW_GLOB] })],
])('%s that is too intricate does not stop "%s" from answering (%#)', (file, command, status, message, text) => {
  const workspace = withFile(file, text);
  workspace.write({ [`${LONG_NAME}/package.json`]: '{}', [`${LONG_NAME}/AGENTS.md`]: '# A\n' });
  expect(capped(workspace, command)).toEqual({ status, said: expect.stringMatching(message) });
  expect(workspace.read(file)).toBe(text);
});

test('100 levels are read and 101 are not, and a bracket in a string or a comment is no level', () => {
  expect(parseFrontMatter(`---\na: ${'['.repeat(99)}b${']'.repeat(99)}\n---\n`).problem).toBeUndefined();
  expect(parseFrontMatter(`---\na: ${'['.repeat(100)}b${']'.repeat(100)}\n---\n`).problem).toBeDefined();
  expect([objects(100), objects(101)].map(nestingProblem)).toEqual([undefined, 'it is nested more than 100 deep']);
  const open = '['.repeat(200);
  expect(nestingProblem(`{"a\\"${open}": 1 /* ${open} */ // ${open}\n}`)).toBeUndefined();
});

test('a huge line and a deep tool call cost a transcript only themselves', () => {
  const workspace = sandbox();
  const transcript = new ClaudeTranscript(workspace).user('Round the totals.').tool('Search', { terms: 'DEEP' });
  transcript.save((text) => `${text.replace('"DEEP"', objects(50_000))}{"type":"`);
  truncateSync(transcript.path, 100 * MEBIBYTE);
  appendFileSync(transcript.path, `\n${JSON.stringify(transcript.user('Then test it.').rows.at(-1))}\n`);
  const { status, said } = capped(workspace, 'export --json');
  expect(status).toBe(0);
  expect(said).toMatch(/"Round the totals\.",\s+"Then test it\."[\s\S]*Skipped 1 torn or damaged line .*line 4/);
});

test('an MCP call past a limit gets its error, and the server goes on', async () => {
  const { client, call, refusal } = await connectMcp(sandbox(), { env: { NODE_OPTIONS: HEAP_CAP } });
  onTestFinished(() => client.close());
  expect(await refusal('memory_save', { text: 'a'.repeat(5 * MEBIBYTE) })).toMatch(/longer than 4 MiB/);
  await expect(call('memory_save', { text: 'a'.repeat(33 * MEBIBYTE) })).rejects.toThrow(/at most 32 MB/);
  await expect(call('memory_save', { text: 'a', tags: JSON.parse(lists(500)) })).rejects.toThrow(/than 100 deep/);
  expect(await call('memory_search', { query: 'a' })).toMatchObject({ hits: [] });
});
