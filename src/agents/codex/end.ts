import { statSync } from 'node:fs';
import { asDate, asObject, asString, type Json, parseObject, stringOf } from '../reading/json.ts';
import { readLines, readLinesBackwards } from '../reading/lines.ts';
import { TAIL_BYTES } from '../reading/newest.ts';
import { isImportedTurn } from './messages.ts';

/** Opening, naming or compacting a thread writes records too. */
const MESSAGE_EVENT = /^(?:user_message|agent_message|item_completed|task_started|task_complete|error|\w+_end)$/;
/** Codex compresses a thread when it has long been idle, so a compressed file that is younger is not of that time. */
const IDLE_MS = 7 * 24 * 3_600_000;
const TURN_RECORD = /"(?:task_started|task_complete|turn_context)"/;
const GLANCE_CHARS = 200;

/** The state of a thread, as read from the end of its rollout. */
export interface End {
  updatedAt: Date;
  /** The folder of the last turn. A thread can be resumed in another folder. */
  cwd?: string;
  isImport: boolean;
}

function isMessage({ type, payload }: Json): boolean {
  return type === 'response_item' || (type === 'event_msg' && MESSAGE_EVENT.test(stringOf(asObject(payload).type)));
}

function lastLines(path: string, mtime: Date, now: Date): Iterable<string> {
  if (!path.endsWith('.zst')) return readLinesBackwards(path, TAIL_BYTES);
  let [lines, chars]: [string[], number] = [[], 0];
  for (const line of now.getTime() - mtime.getTime() > IDLE_MS ? [] : readLines(path)) {
    if (chars > TAIL_BYTES) [lines, chars] = [lines.slice(-20), 0];
    lines.push(line);
    chars += line.length;
  }
  return lines.reverse();
}

/** `mayHaveMoved` makes it read back to the start of the last turn, which is where the folder is. */
export function readEnd(path: string, now: Date, mayHaveMoved: boolean): End {
  const { mtime } = statSync(path);
  let [updatedAt, isImport, cwd]: [Date?, boolean?, string?] = [];
  for (const line of lastLines(path, mtime, now)) {
    if (updatedAt && !TURN_RECORD.test(line.slice(0, GLANCE_CHARS))) continue;
    const record = parseObject(line) ?? {};
    const payload = asObject(record.payload);
    if (isMessage(record)) updatedAt ??= asDate(record.timestamp);
    if (record.type === 'turn_context') cwd ??= asString(payload.cwd);
    if (stringOf(payload.type).startsWith('task_')) isImport ??= isImportedTurn(payload.turn_id);
    if (updatedAt && isImport !== undefined && (cwd || !mayHaveMoved)) break;
  }
  return { updatedAt: updatedAt ?? mtime, cwd, isImport: isImport === true };
}
