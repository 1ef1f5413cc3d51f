import { findAgent } from '../agents/index.ts';
import type { StoredHandoff } from '../memory/index.ts';
import { renderTemplate, unlessFailed } from '../util/index.ts';

const OPENING = /(?:^|\n)[ \t]*\[mixai handoff ([^\s\]/\\]+)\]/;
const CLOSING = '[end of mixai handoff]';
const CUT_NOTE =
  '[The rest did not fit in a link. Fetch it with the tool, or ask the user to paste the whole handoff.]';

export interface HandoffPrompts {
  /** The whole handoff. */
  whole: string;
  /** One line that sends the agent to the file, for where a long or multi-line prompt would be cut. */
  pointer: string;
  /** The whole handoff, as the first message of a conversation that is given along with it. */
  opening: string;
  /** The handoff's own text. */
  body: string;
  /** For an app that cannot open the project's files: the handoff, or a shorter version of it. */
  forChat(folder: string, shortened?: string): string;
}

/** `path` is the HANDOFF.md as seen from where the agent will run. */
export function handoffPrompts(handoff: StoredHandoff, path: string): HandoffPrompts {
  const from = findAgent(handoff.by ?? '')?.name ?? 'another agent';
  const values = { id: handoff.id, from, path, handoff: handoff.body.trim() };
  return {
    whole: renderTemplate('handoff-prompt.md', values).trim(),
    pointer: renderTemplate('handoff-pointer.md', values).trim(),
    opening: renderTemplate('native-opening.md', values).trim(),
    body: values.handoff,
    forChat(folder, shortened): string {
      const text = shortened === undefined ? values.handoff : `${shortened}\n\n${CUT_NOTE}`;
      return renderTemplate('handoff-chat.md', { ...values, folder, handoff: text }).trim();
    },
  };
}

/** Finds one of our prompts in a user's message, so that the next handoff does not quote it as the user's words. */
export function findHandoffPrompt(message: string): { id: string; inside: string; around: string } | undefined {
  const opening = OPENING.exec(message);
  if (!opening?.[1]) return undefined;
  const start = opening.index + opening[0].length;
  const closing = message.lastIndexOf(CLOSING);
  const end = closing < start ? message.length : closing;
  const around = `${message.slice(0, opening.index)}\n${message.slice(end + CLOSING.length)}`.trim();
  return { id: opening[1], inside: message.slice(start, end), around };
}

/** The end of a JSON string is its first quote that is not escaped. */
const RESUME_PROMPT_FIELD = /"resume_prompt": ?("[^"\\]*(?:\\.[^"\\]*)*")/;

/** The prompt in an answer of `continue_task`, which a transcript holds as text or as JSON. */
export function findContinuedPrompt(output: string): ReturnType<typeof findHandoffPrompt> {
  const field = RESUME_PROMPT_FIELD.exec(output)?.[1];
  return unlessFailed(() => findHandoffPrompt(field ? JSON.parse(field) : output));
}
