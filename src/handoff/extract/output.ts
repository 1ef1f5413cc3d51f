import { redact } from '../../secrets/index.ts';
import { clip, stripControls, unique } from '../../util/index.ts';
import { anyOf } from '../../wording/index.ts';

const MAX_LINE_CHARS = 200;
const MAX_EXCERPT_LINES = 12;
const MAX_SCANNED_CHARS = 400_000;

/** Matches a line that names a failed test, or a place that does not compile. */
const FAILURE =
  /^\s*(?:not ok\b|FAIL(?:ED|URE)?\b|--- FAIL|[✕✖✗×●❯] |\d+\) \S|test \S+ \.\.\. FAILED|ERROR\b|panic:|error(?:\[\w+\])?:)|\berror TS\d+|:\d+(?::\d+)?:? +(?:error|undefined)|panicked at/;
/** Matches a line that says what was wrong. */
const DETAIL = anyOf(
  String.raw`\w*(?:Error|Exception)\b(?: \[\w+\])?:|^\s*(?:E {2,}|[-+] )?(?:expected|actual|received|got|want|left|right)\b`,
  String.raw`^E {2,}|\bassert(?:ion)?\b.*(?:fail|==)|!==|_test\.go:\d+|^\s*(?:-->|location:) `,
);
const TALLY =
  /^# (?:pass|fail) \d|^ℹ (?:pass|fail) \d|\b\d+ (?:passed|failed|passing|failing|errors?|problems?|failures?)\b|^test result:|^ok\s+\S+\s+[\d(]|^OK\b|BUILD (?:SUCCESS|FAIL)/i;
/** The name of a failed test as pytest, unittest, Go and Cargo give it, or its file as Jest and Vitest do. */
const FAILED_TEST =
  /^(?:FAILED \S+::(\w+)|(?:FAIL|ERROR): (\w+) \(|--- FAIL: (\w+)|test (\S+) \.\.\. FAILED| ?FAIL +(\S+\.\w+\b.*)|\s*(?:[●✖]|not ok \d+ -) ([^(\n]+))/gm;

export function failedTests(output: string): string[] {
  const matches = stripControls(output.slice(-MAX_SCANNED_CHARS)).matchAll(FAILED_TEST);
  const names = [...matches].map((match) => match.slice(1).join(''));
  return unique(names.map((name) => name.replace(/ \([\d.]+ ?m?s\)$/, '').trim()));
}

function linesOf(output: string): string[] {
  const half = MAX_SCANNED_CHARS / 2;
  const scanned = output.length > MAX_SCANNED_CHARS ? `${output.slice(0, half)}\n${output.slice(-half)}` : output;
  // The text is redacted before it is cut, since no pattern would match a partial secret.
  return redact(stripControls(scanned))
    .split('\n')
    .map((line) => clip(line.trimEnd(), MAX_LINE_CHARS))
    .filter((line) => line.trim());
}

/** The few lines of a command's output that a developer would look for: what failed, why, and the tally. */
export function excerptOf(output: string, failed: boolean): string {
  const lines = unique(linesOf(output));
  const tally = lines.filter((line) => TALLY.test(line)).slice(-2);
  if (!failed) return tally.join('\n');
  const failures = lines.filter((line) => FAILURE.test(line)).slice(0, MAX_EXCERPT_LINES / 2);
  const start = Math.max(0, lines.indexOf(failures[0] ?? ''));
  const details = [...lines.slice(start), ...lines.slice(0, start)].filter((line) => DETAIL.test(line));
  const informative =
    failures.length + details.length > 0 ? [...failures, ...tally, ...details] : lines.slice(-MAX_EXCERPT_LINES / 2);
  const kept = new Set(unique(informative).slice(0, MAX_EXCERPT_LINES));
  return lines.filter((line) => kept.has(line)).join('\n');
}

/** The one line that best says why a command failed. */
export function causeOf(output: string): string {
  const lines = linesOf(output);
  return (lines.find((line) => /error|fatal|denied|not found|cannot|failed/i.test(line)) ?? lines.at(-1) ?? '').trim();
}

/** Why a check could not start: the first exception from the line that showed it on, else that line. */
export function obstacleIn(output: string, evidence = ''): string {
  const lines = linesOf(output.slice(Math.max(0, output.indexOf(evidence))));
  return (lines.find((line) => /^(?:E +)?[\w.]*(?:Error|Exception)\b/.test(line)) ?? lines[0] ?? '').trim();
}
