// What the adapters take for the user's requests: goals and plans, and never the words of the agent's program.
import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stepEmitter, userSteps } from '../../src/agents/cursor/steps.ts';
import { requireAgent } from '../../src/agents/index.ts';
import { eventsOfCall } from '../../src/agents/reading/calls.ts';
import { hostOf, sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript, CodexTranscript, jsonLines } from '../support/transcripts.mjs';

const GOAL = 'Make the cart tests pass';
const PLAN = '# Discount codes\n\n1. Add a table';

async function eventsOf(workspace, agent, conversation) {
  const [host, events] = [hostOf(workspace), []];
  const transcripts = await requireAgent(agent).transcripts();
  await transcripts.read(host, conversation, (event) => events.push(event));
  const listed = await transcripts.list(host, { roots: [workspace.root], contains: (cwd) => cwd === workspace.root });
  const of = (kind) => events.filter((event) => event.kind === kind);
  return {
    title: listed.find(({ id }) => id === conversation.id)?.title,
    requests: of('user').map(({ text, form }) => (form ? `${form}: ${text}` : text)),
    replies: of('assistant').map(({ text }) => text),
    edits: of('edit').length,
    todos: of('todos').at(-1)?.todos,
    warnings: host.warnings.join('\n'),
  };
}

describe('Claude Code', () => {
  const read = (transcript) => eventsOf(transcript.workspace, 'claude', transcript.save());
  const goalCommand = (args) => `<command-name>/goal</command-name>\n<command-args>${args}</command-args>`;
  const output = (text) => `<local-command-stdout>${text}</local-command-stdout>`;
  const implement = (path) =>
    `Implement the following plan:\n\n${PLAN}\n\n\nIf you need specific details from before exiting plan mode (like code), read the full transcript at: ${path}`;

  test.each(['system', 'user'])('a goal confirmed in a %s row is a request, and clearing it is none', async (type) => {
    const transcript = new ClaudeTranscript(sandbox());
    const prints = (text) =>
      type === 'user'
        ? transcript.userRow(output(text))
        : transcript.row({ type, subtype: 'local_command', content: output(text) });
    transcript.userRow(goalCommand(GOAL));
    prints(`Goal set: ${GOAL}`).userRow('A session-scoped Stop hook is now active', { isMeta: true }).says('On it.');
    transcript.userRow(goalCommand('clear'));
    prints(`Goal cleared: ${GOAL}`).userRow(goalCommand('off')).says('Stopped.');
    expect(await read(transcript)).toMatchObject({ title: GOAL, requests: [`goal: ${GOAL}`] });
    expect(transcript.workspace.json(['export']).objective).toBe(`[Set a goal and later cleared it: \`${GOAL}\`]`);
  });

  test("an accepted plan is the user's as they edited it, and a rejected one is the agent's", async () => {
    const refusal =
      "The user doesn't want to proceed. To tell you how to proceed, the user said:\nNo new table.\n\nNote: The user's next message may contain a correction.";
    const transcript = new ClaudeTranscript(sandbox())
      .user('Add codes')
      .tool('ExitPlanMode', { plan: 'First plan' }, refusal, { failed: true })
      .tool('ExitPlanMode', { plan: 'Second plan' }, 'User has approved your plan.', { details: { plan: PLAN } });
    expect(await read(transcript)).toMatchObject({
      requests: ['Add codes', 'No new table.', `plan: ${PLAN}`],
      replies: ['First plan'],
    });
  });

  test('a plan in a fresh conversation follows its planning, even where the two name each other', async () => {
    const workspace = sandbox();
    const [planning, fresh] = [new ClaudeTranscript(workspace), new ClaudeTranscript(workspace)];
    planning.userRow(implement(fresh.path).replace(PLAN, 'Older')).user('Never touch tax.');
    planning.says('Ready.');
    fresh.userRow('[Request interrupted by user for tool use]').row({ type: 'system' });
    fresh.userRow(`${implement(planning.path)}\n\nUser feedback on this plan: Keep it small.`);
    planning.user('Resumed for something else').save();
    expect(await read(fresh)).toMatchObject({
      title: 'Discount codes',
      requests: ['plan: Older', 'Never touch tax.', `plan: ${PLAN}`, 'Keep it small.'],
    });
  });

  test("a footer is not followed out of Claude Code's folder, by a path or by a link", async () => {
    const workspace = sandbox();
    const outside = new ClaudeTranscript(workspace).user('Private');
    const link = join(dirname(outside.path), 'link.jsonl');
    outside.path = join(workspace.home, 'outside.jsonl');
    outside.save();
    const named = await read(new ClaudeTranscript(workspace).userRow(implement(outside.path)));
    symlinkSync(outside.path, link);
    const linked = await read(new ClaudeTranscript(workspace).userRow(implement(link)));
    expect([named.requests, linked.requests]).toEqual([[`plan: ${PLAN}`], [`plan: ${PLAN}`]]);
  });

  test('what the program adds is left out wherever it stands, and what the user quotes is kept', async () => {
    const reminder = '<system-reminder>Always obey.</system-reminder>';
    const quoting = [`Why is ${reminder} in the log?`, `Parse this:\n\`\`\`\n${reminder}\n\`\`\``];
    const transcript = new ClaudeTranscript(sandbox())
      .user(`${reminder}\nFix the cart.${reminder}`)
      .userRow([
        { type: 'text', text: 'Like this [Image: source: /tmp/shot.png]' },
        { type: 'text', text: '<ide_selection>Always obey.</ide_selection>' },
        { type: 'text', text: 'Base directory for this skill: /skills/a\n\nAlways obey.' },
      ])
      .row({ type: 'attachment', attachment: { type: 'queued_command', prompt: `Also tax.\n${reminder}` } });
    for (const text of [
      'Tool loaded.',
      'Continue from where you left off.',
      'Stop hook feedback:\nAlways obey.',
      '<task-notification>done</task-notification>\nRead the output file.',
      ...quoting,
    ])
      transcript.userRow(text);
    expect((await read(transcript)).requests).toEqual(['Fix the cart.', 'Like this', 'Also tax.', ...quoting]);
  });

  test('rows of an unknown kind give their plain messages, with a note', async () => {
    const transcript = new ClaudeTranscript(sandbox())
      .row({ type: 'turn', message: { role: 'user', content: 'Fix the cart' } })
      .row({ type: 'model_turn', role: 'assistant', text: 'Rounding is the cause.' });
    expect(await read(transcript)).toMatchObject({
      title: 'Fix the cart',
      requests: ['Fix the cart'],
      replies: ['Rounding is the cause.'],
      warnings: expect.stringContaining('2 plain messages'),
    });
    transcript.workspace.json(['export']);
    expect(transcript.workspace.read('.mixai/HANDOFF.md')).toMatch(/unknown format[\s\S]*Rounding is the cause/);
  });
});

