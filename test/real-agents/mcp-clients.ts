import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';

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
        '\n[mcp_servers.mixai]\ncommand = "mixai"\nargs = ["mcp"]\ndefault_tools_approval_mode = "approve"\n',
      ),
    flags: [],
    steps: (tool, input) => [
      { tools: [{ name: 'exec', input: `text(await tools.mcp__mixai__${tool}(${JSON.stringify(input)}));` }] },
    ],
  },
};

/** Registers mixai's server with an agent. The result has its model call a tool, and returns the request with the answer. */
export function connect({ workspace, model, ask }, agent) {
  const { register, steps, flags } = CLIENTS[agent];
  register(workspace);
  return async (prompt, tool, input = {}) => {
    model.rules = [{ when: prompt, steps: steps(tool, input) }];
    const run = await ask(agent, prompt, flags);
    expect(run.status, run.stdout + run.stderr).toBe(0);
    return JSON.stringify(model.requests.splice(0).findLast(({ isAside }) => !isAside).body);
  };
}
