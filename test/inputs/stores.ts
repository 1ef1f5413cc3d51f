// One conversation for each format that an agent stores, as records that a test can damage before they are saved.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { createDatabase } from '../support/database.ts';
import { appData, insertRows, openInEditor } from '../support/stores.ts';
import { claudeFolder, codexFile, jsonLines } from '../support/transcripts.mjs';
import { CHECKOUT } from '../support/workspace.mjs';

const GOAL = 'Round cart totals to whole cents.';
const TODOS = [{ id: '1', content: 'Test it', title: 'Test it', status: 'pending' }];

const fixture = (workspace, name) =>
  readFileSync(join(CHECKOUT, 'test/fixtures', name), 'utf8').replaceAll('/home/dev/demo-shop', workspace.root);

const captured = (workspace, name) =>
  fixture(workspace, name)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const inLog = (workspace, path, records) => ({
  records,
  save: (changed) => workspace.write({ [path]: jsonLines(changed.map((record) => JSON.stringify(record))) }),
});

const inDatabase = (path, records, sqlOf) => ({
  records,
  save(changed) {
    rmSync(path, { force: true });
    createDatabase(path, `PRAGMA synchronous = OFF; ${sqlOf(changed)}`);
  },
});

function openCode(workspace, version, tables) {
  const path = join(workspace.home, '.local/share/opencode/opencode.db');
  createDatabase(path, `PRAGMA synchronous = OFF; ${fixture(workspace, `opencode/v${version}.sql`)}`);
  const withDatabase = (use) => {
    const database = new sqlite.Database(path);
    database.exec('PRAGMA synchronous = OFF; BEGIN');
    const result = use(database);
    database.exec('COMMIT');
    database.close();
    return result;
  };
  const rows = withDatabase((database) =>
    tables.flatMap((table) => database.all(`SELECT '${table}' AS name, rowid AS at, data FROM ${table}`)),
  );
  const update = (database, changed) => {
    for (const [index, { name, at }] of rows.entries())
      database.run(`UPDATE ${name} SET data = ? WHERE rowid = ?`, [JSON.stringify(changed[index]), at]);
  };
  return {
    records: rows.map(({ data }) => JSON.parse(data)),
    save: (changed) => withDatabase((database) => update(database, changed)),
  };
}

function cursorLog(workspace) {
  const slug = workspace.root.slice(1).replace(/[^A-Za-z0-9]+/g, '-');
  const calls = [
    { type: 'text', text: 'On it.' },
    { type: 'tool_use', name: 'TodoWrite', input: { merge: true, todos: TODOS } },
    { type: 'tool_use', name: 'Shell', input: { command: 'npm test' } },
    { type: 'tool_use', name: 'Write', input: { path: 'a.js' } },
  ];
  return inLog(workspace, join(workspace.home, '.cursor/projects', slug, 'agent-transcripts/c1/c1.jsonl'), [
    { role: 'user', message: { content: [{ type: 'text', text: `<user_query>\n${GOAL}\n</user_query>` }] } },
    { role: 'assistant', message: { content: calls } },
    { type: 'turn_ended', status: 'error', error: "You're out of usage." },
  ]);
}

function cursorEditor(workspace) {
  const toolFormerData = {
    name: 'run_terminal_command_v2',
    status: 'completed',
    params: '{"command":"npm test"}',
    result: '{"output":"2 failing","exitCodeV2":1}',
  };
  const chat = {
    name: 'Cart',
    lastUpdatedAt: 1_790_000_000_000,
    todos: TODOS,
    workspaceIdentifier: { id: '9f2', uri: { fsPath: workspace.root } },
    fullConversationHeadersOnly: [1, 2, 2].map((type, index) => ({ bubbleId: `b${index}`, type })),
  };
  const keys = ['composerData:c1', 'bubbleId:c1:b0', 'bubbleId:c1:b1', 'bubbleId:c1:b2'];
  return inDatabase(
    join(appData(workspace, 'Cursor'), 'User/globalStorage/state.vscdb'),
    [chat, { type: 1, text: GOAL, createdAt: 1 }, { type: 2, toolFormerData }, { type: 2, text: 'Done.' }],
    (records) => {
      const rows = records.map((record, index) => [keys[index], JSON.stringify(record)]);
      return `CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB); ${insertRows('cursorDiskKV', rows)}`;
    },
  );
}

