import { existsSync } from 'node:fs';
import { currentBranch } from '../git/index.ts';
import { browseMemory } from '../memory/index.ts';
import { isStoreCommitted } from '../project/index.ts';
import { joinLines } from '../util/index.ts';
import { otherProjects, type WorkScope } from './known-projects.ts';
import { taskIds } from './read.ts';

/** Paths here are absolute: the question is where things are. Without a project, only the last two are set. */
export interface StoreInfo {
  root?: string;
  store?: string;
  exists?: boolean;
  /** True when what is written to the store shows in `git status`. */
  shared?: boolean;
  branch?: string;
  counts?: { tasks: number; records: number; pages: number };
  /** `MIXAI_DIR`, where it is set. */
  movedTo?: string;
  /** The roots of the other projects that have tasks. */
  otherProjects: string[];
}

export function describeStore(where: WorkScope): StoreInfo {
  const { host, project } = where;
  const anywhere = {
    movedTo: host.env.MIXAI_DIR || undefined,
    otherProjects: otherProjects(where).map(({ root }) => root),
  };
  if (!project) return anywhere;
  const count = (type: string): number => browseMemory(project, { type, limit: 0 }).total;
  return {
    root: project.root,
    store: project.store,
    exists: existsSync(project.store),
    shared: isStoreCommitted(project),
    branch: currentBranch(project),
    counts: { tasks: taskIds(project).length, records: count('record'), pages: count('page') },
    ...anywhere,
  };
}

export function renderStoreInfo({ root, store, exists, shared, counts, movedTo, otherProjects }: StoreInfo): string {
  const state = exists ? (shared ? 'shared through git' : 'not in git') : 'not created yet';
  return joinLines([
    root ? `Project: ${root}\nStore: ${store} (${state})` : 'No project is known here.',
    counts && `Tasks: ${counts.tasks}. Records: ${counts.records}. Pages: ${counts.pages}.`,
    movedTo && `MIXAI_DIR: ${movedTo}`,
    otherProjects.length > 0 && `Other projects with tasks: ${otherProjects.join(', ')}`,
  ]);
}
