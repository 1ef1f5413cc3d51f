import { DAY_MS, sum } from '../../util/index.ts';

const WAIT = /\b(?:retry|try again|resets?) (?:after|in) ((?:\d{1,15}(?:\.\d{1,20})? ?[a-z]+(?:,? and |,? )?){1,4})/i;
const AMOUNT = /([\d.]+) ?([a-z]+)/gi;
const UNITS: [name: RegExp, ms: number][] = [
  [/^(?:ms|milliseconds?)$/i, 1],
  [/^s(?:ec(?:ond)?s?)?$/i, 1000],
  [/^m(?:in(?:ute)?s?)?$/i, 60_000],
  [/^h(?:(?:ou)?rs?)?$/i, 3_600_000],
  [/^d(?:ays?)?$/i, DAY_MS],
];

/** The wait that an error names in words: "retry after 7200s", "will reset after 2h3m", "try again in 2 hours". */
export function waitInMessage(message: string): number | undefined {
  const amounts = [...(WAIT.exec(message)?.[1] ?? '').matchAll(AMOUNT)];
  const parts = amounts.map(
    ([, count, unit = '']) => Number(count) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? 0),
  );
  return sum(parts) || undefined;
}

/** When that wait ends, for an error that came at `at`. */
export function resetInMessage(message: string, at: Date | string | undefined): Date | undefined {
  const reset = new Date(new Date(at ?? Number.NaN).getTime() + (waitInMessage(message) ?? Number.NaN));
  return Number.isNaN(reset.getTime()) ? undefined : reset;
}
