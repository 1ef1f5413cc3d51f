import { nextStepsIn } from '../../wording/index.ts';
import { type Message, USER } from '../state.ts';

/** An intention that is older than this has most likely been carried out. */
const MAX_MESSAGES_BACK = 2;

/** The next steps that the agent last named, unless the user has made another request since. */
export function statedNextSteps(messages: Message[], isTurnOver: boolean): string[] {
  const start = messages.findLastIndex(({ role, isCarried }) => role === 'request' || isCarried) + 1;
  const said = messages.slice(start).filter(({ speaker, form }) => speaker !== USER && !form);
  const latest = said.slice(isTurnOver ? -1 : -MAX_MESSAGES_BACK).map(({ text }) => nextStepsIn(text, isTurnOver));
  return latest.findLast((steps) => steps.length > 0) ?? [];
}