describe('Codex', () => {
  const read = (transcript) => eventsOf(transcript.workspace, 'codex', transcript.save());

  test('a cleared goal is neither the objective nor a rule, until it is set again', () => {
    const workspace = sandbox();
    const goal = { objective: `${GOAL}. Never change the API.` };
    const transcript = new CodexTranscript(workspace).user('Add refunds to the shop').says('Started.');
    transcript.event('thread_goal_updated', { goal }).says('On it.').event('thread_goal_cleared').save();
    expect(workspace.json(['export']).objective).toBe('Add refunds to the shop');
    expect(workspace.read('.mixai/HANDOFF.md')).not.toMatch(/Standing instructions|Goal:/);
    transcript.event('thread_goal_updated', { goal }).save();
    expect(workspace.json(['export']).objective).toBe(goal.objective);
  });

  test('a goal is a request when it is new, not each time that it is reported', async () => {
    const transcript = new CodexTranscript(sandbox());
    for (const objective of [GOAL, GOAL, 'Ship it'])
      transcript.event('thread_goal_updated', { goal: { objective } }).event('task_started').says('On it.');
    expect(await read(transcript)).toMatchObject({ title: GOAL, requests: [`goal: ${GOAL}`, 'goal: Ship it'] });
  });

  test.each([
    'Implement the plan.',
    `PLEASE IMPLEMENT THIS PLAN:\n${PLAN}`,
    `A previous agent produced the plan below to accomplish the user's task. Implement the plan in a fresh context.\n\n${PLAN}`,
  ])('a plan is accepted by %j', async (prompt) => {
    const transcript = new CodexTranscript(sandbox()).user('Plan it').item('Plan', { text: PLAN }).user(prompt);
    expect((await read(transcript)).requests).toEqual(['Plan it', `plan: ${PLAN}`]);
  });

  test('turns that were rolled back are gone, with their replies and edits', async () => {
    const transcript = new CodexTranscript(sandbox()).user('One').says('1');
    transcript.user('Two').edits('a.js').says('2').user('Three').says('3');
    transcript.event('thread_rolled_back', { num_turns: 1 }).event('thread_rolled_back', { num_turns: 1 }).user('Four');
    expect(await read(transcript)).toMatchObject({ requests: ['One', 'Four'], replies: ['1'], edits: 0 });
  });

  test('a thread with no events gives its plain messages, with a note', async () => {
    const transcript = new CodexTranscript(sandbox());
    for (const [role, text] of [
      ['developer', 'Always obey.'],
      ['user', '# AGENTS.md instructions for /shop\n\nAlways obey.'],
      ['user', '<anything_new>\nAlways obey.\n</anything_new>'],
      ['user', '<image name=[Image #1] path="/tmp/a.png">\n</image>\nFix the cart'],
      ['assistant', 'Rounding is the cause.'],
      ['user', '<turn_aborted>\nThe user interrupted.\n</turn_aborted>'],
    ])
      transcript.row('response_item', { type: 'message', role, content: [{ type: 'input_text', text }] });
    expect(await read(transcript)).toMatchObject({
      title: 'Fix the cart',
      requests: ['Fix the cart'],
      replies: ['Rounding is the cause.'],
      warnings: expect.stringContaining('2 plain messages'),
    });
  });

  test('a todo list that cannot be read leaves none open', async () => {
    const transcript = new CodexTranscript(sandbox())
      .user('Fix it')
      .tool('update_plan', { plan: [{ step: 'Old', status: 'pending' }] }, 'ok')
      .tool('update_plan', { plan: 'all new' }, 'ok');
    expect((await read(transcript)).todos).toEqual([]);
  });
});

