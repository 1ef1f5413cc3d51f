// VS Code's chat cannot be run here. These stores are written from descriptions of its formats.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { pathOfUri } from '../../src/agents/reading/places.ts';
import { replayOutline } from '../../src/agents/vscode/change-log.ts';
import { sandbox } from '../support/sandbox.ts';
import { appData, exported, listOn, openInEditor, sessionIds } from '../support/stores.ts';
import { jsonLines } from '../support/transcripts.mjs';

const GOAL = 'Round cart totals to whole cents.';

const request = (text, fields) => ({ timestamp: 1_790_000_000_000, message: { text }, response: [], ...fields });
const tool = (toolId, toolSpecificData) => ({ kind: 'toolInvocationSerialized', toolId, toolSpecificData });
const userFolder = (workspace, build = 'Code', platform = undefined) =>
  join(appData(workspace, build, platform), 'User');

function saveChat(workspace, name, content, storage = openInEditor(workspace, userFolder(workspace), 'abc')) {
  workspace.write({ [join(storage, 'chatSessions', name)]: content });
}

test('the log of changes is replayed, so what was rewritten or undone is gone', () => {
  const workspace = sandbox({ name: 'my shop (Größe)' });
  const uri = (file) => ({ scheme: 'file', path: workspace.path(file) });
  const response = [
    { value: 'The total is in ' },
    { kind: 'inlineReference', inlineReference: uri('src/cart.js') },
    { value: ', so it rounds there.' },
    { kind: 'thinking', value: 'Private thoughts.' },
    { kind: 'textEditGroup', uri: uri('src/cart.js') },
    { value: '\n```\n' },
    tool('manage_todo_list', {
      todoList: [
        { title: 'Round', status: 'completed' },
        { title: 'Test it', status: 'not-started' },
      ],
    }),
    tool('run_in_terminal', {
      commandLine: { original: 'npm test' },
      terminalCommandState: { exitCode: 1 },
      terminalCommandOutput: { text: '2 failing' },
    }),
  ];
  const changes = [
    { kind: 0, v: { version: 3, customTitle: 'Draft', requests: [] } },
    { kind: 2, k: ['requests'], v: [request(GOAL, { response: [{ kind: 'textEditGroup', uri: uri('draft.js') }] })] },
    { kind: 2, k: ['requests', 0, 'response'], i: 0, v: response },
    { kind: 2, k: ['requests'], v: [request('Rewrite it in Rust.'), request('Really.')] },
    { kind: 2, k: ['requests'], i: 1 },
    { kind: 2, k: ['requests'], v: [request('Fix the tests too.')] },
    {
      kind: 1,
      k: ['requests', 1, 'result'],
      v: { errorDetails: { message: 'You have used your allowance.', isQuotaExceeded: true } },
    },
    { kind: 3, k: ['customTitle'] },
  ];
  saveChat(workspace, 's1.jsonl', `${jsonLines(changes)}{"kind":2,"k":["req`);
  saveChat(workspace, 's1.json', JSON.stringify({ requests: [request('An old snapshot.')] }));
  saveChat(workspace, 'empty.jsonl', jsonLines(changes.slice(0, 1)));
  expect(workspace.json(['sessions']).sessions).toMatchObject([{ agent: 'vscode', id: 's1', title: GOAL }]);
  const result = exported(workspace);
  expect(result).toMatchObject({
    userTurns: [GOAL, 'Fix the tests too.'],
    filesTouched: ['src/cart.js'],
    openTodos: [{ text: 'Test it', status: 'pending' }],
    failingChecks: ['npm test'],
    endedBy: 'usage_limit',
  });
  expect(result.handoff).toMatch(/The total is in `\S*src\/cart\.js`, so it rounds there\./);
  expect(result.handoff).not.toContain('Private');
});

test('a change cannot reach beyond the chat', () => {
  const workspace = sandbox({ git: false });
  const paths = [
    ['__proto__', 'polluted'],
    ['constructor', 'prototype', 'polluted'],
    [['__proto__'], 'polluted'],
    ['toString', 'polluted'],
    ['requests', 'length'],
    ['requests', 4e9],
  ];
  workspace.write({
    'a.jsonl': jsonLines([{ kind: 0, v: { requests: [] } }, ...paths.map((k) => ({ kind: 1, k, v: -1 }))]),
  });
  expect(replayOutline(workspace.path('a.jsonl'))).toEqual({ requests: [] });
  expect([{}.polluted, {}.toString.polluted]).toEqual([undefined, undefined]);
});

