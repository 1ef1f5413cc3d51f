import { basename, dirname, join, resolve } from 'node:path';
import { findRepository, git, type Repository } from '../git/index.ts';
import { DEFAULTS, readSettings } from '../settings/index.ts';
import {
  ancestors,
  confine,
  expandHome,
  type Host,
  isFolder,
  isInside,
  realPath,
  relativePath,
  shortHash,
  UserError,
} from '../util/index.ts';
import { collectPrivateState } from './move-local.ts';
import { findPrivateFolder } from './private-state.ts';
import { type Project, STORE_FOLDER } from './project.ts';

/** Finds the project around `host.cwd`, or with `here`, takes that folder for one. It starts no store. */
export function openProject(host: Host, { here = false } = {}): Project {
  const place = findPlace(host, here);
  const project = { ...place, settings: readSettings(host, place.store) };
  collectPrivateState(project);
  return project;
}

/** Like `openProject`, with the default settings: for what must work while the settings are broken. */
export function locateProject(host: Host): Project {
  return { ...findPlace(host, false), settings: DEFAULTS.team };
}

function findPlace(host: Host, here: boolean): Omit<Project, 'settings'> {
  if (!isFolder(host.cwd)) throw new UserError(`${host.cwd} is not a folder.`, 'Pass an existing folder to --cwd.');
  const cwd = realPath(host.cwd);
  const repository = findRepository(cwd);
  const root = here ? cwd : findRoot(cwd, realPath(host.home), repository);
  const store = host.env.MIXAI_DIR ? movedStore(host, root, repository) : confine(root, STORE_FOLDER);
  return { host, root, store, privateFolder: findPrivateFolder({ root, store, repository }), repository };
}

function findRoot(cwd: string, home: string, repository: Repository | undefined): string {
  for (const folder of ancestors(cwd)) {
    // A store above the checkout, or one made by accident in the home folder, belongs to another project.
    if (repository ? !isInside(repository.root, folder) : folder === home) break;
    if (isFolder(join(folder, STORE_FOLDER))) return folder;
  }
  return repository?.root ?? cwd;
}

function movedStore(host: Host, root: string, repository: Repository | undefined): string {
  const remote = repository && git({ host, root }, ['config', '--get', 'remote.origin.url']);
  const checkout = repository && basename(repository.commonDir) === '.git' ? dirname(repository.commonDir) : root;
  const key = join(remote ? normalizeRemote(remote) : checkout, relativePath(repository?.root ?? root, root));
  const name = basename(key).replace(/[^\p{L}\p{N}_-]+/gu, '-');
  const hash = shortHash(key.replaceAll('\\', '/'), 10);
  const folder = expandHome(host.env.MIXAI_DIR ?? '', host.home);
  return realPath(resolve(root, folder, `${name}-${hash}`));
}

/** The SSH and HTTPS addresses of one repository give the same key, and a token in the address is left out. */
export function normalizeRemote(url: string): string {
  return url
    .replace(/^[a-z+]+:\/\//i, '')
    .replace(/^[^/]*@/, '')
    .replace(/:(\d+\/)?/, '/')
    .replace(/(\.git)?\/?$/, '')
    .toLowerCase();
}
