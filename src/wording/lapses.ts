import { stem } from 'porter2';
import { conventionsOf } from './conventions.ts';
import { NEGATION } from './negation.ts';
import { overlap } from './terms.ts';

/** What a prohibition forbids: its verb, and the words after it. */
export const PROHIBITED =
  /\b(?:do not|don['’]?t|never) (?:ever )?(?<verb>\w+) (?<object>.+?)(?: for now| yet|[,;!]|\.(?: |$)|$)/i;
export const PERMITS = /\b(?:(?:is|are|'s) (?:fine|ok|okay|allowed)|go ahead and|feel free to|you (?:can|may))\b/i;
export const CHANGING = /\b(?:touch|edit|change|modify|update|fix|add|remove|rename|rewrite|refactor)\b/i;
const SMALL_WORDS = new Set(['the', 'a', 'an', 'any', 'new', 'to', 'in', 'of', 'or', 'and', 'our', 'my', 'more']);

const wordsOf = (text: string): Set<string> =>
  new Set((text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !SMALL_WORDS.has(word)).map(stem));

/**
 * Gives the test of whether a later sentence of the user's puts a rule in doubt: it asks for or permits what the rule
 * forbids, or chooses another way where a project can have only one.
 */
export function contradicts(rule: string): (sentence: string) => boolean {
  const { verb = '', object = '' } = PROHIBITED.exec(rule)?.groups ?? {};
  const forbidden = wordsOf(object);
  const chosen = conventionsOf(rule).filter(({ isAgainst }) => !isAgainst);
  const isChange = /^(?:touch|edit|change|modify)$/i.test(verb);
  return (sentence) => {
    if (forbidden.size > 0 && !NEGATION.test(sentence) && !/^(?!(?:can|could) you\b).*\?$/i.test(sentence)) {
      const words = wordsOf(sentence);
      const asks = words.has(stem(verb.toLowerCase())) || (isChange && CHANGING.test(sentence));
      if (overlap(forbidden, words) === 1 && (asks || PERMITS.test(sentence))) return true;
    }
    const later = chosen.length > 0 && /\b(?:use|prefer|switch)\b/i.test(sentence) ? conventionsOf(sentence) : [];
    return later.some((one) =>
      chosen.some(({ topic, choice }) => topic === one.topic && (choice === one.choice) === one.isAgainst),
    );
  };
}
