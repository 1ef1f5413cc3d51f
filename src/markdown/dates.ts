const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const MAX_DATE_CHARS = 80;

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /;
const DAYS = [
  /^(?<year>\d{4})[-/.年년] ?(?<month>\d\d?)[-/.月월] ?(?<day>\d\d?)[日일.]?/,
  /^(?<year>[12]\d{3})(?<month>\d\d)(?<day>\d\d)/,
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?:of )?(?<month>[a-z]{3,9})[.,]?[ -](?<year>\d{4})/,
  /^(?<month>[a-z]{3,9})\.?(?: (?<day>\d\d?)(?:st|nd|rd|th)?)?,? (?<year>\d{4})/,
  /^(?<year>\d{4})[ -](?<month>[a-z]{3,9})[ -](?<day>\d\d?)/,
];
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})/;
const TIME =
  /^(?:t|,? (?:at )?)(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)? ?(?<half>[ap]m)? ?(?:z|utc|gmt)?(?:(?<sign>[+-])(?<zoneHour>\d\d?):?(?<zoneMinute>\d\d)?)?(?: \(.*\))?$/;

type Day = [year: number, month: number, day: number, length: number];

function monthNumber(month: string): number {
  return /\d/.test(month) ? Number(month) : MONTHS.findIndex((name) => name.startsWith(month)) + 1;
}

function readDay(text: string): Day | undefined {
  for (const pattern of DAYS) {
    const match = pattern.exec(text);
    const { year, month = '', day = '1' } = match?.groups ?? {};
    if (match) return [Number(year), monthNumber(month), Number(day), match[0].length];
  }
  const match = YEAR_LAST.exec(text);
  if (!match) return undefined;
  const [lower, higher] = [Math.min(Number(match[1]), Number(match[2])), Math.max(Number(match[1]), Number(match[2]))];
  // Day and month can be told apart only when one is over 12, or both are equal.
  return higher > 12 || higher === lower ? [Number(match[3]), lower, higher, match[0].length] : undefined;
}

/** Milliseconds from midnight in UTC. */
function readTime(text: string): number | undefined {
  const groups = TIME.exec(text)?.groups;
  if (!groups) return undefined;
  const { hour, minute, second = 0, fraction = '', half, sign, zoneHour = 0, zoneMinute = 0 } = groups;
  if (Number(hour) > (half ? 12 : 24) || Number(minute) > 59 || Number(second) > 60) return undefined;
  const hours = half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour);
  const offset = (Number(zoneHour) * 60 + Number(zoneMinute)) * (sign === '-' ? -1 : 1);
  const seconds = (hours * 60 + Number(minute) - offset) * 60 + Number(second);
  return seconds * 1000 + Number(fraction.padEnd(3, '0').slice(0, 3));
}

/**
 * A date in any spelling that has one meaning, so not `01/02/2026`. One without a zone is UTC, so that every machine
 * reads the same moment. `new Date` would take "Marketing 2026" for March, and 30 February for 2 March.
 */
export function parseDate(written: string): Date | undefined {
  if (written.length > MAX_DATE_CHARS) return undefined;
  const text = written.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim().replace(WEEKDAY, '');
  const [year, month = 0, day, length] = readDay(text) ?? [];
  if (year === undefined) return undefined;
  const midnight = new Date(Date.UTC(year, month - 1, day));
  const time = length === text.length ? 0 : readTime(text.slice(length));
  const exists = midnight.getUTCFullYear() === year && midnight.getUTCMonth() === month - 1;
  return exists && time !== undefined ? new Date(midnight.getTime() + time) : undefined;
}

/** A moment as records store it: UTC, to the second. */
export function formatDate(date: Date): string {
  return date.toISOString().replace(/\.\d+Z$/, 'Z');
}
