import { expect, test } from 'vitest';
import { DRIVERS } from './drivers.ts';
import { stage } from './stage.ts';

const { write, shell } = DRIVERS.pi;

test("Pi calls mixai's server, and its conversation is searched and goes on", async () => {
  const { workspace, model, ask } = await stage(['pi'], { files: { 'README.md': '# Shop\n' } });
  workspace.json(['memory', 'add', 'Zebra rates are rounded twice', '--type', 'gotcha']);
  workspace.json(['integrate', '--yes', '--agent', 'pi']);
  workspace.json(['config', 'set', 'hooks.restore', 'false']);
  const search = {
    name: 'codemode',
    input: { code: 'return await tools.mcp__mixai__memory_search({ query: "zebra" })' },
  };
  const steps = [
    { tools: [search] },
    { text: 'Codes go in a plain object.', tools: [write(workspace, 'src/discount.js', 'exports.off = 0.1;\n')] },
    { tools: [shell('node --test test/missing.test.js')] },
    { error: 'quota' },
  ];
  model.rules = [{ when: 'Add discount codes', steps }];
  await ask('pi', 'Add discount codes to the cart. Never touch src/legacy.js.');
  expect(model.requests[1].turns.find(({ role }) => role === 'tool').text).toContain('rounded twice');

  const { sessions } = workspace.json(['sessions']);
  expect(JSON.stringify(workspace.json(['memory', 'search', 'plain object']).hits)).toContain(sessions[0].id);
  expect(workspace.json(['export'])).toMatchObject({ from: 'pi', endedBy: 'usage_limit' });

  model.rules = [];
  const back = await workspace.mixaiAsync(['switch', 'pi', '--from', 'pi', '--to-session', sessions[0].id, '--', '-p']);
  expect(back.status, back.stderr).toBe(0);
  expect(model.requests.at(-1).turns).toContainEqual({ role: 'assistant', text: 'Codes go in a plain object.' });
  expect(workspace.json(['sessions']).sessions).toHaveLength(1);
});
