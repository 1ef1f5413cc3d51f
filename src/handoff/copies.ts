import { existsSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { handoffFile, handoffFolder, handoffSuffix, type StoredHandoff } from '../memory/index.ts';
import {
  COPIES,
  type Project,
  projectPath,
  readStoreFile,
  storePath,
  worktreeCopiesFolder,
  writeIgnoredCopy,
} from '../project/index.ts';
import { isInside, linkOrCopy, listFolder, OWNER_ONLY, readText } from '../util/index.ts';

// An agent may be unable to read outside its worktree, so it is given copies there that git ignores.

export const HANDOFF_FILE = 'HANDOFF.md';
export const TRANSCRIPT_FILE = 'TRANSCRIPT.md';
const KEPT_COPIES = 5;

/** Where a file of a private handoff is, such as its transcript. */
export const privateHandoffPath = (project: Project, id: string, name: string): string =>
  storePath(project, `${handoffFolder(id, 'local')}/${name}`);

/** Where a handoff's files are copied when private state is outside the project, as for a linked worktree. */
export function copiesOf(workplace: Project, id: string): string | undefined {
  const { root, store, privateFolder } = workplace;
  return isInside(root, store) && !isInside(root, privateFolder) ? join(store, COPIES, handoffSuffix(id)) : undefined;
}

function copyIntoWorktree(workplace: Project, id: string, folder: string): void {
  const parent = worktreeCopiesFolder(workplace);
  if (!parent) return;
  const others = listFolder(parent).map(({ name }) => join(parent, name));
  others.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const old of [folder, ...others.slice(KEPT_COPIES - 1)]) rmSync(old, { recursive: true, force: true });
  for (const name of [HANDOFF_FILE, TRANSCRIPT_FILE]) {
    const original = privateHandoffPath(workplace, id, name);
    if (existsSync(original)) linkOrCopy(original, join(folder, name), OWNER_ONLY);
  }
}

const textOf = (project: Project, { id, isPrivate }: StoredHandoff): string | undefined =>
  readStoreFile(project, handoffFile(id, isPrivate ? 'local' : 'shared'));

/** `.mixai/HANDOFF.md` is only ever the latest of the branch that is checked out. */
export function placeCopies(workplace: Project, handoff: StoredHandoff, isLatest: boolean): void {
  if (isLatest) writeIgnoredCopy(workplace, HANDOFF_FILE, textOf(workplace, handoff) ?? '');
  const folder = copiesOf(workplace, handoff.id);
  if (folder) copyIntoWorktree(workplace, handoff.id, folder);
}

/** The HANDOFF.md to point an agent to, from the root of the worktree in which it runs. */
export function pathForAgent(project: Project, handoff: StoredHandoff, workplace = project): string {
  const text = textOf(project, handoff);
  const folders = handoff.isPrivate ? [workplace.store, copiesOf(workplace, handoff.id) ?? []].flat() : [];
  const copy = folders.map((folder) => join(folder, HANDOFF_FILE)).find((path) => readText(path) === text);
  return projectPath(workplace, copy ?? resolve(project.root, handoff.path));
}
