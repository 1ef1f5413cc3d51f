import { clip, plural } from '../util/index.ts';

/** How many of each kind a page holds, what the others are called, and the command that lists them all. */
const LIMITS = {
  records: [4000, 'record', 'memory list'],
  pages: [300, 'page', 'search'],
  handoffs: [300, 'older handoff', 'handoffs'],
  tasks: [200, 'open task', 'task list'],
  conversations: [50, 'older conversation', 'sessions'],
  findings: [1000, 'finding', 'check'],
  entities: [2000, 'graph node', 'memory graph'],
} as const;

const MAX_TEXT_CHARS = 64_000;

export const limitOf = (kind: keyof typeof LIMITS): number => LIMITS[kind][0];

/** Keeps a page to a size that a browser opens at once, and notes what was left out. */
export class Omissions {
  private readonly lines: string[] = [];
  private cutTexts = 0;

  /** The first of the items. `total` is for a list that its source has already cut. */
  keep<T>(kind: keyof typeof LIMITS, items: T[], total = items.length): T[] {
    const [limit, noun, command] = LIMITS[kind];
    const rest = total - limit;
    if (rest > 0)
      this.lines.push(`${rest.toLocaleString('en')} ${noun}${rest > 1 ? 's' : ''}: see "mixai ${command}".`);
    return items.slice(0, limit);
  }

  text(text: string): string {
    if (text.length <= MAX_TEXT_CHARS) return text;
    this.cutTexts++;
    return `${clip(text, MAX_TEXT_CHARS)}\n\n[Cut here. The rest is in the file.]`;
  }

  list(): string[] {
    const cut = this.cutTexts > 0 ? [`The end of ${plural(this.cutTexts, 'very long text')}.`] : [];
    return [...this.lines.toSorted(), ...cut];
  }
}
