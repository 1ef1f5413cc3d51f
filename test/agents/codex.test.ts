import { randomUUID } from 'node:crypto';
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { planInSource } from '../../src/agents/codex/plan-source.ts';
import { sandbox } from '../support/sandbox.ts';
import { CodexTranscript, codexFile, installCapture } from '../support/transcripts.mjs';
import { CHECKOUT } from '../support/workspace.mjs';

const GOAL = 'Add discount codes to the cart.';

/** A valid zstd file of one uncompressed block, since Node 20 cannot compress. */
function zstdFrame(text) {
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, 0, 0, 0]);
  header.writeUIntLE((Buffer.byteLength(text) << 3) | 1, 6, 3);
  return Buffer.concat([header, Buffer.from(text)]);
}

describe('captures of the real agent', () => {
  test('a compacted thread in code mode keeps its prompts, plan, edits and failing test', () => {
    const workspace = sandbox();
    installCapture(workspace, 'codex', 'compacted');
    const { stdout, stderr } = workspace.mixai(['export', '--json']);
    const first = 'Add discount codes to the cart. SAVE10 takes 10% off. Do not add any dependencies.';
    expect(JSON.parse(stdout)).toMatchObject({
      objective: 'Carry on with the README.',
      userTurns: [first, 'Now add the tests for it.', 'Carry on with the README.'],
      filesTouched: ['src/cart.js', 'src/discount.js', 'test/discount.test.js'],
      openTodos: [
        { text: 'Add tests for discounts', status: 'in_progress' },
        { text: 'Document codes in the README', status: 'pending' },
      ],
      failingChecks: ['npm test'],
      endedBy: 'completed',
    });
    expect(stderr).not.toContain('Skipped');
  });

  test('a usage limit takes its reset time from the report before it', () => {
    const workspace = sandbox();
    installCapture(workspace, 'codex', 'usage-limit');
    expect(workspace.json(['export'])).toMatchObject({
      endedBy: 'usage_limit',
      resetsAt: '2026-12-25T11:47:41.000Z',
      filesTouched: ['src/shipping.js'],
      openTodos: [{ status: 'in_progress' }, { status: 'pending' }],
    });
  });

  test('a compressed thread is listed and read', () => {
    const workspace = sandbox();
    const packed = readFileSync(join(CHECKOUT, 'test/fixtures/codex/usage-limit.jsonl.zst'));
    // The capture's folder is inside the compressed bytes, so it is reached as the base of a fork in this project.
    workspace.write({ [`${codexFile(workspace, 'base-id')}.zst`]: packed });
    const meta = { history_base: { thread_id: 'base-id', end_ordinal_exclusive: 28 } };
    new CodexTranscript(workspace, { meta }).user('Also log it.').save();
    expect(workspace.json(['export']).userTurns).toEqual(['Make shipping free from 50 euros.', 'Also log it.']);

    const stored = new CodexTranscript(workspace).user(GOAL);
    stored.path += '.zst';
    stored.save(zstdFrame);
    expect(workspace.json(['export'])).toMatchObject({ session: stored.id, userTurns: [GOAL] });
  });
});

test("only the user's words are the user's turns, in both forms, without the IDE's context", () => {
  const workspace = sandbox();
  new CodexTranscript(workspace)
    .row('response_item', {
      type: 'message',
      role: 'user',
      content: [{ text: '# AGENTS.md instructions\nNever quote me.' }],
    })
    .user(`# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\n${GOAL}`)
    .item('CommandExecution', { command: ['ls'], source: 'user_shell', exit_code: 0 })
    .row('response_item', { type: 'agent_message', content: [{ text: 'mail' }] })
    .row('compacted', {
      message: 'Another language model started\nSummary',
      replacement_history: [{ role: 'user', content: [{ text: GOAL }] }],
    })
    .event('user_message', { message: 'the older form' })
    .save();
  expect(workspace.json(['export']).userTurns).toEqual([GOAL, 'the older form']);
});

describe('history', () => {
  test('follows two rewinds into an archived base, as one conversation', () => {
    const workspace = sandbox();
    const first = new CodexTranscript(workspace).user(GOAL).says('Done.');
    const second = new CodexTranscript(workspace, { id: first.id, segment: randomUUID(), meta: first.asBase() })
      .user('Also log it.')
      .says('Done.');
    const third = new CodexTranscript(workspace, { id: first.id, segment: randomUUID(), meta: second.asBase() }).user(
      'And test it.',
    );
    second.user('Rewound second').save();
    third.save();
    first.user('Rewound first').edits('rewound.js').save();
    const archived = join(workspace.home, '.codex/archived_sessions', basename(first.path));
    workspace.write({ [archived]: '' });
    renameSync(first.path, archived);
    expect(workspace.json(['sessions']).sessions).toMatchObject([{ id: first.id, title: GOAL }]);
    expect(workspace.json(['export'])).toMatchObject({
      userTurns: [GOAL, 'Also log it.', 'And test it.'],
      filesTouched: [],
    });
  });

  test('of a fork starts in its base, and goes on without it when that is gone', () => {
    const workspace = sandbox();
    const base = new CodexTranscript(workspace).user(GOAL).says('Done.');
    const fork = new CodexTranscript(workspace, { meta: base.asBase() }).user('Also log it.');
    base.user('Only in the base').save();
    fork.save();
    expect(workspace.json(['export', '--session', fork.id]).userTurns).toEqual([GOAL, 'Also log it.']);
    rmSync(base.path);
    const { stdout, stderr } = workspace.mixai(['export', '--json']);
    expect(JSON.parse(stdout).userTurns).toEqual(['Also log it.']);
    expect(stderr).toContain('which is gone');
  });

  test("takes a subagent's edits, and never lists it", () => {
    const workspace = sandbox();
    const parent = new CodexTranscript(workspace).user(GOAL).says('Delegated.').save();
    const meta = { thread_source: 'subagent', session_id: parent.id, subagent_history_start_ordinal: 2 };
    new CodexTranscript(workspace, { meta })
      .edits('inherited.js')
      .user('Never do this.')
      .edits('by-subagent.js')
      .save();
    expect(workspace.json(['sessions']).sessions).toMatchObject([{ id: parent.id }]);
    expect(workspace.json(['export'])).toMatchObject({ userTurns: [GOAL], filesTouched: ['by-subagent.js'] });
  });
});

