import { chosenTerms, reversalBy } from '../../wording/index.ts';

const MAX_DECISIONS = 200;

/** The decisions that still hold, and those that a later sentence rejected. */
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
    const rejects = reversalBy(sentence);
    if (!rejects) return;
    for (const [earlier, terms] of this.standing) {
      if (!rejects(terms) || earlier.includes(sentence)) continue;
      this.standing.delete(earlier);
      this.replaced.push(earlier);
    }
  }
}
