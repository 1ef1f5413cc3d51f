// These agents are slow to start and take no read-only run, so each conversation here checks several things.
import { describe, expect, test } from 'vitest';
import { DRIVERS } from './drivers.ts';
import { connect } from './mcp-clients.ts';
import { stage } from './stage.ts';

const TASK = 'Add discount codes to the cart. Never touch src/legacy.js.';
const ANSWER = 'Zebra coupons are in.';
const FILES = { 'AGENTS.md': 'Prices are in cents.\n', 'test/cart.test.js': 'process.exit(1);\n' };
/** What a request holds once mixai's server has answered the agent. */
const SERVERS = { kilo: 'mixai_memory_search', cline: 'mixai__memory_search' };

const run = async (workspace, name) =>
  JSON.parse(
    (await workspace.mixaiAsync(['run', '--json', '--timeout', '200', '--provider', name, '--write', TASK])).stdout,
  );

describe.each(Object.keys(SERVERS))('%s', { timeout: 240_000 }, (name) => {
  const { write, shell } = DRIVERS[name];

  async function stageWork(lastStep) {
    const scene = await stage([name, 'claude'], { files: FILES, name: 'my shop (Größe)' });
    const tools = [write(scene.workspace, 'src/discount.js', 'new\n'), shell('node --test test/cart.test.js')];
    scene.model.rules = [
      { api: DRIVERS[name].api, when: TASK, steps: [...tools.map((tool) => ({ tools: [tool] })), lastStep] },
    ];
    return scene;
  }

  test('has the server, the brief and the instructions, and its work is kept and found', async () => {
    const scene = await stageWork({ text: ANSWER });
    const { workspace, model } = scene;
    const gotcha = 'Rates are rounded twice';
    workspace.json(['memory', 'add', gotcha, '--type', 'gotcha', '--file', 'src/discount.js']);
    workspace.json(['memory', 'add', 'Keep discount codes in a plain object', '--type', 'decision']);
    workspace.json(['integrate', '--yes', '--global', '--agent', name]);
    workspace.commit('Integrate');
    const ran = await workspace.runAsync(name, [...DRIVERS[name].headless, TASK]);
    expect(ran.status, ran.stdout + ran.stderr).toBe(0);

    const sent = JSON.stringify(model.requests.findLast(({ isAside }) => !isAside).body);
    for (const text of [SERVERS[name], "This is mixai's brief", gotcha, 'Prices are in cents.'])
      expect.soft(sent.includes(text), text).toBe(true);
    const journals = () => workspace.list('.git/mixai').filter((file) => file.endsWith('.jsonl'));
    await expect
      .poll(
        () =>
          journals()
            .map((file) => workspace.read(file))
            .join(),
        { timeout: 60_000 },
      )
      .toContain(ANSWER);
    expect.soft(workspace.git('status', '--porcelain')).toBe('?? src/');
    const found = await connect(scene, 'claude')('What is in?', 'memory_search', { query: 'zebra coupons' });
    expect.soft(found).toMatch(new RegExp(`${name}-\\w+#\\d`));
    workspace.write({ '.mcp.json': null });
    const handoff = workspace.json(['export', '--from', name]);
    expect(handoff).toMatchObject({
      from: name,
      userTurns: [TASK],
      filesTouched: ['src/discount.js'],
      endedBy: 'completed',
    });
    expect(workspace.read(handoff.path)).toContain('**Failed** (exit 1): `node --test');
  });

  test.for([
    // Kilo's answer is read by OpenCode 1's code, which run.test.ts covers.
    ...(name === 'kilo' ? [] : [['completed', { text: ANSWER }, 3]]),
    ['usage_limit', { error: 'usage_limit' }, 2],
  ])('runs a task only with --write, and is %s', async ([outcome, lastStep, replies]) => {
    const { workspace } = await stageWork(lastStep);
    expect(workspace.mixai(['run', '--provider', name, TASK]).stderr).toContain('read-only');
    const result = await run(workspace, name);
    const served = { inputTokens: 700 * replies, cacheReadTokens: 300 * replies, outputTokens: 50 * replies };
    expect(result).toMatchObject({ attempts: [{ agent: name, outcome }], usage: served });
    if (lastStep.text) expect(result.text).toBe(ANSWER);
    expect(workspace.json(['memory', 'spend', '--sessions']).total).toMatchObject(served);
    const { session } = result.attempts[0];
    expect(workspace.json(['export'])).toMatchObject({ session, objective: TASK, filesTouched: ['src/discount.js'] });
  });
});
