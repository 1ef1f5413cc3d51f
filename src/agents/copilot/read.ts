import type { Host } from '../../util/index.ts';
import type { Conversation, ConversationEvent, EmitEvent } from '../conversation.ts';
import { subagentEdits } from '../reading/calls.ts';
import { endingAfter } from '../reading/endings.ts';
import { asObject, asObjects, asString, type Json, stringOf } from '../reading/json.ts';
import { readLines } from '../reading/lines.ts';
import { SkippedRecords } from '../reading/skipped.ts';
import { replySteps } from '../reading/turns.ts';
import { failureOf } from './limits.ts';
import { asKnownEvent, KNOWN_EVENT, userWords } from './messages.ts';
import { isSubagents } from './store.ts';
import { TodoStatements } from './todo-sql.ts';
import { readTodos } from './todos.ts';
import { eventsOfTool } from './tools.ts';

/** A rewind cuts the file itself, and a compaction leaves the earlier events in it, so one pass is enough. */
export async function read(host: Host, { path }: Conversation, emit: EmitEvent): Promise<void> {
  const plan = await readTodos(host, path);
  const reader = new EventReader();
  const skipped = new SkippedRecords(host, path);
  let lineNumber = 0;
  for (const line of readLines(path)) {
    const parsed = skipped.parse(line, ++lineNumber);
    const record = parsed && (asKnownEvent(parsed) ?? parsed);
    if (record !== parsed) skipped.tookPlainMessage();
    if (record && !KNOWN_EVENT.test(stringOf(record.type))) skipped.unknown(record.type);
    for (const event of record ? reader.eventsOf(record) : []) {
      event.at = asString(record?.timestamp);
      emit(event);
    }
    if (lineNumber === plan?.line) emit({ kind: 'todos', todos: plan.todos });
  }
  skipped.report();
}

export class EventReader {
  private readonly runningCalls = new Map<unknown, Json>();
  /** The todos that were open at the time distinguish a follow-up from a new task. */
  private readonly todoStatements = new TodoStatements();

  eventsOf(record: Json): ConversationEvent[] {
    const events = this.read(record, asObject(record.data));
    return isSubagents(record) ? events.flatMap(subagentEdits) : events;
  }

  private read(record: Json, data: Json): ConversationEvent[] {
    switch (record.type) {
      case 'user.message': {
        const text = userWords(record);
        return text ? [{ kind: 'user', text, midTurn: data.delivery === 'steering' }] : [];
      }
      case 'assistant.message':
        return reply(data.content, asObjects(data.toolRequests).length === 0);
      case 'session.task_complete':
        return reply(data.summary, data.success !== false);
      case 'tool.execution_start':
      case 'tool.user_requested':
        this.runningCalls.set(data.toolCallId, data);
        return [];
      case 'tool.execution_complete': {
        const call = this.runningCalls.get(data.toolCallId) ?? { toolName: 'tool' };
        this.runningCalls.delete(data.toolCallId);
        const sql = call.toolName === 'sql' && data.success ? asString(asObject(call.arguments).query) : undefined;
        const todos = sql && this.todoStatements.read(sql);
        return todos ? [{ kind: 'todos', todos }] : eventsOfTool(call, data);
      }
      case 'session.compaction_complete':
        return typeof data.summaryContent === 'string' ? [{ kind: 'summary', text: data.summaryContent.trim() }] : [];
      case 'session.error':
        return [{ kind: 'stop', ...endingAfter(failureOf(record)) }];
      case 'abort':
        return [{ kind: 'stop', endedBy: data.reason === 'autopilot_credit_limit' ? 'usage_limit' : 'interrupted' }];
      default:
        return [];
    }
  }
}

/** A reply can come in several events, of which only the last has the tool calls. */
const reply = (content: unknown, endsTurn: boolean): ConversationEvent[] =>
  replySteps(content, { endedBy: endsTurn ? 'completed' : 'interrupted' });