test('without items, edits and commands come from calls and their output, and a failed patch is no edit', () => {
  const workspace = sandbox();
  const patch = (line) => `*** Begin Patch\n${line}\n*** End Patch`;
  new CodexTranscript(workspace, { cwd: workspace.path('web') })
    .user(GOAL)
    .tool(
      'apply_patch',
      patch('*** Update File: a.js\n*** Move to: b.js'),
      'Exit code: 0\nOutput:\nSuccess. Updated the following files:',
    )
    .tool(
      'apply_patch',
      patch('*** Update File: failed.js'),
      'apply_patch verification failed: Failed to find expected lines',
    )
    .tool(
      'shell',
      { command: ['bash', '-lc', 'cargo test'] },
      JSON.stringify({ output: 'test a ... FAILED', metadata: { exit_code: 101 } }),
    )
    .save();
  expect(workspace.json(['export'])).toMatchObject({
    filesTouched: ['web/a.js', 'web/b.js'],
    failingChecks: ['cargo test'],
  });
});

test.each([
  ['interrupted', 'turn_aborted', { reason: 'interrupted' }],
  ['error', 'task_complete', { error: { codex_error_info: 'server_overloaded' } }],
  [
    'usage_limit',
    'task_complete',
    { error: { codex_error_info: { response_too_many_failed_attempts: { http_status_code: 429 } } } },
  ],
])('ending: %s', (endedBy, type, fields) => {
  const workspace = sandbox({ git: false });
  const rate_limits = { primary: { used_percent: 40, resets_at: 4102444800 } };
  new CodexTranscript(workspace).user(GOAL).event('token_count', { rate_limits }).event(type, fields).save();
  const result = workspace.json(['export']);
  expect([result.endedBy, result.resetsAt]).toEqual([endedBy, undefined]);
});

test('a full weekly window decides the reset time, in the handoff and in status', () => {
  const workspace = sandbox();
  const rate_limits = {
    primary: { used_percent: 100, resets_at: 4102444800 },
    secondary: { used_percent: 100, resets_at: 4102531200 },
  };
  new CodexTranscript(workspace)
    .user(GOAL)
    .event('token_count', { rate_limits })
    .event('task_complete', { error: { codex_error_info: 'usage_limit_exceeded' } })
    .save();
  expect(workspace.json(['export']).resetsAt).toBe('2100-01-02T00:00:00.000Z');
  expect(workspace.json(['status']).agents.find(({ id }) => id === 'codex')).toMatchObject({
    ready: false,
    limitedUntil: '2100-01-02T00:00:00.000Z',
  });
});

test("other projects' threads, an empty file and a damaged one are passed over", () => {
  const workspace = sandbox({ name: 'a "quoted" shop' });
  new CodexTranscript(workspace).user(GOAL).save();
  new CodexTranscript(workspace, { cwd: `${workspace.root}-old` }).user('Not ours').save();
  workspace.write({
    [codexFile(workspace, 'empty')]: '',
    [codexFile(workspace, 'bad')]: '{"type":',
    [`${codexFile(workspace, 'worse')}.zst`]: 'no zstd',
  });
  const { stdout, stderr } = workspace.mixai(['sessions', '--json']);
  expect(JSON.parse(stdout).sessions).toMatchObject([{ title: GOAL }]);
  expect(stderr.match(/Skipped/g)).toHaveLength(2);
});

test.each([
  [
    `await tools.update_plan({plan:[{status:'pending',step:'It\\'s {next}'},{"step":"Done","status":"completed"},]})`,
    ["It's {next}"],
  ],
  [
    'const plan = [{ step: `From a variable`, status: "pending" }]; await tools.update_plan({ plan });',
    ['From a variable'],
  ],
  [
    'tools.update_plan({plan:[{step:"Old",status:"pending"}]}); tools.update_plan({plan:[{step:"New",status:"pending"}]})',
    ['New'],
  ],
  ['tools.update_plan({ plan: names.map((step) => ({ step, status: (globalThis.ran = "pending") })) })', []],
  ["tools.apply_patch(\"+tools.update_plan({plan:[{step:'x',status:'pending'}]})\") // update_plan(", undefined],
])('the plan in %s is read, never run', (source, steps) => {
  expect(planInSource(source)?.map(({ text }) => text)).toEqual(steps);
  expect(globalThis.ran).toBeUndefined();
});
