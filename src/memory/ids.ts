import { randomInt } from 'node:crypto';
import { foldCase } from '../util/index.ts';

const SLUG_CHARS = 40;
const SUFFIX_LETTERS = 'abcdefghjkmnpqrstuvwxyz23456789';

/** A title's first words, safe as a file name on every system. Scripts other than Latin are kept. */
export function slugify(title: string): string {
  const words = title
    .normalize('NFKD')
    .replace(/(?<=\p{Script=Latin})\p{M}+|['’]/gu, '')
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{N}\p{M}]+/gu);
  const whole = [...(words ?? []).join('-')];
  if (whole.length <= SLUG_CHARS) return whole.join('');
  const cut = whole.slice(0, SLUG_CHARS + 1).join('');
  return cut.includes('-') ? cut.slice(0, cut.lastIndexOf('-')) : whole.slice(0, SLUG_CHARS).join('');
}

/** Date, slug and a random suffix, so that two branches never choose the same name. Redact the title first. */
export function newId(date: Date, title: string): string {
  const suffix = Array.from({ length: 4 }, () => SUFFIX_LETTERS[randomInt(SUFFIX_LETTERS.length)]).join('');
  return [date.toISOString().slice(0, 10), slugify(title), suffix].filter(Boolean).join('-');
}

/** The items that a selector names, in any letter case: those with that id, else those whose id it starts or ends. */
export function matchById<T>(items: T[], selector: string, idOf: (item: T) => string): T[] {
  const wanted = foldCase(selector.trim());
  const whose = (fits: (id: string) => boolean): T[] => items.filter((item) => fits(foldCase(idOf(item))));
  const exact = whose((id) => id === wanted);
  return !wanted || exact.length > 0 ? exact : whose((id) => id.startsWith(wanted) || id.endsWith(wanted));
}