test('snapshots are found through a multi-root file and a remote window, and a damaged one costs only itself', () => {
  const workspace = sandbox({ name: 'my shop' });
  const snapshot = JSON.stringify({ requests: [request(GOAL, { result: {} })] });
  workspace.write({
    '../all.code-workspace': '{ // both\n "folders": [{ "path": "other" }, { "path": "my shop" },] }',
  });
  const windows = {
    multi: { workspace: pathToFileURL(workspace.path('../all.code-workspace')).href },
    remote: { folder: `vscode-remote://wsl%2Bubuntu${encodeURI(workspace.root)}` },
    foreign: { folder: pathToFileURL(`${workspace.root}-v2`).href },
  };
  for (const [id, window] of Object.entries(windows))
    saveChat(
      workspace,
      `${id}.json`,
      `\uFEFF${snapshot}`,
      openInEditor(workspace, userFolder(workspace, 'Code - Insiders'), id, window),
    );
  saveChat(workspace, 'damaged.json', '{"requests":');
  expect(sessionIds(workspace)).toEqual(['multi', 'remote']);
  expect(exported(workspace)).toMatchObject({
    userTurns: [GOAL],
    endedBy: 'completed',
    stderr: expect.stringContaining('damaged.json'),
  });
});

test.each(['darwin', 'win32'])('chats are found on %s', async (platform) => {
  const workspace = sandbox();
  const window = { folder: { fsPath: workspace.root } };
  const storage = openInEditor(workspace, userFolder(workspace, 'Code', platform), 'abc', window);
  saveChat(workspace, 's1.json', JSON.stringify({ requests: [request(GOAL)] }), storage);
  expect(await listOn(workspace, 'vscode', { platform })).toMatchObject([{ id: 's1' }]);
});

test('a Windows folder is decoded from its URI', () => {
  for (const uri of ['file:///c%3A/Users/ana/my%20shop', { scheme: 'file', path: '/c:/Users/ana/my shop' }])
    expect(pathOfUri({ platform: 'win32' }, uri)).toBe('c:\\Users\\ana\\my shop');
});

const record = (type, data) => ({ type, data, timestamp: '2026-03-01T10:00:00Z' });
const asks = (...calls) =>
  record('assistant.message', {
    content: '',
    toolRequests: calls.map(([name, input]) => ({ toolCallId: name, name, arguments: JSON.stringify(input) })),
  });

function saveOnServer(workspace, id, context, ...records) {
  const folder = join(workspace.home, '.vscode-server/data/User/workspaceStorage/abc/GitHub.copilot-chat/transcripts');
  const opening = [record('session.start', { context }), record('user.message', { content: GOAL })];
  workspace.write({ [join(folder, `${id}.jsonl`)]: jsonLines([...opening, ...records]) });
}

test("the remote side of a window has the extension's transcripts, placed by their folder or their tools", () => {
  const workspace = sandbox();
  const file = (name) => ({ filePath: workspace.path(name) });
  saveOnServer(
    workspace,
    'edits',
    undefined,
    asks(['multi_replace_string_in_file', { replacements: [file('a.js'), file('b.js')] }]),
    asks(['create_file', file('refused.js')], ['run_in_terminal', { command: 'npm test' }]),
    record('tool.execution_complete', { toolCallId: 'create_file', success: false }),
    record('tool.execution_complete', { toolCallId: 'run_in_terminal', success: true }),
    asks(['create_file', file('cancelled.js')]),
    record('user.message', { content: 'Fix the tests too.' }),
    record('assistant.message', { content: 'Totals are rounded now.', toolRequests: [] }),
  );
  saveOnServer(workspace, 'stated', { cwd: workspace.root });
  saveOnServer(workspace, 'other', { cwd: '/srv/other' }, asks(['read_file', file('a.js')]));
  saveOnServer(workspace, 'peeks', undefined, asks(['read_file', file('a.js')], ['create_file', { filePath: '/x' }]));
  expect(sessionIds(workspace)).toEqual(['edits', 'stated']);
  const result = exported(workspace, '--session', 'edits');
  expect(result).toMatchObject({
    userTurns: [GOAL, 'Fix the tests too.'],
    filesTouched: ['a.js', 'b.js'],
    failingChecks: [],
    endedBy: 'completed',
  });
  expect(result.handoff).toContain('Totals are rounded now.');
});

test("from WSL the chats on Windows are read, but not another machine's with the same path", async () => {
  const workspace = sandbox();
  const appFolder = join(workspace.base, 'c/Users/Ana Ng/AppData');
  for (const [id, machine] of Object.entries({
    here: 'wsl%2Bubuntu',
    old: 'wsl%2Bubuntu-20',
    far: 'ssh-remote%2Bci',
  })) {
    const folder = `vscode-remote://${machine}${workspace.root}`;
    const storage = openInEditor(workspace, join(appFolder, 'Roaming/Code/User'), id, { folder });
    saveChat(workspace, `${id}.json`, JSON.stringify({ requests: [request('As the client has it.')] }), storage);
  }
  saveOnServer(workspace, 'here', { cwd: workspace.root });
  const env = { WSL_DISTRO_NAME: 'Ubuntu', PATH: `${workspace.env.PATH}:${appFolder}/Local/Microsoft/WindowsApps` };
  expect(await listOn(workspace, 'vscode', { env })).toMatchObject([{ id: 'here', title: 'As the client has it.' }]);
});
