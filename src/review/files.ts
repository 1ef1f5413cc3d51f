import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gitIgnored } from '../git/index.ts';
import type { Project } from '../project/index.ts';
import { escapeRegExp, isInside, oneLine, sum, unique } from '../util/index.ts';
import type { Branch } from './branch.ts';
import { type ChangedFile, incidentalFiles, namesOf } from './changes.ts';
import type { BranchHandoffs, ParsedHandoff } from './handoffs.ts';

export interface FileDisagreements {
  /** Changed, and in no handoff. */
  unmentioned: ChangedFile[];
  /** The files that a handoff lists as changed, but that are the same as at the base. */
  unchanged: { path: string; exists: boolean }[];
  /** How many files the handoffs counted and had no room to name. */
  unnamed: number;
}

/** macOS and git may compose accents differently, and a handoff has each name on one line. */
export const comparable = (text: string): string => oneLine(text.normalize());

const claimsOf = (parsedHandoffs: ParsedHandoff[]): string[] => parsedHandoffs.flatMap(({ work }) => work?.files ?? []);

/** True when the whole path stands in the text: `a.ts` is not in `src/a.ts` or `a.tsx`. */
export function mentions(text: string, path: string): boolean {
  if (!text.includes(path)) return false;
  // Chinese and Japanese put no space before or after a Latin name.
  const letter = (edge: string): string => (/[ -~]/.test(edge) ? String.raw`\w` : String.raw`\p{L}\p{N}_`);
  const [first, last] = [letter(path.charAt(0)), letter(path.slice(-1))];
  return new RegExp(String.raw`(?<![${first}./-])(?:\./)?${escapeRegExp(path)}(?!\.?[${last}/-])`, 'u').test(text);
}

export function countUnnamed({ sections }: ParsedHandoff): number {
  return Number(/^…and (\d+) more/m.exec(sections.files)?.[1] ?? 0);
}

export function compareFiles(project: Project, branch: Branch, handoffs: BranchHandoffs): FileDisagreements {
  if (handoffs.all.length === 0) return { unmentioned: [], unchanged: [], unnamed: 0 };
  const history = [...branch.commits.flatMap(({ changes }) => changes), ...branch.uncommitted];
  const renames = history.filter(({ from }) => from);
  const names = (change: ChangedFile): string[] => namesOf(change, renames).map(comparable);

  const said = comparable(handoffs.all.map(({ text }) => text).join('\n'));
  const unmentioned = branch.changes.filter(
    (change) => !branch.incidental.has(change.path) && !names(change).some((name) => mentions(said, name)),
  );

  const accounted = new Set([...branch.changes.flatMap(names), ...claimsOf(handoffs.inherited).map(comparable)]);
  const everCommitted = new Set(history.map(({ path }) => path));
  const claimed = unique(claimsOf(handoffs.all)).filter(
    (path) => !accounted.has(comparable(path)) && isInside(project.root, join(project.root, path)),
  );
  const incidental = incidentalFiles(project, claimed);
  const ignored = new Set(gitIgnored(project, claimed));
  const unchanged = claimed
    .filter((path) => !incidental.has(path) && !ignored.has(path))
    .map((path) => ({ path, exists: existsSync(join(project.root, path)) }))
    // A file that the branch added and then deleted is no discrepancy.
    .filter(({ path, exists }) => exists || !everCommitted.has(path));

  const unnamed = sum(handoffs.latest.map(countUnnamed));
  return { unmentioned: unmentioned.length > unnamed ? unmentioned : [], unchanged, unnamed };
}
