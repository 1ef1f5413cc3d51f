// Cursor cannot be installed here. These stores are written from descriptions of its formats.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { addAgent, starts } from '../run/support.ts';
import { createDatabase } from '../support/database.ts';
import { sandbox } from '../support/sandbox.ts';
import { appData, exported, insertRows, listOn, openInEditor, sessionIds } from '../support/stores.ts';
import { jsonLines } from '../support/transcripts.mjs';

const GOAL = 'Round cart totals to whole cents.';
const LIMIT = {
  type: 'turn_ended',
  status: 'error',
  error: "You're out of usage. Switch to Auto or raise your limit.",
};
const DONE = { type: 'turn_ended', status: 'success' };

const text = (words) => ({ type: 'text', text: words });
const call = (name, input) => ({ type: 'tool_use', name, input });
const user = (words) => ({
  role: 'user',
  message: { content: [text(`<timestamp>Friday</timestamp>\n<user_query>\n${words}\n</user_query>`)] },
});
const reply = (...content) => ({ role: 'assistant', message: { content } });

const transcripts = (workspace, cwd = workspace.root) =>
  join(workspace.home, '.cursor/projects', cwd.slice(1).replace(/[^A-Za-z0-9]+/g, '-'), 'agent-transcripts');
const saveLog = (workspace, id, records, cwd) =>
  workspace.write({ [join(transcripts(workspace, cwd), id, `${id}.jsonl`)]: jsonLines(records) });

const userFolder = (workspace, platform) => join(appData(workspace, 'Cursor', platform), 'User');
const toolBubble = (name, params, result, status = 'completed') => ({
  type: 2,
  toolFormerData: { name, status, params: JSON.stringify(params), result: JSON.stringify(result) },
});
const failedTest = toolBubble(
  'run_terminal_command_v2',
  { command: 'npm test' },
  { output: '2 failing', exitCodeV2: 1 },
);

/** `chats` is `{ id: { bubbles, …fields } }`. */
function saveEditorChats(workspace, chats, platform) {
  const rows = Object.entries(chats).flatMap(([id, { bubbles = [], ...fields }]) => [
    [
      `composerData:${id}`,
      {
        lastUpdatedAt: 1_790_000_000_000,
        workspaceIdentifier: { id: '9f2', uri: { fsPath: workspace.root } },
        fullConversationHeadersOnly: bubbles.map((bubble, index) => ({ bubbleId: `b${index}`, type: bubble?.type })),
        ...fields,
      },
    ],
    ...bubbles.map((bubble, index) => [`bubbleId:${id}:b${index}`, bubble && Buffer.from(JSON.stringify(bubble))]),
    [`bubbleId:${id}:rewound`, { type: 1, text: 'Rewrite it in Rust.' }],
  ]);
  createDatabase(
    join(userFolder(workspace, platform), 'globalStorage/state.vscdb'),
    `PRAGMA journal_mode = WAL; CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB);
    ${insertRows('cursorDiskKV', [...rows, ['composerData:null', null], ['composerData:torn', '{"name":']])}`,
  );
}

function saveCliChat(workspace, id, messages, home = '.cursor') {
  const blobs = messages.map((message) => Buffer.from(JSON.stringify(message)));
  const hashOf = (blob) => createHash('sha256').update(blob).digest();
  const root = Buffer.concat([
    ...blobs.flatMap((blob) => [Buffer.from([0x0a, 0x20]), hashOf(blob)]),
    Buffer.from([0x50, 1]),
  ]);
  const meta = Buffer.from(JSON.stringify({ latestRootBlobId: hashOf(root).toString('hex') })).toString('hex');
  createDatabase(
    join(workspace.home, home, 'chats', createHash('md5').update(workspace.root).digest('hex'), id, 'store.db'),
    `CREATE TABLE meta (key, value); CREATE TABLE blobs (id TEXT PRIMARY KEY, data BLOB);
    ${insertRows('meta', [['0', meta]])}
    ${insertRows(
      'blobs',
      [root, ...blobs].map((blob) => [hashOf(blob).toString('hex'), blob]),
    )}`,
  );
}

