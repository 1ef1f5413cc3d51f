import type { CommandEvent, ConversationEvent } from '../../agents/index.ts';
import {
  type ConversationKey,
  causeOf,
  checkKey,
  coversCheck,
  readRolling,
  TouchedFiles,
} from '../../handoff/index.ts';
import { codeBlock, inlineCode } from '../../markdown/index.ts';
import type { Project } from '../../project/index.ts';
import { redact } from '../../secrets/index.ts';
import { clip, oneLine, unique } from '../../util/index.ts';

/** After more changes than this, nobody can say which one was the fix. */
const MAX_CHANGES = 6;
const COMMAND_CHARS = 120;
const TITLE_CHARS = 100;

const shown = (command: string): string => inlineCode(clip(oneLine(redact(command)), COMMAND_CHARS));

/** The project's files that these steps changed. */
export function editedFiles(project: Project, cwd: string, steps: ConversationEvent[]): string[] {
  const files = new TouchedFiles(project, cwd, []);
  return unique(steps.flatMap((step) => (step.kind === 'edit' && !step.error && files.locate(step.path)) || []));
}

/** Captures the error that a command gave before, if it has just succeeded, with what was changed in between. */
export async function captureFix(project: Project, key: ConversationKey): Promise<void> {
  const { steps, cwd } = readRolling(project, key);
  const successAt = steps.findLastIndex(({ kind }) => kind === 'command');
  const success = steps[successAt];
  if (success?.kind !== 'command' || success.failed !== false) return;
  const subject = checkKey(success.command) ?? success.command;
  const isRun = (step: ConversationEvent): step is CommandEvent =>
    step.kind === 'command' &&
    step.failed !== undefined &&
    coversCheck(success.command, step.command) &&
    coversCheck(step.command, success.command);
  const failure = steps.slice(0, successAt).findLast(isRun);
  if (!failure?.failed || !failure.output) return;

  const between = steps.slice(steps.indexOf(failure) + 1, successAt);
  const files = editedFiles(project, cwd, between);
  const commands = between.flatMap((step) =>
    step.kind === 'command' && !step.failed && !checkKey(step.command) ? step.command : [],
  );
  const changes = [
    ...files.map((file) => `editing ${inlineCode(file)}`),
    ...commands.map((one) => `running ${shown(one)}`),
  ];
  if (changes.length === 0 || changes.length > MAX_CHANGES) return;
  const title = clip(`${shown(success.command)} failed: ${oneLine(causeOf(failure.output))}`, TITLE_CHARS);
  const text = `${shown(success.command)} succeeded after ${changes.join(', ')}. It had failed with:\n\n${codeBlock(failure.output)}`;
  (await import('./keep.ts')).keepCaptures(project, key, [{ type: 'problem-solution', title, text, files, subject }]);
}
