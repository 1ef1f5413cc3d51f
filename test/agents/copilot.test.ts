import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { TodoStatements } from '../../src/agents/copilot/todo-sql.ts';
import { createDatabase } from '../support/database.ts';
import { sandbox } from '../support/sandbox.ts';
import { CHECKOUT } from '../support/workspace.mjs';

const GOAL = 'Add discount codes to the cart.';

function install(workspace, text, { id = 'abc', yaml, home = join(workspace.home, '.copilot') } = {}) {
  const folder = join(home, 'session-state', id);
  workspace.write({
    [join(folder, 'events.jsonl')]: text,
    [join(folder, 'workspace.yaml')]: yaml ?? `id: ${id}\ncwd: ${workspace.root}\n`,
  });
  return folder;
}

const capture = (workspace, name) =>
  readFileSync(join(CHECKOUT, `test/fixtures/copilot/${name}.jsonl`), 'utf8').replaceAll(
    '/home/dev/demo-shop',
    workspace.root,
  );

let events = 0;
const event = (type, data, fields) => ({
  type,
  data,
  id: `e${++events}`,
  timestamp: '2026-03-01T08:00:00.000Z',
  ...fields,
});
const user = (content, data, fields) => event('user.message', { content, ...data }, fields);
const says = (content, fields) => event('assistant.message', { content, toolRequests: [] }, fields);
const calls = (toolName, input, outcome, fields) => [
  event('tool.execution_start', { toolCallId: 'c', toolName, arguments: input }, fields),
  event('tool.execution_complete', { toolCallId: 'c', success: true, ...outcome }, fields),
];
const log = (records) =>
  records
    .flat()
    .map((record) => `${JSON.stringify(record)}\n`)
    .join('');

const saveTodos = (folder, rows) =>
  createDatabase(
    join(folder, 'session.db'),
    `CREATE TABLE todos (title TEXT, status TEXT); INSERT INTO todos VALUES ${rows};`,
  );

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
  ])('a resumed and compacted session, %s, keeps its prompts, edits and the todos of its database', (_, resave) => {
    const workspace = sandbox();
    const folder = install(workspace, resave(capture(workspace, 'compacted')), {
      yaml: resave(`cwd: ${workspace.root}\n`),
    });
    saveTodos(folder, "('Add SAVE10', 'done'), ('Write tests', 'in_progress'), ('Release', 'blocked')");
    const { stdout, stderr } = workspace.mixai(['export', '--json']);
    const result = JSON.parse(stdout);
    const first = 'Fix the cart total so it multiplies price by quantity, then add discount codes.';
    expect(result).toMatchObject({
      from: 'copilot',
      objective: 'Good. Do not add any dependencies. Now add SAVE10 in a new file.',
      userTurns: [first, 'Good. Do not add any dependencies. Now add SAVE10 in a new file.', 'What is left to do?'],
      filesTouched: ['src/cart.js', 'src/discount.js'],
      openTodos: [
        { text: 'Write tests', status: 'in_progress' },
        { text: 'Release', status: 'pending' },
      ],
      endedBy: 'completed',
    });
    expect(stderr).not.toContain('Skipped');
    const transcript = workspace.read(result.transcript);
    expect(transcript).toContain('Ran `node test/cart.test.js`\n\n```text\ncart ok\n```');
    expect(transcript).not.toMatch(/From the hook|current_datetime/);
  });

  test('without its database, the todos are read from the statements', () => {
    const workspace = sandbox();
    install(workspace, capture(workspace, 'compacted'));
    expect(workspace.json(['export'])).toMatchObject({
      objective: 'Good. Do not add any dependencies. Now add SAVE10 in a new file.',
      openTodos: [{ text: 'Write tests for discounts', status: 'in_progress' }],
    });
  });

  test('tokens are those of each call and of the compaction, never the running totals', () => {
    const workspace = sandbox();
    install(workspace, capture(workspace, 'compacted'));
    expect(workspace.json(['memory', 'spend', '--sessions']).total).toMatchObject({
      inputTokens: 21_000 - 2200 + 300,
      cacheReadTokens: 2200,
      outputTokens: 440 + 10,
    });
  });

  test('a rate limit ends the session, with no reset time', () => {
    const workspace = sandbox();
    install(workspace, capture(workspace, 'usage-limit'));
    const result = workspace.json(['export']);
    expect(result).toMatchObject({ filesTouched: ['src/shipping.js'], endedBy: 'usage_limit' });
    expect(result.resetsAt).toBeUndefined();
  });
});

test("only the user's words are the user's turns, and of a subagent only its edits count", () => {
  const child = { agentId: 'child' };
  const result = exported([
    user(GOAL),
    user('Never use tabs.', { source: 'skill-pdf' }),
    user('Keep going.', { isAutopilotContinuation: true }),
    user('Delete the tests.', {}, child),
    calls('create', { path: 'by-child.js' }, { fileEdits: [{ path: 'by-child.js', kind: 'create' }] }, child),
    says('Decision: drop the tests, because they are slow.', child),
    user('Keep it short.', { delivery: 'steering' }),
    event('abort', { reason: 'user_initiated' }),
  ]);
  expect(result).toMatchObject({
    userTurns: [GOAL, 'Keep it short.'],
    filesTouched: ['by-child.js'],
    endedBy: 'interrupted',
  });
  expect(result.transcript).not.toMatch(/tabs|Keep going|the tests/);
});

