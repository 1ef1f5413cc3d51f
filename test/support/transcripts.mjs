// Builds transcripts in the shapes that Claude Code and Codex write.
import { randomUUID } from 'node:crypto';
import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from './workspace.mjs';

const START = Date.parse('2026-03-01T08:00:00Z');
export const jsonLines = (rows) =>
  rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify(row)}\n`).join('');

let savedFiles = 0;
const rowCounts = new WeakMap();

/** Each row in a workspace is a second later than the one before, so the conversation written last is the latest. */
function nextTime(workspace) {
  const count = rowCounts.get(workspace) ?? 0;
  rowCounts.set(workspace, count + 1);
  return new Date(START + count * 1000).toISOString();
}

/** Each file saved is newer than the one before, however coarse the disk's clock. */
function saveFile(workspace, path, content) {
  workspace.write({ [path]: content });
  const time = new Date(START + 3_600_000 + ++savedFiles * 1000);
  utimesSync(path, time, time);
  return path;
}

export function claudeFolder(workspace, cwd) {
  const name = cwd.replace(/[^A-Za-z0-9]/g, '-');
  let hash = 0;
  for (const unit of cwd.split('')) hash = (hash * 31 + unit.charCodeAt(0)) | 0;
  return join(
    workspace.home,
    '.claude/projects',
    name.length > 200 ? `${name.slice(0, 200)}-${Math.abs(hash).toString(36)}` : name,
  );
}

export const codexFile = (workspace, name) =>
  join(workspace.home, `.codex/sessions/2026/03/01/rollout-2026-03-01T08-00-00-${name}.jsonl`);

/** Puts a capture of the real agent in the workspace's home, as a conversation about the workspace's project. */
export function installCapture(workspace, agent, name) {
  const text = readFileSync(join(CHECKOUT, `test/fixtures/${agent}/${name}.jsonl`), 'utf8').replaceAll(
    '/home/dev/demo-shop',
    workspace.root,
  );
  const id = /"session_?[iI]d":"([\w-]+)"/.exec(text)[1];
  return saveFile(
    workspace,
    agent === 'claude' ? join(claudeFolder(workspace, workspace.root), `${id}.jsonl`) : codexFile(workspace, id),
    text,
  );
}

export class ClaudeTranscript {
  rows = [];
  /** The row that the next one follows. Set it to an earlier `uuid` to rewind. */
  leaf = null;

  constructor(workspace, { cwd = workspace.root, id = randomUUID() } = {}) {
    Object.assign(this, { workspace, cwd, id });
    this.path = join(claudeFolder(workspace, cwd), `${id}.jsonl`);
  }

  row(fields) {
    const timestamp = nextTime(this.workspace);
    const row = {
      parentUuid: this.leaf,
      isSidechain: false,
      ...fields,
      uuid: fields.uuid ?? randomUUID(),
      timestamp,
      cwd: this.cwd,
      sessionId: this.id,
    };
    this.rows.push(row);
    this.leaf = row.uuid;
    return this;
  }

  /** A row of type `user` that nothing marks as typed. */
  userRow(content, fields) {
    return this.row({ type: 'user', message: { role: 'user', content }, ...fields });
  }

  user(content) {
    return this.userRow(content, { origin: { kind: 'human' }, promptSource: 'typed' });
  }

  says(text, stop_reason = 'end_turn') {
    return this.row({
      type: 'assistant',
      message: { role: 'assistant', content: [{ type: 'text', text }], stop_reason },
    });
  }

  call(name, input, id) {
    return this.row({
      type: 'assistant',
      message: { role: 'assistant', content: [{ type: 'tool_use', id, name, input }], stop_reason: 'tool_use' },
    });
  }

  result(id, content, { failed = false, details } = {}) {
    return this.userRow([{ type: 'tool_result', tool_use_id: id, content, is_error: failed }], {
      toolUseResult: details,
    });
  }

  tool(name, input, output = 'ok', options = {}) {
    const id = `toolu_${randomUUID()}`;
    return this.call(name, input, id).result(id, output, options);
  }

  edits(file) {
    return this.tool('Edit', { file_path: join(this.cwd, file) });
  }

  runs(command, output = '', exitCode = 0) {
    return this.tool('Bash', { command }, exitCode ? `Exit code ${exitCode}\n${output}` : output, {
      failed: exitCode !== 0,
    });
  }

  plans(todos) {
    return this.tool('TodoWrite', { todos: Object.entries(todos).map(([content, status]) => ({ content, status })) });
  }

  fails(error, fields) {
    return this.row({
      type: 'assistant',
      isApiErrorMessage: true,
      error,
      ...fields,
      message: { model: '<synthetic>', content: [{ type: 'text', text: 'API Error' }] },
    });
  }

  hitsLimit(resetsAt = 4102444800) {
    return this.fails('rate_limit', { quotaLimits: { status: 'rejected', resetsAt } });
  }

  compacts(summary) {
    this.row({ parentUuid: null, logicalParentUuid: this.leaf, type: 'system', subtype: 'compact_boundary' });
    return this.userRow(`This session is being continued.\nSummary:\n${summary}`, { isCompactSummary: true });
  }

  text() {
    return jsonLines(this.rows);
  }

  save(transform = (text) => text) {
    saveFile(this.workspace, this.path, transform(this.text()));
    return this;
  }
}

export class CodexTranscript {
  rows = [];

  constructor(workspace, { cwd = workspace.root, id = randomUUID(), segment, meta } = {}) {
    Object.assign(this, { workspace, cwd, id });
    this.path = codexFile(workspace, segment ? `${id}_${segment}` : id);
    this.ordinal = meta?.history_base?.end_ordinal_exclusive ?? 0;
    this.row('session_meta', { id, cwd, ...meta });
  }

  row(type, payload) {
    this.rows.push({
      timestamp: nextTime(this.workspace),
      ordinal: this.ordinal++,
      type,
      payload,
    });
    return this;
  }

  event(type, fields) {
    return this.row('event_msg', { type, ...fields });
  }

  item(type, fields) {
    return this.event('item_completed', { item: { type, ...fields } });
  }

  user(text) {
    this.event('task_started').row('response_item', {
      type: 'message',
      role: 'user',
      content: [{ type: 'input_text', text }],
    });
    return this.item('UserMessage', { content: [{ type: 'text', text }] });
  }

  says(text) {
    return this.item('AgentMessage', { content: [{ type: 'Text', text }] }).event('task_complete');
  }

  edits(file) {
    return this.item('FileChange', { changes: { [join(this.cwd, file)]: { type: 'update' } } });
  }

  runs(command, output = '', exitCode = 0) {
    return this.item('CommandExecution', {
      command: ['/bin/bash', '-lc', command],
      aggregated_output: output,
      exit_code: exitCode,
    });
  }

  /** A tool call and its output, with no item between them. */
  tool(name, input, output) {
    const call =
      typeof input === 'string'
        ? { type: 'custom_tool_call', input }
        : { type: 'function_call', arguments: JSON.stringify(input) };
    const call_id = `call_${this.ordinal}`;
    return this.row('response_item', { ...call, name, call_id }).row('response_item', {
      type: `${call.type}_output`,
      call_id,
      output,
    });
  }

  /** What a rewind or a fork of this thread, as it is now, has in its first line. */
  asBase() {
    return { history_base: { thread_id: this.id, end_ordinal_exclusive: this.ordinal } };
  }

  text() {
    return jsonLines(this.rows);
  }

  save(transform = (text) => text) {
    saveFile(this.workspace, this.path, transform(this.text()));
    return this;
  }
}