function antigravity(workspace) {
  const calls = [
    { name: 'write_to_file', args: { TargetFile: workspace.path('a.js') } },
    { name: 'run_command', args: { CommandLine: 'npm test', Cwd: workspace.root } },
    { name: 'ask_question', args: { questions: [{ question: 'Up or down?' }] } },
  ];
  const steps = [
    { source: 'USER_EXPLICIT', type: 'USER_INPUT', content: `<USER_REQUEST>\n${GOAL}\n</USER_REQUEST>` },
    { source: 'MODEL', type: 'PLANNER_RESPONSE', content: 'On it.', tool_calls: calls },
    ...['Created.', 'The command failed with exit code: 1', 'A1: Up'].map((content) => ({
      source: 'MODEL',
      type: 'GENERIC',
      content,
    })),
    { source: 'SYSTEM', type: 'ERROR_MESSAGE', error: 'RESOURCE_EXHAUSTED (code 429). Resets in 3h1m10s.' },
  ];
  return inLog(
    workspace,
    join(workspace.home, '.gemini/antigravity-cli/brain/a1/.system_generated/logs/transcript_full.jsonl'),
    steps.map((step, index) => ({ step_index: index, status: 'DONE', created_at: '2026-09-01T10:00:00Z', ...step })),
  );
}

function vscode(workspace) {
  const storage = openInEditor(workspace, join(appData(workspace, 'Code'), 'User'), 'abc');
  const uri = { scheme: 'file', path: workspace.path('a.js') };
  const tool = (toolId, toolSpecificData) => ({ kind: 'toolInvocationSerialized', toolId, toolSpecificData });
  const response = [
    { value: 'It is in ' },
    { kind: 'inlineReference', inlineReference: uri },
    { kind: 'textEditGroup', uri },
    tool('manage_todo_list', { todoList: TODOS }),
    tool('run_in_terminal', { commandLine: { original: 'npm test' }, terminalCommandState: { exitCode: 1 } }),
  ];
  return inLog(workspace, join(storage, 'chatSessions/s1.jsonl'), [
    { kind: 0, v: { version: 3, customTitle: 'Cart', requests: [] } },
    { kind: 2, k: ['requests'], v: [{ timestamp: 1_790_000_000_000, message: { text: GOAL }, response: [] }] },
    { kind: 2, k: ['requests', 0, 'response'], i: 0, v: response },
    { kind: 1, k: ['requests', 0, 'result'], v: { errorDetails: { message: 'Used up.', isQuotaExceeded: true } } },
  ]);
}

function cascade(workspace) {
  const step = (type, data) => ({ type, status: 'done', [type]: data });
  return inLog(workspace, join(workspace.home, '.windsurf/transcripts/w1.jsonl'), [
    step('user_input', { user_response: GOAL }),
    step('code_action', { path: workspace.path('a.js') }),
    step('run_command', { command_line: 'npm test', exit_code: 1 }),
    step('planner_response', { response: 'Rounded.' }),
  ]);
}

function devin(workspace) {
  const calls = [
    { id: 'a', name: 'exec', arguments: { command: 'npm test' } },
    { id: 'b', function: { name: 'write', arguments: '{"file_path":"a.js"}' } },
  ];
  const extensions = { 'chisel/terminal_output': { exit: { exit_code: 1 } } };
  const messages = [
    { message_id: 'm', role: 'user', content: GOAL, metadata: { is_user_input: true } },
    { role: 'assistant', content: '', tool_calls: calls, metadata: { request_id: 'r', metrics: { input_tokens: 9 } } },
    { role: 'tool', tool_call_id: 'a', content: '2 failing', metadata: { extensions } },
  ];
  return inDatabase(join(workspace.home, '.local/share/devin/cli/sessions.db'), messages, (records) => {
    const nodes = records.map((message, index) => ['d1', index + 1, index || null, JSON.stringify(message), null]);
    return `CREATE TABLE sessions (id, working_directory, title, last_activity_at, hidden, main_chain_id);
      CREATE TABLE message_nodes (session_id, node_id, parent_node_id, chat_message, metadata);
      ${insertRows('sessions', [['d1', workspace.root, 'Cart', 1_790_000_000, 0, 3]])}
      ${insertRows('message_nodes', nodes)}`;
  });
}

