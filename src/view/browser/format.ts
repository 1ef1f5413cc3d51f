// The page's words are English, so its numbers and dates are too.
const LOCALE = 'en';

const relative = new Intl.RelativeTimeFormat(LOCALE, { numeric: 'auto' });
const days = new Intl.DateTimeFormat(LOCALE, { dateStyle: 'medium' });
const shortDays = new Intl.DateTimeFormat(LOCALE, { month: 'short', day: 'numeric' });
const clock = new Intl.DateTimeFormat(LOCALE, { timeStyle: 'short', hourCycle: 'h23' });
const whole = new Intl.NumberFormat(LOCALE);
const short = new Intl.NumberFormat(LOCALE, { notation: 'compact', maximumFractionDigits: 1 });
const dollars = new Intl.NumberFormat(LOCALE, { style: 'currency', currency: 'USD' });

export const count = (amount: number): string => whole.format(amount);
export const compact = (amount: number): string => short.format(amount);
export const money = (amount: number): string => (amount > 0 && amount < 0.005 ? '<$0.01' : dollars.format(amount));

export const plural = (amount: number, noun: string, nouns = `${noun}s`): string =>
  `${count(amount)} ${amount === 1 ? noun : nouns}`;

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A date that was written without a time is stored as midnight in UTC, and is that day everywhere. */
const isWholeDay = (iso: string): boolean => iso.length === 10 || iso.endsWith('T00:00:00.000Z');

export const toDate = (iso: string): Date => new Date(isWholeDay(iso) ? `${iso.slice(0, 10)}T00:00` : iso);

export const shortDay = (date: Date): string => shortDays.format(date);
export const timeOfDay = (date: Date): string => clock.format(date);
export const day = (iso: string): string => days.format(toDate(iso));
export const moment = (iso: string): string => (isWholeDay(iso) ? day(iso) : `${day(iso)}, ${timeOfDay(toDate(iso))}`);

export function ago(iso: string): string {
  const minutes = Math.round((Date.now() - Date.parse(iso)) / 60_000);
  if (minutes < 0 || minutes > 7 * 1440 || isWholeDay(iso)) return day(iso);
  if (minutes < 60) return minutes === 0 ? 'just now' : relative.format(-minutes, 'minute');
  if (minutes < 36 * 60) return relative.format(-Math.round(minutes / 60), 'hour');
  return relative.format(-Math.round(minutes / 1440), 'day');
}

export const percent = (share: number): string => `${share * 100}%`;
