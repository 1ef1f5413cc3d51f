import { describe, expect, test } from 'vitest';
import { DRIVERS, IN_EVERY_TEST } from './drivers.ts';
import { MockModel } from './mock/server.ts';
import { ANSWER, idOf, ruleFor, run, served, spent, stageWithSuccessor, TASK } from './runs.ts';

describe.each(IN_EVERY_TEST)('%s', (name) => {
  const { write } = DRIVERS[name];

  test('hands its work to the next agent when it is limited mid-edit', async ({ annotate }) => {
    const { workspace, model, successor } = await stageWithSuccessor(name);
    const edit = { text: 'Codes go in a plain object.', tools: [write(workspace, 'src/discount.js', 'new\n')] };
    model.rules = [ruleFor(name, [edit, { error: 'usage_limit' }]), ruleFor(successor, [{ text: ANSWER }])];

    const result = await run(workspace, ['--write', TASK]);
    // The budget for a failover is 15 s on a quiet machine. `--reporter=verbose` prints the time, which is not asserted.
    await annotate(`${name} to ${successor}: ${result.seconds} s`);
    expect(result, result.stderr).toMatchObject({ status: 0, agent: successor, text: ANSWER, usage: served(model) });
    expect(result.attempts.map(({ outcome }) => outcome)).toEqual(['usage_limit', 'completed']);
    expect(spent(workspace)).toMatchObject(served(model));
    const prompt = model.requests.at(-1).turns.findLast(({ text }) => text.includes('[mixai handoff')).text;
    for (const expected of [TASK, '`src/discount.js`', 'Codes go in a plain object.', 'usage limit'])
      expect(prompt).toContain(expected);

    expect(workspace.json(['export'])).toMatchObject({
      from: successor,
      objective: TASK,
      filesTouched: ['src/discount.js'],
    });
    const { agents } = workspace.json(['status']);
    expect(agents.find(({ id }) => id === idOf(name))).toMatchObject({
      ready: false,
      limitedUntil: expect.any(String),
    });
    expect((await run(workspace, ['What is left?'])).attempts).toMatchObject([{ agent: successor }]);
  });

  test.for([
    ['rate_limit', 'usage_limit'],
    ['quota', 'usage_limit'],
    ['overloaded', 'overloaded'],
    ['signed_out', 'signed_out'],
  ])('is not waited for through its retries on %s', async ([error, outcome], { annotate }) => {
    const { workspace, model, successor } = await stageWithSuccessor(name);
    model.rules = [ruleFor(name, [{ error }]), ruleFor(successor, [{ text: ANSWER }])];

    const result = await run(workspace, [TASK]);
    await annotate(`${name} on ${error}: ${result.seconds} s`);
    expect(result.attempts, result.stderr).toMatchObject([{ outcome }, { agent: successor, outcome: 'completed' }]);
    // Left alone, the vendors make up to eleven requests.
    expect(model.requests.filter(({ step }) => step.error).length).toBeLessThan(8);
    expect(workspace.git('status', '--porcelain')).toBe('');
  });

  test('is left behind when it cannot reach its model', async ({ annotate }) => {
    const { workspace, successor } = await stageWithSuccessor(name);
    const gone = await new MockModel().start();
    gone.stop();
    DRIVERS[name].configure(workspace, gone.url);

    const result = await run(workspace, [TASK]);
    await annotate(`${name} with no connection: ${result.seconds} s`);
    expect(result.attempts, result.stderr).toMatchObject([
      { outcome: 'unavailable' },
      { agent: successor, outcome: 'completed' },
    ]);
  });
});

test('a Codex that never signed in is passed over, and says so when pinned', async () => {
  const { workspace, successor } = await stageWithSuccessor('codex');
  workspace.write({ '../home/.codex/config.toml': null });
  expect(await run(workspace, [TASK])).toMatchObject({ agent: successor, passedOver: [{ agent: 'codex' }] });
  expect(await run(workspace, ['--provider', 'codex', TASK])).toMatchObject({ outcome: 'signed_out' });
});
