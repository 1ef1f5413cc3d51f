import type { HookPayload, Hooks, TranscriptFollower } from '../hooks.ts';
import { endingOfFailure } from '../reading/endings.ts';
import { commonFields, promptSteps } from '../reading/hook-payload.ts';
import { asString } from '../reading/json.ts';
import { replySteps } from '../reading/turns.ts';

// https://antigravity.google/docs/hooks
export const hooks: Hooks = {
  events: [
    { name: 'PreInvocation', kind: 'prompt', takesContext: true, contextExpires: true },
    { name: 'Stop', kind: 'response' },
  ],
  nameOf({ terminationReason, invocationNum }): string | undefined {
    if (terminationReason !== undefined) return 'Stop';
    return invocationNum === undefined ? undefined : 'PreInvocation';
  },
  parse(payload, { kind }): HookPayload {
    const error = asString(payload.error);
    const steps =
      kind === 'prompt'
        ? promptSteps(payload.lastUserInput)
        : replySteps('', error ? endingOfFailure(error) : undefined);
    return {
      ...commonFields(payload, steps),
      // This hook runs before every call of the model, and only the first of a turn follows a prompt.
      isMidTurn: kind === 'prompt' && Boolean(payload.invocationNum),
      session: asString(payload.conversationId),
      cwd: asString([payload.workspacePaths].flat()[0] ?? payload.cwd),
    };
  },
  // A `userMessage` would last, but it would stand in the conversation as the user's own words.
  answer: ({ context }) => (context ? { injectSteps: [{ ephemeralMessage: context }] } : {}),
  async follow(_host, { transcript }, emit): Promise<TranscriptFollower> {
    const steps = new (await import('./read.ts')).StepReader(transcript, emit);
    return { read: (step) => steps.read(step), finish: () => steps.abandonCalls() };
  },
};
