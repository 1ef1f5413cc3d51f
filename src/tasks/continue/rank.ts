import { parseQuery, topicTerms } from '../../memory/index.ts';
import type { Task } from '../task.ts';

/** What a piece of work is about, and all else that it mentions. */
export interface Words {
  subject: string;
  detail: string;
}

export interface Ranked<T> {
  item: T;
  score: number;
  /** The share of the request's words that the item has, from 0 to 1. A word found only in its detail counts less. */
  coverage: number;
}

const DETAIL_WEIGHT = 0.5;
const MAX_CHARS = 20_000;

export function wordsOfTask({ title, goal, timeline, currentStep, nextSteps, notes, decisions, files }: Task): Words {
  const history = timeline.toReversed().flatMap(({ text, branch }) => [text, branch]);
  return {
    subject: `${title}\n${goal}`,
    detail: [currentStep, nextSteps, files, notes, decisions, history].flat().join('\n'),
  };
}

/** The items that have any of the words, best first. A rare word counts more, and equals keep their order. */
export function rankByWords<T>(items: T[], request: string, wordsOf: (item: T) => Words): Ranked<T>[] {
  const query = [...parseQuery(request)];
  const ownWords = query.filter(([, weight]) => weight === 1).length;
  const strengths = items.map((item) => {
    const { subject, detail } = wordsOf(item);
    const [main, rest] = [subject, detail].map((text) => new Set(topicTerms(text.slice(0, MAX_CHARS))));
    return query.map(([term]): number => (main?.has(term) ? 1 : rest?.has(term) ? DETAIL_WEIGHT : 0));
  });
  const rarity = query.map((_, term) => Math.log(1 + items.length / strengths.filter((row) => row[term]).length));
  const ranked = items.map((item, index) => {
    let [score, found] = [0, 0];
    for (const [term, strength] of (strengths[index] ?? []).entries()) {
      if (strength > 0) score += strength * (rarity[term] ?? 0);
      found += strength;
    }
    return { item, score, coverage: Math.min(1, found / ownWords) };
  });
  return ranked.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
}
