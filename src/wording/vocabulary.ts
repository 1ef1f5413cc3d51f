import { stem } from 'porter2';
import { lazy, memoize } from '../util/index.ts';

/** Words that any statement could use, so that two wordings of one fact differ in them. */
const FILLER = `
  a all also always an and any are as at be been being both but by can could do does each either ever every for from get gets go
  goes going gone has have here in into is it its just may must need now of on one onto or our out over own per shall should still
  than that the their them then there these they this those through to up us using via we will with within you your after during
  use set make made take give run send sent store put live done issue accept allow permit support handle serve host manage come rely
  choose chose chosen pick prefer decide decision adopt switch move stay remain require generate build built write written
  limit cap most least maximum max minimum min default exactly single new everywhere inside
  long able once standard favour favor instead based charge power provide happen apply`;
/** The first word of a group stands for the rest. A `!` marks a word that says the opposite. */
const SYNONYMS = `
  retry,retried,attempt,tries before,ahead,prior,advance idle,inactivity,inactive hold,held delete,remove,purge,erase
  edit,modify,change,update,mutable,editable,!immutable,!read-only see,show,shown,display,visible,view,read,!hidden,!hide
  automatic,automatically,!manual,!manually synchronous,synchronously,sync,!asynchronous,!asynchronously,!async
  encrypt,!unencrypted,!plaintext public,!private,publicly database,db production,prod development,dev configuration,config
  auth,authentication character,char,length search,lookup,look pagination,paginate,paging deliver,delivery
  true,!false include,!exclude opt-in,!opt-out case-sensitive,!case-insensitive ascending,!descending soft-delete,!hard-delete
`;

export const ALSO_NOUN = /^(?:issue|build|host|store|run|set|permit|move|charge|decision)s?$/;

export interface Meaning {
  /** Empty for a word that says nothing of the subject. */
  term: string;
  isOpposite?: boolean;
}

const meanings = lazy(() => {
  const known = new Map<string, Meaning>(
    FILLER.trim()
      .split(/\s+/)
      .map((word) => [stem(word), { term: '' }]),
  );
  for (const group of SYNONYMS.trim().split(/\s+/)) {
    const words = group.split(',');
    for (const word of words)
      known.set(stem(word.replace('!', '')), { term: stem(words[0] ?? ''), isOpposite: word.startsWith('!') });
  }
  return known;
});

const MAX_REMEMBERED = 50_000;
const usualMeaningOf = memoize((word: string): Meaning => {
  const term = stem(word);
  return meanings().get(term) ?? { term };
}, MAX_REMEMBERED);

/** What a word in lower case adds to a statement. Some verbs that add nothing are nouns too. */
export function meaningOf(word: string, isNoun: boolean): Meaning {
  return isNoun && ALSO_NOUN.test(word) ? { term: stem(word) } : usualMeaningOf(word);
}
