import { overlap, subjectTerms } from './terms.ts';

export const NAMES_REJECTED =
  /\b(?:instead of|rather than|away from|no longer|replac(?:es?|ed|ing)|(?:switch\w*|mov\w+) from|(?:don['’]?t|do not|stop) us(?:e|ing)|drop(?:ped|ping)?|abandon\w*|revert\w*|scrap\w*|forget(?: about)?|(?:no|,) not)\b(?<rejected>[^,.;:]*?)(?:[,.;:]| (?:because|since|to|with|and|after all)\b|$)/i;
/** A reason against one thing, then the choice of another. */
export const RULES_OUT =
  /^(?<rejected>[^,.;]{1,40}?) (?:is not|isn['’]t|is too|does not|doesn['’]t|won['’]t|can['’]t|cannot) [^,.;]{1,100}, so (?<chosen>.*\b(?:with|use|using|to)\b.*)/i;
export const CHANGES_COURSE =
  /\b(?:instead|after all|changed my mind|on second thoughts?|switch(?:ed|ing)? (?:back )?to)\b/i;
export const CHOOSING_WORDS = /\b(?:decision|decided|chose|chosen|opted|picked|settled|switch\w*|went|actually)\b/gi;

/** The terms of what a decision chooses, without those of its reason and its alternative. */
export const chosenTerms = (text: string): ReadonlySet<string> =>
  subjectTerms((text.split(/\b(?:instead|rather than|because|since|over)\b/i)[0] ?? '').replace(CHOOSING_WORDS, ''));

/** True when the text may turn down an earlier decision. It is cheap enough for every message. */
export function mayReverse(text: string): boolean {
  return NAMES_REJECTED.test(text) || CHANGES_COURSE.test(text) || text.includes(', so ');
}

/** Returns a test of whether the sentence rejects a decision, given that decision's `chosenTerms`. */
export function reversalBy(sentence: string): ((terms: ReadonlySet<string>) => boolean) | undefined {
  if (!mayReverse(sentence)) return undefined;
  const parts = (RULES_OUT.exec(sentence) ?? NAMES_REJECTED.exec(sentence))?.groups;
  const rejectedPart = parts?.rejected ?? '';
  const rejected = subjectTerms(rejectedPart);
  const chosen = chosenTerms(parts?.chosen ?? (rejectedPart ? sentence.replace(rejectedPart, ' ') : sentence));
  return (terms) => {
    const kept = overlap(terms, chosen);
    const isNamed = overlap(rejected, terms) === 1 || overlap(terms, rejected) === 1;
    const isSameSubject = kept > 0 || chosen.size <= 2 || overlap(terms, rejected) === 1;
    const isMadeAnew = rejected.size === 0 && CHANGES_COURSE.test(sentence) && kept >= 0.5 && terms.size > 1;
    return kept < 1 && ((isNamed && isSameSubject) || isMadeAnew);
  };
}
