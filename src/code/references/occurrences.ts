import type { Source } from '../../git/index.ts';
import { escapeRegExp } from '../../util/index.ts';
import { languageOf } from '../languages.ts';
import { findSpans } from '../lexer/index.ts';
import { lastAtOrBefore } from '../lines.ts';

/** Where a name can occur, the most significant first. `text` is prose, data or configuration. */
export const CONTEXTS = ['code', 'string', 'comment', 'text'] as const;
export type Context = (typeof CONTEXTS)[number];

export interface Occurrence {
  offset: number;
  context: Context;
}

// Scripts without spaces run straight up to a Latin name, so their letters end it.
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}\p{scx=Hangul}]/u;
const WORD_CHARACTER = /[\p{L}\p{M}\p{N}_]/u;
const PROSE_OR_DATA = /^(?:markdown|json|yaml|toml|ini|xml|hash)$/;

/** Matches `name` where it is not part of a longer identifier. */
function wholeName(name: string, dollarIsLetter: boolean): RegExp {
  const letter = `(?:${UNSPACED.test(name) ? '' : `(?!${UNSPACED.source})`}${WORD_CHARACTER.source}${dollarIsLetter ? '|\\$' : ''})`;
  const before = WORD_CHARACTER.test(name.at(0) ?? '') || name.startsWith('$') ? `(?<!${letter})` : '';
  const after = WORD_CHARACTER.test(name.at(-1) ?? '') || name.endsWith('$') ? `(?!${letter})` : '';
  return new RegExp(`${before}${escapeRegExp(name)}${after}`, 'gu');
}

export function findOccurrences({ path, text }: Source, name: string): Occurrence[] {
  const syntax = languageOf(path, text)?.syntax;
  const offsets = Array.from(text.matchAll(wholeName(name, syntax === 'javascript')), ({ index }) => index);
  if (offsets.length === 0 || !syntax || PROSE_OR_DATA.test(syntax)) {
    return offsets.map((offset) => ({ offset, context: 'text' }));
  }
  const spans = findSpans(path, text);
  return offsets.map((offset) => {
    const span = spans[lastAtOrBefore(spans, offset, ({ start }) => start)];
    return { offset, context: span && offset < span.end ? span.kind : 'code' };
  });
}
