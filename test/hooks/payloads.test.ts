// These agents cannot be run here. Their payloads are written from descriptions of them.
import { expect, test } from 'vitest';
import { send, shop, viaCli } from './support.ts';

test('Antigravity is given the brief and the recalled records again at every call of the model', () => {
  const workspace = shop({ '.mixai/decisions/cents.md': '# Keep prices in integer cents\n' });
  const call = (invocationNum, lastUserInput = 'Go on', conversationId = 'a') =>
    viaCli(workspace, ['antigravity'], { conversationId, invocationNum, lastUserInput }).injectSteps?.[0]
      .ephemeralMessage;
  const brief = call(0);
  expect(brief).toContain('Keep prices in integer cents');
  expect([call(1), call(1, 'Go on', 'another')]).toEqual([brief, undefined]);

  workspace.write({ '.mixai/decisions/redis.md': '# Sessions expire in Redis\n' });
  const both = call(0, 'Why do sessions expire in Redis?');
  expect(both.split(brief)).toEqual(['', expect.stringContaining('Sessions expire in Redis')]);
  expect(call(2, 'Why do sessions expire in Redis?')).toBe(both);
  expect(viaCli(workspace, ['antigravity'], { conversationId: 'a', terminationReason: 'done' })).toEqual({});
  expect(workspace.json(['export']).userTurns.filter((turn) => turn.includes('Redis'))).toHaveLength(1);
});

test("each file of VS Code's multiple replacement brings up its records", async () => {
  const workspace = shop({ 'src/tax.js': '' });
  workspace.json(['memory', 'add', 'Tax comes last', '--type', 'constraint', '--file', 'src/tax.js']);
  const replacements = ['src/cart.js', 'src/tax.js'].map((name) => ({ filePath: workspace.path(name) }));
  const payload = { session_id: 'a', tool_name: 'multi_replace_string_in_file', tool_input: { replacements } };
  expect((await send(workspace, 'vscode', payload, { name: 'PostToolUse' })).context).toContain('Tax comes last');
});

test("the exit code of Devin's command is the last one in its text", async () => {
  const workspace = shop();
  await send(workspace, 'windsurf', { prompt: 'Fix the build' }, { name: 'UserPromptSubmit' });
  const outputs = { 'make build': 'Exit code: 0\n\nExit code: 2', 'npm test': 'Exit code: 1\n\nExit code: 0' };
  for (const [command, output] of Object.entries(outputs)) {
    const payload = { tool_name: 'exec', tool_input: { command }, tool_response: { success: true, output } };
    await send(workspace, 'windsurf', payload, { name: 'PostToolUse' });
  }
  expect(workspace.json(['export']).failingChecks).toEqual(['make build']);
});
