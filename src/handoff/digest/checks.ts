import type { CommandEvent, ConversationEvent } from '../../agents/index.ts';
import { checkKey, coversCheck, hidesExitCode } from './commands.ts';
import { excerptOf, reportsFailure } from './output.ts';

/** The last run of a test or build command. */
export interface Check {
  command: string;
  outcome: 'passed' | 'failed' | 'unknown';
  exitCode?: number;
  /** The lines of its output that tell what happened. */
  excerpt: string;
  /** Files were edited after it ran. */
  isOutdated: boolean;
  /** The sentence that said that its failure was there before, or is to be left. */
  excuse?: string;
}

/** True for a failure that nobody has explained away. */
export const isStandingFailure = ({ outcome, excuse }: Check): boolean => outcome === 'failed' && !excuse;

const MAX_CHECKS = 40;
/** Such a run says nothing of the code, and no edit would make it pass. */
const COMMAND_NOT_FOUND = 127;

interface Run {
  /** The number of edits before it. */
  editCount: number;
  /** Put off, because most runs are replaced by a later one. */
  describe(): Check;
  failed: boolean;
  excuse?: string;
}

/** The last result of each test or build command. */
export class CheckList {
  private readonly runs = new Map<string, Run>();
  private editCount = 0;
  private lastRunFailed = false;

  get isFailing(): boolean {
    return this.lastRunFailed;
  }

  /** Newest first. */
  get all(): Check[] {
    return [...this.runs.values()].reverse().map(({ describe, editCount, excuse }) => {
      const check = describe();
      return { excuse, ...check, isOutdated: check.isOutdated || editCount < this.editCount };
    });
  }

  noteEdit(path?: string): void {
    if (!path?.endsWith('.md')) this.editCount++;
  }

  /** Takes every message of the user and the agent, in order. */
  hear(event: ConversationEvent): void {
    if (!this.lastRunFailed || (event.kind !== 'user' && event.kind !== 'assistant')) return;
    const run = [...this.runs.values()].at(-1);
    if (run) run.excuse ??= event.text.split('\n').find((line) => line.includes('pre-existing'));
  }

  /** Returns false when the command is no test or build, or never started. */
  add({ command, output, exitCode, failed: exitedBadly }: CommandEvent): boolean {
    const key = checkKey(command);
    if (!key || exitCode === COMMAND_NOT_FOUND) return false;
    const failed =
      exitedBadly === true || ((exitedBadly === undefined || hidesExitCode(command)) && reportsFailure(output));
    const outcome = failed ? 'failed' : exitedBadly === undefined ? 'unknown' : 'passed';
    // A run with no result must not hide the last one that had one.
    if (outcome === 'unknown' && this.runs.has(key)) return true;
    if (outcome === 'passed') this.dropMended(key);
    this.put(key, failed, () => ({
      command,
      outcome,
      exitCode: exitCode || undefined,
      excerpt: excerptOf(output, failed),
      isOutdated: false,
    }));
    return true;
  }

  carry(check: Check): void {
    this.put(checkKey(check.command) ?? check.command, check.outcome === 'failed', () => check);
  }

  /** A failure is over when, after an edit, a run that includes it passes. */
  private dropMended(passed: string): void {
    for (const [key, { failed, editCount }] of this.runs)
      if (failed && editCount < this.editCount && coversCheck(passed, key)) this.runs.delete(key);
  }

  private put(key: string, failed: boolean, describe: () => Check): void {
    this.runs.delete(key);
    if (this.runs.size >= MAX_CHECKS) {
      const runs = [...this.runs];
      this.runs.delete((runs.find(([, run]) => !run.failed) ?? runs[0])?.[0] ?? '');
    }
    this.runs.set(key, { editCount: this.editCount, describe, failed });
    this.lastRunFailed = failed;
  }
}
