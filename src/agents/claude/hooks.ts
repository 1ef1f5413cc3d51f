import { join } from 'node:path';
import type { Host } from '../../util/index.ts';
import { type ConversationEvent, openTodos, type Todo } from '../conversation.ts';
import type { Hooks, TranscriptFollower, WantedHook } from '../hooks.ts';
import { CLOSING_EVENTS, commonFields, nestedAnswer, toolCall } from '../reading/hook-payload.ts';
import { asObject, asString, type Json, readObject, stringOf } from '../reading/json.ts';
import { pathsIn } from '../reading/places.ts';
import { replySteps } from '../reading/turns.ts';
import { RowReader } from './rows.ts';
import { claudeHome } from './store.ts';
import { ToolCalls } from './tools.ts';
import { classifyUserRow } from './user-rows.ts';

/** Claude Code must read a file before it edits it, so a read is the moment to give it the file's rules. */
const WORKING_TOOLS = 'Bash|PowerShell|Read|Edit|MultiEdit|Write|NotebookEdit';

function toolSteps(payload: Json): ConversationEvent[] {
  if (payload.is_interrupt) return [];
  const { name, input, result } = toolCall(payload.tool_name, payload.tool_input, payload.tool_response);
  const error = asString(payload.error);
  const steps: ConversationEvent[] = [];
  const calls = new ToolCalls((event) => steps.push(event));
  calls.call({ name, input });
  calls.result(
    { content: error ?? result.output, is_error: error !== undefined },
    { toolUseResult: payload.tool_response },
  );
  // One call of a task tool holds only a part of the todo list.
  return name.startsWith('Task') ? [] : steps;
}

function stepsOf(payload: Json, { name, kind }: WantedHook): ConversationEvent[] {
  if (kind === 'tool') return toolSteps(payload);
  if (kind === 'prompt') {
    // A background task's report comes as a prompt too.
    const said = classifyUserRow({ message: { content: payload.prompt } });
    return said.is === 'prompt' ? said.requests : [];
  }
  if (name === 'Stop') return replySteps(payload.last_assistant_message);
  if (name !== 'StopFailure') return [];
  const isLimit = payload.error === 'rate_limit' || payload.error === 'billing_error';
  return replySteps('', {
    endedBy: isLimit ? 'usage_limit' : 'error',
    message: asString(payload.last_assistant_message),
  });
}

/** A stretch of the transcript shows only the tasks that it touched. Claude Code keeps them all in files. */
function storedTasks(host: Host, session: string): Todo[] | undefined {
  const folder = join(claudeHome(host), 'tasks', session);
  const tasks = (/^[\w-]+$/.test(session) ? pathsIn(folder, /\.json$/) : [])
    .map((path) => asObject(readObject(path)))
    .sort((a, b) => Number(stringOf(a.id)) - Number(stringOf(b.id)));
  return tasks.length > 0 ? openTodos(tasks, 'subject') : undefined;
}

// https://code.claude.com/docs/en/hooks
export const hooks: Hooks = {
  events: [
    { name: 'SessionStart', kind: 'session-start', takesContext: true },
    { name: 'UserPromptSubmit', kind: 'prompt', takesContext: true },
    { name: 'PostToolUse', kind: 'tool', matcher: WORKING_TOOLS, takesContext: true },
    { name: 'PostToolUseFailure', kind: 'tool', matcher: 'Bash|PowerShell' },
    { name: 'Stop', kind: 'response' },
    { name: 'StopFailure', kind: 'response' },
    ...CLOSING_EVENTS,
  ],
  parse: (payload, hook) => commonFields(payload, stepsOf(payload, hook)),
  answer: nestedAnswer,
  async follow(host, { session, transcript, offset }, emit): Promise<TranscriptFollower> {
    const rewinds = new (await import('./rewinds.ts')).RewindWatch(transcript, offset);
    const rows = new RowReader((event) =>
      emit(event.kind === 'todos' ? { ...event, todos: storedTasks(host, session) ?? event.todos } : event),
    );
    return {
      skips: (line) => line.startsWith('{"type":"api-request'),
      read(row): void {
        if (row.isSidechain) return;
        rewinds.read(row);
        rows.read(row);
      },
      wasRewound: () => rewinds.wasRewound,
      finish: () => rows.finish(),
    };
  },
};
