import { joinParagraphs, renderTemplate } from '../util/index.ts';

const UPKEEP_MARK = '[mixai upkeep]';
const CONTEXT_OPENING = '\n[mixai context]\n';
const CONTEXT_CLOSING = '[end of mixai context]';

export interface TaskPromptParts {
  task: string;
  /** The prompt of a checkpoint that an earlier agent left. */
  handoff?: string;
  context: (string | undefined)[];
  write: boolean;
  isUpkeep: boolean;
}

/** The prompt of a headless run. The task comes first, because agents make a title from the start. */
export function taskPrompt({ task, handoff, context, write, isUpkeep }: TaskPromptParts): string {
  const mode = write ? 'You may edit files.' : 'This run is read-only: describe a change instead of making it.';
  const background = joinParagraphs(context);
  return joinParagraphs([
    isUpkeep && UPKEEP_MARK,
    task,
    handoff,
    background && renderTemplate('run-context.md', { mode, context: background }).trim(),
  ]);
}

/** A message without the background that mixai added, which is not the user's words. A title may be cut within it. */
export function withoutTaskContext(message: string): string {
  const start = message.lastIndexOf(CONTEXT_OPENING);
  if (start < 0) return message;
  const end = message.lastIndexOf(CONTEXT_CLOSING);
  return `${message.slice(0, start)}${end > start ? message.slice(end + CONTEXT_CLOSING.length) : ''}`.trim();
}

export function isUpkeepPrompt(message: string): boolean {
  return message.trimStart().startsWith(UPKEEP_MARK);
}
