import { CHARS_PER_TOKEN, estimateTokens } from '../../ledger/index.ts';

export interface Item {
  text: string;
  /** Lower numbers are chosen first. 0 is always included, and Infinity only when another item needs this one. */
  priority: number;
  /** The item without which this one would mislead. It goes in too, whatever its own priority. */
  needs?: Item;
}

/** A run of items under one heading. */
export interface Part {
  intro?: string;
  items: Item[];
  /** Joins the chosen items, where that takes more than a line break between them. */
  join?(chosen: Item[]): string;
  /** Returns a line that says how many items were left out. Without it, they are dropped silently. */
  more?(count: number): string;
}

export interface DocumentSection {
  heading: string;
  parts: Part[];
}

/** A part of one block, or of none when there is no text. */
export function single(text: string | undefined, priority = 0): Part {
  return { items: text ? [{ text, priority }] : [] };
}

export const andMore = (count: number): string => `…and ${count} more.`;

type Keep = 'first' | 'last' | 'ends';

/** Ranks items from `first` upwards by `step`. `ends` favours the oldest and the newest over those between. */
export function ranked(texts: string[], keep: Keep, first: number, step: number): Item[] {
  return texts.map((text, index) => {
    const fromEnd = texts.length - 1 - index;
    const rank = keep === 'first' ? index : keep === 'last' ? fromEnd : Math.min(2 * index, 2 * fromEnd + 1);
    return { text, priority: first + rank * step };
  });
}

/** The items that fit, by priority. Items of priority 0 are included even over the budget. */
export function chooseItems(sections: DocumentSection[], budget: number, unit: 'tokens' | 'characters'): Set<Item> {
  const sizeOf = (text: string): number => (unit === 'tokens' ? estimateTokens(text) : text.length);
  const gapSize = unit === 'tokens' ? 2 : 5;
  const candidates = sections.flatMap((section) =>
    section.parts.flatMap((part) => part.items.map((item) => ({ item, part, section }))),
  );
  const chosen = new Set<Item>();
  const opened = new Set<Part | DocumentSection>();
  let spent = 0;
  for (const { item, part, section } of candidates.sort((a, b) => a.item.priority - b.item.priority)) {
    if (chosen.has(item) || item.priority === Infinity) continue;
    const items = [item];
    for (let { needs } = item; needs && !chosen.has(needs); needs = needs.needs) items.push(needs);
    const heading = opened.has(section) ? '' : `## ${section.heading}\n\n`;
    const frame = opened.has(part) ? '' : `${part.intro ?? ''}\n${part.more?.(part.items.length) ?? ''}`;
    const cost =
      sizeOf(heading + frame + items.map(({ text }) => text).join('')) + items.length * (part.join ? gapSize : 1);
    if (item.priority > 0 && spent + cost > budget) continue;
    for (const one of items) chosen.add(one);
    opened.add(part).add(section);
    spent += cost;
  }
  return chosen;
}

/** Renders the chosen items in their own order. A section with none is left out. */
export function renderSections(sections: DocumentSection[], chosen: Set<Item>): string {
  const renderPart = ({ intro, items, join, more }: Part): string[] => {
    const shown = items.filter((item) => chosen.has(item));
    if (shown.length === 0) return [];
    const omitted = items.length - shown.length;
    const text = join?.(shown) ?? shown.map((item) => item.text).join('\n');
    return [intro, text, omitted > 0 ? more?.(omitted) : undefined].filter((block) => block !== undefined);
  };
  return sections
    .map(({ heading, parts }) => ({ heading, blocks: parts.flatMap(renderPart) }))
    .filter(({ blocks }) => blocks.length > 0)
    .map(({ heading, blocks }) => [`## ${heading}`, ...blocks].join('\n\n'))
    .join('\n\n');
}

/** Counts tokens as the larger of two estimates, since tokenizers differ. */
const tokensIn = (text: string): number => Math.max(estimateTokens(text), text.length / CHARS_PER_TOKEN);

/** The sections within a budget of tokens. The sum of item sizes is inexact, so a second pass corrects the first. */
export function fitSections(sections: DocumentSection[], maxTokens: number): string {
  const within = (budget: number): string => renderSections(sections, chooseItems(sections, budget, 'tokens'));
  const first = within(maxTokens);
  const error = tokensIn(first) - maxTokens;
  const second = within(maxTokens - error - 10);
  return error <= 0 && tokensIn(second) > maxTokens ? first : second;
}
