import type { Span } from './scan.ts';

const BRACKET = /[()[\]{}]/g;
const DOCSTRING_PREFIX = /[rRuU]/;
const ENDS_ITS_LINE = /[ \t]*(?:[#\r\n]|$)/y;

/** In Python, a string that is a statement of its own is documentation. Turns those spans into comments. */
export function markDocstrings(text: string, spans: Span[]): void {
  let openBrackets = 0;
  let position = 0;
  for (const span of spans) {
    for (const bracket of text.slice(position, span.start).match(BRACKET) ?? [])
      openBrackets = '([{'.includes(bracket) ? openBrackets + 1 : Math.max(0, openBrackets - 1);
    position = span.end;
    if (span.kind !== 'string' || openBrackets > 0) continue;
    const start = DOCSTRING_PREFIX.test(text[span.start - 1] ?? '') ? span.start - 1 : span.start;
    if (startsStatement(text, start) && isClosedAtLineEnd(text, span)) Object.assign(span, { kind: 'comment', start });
  }
}

function startsStatement(text: string, start: number): boolean {
  let before = start;
  while (text[before - 1] === ' ' || text[before - 1] === '\t') before--;
  const tail = text.slice(Math.max(0, before - 3), before);
  return /(?:^\uFEFF?|[\r\n]|\):)$/.test(tail) && !/\\\r?\n$/.test(tail);
}

function isClosedAtLineEnd(text: string, { start, end }: Span): boolean {
  ENDS_ITS_LINE.lastIndex = end;
  return text[start] === text[end - 1] && ENDS_ITS_LINE.test(text);
}
