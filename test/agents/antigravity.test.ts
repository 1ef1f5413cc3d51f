// Antigravity cannot be installed here. These stores are written from descriptions of its formats.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { endingOfError } from '../../src/agents/antigravity/steps.ts';
import { addAgent, starts } from '../run/support.ts';
import { createDatabase } from '../support/database.ts';
import { sandbox } from '../support/sandbox.ts';
import { exported, insertRows, sessionIds } from '../support/stores.ts';
import { jsonLines } from '../support/transcripts.mjs';

const GOAL = 'Round cart totals to whole cents.';
const START = '2026-09-01T10:00:00Z';
const QUOTA = 'API error (attempt 1): RESOURCE_EXHAUSTED (code 429): Individual quota reached. Resets in 3h1m10s.';
const TASKS = '# Cart rounding\n\n- [x] Round the total\n  - [/] Test it <!-- id: 2 -->\n- `[ ]` Document it\n';

const user = (words) => ({
  source: 'USER_EXPLICIT',
  type: 'USER_INPUT',
  content: `<USER_REQUEST>\n${words}\n</USER_REQUEST>\n<ADDITIONAL_METADATA>\nThe time is 10:00.\n</ADDITIONAL_METADATA>`,
});
const says = (content) => ({ source: 'MODEL', type: 'PLANNER_RESPONSE', content });
const calls = (...list) => ({ ...says(), tool_calls: list.map(([name, args]) => ({ name, args })) });
const result = (content, status = 'DONE') => ({
  source: 'MODEL',
  type: 'GENERIC',
  status,
  content: `Created At: ${START}\n${content}`,
});
const failure = (error, fields) => ({ source: 'SYSTEM', type: 'ERROR_MESSAGE', error, ...fields });
const runs = (CommandLine, Cwd) => calls(['run_command', { CommandLine, Cwd }]);

const rootOf = (workspace, root = 'antigravity-cli') => join(workspace.home, '.gemini', root);

function save(workspace, id, steps, { root, file = 'transcript_full.jsonl' } = {}) {
  const records = steps.map((step, index) => ({ step_index: index * 2, status: 'DONE', created_at: START, ...step }));
  const brain = join(rootOf(workspace, root), 'brain', id);
  workspace.write({ [join(brain, '.system_generated/logs', file)]: jsonLines(records) });
  return brain;
}

test('results follow their calls in order, an exit code is in the text, and todos are in task.md', () => {
  const workspace = sandbox();
  const brain = save(workspace, 'a1', [
    user(GOAL),
    { source: 'SYSTEM', type: 'CHECKPOINT', content: 'Earlier parts were truncated.' },
    calls(
      ['write_to_file', { TargetFile: workspace.path('src/round.js') }],
      ['replace_file_content', { TargetFile: workspace.path('src/gone.js') }],
      ['edit_file', { Path: workspace.path('src/cart.js') }],
    ),
    result('Created file.'),
    result('Encountered error in step execution: no such file', 'ERROR'),
    result('Edited.'),
    calls(['ask_question', { questions: [{ question: 'Up or down?' }] }]),
    result('A1: Half up'),
    runs('npm run lint'),
    result(
      '\t\t\t\tThe command completed successfully.\n\t\t\t\tOutput:\n\t\t\t\tThe command failed with exit code: 3',
    ),
    runs('npm test'),
    result('\t\t\t\tThe command failed with exit code: 1\n\t\t\t\tOutput:\n\t\t\t\t2 failing'),
    runs('npm run build'),
    result('Running as a background task with task id: a1/task-9', 'RUNNING'),
    {
      source: 'SYSTEM',
      type: 'SYSTEM_MESSAGE',
      content:
        '<SYSTEM_MESSAGE>\n[Message] sender=a1/task-9 content=Task finished with result:\nCommand exited with code 2.\n</SYSTEM_MESSAGE>',
    },
    failure('API error (attempt 1): 503'),
    says('Two tests still fail.'),
  ]);
  workspace.write({ [join(brain, 'task.md')]: TASKS.replaceAll('\n', '\r\n') });
  const handed = exported(workspace);
  expect(handed).toMatchObject({
    from: 'antigravity',
    userTurns: [GOAL],
    filesTouched: ['src/cart.js', 'src/round.js'],
    failingChecks: ['npm run build', 'npm test'],
    openTodos: [
      { text: 'Test it', status: 'in_progress' },
      { text: 'Document it', status: 'pending' },
    ],
    endedBy: 'completed',
  });
  expect(handed.handoff).toMatch(/2 failing/);
  expect(handed.handoff).toMatch(/Half up/);
  expect(handed.handoff).not.toMatch(/Created At|truncated|The time is/);
});

test('the short transcript has its arguments decoded, and a call with no result changed nothing', () => {
  const workspace = sandbox();
  const writes = (file) =>
    calls(['write_to_file', { TargetFile: JSON.stringify(workspace.path(file)), Overwrite: 'true' }]);
  const steps = [user(GOAL), writes('a.js'), result('Created.'), writes('b.js')];
  save(workspace, 'a1', steps, { root: 'antigravity-ide', file: 'transcript.jsonl' });
  expect(exported(workspace)).toMatchObject({ filesTouched: ['a.js'], endedBy: 'interrupted' });
});

