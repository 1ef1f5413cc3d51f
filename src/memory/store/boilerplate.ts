import { lazy, oneLine, readTemplates } from '../../util/index.ts';
import type { MemoryDocument } from './document.ts';
import { type Passage, splitPassages } from './passages.ts';

/** Setup leaves these comments for an agent to fill in. */
export const FILL_COMMENT = /<!-- fill:[^>]{0,300}-->/g;

/** A formatter pads a table's cells and changes a list's marks, so only the words are compared. */
const wordsOf = (line: string): string => oneLine(line.replace(/[\s!-/:-@[-`{-~]+/g, ' '));

const stockLines = lazy(
  () => new Set(['', ...readTemplates('scaffold').flatMap((page) => page.split('\n').map(wordsOf))]),
);

/** The searchable passages, by position. Stock text and prompts to fill in are replaced with undefined. */
export function ownPassages(document: MemoryDocument): (Passage | undefined)[] {
  const passages = splitPassages(document);
  if (document.summary.kind !== 'page' || !document.body) return passages;
  return passages.map((passage) => {
    const text = passage.text.replace(FILL_COMMENT, '');
    const isStock = [passage.heading, ...text.split('\n')].every((line) => stockLines().has(wordsOf(line)));
    return isStock ? undefined : { ...passage, text };
  });
}
