import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Change, type Markers, readMarkedBlock, withMarkedBlock, withoutMarkedBlock } from '../../edits/index.ts';
import { type Project, projectPath, STORE_FOLDER } from '../../project/index.ts';
import {
  decodeText,
  encodeAsSaved,
  findExecutable,
  readBytes,
  relativePath,
  renderTemplate,
  replaceFile,
  toPosix,
  UserError,
} from '../../util/index.ts';
import { type HookLocation, locateHook, requireRepository } from './location.ts';

export interface WatchOptions {
  /** The program and script that run this mixai, for where it is not on PATH. */
  self: string[];
  /** Allow the edit of a hook that all of this user's repositories share. */
  global?: boolean;
}

export interface WatchResult {
  installed: boolean;
  path: string;
  changes: Change[];
}

const NEW_HOOK = '#!/bin/sh\n';
const SHELL_SCRIPT = /^#!.*\b(?:ba|da|k|z)?sh\b[^\n]*\n/;
const EXECUTABLE = 0o755;
/** Matches what `blockFor` writes, with any paths. */
const OUR_STATEMENT =
  /^if .*command -v mixai >\/dev\/null 2>&1; then\n {2}mixai watch --once(?: --cwd '.*')? \|\| true\n(?:elif .*; then\n {2}'.*' watch --once(?: --cwd '.*')? \|\| true\n)?fi$/;
const REGENERATED = /lefthook|simple.git.hooks/i;

const quote = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`;
const statOf = (path: string): ReturnType<typeof lstatSync> => lstatSync(path, { throwIfNoEntry: false });
const chainingHook = (): string => renderTemplate('hooks/chain.sh');

/** A hook is moved to a folder beside its own, so that it keeps its name and its depth, which managers and links rely on. */
const movedPath = (path: string): string => join(`${dirname(path)}.before-mixai`, basename(path));

function folderOf(project: Project, { place }: HookLocation): string {
  return place === 'global' ? '' : relativePath(requireRepository(project).root, project.root);
}

/** Each project of a monorepo has a block of its own. */
function markersFor(folder: string): Markers {
  const name = `mixai:watch ${encodeURI(folder)}`.trim();
  return { start: `# ${name}`, end: `# /${name}` };
}

function blockFor(folder: string, { place }: HookLocation, self: string[]): string {
  const check = `watch --once${folder && ` --cwd ${quote(`./${folder}`)}`} || true`;
  // Every branch and worktree runs this hook, and some may lack the project's folder.
  const needed = place === 'global' ? STORE_FOLDER : folder && quote(`./${folder}`);
  const guard = needed && `[ -d ${needed} ] && `;
  const [program = '', script = ''] = self.map((path) => quote(toPosix(path)));
  // A file that may be committed holds no path of this machine.
  const fallback =
    place === 'tree'
      ? []
      : [`elif ${guard}[ -x ${program} ] && [ -f ${script} ]; then`, `  ${program} ${script} ${check}`];
  return [`if ${guard}command -v mixai >/dev/null 2>&1; then`, `  mixai ${check}`, ...fallback, 'fi'].join('\n');
}

/** The hook's text; undefined when there is none, or it is a link or a program that is not for a shell. */
function readShellHook({ path }: HookLocation): { bytes: Buffer; text: string } | undefined {
  const bytes = statOf(path)?.isFile() ? readBytes(path) : undefined;
  const decoded = bytes && { bytes, text: decodeText(bytes) };
  const isShell =
    decoded && !decoded.text.includes('\0') && (SHELL_SCRIPT.test(decoded.text) || !decoded.text.startsWith('#!'));
  return isShell ? decoded : undefined;
}

/** Lines of a script may depend on where they stand, so a block that the user edited is never rewritten or removed. */
export function editedWatchProblem(project: Project): UserError | undefined {
  const location = locateHook(project);
  const markers = markersFor(folderOf(project, location));
  const inner = readMarkedBlock(readShellHook(location)?.text ?? '', markers, location.path);
  if (!inner || OUR_STATEMENT.test(inner)) return undefined;
  return new UserError(
    `${projectPath(project, location.path)} was edited between "${markers.start}" and "${markers.end}", so it was left alone.`,
    'Move your lines out of that block, or delete the block, and run the command again.',
  );
}

