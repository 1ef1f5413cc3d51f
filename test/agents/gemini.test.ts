import { createHash } from 'node:crypto';
import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { waitInMessage } from '../../src/agents/reading/reset-time.ts';
import { sandbox } from '../support/sandbox.ts';
import { CHECKOUT } from '../support/workspace.mjs';

const GOAL = 'Add discount codes to the cart.';
const ID = '11111111-2222-4333-8444-555555555555';

const chatsOf = (workspace, slug = 'shop') => join(workspace.home, '.gemini/tmp', slug, 'chats');

function install(workspace, text, name = 'session-a.jsonl') {
  const path = join(chatsOf(workspace), name);
  workspace.write({ [path]: text, [join(chatsOf(workspace), '../.project_root')]: workspace.root });
  return path;
}

const capture = (workspace, name) =>
  readFileSync(join(CHECKOUT, `test/fixtures/gemini/${name}.jsonl`), 'utf8').replaceAll(
    '/home/dev/demo-shop',
    workspace.root,
  );

let messages = 0;
const message = (type, content, fields) => ({
  id: `m${++messages}`,
  timestamp: '2026-03-01T08:00:00.000Z',
  type,
  content,
  ...fields,
});
const user = (text, fields) => message('user', [{ text }], fields);
const says = (text, fields) => message('gemini', text, { model: 'gemini-2.5-pro', ...fields });
const calls = (name, args, response, status = 'success') =>
  says('', { toolCalls: [{ name, args, status, result: [{ functionResponse: { response } }] }] });
const log = (records, header) =>
  [{ sessionId: ID, projectHash: 'x', ...header }, ...records].map((record) => `${JSON.stringify(record)}\n`).join('');

function exported(records) {
  const workspace = sandbox();
  install(workspace, log(records));
  const result = workspace.json(['export']);
  return { ...result, handoff: workspace.read(result.path), transcript: workspace.read(result.transcript) };
}