describe('transcripts', () => {
  test('give prompts, edits, merged todos and a limit, and claim no result for a command', () => {
    const workspace = sandbox({ name: 'my shop (Größe).v2' });
    const todos = [
      { id: '1', content: 'Round the total', status: 'in_progress' },
      { id: '2', content: 'Test it', status: 'pending' },
    ];
    saveLog(workspace, 'c1', [
      { role: 'user', message: { content: '<user_info>OS: linux</user_info>' } },
      user(`${GOAL} Leave </user_query> tags alone.`),
      reply(text('On it.\n\n[REDACTED]'), call('TodoWrite', { merge: false, todos })),
      reply(call('StrReplace', { path: workspace.path('src/cart.js') }), call('Write', { file_path: 'src/round.js' })),
      reply(call('ApplyPatch', '*** Begin Patch\n*** Add File: src/cents.js\n+1\n*** End Patch')),
      reply(call('Read', { path: 'README.md' }), call('Shell', { command: 'npm test' })),
      reply(call('TodoWrite', { merge: true, todos: [{ id: '1', status: 'completed' }] })),
      LIMIT,
    ]);
    const child = [user('Write the docs.'), reply(call('Write', { path: 'docs/cents.md' }))];
    workspace.write({ [join(transcripts(workspace), 'c1/subagents/s1.jsonl')]: jsonLines(child) });

    const result = exported(workspace);
    expect(result).toMatchObject({
      from: 'cursor',
      userTurns: [`${GOAL} Leave </user_query> tags alone.`],
      filesTouched: ['docs/cents.md', 'src/cart.js', 'src/cents.js', 'src/round.js'],
      openTodos: [{ text: 'Test it', status: 'pending' }],
      endedBy: 'usage_limit',
    });
    expect(result.handoff).toContain('npm test');
    expect(result.handoff).not.toMatch(/Passed|\[REDACTED\]/);
    expect(sessionIds(workspace)).toEqual(['c1']);
  });

  test.each([
    ['completed', [reply(text('Done.')), DONE]],
    ['completed', [reply(text('Done.'))]],
    ['interrupted', [reply(text('Testing.'), call('Shell', { command: 'npm test' }))]],
    ['interrupted', [DONE, user('And the tax.'), reply(text('Looking.'))]],
    ['interrupted', [{ type: 'turn_ended', status: 'aborted' }]],
    ['error', [{ type: 'turn_ended', status: 'error', error: { message: 'Connection failed' } }]],
  ])('%#: a chat that was %s', (endedBy, records) => {
    const workspace = sandbox();
    saveLog(workspace, 'c1', [user(GOAL), ...records]);
    expect(exported(workspace).endedBy).toBe(endedBy);
  });

  test('of the older flat and plain-text kinds are read, with a BOM, CRLF and a torn line', () => {
    const workspace = sandbox();
    const plain = `user:\n<user_query>\n${GOAL}\n</user_query>\n\nassistant:\n[Thinking] Hm.\n  More.\n[Tool call] Write\n  path: src/cart.js\n  contents: a\n  path: not/this.js\n[Tool result] Write\n\nRounded.\n`;
    workspace.write({
      [join(transcripts(workspace), 'plain.txt')]: `\uFEFF${plain.replaceAll('\n', '\r\n')}`,
      [join(transcripts(workspace), 'flat.jsonl')]: `\uFEFF${JSON.stringify(user(GOAL))}\r\n{"role":"assis`,
    });
    const result = exported(workspace, '--session', 'plain');
    expect(result).toMatchObject({ userTurns: [GOAL], filesTouched: ['src/cart.js'], endedBy: 'completed' });
    expect(result.handoff).toContain('Rounded.');
    expect(exported(workspace, '--session', 'flat')).toMatchObject({
      userTurns: [GOAL],
      stderr: expect.stringContaining('Skipped 1 torn or damaged line'),
    });
  });

  test("of a subfolder count, and a neighbour's with the same or a longer name do not", () => {
    const workspace = sandbox({ name: 'my-shop', files: { 'api/a.js': '', 'web/a.js': '' } });
    workspace.write({ '../my-shop-v2/a.js': '', '../my-shop-api/a.js': '', '../my_shop/a.js': '' });
    const readIn = (folder) => [user(GOAL), reply(call('Read', { path: workspace.path(`${folder}/a.js`) }))];
    saveLog(workspace, 'root', [user(GOAL)]);
    saveLog(workspace, 'web', [user(GOAL)], workspace.path('web'));
    saveLog(workspace, 'api', readIn('api'), workspace.path('api'));
    for (const name of ['my-shop-v2', 'my-shop-api', 'my_shop', 'my-shop-deleted'])
      saveLog(workspace, name, readIn(`../${name}`), workspace.path(`../${name}`));
    expect(sessionIds(workspace)).toEqual(['api', 'root', 'web']);
  });
});

