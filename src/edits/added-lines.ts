import { diffArrays } from 'diff';
import { normalizeNewlines } from '../util/index.ts';

/** Splits a text into its non-blank lines, each with the blank lines before it. */
const linesOf = (text: string): string[] =>
  normalizeNewlines(text)
    .trimEnd()
    .split(/(?<=\S[ \t]*)\n/);

/** A formatter may change spaces, bullets and emphasis, and the line is still the same one. */
const wordsOf = (text: string): string => text.replace(/[\s*_\\-]+/g, '');

function addedTo(version: string, saved: string): string[] {
  const hunks = diffArrays(linesOf(version), linesOf(saved), { comparator: (a, b) => wordsOf(a) === wordsOf(b) });
  const whole = wordsOf(version);
  if (whole === wordsOf(saved)) return [];
  return hunks.flatMap(({ added, value }, index) => {
    const text = value.join('\n');
    const before = hunks[index - 1];
    const isRewrapped = before?.removed && wordsOf(before.value.join('')) === wordsOf(text);
    return added && wordsOf(text) && !isRewrapped ? text.replace(/^\n+|\n+$/g, '') : [];
  });
}

/** What a person added to a text, or reworded in it, given every version that mixai may have written. Empty if nothing. */
export function addedLines(saved: string, versions: string[]): string {
  const candidates = ['', ...versions].map((version) => addedTo(version, saved).join('\n'));
  return candidates.reduce((shortest, other) => (other.length < shortest.length ? other : shortest));
}
