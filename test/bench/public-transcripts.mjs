// Plants a published transcript in a workspace, as if it had been made there.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const SESSION = '00000000-0000-4000-8000-000000000001';

function save(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');

/** What a harness sends in the user's name. The tail leaves it out. */
const HARNESS =
  /^\s*(<(local-command|task-notif|system-rem|bash-std|environment_context|turn_aborted|skill>|permissions|recommended_plugins)|# AGENTS\.md|\[Request interrupted|Tool loaded\.)/;
const jsonLines = (rows) => `${rows.map((row) => (row ? JSON.stringify(row) : '')).join('\n')}\n`;

const branchOf = (row) => row?.gitBranch ?? row?.payload?.git?.branch ?? row?.data?.context?.branch;

const AGENTS = {
  claude: {
    cwd: ({ rows }) => rows.find((row) => row?.cwd).cwd,
    said: (row) => row.message && !row.isMeta && !row.isSidechain && [row.type, textOf(row.message.content)],
    plant({ rows }, home, root) {
      const id = rows.findLast((row) => row?.sessionId).sessionId;
      save(join(home, '.claude/projects', root.replace(/[^A-Za-z0-9]/g, '-'), `${id}.jsonl`), jsonLines(rows));
    },
  },
  codex: {
    cwd: ({ rows }) => rows[0].payload.cwd,
    said: ({ type, payload }) =>
      type === 'response_item' && payload.type === 'message' && [payload.role, textOf(payload.content)],
    plant: ({ rows }, home) =>
      save(
        join(home, '.codex/sessions/2026/01/01', `rollout-2026-01-01T00-00-00-${rows[0].payload.id}.jsonl`),
        jsonLines(rows),
      ),
  },
  copilot: {
    cwd: ({ rows }) => rows[0].data.context.cwd,
    said: ({ type, data, agentId }) =>
      type.endsWith('.message') &&
      !agentId &&
      !data.parentToolCallId &&
      !data.source && [type.split('.')[0], data.content ?? ''],
    plant: ({ rows }, home) => save(join(home, '.copilot/session-state', SESSION, 'events.jsonl'), jsonLines(rows)),
  },
  gemini: {
    isDocument: true,
    cwd: () => undefined,
    said: ({ type, content }) => [type === 'gemini' ? 'assistant' : type, textOf(content)],
    plant({ head, rows }, home, root) {
      const projectHash = createHash('sha256').update(root).digest('hex');
      save(
        join(home, '.gemini/tmp', projectHash, 'chats/session-1.json'),
        JSON.stringify({ ...head, projectHash, messages: rows }),
      );
    },
  },
  opencode: {
    isDocument: true,
    cwd: ({ head }) => head.info.directory,
    said: ({ info, parts }) => [info.role, textOf(parts.filter((part) => part.type === 'text' && !part.synthetic))],
    // The source is `opencode export`; this puts it back into the tables it came from.
    plant({ head: { info }, rows }, home) {
      const quote = (value) => (value === null ? 'NULL' : `'${String(value).replaceAll("'", "''")}'`);
      const insert = (table, ...values) => `INSERT INTO ${table} VALUES (${values.map(quote)});`;
      const sql = [
        'BEGIN; CREATE TABLE session (id, parent_id, directory, title, time_updated INTEGER, revert);',
        'CREATE TABLE message (id, session_id, time_created INTEGER, data); CREATE TABLE part (id, message_id, session_id, data);',
        insert('session', info.id, null, info.directory, info.title, info.time.updated, null),
        ...rows.flatMap((row, n) => [
          insert('message', `msg_${1e6 + n}`, info.id, row.info.time.created, JSON.stringify(row.info)),
          ...row.parts.map((part, k) =>
            insert('part', `prt_${1e6 + k}`, `msg_${1e6 + n}`, info.id, JSON.stringify(part)),
          ),
        ]),
        'COMMIT;',
      ];
      const file = join(home, '.local/share/opencode/opencode.db');
      mkdirSync(dirname(file), { recursive: true });
      execFileSync('sqlite3', [file], { input: sql.join('\n') });
    },
  },
};

function parse(text, agent, cutAt) {
  if (agent.isDocument) {
    const { messages, ...head } = JSON.parse(text);
    return { head, rows: messages.slice(0, cutAt) };
  }
  const rowOf = (line) => {
    try {
      return JSON.parse(line);
    } catch {
      return undefined;
    }
  };
  return { rows: text.split('\n').slice(0, cutAt).map(rowOf) };
}

/** The transcript as if it had been made here: the author's project and home become the throwaway ones. */
function relocate(transcript, cwd, root, home) {
  if (!cwd) return transcript;
  const authorHome = /^\/(?:Users|home)\/[^/]+/.exec(cwd)?.[0];
  const spellings = cwd
    .split(/[\\/]/)
    .map((name) => name.replace(/[.*+?^${}()|[\]]/g, '\\$&'))
    .join('[\\\\/]+');
  const inProject = new RegExp(`${spellings}((?:\\\\+[\\w.-]+)*)`, 'gi');
  const isWindows = cwd.includes('\\');
  const move = (text) => {
    const moved = text.replace(inProject, (_, rest) => root + (isWindows ? rest.replace(/\\+/g, '/') : rest));
    return authorHome ? moved.replaceAll(authorHome, home) : moved;
  };
  // Keys too: Codex lists a patch's files as keys.
  return JSON.parse(JSON.stringify(transcript), (_, value) => {
    if (typeof value === 'string') return move(value);
    if (!value || typeof value !== 'object' || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [move(key), inner]));
  });
}

function messagesOf({ rows }, agent) {
  return rows.flatMap((row, line) => {
    const [role, text] = (row && agent.said(row)) || [];
    const isSpeech = role === 'assistant' || (role === 'user' && !HARNESS.test(text));
    return isSpeech && text.trim() ? [{ line, role, text: text.trim() }] : [];
  });
}

/** Plants the first `cutAt` lines or messages of the text, and gives what the user and the agent said in them. */
export function plantTranscript(workspace, agentId, text, cutAt) {
  const { root, home } = workspace;
  const agent = AGENTS[agentId];
  const original = parse(text, agent, cutAt);
  const transcript = relocate(original, agent.cwd(original), root, home);
  agent.plant(transcript, home, root);
  const branch = transcript.rows.map(branchOf).findLast((name) => name && name !== 'HEAD');
  if (branch) workspace.git('branch', '-M', branch);
  // A handoff shortens these two paths, so the tail gets the same saving.
  const shorten = (said) => said.replaceAll(`${root}/`, '').replaceAll(home, '~');
  return messagesOf(transcript, agent).map((message) => ({ ...message, text: shorten(message.text) }));
}
