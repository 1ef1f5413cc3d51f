/** A number with what it measures. Two values compare only within one dimension. */
export interface Quantity {
  dimension: string;
  value: number | string;
}

const SPELLED = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const DAY = 86_400;
const UNITS: [dimension: string, size: number, names: string][] = [
  ['time', 0.001, 'ms millisecond'],
  ['time', 1, 's sec second'],
  ['time', 60, 'min minute'],
  ['time', 3600, 'h hr hour'],
  ['time', DAY, 'd day night'],
  ['time', 7 * DAY, 'week'],
  ['time', 30 * DAY, 'month'],
  ['time', 365 * DAY, 'year'],
  ['size', 1, 'byte'],
  ['size', 2 ** 10, 'kb kib kilobyte'],
  ['size', 2 ** 20, 'mb mib megabyte'],
  ['size', 2 ** 30, 'gb gib gigabyte'],
  ['share', 1, '% percent'],
  ['money', 1, '$ € £ dollar euro pound usd eur gbp'],
  ['money', 0.01, 'cent'],
  ['count', 1, 'time x'],
  ['count', 1000, 'k thousand'],
  ['count', 1e6, 'million'],
];
const UNIT_BY_NAME = new Map(UNITS.flatMap((unit) => unit[2].split(' ').map((name) => [name, unit] as const)));
const PERIODS: Record<string, string> = {
  hourly: 'hour',
  daily: 'day',
  nightly: 'day',
  weekly: 'week',
  monthly: 'month',
};
/** A year is twelve months, and a gigabyte a thousand megabytes, to within this share. */
const ROUNDING = 0.025;

export const NUMERAL = /^(?<currency>[$€£])?(?<digits>\d[\d,_]*(?:\.\d+)?)-?(?<unit>[a-z%]*)$/;
export const CLOCK_OR_VERSION = /^(?:\d\d?:\d\d|v\d+(?:\.\d+)*|\d+(?:\.\d+){2,})$/;
/** A number after one of these words is a label, and not a count. */
export const NUMBERED =
  /^(?:phase|step|stage|tier|plan|option|part|case|sprint|round|adr|rfc|issue|pr|http|status|error|returns?)$/;

const unitNamed = (word = ''): (typeof UNITS)[number] | undefined =>
  UNIT_BY_NAME.get(word) ?? UNIT_BY_NAME.get(word.replace(/s$/, ''));

/** Spells "twice", "daily" and "an hour" with digits, so that one reader serves all. */
export const withDigits = (clause: string): string =>
  clause
    .replace(/\btwice\b/gi, '2 times')
    .replace(/\b(?:hourly|daily|nightly|weekly|monthly)$/i, (word) => `every 1 ${PERIODS[word.toLowerCase()]}`)
    .replace(
      /\b(every|after|for|within|is|lasts?) (?:an? )?(?=(?:second|minute|hour|day|night|week|month|year)\b)/gi,
      '$1 1 ',
    );

/** The quantity that starts at one of these lower-case words, and how many words it takes. */
export function quantityAt(words: string[], index: number): (Quantity & { length: number }) | undefined {
  const [before = '', word = '', next] = [words[index - 1], words[index], words[index + 1]];
  if (CLOCK_OR_VERSION.test(word))
    return { dimension: word.includes(':') ? 'clock' : 'version', value: word.replace(/^[v0]/, ''), length: 1 };
  if (/^returns?$/.test(before) && /^(?:[23]0|4[0-2]|50)\d$/.test(word) && !/^\w{2,}[^s]s$/.test(next ?? ''))
    return { dimension: 'status', value: word, length: 1 };
  const spelled = SPELLED.indexOf(word);
  const { currency, digits, unit } = (spelled < 0 ? NUMERAL.exec(word)?.groups : { digits: `${spelled}` }) ?? {};
  if (!digits || NUMBERED.test(before)) return undefined;
  const following = currency || unit ? undefined : unitNamed(next);
  const [dimension = unit || 'count', size = 1] = following ?? unitNamed(currency || unit) ?? [];
  const value = Number(digits.replace(/[,_]/g, '')) * size;
  return { dimension: before === 'every' ? `${dimension} between` : dimension, value, length: following ? 2 : 1 };
}

export function isSameValue({ dimension, value }: Quantity, { value: other }: Quantity): boolean {
  if (typeof value === 'string' || typeof other === 'string')
    return `${value}.`.startsWith(`${other}.`) || `${other}.`.startsWith(`${value}.`);
  return Math.abs(value - other) <= (/^(?:time|size)/.test(dimension) ? ROUNDING * value : 0);
}
