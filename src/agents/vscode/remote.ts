// A remote window keeps its chats on the client. The remote side has only the transcripts of Copilot's extension.
import { join, parse } from 'node:path';
import type { Host } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import type { Conversation, EmitEvent } from '../conversation.ts';
import { pathsOfInput, type ToolCall, type ToolResult, UNFINISHED } from '../reading/calls.ts';
import { InferredEndings } from '../reading/endings.ts';
import { asObject, asObjects, asString, type Json, parseObject, stringOf } from '../reading/json.ts';
import { readObjects } from '../reading/lines.ts';
import { describeEach } from '../reading/listing.ts';
import { lastMessageTime } from '../reading/newest.ts';
import { pathsIn, rootHoldingAny } from '../reading/places.ts';
import { readRecords } from '../reading/records.ts';
import { serverStorages } from './store.ts';
import { eventsOfTool } from './tools.ts';

/** How far into a transcript a listing looks. */
const OPENING_RECORDS = 500;

export function listRemote(host: Host, folders: ProjectFolders): Conversation[] {
  const paths = serverStorages(host)
    .flatMap((storage) => pathsIn(storage))
    .flatMap((workspace) => pathsIn(join(workspace, 'GitHub.copilot-chat/transcripts'), /\.jsonl$/));
  return describeEach(host, folders, paths, describe);
}

function callsOf({ toolRequests }: Json): [unknown, ToolCall][] {
  return asObjects(toolRequests).map(({ toolCallId, name, arguments: input }) => [
    toolCallId,
    { name: stringOf(name), input: parseObject(asString(input) ?? '') ?? asObject(input) },
  ]);
}

/** Not every transcript names its folder. It is then inferred from where the tools edited, or else read. */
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
  const turns = new InferredEndings(emit);
  const waiting = new Map<unknown, ToolCall>();
  const finish = (ids: unknown[], result?: ToolResult): void => {
    for (const id of ids) {
      const call = waiting.get(id);
      waiting.delete(id);
      for (const event of call ? eventsOfTool({ ...call, result }) : []) turns.emit(event);
    }
  };
  for (const { type, data: fields, timestamp } of readRecords(host, path)) {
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
}
