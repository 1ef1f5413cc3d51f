import { stanceAt, weakest } from '../../wording/index.ts';
import type { Claim, Page, Passage } from './claim.ts';
import { mayHoldCommands } from './code-block.ts';
import { withStance } from './lazy-stance.ts';
import type { Word } from './scripts.ts';
import { splitCommands } from './shell.ts';

export interface Command {
  passage: Passage;
  words: Word[];
}

const MAX_PASSAGE_CHARS = 20_000;

/** The passages that speak of this project as it is now. A skill may be written for any project. */
export const passagesOf = (pages: Page[]): Passage[] =>
  pages
    .flatMap((page) => (page.kind === 'skill' ? [] : page.claims.passages))
    .filter(({ stance, text }) => stance !== 'absent' && text.length < MAX_PASSAGE_CHARS);

/** The claim that these words of a passage make. Its stance is worked out on demand. */
export function claimIn({ page, block, words, stance: inherited }: Passage, { text, offset }: Word): Claim {
  return withStance({ page, text, offset }, () => {
    const around = block.spans.find(({ markup }) => markup.start <= offset && offset < markup.end)?.markup;
    const [start, end] = [(around?.start ?? offset) - block.start, (around?.end ?? offset + text.length) - block.start];
    if (block.kind !== 'code') return weakest(inherited, stanceAt(words, start, end));
    // In a code block, only the line and the one above it affect a claim's stance.
    const from = words.lastIndexOf('\n', words.lastIndexOf('\n', start) - 1) + 1;
    const lines = words.slice(from, `${words}\n`.indexOf('\n', end));
    return weakest(inherited, stanceAt(lines, start - from, end - from));
  });
}

/** A passage's code spans, or the lines of a code block. */
export function codeOf({ block, page, text }: Passage): Word[] {
  if (block.kind === 'code')
    return [...text.matchAll(/.+/g)].map(({ 0: line, index }) => ({ text: line, offset: block.start + index }));
  return block.spans.flatMap(({ kind, start, end }) =>
    kind === 'code' ? { text: page.text.slice(start, end), offset: start } : [],
  );
}

/** The commands, in code spans and shell blocks, on the lines that match the pattern. */
export function commandsIn(pages: Page[], pattern: RegExp): Command[] {
  return passagesOf(pages)
    .filter(({ block, text }) => mayHoldCommands(block) && pattern.test(text))
    .flatMap((passage) =>
      codeOf(passage)
        .filter(({ text }) => pattern.test(text))
        .flatMap(({ text, offset }) => splitCommands(text, offset).map((words) => ({ passage, words }))),
    );
}
