import { continueWork, renderContinuation } from '../tasks/index.ts';
import { renderTemplate } from '../util/index.ts';
import type { Context } from './tool.ts';

export interface Prompt {
  name: string;
  description: string;
  arguments: { name: string; description: string }[];
  text(given: Record<string, string | undefined>, context: Context): string | Promise<string>;
}

export const PROMPTS: Prompt[] = [
  {
    name: 'continue',
    description: 'Continue a task or a handoff, from any agent',
    arguments: [
      { name: 'request', description: "An id, or words that say which; by default this branch's latest work" },
    ],
    text: async ({ request }, { where }) => renderContinuation(await continueWork(where, { request })),
  },
  {
    name: 'handoff',
    description: 'Record where the work stands, and hand it to another agent',
    arguments: [{ name: 'target', description: "The agent's id, such as codex; by default you are asked" }],
    text: ({ target }) =>
      renderTemplate('hand-over-request.md', {
        target: target?.trim() || 'the agent that I choose from those that list_handoff_targets shows as ready',
      }).trim(),
  },
];
