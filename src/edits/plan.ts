import { readdirSync, rmdirSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { isPrivatePath, localPath, type Project, projectPath, storeFileOf, storePath } from '../project/index.ts';
import {
  ancestors,
  confine,
  decodeText,
  encodeAsSaved,
  isInside,
  OWNER_ONLY,
  readBytes,
  realPath,
  relativePath,
  removeFile,
  replaceFile,
  sweepTemporaries,
  UserError,
} from '../util/index.ts';
import { refuseIfGenerated } from './generated.ts';
import { resolveInProject } from './text-links.ts';

/** One file's change. No `before` creates it, and no `after` deletes it. */
export interface FileEdit {
  /** A real, absolute path that has passed `confine`. */
  path: string;
  before?: Buffer;
  after?: Buffer;
  mode?: number;
  /** True for a note of mixai's own under `local/`, which is applied and undone with the rest, but never shown. */
  hidden?: boolean;
}

/** `--dry-run` prints a plan, `--check` asks if it is empty, and `applyPlan` carries it out. */
export type Plan = FileEdit[];

export interface Change {
  path: string;
  action: 'create' | 'update' | 'delete';
}

/** The real location of a file that a plan may edit: in the project or its store. */
export function editablePath(project: Project, path: string): string {
  if (isAbsolute(path) && isInside(project.store, path)) return confine(project.store, path);
  const file = isAbsolute(path) ? storeFileOf(project, path) : undefined;
  if (file !== undefined) return storePath(project, file);
  const real = resolveInProject(project, confine(project.root, path));
  if (real) return real;
  throw new UserError(`${path} stands for a link that leaves the project.`, 'Replace the link with a real file.');
}

type PlannedProject = Project & { planned?: Plan };

/** The project as a plan would leave it, for planning the next step. `joinPlans` then makes one plan of the two. */
export function afterPlan(project: PlannedProject, plan: Plan): PlannedProject {
  return { ...project, planned: joinPlans(project.planned ?? [], plan) };
}

/** The edit that `afterPlan` assumes for the file at a real path. */
export const plannedEdit = ({ planned }: PlannedProject, real: string): FileEdit | undefined =>
  planned?.find(({ path }) => path === real);

export function joinPlans(first: Plan, second: Plan): Plan {
  const edits = new Map(first.map((edit) => [edit.path, edit]));
  for (const edit of second) {
    const earlier = edits.get(edit.path);
    edits.set(edit.path, earlier ? { ...earlier, after: edit.after, mode: edit.mode ?? earlier.mode } : edit);
  }
  return [...edits.values()].filter(({ before, after, mode }) => mode !== undefined || !sameBytes(before, after));
}

function bytesOf(project: Project, real: string): Buffer | undefined {
  const edit = plannedEdit(project, real);
  return edit ? edit.after : readBytes(real);
}

/** Plans to give a file these bytes, or to delete it. The plan is empty when nothing would change. */
export function planBytes(project: Project, path: string, after: Buffer | undefined): Plan {
  const real = editablePath(project, path);
  const before = bytesOf(project, real);
  return sameBytes(before, after) ? [] : [{ path: real, before, after }];
}

/**
 * Plans a change to a file's text, keeping its encoding. `change` sees the line endings as saved,
 * gets undefined for a missing file, and returns undefined to delete it. A generated file is refused.
 */
export function planText(
  project: Project,
  path: string,
  change: (text: string | undefined) => string | undefined,
): Plan {
  const real = editablePath(project, path);
  const before = bytesOf(project, real);
  const saved = before && decodeText(before);
  const text = change(saved);
  refuseIfGenerated(project, real, saved, text);
  const after = text === undefined ? undefined : encodeAsSaved(shownPath(project, real), before, text);
  return sameBytes(before, after) ? [] : [{ path: real, before, after }];
}

export function sameBytes(a: Buffer | undefined, b: Buffer | undefined): boolean {
  return a && b ? a.equals(b) : a === b;
}

/** True for a file of the user's, outside the project and its store. Only `--global` plans one. */
export function isGlobalPath(project: Project, path: string): boolean {
  return !isInside(project.root, path) && storeFileOf(project, path) === undefined;
}

/** A path as a plan shows it: relative to the project root, or from `~` for a file of the user's. */
export function shownPath(project: Project, path: string): string {
  if (!isGlobalPath(project, path)) return projectPath(project, path);
  const home = [project.host.home, realPath(project.host.home)].find((folder) => isInside(folder, path));
  return home ? `~/${relativePath(home, path)}` : path;
}

const shownEdits = (plan: Plan): Plan => plan.filter(({ hidden }) => !hidden);

export function describePlan(project: Project, plan: Plan): Change[] {
  return shownEdits(plan).map(({ path, before, after }) => ({
    path: shownPath(project, path),
    action: !before ? 'create' : after ? 'update' : 'delete',
  }));
}

/** The plan as a unified diff. */
export async function diffPlan(project: Project, plan: Plan): Promise<string> {
  const { structuredPatch } = await import('diff');
  const textOf = (bytes: Buffer | undefined): string => (bytes ? decodeText(bytes) : '');
  const isBinary = (bytes: Buffer | undefined): boolean => textOf(bytes).includes('\0');
  const lines = shownEdits(plan).flatMap(({ path, before, after }) => {
    const name = shownPath(project, path);
    if (isBinary(before) || isBinary(after)) return [`Binary file ${name} differs`];
    const { hunks } = structuredPatch(name, name, textOf(before), textOf(after), '', '', { context: 2 });
    return [
      before ? `--- a/${name}` : '--- /dev/null',
      after ? `+++ b/${name}` : '+++ /dev/null',
      ...hunks.flatMap((hunk) => [
        `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
        ...hunk.lines,
      ]),
    ];
  });
  return lines.join('\n');
}

/** Carries out every edit, or none. It keeps no backup: see `applyUndoablePlan`. */
export function applyPlan(project: Project, plan: Plan): void {
  const moved = plan.find(({ path, before }) => realPath(path) !== path || !sameBytes(readBytes(path), before));
  if (moved) {
    throw new UserError(
      `${shownPath(project, moved.path)} changed while mixai was working.`,
      'Nothing was written; run the command again.',
    );
  }
  sweepAround(plan);
  const done: FileEdit[] = [];
  try {
    for (const edit of plan) {
      const reverse = reverseEdit(edit);
      writeEdit(project, edit);
      done.unshift(reverse);
    }
  } catch (error) {
    for (const reverse of done) writeEdit(project, reverse);
    throw error;
  }
}

/** Removes the temporary files that a run which was killed during a write left among the user's files. */
export function sweepAround(plan: Plan): void {
  for (const folder of new Set(plan.map(({ path }) => dirname(path)))) sweepTemporaries(folder);
}

/** The edit that takes back `edit`. Call it before `edit` is written, while the file has its old mode. */
export function reverseEdit({ path, before, after, hidden }: FileEdit): FileEdit {
  return { path, before: after, after: before, mode: before && modeOf(path), hidden };
}

export function modeOf(path: string): number {
  return statSync(path).mode & 0o777;
}

function writeEdit(project: Project, { path, after, mode }: FileEdit): void {
  if (after) {
    const isPrivate = isPrivatePath(project, path);
    // Asking for a private path makes its folder, with the ignore file that it may need.
    if (isPrivate) localPath(project, '');
    replaceFile(path, after, isPrivate ? OWNER_ONLY : mode);
    return;
  }
  removeFile(path);
  for (const folder of ancestors(dirname(path))) {
    if (!isInside(project.root, join(folder, '..')) || readdirSync(folder).length > 0) break;
    rmdirSync(folder);
  }
}
