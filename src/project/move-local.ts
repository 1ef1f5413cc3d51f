import { chmodSync, existsSync, lstatSync, renameSync, rmdirSync, rmSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { findRepository, gitList, worktreeRoots } from '../git/index.ts';
import {
  ANY_SIZE,
  appendLines,
  createFile,
  errorMessage,
  isAbandoned,
  isMissing,
  linkOrCopy,
  listFolder,
  OWNER_ONLY,
  OWNER_ONLY_FOLDER,
  ownerMark,
  readBytes,
  readText,
  realPath,
  relativePath,
  replaceFile,
  shortHash,
  sweepTemporaries,
  unlessFailed,
} from '../util/index.ts';
import { fallbackFolder, isInGitFolder, privateFolderFor, tryGitFolder, worktreeName } from './private-state.ts';
import type { Project } from './project.ts';

/** Locks, copies for agents and the schemas that `config.json` names are of use only where they are. */
const STAYS = /^(?:\..*|locks|copies|.*\.schema\.json)$/;
const CLAIMED = /\.mixai-[\w-]+\.moving$/;
const MIRROR = /^[\da-f]{12}$/;

/**
 * Moves to the git folder what format 1, or a command in a sandbox, has left in any worktree's `.mixai/local/`.
 * It takes no lock, since hooks run it. Each file is whole in its new place before it leaves the old one.
 */
export function collectPrivateState(project: Project): void {
  const { repository } = project;
  if (!repository || !isInGitFolder(project)) return;
  const inWorktree = (root: string): Project => ({
    ...project,
    root: join(root, relativePath(repository.root, project.root)),
    store: join(root, relativePath(repository.root, project.store)),
    repository: root === repository.root ? repository : findRepository(root),
  });
  for (const worktree of worktreeRoots(repository).map(inWorktree)) {
    try {
      if (worktree.repository?.commonDir === repository.commonDir) moveLocalFolder(worktree);
      if (worktree.root === project.root) moveMirroredHandoffs(project, repository);
    } catch (error) {
      const folder = relativePath(project.root, fallbackFolder(worktree));
      project.host.warn(`Part of ${folder} could not be moved to the git folder yet: ${errorMessage(error)}`);
    }
  }
}

function moveLocalFolder(project: Project): void {
  const folder = fallbackFolder(project);
  if (!existsSync(folder) || listFolder(folder).every(({ name }) => STAYS.test(name))) return;
  // A committed link could make any folder of the user's look like this one.
  const isOurs = basename(project.store) === '.mixai' || readText(join(folder, '.gitignore')) === '*\n';
  if (!isOurs || realPath(folder) !== folder || !tryGitFolder(project)) return;
  const tracked = trackedFiles(project, folder);
  // Whoever holds a lock here may be about to write into a folder that it has just made.
  const isInUse = listFolder(join(folder, 'locks')).some(({ name }) => !isAbandoned(join(folder, 'locks', name)));
  const visit = (parent: string): void => {
    for (const entry of listFolder(join(folder, parent))) {
      const path = parent ? `${parent}/${entry.name}` : entry.name;
      if (entry.name.startsWith('.') || STAYS.test(path) || tracked.has(path.toLowerCase())) continue;
      if (entry.isFile()) moveFile(project, join(folder, path), path);
      if (!entry.isDirectory()) continue;
      visit(path);
      if (!isInUse) removeIfEmpty(join(folder, path));
    }
  };
  visit('');
}

/** The files that git tracks, relative to `folder` and in lower case. The nearest repository is asked, which may be a submodule's. */
function trackedFiles({ host }: Project, folder: string): Set<string> {
  const root = findRepository(folder)?.root ?? folder;
  const prefix = relativePath(root, folder);
  const tracked = gitList({ host, root }, ['ls-files', '-z', '--', `:(icase,literal)${prefix || '.'}`]);
  if (!tracked) throw new Error('git cannot say which of its files are tracked');
  return new Set(tracked.map((path) => path.slice(prefix ? prefix.length + 1 : 0).toLowerCase()));
}

function removeIfEmpty(folder: string): void {
  try {
    sweepTemporaries(folder);
    rmdirSync(folder);
  } catch {
    // The folder holds a tracked file, or another process has removed it.
  }
}

function moveFile(project: Project, source: string, path: string): void {
  const worktree = worktreeName(project);
  const unclaimed = path.replace(CLAIMED, '');
  const name = worktree ? unclaimed.replace(/^(backups\/[^/]+\/\d+)\.json/, `$1-worktree-${worktree}.json`) : unclaimed;
  const target = join(privateFolderFor(project, name), name);
  try {
    if (unclaimed !== path && !isAbandoned(source)) return;
    if (!linkOrCopy(source, target, OWNER_ONLY) && !isSameFile(source, target)) {
      if (name.endsWith('.jsonl')) joinJournal(source, target);
      else keepNewer(project, source, target, name);
    }
    rmSync(source, { force: true });
  } catch (error) {
    // Another process has moved it.
    if (!isMissing(error) || existsSync(source)) throw error;
  }
}

function isSameFile(first: string, second: string): boolean {
  const [a, b] = [lstatSync(first, { bigint: true }), lstatSync(second, { bigint: true })];
  if (a.ino === b.ino && a.dev === b.dev) return true;
  return (
    a.size === b.size && readBytes(first, ANY_SIZE)?.equals(readBytes(second, ANY_SIZE) ?? Buffer.alloc(0)) === true
  );
}

/** Renaming claims the journal for one process. Checking for its text makes a retry after a crash safe. */
function joinJournal(source: string, target: string): void {
  const claimed = `${source.replace(CLAIMED, '')}.${ownerMark()}.moving`;
  utimesSync(source, new Date(), new Date());
  renameSync(source, claimed);
  const lines = readText(claimed, ANY_SIZE) ?? '';
  if (!readText(target, ANY_SIZE)?.includes(lines)) appendLines(target, lines);
  rmSync(claimed, { force: true });
}

/** Two worktrees had a file of this name. The older text goes to `replaced/`. */
function keepNewer(project: Project, source: string, target: string, name: string): void {
  const isNewer = lstatSync(source).mtimeMs > lstatSync(target).mtimeMs;
  const [older, newer] = (isNewer ? [target, source] : [source, target]).map((path) => readBytes(path, ANY_SIZE));
  if (!older || !newer) return;
  const version = shortHash(older.toString('latin1'), 8);
  if (!name.startsWith('cache/')) createFile(join(project.privateFolder, 'replaced', version, name), older, OWNER_ONLY);
  if (isNewer) replaceFile(target, newer, OWNER_ONLY);
}

/** Format 1 kept the last handoff of each linked worktree's branch in the git folder, with its id as the first field. */
function moveMirroredHandoffs(project: Project, { root, commonDir }: { root: string; commonDir: string }): void {
  // Every command runs this, so it returns before the hash, which would load the crypto module.
  if (!unlessFailed(() => listFolder(join(commonDir, 'mixai')))?.some(({ name }) => MIRROR.test(name))) return;
  const mirror = join(commonDir, 'mixai', shortHash(relativePath(root, project.root), 12));
  if (!existsSync(mirror) || !tryGitFolder(project)) return;
  chmodSync(join(commonDir, 'mixai'), OWNER_ONLY_FOLDER);
  for (const { name } of listFolder(mirror)) {
    const [, id, rest] = /^---\nid: ([^\n/\\.]+)\n(.*)$/s.exec(readText(join(mirror, name)) ?? '') ?? [];
    if (!id) continue;
    createFile(join(project.privateFolder, 'handoffs', id, 'HANDOFF.md'), `---\n${rest}`, OWNER_ONLY);
    rmSync(join(mirror, name), { force: true });
  }
  removeIfEmpty(mirror);
}
