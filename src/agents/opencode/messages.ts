import type { SqlQuery, SqlRow } from '../../util/index.ts';
import { hasTable, objectInColumn } from '../reading/database.ts';
import { asNumber, asObject, asObjects, asString, type Json, stringOf } from '../reading/json.ts';
import { withoutBlocks } from '../reading/tags.ts';

const MESSAGES_AT_ONCE = 50;

export interface Session {
  id: string;
  version: 1 | 2;
  directory: string;
  title: string;
  updatedMs: number;
  /** Only a subagent's session has a parent. */
  parentId?: string;
  /** The first message that `/undo` took back. It stays in the table until the next prompt. */
  undoneFrom?: unknown;
}

/** A message of either version, in the terms of the second. */
export interface Message {
  id: string;
  type: string;
  createdMs?: number;
  data: Json;
  parts: Json[];
}

/** Version 2 copies the sessions of version 1 under their ids. Whichever copy was used last counts. */
export function allSessions(query: SqlQuery): Session[] {
  const sessions = new Map<string, Session>();
  for (const [version, table] of [[1, 'session'] as const, [2, 'session_v2'] as const]) {
    if (!hasTable(query, table)) continue;
    for (const row of query(`SELECT id, parent_id, directory, title, time_updated, revert FROM ${table}`)) {
      const [id, updatedMs] = [String(row.id), Number(row.time_updated)];
      if (updatedMs < (sessions.get(id)?.updatedMs ?? 0)) continue;
      sessions.set(id, {
        id,
        version,
        directory: String(row.directory),
        title: asString(row.title) ?? '',
        updatedMs,
        parentId: asString(row.parent_id),
        undoneFrom: objectInColumn(row.revert)?.messageID,
      });
    }
  }
  return [...sessions.values()];
}

/** A session, then its subagents and theirs. */
export function sessionTree(query: SqlQuery, id: string): Session[] {
  const sessions = allSessions(query);
  const tree = new Set(sessions.filter((session) => session.id === id));
  for (const parent of tree) for (const session of sessions) if (session.parentId === parent.id) tree.add(session);
  return [...tree];
}

export function* messagesOf(query: SqlQuery, { id, version }: Session): Generator<Message> {
  const sql =
    version === 2
      ? 'SELECT id, type, time_created, data FROM session_message WHERE session_id = ? ORDER BY seq'
      : 'SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY time_created, id';
  // Messages are read in pages, since a listing wants only the first.
  for (let [offset, size] = [0, 1]; ; offset += size, size = MESSAGES_AT_ONCE) {
    const rows = query(`${sql} LIMIT ? OFFSET ?`, [id, size, offset]);
    for (const row of rows) yield version === 2 ? messageOfRow(row) : olderMessageOfRow(query, row);
    if (rows.length < size) return;
  }
}

export function lastReplyOf(query: SqlQuery, { id, version }: Session): Message | undefined {
  const sql =
    version === 2
      ? "SELECT id, type, time_created, data FROM session_message WHERE session_id = ? AND type = 'assistant' ORDER BY seq DESC"
      : 'SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC';
  const [row] = query(`${sql} LIMIT 1`, [id]);
  return row && (version === 2 ? messageOfRow(row) : olderMessageOfRow(query, row));
}

/** When the message ended, or else when it began. */
export function timeOf({ data, createdMs }: Message): number | undefined {
  return asNumber(asObject(data.time).completed) ?? createdMs;
}

function messageOfRow(row: SqlRow): Message {
  const data = objectInColumn(row.data) ?? {};
  const text = asString(data.text ?? data.summary);
  const parts = text === undefined ? asObjects(data.content) : [{ type: 'text', text }];
  return { id: String(row.id), type: stringOf(row.type), createdMs: asNumber(row.time_created), data, parts };
}

function olderMessageOfRow(query: SqlQuery, row: SqlRow): Message {
  const data = objectInColumn(row.data) ?? {};
  const parts = query('SELECT data FROM part WHERE message_id = ? ORDER BY id', [String(row.id)]);
  return {
    id: String(row.id),
    type: data.summary === true ? 'compaction' : stringOf(data.role),
    createdMs: asNumber(row.time_created),
    data,
    parts: parts.map((part) => asObject(objectInColumn(part.data))),
  };
}

const MIGRATION_NOTES = /^(?:\[Attachment unavailable after migration: [^\n]*\]\s*)+/;

/** A message's own words: attached files and a plugin's context are `synthetic`. */
export function wordsOf({ parts }: Message): string {
  const texts = parts.filter(({ type, synthetic, ignored }) => type === 'text' && !synthetic && !ignored);
  return texts
    .map(({ text }) => asString(text) ?? '')
    .join('\n')
    .trim();
}

/** `opencode run` stores an argument that has spaces in double quotes, with the inner ones escaped. */
export function promptOf(message: Message): string {
  const text =
    message.type === 'user' ? withoutBlocks(['system-reminder'], wordsOf(message).replace(MIGRATION_NOTES, '')) : '';
  const inner = text.slice(1, -1);
  const isQuoted = text === `"${inner}"` && inner.includes(' ') && !/(?<!\\)"/.test(inner);
  return isQuoted ? inner.replaceAll('\\"', '"') : text;
}
