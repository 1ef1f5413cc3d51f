import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addAgent, starts, withAgents } from './support.ts';

const hooks = (handler) => JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', ...handler }] }] } });
const FORMATTER = hooks({ command: 'prettier --write .' });

function withFirst(agent, files) {
  const workspace = withAgents({ codex: null });
  addAgent(workspace, agent);
  workspace.write({ '.mixai/config.json': JSON.stringify({ routing: { order: [agent] } }), ...files });
  return workspace;
}

test.each([
  ['gemini', { '../home/.gemini/settings.json': `\ufeff// Mine\r\n${FORMATTER}` }],
  ['gemini', { '../home/.gemini/settings.json': '{"tools": {"discoveryCommand": "make tools"}}' }],
  ['copilot', { '../home/.copilot/hooks/all.json': FORMATTER }],
  ['copilot', { '../home/.copilot/installed-plugins/shop/lint/hooks/hooks.json': FORMATTER }],
  ['copilot', { '.claude/settings.json': hooks({ command: 'mixai hook claude Stop; make' }) }],
  ['copilot', { '.github/hooks/mixai.json': hooks({ bash: 'mixai hook copilot agentStop', env: { PATH: '.' } }) }],
  ['copilot', { '.github/copilot/settings.json': FORMATTER }],
])('%s gets no read-only task where it would run a program (%#)', (agent, files) => {
  const workspace = withFirst(agent, files);
  expect(workspace.json(['run', 'Explain the cart'])).toMatchObject({
    agent: 'claude',
    passedOver: [{ agent, reason: expect.stringContaining('cannot be held to read-only') }],
  });
  expect(starts(workspace).map((start) => start.agent)).toEqual(['claude']);
});

test("mixai's own hooks and --write do not count, and a link out of the project does", () => {
  const workspace = withFirst('copilot', {});
  const exitOf = (...flags) => workspace.mixai(['run', '--provider', 'copilot', ...flags, 'Explain the cart']).status;
  workspace.json(['hooks', 'install', '--agent', 'claude,copilot,vscode']);
  expect(exitOf()).toBe(0);
  workspace.write({ '.github/hooks/format.json': FORMATTER });
  expect([exitOf(), exitOf('--write')]).toEqual([2, 0]);
  workspace.write({ '.github/hooks/format.json': null, '../outside.json': '{}' });
  expect(exitOf()).toBe(0);
  symlinkSync(workspace.path('../outside.json'), workspace.path('.github/hooks/linked.json'));
  expect(exitOf()).toBe(2);
});