describe("the editor's database", () => {
  test("gives a transcript its results and the chat's name, and the chat is listed once", () => {
    const workspace = sandbox();
    const calls = [call('Write', { path: workspace.path('a.js') }), call('Write', { path: workspace.path('b.js') })];
    saveLog(workspace, 'c1', [user(GOAL), reply(...calls, call('Shell', { command: 'npm test' })), DONE]);
    const refused = toolBubble('edit_file_v2', { relativeWorkspacePath: 'b.js' }, { rejected: true });
    saveEditorChats(workspace, { c1: { name: 'Cart', bubbles: [{ type: 1, text: GOAL }, refused, failedTest] } });
    expect(workspace.json(['sessions']).sessions).toMatchObject([{ id: 'c1', title: 'Cart' }]);
    const result = exported(workspace);
    expect(result).toMatchObject({ userTurns: [GOAL], filesTouched: ['a.js'], failingChecks: ['npm test'] });
    expect(result.handoff).toContain('2 failing');
    expect(workspace.list(workspace.env.TMPDIR)).toEqual([]);
  });

  test('is the source for chats without a transcript, found by either kind of workspace record', () => {
    const workspace = sandbox();
    const edit = toolBubble('search_replace', { relativeWorkspacePath: 'src/cart.js' }, {});
    const bubbles = [{ type: 1, text: GOAL }, null, edit, failedTest, { type: 2, text: 'Two tests fail.' }];
    saveEditorChats(workspace, {
      recent: { bubbles },
      inline: { conversation: bubbles, workspaceIdentifier: undefined },
      unplaced: { bubbles, workspaceIdentifier: undefined },
      foreign: { bubbles, workspaceIdentifier: { uri: { fsPath: `${workspace.root}-v2` } } },
      child: { bubbles, subagentInfo: { parentComposerId: 'recent' } },
      empty: {},
    });
    createDatabase(
      join(openInEditor(workspace, userFolder(workspace), 'abc'), 'state.vscdb'),
      `CREATE TABLE ItemTable (key, value);
      ${insertRows('ItemTable', [['composer.composerData', { allComposers: [{ composerId: 'inline' }] }]])}`,
    );
    expect(sessionIds(workspace)).toEqual(['inline', 'recent']);
    for (const id of ['inline', 'recent']) {
      expect(exported(workspace, '--session', id)).toMatchObject({
        userTurns: [GOAL],
        filesTouched: ['src/cart.js'],
        failingChecks: ['npm test'],
        endedBy: 'completed',
      });
    }
  });

  test('when damaged costs only its results, and when large is not opened for a project that it never had', () => {
    const workspace = sandbox();
    workspace.write({ [join(userFolder(workspace), 'globalStorage/state.vscdb')]: Buffer.alloc(17 * 2 ** 20, 'x') });
    openInEditor(workspace, userFolder(workspace), 'abc', { folder: pathToFileURL(workspace.home).href });
    expect(workspace.mixai(['sessions', '--json']).stderr).not.toContain('Cannot read');
    saveLog(workspace, 'c1', [user(GOAL)]);
    expect(exported(workspace)).toMatchObject({ userTurns: [GOAL], stderr: expect.stringContaining('state.vscdb') });
  });

  test.each(['darwin', 'win32'])('is found on %s', async (platform) => {
    const workspace = sandbox();
    saveEditorChats(workspace, { c1: { bubbles: [{ type: 1, text: GOAL }] } }, platform);
    expect(await listOn(workspace, 'cursor', { platform })).toMatchObject([{ id: 'c1', title: GOAL }]);
  });
});

