import { type Dirent, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { git } from '../git/index.ts';
import { FORMAT_VERSION, mayBeTracked, SETTINGS_FILE } from '../settings/index.ts';
import {
  confine,
  createFile,
  isInside,
  linkOnTheWay,
  listFolder,
  makeFolder,
  OWNER_ONLY,
  readText,
  relativePath,
  renderTemplate,
  replaceFile,
  resolveInside,
  UserError,
} from '../util/index.ts';
import { branchOfFile, isPersonal, outsidePath } from './outside.ts';
import {
  COPIES,
  fallbackFolder,
  isGitFolderReadOnly,
  isInGitFolder,
  isLocal,
  LOCAL,
  privateFolderFor,
  tryGitFolder,
} from './private-state.ts';
import { type Project, projectPath } from './project.ts';

const IGNORE_ALL = '*\n';

/** Refuses `..`, and any link: even one that stays in the store could put a copy in the place of a record. */
function withoutLinks(project: Project, folder: string, path: string): string {
  const real = confine(folder, path);
  const literal = resolve(folder, path);
  const link = real !== literal && linkOnTheWay(folder, literal);
  if (!link) return real;
  throw new UserError(
    `${projectPath(project, link)} is a symbolic link, and mixai follows none in its store.`,
    'Replace it with a real file or folder.',
  );
}

/** A path in the store's folder itself, even one under `local/`. */
export const inStoreFolder = (project: Project, path: string): string => withoutLinks(project, project.store, path);

function inPrivateFolder(project: Project, path: string): string {
  if (!isInGitFolder(project)) return inStoreFolder(project, join(LOCAL, path));
  return withoutLinks(project, privateFolderFor(project, path), path);
}

const trackedFallbacks = new WeakMap<Project, boolean>();

/** Tracked files in `.mixai/local/` came from someone else, and files written beside them could be committed. */
function hasTrackedFallback(project: Project): boolean {
  if (!trackedFallbacks.has(project)) trackedFallbacks.set(project, mayBeTracked(project, fallbackFolder(project)));
  return trackedFallbacks.get(project) === true;
}

const usesFallback = (project: Project): boolean => isGitFolderReadOnly(project) && !hasTrackedFallback(project);

/** The real location of a path in the store. One under `local/` is in the project's private state. */
export function storePath(project: Project, path: string): string {
  const file = relativePath(project.store, resolve(project.store, path));
  if (!isLocal(file)) return inStoreFolder(project, path);
  if (isPersonal(file)) return listedPath(project, file);
  if (branchOfFile(file))
    throw new UserError(
      `That record is on the branch ${branchOfFile(file)}, in another worktree.`,
      'Change it there, or save one here that supersedes it.',
    );
  const real = inPrivateFolder(project, file.slice(LOCAL.length + 1));
  if (!usesFallback(project)) return real;
  const waiting = inStoreFolder(project, file);
  return existsSync(waiting) || !existsSync(real) ? waiting : real;
}

/** Like `storePath`, and faster, for a file that a listing has shown to be no link. */
export function listedPath(project: Project, file: string): string {
  if (!isLocal(file)) return `${project.store}/${file}`;
  const outside = outsidePath(project, file);
  if (outside) return outside;
  const kept = `${project.privateFolder}${file.slice(LOCAL.length)}`;
  const waiting = `${project.store}/${file}`;
  return existsSync(waiting) && usesFallback(project) ? waiting : kept;
}

/** Where an absolute path really leads. Undefined unless that is in the project, its store or its private state. */
export function resolveInProject(project: Project, path: string): string | undefined {
  const within = (folder: string): string | undefined => resolveInside(folder, path);
  return within(project.root) ?? within(project.store) ?? within(project.privateFolder);
}

/** The entries of a folder of the store, wherever they are. */
export function listStoreFolder(project: Project, folder: string): Dirent[] {
  if (!isLocal(folder)) return listFolder(inStoreFolder(project, folder));
  const kept = inPrivateFolder(project, folder.slice(LOCAL.length + 1));
  if (!usesFallback(project)) return listFolder(kept);
  const entries = [...listFolder(kept), ...listFolder(inStoreFolder(project, folder))];
  return [...new Map(entries.map((entry) => [entry.name, entry])).values()];
}

export function readStoreFile(project: Project, path: string): string | undefined {
  return readText(storePath(project, path));
}

/** Makes `.mixai/local/`, which ignores itself, so that what is written there does not change `git status`. */
function prepareLocalFolder(project: Project): void {
  const ignoreFile = inStoreFolder(project, `${LOCAL}/.gitignore`);
  if (readText(ignoreFile) === IGNORE_ALL) return;
  makeFolder(project.store);
  replaceFile(ignoreFile, IGNORE_ALL, OWNER_ONLY);
}

/** Where to write a path of private state. Write it with `OWNER_ONLY`, or through `writeLocalFile`. */
export function localPath(project: Project, path: string): string {
  if (isInGitFolder(project) && tryGitFolder(project)) return inPrivateFolder(project, path);
  if (isInGitFolder(project) && hasTrackedFallback(project)) {
    const folder = projectPath(project, fallbackFolder(project));
    const [cause, step] =
      git(project, ['ls-files', '--', folder]) === undefined
        ? [`git cannot say whether it tracks ${folder}`, 'Run "git status" to see why, and mend that.']
        : [`git tracks files in ${folder}`, `Run "git rm -r ${folder}", with --cached if those files are your own.`];
    throw new UserError(
      `The git folder is read-only here, and ${cause}, so mixai has no private place to write.`,
      step,
    );
  }
  prepareLocalFolder(project);
  return inStoreFolder(project, join(LOCAL, path));
}

/**
 * Like `localPath`, for caches and journals, which nobody asked to write and which must never cost an answer.
 * Undefined in a project with no memory, and where `localPath` fails. A sandbox may refuse the write itself.
 */
export function unlinkedLocalPath(project: Project, path: string): string | undefined {
  try {
    if (!hasMemory(project)) return undefined;
    if (!isInGitFolder(project)) prepareLocalFolder(project);
    return inPrivateFolder(project, path);
  } catch {
    return undefined;
  }
}

/** The real location of `COPIES`, made safe to write to. Undefined where git could stage what is put there. */
export function worktreeCopiesFolder(project: Project): string | undefined {
  if (hasTrackedFallback(project)) return undefined;
  prepareLocalFolder(project);
  return inStoreFolder(project, COPIES);
}

/** True once mixai has kept anything for this project, in its store or privately. */
export const hasMemory = ({ store, privateFolder }: Project): boolean => existsSync(store) || existsSync(privateFolder);

/** The text of a file of private state. */
export function readLocalFile(project: Project, path: string): string | undefined {
  return readStoreFile(project, `${LOCAL}/${path}`);
}

/** Writes a file of private state as it is given, with no filter. */
export function writeLocalFile(project: Project, path: string, content: string | Buffer): string {
  const target = localPath(project, path);
  replaceFile(target, content, OWNER_ONLY);
  return target;
}

/** Gives the store its format version and ignore rules, if it lacks them. Only deliberate writes call this. */
export function ensureStore(project: Project): void {
  const settingsFile = storePath(project, SETTINGS_FILE);
  const ignoreFile = storePath(project, '.gitignore');
  if (!existsSync(ignoreFile)) createFile(ignoreFile, renderTemplate('gitignore'));
  if (existsSync(settingsFile)) return;
  const created = createFile(settingsFile, `${JSON.stringify({ format: FORMAT_VERSION }, null, 2)}\n`);
  if (created) warnIfStoreHidden(project);
}

/** Warns when git ignores a new store, unless the store's own ignore file does so on purpose. */
export function warnIfStoreHidden(project: Project): void {
  const rule = ruleHidingStore(project);
  if (rule && !rule.startsWith(projectPath(project, storePath(project, '.gitignore')))) {
    project.host.warn(
      `${rule} hides ${projectPath(project, project.store)}/ from git, so this memory stays on this machine.`,
    );
  }
}

/** True when what is written to the store, or to this file of it, shows up in `git status`. */
export function isStoreCommitted(project: Project, file?: string): boolean {
  return project.repository !== undefined && isInside(project.root, project.store) && !ruleHidingStore(project, file);
}

/** The `file:line` of the ignore rule that hides the store. */
function ruleHidingStore(project: Project, file = 'notes/any.md'): string | undefined {
  if (!project.repository || !isInside(project.root, project.store)) return undefined;
  const probe = projectPath(project, join(project.store, file));
  return git(project, ['check-ignore', '--verbose', '--', probe])?.match(/^(.+?:\d+):(?!!)/)?.[1];
}

/** Writes memory as given, replacing the file. Callers pass evidence through `scrub`, and authors' text through `prepareToSave`. */
export function writeStoreFile(project: Project, path: string, text: string | Buffer): string {
  const target = prepareWrite(project, path);
  replaceFile(target, text, modeFor(path));
  return target;
}

/** Writes memory under a new name. Returns undefined, and changes nothing, when the name is taken. */
export function createStoreFile(project: Project, path: string, text: string | Buffer): string | undefined {
  const target = prepareWrite(project, path);
  return createFile(target, text, modeFor(path)) ? target : undefined;
}

const modeFor = (path: string): number | undefined => (isLocal(path) ? OWNER_ONLY : undefined);

function prepareWrite(project: Project, path: string): string {
  if (isPersonal(path)) return storePath(project, path);
  if (isLocal(path)) return localPath(project, path.slice(LOCAL.length + 1));
  ensureStore(project);
  return storePath(project, path);
}
