import { isInside, lazy } from '../../util/index.ts';
import {
  type Disagreement,
  disagreementOf,
  mayDisagree,
  readStatement,
  rivalNamesOf,
  type Statement,
} from '../../wording/index.ts';
import { byDate } from '../catalog/catalog.ts';
import { isHistory, isProposed } from '../records/types.ts';
import { topicTerms } from '../search/tokenize.ts';
import type { Summary } from '../store/document.ts';

export interface Conflict {
  newer: Summary;
  older: Summary;
  kind: Disagreement;
}

/** A record is compared with a bounded number of others, so that the work grows no faster than the store. */
const MAX_POSTINGS = 1000;
const MAX_TERMS = 10;
const MAX_COMPARED = 20;
export const MIN_NEARNESS = 0.35;
const OPENING = /^.{0,120}?(?=[.!?](?: |$)|$)|^.{120}/gm;

/** The features by which a record is compared with others. */
interface Profile {
  /** The terms of its opening words, where its subject is. */
  terms: () => Set<string>;
  /** The terms of the well-known tools that it names, and of their alternatives. */
  rivals: () => string[];
  /** False when the wording cannot contradict anything. This is far cheaper to test than parsing the statement. */
  hasCue: () => boolean;
  statement: () => Statement;
}

const profiles = new WeakMap<Summary, Profile>();

function profileOf(summary: Summary): Profile {
  let profile = profiles.get(summary);
  if (!profile) {
    const text = summary.statement ?? summary.title;
    const opening = text.match(OPENING)?.slice(0, 2).join(' ') ?? '';
    const rivals = lazy(() => topicTerms(rivalNamesOf(opening).join(' ')));
    profile = {
      terms: lazy(() => new Set(topicTerms(opening).slice(0, MAX_TERMS))),
      rivals,
      hasCue: lazy(() => rivals().length > 0 || mayDisagree(text)),
      statement: lazy(() => readStatement(text)),
    };
    profiles.set(summary, profile);
  }
  return profile;
}

const hasCue = (summary: Summary): boolean => profileOf(summary).hasCue();

/** False for a todo, a risk, a proposal or history, none of which states a current fact. */
export const statesWhatHolds = ({ type, status }: Summary): boolean =>
  !isHistory(type) && type !== 'todo' && type !== 'risk' && !isProposed(status);

const citeOneDefinition = (a: Summary, b: Summary): boolean =>
  a.files.some((file) => file.includes('#') && b.files.includes(file));

/** About the share of the shorter opening's terms that the other has too. A definition or a job in common is as good as half. */
export function nearness(a: Summary, b: Summary): number {
  const { terms, rivals } = profileOf(a);
  const [ours, theirs] = [terms(), profileOf(b).terms()];
  let shared = 0;
  for (const term of ours) if (theirs.has(term)) shared++;
  const isRelated = citeOneDefinition(a, b) || rivals().some((term) => theirs.has(term));
  return (shared && shared + 1) / (Math.min(ours.size, theirs.size) + 1) + (isRelated ? 0.5 : 0);
}

/** Rules for other globs are about other parts of the project, and so are a few words about other files: "The timeout is 5 s". */
function haveOtherScopes(a: Summary, b: Summary): boolean {
  const globsOf = ({ rule }: Summary): string[] => rule?.applies.toSorted() ?? [];
  const filesOf = ({ files }: Summary): string[] => files.map((file) => file.split('#', 1)[0] ?? '');
  const [ours, theirs] = [filesOf(a), filesOf(b)];
  const isApart =
    ours.length > 0 &&
    theirs.length > 0 &&
    !ours.some((file) => theirs.some((other) => isInside(file, other) || isInside(other, file)));
  const isScoped = a.rule && b.rule;
  return isScoped
    ? globsOf(a).join() !== globsOf(b).join()
    : isApart && Math.min(profileOf(a).terms().size, profileOf(b).terms().size) <= 4;
}

/** The conflict between two records, unless one of them says that both hold. */
export function conflictBetween(a: Summary, b: Summary): Conflict | undefined {
  if (a.id === b.id || !statesWhatHolds(a) || !statesWhatHolds(b)) return undefined;
  if (!(hasCue(a) || hasCue(b)) || nearness(a, b) < MIN_NEARNESS) return undefined;
  if (a.holdsWith?.includes(b.id) || b.holdsWith?.includes(a.id)) return undefined;
  const [older, newer] = byDate(a, b) < 0 ? [a, b] : [b, a];
  const kind = disagreementOf(profileOf(newer).statement(), profileOf(older).statement(), citeOneDefinition(a, b));
  return kind && !haveOtherScopes(a, b) ? { newer, older, kind } : undefined;
}

let scores = new Uint8Array(0);

/** The numbers of the texts that have the most of a record's rarer terms. `holdersOf` gives those that have a term. */
export function likelyRivals(summary: Summary, holdersOf: (term: string) => number[], count: number): number[] {
  const { terms, rivals } = profileOf(summary);
  const lists = [...terms(), ...rivals()].map((term, index) => ({
    holders: holdersOf(term),
    weight: index < terms().size ? 1 : 2,
  }));
  if (scores.length < count) scores = new Uint8Array(count * 2);
  const seen: number[] = [];
  let left = MAX_POSTINGS;
  for (const { holders, weight } of lists.sort((a, b) => a.holders.length - b.holders.length)) {
    for (let at = holders.length - 1; at >= 0 && left > 0; at--, left--) {
      const holder = holders[at] as number;
      if (scores[holder] === 0) seen.push(holder);
      scores[holder] = (scores[holder] as number) + weight;
    }
  }
  const least = seen.length > MAX_COMPARED && terms().size > 3 ? 2 : 1;
  const likely = seen.filter((holder) => (scores[holder] as number) >= least);
  const best = likely.toSorted((a, b) => (scores[b] as number) - (scores[a] as number)).slice(0, MAX_COMPARED);
  for (const holder of seen) scores[holder] = 0;
  return best;
}

/** Every conflict among these records, but for those between two that are `known`. */
export function findConflicts(summaries: Summary[], known = new Set<Summary>()): Conflict[] {
  const live = summaries.filter(statesWhatHolds);
  // In any conflict, at least one record has a cue. Records without one go first, so that they need no search.
  const cued = new Set(live.filter((record) => !known.has(record) && hasCue(record)).sort(byDate));
  const plain = live.filter((record) => !known.has(record) && !cued.has(record));
  const records = [...known, ...plain, ...cued].filter(statesWhatHolds);
  const searched = known.size > 0 ? new Set([...plain, ...cued]) : cued;
  const wanted = [...searched].map(profileOf).flatMap(({ terms, rivals }) => [...terms(), ...rivals()]);
  const holders = new Map(wanted.map((term): [string, number[]] => [term, []]));
  return records.flatMap((record, index) => {
    const rivals = searched.has(record) ? likelyRivals(record, (term) => holders.get(term) ?? [], records.length) : [];
    for (const term of profileOf(record).terms()) holders.get(term)?.push(index);
    return rivals.flatMap((rival) => conflictBetween(record, records[rival] as Summary) ?? []);
  });
}