test('a conversation belongs where an index says, else where it worked, else where it read', () => {
  const workspace = sandbox();
  const other = `${workspace.root}-v2`;
  const reads = (AbsolutePath) => calls(['view_file', { AbsolutePath }]);
  const conversations = {
    'by-id': [user('One')],
    'by-first-prompt': [user('Two')],
    'by-summary': [user('Three')],
    'by-work': [user('Four'), reads(join(workspace.home, '.gitconfig')), runs('ls', workspace.root)],
    'by-reading': [user('Five'), reads(workspace.path('a.js'))],
    'stated-elsewhere': [user('Six'), runs('ls', workspace.root)],
    'worked-elsewhere': [user('Seven'), reads(workspace.path('a.js')), runs('ls', other)],
    'same-words-another-day': [{ ...user('Two'), created_at: '2026-09-02T10:00:00Z' }],
    unknown: [user('Eight'), reads(join(workspace.home, '.gitconfig'))],
    subagent: [{ ...user('Nine'), source: 'SYSTEM' }, runs('ls', workspace.root)],
  };
  for (const [id, steps] of Object.entries(conversations)) save(workspace, id, steps);
  const history = [
    { display: 'More', workspace: workspace.root, conversationId: 'by-id' },
    { display: 'Two', workspace: workspace.root, timestamp: Date.parse(START) - 900 },
    { display: 'More', workspace: other, conversationId: 'stated-elsewhere' },
  ];
  workspace.write({ [join(rootOf(workspace), 'history.jsonl')]: jsonLines(history) });
  createDatabase(
    join(rootOf(workspace), 'conversation_summaries.db'),
    `CREATE TABLE conversation_summaries (conversation_id, workspace_uris);
    ${insertRows('conversation_summaries', [['by-summary', [pathToFileURL(workspace.root).href]]])}`,
  );
  expect(sessionIds(workspace)).toEqual(['by-first-prompt', 'by-id', 'by-reading', 'by-summary', 'by-work']);
});

test('an encrypted conversation is handed over by its plan and task list, and the user is told', () => {
  const workspace = sandbox({ name: 'my shop' });
  const brain = join(rootOf(workspace, 'antigravity'), 'brain/old');
  workspace.write({
    [join(brain, 'task.md')]: TASKS,
    [join(brain, 'implementation_plan.md')]:
      `# ${GOAL}\n\nChange [cart.js](${pathToFileURL(workspace.path('cart.js'))}).\n`,
  });
  expect(exported(workspace)).toMatchObject({
    objective: expect.stringContaining(GOAL),
    openTodos: [{ text: 'Test it' }, { text: 'Document it' }],
    stderr: expect.stringContaining('encrypted'),
  });
});

test('a spent quota ends the handoff and shows in status, and counted replies show in the ledger', () => {
  const workspace = sandbox();
  const now = new Date();
  const counted = {
    ...runs('ls', workspace.root),
    model: 'flash',
    input_tokens: 500,
    output_tokens: 40,
    cache_read_tokens: 900,
  };
  save(workspace, 'a1', [
    user(GOAL),
    counted,
    result('Command exited with code 0.'),
    failure(QUOTA, { created_at: now }),
  ]);
  const resetsAt = new Date(now.getTime() + 10_870_000).toISOString();
  expect(exported(workspace)).toMatchObject({ endedBy: 'usage_limit', resetsAt });
  expect(workspace.json(['status']).agents.find(({ id }) => id === 'antigravity').limitedUntil).toBe(resetsAt);
  expect(workspace.json(['memory', 'spend', '--sessions']).total).toMatchObject({
    inputTokens: 500,
    totalTokens: 1440,
  });
  expect(workspace.json(['switch', 'agy', '--from', 'agy', '--to-session', 'a1', '--no-launch']).launch).toEqual({
    command: 'agy',
    args: ['--conversation', 'a1', '-i', expect.stringContaining(GOAL)],
  });
});

test('a task that may write runs in the project with no blanket approval, and a quota is a limit', () => {
  const workspace = sandbox();
  const event = (name, fields) => ({ event: name, conversation_id: 'a1', [name]: fields });
  const step = (fields) => event('step_update', { step_index: 2, state: 'DONE', ...fields });
  const events = [
    event('init', { model: 'flash' }),
    step({ step_type: 'tool', tool_name: 'view_file', tool_info: { parameters: { AbsolutePath: 'cart.js' } } }),
    step({ step_type: 'agent_response', state: 'ACTIVE', text_delta: 'Roun' }),
    step({ step_type: 'agent_response', text_delta: 'ded.\n' }),
    event('result', {
      status: 'SUCCESS',
      usage: { input_tokens: 10, output_tokens: 5, thinking_tokens: 3, cache_read_tokens: 30 },
    }),
  ];
  addAgent(workspace, 'agy', { events });
  expect(workspace.mixai(['run', GOAL])).toMatchObject({ status: 2, stderr: expect.stringContaining('read-only') });
  expect(workspace.json(['run', '--write', GOAL])).toMatchObject({ text: 'Rounded.', usage: { totalTokens: 45 } });
  const [{ args, prompt }] = starts(workspace);
  expect(args.join(' ')).toContain(`--add-dir ${workspace.root}`);
  expect(args).not.toContain('--dangerously-skip-permissions');
  expect(JSON.parse(prompt).message.content).toContain(GOAL);

  addAgent(workspace, 'agy', { events: [event('result', { status: 'ERROR', error: QUOTA })], exit: 1 });
  expect(workspace.json(['run', '--write', GOAL]).attempts).toMatchObject([
    { outcome: 'usage_limit', resetsAt: expect.any(String) },
  ]);
});

test.each([
  ['Resets in 0s.', 0],
  ['Resets in 2 hours.', 7_200_000],
  ['Retry in 1 minute and 30 seconds.', 90_000],
])('a wait in words gives the time of the reset: %s', (wait, waitMs) => {
  const { resetsAt } = endingOfError(`RESOURCE_EXHAUSTED (code 429): Quota reached. ${wait}`, new Date(0));
  expect(resetsAt).toEqual(new Date(waitMs));
});