function refuseUnsafeEdit(project: Project, location: HookLocation, name: string, isForeign: boolean): void {
  const edited = editedWatchProblem(project);
  if (edited) throw edited;
  const stats = statOf(location.path);
  if (isForeign && (location.place === 'tree' || stats?.isDirectory() || statOf(movedPath(location.path))))
    throw new UserError(`${name} is not a shell script that mixai can add to.`, 'Make it run: mixai watch --once');
  const isOff = stats?.isFile() && !(Number(stats.mode) & 0o100) && project.host.platform !== 'win32';
  if (isOff && !location.isRunByManager)
    throw new UserError(
      `${name} is not executable, so git does not run it.`,
      'Make it executable or delete it, then try again.',
    );
}

/** Adds the check to the post-commit hook. What the hook did before, it still does, with the same exit code. */
export function installWatch(project: Project, { self, global = false }: WatchOptions): WatchResult {
  const location = locateHook(project);
  const { path } = location;
  const name = projectPath(project, path);
  if (location.place === 'global' && !global)
    throw new UserError(
      `Git reads its hooks from ${dirname(path)}, which all your repositories share.`,
      'Add --global to edit the hook there.',
    );
  const saved = readShellHook(location);
  const isForeign = !saved && statOf(path) !== undefined;
  refuseUnsafeEdit(project, location, name, isForeign);
  if (location.place === 'tree' && !findExecutable(project.host, 'mixai'))
    project.host.warn(`${name} may be committed, so it looks for mixai on PATH. It does nothing until mixai is there.`);
  const folder = folderOf(project, location);
  const before = saved?.text ?? (isForeign ? chainingHook() : NEW_HOOK);
  // The block goes first, because a hook may end in `exit` or `exec`.
  const at = SHELL_SCRIPT.exec(before)?.[0].length ?? 0;
  const text = withMarkedBlock(before, markersFor(folder), name, blockFor(folder, location, self), at);
  if (text === saved?.text) return { installed: true, path: name, changes: [] };
  const bytes = encodeAsSaved(name, saved?.bytes, text);
  if (isForeign) replaceKeeping(path, bytes);
  else replaceFile(path, bytes, saved ? undefined : EXECUTABLE);
  const manager = REGENERATED.exec(before)?.[0];
  if (manager && location.place !== 'tree')
    project.host.warn(`${manager} may write ${name} afresh. To make the check last, have it run: mixai watch --once`);
  const moved: Change[] = isForeign ? [{ path: projectPath(project, movedPath(path)), action: 'create' }] : [];
  return {
    installed: true,
    path: name,
    changes: [{ path: name, action: saved || isForeign ? 'update' : 'create' }, ...moved],
  };
}

function replaceKeeping(path: string, bytes: Buffer): void {
  mkdirSync(dirname(movedPath(path)), { recursive: true });
  renameSync(path, movedPath(path));
  try {
    replaceFile(path, bytes, EXECUTABLE);
  } catch (error) {
    moveBack(path);
    throw error;
  }
}

function moveBack(path: string): void {
  const folder = dirname(movedPath(path));
  renameSync(movedPath(path), path);
  if (readdirSync(folder).length === 0) rmdirSync(folder);
}

/** Leaves the hook as it was before `installWatch`, with any edits made since. */
export function uninstallWatch(project: Project): WatchResult {
  const edited = editedWatchProblem(project);
  if (edited) throw edited;
  const location = locateHook(project);
  const { path } = location;
  const name = projectPath(project, path);
  const saved = readShellHook(location);
  const text = saved && withoutMarkedBlock(saved.text, markersFor(folderOf(project, location)), name);
  if (!saved || text === undefined || text === saved.text) return { installed: false, path: name, changes: [] };
  if (text === NEW_HOOK) rmSync(path);
  else if (text === chainingHook() && statOf(movedPath(path))) moveBack(path);
  else replaceFile(path, encodeAsSaved(name, saved.bytes, text));
  return { installed: false, path: name, changes: [{ path: name, action: existsSync(path) ? 'update' : 'delete' }] };
}

export function isWatching(project: Project): boolean {
  const location = locateHook(project);
  const markers = markersFor(folderOf(project, location));
  return readMarkedBlock(readShellHook(location)?.text ?? '', markers, location.path) !== undefined;
}

/** Git runs the hook for each commit that a rebase replays, and those states are of no interest. */
export function isRebasing({ repository }: Project): boolean {
  return ['rebase-merge', 'rebase-apply'].some((name) => repository && existsSync(join(repository.gitDir, name)));
}
