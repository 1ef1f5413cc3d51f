import type { EmitEvent } from '../conversation.ts';
import { asObject, asObjects, asString, type Json, stringOf } from '../reading/json.ts';
import { clearsGoal, requestOf } from '../reading/turns.ts';
import { endingOfError } from './limits.ts';
import { ToolCalls } from './tools.ts';
import { classifyUserRow, goalSetBy, ownWords, toolResultsOf } from './user-rows.ts';

/** Turns the rows of one thread, in order, into events. */
export class RowReader {
  private readonly tools: ToolCalls;
  /** A slash command is a request only if the model then answers it; `/model` and `/clear` are not. */
  private slashCommand?: string;
  private shellCommand?: string;
  private hasRequest = false;

  constructor(
    readonly emit: EmitEvent,
    lookUpTask?: (id: string) => string | undefined,
    /** The reader calls this before the plan with which a fresh conversation opens. */
    private readonly readPlanning?: (transcript: string, until?: string) => void,
  ) {
    this.tools = new ToolCalls(emit, lookUpTask);
  }

  read(row: Json): void {
    const at = asString(row.timestamp);
    if (row.type === 'assistant') this.readReply(row, at);
    else if (row.type === 'user') this.readUserRow(row, at);
    else if (row.type === 'attachment') this.readAttachment(asObject(row.attachment), row, at);
    else if (row.subtype === 'local_command') this.readCommandOutput(stringOf(row.content), at);
  }

  finish(): void {
    this.tools.finish();
  }

  /** Output means that the program ran the command itself. Only a goal goes on to the model after that. */
  private readCommandOutput(output: string, at?: string): void {
    const goal = goalSetBy(output);
    if (goal) this.emit({ ...goal, at });
    if (output.startsWith('<local-command-stdout>Goal cleared') || clearsGoal(this.slashCommand ?? ''))
      this.emit({ kind: 'goal-cleared', at });
    this.slashCommand = undefined;
  }

  private readReply(row: Json, at?: string): void {
    const request = requestOf(this.slashCommand ?? '');
    if (request) this.emit({ ...request, ...(request.form ? {} : { indirect: true }), at });
    this.slashCommand = undefined;
    const message = asObject(row.message);
    if (row.isApiErrorMessage) this.emit({ kind: 'stop', ...endingOfError(row), at });
    if (row.isApiErrorMessage || message.model === '<synthetic>') return;
    const blocks =
      typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : asObjects(message.content);
    for (const block of blocks) {
      if (block.type === 'text' && asString(block.text)?.trim())
        this.emit({ kind: 'assistant', text: stringOf(block.text), at });
      if (block.type === 'tool_use') this.tools.call(block);
    }
    const last = blocks.at(-1)?.type;
    if (last === 'text' && message.stop_reason !== 'tool_use') this.emit({ kind: 'stop', endedBy: 'completed', at });
    // Older versions give no stop reason, so the text before a call looked like the end of the turn.
    if (last === 'tool_use') this.emit({ kind: 'stop', endedBy: 'interrupted', at });
  }

  private readUserRow(row: Json, at?: string): void {
    const results = toolResultsOf(row);
    for (const result of results) this.tools.result(result, row);
    if (results.length > 0) return;
    const user = classifyUserRow(row);
    if (user.is !== 'injected') this.slashCommand = user.is === 'slash-command' ? user.text : undefined;
    if (user.is === 'prompt') {
      this.tools.finish();
      if (user.planning && !this.hasRequest) this.readPlanning?.(user.planning, at);
      this.hasRequest = true;
      // A key added after a spread would give each event its own V8 shape, which slows all code that reads events.
      for (const request of user.requests) this.emit({ at, ...request });
    } else if (user.is === 'command-output') this.readCommandOutput(user.text, at);
    else if (user.is === 'summary') this.emit({ kind: 'summary', text: user.text, at });
    else if (user.is === 'interruption') this.emit({ kind: 'stop', endedBy: 'interrupted', at });
    else if (user.is === 'shell-command') this.shellCommand = user.text;
    else if (user.is === 'shell-output' && this.shellCommand) {
      this.emit({ kind: 'command', command: this.shellCommand, output: user.text, byUser: true, at });
    }
  }

  private readAttachment(attachment: Json, row: Json, at?: string): void {
    if (attachment.type !== 'queued_command') return;
    const text = ownWords(attachment.prompt);
    const origin = asObject(attachment.origin ?? row.origin).kind;
    const isHuman = origin
      ? origin === 'human'
      : (attachment.commandMode ?? 'prompt') === 'prompt' && !text.startsWith('<task-');
    const request = isHuman && !attachment.isMeta ? requestOf(text) : undefined;
    if (request) this.emit({ ...request, midTurn: true, at });
  }
}
