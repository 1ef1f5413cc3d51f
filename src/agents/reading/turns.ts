import { statSync } from 'node:fs';
import { readText, realPath, resolveInside, unlessFailed } from '../../util/index.ts';
import type { ConversationEvent, Ending, UserEvent } from '../conversation.ts';

const GOAL_COMMAND = /^\/goal(?:\s+|$)/;
const GOAL_CONTROL = /^(?:clear|stop|off|reset|none|cancel|pause|resume|status|edit)?$/i;

/** This tag wraps a message that mixai sent in the user's place. */
export const MIXAI_REQUEST_TAG = 'mixai_request';

/** What a prompt asks for. `/goal X` asks for X, and `/goal clear` for nothing. */
export function requestOf(prompt: string): UserEvent | undefined {
  if (prompt.startsWith(`<${MIXAI_REQUEST_TAG}>`)) return undefined;
  if (!GOAL_COMMAND.test(prompt)) return prompt.trim() ? { kind: 'user', text: prompt } : undefined;
  const goal = prompt.replace(GOAL_COMMAND, '').trim();
  return GOAL_CONTROL.test(goal) ? undefined : { kind: 'user', text: goal, form: 'goal' };
}

export const clearsGoal = (prompt: string): boolean =>
  /^\/goal\s+(?:clear|stop|off|reset|none|cancel)\s*$/i.test(prompt);

export function acceptedPlan(plan: string | undefined): UserEvent | undefined {
  return plan?.trim() ? { kind: 'user', text: plan.trim(), form: 'plan' } : undefined;
}

/** What a listing calls a conversation that opens with this request. */
export function titleOfRequest({ text, form }: UserEvent): string {
  return (form === 'plan' && /^#+ +(?:Plan: +)?(.+)/m.exec(text)?.[1]) || text;
}

/** The real path of a file that a transcript names, if it is inside the agent's own folder. A pasted text can name any. */
export function ownFile(folder: string, path: string): string | undefined {
  const file = unlessFailed(() => resolveInside(realPath(folder), path));
  return file && unlessFailed(() => statSync(file).isFile()) ? file : undefined;
}

/** An accepted plan that the agent keeps in a markdown file of its own. */
export function acceptedPlanIn(folder: string, path: string): UserEvent | undefined {
  const file = ownFile(folder, path);
  return file?.endsWith('.md') ? acceptedPlan(readText(file)) : undefined;
}

/** The agent's words as a step, unless it said nothing. */
export function assistantWords(text: unknown): ConversationEvent[] {
  return typeof text === 'string' && text.trim() ? [{ kind: 'assistant', text }] : [];
}

/** A reply, and how the turn stands after it. */
export function replySteps(reply: unknown, ending: Ending = { endedBy: 'completed' }): ConversationEvent[] {
  return [...assistantWords(reply), { kind: 'stop', ...ending }];
}
