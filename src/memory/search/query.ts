import { unique } from '../../util/index.ts';
import { ABBREVIATIONS } from './english.ts';
import { isStopTerm, tokenize, topicTerms } from './tokenize.ts';

/** Each term to look for, with its weight. */
export type Query = Map<string, number>;

/** For a word or phrase that was asked, the terms that were added to the query because they may stand for it. */
export type Related = Map<string, string[]>;

const MAX_QUERY_CHARS = 4000;
const MAX_TERMS = 64;
/** Another form of the same word is surer than a related word. A word of a longer form is only a part of it. */
const SYNONYM_WEIGHTS = { word: 0.75, part: 0.5 };

/** Words that frame a question, and that its answer would not repeat. */
const FRAMING = /\b(?:(?:kinds?|sorts?|(?<=wh(?:at|ich) )types?) of|how (?:many|much|long|often))\b/gi;

/** The forms of each abbreviation that the query has, in its short form or its long one. */
function synonymsOf(question: string, terms: string[]): string[] {
  const lower = question.toLowerCase();
  const sequence = ` ${topicTerms(question).join(' ')} `;
  const isAsked = (form: string): boolean => {
    if (!lower.includes(form.slice(0, 2))) return false;
    if (!form.includes(' ')) return terms.includes(tokenize(form).at(-1) ?? '');
    // Without its stop words, "log in" would be any log.
    const phrase = topicTerms(form);
    return phrase.length > 1 ? sequence.includes(` ${phrase.join(' ')} `) : new RegExp(`\\b${form}\\b`).test(lower);
  };
  const isSpecific = (form: string): boolean => !form.includes(' ') || topicTerms(form).length > 1;
  return ABBREVIATIONS.filter((group) => group.some(isAsked)).flatMap((group) => group.filter(isSpecific));
}

export function parseQuery(text: string): Query {
  const question = text.slice(0, MAX_QUERY_CHARS);
  const all = unique(tokenize(question.replace(FRAMING, ' ').trim() || question));
  const topical = all.filter((term) => !isStopTerm(term));
  const terms = (topical.length > 0 ? topical : all).slice(0, MAX_TERMS);
  const query: Query = new Map(terms.map((term) => [term, 1]));
  for (const form of synonymsOf(question, terms)) {
    const parts = topicTerms(form);
    for (const term of parts)
      if (!query.has(term)) query.set(term, SYNONYM_WEIGHTS[parts.length > 1 ? 'part' : 'word']);
  }
  return query;
}

/** The question with its abbreviations spelt out beside them, since a small embedding model knows few of them. */
export function spellOut(question: string): string {
  return question.replace(/\b\w+\b/g, (word) => {
    const long = ABBREVIATIONS.find((group) => group.includes(word.toLowerCase()))?.at(-1) ?? '';
    return long.length > word.length ? `${word} (${long})` : word;
  });
}
