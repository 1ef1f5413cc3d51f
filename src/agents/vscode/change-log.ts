import { dig, readText } from '../../util/index.ts';
import { asObject, asObjects, asString, type Json, parseObject } from '../reading/json.ts';
import { MAX_DOCUMENT_MEBIBYTES, readLines } from '../reading/lines.ts';
import type { SkippedRecords } from '../reading/skipped.ts';

const [WHOLE, SET, APPEND, REMOVE] = [0, 1, 2, 3];
const FORBIDDEN_KEYS = new Set<unknown>(['__proto__', 'constructor', 'prototype', 'length']);
/** Nearly all of a log's bytes are changes within one request. */
const WITHIN_REQUEST = /^\{"kind":\d,"k":\["requests",\d+,"(?!message"|shouldBeRemovedOnSend"|modelState")/;

/** A chat as it stands. A `.jsonl` is a log of changes to one object, and the older `.json` is that object. */
export function replayChat(path: string, skipped: SkippedRecords): Json {
  return replay(path, (line, lineNumber) => skipped.parse(line, lineNumber));
}

/** The chat's own fields and its prompts. Replies may be missing. */
export function replayOutline(path: string): Json {
  return replay(path, (line) => (WITHIN_REQUEST.test(line) ? undefined : parseObject(line)));
}

/** A chat's requests, but for those that were undone, which stay in it until the next prompt is sent. */
export function currentRequests({ requests }: Json): Json[] {
  // A request that was undone only back to one of its edits keeps its prompt.
  return asObjects(requests).filter(({ shouldBeRemovedOnSend: undo }) => !undo || asObject(undo).afterUndoStop);
}

/** The "Continue" button and a finished terminal send requests too. */
export function promptOf({ message, confirmation, isSystemInitiated }: Json): string | undefined {
  return confirmation || isSystemInitiated ? undefined : asString(asObject(message).text)?.trim();
}

function replay(path: string, parse: (line: string, lineNumber: number) => Json | undefined): Json {
  let chat = path.endsWith('.json')
    ? parseObject(readText(path, { maxMebibytes: MAX_DOCUMENT_MEBIBYTES }) ?? '')
    : undefined;
  let lineNumber = 0;
  for (const line of path.endsWith('.json') ? [] : readLines(path)) {
    const change = parse(line, ++lineNumber);
    if (change?.kind === WHOLE) chat = { ...asObject(change.v) };
    else if (change && chat) apply(chat, change);
  }
  if (!chat) throw new Error('it is damaged, or its first line is over 64 MiB');
  return chat;
}

function apply(chat: Json, { kind, k: keys, v: value, i: keptLength }: Json): void {
  if (!Array.isArray(keys) || keys.some((key) => typeof key === 'object' || FORBIDDEN_KEYS.has(key))) return;
  const holder = keys.slice(0, -1).reduce((node, key) => dig(node, key), chat);
  const key = keys.at(-1);
  if (typeof holder !== 'object' || holder === null) return;
  // A huge index would make a list with billions of holes.
  if (Array.isArray(holder) && !(key <= holder.length)) return;
  if (kind === SET || kind === REMOVE) Reflect.set(holder, key, kind === SET ? value : undefined);
  if (kind !== APPEND) return;
  const existing = dig(holder, key);
  const list: unknown[] = Array.isArray(existing) ? existing : [];
  // This is how a reply is rewritten, and how turns are undone.
  if (typeof keptLength === 'number') list.splice(Math.max(0, keptLength));
  for (const item of Array.isArray(value) ? value : []) list.push(item);
  Reflect.set(holder, key, list);
}
