// Devin Local, the agent of new chats, and the `devin` CLI share one database.
import { join } from 'node:path';
import { type Host, readDatabase, type SqlQuery } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import type { Conversation, EmitEvent } from '../conversation.ts';
import { eventsOfCall, type ToolCall, type ToolPatterns, type ToolResult, UNFINISHED } from '../reading/calls.ts';
import { objectInColumn, tryDatabase } from '../reading/database.ts';
import { InferredEndings } from '../reading/endings.ts';
import {
  asNumber,
  asObject,
  asObjects,
  asString,
  fromEpochSeconds,
  type Json,
  stringOf,
  textOf,
} from '../reading/json.ts';
import { appFolder, xdgDataFolder } from '../reading/places.ts';
import type { UsageRecord } from '../usage.ts';

export const TOOLS: ToolPatterns = {
  shell: /^(?:exec|shell|bash|run_command)$/,
  edit: /^(?:edit|multi_?edit|write|create|apply_patch)$/,
  todos: /^todo_?write$/,
};

interface MessageNode {
  id: unknown;
  /** The node before it: its parent, or for a compaction the last node that it sums up. */
  previous: unknown;
  isSummary: boolean;
  at?: string;
  message: Json;
}

export function databasePaths(host: Host): string[] {
  const [xdg, native] = [xdgDataFolder(host, 'devin'), appFolder(host, 'devin')];
  const folders = host.platform === 'win32' ? [native] : host.platform === 'darwin' ? [xdg, native] : [xdg];
  return folders.map((folder) => join(folder, 'cli', 'sessions.db'));
}

export async function listSessions(host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  const listIn = (path: string, query: SqlQuery): Conversation[] =>
    query('SELECT * FROM sessions').flatMap((row): Conversation[] => {
      const [id, cwd] = [String(row.id), asString(row.working_directory)];
      if (row.hidden || !cwd || !folders.contains(cwd)) return [];
      const prompt = firstPrompt(query, id);
      const updatedAt = fromEpochSeconds(row.last_activity_at ?? row.created_at) ?? new Date(0);
      return prompt ? [{ agent: 'windsurf', id, title: asString(row.title) || prompt, cwd, updatedAt, path }] : [];
    });
  const lists = databasePaths(host).map((path) => tryDatabase(host, path, (query) => listIn(path, query)));
  return (await Promise.all(lists)).flatMap((conversations) => conversations ?? []);
}

function firstPrompt(query: SqlQuery, id: string): string | undefined {
  const [row] = query(
    `SELECT chat_message FROM message_nodes WHERE session_id = ? AND json_valid(chat_message)
     AND json_extract(chat_message, '$.metadata.is_user_input') ORDER BY node_id LIMIT 1`,
    [id],
  );
  return row && textOf(objectInColumn(row.chat_message)?.content);
}

function nodesOf(query: SqlQuery, id: string): MessageNode[] {
  return query('SELECT * FROM message_nodes WHERE session_id = ? ORDER BY node_id', [id]).map((row) => {
    const summarized = asNumber(objectInColumn(row.metadata)?.summarized_from);
    return {
      id: row.node_id,
      previous: summarized ?? row.parent_node_id,
      isSummary: summarized !== undefined,
      at: fromEpochSeconds(row.created_at)?.toISOString(),
      message: objectInColumn(row.chat_message) ?? {},
    };
  });
}

/** The nodes are a tree, in which retries and rewound turns are side branches. */
function liveChain(query: SqlQuery, id: string): MessageNode[] {
  const nodes = nodesOf(query, id);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const head = query('SELECT * FROM sessions WHERE id = ?', [id])[0]?.main_chain_id;
  const chain = new Set<MessageNode>();
  for (let node = byId.get(head) ?? nodes.at(-1); node && !chain.has(node); node = byId.get(node.previous))
    chain.add(node);
  // The messages that a compaction keeps are written again after it.
  const once = new Map([...chain].reverse().map((node) => [node.message.message_id ?? node, node]));
  return [...once.values()];
}

export async function readSession({ id, path }: Conversation, emit: EmitEvent): Promise<void> {
  const chain = await readDatabase(path, (query) => liveChain(query, id));
  const results = new Map(
    chain.filter(({ message }) => message.role === 'tool').map(({ message }) => [message.tool_call_id, message]),
  );
  const turns = new InferredEndings(emit);
  for (const { message, isSummary, at } of chain) {
    const text = textOf(message.content).trim();
    // Keep-alive prompts and injected context have the user's role too.
    const isTyped = message.role === 'user' && asObject(message.metadata).is_user_input === true;
    const kind = isTyped ? 'user' : isSummary ? 'summary' : message.role === 'assistant' ? 'assistant' : undefined;
    if (text && kind) turns.emit({ kind, text, at });
    for (const call of asObjects(message.tool_calls)) {
      const result = resultOf(results.get(call.id));
      for (const event of eventsOfCall(TOOLS, { ...callOf(call), result, at })) turns.emit(event);
    }
  }
  turns.endTurn();
}

function callOf(call: Json): ToolCall {
  const { name, arguments: input } = { ...call, ...asObject(call.function) };
  return { name: stringOf(name), input: objectInColumn(input) ?? asObject(input) };
}

/** Devin adds the exit code after the command's own output, which may have such a line too. */
export function exitCodeIn(output: string): number | undefined {
  const stated = [...output.matchAll(/^Exit code: (-?\d+)$/gm)].at(-1)?.[1];
  return stated ? Number(stated) : undefined;
}

function resultOf(message: Json | undefined): ToolResult {
  if (!message) return UNFINISHED;
  const output = textOf(message.content);
  const extensions = asObject(asObject(message.metadata).extensions);
  return {
    output,
    failed: asObject(extensions['chisel/tool_result_meta']).success === false,
    exitCode: asNumber(asObject(asObject(extensions['chisel/terminal_output']).exit).exit_code) ?? exitCodeIn(output),
  };
}

/** A reply is written once for each branch that it is on, under one request id. */
export async function usageOfSession({ id, path }: Conversation): Promise<UsageRecord[]> {
  return (await readDatabase(path, (query) => nodesOf(query, id))).flatMap((node): UsageRecord[] => {
    const { metrics, request_id: request, generation_model: model } = asObject(node.message.metadata);
    const counts = asObject(metrics);
    const [inputTokens, outputTokens] = [asNumber(counts.input_tokens), asNumber(counts.output_tokens)];
    if (inputTokens === undefined || outputTokens === undefined) return [];
    return [
      {
        id: asString(request ?? node.message.message_id) ?? `${id}:${node.id}`,
        at: node.at,
        model: asString(model),
        inputTokens,
        outputTokens,
        cacheReadTokens: asNumber(counts.cache_read_tokens),
        cacheWriteTokens: asNumber(counts.cache_creation_tokens),
      },
    ];
  });
}
