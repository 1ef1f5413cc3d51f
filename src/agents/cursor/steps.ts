import { type ConversationEvent, type EmitEvent, type Ending, openTodos } from '../conversation.ts';
import { eventsOfCall, type ToolCall, type ToolPatterns } from '../reading/calls.ts';
import { endingOfFailure } from '../reading/endings.ts';
import { asObject, asObjects, asString, type Json, parseObject, stringOf } from '../reading/json.ts';
import { withoutBlocks, wrappedIn } from '../reading/tags.ts';
import { acceptedPlan } from '../reading/turns.ts';

/** Cursor keeps a chat in up to three stores. Each is read into steps of this type. */
export type Step = ConversationEvent | ({ kind: 'call' } & ToolCall);

/** The transcripts and the editor's database each have names of their own. */
export const TOOLS: ToolPatterns = {
  shell: /^(?:Shell|Bash|run_terminal_(?:cmd|command)(?:_v\d)?)$/,
  edit: /^(?:write|delete(?:_file)?|(?:multi_?)?(?:str_?replace|edit)|search_replace|edit_file(?:_v\d)?|edit_?notebook|apply_?patch|reapply)$/i,
};

const CONTEXT_TAGS = [
  ...['user_info', 'rules', 'timestamp', 'system_reminder', 'system_notification', 'git_status', 'project_layout'],
  ...['attached_files', 'open_and_recently_viewed_files', 'agent_transcripts', 'agent_skills', 'mcp_instructions'],
  ...['cursor_commands', 'manually_attached_skills', 'image_files', 'code_selection', 'additional_data'],
];
/** The Build button sends this after the plan's name. */
export const BUILD_PLAN = /^Implement the plan as specified, it is attached for your reference\./m;
const SUMMARY = /^(?:\[Previous conversation summary\]|Your conversation was summarized)/;

/** A message in the user's name: a prompt among context, context alone, or the summary of a compaction. */
export function userSteps(message: string): Step[] {
  if (SUMMARY.test(message.trimStart())) return [{ kind: 'summary', text: message.trim() }];
  const text = withoutBlocks(CONTEXT_TAGS, wrappedIn('user_query', message) ?? message);
  return text ? [{ kind: 'user', text }] : [];
}

export function assistantSteps(message: string, at?: string): Step[] {
  // Hidden reasoning leaves this mark.
  const text = withoutBlocks(['think'], message.replace(/^\[REDACTED\]$/gm, ''));
  return text ? [{ kind: 'assistant', text, at }] : [];
}

/** A patch tool's input is bare text. */
export function inputOf(value: unknown): Json {
  return typeof value === 'string' ? (parseObject(value) ?? { patch: value }) : asObject(value);
}

export function isLimit(message: string): boolean {
  return /out of (?:\w+ )?usage|hit your [\w ]{0,30}limit|resource[ _]exhausted/i.test(message);
}

export function endingOfError(message: string): Ending {
  return endingOfFailure(message, isLimit(message) ? 429 : undefined);
}

/** Turns steps into events. A todo call may hold only the entries, and the fields, that changed. */
export function stepEmitter(emit: EmitEvent): (step: Step) => void {
  const todos = new Map<unknown, { text: unknown; status: unknown }>();
  let plan: string | undefined;
  return (step) => {
    if (step.kind === 'user' && BUILD_PLAN.test(step.text)) {
      const accepted = acceptedPlan(plan ?? step.text.split(BUILD_PLAN)[0]);
      return accepted && emit({ ...accepted, at: step.at });
    }
    if (step.kind !== 'call') return emit(step);
    const { name, input, result, at } = step;
    if (/^create_?plan$/i.test(name) && asString(input.plan)) {
      plan = stringOf(input.plan);
      emit({ kind: 'assistant', text: plan, at });
    }
    // A list that cannot be read has still replaced the one before it.
    const setsTodos = /^todo_?write$/i.test(name) || (/^create_?plan$/i.test(name) && Array.isArray(input.todos));
    if (!setsTodos || result?.failed) {
      for (const event of eventsOfCall(TOOLS, step)) emit(event);
      return;
    }
    if (input.merge !== true || !Array.isArray(input.todos)) todos.clear();
    for (const { id, content, status } of asObjects(input.todos)) {
      const known = todos.get(id ?? content);
      todos.set(id ?? content, { text: content || known?.text, status: status ?? known?.status });
    }
    emit({ kind: 'todos', todos: openTodos([...todos.values()]), at });
  };
}
