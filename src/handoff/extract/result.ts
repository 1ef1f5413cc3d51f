import type { CommandEvent } from '../../agents/index.ts';
import { rememberRecent, stripControls } from '../../util/index.ts';
import { checksIn } from './commands.ts';
import { type SimpleCommand, simpleCommands } from './shell.ts';

export interface Result {
  outcome: 'passed' | 'failed' | 'unknown' | 'unstarted';
  /** The line of the output that shows the outcome, when the exit code does not. */
  evidence?: string;
}

const SCANNED_CHARS = 12_000;
const TESTS_FAILED =
  /^[#ℹ] fail [1-9]|(?<!stopping after )\b[1-9]\d* (?:tests? )?(?:failed|failing|failures?|fail$)|^[ \t]*(?:not ok\b|--- FAIL)|^FAILED (?:\(fail|\S+::)|::\S+ FAILED|\b(?:Failures|Failed): +[1-9]/m;
const FAILED =
  /(?<![\w.-])[1-9]\d* (?:errors?|issues?:)(?! \w+ing)\b|^[ \t]*FAIL(?:ED)?\b|\berror TS\d+|^npm (?:ERR!|error)|^error(?:\[\w+\])?:|ERROR task failed|^make.*\*\*\*|BUILD FAIL|ELIFECYCLE|^\S+\.go:\d+:\d+: /m;
const PASSED =
  /^[#ℹ] fail 0|\b[1-9]\d* (?:passed|passing)\b|\b0 (?:fail|failures|issues|errors)\b|^OK(?: \(.*\))?$|^ok\s+\S+\s+[\d(]|BUILD SUCCESS|^All checks passed|^Success: no issues|Compiled successfully|✓ built in/m;
/** Matches an error in the command, its folder, its arguments or its environment, which says nothing about the code. */
const UNSTARTED = new RegExp(
  [
    /command not found|: not found$|is not recognized as|\bcd:.*(?:no such file|can't cd)|<tool_use_error>/,
    /^\S+: (?:line \d+: )?\S+: (?:No such file or directory|Permission denied)$|can't open file|Missing script/,
    /No rule to make target|Could not read package\.json|could not find `Cargo|\[setup failed\]|cannot find main module/,
    /^(?:ERROR: )?usage:|unrecognized (?:arguments|option)|unknown (?:option|flag|command)|flag provided but not/,
    /ERROR: (?:file or directory )?not found|no tests ran|= \d+ deselected in|^Ran 0 tests|No tests? (?:files )?found/,
    /No module named|Cannot find (?:module|package) '[^.]|^(?:E +)?(?:Import|Syntax|Indentation)Error/,
    /errors? during collection|ERROR at setup of|found no collectors|loader\._FailedTest|in <module>\n +(?:from \S+ )?import /,
  ]
    .map(({ source }) => source)
    .join('|'),
  'im',
);
const TESTS_RAN = /\b[1-9]\d* (?:passed|passing)\b|^Ran (?:[2-9]|\d\d+) tests|\berror TS\d/m;
/** The exit codes of a run that a time limit or a signal ended. */
const KILLED = [124, 130, 137, 143];
const CANNOT_FAIL = /^(?:cd|echo|export|set|source|\.|pwd|tail|head|tee|cat)$/;

function lineWith(pattern: RegExp, text: string): string | undefined {
  const match = pattern.exec(text);
  if (!match) return undefined;
  const end = text.indexOf('\n', match.index + match[0].length);
  return text.slice(text.lastIndexOf('\n', match.index) + 1, end < 0 ? undefined : end);
}

/** What `; echo "EXIT=$?"` printed right after the check. */
function echoedResult(next: SimpleCommand | undefined, output: string): Result | undefined {
  const [label, suffix] = next?.words[0] === 'echo' ? next.words.slice(1).join(' ').split('$?') : [];
  if (label === undefined || suffix === undefined) return undefined;
  const codeIn = (line: string): string => line.slice(label.length, line.length - suffix.length);
  const evidence = output.split('\n').findLast((line) => line.startsWith(label) && /^\d+$/.test(codeIn(line)));
  if (evidence === undefined) return undefined;
  const code = Number(codeIn(evidence));
  return { outcome: code === 0 ? 'passed' : KILLED.includes(code) ? 'unknown' : 'failed', evidence };
}

/** True when a filter may have removed the lines that report a failure. */
function hidesFailures({ words, isPiped }: SimpleCommand, output: string): boolean {
  const text = words.join(' ');
  if (!isPiped || /^(?:tail|tee|cat)\b/.test(text)) return false;
  if (words[0] === 'head') return output.split('\n').length >= Number(/\d+/.exec(text)?.[0] ?? 10);
  return /fail/i.test(text) === words.includes('-v');
}

/** The source files in which the errors of an output arose. */
export function filesAtFault(output: string): string[] {
  const end = output.slice(-SCANNED_CHARS);
  return [...end.matchAll(/^(?:E +)?(?!ModuleNotFound)\w+Error\b.*/gm)].flatMap(
    ({ index, 0: line }) =>
      end
        .slice(Math.max(0, index - 400), index + Math.min(line.length, 400))
        .match(/[\w./-]+\.(?:py|[cm]?[jt]sx?|rb)(?=["):])/g)
        ?.at(-1) ?? [],
  );
}

/** How many checks a shell line has, how many of them are masked, and what else it runs. */
const layoutOf = rememberRecent((line) => {
  const [commands, checks] = [simpleCommands(line), checksIn(line).map(({ source }) => source)];
  const others = commands.filter(({ words }) => !checks.some((check) => check.words.join() === words.join()));
  const masked = checks.filter(({ isMasked }) => isMasked).length;
  const next = commands[commands.findLastIndex((command) => !others.includes(command)) + 1];
  const ownsExitCode =
    masked < checks.length && others.every(({ words, isMasked }) => isMasked || CANNOT_FAIL.test(words[0] ?? ''));
  return { checks: checks.length, masked, next, others, ownsExitCode };
});

/** How the checks of a shell line ended. The exit code counts only when it comes from the checks. */
export function resultOf({ command, output: whole, failed, exitCode = 0 }: CommandEvent): Result {
  const { checks, masked, next, others, ownsExitCode } = layoutOf(command);
  if (failed === false && masked === 0) return { outcome: 'passed' };

  const output = stripControls(
    whole.length > 2 * SCANNED_CHARS ? `${whole.slice(0, SCANNED_CHARS)}\n${whole.slice(-SCANNED_CHARS)}` : whole,
  );
  const failedTests = lineWith(TESTS_FAILED, output);
  if (failedTests) return { outcome: 'failed', evidence: failedTests };
  const obstacle = TESTS_RAN.test(output) ? undefined : lineWith(UNSTARTED, output);
  if (obstacle) return { outcome: 'unstarted', evidence: obstacle };
  const echoed = checks === 1 ? echoedResult(next, output) : undefined;
  if (echoed) return echoed;
  const wasKilled = KILLED.includes(exitCode) || (failed && /^Command timed out/m.test(output));
  if (failed && ownsExitCode && !wasKilled) return { outcome: 'failed' };
  const failure = lineWith(FAILED, output);
  if (failure) return { outcome: 'failed', evidence: failure };
  if (wasKilled) return { outcome: 'unknown' };

  // One tally cannot give the results of two checks.
  const isInDoubt = (failed === false ? masked : checks) > 1;
  const evidence = isInDoubt || others.some((one) => hidesFailures(one, output)) ? undefined : lineWith(PASSED, output);
  return { outcome: evidence ? 'passed' : 'unknown', evidence };
}