describe('the CLI', () => {
  const messages = [
    { role: 'system', content: 'You are an agent.' },
    { role: 'user', content: [text(`<rules>Be brief.</rules><user_query>${GOAL}</user_query>`)] },
    {
      role: 'assistant',
      content: [{ type: 'tool-call', toolCallId: 't', toolName: 'Shell', args: { command: 'npm test' } }],
    },
    {
      role: 'tool',
      content: [
        { type: 'tool-result', toolCallId: 't', result: 'Exit code: 1\n\nCommand output:\n\n```\n2 failing\n```' },
      ],
    },
  ];

  test('has the chat in its own database when a limit wiped the transcript', () => {
    const workspace = sandbox();
    saveLog(workspace, 'c1', [LIMIT]);
    expect(workspace.mixai(['sessions']).stderr).toContain('emptied it at a usage limit');
    saveCliChat(workspace, 'c1', messages);
    expect(exported(workspace)).toMatchObject({
      userTurns: [GOAL],
      failingChecks: ['npm test'],
      endedBy: 'usage_limit',
    });
  });

  test('keeps its chats under XDG_CONFIG_HOME, where that is set', async () => {
    const workspace = sandbox();
    saveCliChat(workspace, 'c1', messages, 'xdg/cursor');
    const env = { XDG_CONFIG_HOME: join(workspace.home, 'xdg') };
    expect(await listOn(workspace, 'cursor', { env })).toMatchObject([{ title: GOAL, isNotResumable: false }]);
  });

  test("is sent back into its own chat, never into the editor's", () => {
    const workspace = sandbox();
    saveCliChat(workspace, 'cli', messages);
    saveLog(workspace, 'editor', [user(GOAL)]);
    const switchTo = (id) => ['switch', 'cursor', '--from', 'cursor', '--to-session', id, '--no-launch'];
    expect(workspace.json(switchTo('cli')).launch).toEqual({
      command: 'cursor-agent',
      args: ['--resume', 'cli', expect.stringContaining(GOAL)],
    });
    expect(workspace.mixai(switchTo('editor'))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('cannot open'),
    });
  });

  test.each([
    [true, 'yes'],
    [false, 'no'],
  ])('says by its output whether the user is signed in: %s', (isAuthenticated, auth) => {
    const workspace = sandbox();
    workspace.addProgram(
      'agent',
      `console.log(JSON.stringify({ isAuthenticated: ${isAuthenticated}, email: 'ana@example.com' }))`,
    );
    const { stdout } = workspace.mixai(['status', '--json']);
    expect(JSON.parse(stdout).agents.find(({ id }) => id === 'cursor')).toMatchObject({ installed: true, auth });
    expect(stdout).not.toContain('ana@');
  });

  test('runs a task that may write, without --force, and is refused one that may not', () => {
    const workspace = sandbox();
    const shell = (subtype, result) => ({
      type: 'tool_call',
      subtype,
      tool_call: { shellToolCall: { args: { command: 'npm test' }, result } },
    });
    const usage = { inputTokens: 10, outputTokens: 2, cacheReadTokens: 30, cacheWriteTokens: 0 };
    const events = [
      { type: 'system', subtype: 'init', session_id: 'c1', model: 'Auto' },
      { type: 'assistant', message: { content: [text('Testing.')] } },
      shell('started'),
      shell('completed', { rejected: {} }),
      { type: 'assistant', message: { content: [text('Rounded.')] } },
      { type: 'result', is_error: false, result: 'Testing.Rounded.', usage },
    ];
    addAgent(workspace, 'cursor-agent', { events });
    expect(workspace.mixai(['run', '--provider', 'cursor', GOAL])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('read-only'),
    });
    const { stdout, stderr } = workspace.mixai(['run', '--json', '--write', GOAL]);
    expect(JSON.parse(stdout)).toMatchObject({ agent: 'cursor', text: 'Rounded.', usage });
    expect(stderr).toContain('shell npm test');
    expect(starts(workspace).at(-1)).toMatchObject({
      args: ['-p', '--output-format', 'stream-json', '--trust'],
      prompt: expect.stringContaining(GOAL),
    });

    addAgent(workspace, 'cursor-agent', { exit: 1, stderr: LIMIT.error });
    expect(workspace.json(['run', '--write', GOAL]).attempts).toMatchObject([{ outcome: 'usage_limit' }]);
  });
});
