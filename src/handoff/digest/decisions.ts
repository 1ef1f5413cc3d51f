import { overlap, subjectTerms } from './terms.ts';

const MAX_DECISIONS = 200;
const NAMES_REJECTED =
  /\b(?:instead of|rather than|away from|no longer|replac(?:es?|ed|ing)|(?:switch\w*|mov\w+) from|(?:don['’]?t|do not|stop) us(?:e|ing)|drop(?:ped|ping)?|abandon\w*|revert\w*|scrap\w*|forget(?: about)?|(?:no|,) not)\b(?<rejected>[^,.;:]*?)(?:[,.;:]| (?:because|since|to|with|and|after all)\b|$)/i;
const CHANGES_COURSE = /\b(?:instead|after all|changed my mind|on second thoughts?|switch(?:ed|ing)? (?:back )?to)\b/i;
const CHOOSING_WORDS = /\b(?:decision|decided|chose|chosen|opted|picked|settled|switch\w*|went|actually)\b/gi;

const chosenTerms = (text: string): ReadonlySet<string> =>
  subjectTerms((text.split(/\b(?:instead|rather than|because|since|over)\b/i)[0] ?? '').replace(CHOOSING_WORDS, ''));

/** True when the text may turn down an earlier decision. It is cheap enough for every message. */
export function mayReverse(text: string): boolean {
  return NAMES_REJECTED.test(text) || CHANGES_COURSE.test(text);
}

/** The decisions that stand, and those that a later sentence turned down. */
export class DecisionList {
  readonly replaced: string[] = [];
  private readonly standing = new Map<string, ReadonlySet<string>>();

  get all(): string[] {
    return [...this.standing.keys()];
  }

  add(decision: string): void {
    if (this.standing.has(decision)) return;
    this.reverse(decision);
    if (this.standing.size >= MAX_DECISIONS) this.standing.delete(this.all[MAX_DECISIONS / 2] ?? '');
    this.standing.set(decision, chosenTerms(decision));
  }

  /** Moves to `replaced` each decision whose choice the sentence rejects by name, or makes anew in another way. */
  reverse(sentence: string): void {
    if (!mayReverse(sentence)) return;
    const rejectedPart = NAMES_REJECTED.exec(sentence)?.groups?.rejected ?? '';
    const rejected = subjectTerms(rejectedPart);
    const chosen = chosenTerms(rejectedPart ? sentence.replace(rejectedPart, ' ') : sentence);
    for (const [earlier, terms] of this.standing) {
      const kept = overlap(terms, chosen);
      const isNamed = overlap(rejected, terms) === 1 || overlap(terms, rejected) === 1;
      const isSameSubject = kept > 0 || chosen.size <= 2 || overlap(terms, rejected) === 1;
      const isMadeAnew = rejected.size === 0 && CHANGES_COURSE.test(sentence) && kept >= 0.5 && terms.size > 1;
      if (kept === 1 || earlier.includes(sentence) || !((isNamed && isSameSubject) || isMadeAnew)) continue;
      this.standing.delete(earlier);
      this.replaced.push(earlier);
    }
  }
}