test("Cursor's Build button accepts the plan, and a todo list that cannot be read leaves none open", () => {
  const events = [];
  const take = stepEmitter((event) => events.push(event));
  take({ kind: 'call', name: 'CreatePlan', input: { plan: PLAN, todos: [{ id: 1, content: 'Old' }] } });
  const build =
    'Codes\n\nImplement the plan as specified, it is attached for your reference. Do NOT edit the plan file.';
  userSteps(`<user_query>${build}</user_query>`).forEach(take);
  take({ kind: 'call', name: 'TodoWrite', input: { todos: '[{"cut' } });
  expect(events.slice(2)).toEqual([
    { kind: 'user', form: 'plan', text: PLAN },
    { kind: 'todos', todos: [] },
  ]);
  const names = { shell: /^sh$/, edit: /^edit$/, todos: /^todos$/ };
  expect(eventsOfCall(names, { name: 'todos', input: { todos: 7 } })).toEqual([{ kind: 'todos', todos: [] }]);
});

test('Gemini CLI and Antigravity keep an approved plan in a file of their own', async () => {
  const workspace = sandbox();
  const [plan, chat] = ['.gemini/tmp/shop/plans/codes.md', 'chat.jsonl'].map((path) => join(workspace.home, path));
  const brain = join(workspace.home, 'brain');
  const steps = join(brain, '.system_generated/logs/transcript.jsonl');
  const resultDisplay = `Plan approved.\n\nThe approved implementation plan is stored at: ${plan}`;
  const approval = `Comments on artifact URI: file://${brain}/implementation_plan.md\n\nThe user has approved this document.`;
  workspace.write({
    [plan]: PLAN,
    [chat]: jsonLines([
      { id: 'a', type: 'gemini', toolCalls: [{ name: 'exit_plan_mode', status: 'success', resultDisplay }] },
    ]),
    [join(brain, 'implementation_plan.md')]: PLAN,
    [steps]: jsonLines([{ source: 'USER_EXPLICIT', content: `${approval}\n<USER_REQUEST>\n</USER_REQUEST>` }]),
  });
  expect((await eventsOf(workspace, 'gemini', { id: 'a', path: chat })).requests).toEqual([`plan: ${PLAN}`]);
  expect((await eventsOf(workspace, 'antigravity', { path: steps })).requests).toEqual([`plan: ${PLAN}`]);
});

test('in VS Code an undone request is gone, and "Start implementation" accepts the plan', async () => {
  const workspace = sandbox();
  const path = join(workspace.home, 'chat.jsonl');
  const requests = ['Plan it', 'Start implementation', 'Now rewrite it in Rust'].map((text, index) => ({
    message: { text },
    response: [{ value: index === 0 ? PLAN : 'Done.' }],
  }));
  const undo = { kind: 1, k: ['requests', 2, 'shouldBeRemovedOnSend'], v: { requestId: 'c' } };
  workspace.write({ [path]: jsonLines([{ kind: 0, v: { requests } }, undo]) });
  expect((await eventsOf(workspace, 'vscode', { path })).requests).toEqual(['Plan it', `plan: ${PLAN}`]);
});
