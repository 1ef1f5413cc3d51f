import { dirname, join, resolve } from 'node:path';
import type { Host } from '../../util/index.ts';
import type { Conversation, EmitEvent } from '../conversation.ts';
import { commandOfInput, pathsOfInput, subagentEdits } from '../reading/calls.ts';
import { tryDatabase } from '../reading/database.ts';
import { InferredEndings } from '../reading/endings.ts';
import { SkippedRecords, skipIfUnreadable } from '../reading/skipped.ts';
import { cliChatPath, cliChatSteps } from './cli-chat.ts';
import { editorSteps } from './editor.ts';
import { LOG, logSteps, logsIn } from './log.ts';
import { type Step, stepEmitter, TOOLS } from './steps.ts';
import { editorDatabase } from './store.ts';

/**
 * The transcript leads, and a database gives its results and times. The database leads when the transcript has
 * lost turns, as it does at a usage limit, or is of the early kind without tool calls.
 */
export async function read(host: Host, { id, cwd, path }: Conversation, emit: EmitEvent): Promise<void> {
  const cliChat = cliChatPath(host, cwd, id);
  const stored =
    (await (cliChat
      ? tryDatabase(host, cliChat, cliChatSteps)
      : tryDatabase(host, editorDatabase(host), (query) => editorSteps(query, id)))) ?? [];
  const log = LOG.test(path) ? path : undefined;
  const [inLog, inStore] = [survey(log ? logSteps(log) : []), survey(stored)];
  const turns = new InferredEndings(emit);
  const take = stepEmitter(turns.emit);
  const hasOnlyStoredCalls = inStore.prompts === inLog.prompts && inStore.hasCalls && !inLog.hasCalls;
  if (!log || inStore.prompts > inLog.prompts || hasOnlyStoredCalls) {
    for (const step of stored) take(step);
    if (inLog.last?.kind === 'stop') take(inLog.last);
    turns.endTurn();
  } else {
    const complete = completer(stored, cwd);
    const skipped = new SkippedRecords(host, log);
    for (const step of logSteps(log, skipped)) take(complete(step));
    skipped.report();
    if (inLog.last?.kind !== 'stop' && inStore.last?.kind === 'stop') take(inStore.last);
    else if (!inLog.marksEndings) turns.endTurn();
  }
  if (log) readSubagents(host, join(dirname(log), 'subagents'), emit);
}

function survey(steps: Iterable<Step>): { prompts: number; hasCalls: boolean; marksEndings: boolean; last?: Step } {
  const found: ReturnType<typeof survey> = { prompts: 0, hasCalls: false, marksEndings: false };
  for (const step of steps) {
    if (step.kind === 'user') found.prompts++;
    found.hasCalls ||= step.kind === 'call';
    found.marksEndings ||= step.kind === 'stop';
    found.last = step;
  }
  return found;
}

/** Calls have no id in the transcript, so the nth run of a command there is its nth run in the database. */
function completer(stored: Step[], cwd: string): (step: Step) => Step {
  const keyOf = (step: Step): string | undefined => {
    if (step.kind !== 'call') return 'text' in step ? `${step.kind} ${step.text}` : undefined;
    if (TOOLS.shell.test(step.name)) return `command ${commandOfInput(step.input)}`;
    return TOOLS.edit.test(step.name)
      ? `edit ${pathsOfInput(step.input).map((path) => resolve(cwd, path))}`
      : undefined;
  };
  const waiting = new Map<string | undefined, Step[]>();
  for (const step of stored.toReversed()) {
    const key = keyOf(step);
    if (key && !waiting.get(key)?.push(step)) waiting.set(key, [step]);
  }
  return (step) => waiting.get(keyOf(step))?.pop() ?? step;
}

function readSubagents(host: Host, folder: string, emit: EmitEvent): void {
  const take = stepEmitter((event) => subagentEdits(event).forEach(emit));
  for (const path of logsIn(folder).values()) {
    skipIfUnreadable(host, path, () => {
      for (const step of logSteps(path)) take(step);
    });
  }
}
