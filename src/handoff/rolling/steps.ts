import type { CommandEvent, ConversationEvent } from '../../agents/index.ts';
import { redact } from '../../secrets/index.ts';
import { stripControls, unique } from '../../util/index.ts';
import { checkKey, mayWriteFiles, onlyInspects } from '../extract/commands.ts';
import { excerptOf } from '../extract/output.ts';
import { resultOf } from '../extract/result.ts';
import { clipMiddle } from '../transcript.ts';

const MAX_CHARS = { user: 20_000, assistant: 8000, summary: 8000, detail: 1000 };

const clean = (text: string, maxChars: number): string => redact(stripControls(clipMiddle(text, maxChars)));

/** A step that says nothing about the state of the work, such as a read, a search or `ls`. */
export function isNoise(step: ConversationEvent): boolean {
  if (step.kind === 'command') return onlyInspects(step.command) && !mayWriteFiles(step.command);
  return step.kind === 'tool';
}

/** Some agents give no exit code, and a pipe hides it. A test or a build then tells by its output. */
function condenseCommand(step: CommandEvent): CommandEvent {
  const command = clean(step.command, MAX_CHARS.detail);
  if (!checkKey(step.command)) return { ...step, command, output: step.failed ? excerptOf(step.output, true) : '' };
  const { outcome, evidence = '' } = resultOf(step);
  if (outcome === 'unknown') return { ...step, command, output: '', failed: undefined };
  const failed = outcome !== 'passed';
  // The line that gave the result stays, so that the checkpoint is read as the transcript would be.
  const lines = [...excerptOf(step.output, failed).split('\n'), clean(evidence, MAX_CHARS.detail)];
  return { ...step, command, output: unique(lines).filter(Boolean).join('\n'), failed };
}

/** A step as the checkpoint keeps it: redacted, and with only the significant lines of any output. */
export function stepInShort(step: ConversationEvent): ConversationEvent {
  const detail = (text: string): string => clean(text, MAX_CHARS.detail);
  switch (step.kind) {
    case 'user':
    case 'assistant':
    case 'summary':
      return { ...step, text: clean(step.text, MAX_CHARS[step.kind]) };
    case 'command':
      return condenseCommand(step);
    case 'edit':
      return { ...step, path: detail(step.path), error: step.error && detail(step.error) };
    case 'answer':
      return { ...step, question: detail(step.question), answer: detail(step.answer) };
    case 'todos':
      return { ...step, todos: step.todos.map((todo) => ({ ...todo, text: detail(todo.text) })) };
    case 'stop':
      return { ...step, message: step.message && detail(step.message) };
    case 'tool':
      return { ...step, input: detail(step.input), output: '' };
    default:
      return step;
  }
}

/** The steps from the user's last prompt on. */
export function lastTurn(steps: ConversationEvent[]): ConversationEvent[] {
  const promptAt = steps.findLastIndex((step) => step.kind === 'user' && !step.midTurn);
  return steps.slice(Math.max(0, promptAt));
}
