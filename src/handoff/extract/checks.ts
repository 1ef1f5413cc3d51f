import { posix } from 'node:path';
import type { CommandEvent, ConversationEvent, UserEvent } from '../../agents/index.ts';
import { redact } from '../../secrets/index.ts';
import { lazy } from '../../util/index.ts';
import { reportsFailure } from '../../wording/index.ts';
import type { Check } from './check.ts';
import {
  type CheckCommand,
  checksBehind,
  checksIn,
  commits,
  covers,
  isTask,
  isWholeSuite,
  runsOnly,
  type ScriptFinder,
} from './commands.ts';
import { Excuses, type Failure } from './excuses.ts';
import { excerptOf, failedTests, obstacleIn } from './output.ts';
import { turnTakenBy } from './requests.ts';
import { filesAtFault, resultOf } from './result.ts';
import { simpleCommands } from './shell.ts';

interface Run extends Omit<Check, 'excerpt' | 'excuse'>, Failure {
  /** The run's checks that have not been run again since. */
  parts: CheckCommand[];
  /** The checks that a part ran in turn, if the part is one of the project's scripts. */
  behind(part: CheckCommand): CheckCommand[];
  /** The number of user requests before this run. */
  request: number;
  /** The excerpt is made only when asked for, because most runs are replaced by a later one. */
  excerpt(): string;
}

const MAX_RUNS = 40;
const COMMAND_NOT_FOUND = 127;
const EXCLUDES = /\bnot |-(?:deselect|skip|ignore|exclude|invert)/;
const PROSE = /\.(?:mdx?|rst|adoc)$/i;
const TEST_FOLDER = /(?:^|\/)_*(?:tests?|spec|scripts)_*\//;

const namesTest = (text: string, test: string): boolean =>
  text
    .split(test)
    .slice(1)
    .some((after) => !/^\w/.test(after));

/** True when every failed test meets the condition, and false when the output names none. */
const allTests = (run: Run, holds: (test: string) => boolean): boolean =>
  run.failedTests().length > 0 && run.failedTests().every(holds);

/** The last result of each test or build command. */
export class CheckList {
  private runs: Run[] = [];
  private readonly excuses = new Excuses();
  /** The paths of the edited files, by file name. */
  private readonly edited = new Map<string, Set<string>>();
  private lastEditingRequest?: number;
  private edits = 0;
  private request = 0;
  /** The agent's last message, if nothing has happened since. */
  private reply?: string;
  private hasCommitted = false;
  /** While the work is stashed, a run tests the code without the work. */
  private isStashed = false;

  constructor(private readonly findScript?: ScriptFinder) {}

  /** Newest first. */
  get all(): Check[] {
    return this.runs.toReversed().map((run) => {
      const { command, outcome, exitCode, doubt } = run;
      const excerpt = run.excerpt();
      const excuse = outcome === 'failed' ? this.excuses.find(run) : undefined;
      const isOutdated = run.isOutdated || run.edits < this.edits;
      return { command, outcome, exitCode, excerpt, isOutdated, excuse: excuse && redact(excuse), doubt };
    });
  }

  private get failures(): Run[] {
    return this.runs.filter(({ outcome }) => outcome === 'failed');
  }

  noteEdit(path?: string): void {
    this.isStashed = false;
    if (!path || !PROSE.test(path)) this.edits++;
    if (!path) return;
    const name = posix.basename(path);
    const namesakes = this.edited.get(name) ?? new Set();
    // A request counts as a new task when its first edit is to a file that no earlier request touched.
    if ((this.lastEditingRequest ?? this.request) < this.request && !namesakes.has(path)) this.endTask();
    this.lastEditingRequest = this.request;
    this.edited.set(name, namesakes.add(path));
  }

