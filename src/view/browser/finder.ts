import MiniSearch from 'minisearch';
import { agentName, view } from './data.ts';
import { capitalized } from './format.ts';
import { itemLink, link } from './route.ts';
import { findingId } from './screens/finding.tsx';

export interface Entry {
  href: string;
  kind: string;
  title: string;
  text: string;
  /** The weight is below 1 for history, as opposed to current knowledge. */
  weight: number;
}

export interface Hit extends Entry {
  /** The words of the entry that matched. */
  terms: string[];
}

const MOST_HITS = 12;
const SLICE_MS = 25;

/** Scripts that have no spaces are indexed by the character. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[^\P{L}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\d]+|\d+/gu;

const folded = (word: string): string => word.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/** `applyDiscount` is found whole, and by either part. */
function termsOf(word: string): string | string[] {
  if (/^[A-Za-z][a-z]*$/.test(word)) return word.toLowerCase();
  return [...new Set([word, ...word.split(/(?<=\p{Ll})(?=\p{Lu})/u)].map(folded))];
}

function allEntries(): Entry[] {
  const entry = (href: string, kind: string, title: string, texts: unknown[], weight = 1): Entry => ({
    ...{ href, kind, title, weight },
    text: texts.flat().filter(Boolean).join(' '),
  });
  return [
    ...view.records.map((one) => {
      const code = one.code.map(({ text }) => text);
      const texts = [one.body, one.facts, one.tags, code, Object.values(one.rule ?? {}).flat()];
      const kind = one.isCurrent ? capitalized(one.type) : 'Retired';
      return entry(itemLink(one), kind, one.title, texts, one.isCurrent ? 1.5 : 0.5);
    }),
    ...view.pages.map((one) => entry(itemLink(one), 'Page', one.title, [one.body, one.id])),
    ...view.graph.entities.map((one) => entry(link('graph', one.name), 'Entity', one.name, [one.observations])),
    ...view.tasks.map((one) => entry(link('task', one.id), 'Task', one.title, [one.goal, one.nextSteps, one.notes])),
    ...view.inbox.map((one) => entry(link('health', one.id), 'Inbox', one.title, [one.body], 0.7)),
    ...view.health.findings.map((one) =>
      entry(link('health', findingId(one)), 'Finding', one.message, [one.file], 0.3),
    ),
    ...view.conversations.map((one) =>
      entry(link('conversation', one.id), 'Conversation', one.title, [agentName(one.agent)], 0.5),
    ),
    ...view.handoffs.map((one) => entry(link('handoff', one.id), 'Handoff', one.title, [one.body, one.branch], 0.7)),
  ];
}

/** Indexes a slice at a time, from the first search on, so that neither the first screen nor typing waits. */
export class Finder {
  private readonly entries = allEntries();
  private readonly index = new MiniSearch({
    fields: ['title', 'text'],
    tokenize: (text): string[] => text.normalize('NFC').match(WORD) ?? [],
    processTerm: termsOf,
  });

  constructor(private readonly onProgress: () => void) {
    this.indexSome();
  }

  get isComplete(): boolean {
    return this.index.documentCount === this.entries.length;
  }

  private indexSome(): void {
    for (const end = performance.now() + SLICE_MS; !this.isComplete && performance.now() < end; )
      this.index.add({ ...this.entries[this.index.documentCount], id: this.index.documentCount });
    if (this.isComplete) return;
    setTimeout(() => {
      this.indexSome();
      this.onProgress();
    });
  }

  find(query: string): Hit[] {
    const search = (options: object): ReturnType<MiniSearch['search']> =>
      this.index.search(query, {
        prefix: true,
        boost: { title: 4 },
        processTerm: folded,
        boostDocument: (id) => this.entries[id]?.weight ?? 1,
        ...options,
      });
    const exact = search({ combineWith: 'AND' });
    const found = exact.length > 0 ? exact : search({ fuzzy: 0.25 });
    return found.slice(0, MOST_HITS).flatMap(({ id, terms }) => {
      const entry = this.entries[id];
      return entry ? { ...entry, terms } : [];
    });
  }
}
