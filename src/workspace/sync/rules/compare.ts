import { clip } from '../../../util/index.ts';
import { type Convention, conventionsOf } from '../../../wording/index.ts';
import { type Conflict, type Item, targetId } from '../item.ts';
import type { Rule } from './format.ts';
import { expandBraces, scopesOverlap } from './globs.ts';

/** Rules that share this fraction of their lines are taken to have begun as copies. */
const SHARED_SHARE = 0.6;
const MIN_SHARED_LINES = 3;

export interface Disagreement {
  items: [Item, Item];
  conflict: Conflict;
}

const scopeOf = ({ activation, globs }: Rule): string => `${activation} ${globs.flatMap(expandBraces).sort()}`;

/** True when an agent that loads `wide` has no use for `narrow`. */
export function ruleCovers(wide: Item, narrow: Item): boolean {
  if (!wide.rule || !narrow.rule) return false;
  const appliesToo = wide.rule.activation === 'always' || scopeOf(wide.rule) === scopeOf(narrow.rule);
  return appliesToo && `\n${wide.meaning}\n`.includes(`\n${narrow.meaning}\n`);
}

interface Reading {
  item: Item;
  globs: string[];
  conventions: Convention[];
  lines: Set<string>;
}

function opposedConventions(a: Reading, b: Reading): [Convention, Convention] | undefined {
  const shares = ({ conventions }: Reading, { topic, choice, isAgainst }: Convention): boolean =>
    conventions.some((own) => own.topic === topic && own.choice === choice && own.isAgainst === isAgainst);
  const scope = (convention: Convention, { globs }: Reading): string[] =>
    convention.globs.length > 0 ? convention.globs : globs;
  // A rule that takes both sides makes a distinction that is not understood here.
  const [onlyA, onlyB] = [a.conventions.filter((x) => !shares(b, x)), b.conventions.filter((y) => !shares(a, y))];
  for (const x of onlyA) {
    const opposed = onlyB.find((y) => {
      const clashes = x.choice === y.choice ? x.isAgainst !== y.isAgainst : !x.isAgainst && !y.isAgainst;
      return x.topic === y.topic && clashes && scopesOverlap(scope(x, a), scope(y, b));
    });
    if (opposed) return [x, opposed];
  }
  return undefined;
}

function haveDiverged(a: Reading, b: Reading): boolean {
  const shared = [...a.lines].filter((line) => b.lines.has(line)).length;
  const isAlike = shared >= MIN_SHARED_LINES && shared >= SHARED_SHARE * Math.max(a.lines.size, b.lines.size);
  // One agent's own rules may well follow one template.
  const haveOtherReaders =
    !a.item.readers.every((reader) => b.item.readers.includes(reader)) ||
    a.item.readers.length !== b.item.readers.length;
  return isAlike && haveOtherReaders && a.item.meaning !== b.item.meaning;
}

function describeClash(a: Reading, b: Reading): string | undefined {
  if (!scopesOverlap(a.globs, b.globs)) return undefined;
  const [first, second] = [targetId(a.item.target), targetId(b.item.target)];
  const [x, y] = opposedConventions(a, b) ?? [];
  if (x && y) {
    return `${first} and ${second} disagree on ${x.topic}: "${clip(x.sentence, 100)}" against "${clip(y.sentence, 100)}"`;
  }
  return haveDiverged(a, b) ? `${first} and ${second} are nearly the same text, but differ.` : undefined;
}

/** Each pair of rules that can apply to one file and that disagree. */
export function findDisagreements(items: Item[]): Disagreement[] {
  const readings = items.flatMap((item): Reading[] => {
    const { rule, meaning } = item;
    return rule
      ? [{ item, globs: rule.globs, conventions: conventionsOf(rule.body), lines: new Set(meaning.split('\n')) }]
      : [];
  });
  return readings.flatMap((a, index) =>
    readings.slice(index + 1).flatMap((b): Disagreement[] => {
      const message = describeClash(a, b);
      const paths = [a.item.target.path, b.item.target.path];
      return message ? [{ items: [a.item, b.item], conflict: { type: 'content', kind: 'rule', paths, message } }] : [];
    }),
  );
}
