// A remote window keeps its chats on the client. The remote side has only the transcripts of Copilot's extension.
import { join, parse } from 'node:path';
import { type Host, listFolder } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import type { Conversation, EmitEvent } from '../conversation.ts';
import { pathsOfInput, type ToolCall, type ToolResult, UNFINISHED } from '../reading/calls.ts';
import { InferredEndings } from '../reading/endings.ts';
import { asObject, asObjects, asString, type Json, parseObject, stringOf } from '../reading/json.ts';
import { readLines, readObjects } from '../reading/lines.ts';
import { lastMessageTime } from '../reading/newest.ts';
import { rootHoldingAny } from '../reading/places.ts';
import { SkippedRecords, skipIfUnreadable } from '../reading/skipped.ts';
import { serverStorages } from './store.ts';
import { eventsOfTool } from './tools.ts';

/** How far into a transcript a listing looks. */
const OPENING_RECORDS = 500;

export function listRemote(host: Host, folders: ProjectFolders): Conversation[] {
  return serverStorages(host)
    .flatMap((storage) => listFolder(storage).map(({ name }) => join(storage, name, 'GitHub.copilot-chat/transcripts')))
    .flatMap((folder) => listFolder(folder).map(({ name }) => join(folder, name)))
    .filter((path) => path.endsWith('.jsonl') && !folders.skips?.(path))
    .flatMap((path) => skipIfUnreadable(host, path, () => describe(path, folders)) ?? []);
}

function callsOf({ toolRequests }: Json): [unknown, ToolCall][] {
  return asObjects(toolRequests).map(({ toolCallId, name, arguments: input }) => [
    toolCallId,
    { name: stringOf(name), input: parseObject(asString(input) ?? '') ?? asObject(input) },
  ]);
}

/** Not every transcript names its folder. Then its tools tell: where it edited, or else what it read. */
function describe(path: string, folders: ProjectFolders): Conversation | undefined {
  let [title, stated, count]: [string | undefined, string | undefined, number] = [undefined, undefined, 0];
  const calls: ToolCall[] = [];
  for (const record of readObjects(path)) {
    const data = asObject(record.data);
    if (record.type === 'session.start') stated = asString(asObject(data.context).cwd);
    if (record.type === 'user.message') title ||= asString(data.content)?.trim();
    calls.push(...callsOf(data).map(([, call]) => call));
    if ((stated && title) || ++count === OPENING_RECORDS) break;
  }
  const edited = calls.flatMap(eventsOfTool).flatMap((event) => (event.kind === 'edit' ? event.path : []));
  const used = edited.length > 0 ? edited : calls.flatMap(({ input }) => pathsOfInput(input));
  const cwd = stated ? folders.contains(stated) && stated : rootHoldingAny(folders, used);
  if (!title || !cwd) return undefined;
  const updatedAt = lastMessageTime(path, ({ timestamp }) => timestamp);
  return { agent: 'vscode', id: parse(path).name, title, cwd, updatedAt, path };
}

export function readRemote(host: Host, path: string, emit: EmitEvent): void {
  const skipped = new SkippedRecords(host, path);
  const turns = new InferredEndings(emit);
  const waiting = new Map<unknown, ToolCall>();
  const finish = (ids: unknown[], result?: ToolResult): void => {
    for (const id of ids) {
      const call = waiting.get(id);
      waiting.delete(id);
      for (const event of call ? eventsOfTool({ ...call, result }) : []) turns.emit(event);
    }
  };
  let lineNumber = 0;
  for (const line of readLines(path)) {
    const { type, data: fields, timestamp } = skipped.parse(line, ++lineNumber) ?? {};
    const [data, at] = [asObject(fields), asString(timestamp)];
    if (type === 'tool.execution_complete')
      finish([data.toolCallId], { output: asString(asObject(data.result).content) ?? '', failed: !data.success });
    if (type !== 'user.message' && type !== 'assistant.message') continue;
    // Turns from before the transcript began are written without results. A call that the model went on from has run.
    finish([...waiting.keys()], type === 'user.message' ? UNFINISHED : undefined);
    const text = asString(data.content)?.trim();
    if (text) turns.emit({ kind: type === 'user.message' ? 'user' : 'assistant', text, at });
    for (const [id, call] of callsOf(data)) waiting.set(id, { ...call, at });
  }
  finish([...waiting.keys()], UNFINISHED);
  turns.endTurn();
  skipped.report();
}
