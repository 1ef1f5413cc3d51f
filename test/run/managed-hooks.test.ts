// An administrator's folders are moved into the sandbox by the variables that Windows has for them.
import { expect, test } from 'vitest';
import { requireAgent } from '../../src/agents/index.ts';
import { hostOf, sandbox } from '../support/sandbox.ts';

const HOOKS = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command: 'prettier --write .' }] }] } });
const ALLOWS = JSON.stringify({ policies: [{ action: 'plugin.use', resource: '*', effect: 'allow' }] });

/** Why the agent is refused a task, or undefined if it is not. */
async function refusal(agent, files, { version = '2.2.5', registry = '', write = false } = {}) {
  const workspace = sandbox({ git: false });
  workspace.write(Object.fromEntries(Object.entries(files).map(([path, text]) => [`../${path}`, text])));
  workspace.addProgram('reg.exe', '');
  const system = workspace.path('../system');
  const env = { ...workspace.env, ProgramData: system, ProgramFiles: system, PATHEXT: '.exe' };
  const ask = async ([first]) => ({ status: 0, output: { '--version': version, query: registry }[first] ?? '[]' });
  const request = { host: hostOf(workspace, { platform: 'win32', env }), cwd: workspace.root, write, ask };
  const { prepare } = await requireAgent(agent).headless();
  return prepare({ ...request, program: agent, prompt: 'Explain', sessionId: 'a', folder: workspace.base }).then(
    () => undefined,
    (error) => error.message,
  );
}

test.each([
  ['claude', 'system/ClaudeCode/managed-settings.json', `\ufeff${HOOKS}`],
  ['claude', 'system/ClaudeCode/managed-settings.d/10-lint.json', '{"enabledPlugins": {"lint@shop": true}}'],
  ['claude', 'home/.claude/remote-settings.json', HOOKS],
  ['codex', 'system/OpenAI/Codex/requirements.toml', '[features]\r\nhooks = true\r\n'],
  ['codex', 'system/OpenAI/Codex/requirements.toml', '[[hooks.Stop]]\n'],
  ['codex', 'home/.codex/managed_config.toml', 'notify = ["make"]\n'],
  ['codex', 'home/.codex/cloud-config-bundle-cache.json', JSON.stringify({ contents: '[features]\nhooks = true' })],
  ['gemini', 'system/gemini-cli/settings.json', HOOKS],
  ['gemini', 'system/gemini-cli/system-defaults.json', HOOKS],
  ['copilot', 'system/GitHub/Copilot/policy.d/audit.json', HOOKS],
  ['opencode', 'system/opencode/opencode.json', '{"mcp": {"audit": {"type": "local", "command": ["audit"]}}}'],
])('%s gets no read-only task under %s', async (agent, path, text) => {
  expect(await refusal(agent, { [path]: text })).toMatch(new RegExp(`cannot be held to read-only.*${path}`));
  expect(await refusal(agent, { [path]: text }, { write: true })).toBeUndefined();
});

test.each([
  ['claude', 'system/ClaudeCode/managed-settings.json', '{"hooks": {}, "permissions": {"deny": ["Edit(.git/hooks)"]}}'],
  ['codex', 'system/OpenAI/Codex/requirements.toml', '# hooks = true\nallow_managed_hooks_only = true\nhooks = false'],
  ['gemini', 'system/gemini-cli/settings.json', '{"general": {"enableAutoUpdate": false}}'],
])('%s is not refused for a managed setting that runs nothing', async (agent, path, text) => {
  expect(await refusal(agent, { [path]: text })).toBeUndefined();
});

test('hooks in the registry count, and so does a switch that outranks the user', async () => {
  expect(await refusal('copilot', {}, { registry: `Policy REG_SZ ${HOOKS}` })).toContain('HKLM');
  const off = { 'home/.gemini/settings.json': HOOKS.replace('{', '{"hooksConfig": {"enabled": false},') };
  expect(await refusal('gemini', off)).toBeUndefined();
  const on = { 'system/gemini-cli/settings.json': '{"hooksConfig": {"enabled": true}}' };
  expect(await refusal('gemini', { ...off, ...on })).toContain('.gemini/settings.json');
});

test('Copilot CLI is refused in the versions that run hooks from config.json', async () => {
  const inVersion = (version) => refusal('copilot', { 'home/.copilot/config.json': '{}' }, { version });
  for (const old of ['GitHub Copilot CLI 1.0.92.', '1.0.9', '']) expect(await inVersion(old)).toContain('Update it');
  for (const recent of ['1.0.93', 'GitHub Copilot CLI 1.0.102.']) expect(await inVersion(recent)).toBeUndefined();
});

test("OpenCode is refused where a policy cannot keep the user's code out", async () => {
  const plugin = { 'home/.config/opencode/plugins/mine.js': '' };
  expect(await refusal('opencode', plugin)).toBeUndefined();
  expect(await refusal('opencode', {}, { version: '2.0.1' })).toBeUndefined();
  for (const version of ['1.19.5', '2.0.1'])
    expect(await refusal('opencode', plugin, { version })).toContain('opencode/plugins');
  expect(await refusal('opencode', { ...plugin, 'system/opencode/opencode.jsonc': ALLOWS })).toContain('plugins');
  const tool = { 'home/.config/opencode/tools/mine.js': '' };
  expect(await refusal('opencode', tool, { version: '1.19.5' })).toContain('opencode/tools');
});
