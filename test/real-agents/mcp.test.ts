import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DRIVERS } from './drivers.ts';
import { connect } from './mcp-clients.ts';
import { RELEASES } from './releases.mjs';
import { stage } from './stage.ts';

const FILES = { 'README.md': '# Shop\n' };
const DECISION = 'Keep discount codes in a plain object, because there are only a handful.';

async function stageBoth() {
  const scene = await stage(['claude', 'codex'], { files: FILES });
  const clients = { claude: connect(scene, 'claude'), codex: connect(scene, 'codex') };
  return { ...scene, use: (agent, ...call) => clients[agent](...call) };
}

test('Claude Code saves a decision through MCP, and Codex finds it', async () => {
  const { workspace, use } = await stageBoth();
  const toClaude = await use('claude', 'Remember our choice', 'memory_save', { text: DECISION, type: 'decision' });
  const [file] = workspace.list('.mixai/decisions');
  expect(workspace.read(file)).toContain('by: claude\n');
  expect(toClaude).toContain(file);

  const toCodex = await use('codex', 'What did we choose?', 'memory_search', { query: 'where do codes live?' });
  expect(toCodex).toContain(DECISION);
  for (const request of [toClaude, toCodex]) expect(request).toContain('switch_to_provider hands over.');
});

test.each([
  ['claude', 'codex'],
  ['codex', 'claude'],
])('a task that %s records is continued by %s, whose next handoff carries it on', async (from, to) => {
  const { workspace, use } = await stageBoth();
  const goal = 'Add sign-in with GitHub to the shop';
  await use(from, 'Note the progress', 'append_progress', {
    goal,
    text: 'Wrote the callback',
    next_steps: ['Store the token'],
  });
  expect(workspace.json(['task', 'show']).by).toBe(from);
  const request = 'Continue the sign-in feature';
  expect(await use(to, request, 'continue_task', { request })).toContain('[ ] Store the token');
  expect(workspace.json(['export', '--from', to])).toMatchObject({
    objective: goal,
    openTodos: [{ text: 'Store the token' }],
  });
});

test('Codex hands over its own conversation, and Claude Code will not without asking', async () => {
  const { workspace, use } = await stageBoth();
  const refusal = await use('claude', 'Pass the cart work to Codex', 'switch_to_provider', { target: 'codex' });
  expect(refusal).toContain('MCPTool requires permission');
  expect(workspace.json(['handoffs']).total).toBe(0);
  const answer = await use('codex', 'Rename the basket module to cart', 'switch_to_provider', { target: 'claude' });
  expect(answer).toContain('Claude Code needs a terminal');
  expect(workspace.json(['handoffs']).handoffs).toMatchObject([
    { by: 'codex', title: 'Rename the basket module to cart' },
  ]);
});

// kilo-cline.test.ts has the other two.
test.each(['claude', 'codex', 'gemini', 'copilot', 'pi', 'qwen', 'opencode', 'opencode1'])(
  '%s shows no error of a hook to a teammate who lacks mixai, and another agent later finds what was said',
  async (from) => {
    const to = from === 'claude' ? 'codex' : 'claude';
    const scene = await stage([from, to], { files: FILES });
    const { workspace, model, ask } = scene;
    workspace.json(['hooks', 'install', '--agent', 'all']);
    const [installed, away] = [join(workspace.bin, 'mixai'), join(workspace.base, 'mixai')];
    renameSync(installed, away);
    const [said, reply] = ['We dropped the retry queue since it hid outages.', 'The dashboards show them now.'];
    model.rules = [{ when: said, steps: [{ text: reply }] }];
    const { status, stdout, stderr } = await ask(from, said, DRIVERS[from].trustingHooks);
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining(reply) });
    expect(stdout + stderr).not.toMatch(/mixai.*not found|ENOENT|hook.*(?:fail|error)/i);

    // With the hooks gone, only the server can tell.
    workspace.git('clean', '-fdq');
    renameSync(away, installed);
    const use = connect(scene, to);
    const query = 'Why did we drop the retry queue?';
    const answer = await use(query, 'memory_search', { query, limit: 1 });
    expect(answer).toContain(said);
    const [id] = answer.match(new RegExp(`${RELEASES[from].command}-[0-9a-f]{10}#\\d+`));
    expect(await use('Open that hit', 'memory_get', { ids: [id] })).toContain(reply);
    expect(workspace.json(['handoffs']).total).toBe(0);
  },
);
