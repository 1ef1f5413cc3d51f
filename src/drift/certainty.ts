import { countWord } from '../code/index.ts';
import { mayChangeMeaning, showsWhatToAvoid } from '../wording/index.ts';
import type { Finding } from './contract.ts';
import { blockAt, introductionOf } from './pages/blocks.ts';
import { lastPart } from './paths.ts';

const NEARBY_CHARS = 600;

/** True for a name that is struck out, or is the label of a link to an address that keeps the name. */
function isHeldInPlace(passage: string, start: number, name: string): boolean {
  const address = /^[^[\]]*\]\((?!mdc:)(\w+:[^()]*)/.exec(passage.slice(start))?.[1];
  return passage.slice(0, start).split('~~').length % 2 === 0 || Boolean(address?.includes(lastPart(name)));
}

/** True when a finding's repair cannot change what its sentence means. Any other is only suggested. */
export function isCertain({ page, offset, text, fix, mend, isGuess }: Finding): boolean {
  if (isGuess || fix === undefined || mend) return !isGuess && mend !== undefined;
  const block = blockAt(page, offset);
  // A change of letter case in a link's target cannot change a sentence's meaning.
  if (!block || (fix.toLowerCase() === text.toLowerCase() && page.text.endsWith('](', offset))) return true;
  const { paths, names, scripts } = page.claims;
  if ([...paths, ...names, ...scripts].some((claim) => claim.offset === offset && claim.stance === 'denied'))
    return false;
  const lead = introductionOf(page, block);
  const leadIn = lead ? page.text.slice(lead.start, lead.end).trimEnd() : '';
  if ((lead?.kind === 'heading' || /:\W*$/.test(leadIn.slice(-5))) && mayChangeMeaning(leadIn, leadIn.length))
    return false;
  // The lines of a code block are separate statements.
  const isCode = block.kind === 'code';
  const start = isCode ? page.text.lastIndexOf('\n', offset) + 1 : block.start;
  const rest = page.text.slice(start, block.end);
  const passage = isCode ? (rest.split('\n', 1)[0] ?? '') : rest;
  if (isCode ? showsWhatToAvoid(page.text.slice(block.start, start)) : isHeldInPlace(passage, offset - start, text))
    return false;
  // If the sentence also has the new name, the edit would give something like "X was renamed to X".
  const successor = lastPart(fix) === lastPart(text) ? fix.replace(/\/$/, '') : lastPart(fix);
  const words = passage.replaceAll(text, ' ');
  const isNamed =
    /[./]/.test(fix) && !successor.includes('.')
      ? words.includes(`${successor}/`) || words.includes(`${successor}\``)
      : countWord(words, successor) > 0;
  // A list that has both the old path and the new one takes them for two things.
  const isListedToo = paths.some(
    (other) => other.text === fix && (block.opensItem || other.tree) && Math.abs(other.offset - offset) < NEARBY_CHARS,
  );
  const next = page.blocks[page.blocks.indexOf(block) + 1];
  const note = next?.kind === 'paragraph' && page.blocks[next.parent ?? -1] === block ? next : undefined;
  return (
    !isNamed &&
    !isListedToo &&
    !mayChangeMeaning(passage, offset - start, note && page.text.slice(note.start, note.end))
  );
}
