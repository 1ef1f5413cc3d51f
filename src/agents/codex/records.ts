import { isObject } from '../../util/index.ts';
import type { ConversationEvent } from '../conversation.ts';
import { asObject, asString, describeInput, type Json, stringOf, textOf } from '../reading/json.ts';
import { endingOfError } from './limits.ts';
import { agentWords, goalOf, plainWords, requestIn, userPrompt } from './messages.ts';
import { commandOfItem, editsOfItem, eventsOfOutput, planOfCall } from './tools.ts';

/** Turns the records of one thread, in order, into events. */
export class RecordReader {
  private readonly waitingCalls = new Map<unknown, Json>();
  /** The rate limits that Codex last reported. */
  rateLimits: Json = {};
  wasRolledBack = false;
  private isMidTurn = false;
  private turnError?: Json;
  private lastMessage?: { form: unknown; text: string };
  private goal?: string;
  private proposedPlan?: string;

  eventsOf(record: Json): ConversationEvent[] {
    const payload = asObject(record.payload);
    if (record.type === 'event_msg') return this.readEvent(payload);
    if (record.type === 'response_item') return this.readResponseItem(payload);
    // The first line of the message is the same in every summary.
    const summary =
      record.type === 'compacted' ? asString(payload.message)?.replace(/^Another language model.*\n/, '') : '';
    return summary ? [{ kind: 'summary', text: summary.trim() }] : [];
  }

  /** The record as a message, if it is a plain one of a side whose events are missing. */
  plainEventsOf(record: Json, sides: Set<string>): ConversationEvent[] {
    const message = sides.size > 0 ? plainWords(record) : undefined;
    if (!message || !sides.has(message.kind)) return [];
    return message.kind === 'user' ? [requestIn(message.text) ?? []].flat() : [message];
  }

  private readEvent(payload: Json): ConversationEvent[] {
    const [prompt, reply] = [userPrompt(payload), agentWords(payload)];
    if (prompt) return this.readPrompt(payload, prompt);
    if (asObject(payload.item).type === 'Plan') this.proposedPlan = reply;
    if (reply?.trim()) return this.unlessRepeated(payload, reply, { kind: 'assistant', text: reply });
    switch (payload.type) {
      case 'item_completed':
        return this.readItem(asObject(payload.item));
      case 'exec_command_end':
        return this.readItem({ ...payload, type: 'CommandExecution', id: payload.call_id });
      case 'patch_apply_end':
        return this.readItem({ ...payload, type: 'FileChange', id: payload.call_id });
      case 'thread_goal_updated':
        return this.readGoal(goalOf(payload));
      case 'thread_goal_cleared':
        this.goal = undefined;
        return [{ kind: 'goal-cleared' }];
      case 'thread_rolled_back':
        this.wasRolledBack = true;
        return [];
      case 'token_count':
        if (isObject(payload.rate_limits)) this.rateLimits = payload.rate_limits;
        return [];
      case 'task_started':
        this.isMidTurn = false;
        this.turnError = undefined;
        return [];
      case 'error':
        this.turnError = payload;
        return [{ kind: 'stop', ...endingOfError(payload, this.rateLimits) }];
      case 'task_complete':
      case 'turn_aborted':
        return this.endTurn(payload);
      default:
        return [];
    }
  }

  private readPrompt(payload: Json, prompt: string): ConversationEvent[] {
    const request = requestIn(prompt, this.proposedPlan);
    if (!request) return [];
    this.proposedPlan = undefined;
    if (request.form === 'goal') return this.readGoal(request.text);
    // A key added after a spread would give each event its own V8 shape, which slows all code that reads events.
    return this.unlessRepeated(payload, prompt, { midTurn: this.isMidTurn, ...request });
  }

  private readGoal(goal: string | undefined): ConversationEvent[] {
    const isNew = goal !== this.goal;
    this.goal = goal;
    return goal && isNew ? [{ kind: 'user', text: goal, form: 'goal' }] : [];
  }

  /** A thread that was migrated can hold a message in both its forms. */
  private unlessRepeated(payload: Json, text: string, event: ConversationEvent): ConversationEvent[] {
    const isRepeat = this.lastMessage?.text === text && this.lastMessage.form !== payload.type;
    this.lastMessage = isRepeat ? undefined : { form: payload.type, text };
    if (event.kind === 'user') this.turnError = undefined;
    return isRepeat ? [] : [event];
  }

  private endTurn(payload: Json): ConversationEvent[] {
    const error = isObject(payload.error) ? payload.error : this.turnError;
    this.isMidTurn = false;
    this.waitingCalls.clear();
    if (error) return [{ kind: 'stop', ...endingOfError(error, this.rateLimits) }];
    return [{ kind: 'stop', endedBy: payload.type === 'turn_aborted' ? 'interrupted' : 'completed' }];
  }

  private readItem(item: Json): ConversationEvent[] {
    if (item.type === 'McpToolCall') {
      this.waitingCalls.delete(item.id);
      const output = textOf(asObject(item.result).content);
      return [
        {
          kind: 'tool',
          name: `${item.server}.${item.tool}`,
          input: describeInput(asObject(item.arguments)),
          output,
          failed: item.status === 'failed',
        },
      ];
    }
    if (item.type !== 'CommandExecution' && item.type !== 'FileChange') return [];
    this.waitingCalls.delete(item.id);
    return item.type === 'FileChange' ? editsOfItem(item) : [commandOfItem(item)];
  }

  private readResponseItem(item: Json): ConversationEvent[] {
    if (item.type === 'function_call' || item.type === 'custom_tool_call') {
      this.isMidTurn = true;
      this.waitingCalls.set(item.call_id, item);
      return [planOfCall(item) ?? []].flat();
    }
    const call = stringOf(item.type).endsWith('_output') ? this.waitingCalls.get(item.call_id) : undefined;
    if (!call) return [];
    this.waitingCalls.delete(item.call_id);
    return eventsOfOutput(call, item.output);
  }
}