  /** Takes every message of the user and the agent, in order. */
  observe(event: ConversationEvent): void {
    if (event.kind !== 'user' && event.kind !== 'assistant') return;
    const [isFromUser, { failures }] = [event.kind === 'user', this];
    if (isFromUser || failures.some(({ doubt }) => !doubt))
      this.excuses.observe(event.text, isFromUser, failures, this.reply);
    if (event.kind === 'user') this.noteUserMessage(event);
    this.reply = isFromUser ? undefined : event.text;
  }

  /** Returns false when the command is no test or build, or its program is not installed. */
  add(event: CommandEvent): boolean {
    const { command, output } = event;
    const parts = checksIn(command);
    const isOfOtherCode = this.followSideEffects(event, parts[0]);
    this.reply = undefined;
    if (parts.length === 0 || event.exitCode === COMMAND_NOT_FOUND) return false;
    if (isOfOtherCode) {
      const before = failedTests(output);
      this.doubt('preexisting', (run) => allTests(run, (test) => before.includes(test)));
      return true;
    }

    const result = resultOf(event);
    // A test that cannot be loaded because of a file that was just edited has failed.
    const isBroken = result.outcome === 'unstarted' && this.blamesEditedFile(output);
    const isUnstarted = result.outcome === 'unstarted' && !isBroken;
    const outcome = isBroken ? 'failed' : result.outcome === 'unstarted' ? 'unknown' : result.outcome;
    const run: Run = {
      command,
      outcome,
      exitCode: event.exitCode || undefined,
      isOutdated: false,
      doubt: isUnstarted ? 'unstarted' : undefined,
      excerpt: () => (isUnstarted ? obstacleIn(output, result.evidence) : excerptOf(output, outcome === 'failed')),
      ...this.factsOf(parts, output),
    };
    // In `build && test`, failed tests show that the build went through.
    if (outcome === 'failed' && parts.length > 1 && run.isTest && run.failedTests().length > 0)
      run.parts = parts.filter(({ isTest }) => isTest);
    if (outcome === 'unknown') this.addUnclear(run, !isUnstarted && event.failed !== undefined);
    else this.put(run);
    if (outcome === 'passed' && run.isTest) this.doubt('overtaken', (old) => this.overtakes(run, output, old));
    return true;
  }

  carry(check: Check): void {
    const run: Run = {
      ...check,
      excerpt: () => check.excerpt,
      ...this.factsOf(checksIn(check.command), check.excerpt),
    };
    if (check.excuse) this.excuses.add(check.excuse, [run]);
    this.runs = [...this.runs.filter(({ command }) => command !== check.command), run];
  }

  /** The fields of a new run, apart from its result. */
  private factsOf(parts: CheckCommand[], output: string): Omit<Run, keyof Check> {
    return {
      parts,
      isTest: parts.some(({ isTest }) => isTest),
      edits: this.edits,
      request: this.request,
      behind: (part) => checksBehind(part, output, this.findScript),
      failedTests: lazy(() => failedTests(output)),
    };
  }

  private put(run: Run): void {
    const hasResult = run.outcome !== 'unknown' || run.doubt === 'rerun';
    const isRepeated = (part: CheckCommand): boolean => run.parts.some((whole) => covers(whole, part));
    this.runs = this.runs.filter((old) => {
      if (old.command === run.command || (old.doubt === 'unstarted' && old.isTest === run.isTest)) return false;
      if (old.parts.length === 0 || (!hasResult && old.outcome !== 'unknown')) return true;
      // A script is expanded to its commands only when it has failed, since expanding it may read a file.
      const isSettled = (part: CheckCommand): boolean => {
        const inner = old.outcome === 'failed' && hasResult ? old.behind(part) : [];
        const failed = inner.length > 1 && old.failedTests().length > 0 ? inner.filter(({ isTest }) => isTest) : inner;
        return failed.length > 0 && failed.every(isRepeated);
      };
      old.parts = old.parts.filter((part) => !isRepeated(part) && !isSettled(part));
      return old.parts.length > 0;
    });
    if (this.runs.push(run) <= MAX_RUNS) return;
    const oldest = this.runs.find((old) => old !== run && old.outcome !== 'failed') ?? this.runs[0];
    this.runs = this.runs.filter((old) => old !== oldest);
  }

