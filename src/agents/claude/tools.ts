import { type ConversationEvent, type EmitEvent, openTodos } from '../conversation.ts';
import { editOf } from '../reading/calls.ts';
import { asObject, asString, describeInput, type Json, stringOf, textOf } from '../reading/json.ts';
import { acceptedPlan, assistantWords } from '../reading/turns.ts';
import { ownWords, remark } from './user-rows.ts';

const EDIT_TOOLS = new Set(['Write', 'Edit', 'MultiEdit', 'NotebookEdit']);
const SHELL_TOOLS = new Set(['Bash', 'PowerShell']);
const REFUSAL = /^The user doesn't want to proceed[\s\S]*?(?:the user said:\s*(?<reason>[\s\S]+))?$/;
/** Matches the text that Claude Code adds in place of the user's reason, or after it. */
const ADDED_TO_REASON =
  /^The user wants to clarify these questions\.[\s\S]*|\n\nNote: The user's next message may[\s\S]*/;

interface Call {
  name: string;
  input: Json;
}

interface Result {
  output: string;
  failed: boolean;
  /** The row's `toolUseResult`. */
  details: Json;
}

/** Joins tool calls to their results, which parallel calls deliver in any order. */
export class ToolCalls {
  private waiting = new Map<unknown, Call>();
  private readonly subjects = new Map<string, unknown>();
  private readonly openTasks = new Map<string, unknown>();

  constructor(
    private readonly emit: EmitEvent,
    /** The subject of a task that was created outside this transcript. */
    private readonly lookUpTask?: (id: string) => string | undefined,
  ) {}

  call(block: Json): void {
    this.waiting.set(block.id, { name: stringOf(block.name), input: asObject(block.input) });
  }

  result(block: Json, row: Json): void {
    const call = this.waiting.get(block.tool_use_id);
    if (!call) return;
    // Usually only one call is waiting, and deleting a map's last entry costs far more than a new map.
    if (this.waiting.size === 1) this.waiting = new Map();
    else this.waiting.delete(block.tool_use_id);
    const result = {
      output: textOf(block.content),
      failed: block.is_error === true,
      details: asObject(row.toolUseResult),
    };
    for (const event of this.eventsOf(call, result)) {
      event.at = asString(row.timestamp);
      this.emit(event);
    }
  }

  /** Reports the calls that never returned. */
  finish(): void {
    for (const { name, input } of this.waiting.values()) {
      if (name === 'TodoWrite') this.emit(todoList(input));
      if (name === 'ExitPlanMode') for (const event of proposedPlan(input)) this.emit(event);
    }
    this.waiting.clear();
  }

  private eventsOf({ name, input }: Call, { output, failed, details }: Result): ConversationEvent[] {
    const refusal = failed ? REFUSAL.exec(output) : null;
    if (refusal) {
      const target = name === 'ExitPlanMode' ? 'the plan' : (asString(input.command) ?? describeInput(input));
      const refused: ConversationEvent = {
        kind: 'tool',
        name,
        input: target,
        output: 'The user refused this.',
        failed,
      };
      const reason = ownWords(refusal.groups?.reason?.replace(ADDED_TO_REASON, ''));
      return [...(name === 'ExitPlanMode' ? proposedPlan(input) : []), refused, ...(reason ? [remark(reason)] : [])];
    }
    const path = asString(input.file_path ?? input.notebook_path);
    if (EDIT_TOOLS.has(name) && path) {
      return [editOf(path, input, failed ? output.replace(/<\/?tool_use_error>/g, '') || 'failed' : undefined)];
    }
    if (SHELL_TOOLS.has(name)) return [commandEvent(input, { output, failed, details })];
    if (!failed && name === 'TodoWrite') return [todoList(input)];
    if (!failed && (name === 'TaskCreate' || name === 'TaskUpdate')) return [this.updateTask(input, output, details)];
    if (name === 'ExitPlanMode') {
      // The result has the plan as the user edited it.
      const plan =
        asString(details.plan) ?? /^## Approved Plan.*\n([\s\S]+)/m.exec(output)?.[1] ?? asString(input.plan);
      return failed ? proposedPlan(input) : [acceptedPlan(plan) ?? []].flat();
    }
    if (!failed && name === 'AskUserQuestion' && details.answers) {
      return Object.entries(asObject(details.answers)).map(([question, answer]) => ({
        kind: 'answer',
        question,
        answer: stringOf(answer),
      }));
    }
    return [{ kind: 'tool', name, input: describeInput(input), output, failed }];
  }

  private updateTask(input: Json, output: string, details: Json): ConversationEvent {
    const id = stringOf(
      input.taskId ?? asObject(details.task).id ?? /#(\d+)/.exec(output)?.[1] ?? this.subjects.size + 1,
    );
    const status = input.status ?? (input.taskId === undefined ? 'pending' : this.openTasks.get(id));
    this.subjects.set(id, input.subject ?? this.subjects.get(id) ?? this.lookUpTask?.(id));
    if (status === 'pending' || status === 'in_progress') this.openTasks.set(id, status);
    else this.openTasks.delete(id);
    const tasks = [...this.openTasks].map(([task, state]) => ({ text: this.subjects.get(task), status: state }));
    return { kind: 'todos', todos: openTodos(tasks) };
  }
}

/** A plan that the user has not accepted is only the agent's words. */
const proposedPlan = ({ plan }: Json): ConversationEvent[] => assistantWords(plan);

const todoList = ({ todos }: Json): ConversationEvent => ({ kind: 'todos', todos: openTodos(todos, 'content') });

function commandEvent(input: Json, { output, failed, details }: Result): ConversationEvent {
  const exit = failed ? /^Exit code (-?\d+)\n*/.exec(output) : null;
  // A command sent to the background, or cut short, has no result to go by.
  const unfinished =
    input.run_in_background === true || details.backgroundTaskId !== undefined || details.interrupted === true;
  return {
    kind: 'command',
    command: asString(input.command) ?? '',
    output: exit ? output.slice(exit[0].length) : output,
    failed: unfinished ? undefined : failed,
    exitCode: exit ? Number(exit[1]) : undefined,
  };
}
