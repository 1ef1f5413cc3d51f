import { posix } from 'node:path';
import { only, unique } from '../util/index.ts';
import type { FileChange } from './commit.ts';
import type { TextChange } from './contents.ts';
import type { History } from './history.ts';
import { similarity } from './similarity.ts';

const MAX_CANDIDATES = 60;
/** Git's own threshold for a rename. */
const ALIKE = 0.5;
const ALIKE_WITH_SAME_NAME = 0.3;
const CLEAR_LEAD = 0.15;

const extensionOf = (path: string): string => /\.[^./]*$/.exec(path)?.[0].replace(/^\.[cm]?[jt]sx?$/, '.js') ?? '';
const sameName = (a: FileChange, b: FileChange): boolean => posix.basename(a.path) === posix.basename(b.path);

/** The number of trailing segments that two paths share. */
function sharedEnding(a: string, b: string): number {
  const [ours, theirs] = [a.split('/').reverse(), b.split('/').reverse()];
  const differsAt = ours.findIndex((name, index) => name !== theirs[index]);
  return differsAt < 0 ? ours.length : differsAt;
}

/** Picks the candidate sharing the most last segments with `path` (`atLeast` or more), or else its only sibling. */
export function nearestTo<T extends { path: string }>(path: string, candidates: T[], atLeast = 0): T | undefined {
  const beside = candidates.filter((candidate) => posix.dirname(candidate.path) === posix.dirname(path));
  const most = Math.max(atLeast, ...candidates.map((candidate) => sharedEnding(path, candidate.path)));
  return only(candidates.filter((candidate) => sharedEnding(path, candidate.path) === most)) ?? only(beside);
}

/** Of the files added together with a deletion, those that are worth reading. */
function likelySuccessors(old: FileChange, added: FileChange[]): FileChange[] {
  const strong = added.filter((change) => change.after === old.before || sameName(change, old));
  const rank = ({ path }: FileChange): number => sharedEnding(path, old.path);
  const extension = extensionOf(old.path);
  const sameKind = added.filter(({ path }) => extensionOf(path) === extension);
  const rest = strong.length > 0 && sameKind.length > MAX_CANDIDATES ? [] : sameKind;
  return unique([...strong.sort((a, b) => rank(b) - rank(a)), ...rest]).slice(0, MAX_CANDIDATES);
}

function likeness(history: History, { oldText, ...old }: TextChange, { newText, ...candidate }: TextChange): number {
  // Content cannot distinguish empty files, so only the name counts.
  if (oldText?.trim() === '') return sameName(old, candidate) ? ALIKE : 0;
  if (old.before === candidate.after) return 1;
  return oldText !== undefined && newText !== undefined ? similarity(oldText, newText, history.contents.linesOf) : 0;
}

/** The file that took a deleted one's place in the same commit, or among `beside`, when that is clear. */
export async function findSuccessor(
  history: History,
  deletion: FileChange,
  beside?: FileChange[],
): Promise<string | undefined> {
  const changes = beside ?? (await history.changesIn(deletion.commit?.id));
  const added = changes.filter(({ before, deleted }) => !before && !deleted);
  const [old = deletion, ...candidates] = await history.contents.withTexts([
    deletion,
    ...likelySuccessors(deletion, added),
  ]);
  const scored = candidates.map((candidate) => {
    const bonus = sameName(candidate, old) ? ALIKE - ALIKE_WITH_SAME_NAME : 0;
    return { path: candidate.path, score: likeness(history, old, candidate) + bonus };
  });
  const best = Math.max(...scored.map(({ score }) => score));
  const rivals = best >= ALIKE ? scored.filter(({ score }) => best - score < CLEAR_LEAD) : [];
  // Among nearly identical files, the name alone does not show which one moved. The folder's name must match too.
  return (only(rivals) ?? nearestTo(old.path, rivals, 2))?.path;
}

const IMPORT = /^\s*(?:import|from|use|using|require|package|#include|\/\/|\/?\*|#)\b.*$|^.*\brequire\(.*$/gm;
/** A Go method has its receiver before its name. */
const DEFINITION = /\b(?:function|class|def|fn|func(?: \([^()\n]*\))?|fun|struct|interface|enum|module) +(\w+)/g;
/** Two files shorter than this can be alike by their boilerplate alone. */
const SHORT_FILE_CHARS = 600;
const MIN_DEFINITIONS_OF_SPLIT = 4;
const MOST_DEFINITIONS = 0.75;

/** The words of a path, without their plural. */
const subjectsOf = (path: string): string[] =>
  (path.replace(/\.\w+$/, '').match(/[A-Z]?[a-z]{3,}/g) ?? []).map((word) =>
    word.toLowerCase().replace(/(?<=...)(?:ies|e?s|[ye])$/, ''),
  );

/** True when a successor may be only part of the old file, or just share a template: `invoices.js` for `coupons.js`. */
export async function isDoubtfulSuccessor(history: History, deletion: FileChange, path: string): Promise<boolean> {
  const addition = (await history.changesIn(deletion.commit?.id)).find((change) => change.path === path);
  if (!addition || addition.after === deletion.before) return false;
  const [old, added] = await history.contents.withTexts([deletion, addition]);
  const [before = '', after = ''] = [old?.oldText, added?.newText].map((text) => text?.replace(IMPORT, ''));
  if (before.trim() === after.trim()) return false;
  const isOnlyIn = (text: string, other: string) => (word: string) =>
    text.toLowerCase().includes(word) && !other.toLowerCase().includes(word);
  const swapsSubject =
    subjectsOf(deletion.path).some(isOnlyIn(before, after)) && subjectsOf(path).some(isOnlyIn(after, before));
  if (swapsSubject || sameName(deletion, addition)) return swapsSubject;
  const definedIn = (text: string): string[] => [...text.matchAll(DEFINITION)].map((match) => match[1] ?? '');
  const [was, is] = [definedIn(before), definedIn(after)];
  const kept = was.filter((name) => is.includes(name)).length;
  if (was.length >= MIN_DEFINITIONS_OF_SPLIT && kept < was.length * MOST_DEFINITIONS) return true;
  const keepsDefinitions = kept > 0 && kept >= was.length * ALIKE;
  const keepsLines = before.split('\n').every((line) => after.includes(line.trim()));
  return similarity(before, after) < ALIKE || (before.length < SHORT_FILE_CHARS && !keepsDefinitions && !keepsLines);
}