  /** A run with no result replaces the last known result only if that was a failure and files were edited since. */
  private addUnclear(run: Run, hasEnded: boolean): void {
    const earlier = this.runs.filter(
      ({ outcome, doubt, parts }) =>
        (outcome !== 'unknown' || doubt === 'rerun') &&
        parts.some((part) => run.parts.some((one) => covers(one, part) && covers(part, one))),
    );
    const mayBeMended = hasEnded && earlier.some(({ outcome, edits }) => outcome !== 'passed' && edits < this.edits);
    if (mayBeMended) run.doubt = 'rerun';
    if (mayBeMended || earlier.length === 0) this.put(run);
  }

  private doubt(reason: Check['doubt'], applies: (failure: Run) => boolean): void {
    for (const run of this.failures) if (!run.doubt && applies(run)) run.doubt = reason;
  }

  /** True when a passing run may include the old failed one, or replaces a script that the agent wrote. */
  private overtakes({ command, parts }: Run, output: string, old: Run): boolean {
    const isScratch = ({ isScript, runner }: CheckCommand): boolean =>
      isScript && this.editedAs(runner).some((path) => !TEST_FOLDER.test(path));
    const isInSuite = (part: CheckCommand): boolean =>
      part.isTest && !part.isScript && part.options.length === 0 && !isTask(part) && parts.some(isWholeSuite);
    return (
      (old.isTest && old.parts.every((part) => isScratch(part) || isInSuite(part))) ||
      allTests(old, (test) => namesTest(output, test) || (!EXCLUDES.test(command) && namesTest(command, test)))
    );
  }

  private editedAs(file: string): string[] {
    return [...(this.edited.get(posix.basename(file)) ?? [])];
  }

  private blamesEditedFile(output: string): boolean {
    const sources = filesAtFault(output).filter((file) => !/(?:test|spec)[^/]*$/i.test(file));
    return sources.some((file) => this.editedAs(file).some((path) => `/${file}`.endsWith(`/${path}`)));
  }

  private noteUserMessage({ text, midTurn }: UserEvent): void {
    this.isStashed = false;
    if (midTurn || this.reply === undefined) return;
    const followsFailure = this.failures.some(({ doubt }) => !doubt) && reportsFailure(this.reply);
    const turn = turnTakenBy(text, followsFailure);
    if (turn === 'same request') return;
    this.request++;
    if (turn === 'new task' || this.hasCommitted) this.endTask();
  }

  private endTask(): void {
    this.hasCommitted = false;
    for (const run of this.runs) if (run.request < this.request) run.doubt ??= 'earlier';
  }

  /** Follows stashes, commits and deletions. Returns true when the work was stashed as `check` started. */
  private followSideEffects({ command, failed }: CommandEvent, check: CheckCommand | undefined): boolean {
    let wasStashed = this.isStashed;
    if (check) this.hasCommitted = false;
    if (!/\b(?:rm|git stash|git commit)\b/.test(command)) return wasStashed;
    if (failed === false && commits(command)) this.hasCommitted = true;
    for (const { words } of simpleCommands(command)) {
      const [program, verb, action = 'push'] = words;
      if (words.join() === check?.source.words.join()) wasStashed = this.isStashed;
      if (program === 'git' && verb === 'stash' && !/^(?:list|show)$/.test(action))
        this.isStashed = /^(?:push|save|-)/.test(action);
      if (failed || (program !== 'rm' && verb !== 'rm')) continue;
      const deleted = words.slice(1).map((path) => posix.basename(path));
      const isGone = (part: CheckCommand): boolean => deleted.some((name) => runsOnly(part, name));
      this.runs = this.runs.filter(({ parts }) => parts.length === 0 || !parts.every(isGone));
    }
    return wasStashed;
  }
}
