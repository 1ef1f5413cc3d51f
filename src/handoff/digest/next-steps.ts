import { nextStepsIn } from '../../wording/index.ts';
import { type Message, USER } from '../state.ts';

/** The next steps that the agent's last message names, unless the user has spoken since. */
export function statedNextSteps(messages: Message[], isTurnOver: boolean): string[] {
  const last = messages.findLast(({ form, role }) => form !== 'failure' && form !== 'summary' && role !== 'nudge');
  if (!last || last.speaker === USER || last.isCarried) return [];
  return nextStepsIn(last.text, isTurnOver);
}
