import { UserError } from '../util/index.ts';
import type { Agent } from './agent.ts';
import { antigravity } from './antigravity/index.ts';
import { claude } from './claude/index.ts';
import { claudeDesktop } from './claude-desktop/index.ts';
import { cline } from './cline/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { cursor } from './cursor/index.ts';
import { gemini } from './gemini/index.ts';
import { kilo } from './kilo/index.ts';
import { opencode } from './opencode/index.ts';
import { pi } from './pi/index.ts';
import { hidingPrivateText } from './private-text.ts';
import { qwen } from './qwen/index.ts';
import { vscode } from './vscode/index.ts';
import { windsurf } from './windsurf/index.ts';

export const AGENTS: Agent[] = [
  claude,
  codex,
  cursor,
  antigravity,
  gemini,
  copilot,
  opencode,
  kilo,
  cline,
  pi,
  qwen,
  windsurf,
  vscode,
  claudeDesktop,
].map(hidingPrivateText);

/** An agent by its id, name or alias, in any letter case. */
export function findAgent(name: string): Agent | undefined {
  const wanted = name.trim().toLowerCase();
  return AGENTS.find(({ id, name, aliases = [] }) =>
    [id, name.toLowerCase().replaceAll(' ', '-'), ...aliases].includes(wanted),
  );
}

/** The agent behind an MCP client's name, or behind its own id. */
export function agentOfClient(name: string): Agent | undefined {
  return findAgent(name) ?? AGENTS.find(({ mcpClient }) => mcpClient?.test(name));
}

export function requireAgent(name: string): Agent {
  const agent = findAgent(name);
  if (agent) return agent;
  throw new UserError(`mixai knows no agent "${name}".`, `Use one of: ${AGENTS.map(({ id }) => id).join(', ')}.`);
}
