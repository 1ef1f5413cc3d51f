import { replaceRanges } from '../util/index.ts';

const TAG = /<(?<slash>\\?\/)?private(?:\s[^<>\n]{0,80})?>/gi;
const MARKER = '[private]';
/** What a regular expression puts between the two tags. */
const WILDCARD = /^(?:\((?:\?:)?)?(?:\.|\[[^\]\n]{1,8}\])[*+]\??\)?$/;

/** The tag alone between quotes or slashes, as documentation, a string or a regular expression has it. */
function isQuoted(text: string, start: number, end: number): boolean {
  const before = text.charAt(start - 1);
  return /["'`/]/.test(before) && text.charAt(text[end] === '\\' ? end + 1 : end) === before;
}

/** A tag with no partner is only mentioned when it is a type argument (`Key<Private>`) or is called a tag. */
function isMentioned(text: string, start: number, end: number): boolean {
  const isTypeArgument = /\w<Private>/y.test(text.slice(Math.max(0, start - 1), end));
  return isTypeArgument || /^ (?:tags?|elements?|markers?)\b/.test(text.slice(end, end + 12));
}

/**
 * The stretches from `<private>` to `</private>`. A tag that is never closed hides the rest of the text, and one that was
 * never opened hides all before it, since agents clip long text.
 */
export function privateSpans(text: string): { start: number; end: number }[] {
  TAG.lastIndex = 0;
  if (!text.includes('<') || !TAG.test(text)) return [];
  TAG.lastIndex = 0;
  const all = [...text.matchAll(TAG)].map(({ 0: tag, index, groups }) => ({
    start: index,
    end: index + tag.length,
    closes: Boolean(groups?.slash),
  }));
  const isPatternAt = (at: number): boolean => WILDCARD.test(text.slice(all[at]?.end ?? 0, all[at + 1]?.start ?? 0));
  const tags = all.filter(
    ({ start, end, closes }, at) => !isQuoted(text, start, end) && !isPatternAt(closes ? at - 1 : at),
  );
  const lastClosing = tags.findLast(({ closes }) => closes)?.start ?? -1;
  const spans: { start: number; end: number }[] = [];
  let opening = 0;
  let depth = 0;
  for (const { start, end, closes } of tags) {
    const hasPartner = closes ? depth > 0 : start < lastClosing;
    if (!hasPartner && isMentioned(text, start, end)) continue;
    if (depth === 0) opening = closes ? (spans.at(-1)?.end ?? 0) : start;
    depth = Math.max(0, depth + (closes ? -1 : 1));
    if (depth === 0) spans.push({ start: opening, end });
  }
  return depth > 0 ? [...spans, { start: opening, end: text.length }] : spans;
}

/** Replaces each private stretch with `[private]`. */
export function withoutPrivate(text: string): string {
  return replaceRanges(text, privateSpans(text), () => MARKER);
}

const MAX_DEPTH = 100;

/** `withoutPrivate` for every string in a value. Most values hold no tag, and are given back without a copy. */
export function withoutPrivateDeep<T>(value: T, depth = 0): T {
  if (typeof value === 'string') return withoutPrivate(value) as T;
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return value;
  let copy: T | undefined;
  for (const key in value) {
    const item = withoutPrivateDeep(value[key], depth + 1);
    if (Object.is(item, value[key])) continue;
    copy ??= (Array.isArray(value) ? [...value] : { ...value }) as T;
    copy[key] = item;
  }
  return copy ?? value;
}
