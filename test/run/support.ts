// Stand-ins for Claude Code and Codex that replay output captured from the real programs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sandbox } from '../support/sandbox.ts';
import { CHECKOUT } from '../support/workspace.mjs';

export const captured = (agent, name) =>
  readFileSync(join(CHECKOUT, 'test/fixtures/headless', agent, `${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export const CLAUDE_ANSWER = 'The README now lists SAVE10.';
export const CODEX_ANSWER = 'Discount codes work and the existing test passes. Tests and the README are still open.';

/** `after` is JavaScript to run once the events are printed; with `hangs` the program then stays. */
export function addAgent(
  workspace,
  name,
  { events = [], exit = 0, stderr = '', signedIn = true, servers = [], after = '', hangs = false } = {},
) {
  workspace.addProgram(
    name,
    `const fs = require('node:fs');
const args = process.argv.slice(2);
const answers = { '--version': '1.2.3', auth: JSON.stringify({ loggedIn: ${signedIn} }), login: '', mcp: ${JSON.stringify(JSON.stringify(servers, null, 2))} };
if (args[0] in answers) console.log(answers[args[0]]);
else {
  const start = { agent: '${name}', args, cwd: process.cwd(), prompt: fs.readFileSync(0, 'utf8'), purpose: process.env.MIXAI_RUN };
  fs.appendFileSync(${JSON.stringify(join(workspace.base, 'starts'))}, JSON.stringify(start) + '\\n');
  for (const event of ${JSON.stringify(events)}) console.log(typeof event === 'string' ? event : JSON.stringify(event));
  console.error(${JSON.stringify(stderr)});
  ${after}
  process.exitCode = ${exit};
  if (${hangs}) setTimeout(() => {}, 60_000);
}`,
  );
}

/** A project in which both agents succeed, unless given another behaviour or `null`, for not installed. */
export function withAgents({ claude, codex, ...options } = {}) {
  const workspace = sandbox({ files: { 'src/cart.js': 'exports.total = () => 0;\n' }, ...options });
  for (const [name, behaviour] of Object.entries({ claude, codex }))
    if (behaviour !== null) addAgent(workspace, name, behaviour ?? { events: captured(name, 'completed') });
  return workspace;
}

/** How each agent was started, in order. */
export function starts(workspace) {
  const log = join(workspace.base, 'starts');
  return workspace.exists(log)
    ? workspace
        .read(log)
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    : [];
}

/** Claude Code's output at a usage limit, after these events. */
export function claudeAtLimit(resetsAt = new Date(Date.now() + 3_600_000), before = []) {
  const [init, limit, ...rest] = captured('claude', 'usage-limit');
  limit.rate_limit_info.resetsAt = Math.floor(resetsAt.getTime() / 1000);
  return { events: [init, ...before, limit, ...rest], exit: 1 };
}

export const claudeReply = (...content) => ({ type: 'assistant', message: { content } });

/** Where Claude Code keeps a conversation of this project, and that file's text. */
export function claudeTranscript(workspace, id, rows) {
  const path = join(workspace.home, '.claude/projects', workspace.root.replace(/[^A-Za-z0-9]/g, '-'), `${id}.jsonl`);
  const lines = rows.map((row, index) => ({
    uuid: `${id}-${index}`,
    parentUuid: index > 0 ? `${id}-${index - 1}` : null,
    cwd: workspace.root,
    ...row,
  }));
  return { [path]: `${lines.map((line) => JSON.stringify(line)).join('\n')}\n` };
}

export const userRow = (content) => ({ type: 'user', promptSource: 'sdk', message: { role: 'user', content } });

export const replyRow = (id, timestamp = new Date().toISOString()) => ({
  type: 'assistant',
  timestamp,
  message: {
    id,
    model: 'claude-opus',
    content: [{ type: 'text', text: 'Done.' }],
    usage: { input_tokens: 1000, output_tokens: 50, cache_read_input_tokens: 300, cache_creation_input_tokens: 200 },
  },
});