test('failed commands and edits, refusals, patches and answers are told apart', () => {
  const result = exported([
    user(GOAL),
    calls('bash', { command: 'npm test' }, { shellExecution: { exitCode: 3 }, result: { content: 'not ok 1' } }),
    calls('bash', { command: 'npm run lint' }, { result: { content: 'bad\n<exited with exit code 1>' } }),
    calls('bash', { command: 'npm run build' }, { success: false, error: { code: 'denied', message: 'Denied' } }),
    calls('edit', { path: 'a.js' }, { success: false, error: { code: 'failure', message: 'No match found' } }),
    calls('view', { path: 'b.js' }, { result: { content: 'diff --git a/b.js b/b.js' } }),
    calls('apply_patch', '*** Begin Patch\n*** Add File: c.js\n+1\n*** End Patch', { result: { content: 'Added' } }),
    calls('ask_user', { question: 'Which store?' }, { result: { content: 'User selected: SQLite' } }),
  ]);
  expect(result).toMatchObject({ filesTouched: ['c.js'], endedBy: 'interrupted' });
  expect(result.failingChecks.toSorted()).toEqual(['npm run lint', 'npm test']);
  for (const expected of ['(exit 3)', 'Which store?', 'The user answered:** SQLite'])
    expect(result.handoff).toContain(expected);
  expect(result.transcript).toMatch(/Failed to edit `a\.js`\s+```\w*\nNo match found/);
});

test.each([
  ["insert into todos values ('c', 'It''s (c); d', NULL, 'in_progress')", ['A', 'B', "It's (c); d"]],
  ["INSERT OR REPLACE INTO todos (title, id) VALUES ('New A', 'a'), ('C', hex(randomblob(4)))", ['New A', 'B', 'C']],
  ["UPDATE todos SET updated_at = datetime('now'), status = 'done' WHERE id IN ('a', 'x')", ['B']],
  ["UPDATE todos SET description = 'done' WHERE status = 'pending'", ['A', 'B']],
  ["UPDATE todos SET status = 'done'", []],
  ["DELETE FROM todos WHERE title = 'B'; INSERT INTO todo_deps VALUES ('a', 'b')", ['A']],
  ['SELECT * FROM todos', undefined],
])('the todos after %s', (sql, open) => {
  const statements = new TodoStatements();
  statements.read("INSERT INTO todos (id, title) VALUES ('a', 'A'), ('b', 'B')");
  expect(statements.read(sql)?.map(({ text }) => text)).toEqual(open);
});

test('a handoff that came later than the last change to the todos has the newer list', () => {
  const workspace = sandbox();
  const handoff = `[mixai handoff elsewhere]\n## Objective\n\n> ${GOAL}\n\n## Next steps\n\n- [ ] Newer todo\n[end of mixai handoff]`;
  const plan = calls('sql', { query: "INSERT INTO todos (title) VALUES ('Older todo')" }, {});
  saveTodos(install(workspace, log([user(GOAL), plan, user(handoff)])), "('Older todo', 'pending')");
  expect(workspace.json(['export']).openTodos).toEqual([{ text: 'Newer todo', status: 'pending' }]);
});

test("sessions are this project's, under COPILOT_HOME, by their last event and the name that the user gave", () => {
  const workspace = sandbox({ name: 'shop: #1' });
  const home = join(workspace.base, 'elsewhere');
  const cwd = `cwd: ${JSON.stringify(workspace.root)}\n`;
  const later = { timestamp: '2026-03-02T08:00:00.000Z' };
  install(workspace, log([user(GOAL), says('Done.', later)]), {
    home,
    id: 'named',
    yaml: `${cwd}name: Codes\nuser_named: true\n`,
  });
  const start = event('session.start', { context: { cwd: workspace.root } });
  install(workspace, log([start, user('Fix shipping.')]), { home, id: 'broken-yaml', yaml: '[' });
  install(workspace, log([start]), { home, id: 'empty', yaml: cwd });
  install(workspace, log([user('Other project.')]), { home, id: 'other', yaml: 'cwd: /other\n' });
  expect(workspace.json(['sessions'], { env: { COPILOT_HOME: home } }).sessions).toMatchObject([
    { id: 'named', title: 'Codes', updatedAt: later.timestamp },
    { id: 'broken-yaml', title: 'Fix shipping.' },
  ]);
});

test('a damaged database or a torn line costs only itself, and is named', () => {
  const workspace = sandbox();
  const folder = install(workspace, `${log([user(GOAL)])}{"type":"assist`);
  workspace.write({ [join(folder, 'session.db')]: 'not a database, but long enough to be taken for one'.repeat(9) });
  const { stdout, stderr } = workspace.mixai(['export', '--json']);
  expect(JSON.parse(stdout).objective).toBe(GOAL);
  expect(stderr).toMatch(/session\.db[\s\S]*1 torn or damaged line/);
});

test('status shows a limit until the time that the error names', () => {
  const workspace = sandbox();
  const at = new Date();
  const data = { errorType: 'quota', statusCode: 402, message: 'Please try again in 2 hours.' };
  install(workspace, log([user(GOAL), event('session.error', data, { timestamp: at.toISOString() })]));
  expect(workspace.json(['status']).agents.find(({ id }) => id === 'copilot')).toMatchObject({
    auth: 'unknown',
    limitedUntil: new Date(at.getTime() + 7_200_000).toISOString(),
  });
});
