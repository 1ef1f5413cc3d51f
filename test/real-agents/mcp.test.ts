import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stage } from './stage.ts';

const DECISION = 'Keep discount codes in a plain object, because there are only a handful.';

/** How each agent is told of the server, as docs/mcp.md gives it, and how its model calls a tool. */
const CLIENTS = {
  claude: {
    register: (workspace) =>
      workspace.write({ '.mcp.json': JSON.stringify({ mcpServers: { mixai: { command: 'mixai', args: ['mcp'] } } }) }),
    flags: ['--allowedTools=mcp__mixai'],
    steps: (tool, input) => [
      { tools: [{ name: 'ToolSearch', input: { query: `select:mcp__mixai__${tool}` } }] },
      { tools: [{ name: `mcp__mixai__${tool}`, input }] },
    ],
  },
  codex: {
    register: (workspace) =>
      appendFileSync(
        join(workspace.home, '.codex/config.toml'),
        // Codex starts a turn without a server that is slow to start, as on a busy machine, unless that is required.
        '\n[mcp_servers.mixai]\ncommand = "mixai"\nargs = ["mcp"]\nrequired = true\ndefault_tools_approval_mode = "approve"\n',
      ),
    flags: [],
    steps: (tool, input) => [
      { tools: [{ name: 'exec', input: `text(await tools.mcp__mixai__${tool}(${JSON.stringify(input)}));` }] },
    ],
  },
};

async function stageBoth(others = []) {
  const files = { 'README.md': '# Shop\n' };
  const { workspace, model, ask } = await stage(['claude', 'codex', ...others], { files });
  for (const { register } of Object.values(CLIENTS)) register(workspace);
  /** Has the agent's model call one tool, and returns the last request, which holds the tool's answer. */
  const use = async (agent, prompt, tool, input = {}) => {
    model.rules = [{ when: prompt, steps: CLIENTS[agent].steps(tool, input) }];
    const run = await ask(agent, prompt, CLIENTS[agent].flags);
    expect(run.status, run.stdout + run.stderr).toBe(0);
    return JSON.stringify(model.requests.splice(0).at(-1).body);
  };
  return { workspace, model, ask, use };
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

test.each([
  ['claude', 'codex'],
  ['codex', 'claude'],
  ['gemini', 'claude'],
  ['copilot', 'codex'],
  ['opencode', 'claude'],
  ['opencode1', 'codex'],
])('what was said to %s is found by %s, with nothing exported', async (from, to) => {
  const { workspace, model, ask, use } = await stageBoth(from in CLIENTS ? [] : [from]);
  const [said, reply] = ['We dropped the retry queue since it hid outages.', 'The dashboards show them now.'];
  model.rules = [{ when: said, steps: [{ text: reply }] }];
  const run = await ask(from, said);
  expect(run.status, run.stdout + run.stderr).toBe(0);
  const query = 'Why did we drop the retry queue?';
  const answer = await use(to, query, 'memory_search', { query, limit: 1 });
  expect(answer).toContain(said);
  const [id] = answer.match(new RegExp(`${from.replace(/\d/, '')}-[0-9a-f]{10}#\\d+`));
  expect(await use(to, 'Open that hit', 'memory_get', { ids: [id] })).toContain(reply);
  expect(workspace.json(['handoffs']).total).toBe(0);
});
