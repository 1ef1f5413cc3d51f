// The editor's database. Its `ItemTable` holds the user's login, and is only read in a workspace's own database.
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Host, isObject, MEBIBYTE, type SqlQuery } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import { type ToolResult, UNFINISHED } from '../reading/calls.ts';
import { hasTable, objectInColumn, tryDatabase } from '../reading/database.ts';
import { asDate, asNumber, asObject, asObjects, asString, type Json, stringOf } from '../reading/json.ts';
import { pathOfUri } from '../reading/places.ts';
import { projectWorkspaces } from '../reading/workspaces.ts';
import { assistantSteps, endingOfError, inputOf, type Step } from './steps.ts';
import { editorDatabase, editorFolder } from './store.ts';

const USER_BUBBLE = 1;
const ALWAYS_SEARCHED_BYTES = 16 * MEBIBYTE;

const CHAT_HEADS = `
  SELECT substr(key, 14) AS id, json_extract(CAST(value AS TEXT), '$.workspaceIdentifier') AS workspace
  FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;' AND json_valid(CAST(value AS TEXT))`;

export interface EditorChat {
  /** Undefined when the database does not say. */
  cwd?: string;
  /** The title is left out unless the chat may be this project's, and the user said something in it. */
  title?: string;
  updatedAt?: Date;
}

/** The editor's chats by id. `logged` are those that have a transcript under the project's name. */
export async function editorChats(
  host: Host,
  folders: ProjectFolders,
  logged: Set<string>,
): Promise<Map<string, EditorChat>> {
  const size = statSync(editorDatabase(host), { throwIfNoEntry: false })?.size;
  if (size === undefined) return new Map();
  const workspaces = await projectWorkspaces(host, editorFolder(host), folders);
  // The database grows to gigabytes, and has nothing on a project that the editor never opened.
  if (size > ALWAYS_SEARCHED_BYTES && workspaces.length === 0 && logged.size === 0) return new Map();
  const listedIn = new Map<unknown, string>();
  for (const { storage, cwd } of workspaces) {
    for (const id of (await tryDatabase(host, join(storage, 'state.vscdb'), chatsOfWorkspace)) ?? [])
      listedIn.set(id, cwd);
  }
  const chats = await tryDatabase(host, editorDatabase(host), (query) =>
    (hasTable(query, 'cursorDiskKV') ? query(CHAT_HEADS) : []).map((row): [string, EditorChat] => {
      const [id, workspace] = [String(row.id), objectInColumn(row.workspace) ?? {}];
      const cwd =
        pathOfUri(host, workspace.uri) ??
        workspaces.find(({ storage }) => basename(storage) === workspace.id)?.cwd ??
        listedIn.get(id);
      return [id, { cwd, ...((cwd ? folders.contains(cwd) : logged.has(id)) ? describe(query, id) : {}) }];
    }),
  );
  return new Map(chats);
}

function chatsOfWorkspace(query: SqlQuery): unknown[] {
  const [row] = hasTable(query, 'ItemTable')
    ? query("SELECT value FROM ItemTable WHERE key = 'composer.composerData'")
    : [];
  const { allComposers, selectedComposerIds } = objectInColumn(row?.value) ?? {};
  return [asObjects(allComposers).map(({ composerId }) => composerId), selectedComposerIds].flat();
}

function valueAt(query: SqlQuery, key: string): Json | undefined {
  return objectInColumn(query('SELECT value FROM cursorDiskKV WHERE key = ?', [key])[0]?.value);
}

function describe(query: SqlQuery, id: string): EditorChat {
  const chat = valueAt(query, `composerData:${id}`) ?? {};
  if (chat.subagentInfo) return {};
  for (const bubble of bubblesOf(query, id, chat)) {
    if (bubble.type !== USER_BUBBLE || !asString(bubble.text)?.trim()) continue;
    return { title: stringOf(chat.name || bubble.text), updatedAt: asDate(chat.lastUpdatedAt ?? chat.createdAt) };
  }
  return {};
}

/** Bubbles that the user rewound stay in the table, but leave the headers. */
function* bubblesOf(query: SqlQuery, id: string, chat: Json): Generator<Json> {
  const headers = asObjects(chat.fullConversationHeadersOnly);
  if (headers.length === 0) yield* asObjects(chat.conversation);
  for (const header of headers) yield { ...header, ...valueAt(query, `bubbleId:${id}:${stringOf(header.bubbleId)}`) };
}

export function editorSteps(query: SqlQuery, id: string): Step[] {
  const chat = hasTable(query, 'cursorDiskKV') ? valueAt(query, `composerData:${id}`) : undefined;
  const steps: Step[] = [];
  for (const bubble of bubblesOf(query, id, chat ?? {})) steps.push(...stepsOfBubble(bubble));
  if (chat?.status === 'aborted' && steps.at(-1)?.kind !== 'stop') steps.push({ kind: 'stop', endedBy: 'interrupted' });
  return steps;
}

function stepsOfBubble({ type, text, createdAt, timestamp, toolFormerData, errorDetails }: Json): Step[] {
  const at = asDate(createdAt ?? timestamp)?.toISOString();
  const words = asString(text)?.trim() ?? '';
  if (type === USER_BUBBLE) return words ? [{ kind: 'user', text: words, at }] : [];
  const steps = assistantSteps(words, at);
  const tool = asObject(toolFormerData);
  if (typeof tool.name === 'string') {
    const input = { ...inputOf(tool.params), ...inputOf(tool.rawArgs || {}) };
    steps.push({ kind: 'call', name: tool.name, input, result: resultOf(tool), at });
  }
  const error = asString(asObject(errorDetails).message);
  return error ? [...steps, { kind: 'stop', ...endingOfError(error), at }] : steps;
}

function resultOf({ status, result, error, userDecision }: Json): ToolResult {
  const fields = isObject(result) ? result : (objectInColumn(result) ?? { output: result });
  const exitCode = asNumber(fields.exitCodeV2 ?? fields.exitCode);
  const output = asString(fields.output ?? fields.contents) ?? '';
  if (fields.rejected === true || userDecision === 'rejected')
    return { output: 'The user refused this.', failed: true };
  if (status === 'error' || fields.applyFailed === true) {
    const reason = asString(objectInColumn(error)?.clientVisibleErrorMessage ?? error);
    return { output: reason ?? output, failed: true, exitCode };
  }
  return status === 'loading' || status === 'cancelled' ? UNFINISHED : { output, exitCode };
}
