import type { ConversationEvent, EndedBy } from '../conversation.ts';
import type { Hooks, WantedHook } from '../hooks.ts';
import { eventsOfCall } from '../reading/calls.ts';
import { commonFields, promptSteps, toolCall } from '../reading/hook-payload.ts';
import { asString, type Json, lookUp } from '../reading/json.ts';
import { replySteps } from '../reading/turns.ts';
import { BUILD_PLAN, TOOLS } from './steps.ts';

const ENDINGS: Record<string, EndedBy> = { aborted: 'interrupted', error: 'error' };
/** Claude Code's names, where they differ by more than case. */
const EVENT_NAMES: Record<string, string> = { UserPromptSubmit: 'beforeSubmitPrompt' };

function stepsOf(payload: Json, { name }: WantedHook): ConversationEvent[] {
  const path = asString(payload.file_path);
  switch (name) {
    case 'beforeSubmitPrompt':
      return promptSteps(asString(payload.prompt)?.split(BUILD_PLAN)[0]);
    case 'afterFileEdit':
      return path ? [{ kind: 'edit', path }] : [];
    case 'postToolUse':
      return eventsOfCall(TOOLS, toolCall(payload.tool_name, payload.tool_input, payload.tool_output)).filter(
        ({ kind }) => kind === 'edit' || kind === 'tool',
      );
    case 'afterShellExecution':
      return eventsOfCall(TOOLS, toolCall('Shell', { command: payload.command }, payload.output));
    case 'afterAgentResponse':
      return replySteps(payload.text);
    case 'stop':
      return replySteps('', { endedBy: lookUp(ENDINGS, payload.status) ?? 'completed' });
    default:
      return [];
  }
}

// https://cursor.com/docs/agent/hooks
export const hooks: Hooks = {
  events: [
    { name: 'sessionStart', kind: 'session-start', takesContext: true },
    { name: 'beforeSubmitPrompt', kind: 'prompt', takesContext: true },
    { name: 'afterFileEdit', kind: 'tool' },
    // The answer to `afterFileEdit` is not read.
    { name: 'postToolUse', kind: 'tool', matcher: 'Read|Write', takesContext: true },
    { name: 'afterShellExecution', kind: 'tool' },
    { name: 'afterAgentResponse', kind: 'response' },
    { name: 'stop', kind: 'response' },
    { name: 'preCompact', kind: 'before-compaction' },
    { name: 'sessionEnd', kind: 'session-end' },
  ],
  nameOf: (_, given) => lookUp(EVENT_NAMES, given),
  parse: (payload, hook) => ({
    ...commonFields(payload, stepsOf(payload, hook)),
    session: asString(payload.conversation_id ?? payload.session_id),
    // On Windows a root is written as `/c:/project`.
    cwd: asString([payload.workspace_roots].flat()[0] ?? payload.cwd)?.replace(/^\/(?=[a-z]:)/i, ''),
  }),
  answer({ context }, { kind }): Json | undefined {
    if (kind === 'prompt') return { continue: true, additional_context: context };
    return context ? { additional_context: context } : undefined;
  },
};
