import { existsSync } from 'node:fs';
import { join } from 'node:path';
import picomatch from 'picomatch';
import {
  folderOf,
  foldersUpFrom,
  isForeign,
  isUnder,
  joinPath,
  nameOf,
  parseManifest,
  type Snapshot,
} from '../../drift/index.ts';
import type { Project } from '../../project/index.ts';
import {
  ancestors,
  errorMessage,
  type Host,
  hasTooManyWildcards,
  isInside,
  MEBIBYTE,
  oneLine,
  unique,
  uniqueBy,
} from '../../util/index.ts';
import { go } from './go.ts';
import { node } from './node.ts';
import { python } from './python.ts';
import { rust } from './rust.ts';
import type { EcosystemReader, Folder, Package } from './types.ts';

const READERS = [node, python, go, rust];
const MAX_FILE_BYTES = MEBIBYTE;
const MAX_TOP_DEPTH = 2;
/** This leaves out `workspace:^`, `*` and addresses. */
const VERSION_RANGE = /^[v^~<>=! ]{0,4}\d[\w.*+^~<>=!|, -]{0,80}$/;
/** A manifest in one of these folders is auxiliary, and does not describe the project. */
const SIDE_FOLDER = /(?:^|\/)(?:\.[^/]+|examples?|samples?|docs?|tests?|e2e|bench\w*|fuzz|templates?)(?:\/|$)/i;

export function folderViews({ root, repository }: Project, snapshot: Snapshot): (path: string) => Folder {
  // One project of a monorepo has its lock file at the top of the checkout.
  const above = [...ancestors(root)].slice(1).filter((folder) => repository && isInside(repository.root, folder));
  const all = new Set(snapshot.files);
  return (path) => {
    const has = (file: string): boolean => file !== '' && all.has(joinPath(path, file));
    const read = (file: string): string | undefined => {
      const [text] = has(file) ? snapshot.read([joinPath(path, file)], MAX_FILE_BYTES) : [];
      return typeof text === 'string' ? text : undefined;
    };
    return {
      path,
      has,
      read,
      files: () =>
        snapshot.files.filter((file) => isUnder(path, file)).map((file) => file.slice(path ? path.length + 1 : 0)),
      inherits: (file) =>
        foldersUpFrom(path).some((folder) => all.has(joinPath(folder, file))) ||
        above.some((folder) => existsSync(join(folder, file))),
      manifest: (file) => (has(file) ? parseManifest(joinPath(path, file), read(file) ?? '') : undefined),
    };
  };
}

function readPackage(host: Host, reader: EcosystemReader, folder: Folder): Package | undefined {
  const file = reader.manifests.find(folder.has) ?? '';
  const manifest = joinPath(folder.path, file);
  if (file && folder.read(file) === undefined) {
    host.warn(`Skipped ${manifest}: it is larger than 1 MiB, or is no text file of the project`);
    return undefined;
  }
  try {
    const facts = reader.read(folder, file);
    const entryPoints = facts.entryPoints
      .filter(({ path }) => folder.has(path))
      .map((entry) => ({ ...entry, path: joinPath(folder.path, entry.path) }));
    const dependencies = uniqueBy(facts.dependencies, ({ name }) => name).map((dependency) => ({
      ...dependency,
      version: VERSION_RANGE.test(dependency.version ?? '') ? dependency.version : undefined,
    }));
    return {
      ...facts,
      manifest,
      folder: folder.path,
      name: facts.name || undefined,
      version: facts.version || undefined,
      description: oneLine(facts.description ?? '') || undefined,
      dependencies,
      entryPoints: uniqueBy(entryPoints, ({ path }) => path),
    };
  } catch (error) {
    host.warn(`Skipped ${manifest}, which does not parse: ${errorMessage(error).split('\n')[0]}`);
    return undefined;
  }
}

function isMemberOf({ folder, members }: Package): (candidate: string) => boolean {
  const globs = (excluding: boolean): string[] =>
    members
      .filter((glob) => glob && !hasTooManyWildcards(glob) && glob.startsWith('!') === excluding)
      .map((glob) => joinPath('', glob.replace(/^!/, '')) || '.');
  const [included, excluded] = [picomatch(globs(false)), picomatch(globs(true))];
  return (candidate) => {
    const inner = candidate.slice(folder ? folder.length + 1 : 0);
    return candidate !== folder && isUnder(folder, candidate) && included(inner) && !excluded(inner);
  };
}

/** `tops` are built by themselves, the root's first. `members` belong to the workspace of one of them. */
export function findPackages(project: Project, snapshot: Snapshot): { tops: Package[]; members: Package[] } {
  const { host } = project;
  const view = folderViews(project, snapshot);
  const depthOf = (folder: string): number => foldersUpFrom(folder).length - 1;
  const tops: Package[] = [];
  const members: Package[] = [];
  for (const reader of READERS) {
    const manifests = snapshot.files.filter((path) => reader.manifests.includes(nameOf(path)) && !isForeign(path));
    const workspaces: ((folder: string) => boolean)[] = [];
    for (const folder of unique(manifests.map(folderOf)).sort((a, b) => depthOf(a) - depthOf(b) || (a < b ? -1 : 1))) {
      const isMember = workspaces.some((holds) => holds(folder));
      if (!isMember && (depthOf(folder) > MAX_TOP_DEPTH || SIDE_FOLDER.test(folder))) continue;
      const found = readPackage(host, reader, view(folder));
      if (!found) continue;
      (isMember ? members : tops).push(found);
      if (!isMember) workspaces.push(isMemberOf(found));
    }
  }
  return {
    tops: tops.sort((a, b) => depthOf(a.folder) - depthOf(b.folder)),
    members: members.sort((a, b) => (a.folder < b.folder ? -1 : 1)),
  };
}
