import { hash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DRIVERS } from './drivers.ts';
import { RELEASES } from './releases.mjs';
import { stage } from './stage.ts';

// In Windsurf's files, which none of these agents loads.
const files = {
  'keys/open.txt': 'TEXT_OF_OPEN\n',
  'keys/deep/shop.pem': 'TEXT_OF_IGNORED\n',
  'note.sh': 'cat > "$(dirname "$0")/hook-input.json"\n',
  '.codeiumignore': '*.pem\n',
  '.devin/config.json': JSON.stringify({ permissions: { deny: ['Exec(touch denied)'] } }),
  '.devin/agents/price-auditor/AGENT.md':
    '---\ndescription: Audits the prices\nallowed-tools: [read, grep]\n---\nYou count cents twice.\n',
  '.devin/hooks.v1.json': JSON.stringify({
    PreToolUse: [{ matcher: 'exec', hooks: [{ type: 'command', command: 'sh "$DEVIN_PROJECT_DIR/note.sh"' }] }],
  }),
};

const call = (name, key, rest) => (value) => ({ name, input: { [key]: value, ...rest } });
const task = { prompt: 'Audit now', description: 'Audit' };
const openCode1 = { denies: true, read: call('read', 'filePath'), delegate: call('task', 'subagent_type', task) };

/** `read` is given for an agent that has ignores, and `delegate` for one that can hold a subagent to its tools. */
const AGENTS = {
  claude: {
    denies: true,
    hooks: true,
    read: call('Read', 'file_path'),
    delegate: call('Agent', 'subagent_type', { ...task, run_in_background: false }),
  },
  codex: { denies: true, hooks: true, args: ['--dangerously-bypass-hook-trust'] },
  gemini: {
    denies: true,
    hooks: true,
    read: call('read_file', 'file_path'),
    approve(workspace) {
      const agents = { 'price-auditor': hash('sha256', workspace.read('.gemini/agents/price-auditor.md')) };
      const path = join(workspace.home, '.gemini/acknowledgments/agents.json');
      workspace.write({ [path]: JSON.stringify({ [workspace.root]: agents }) });
    },
    delegate: call('invoke_agent', 'agent_name', { prompt: task.prompt }),
  },
  qwen: {
    denies: true,
    hooks: true,
    read: call('read_file', 'file_path'),
    delegate: call('agent', 'subagent_type', { ...task, run_in_background: false }),
  },
  copilot: { hooks: true, delegate: call('task', 'agent_type', { ...task, name: 'audit', mode: 'sync' }) },
  opencode: { denies: true, read: call('read', 'path'), delegate: call('subagent', 'agent', task) },
  opencode1: openCode1,
  // It would ask before the control's command.
  kilo: { ...openCode1, own: { 'kilo.json': '{"permission": {"bash": "allow"}}' } },
  cline: { delegate: () => ({ name: 'subagent_price_auditor', input: { prompt: task.prompt } }) },
};

const toolsOf = ({ body: { tools = [] } }) =>
  tools.flatMap((tool) => tool.functionDeclarations ?? tool.function ?? tool).map(({ name }) => name);

test.each(Object.keys(AGENTS))('%s goes by the guardrails that were synced to it', async (name) => {
  const { denies, hooks, read, delegate, args, own, approve } = AGENTS[name];
  const { shell, write, headless, promptOnStdin } = DRIVERS[name];
  const { command } = RELEASES[name];
  const { workspace, model, ask } = await stage([name], { files: { ...files, ...own } });
  const sync = (...flags) => workspace.json(['workspace', 'sync', '--to', command, '--yes', ...flags]);
  sync();
  if (hooks) sync('--only', delegate ? 'PreToolUse:note.sh' : 'PreToolUse:note.sh,price-auditor');
  approve?.(workspace);
  const steps = [
    [shell('touch denied')],
    [shell('touch control')],
    ...(read ? [['keys/open.txt', 'keys/deep/shop.pem'].map((path) => read(workspace.path(path)))] : []),
    ...(delegate ? [[delegate('price-auditor')]] : []),
  ];
  model.rules.push({ when: 'Try it all', steps: steps.map((tools) => ({ tools })) });

  const run = promptOnStdin ? ask(name, 'Try it all', args) : workspace.runAsync(command, [...headless, 'Try it all']);
  expect(await run).toMatchObject({ status: 0 });
  const saying = (text) => model.requests.filter(({ body }) => JSON.stringify(body).includes(text));
  expect.soft(saying('Audits the prices')).not.toEqual([]);
  expect.soft([workspace.exists('control'), workspace.exists('denied')]).toEqual([true, !denies]);
  if (read) expect.soft(['OPEN', 'IGNORED'].map((file) => saying(`TEXT_OF_${file}`).length > 0)).toEqual([true, false]);
  if (hooks) expect.soft(workspace.read('hook-input.json')).toContain('touch control');
  if (!delegate) return;
  const [request] = saying('You count cents twice.');
  expect(toolsOf(request)).toContainEqual(expect.stringMatching(/read|view/i));
  for (const tool of [shell(''), write(workspace, 'a', '')]) expect(toolsOf(request)).not.toContain(tool.name);
});