function cowork(workspace) {
  const session = join(appData(workspace, 'Claude'), 'local-agent-mode-sessions/org/space/local_k1');
  workspace.write({
    [`${session}.json`]: JSON.stringify({ cliSessionId: 'k1', userSelectedFolders: [workspace.root] }),
  });
  const path = join(session, '.claude/projects/-sessions-calm-otter/k1.jsonl');
  return inLog(workspace, path, captured(workspace, 'claude/compacted.jsonl'));
}

function gemini(workspace, name) {
  workspace.write({ [join(workspace.home, '.gemini/tmp/shop/.project_root')]: workspace.root });
  const path = join(workspace.home, '.gemini/tmp/shop/chats/session-a.jsonl');
  return inLog(workspace, path, captured(workspace, `gemini/${name}.jsonl`));
}

const claude = (workspace, name) =>
  inLog(
    workspace,
    join(claudeFolder(workspace, workspace.root), 's1.jsonl'),
    captured(workspace, `claude/${name}.jsonl`),
  );

const codex = (workspace, name) =>
  inLog(workspace, codexFile(workspace, 's1'), captured(workspace, `codex/${name}.jsonl`));

const copilot = (workspace, name) =>
  inLog(
    workspace,
    join(workspace.home, '.copilot/session-state/s1/events.jsonl'),
    captured(workspace, `copilot/${name}.jsonl`),
  );

const cline = (workspace, name) => ({
  records: captured(workspace, `cline/${name}.jsonl`),
  save: (messages) =>
    workspace.write({
      [join(workspace.home, '.cline/data/sessions/s1/s1.json')]: JSON.stringify({ cwd: workspace.root }),
      [join(workspace.home, '.cline/data/sessions/s1/s1.messages.json')]: JSON.stringify({ messages }),
    }),
});

/** `[agent, format, (workspace) => ({ records, save })]` */
export const STORES = [
  ...Object.entries({ claude, codex, copilot }).flatMap(([agent, store]) =>
    ['usage-limit', 'compacted'].map((name) => [agent, name, (workspace) => store(workspace, name)]),
  ),
  ...['usage-limit', 'compressed'].map((name) => ['gemini', name, (workspace) => gemini(workspace, name)]),
  ['opencode', 'version 1', (workspace) => openCode(workspace, 1, ['message', 'part'])],
  ['opencode', 'version 2', (workspace) => openCode(workspace, 2, ['session_message', 'session_part'])],
  [
    'pi',
    'usage-limit',
    (workspace) =>
      inLog(
        workspace,
        join(workspace.home, '.pi/agent/sessions/--shop--/s1.jsonl'),
        captured(workspace, 'pi/usage-limit.jsonl'),
      ),
  ],
  ...['completed', 'usage-limit'].map((name) => ['cline', name, (workspace) => cline(workspace, name)]),
  [
    'qwen',
    'usage-limit',
    (workspace) =>
      inLog(
        workspace,
        join(workspace.home, '.qwen/projects/shop/chats/s1.jsonl'),
        captured(workspace, 'qwen/usage-limit.jsonl'),
      ),
  ],
  ['cursor', 'log', cursorLog],
  ['cursor', 'editor', cursorEditor],
  ['antigravity', 'log', antigravity],
  ['vscode', 'change log', vscode],
  ['windsurf', 'Cascade', cascade],
  ['windsurf', 'Devin', devin],
  ['claude-desktop', 'Cowork', cowork],
];