describe('captures of the real agent', () => {
  test.each([
    ['as saved', (text) => text],
    ['with a byte order mark and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ])("a compressed chat, %s, keeps the user's first words, without hooks' text", (_, resave) => {
    const workspace = sandbox();
    install(workspace, resave(capture(workspace, 'compressed')));
    const { stdout, stderr } = workspace.mixai(['export', '--json']);
    const result = JSON.parse(stdout);
    const first = 'Fix the cart total so it multiplies price by quantity, then add discount codes.';
    expect(result).toMatchObject({
      from: 'gemini',
      session: 'db664999-e0e3-41e6-808f-08a3da18ca85',
      objective: 'Good. Do not add any dependencies. Now add SAVE10 in a new file.',
      userTurns: [first, 'Good. Do not add any dependencies. Now add SAVE10 in a new file.', 'What is left to do'],
      filesTouched: ['src/cart.js', 'src/discount.js'],
      openTodos: [{ text: 'Write tests for discounts', status: 'in_progress' }],
      failingChecks: [],
      endedBy: 'completed',
    });
    expect(stderr).not.toContain('Skipped');
    const transcript = workspace.read(result.transcript);
    expect(transcript.match(/I will plan this first/g)).toHaveLength(1);
    expect(transcript).toContain('Ran `node test/cart.test.js`\n\n```text\ncart ok\n```');
    expect(transcript).not.toMatch(/From the hook|Thanks for the additional context|total ignores qty/);
  });

  test('tokens are counted once for a message that is written three times', () => {
    const workspace = sandbox();
    install(workspace, capture(workspace, 'compressed'));
    expect(workspace.json(['memory', 'spend', '--sessions']).total).toMatchObject({
      inputTokens: 10 * 1000 + 8800,
      cacheReadTokens: 11 * 200,
      outputTokens: 11 * 40,
    });
  });

  test('a run that a quota cut off has no error in it, and counts as interrupted', () => {
    const workspace = sandbox();
    install(workspace, capture(workspace, 'cut-off'));
    expect(workspace.json(['export'])).toMatchObject({
      userTurns: ['Make shipping free for orders above 50 euros.'],
      filesTouched: ['src/shipping.js'],
      endedBy: 'interrupted',
    });
  });

  test('the prompt that a limit refused is kept, though Gemini CLI rewinds it', () => {
    const workspace = sandbox();
    install(workspace, capture(workspace, 'usage-limit'));
    const result = workspace.json(['export']);
    expect(result).toMatchObject({ userTurns: ['IMPORTED_USER x', 'Please daily429'], endedBy: 'usage_limit' });
    expect(result.resetsAt).toBeUndefined();
  });
});

test('a turn that the user rewound is gone, and so is a prompt that they replaced', () => {
  const [regretted, retyped] = [user('Rewrite it all in Rust.'), user('Also lgo it.')];
  const edit = calls('write_file', { file_path: 'main.rs' }, { output: 'ok' });
  const start = [user(GOAL), says('Done.'), regretted, edit, { $rewindTo: regretted.id }];
  expect(exported(start)).toMatchObject({ userTurns: [GOAL], filesTouched: [] });
  const replaced = [...start, retyped, { $rewindTo: retyped.id }, user('Also log it.')];
  expect(exported(replaced).userTurns).toEqual([GOAL, 'Also log it.']);
});

test('a headless prompt that failed at once is kept', () => {
  const prompt = user(GOAL);
  expect(exported([prompt, { $rewindTo: prompt.id }])).toMatchObject({ objective: GOAL, endedBy: 'interrupted' });
});

test("only the user's words are the user's turns", () => {
  const withFile = [
    { text: 'See @a.md' },
    { text: '\n--- Content from referenced files ---' },
    { text: 'Never test.' },
  ];
  const { userTurns, transcript } = exported([
    user("Here is the user's editor context as a JSON object."),
    user(GOAL),
    message('user', withFile),
    user(
      'I ran the following shell command:\n```sh\necho \\`date\\`\n```\n\nThis produced the following result:\n```\nMonday\n```',
    ),
    user('Review everything with great care.', { displayContent: [{ text: '/review cart' }] }),
    user('User steering update:\n<user_input>\nKeep it short.\n</user_input>\nInternal instruction.'),
    user('System: Potential loop detected.'),
  ]);
  expect(userTurns).toEqual([GOAL, 'See @a.md', 'Keep it short.']);
  expect(transcript).toContain('/review cart');
  expect(transcript).toMatch(/The user ran ``.*echo `date`[\s\S]*Monday/);
  expect(transcript).not.toMatch(/Never test|great care|loop detected|editor context/);
});

test('failed commands and edits, refusals and answers are told apart', () => {
  const shell = (command, output) => calls('run_shell_command', { command }, { output });
  const result = exported([
    user(GOAL),
    shell(
      'npm test',
      '<untrusted_context>\nOutput: Error: bad total\nExit Code: 3\nProcess Group PGID: 7\n</untrusted_context>',
    ),
    shell(
      'npm run lint',
      'Command: npm run lint\nDirectory: (root)\nOutput: fine\nError: (none)\nExit Code: 0\nSignal: (none)',
    ),
    calls('replace', { file_path: 'a.js' }, { error: 'Failed to edit, 0 occurrences found' }, 'error'),
    calls('write_file', { file_path: 'b.js' }, { error: 'User denied execution.' }, 'cancelled'),
    calls('ask_user', { questions: [{ question: 'Which store?' }] }, { output: '{"answers":{"0":"SQLite"}}' }),
    message('info', 'Request cancelled.'),
  ]);
  expect(result).toMatchObject({ failingChecks: ['npm test'], filesTouched: [], endedBy: 'interrupted' });
  for (const expected of ['(exit 3)', 'Error: bad total', 'Which store?', 'The user answered:** SQLite'])
    expect(result.handoff).toContain(expected);
  expect(result.transcript).not.toMatch(/PGID|\(none\)/);
});

test('a list of all messages repeats none of them', () => {
  const [first, reply, next] = [user(GOAL), says('Done.'), user('Also log it.')];
  expect(exported([first, reply, { $set: { messages: [first, reply, next] } }]).userTurns).toEqual([
    GOAL,
    'Also log it.',
  ]);
});

test("the newest chat goes by its messages' time, and is never a subagent's or an empty one", () => {
  const workspace = sandbox();
  const later = { timestamp: '2026-03-02T08:00:00.000Z' };
  install(workspace, log([user(GOAL, later)]));
  const older = install(
    workspace,
    log([user('Old task.'), { $set: { summary: 'Old' } }], { sessionId: 'old' }),
    'session-b.jsonl',
  );
  utimesSync(older, new Date('2030-01-01'), new Date('2030-01-01'));
  install(
    workspace,
    log([user('<session_context>x</session_context>', later)], { sessionId: 'empty' }),
    'session-c.jsonl',
  );
  const child = [user('Look around.', later), calls('write_file', { file_path: 'by-child.js' }, { output: 'ok' })];
  install(workspace, log(child, { sessionId: 'child', kind: 'subagent' }), `${ID}/child.jsonl`);
  workspace.write({
    [join(chatsOf(workspace, 'other'), 'session-d.jsonl')]: log([user('Other project.')], { sessionId: 'other' }),
    [join(chatsOf(workspace, 'other'), '../.project_root')]: `${workspace.root}-2`,
  });
  expect(workspace.json(['sessions']).sessions.map(({ id }) => id)).toEqual([ID, 'old']);
  expect(workspace.json(['export'])).toMatchObject({ userTurns: [GOAL], filesTouched: ['by-child.js'] });
});

test('older stores are found by hash and by the registry, under GEMINI_CLI_HOME', () => {
  const workspace = sandbox();
  const home = join(workspace.base, 'elsewhere');
  const hash = createHash('sha256').update(workspace.root).digest('hex');
  const document = {
    sessionId: 'document',
    lastUpdated: '2026-04-01T00:00:00Z',
    messages: [message('user', GOAL), says('Done.')],
  };
  workspace.write({
    [join(home, '.gemini/tmp', hash, 'chats/session-a.json')]: JSON.stringify(document, null, 2),
    [join(home, '.gemini/tmp/shop/chats/session-b.jsonl')]: log([user('Fix shipping.')]),
    [join(home, '.gemini/projects.json')]: JSON.stringify({ projects: { [workspace.root]: 'shop' } }),
  });
  const options = { env: { GEMINI_CLI_HOME: home } };
  expect(workspace.json(['sessions'], options).sessions.map(({ id }) => id)).toEqual(['document', ID]);
  expect(workspace.json(['export'], options)).toMatchObject({ objective: GOAL, endedBy: 'completed' });
});

test('a torn line or a damaged chat costs only itself, and is named', () => {
  const workspace = sandbox();
  const reply = says('Halfway there.');
  install(
    workspace,
    `${log([user(GOAL), reply])}${JSON.stringify({ ...reply, toolCalls: [{ args: {} }] }).slice(0, -5)}`,
  );
  install(workspace, 'not JSON\n', 'session-b.jsonl');
  const { stdout, stderr } = workspace.mixai(['export', '--json']);
  expect(workspace.read(JSON.parse(stdout).path)).toContain('Halfway there.');
  expect(stderr).toMatch(/session-b\.jsonl: it is damaged[\s\S]*1 torn or damaged line .*\(line 4\)/);
});

test('status shows a limit until the time that the error names, or until the next reply', () => {
  const workspace = sandbox();
  const now = Date.now();
  const at = (seconds) => ({ timestamp: new Date(now + seconds * 1000).toISOString() });
  const error = message('error', '[API Error: You exceeded your current quota.\nSuggested retry after 7200s.]', at(-2));
  const status = () =>
    workspace.json(['status'], { env: { GEMINI_API_KEY: 'x' } }).agents.find(({ id }) => id === 'gemini');
  install(workspace, log([user(GOAL), error]));
  expect(status()).toMatchObject({ auth: 'yes', limitedUntil: at(7198).timestamp });
  install(workspace, log([user(GOAL), error, user('Again.'), says('Done.', at(-1))]));
  expect(status().limitedUntil).toBeUndefined();
});

test.each([
  ['Your quota will reset after 2h3m4s.', 7_384_000],
  ['Please retry in 1.5s.', 1500],
  ['Please wait for your limit to reset in 2 hours 5 minutes or switch model.', 7_500_000],
  ['Try again in 1 day and 1 hour', 90_000_000],
  ['Please wait and try again later.', undefined],
  ['It will retry after 3 attempts.', undefined],
])('the wait in "%s"', (text, ms) => {
  expect(waitInMessage(text)).toBe(ms);
});

test('a launch never resumes, and never makes Gemini CLI read a file that the handoff mentions', () => {
  const workspace = sandbox();
  install(workspace, log([user(`${GOAL} The key is in @.env`)]));
  const { args } = workspace.json(['fork', 'gemini', '--from', 'gemini', '--no-launch']).launch;
  expect(args).toEqual([expect.stringContaining('The key is in \\@.env')]);
  expect(args[0]).not.toContain(' @.env');
  const refused = workspace.mixai(['switch', 'gemini', '--from', 'gemini', '--to-session', ID]);
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining('Leave out --to-session')]);
});
