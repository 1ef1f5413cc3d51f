import { blankOut } from '../../util/index.ts';
import { languageOf } from '../languages.ts';
import { markDocstrings } from './docstrings.ts';
import { Scan, type Span } from './scan.ts';
import { SYNTAXES } from './syntaxes.ts';

export type { Span };

/** The comments and literals of a file, in order. None when its language is unknown. */
export function findSpans(path: string, text: string): Span[] {
  const syntax = languageOf(path, text)?.syntax;
  if (!syntax) return [];
  const scan = new Scan(text, SYNTAXES[syntax]);
  scan.readCode(0);
  if (syntax === 'python') markDocstrings(text, scan.spans);
  return scan.spans;
}

/** The text with comments and docstrings blanked. Strings, offsets and line breaks stay. No parser is loaded. */
export function stripComments(path: string, text: string): string {
  const comments = findSpans(path, text).filter(({ kind }) => kind === 'comment');
  return blankOut(text, comments);
}
