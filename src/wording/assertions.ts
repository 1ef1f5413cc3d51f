import { whenNeeded } from '../util/index.ts';
import { type Job, knownAlternative } from './alternatives.ts';
import { type Quantity, quantityAt, withDigits } from './quantities.ts';
import { defineRules } from './rules.ts';
import { splitSentences } from './sentences.ts';
import { meaningOf } from './vocabulary.ts';

/** What one clause of a record says. Its words are reduced to terms. */
export interface Assertion {
  terms: Set<string>;
  isDenied: boolean;
  /** The terms of what the clause rejects: "…, not Postgres". */
  rejected: Set<string>;
  /** The terms that say where or when it holds: "in tests", "unless paid". */
  scope: Set<string>;
  /** Each term that stands right before another, which it narrows: "staff sessions". */
  modifiers: [modifier: string, head: string, isPlural: boolean][];
  quantities: Quantity[];
  /** The tools and values that it picks, each with the jobs that it is known to do. */
  choices: Map<string, Job[]>;
  bound?: string;
  isPassive: boolean;
  /** True when the clause names one possibility among several, and so rules out no other. */
  isOneOfMany: boolean;
  /** True when the choice is where something is kept, and not what does the work. */
  picksPlace?: boolean;
}

export const CLAUSE_END =
  /; | [—–-] |—|, (?:but|and|then) | and (?=(?:we|never|not|no|do|don't|(?:is|are) not)\b)|(?<=\S+ \S+ \S+): (?![$€£]?\d)/i;
export const GIVES_REASON =
  /,? (?:because|since|so that|which|to (?:avoid|keep|save|prevent|reduce|stop|protect))\b.*|, (?:so|as|for (?!.*,))\b.*| so (?:we|it|they|the)\b.*/i;
/** A clause that matches these does not state a current fact. */
export const NOT_ASSERTED = defineRules({
  past: String.raw`\b(?:was|were|had|used to|previously|formerly|originally|tried|(?<!(?:is|are|be) )made|did(?:n't)?)\b`,
  doubt: String.raw`\b(?:maybe|perhaps|might|could|would|consider\w*|whether|proposed|for example|e\.g)\b|\?$`,
  exception: String.raw`\b(?:exception|except|unless|otherwise|fall(?:s|ing)? ?back|also|too|as well|not (?:all|every|always))\b`,
});
const UP_TO_NEXT_PHRASE = String.raw`(?<rejected>[^,]+?)(?:,|$|(?= (?:for|in|on|as|to|with|when)\b))`;
export const TURNS_DOWN = {
  contrast: new RegExp(
    `(?:, (?:not|never|no)|,? (?:instead of|rather than)|(?<=\\b(?:chose|choose|prefer|picked)\\b.{1,60}) over) ${UP_TO_NEXT_PHRASE}`,
    'i',
  ),
  change: new RegExp(
    `\\b(?:(?:switch|mov|migrat)\\w* (?:away )?(?:from|off)|replac(?:e|es|ed|ing)(?! by| with)|^(?:we )?(?:rejected|dropped|abandoned)) ${UP_TO_NEXT_PHRASE}`,
    'i',
  ),
};
export const DENIES =
  /^(?:no|not|never|cannot|nobody|nothing|none|avoid|disabled?|forbid(?:den)?|banned|prohibited|disallow(?:ed)?|optional|\w+n't)$/;
/** These words only affirm the rest of the clause. */
export const AFFIRMS = /^(?:enabled?|mandatory|longer|anyone|everyone)$/;
export const OPENS_SCOPE = /^(?:for|in|on|during|under|inside|outside)$/;
export const OPENS_CONDITION = /^(?:when|whenever|if|while|where|without|only|until|that)$/;
export const OPENS_CHOICE =
  /^(?:with|through|via|us(?:e|es|ing)|by|to|from|on|in|as|is|are|chose|choose|prefer|adopt)$/;
export const MEASURES = /^(?:port|cost|size|level|factor|version|count|depth|length|width|quality|concurrency|\w+s)$/;
export const ARTICLE = /^(?:an?|the|each|every|per)$/;
/** What follows the number in "spawn 4 workers", and not in "worker 4 owns the imports". */
export const COUNTS_THINGS = /^\w{3,}s\b(?! (?:an?|the)$)/;
export const THRESHOLD = /(?<!\b(?:no|not) )\b(?:over|under|above|below|than)$/;
export const LIFETIME =
  /^(?:expir\w+|lasts?|valid|ttl|lifetime|period|duration|timeouts?|ke(?:ep|eps|pt)|retain\w*|retention|delet\w+|purg\w+|lives?)$/;
export const BOUNDS = {
  least: /\b(?:at least|min(?:imum)?\b(?<!\d ?min))/i,
  most: /\b(?:at most|up to|max(?:imum)?|limit(?:ed)?|cap(?:ped)?|no more than)\b/i,
  usual: /\bdefaults?\b/i,
};
/** A setting and the word that is its value. */
export const SETTING =
  /(?:\w ?= ?|\b(?:default\b.*|level|mode|format|strategy|branch|currency|locale|encoding|algorithm) (?:is|to) |\bdefaults to )["']?(?<value>[a-z][\w./-]*)["']?$/i;
export const NAME_SHAPE = /^[A-Z]|[a-z][A-Z\d]|[_/]/;
export const NAMES_ITS_JOB = /^\S+ (?:is (?:our|the|used)|\w+s (?:the|our|all)|powers|handles|manages|for)\b/;
export const ONE_OF_MANY =
  /\b(?:can|may|supports?|supported|accepts?|works (?:with|on)|compatible)\b(?!.*\bonly\b)(?<!\bonly\b.*)/i;
/** "After the load test we raised it from 5 to 9" says only what "it is 9" does. */
export const CHANGES_VALUE =
  /^(?:(?:after|following) [^,]{1,40}?,? we |we )?(?:rais|increas|lower|reduc|decreas|bump|cut|chang|shorten|extend)\w* (?<subject>.+?)(?: from \S{0,2}\d\S*(?: \w+)?)? (?:up |down )?to (?=\S{0,2}\d)/i;
export const PASSIVE = /\b(?:is|are|be|been)\b/i;

const anyWord = whenNeeded(String.raw`[$€£]?[\p{L}\p{N}](?:[\p{L}\p{N}_%']|[./-](?=[\p{L}\p{N}])|[,:](?=\d))*|,`, 'gu');
/** A longer clause says too much to be contradicted word for word. */
const MAX_CLAUSE_CHARS = 160;
const SETTING_JOB: Job = { topic: [] };
/** The term for how long a thing lasts, however that is worded. */
export const DURATION = '(duration)';

/** The words of a clause, with a known name of two words as one. */
function wordsOf(clause: string): string[] {
  const words =
    clause
      .replace(/ (?:for|in) th(?:is|e) (?:repo|repository|project|codebase)\b/i, '')
      .replace(/\btimes? out\b/gi, 'timeout')
      .replace(/\bstop (?=\w+ing\b)/i, 'never ')
      .replace(/\brate.limit/i, 'limit')
      .replace(/\b(soft|hard|true|false) (?=delet|positive|negative)/gi, '$1-')
      .replace(/\b(is|are|turn|turned) off\b/gi, '$1 disabled')
      .match(anyWord()) ?? [];
  return words.reduce<string[]>((joined, word) => {
    const pair = `${joined.at(-1)}_${word}`;
    if (knownAlternative(pair.toLowerCase())) joined[joined.length - 1] = pair;
    else joined.push(word.replace(/'s?$/, ''));
    return joined;
  }, []);
}

function readWords(clause: string): Assertion {
  const written = wordsOf(withDigits(clause.replace(CHANGES_VALUE, '$<subject> is ')));
  const words = written.map((word) => word.toLowerCase());
  const said: Assertion = {
    terms: new Set(),
    isDenied: false,
    rejected: new Set(),
    scope: new Set(),
    modifiers: [],
    quantities: [],
    choices: new Map(),
    isPassive: PASSIVE.test(clause),
    isOneOfMany: ONE_OF_MANY.test(clause),
  };
  said.bound = Object.entries(BOUNDS).find(([, pattern]) => pattern.test(clause))?.[0];
  const hasTime = words.some((_, index) => quantityAt(words, index)?.dimension === 'time');
  // "With debug=true" names a case, and sets nothing.
  const isCase = !clause.includes(',') && /^(?:on|with|when|if|for|in)$/.test(words[0] ?? '');
  const setting = isCase ? undefined : SETTING.exec(clause)?.groups?.value?.toLowerCase();
  let [previous, opener, isCondition] = ['', '', false];
  for (let index = 0; index < words.length; index++) {
    const [word = '', before = ''] = [words[index], words[index - 1]];
    const quantity = quantityAt(words, index);
    // A number in "panel 3", or in a condition, says which case is meant.
    const isBare = quantity?.dimension === 'count' && quantity.length === 1 && previous !== '';
    if (isBare && index > 1 && NAME_SHAPE.test(written[index - 1] ?? ''))
      Object.assign(quantity, { dimension: 'version', value: word });
    const last = said.quantities.at(-1);
    // In "Node 20 and 22" both are versions.
    if (quantity?.dimension === 'count' && last?.dimension === 'version' && /^(?:and|or|,)$/.test(before))
      Object.assign(quantity, { dimension: 'version', value: word });
    const isLabel =
      isBare &&
      quantity.dimension === 'count' &&
      !MEASURES.test(before) &&
      !COUNTS_THINGS.test(words.slice(index + 1, index + 3).join(' '));
    const lead = quantity ? words.slice(Math.max(0, index - 3), index).join(' ') : '';
    if (quantity && !isLabel && !isCondition && !THRESHOLD.test(lead.replace(' more', ''))) {
      said.quantities.push(quantity);
      index += quantity.length - 1;
      if (quantity.dimension === 'time' && before === 'for') said.terms.add(DURATION);
      if (words[index + 1] === 'after') said.terms.add('after');
      [previous, opener] = ['', ''];
      continue;
    }
    const known = knownAlternative(word);
    const { term, isOpposite } = known
      ? { term: known.name, isOpposite: false }
      : meaningOf(word, index === 0 ? word.endsWith('s') : ARTICLE.test(before));
    const isDenial = DENIES.test(word) && `${word} ${words[index + 1]}` !== 'no more';
    if ((isDenial || isOpposite) && !isCondition) said.isDenied = !said.isDenied;
    if (word === ',' || OPENS_CONDITION.test(word)) isCondition = word !== ',';
    if (word === ',' || OPENS_SCOPE.test(word) || OPENS_CHOICE.test(word)) opener = word;
    const isLifetime = hasTime && LIFETIME.test(word);
    if (isLifetime) said.terms.add(DURATION);
    if (!term || isLifetime || word === ',' || DENIES.test(word) || AFFIRMS.test(word) || OPENS_CONDITION.test(word)) {
      previous = '';
      continue;
    }
    said.terms.add(term);
    if (isCondition || quantity || OPENS_SCOPE.test(opener)) said.scope.add(term);
    if (previous && previous !== 'befor' && !word.endsWith('ly'))
      said.modifiers.push([previous, term, /[^s]s$/.test(before)]);
    const isPicked =
      index === 0
        ? NAMES_ITS_JOB.test(clause)
        : OPENS_CHOICE.test(opener) && (!previous || NAME_SHAPE.test(written[index - 1] ?? ''));
    // A capital alone does not tell "in Germany" from "in Postgres".
    const isName = NAME_SHAPE.test(written[index]?.slice(Number(OPENS_SCOPE.test(opener))) ?? '');
    if (word === setting && index === words.length - 1) said.choices.set(term, [SETTING_JOB, ...(known?.jobs ?? [])]);
    else if (isPicked && !isCondition && (known || isName)) {
      said.choices.set(term, known?.jobs ?? []);
      said.picksPlace = /^(?:in|as)$/.test(opener);
    }
    previous = term;
  }
  return said;
}

function readClause(clause: string): Assertion {
  const match = TURNS_DOWN.contrast.exec(clause) ?? TURNS_DOWN.change.exec(clause);
  const rejected = match?.groups?.rejected;
  if (!match || !rejected) return readWords(clause);
  const said = readWords(clause.replace(match[0], ' ').trim());
  // In "on the server, not in the browser" the place is the choice, and no limit to it.
  if (OPENS_SCOPE.test(rejected.split(' ')[0] ?? '')) said.scope.delete([...said.scope].at(-1) ?? '');
  const { terms, quantities } = readWords(rejected);
  return {
    ...said,
    rejected: new Set(quantities.length > 0 ? [] : [...terms].filter((term) => !said.terms.has(term))),
  };
}

/** What a record's statement asserts, clause by clause, without its reasons. */
export function assertionsOf(statement: string): Assertion[] {
  const clauses = statement
    .replace(/[’‘]/g, "'")
    .replace(/[`*]/g, '')
    .split('\n')
    .flatMap(splitSentences)
    .flatMap((sentence) => sentence.replace(/[.!]$/, '').replace(GIVES_REASON, '').split(CLAUSE_END));
  const assertions: Assertion[] = [];
  for (const said of clauses
    .filter((clause) => clause.length <= MAX_CLAUSE_CHARS && !NOT_ASSERTED.test(clause))
    .map(readClause)) {
    const last = assertions.at(-1);
    // "…; no WebSockets" has the subject of the clause before it.
    if (last && !last.isDenied && said.isDenied && said.terms.size <= 2) {
      for (const term of said.terms) if (!last.terms.has(term)) last.rejected.add(term);
    } else if (last && said.quantities.length > 0 && said.terms.size === 0 && last.quantities.length === 0) {
      // "The default is 50" also has the subject before it, such as a title.
      Object.assign(last, { quantities: said.quantities, bound: said.bound ?? last.bound });
    } else if (said.terms.size > 0) assertions.push(said);
  }
  return assertions;
}
