import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Host } from '../../util/index.ts';
import type { Allowance, ProjectFolders } from '../agent.ts';
import type { Conversation, ConversationEvent, EmitEvent } from '../conversation.ts';
import { subagentEdits } from '../reading/calls.ts';
import { allowanceAfter, InferredEndings } from '../reading/endings.ts';
import { asDate, asNumber, asObject, asObjects, asString, type Json, stringOf, textOf } from '../reading/json.ts';
import { describeEach } from '../reading/listing.ts';
import { newestFirst } from '../reading/newest.ts';
import { skipIfUnreadable } from '../reading/skipped.ts';
import { assistantWords } from '../reading/turns.ts';
import type { UsageRecord } from '../usage.ts';
import { eventsOfTool, failureIn, promptOf } from './messages.ts';
import { manifestOf, messagesIn, sessionsFolder, subagentFiles, transcriptFiles } from './store.ts';

export const locations = (host: Host): string[] => [sessionsFolder(host)];

export async function list(host: Host, folders: ProjectFolders): Promise<Conversation[]> {
  return describeEach(host, folders, transcriptFiles(host), describe);
}

function describe(path: string, folders: ProjectFolders): Conversation | undefined {
  const cwd = asString(manifestOf(path).cwd);
  if (!cwd || !folders.contains(cwd)) return undefined;
  const messages = messagesIn(path);
  const title = messages.map(promptOf).find(Boolean);
  if (!title) return undefined;
  const updatedAt = asDate(messages.at(-1)?.ts) ?? statSync(path).mtime;
  return { agent: 'cline', id: basename(dirname(path)), title, cwd, updatedAt, path };
}

export async function read(host: Host, { path }: Conversation, emit: EmitEvent): Promise<void> {
  const endings = new InferredEndings(emit);
  for (const event of eventsIn(path)) endings.emit(event);
  endings.endTurn();
  for (const file of subagentFiles(path)) {
    const events = skipIfUnreadable(host, file, () => eventsIn(file)) ?? [];
    for (const edit of events.flatMap(subagentEdits)) emit({ ...edit, at: undefined });
  }
}

function eventsIn(path: string): ConversationEvent[] {
  const messages = messagesIn(path);
  const blocks = messages.flatMap(({ content }) => asObjects(content));
  const results = new Map(blocks.map((block) => [block.tool_use_id, block]));
  results.delete(undefined);
  return messages.flatMap((message) =>
    eventsOf(message, results).map((event) => ({ ...event, at: asDate(message.ts)?.toISOString() })),
  );
}

function eventsOf(message: Json, results: Map<unknown, Json>): ConversationEvent[] {
  const { kind, summary, displayRole } = asObject(message.metadata);
  const [prompt, failure] = [promptOf(message), failureIn(message)];
  if (prompt) return [{ kind: 'user', text: prompt }];
  if (failure) return [{ kind: 'stop', ...failure }];
  if (kind === 'compaction_summary') return [{ kind: 'summary', text: stringOf(summary) }];
  if (message.role !== 'assistant' || displayRole) return [];
  const calls = asObjects(message.content).filter(({ type }) => type === 'tool_use');
  const work = calls.flatMap(({ id, name, input }) => {
    const { content, is_error } = results.get(id) ?? {};
    return eventsOfTool(stringOf(name), input, content, is_error === true);
  });
  return [...assistantWords(textOf(message.content).trim()), ...work];
}

/** The last reply in any project shows the state of the provider in use. */
export async function allowance(host: Host): Promise<Allowance> {
  const [path] = newestFirst(transcriptFiles(host));
  const messages = path ? skipIfUnreadable(host, path, () => messagesIn(path)) : [];
  const reply = messages?.findLast(({ role }) => role === 'assistant') ?? {};
  return allowanceAfter(asDate(reply.ts), failureIn(reply), host.now());
}

export async function usage(host: Host, { path }: Conversation): Promise<UsageRecord[]> {
  const messages = [path, ...subagentFiles(path)].flatMap(
    (file) => skipIfUnreadable(host, file, () => messagesIn(file)) ?? [],
  );
  return messages.flatMap(({ id, ts, metrics, modelInfo }): UsageRecord[] => {
    const countOf = (name: string): number => asNumber(asObject(metrics)[name]) ?? 0;
    const [cacheReadTokens, cacheWriteTokens] = [countOf('cacheReadTokens'), countOf('cacheWriteTokens')];
    if (!countOf('inputTokens') && !countOf('outputTokens')) return [];
    return [
      {
        id: `${stringOf(id)}:${stringOf(ts)}`,
        at: asDate(ts)?.toISOString(),
        model: asString(asObject(modelInfo).id),
        // Cline's input count includes the cache.
        inputTokens: Math.max(0, countOf('inputTokens') - cacheReadTokens - cacheWriteTokens),
        outputTokens: countOf('outputTokens'),
        cacheReadTokens,
        cacheWriteTokens,
        costUsd: countOf('cost') || undefined,
      },
    ];
  });
}
