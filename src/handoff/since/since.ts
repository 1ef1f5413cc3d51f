import type { Commit } from '../../git/index.ts';
import { inlineCode } from '../../markdown/index.ts';
import type { StoredHandoff } from '../../memory/index.ts';
import type { Project } from '../../project/index.ts';
import { scrub } from '../../secrets/index.ts';
import { clip, stripControls } from '../../util/index.ts';
import type { GitState } from '../workplace/git-state.ts';
import { PATCH_FILE } from '../workplace/patch-file.ts';
import { statsInside } from '../workplace/stats.ts';
import { historySince, NO_HISTORY } from './history.ts';
import { compareAcrossMoves, type FileState } from './patch-state.ts';
import { findSavedPatch } from './saved-patch.ts';

/** Where some work was left. */
export interface Milestone {
  date: Date;
  branch?: string;
  /** A stored handoff also knows the commit and the uncommitted work. */
  handoff?: StoredHandoff;
}

export interface CountedList<T> {
  count: number;
  /** The first few items. */
  items: T[];
}

export type ShownCommit = Pick<Commit, 'id' | 'subject'>;

export interface PatchStatus {
  /** `unshared`: the work is not here, and neither is the patch. */
  state: 'applied' | 'committed' | 'partial' | 'missing' | 'unshared';
  /** The files that lack its changes. */
  missing?: CountedList<string>;
  /** The command that restores it, when the tree is clean and has none of it. */
  restore?: string;
}

/** What has happened since some work was handed off. Fields with nothing to report are left out. */
export interface Since {
  /** `now` is missing on a detached HEAD. */
  branch?: { was: string; now?: string };
  /** The handoff's commit, when this clone does not have it. Commits are then compared by time. */
  unknownCommit?: string;
  rebased?: true;
  newCommits?: CountedList<ShownCommit>;
  /** The commits that the work was built on, and that this checkout lacks. */
  lackingCommits?: CountedList<ShownCommit>;
  changedFiles?: CountedList<string>;
  patch?: PatchStatus;
}

const SHOWN_COMMITS = 5;
const SHOWN_FILES = 10;
const SUBJECT_CHARS = 72;

export function milestoneOf(handoff: StoredHandoff): Milestone {
  return { date: handoff.date, branch: handoff.branch, handoff };
}

function counted<T, U>(all: T[], shown: number, fit: (item: T) => U): CountedList<U> | undefined {
  return all.length > 0 ? { count: all.length, items: all.slice(0, shown).map(fit) } : undefined;
}

/** Uncommitted files that no patch accounts for. A deletion has no time, so it counts unless the handoff names it. */
function touchedSince(project: Project, git: GitState, { date, handoff }: Milestone): string[] {
  return git.uncommitted.flatMap(({ path }) => {
    const stats = statsInside(project, path);
    const isNews = stats ? stats.ctimeMs > date.getTime() : handoff?.body.includes(inlineCode(path)) === false;
    return isNews ? path : [];
  });
}

function stateOfPatch(states: FileState[], git: GitState): PatchStatus['state'] {
  const here = states.filter(({ hasWork }) => hasWork).length;
  if (here < states.length) return here === 0 ? 'missing' : 'partial';
  const uncommitted = new Set(git.uncommitted.map(({ path }) => path));
  return states.some(({ path }) => uncommitted.has(path)) ? 'applied' : 'committed';
}

/** True when the handoff had a patch, and none of the files that it names shows any sign of it. */
function lacksUnsharedWork({ body }: StoredHandoff, git: GitState, committed: string[]): boolean {
  const differing = [...committed, ...git.uncommitted.map(({ path }) => path)];
  const closingLine = body.slice(body.trimEnd().lastIndexOf('\n'));
  return closingLine.includes(PATCH_FILE) && !differing.some((path) => body.includes(inlineCode(path)));
}

/** Undefined when nothing has happened. If the checkout has not moved, it calls git only once, to compare a patch. */
export async function whatHappenedSince(
  project: Project,
  git: GitState | undefined,
  left: Milestone,
): Promise<Since | undefined> {
  // A handwritten handoff may have no date.
  if (!git || left.date.getTime() === 0) return undefined;
  const { handoff } = left;
  const { history, unknownCommit } = historySince(project, git, left);
  const saved = handoff && findSavedPatch(project, handoff.id);
  const states = await compareAcrossMoves(project, saved?.files ?? [], git, history);
  const inPatch = new Set(saved?.files.map(({ path }) => path));
  // A file that moved counts as changed, under both of its names.
  for (const { movedFrom } of states) if (movedFrom) inPatch.delete(movedFrom);
  const changed = new Set([
    ...states.flatMap(({ path, isEdited }) => (isEdited ? path : [])),
    ...[...touchedSince(project, git, left), ...history.files].filter((path) => !inPatch.has(path)),
  ]);

  const clean = (text: string): string => scrub(project, stripControls(text));
  const files = (paths: string[]): CountedList<string> | undefined => counted(paths, SHOWN_FILES, clean);
  const commits = (all: Commit[]): CountedList<ShownCommit> | undefined =>
    counted(all, SHOWN_COMMITS, ({ id, subject }) => ({
      id: id.slice(0, 7),
      subject: clip(clean(subject), SUBJECT_CHARS),
    }));
  const since: Since = {
    branch: left.branch && left.branch !== git.branch ? { was: clean(left.branch), now: git.branch } : undefined,
    unknownCommit: unknownCommit?.slice(0, 7),
    rebased: history.isRebased || undefined,
    newCommits: commits(history.added),
    lackingCommits: commits(history.lacking),
    changedFiles: files([...changed]),
  };
  if (handoff && states.length > 0) {
    const state = stateOfPatch(states, git);
    // The id comes from a folder's name and goes into a shell command, so it is validated.
    const canRestore = state === 'missing' && git.uncommitted.length === 0 && /^[\p{L}\p{N}_-]+$/u.test(handoff.id);
    const isAsLeft = state === 'applied' && !saved?.isFromElsewhere && history === NO_HISTORY && !since.branch;
    if (!isAsLeft)
      since.patch = {
        state,
        missing: files(states.flatMap(({ path, hasWork }) => (hasWork ? [] : path))),
        restore: canRestore ? `mixai continue ${handoff.id} --apply` : undefined,
      };
  } else if (handoff && !saved && lacksUnsharedWork(handoff, git, history.files)) since.patch = { state: 'unshared' };
  return Object.values(since).some((value) => value !== undefined) ? since : undefined;
}
