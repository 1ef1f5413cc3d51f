import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { currentBranch } from '../git/index.ts';
import { openProject, type Project } from '../project/index.ts';
import {
  asUserError,
  createFile,
  type Host,
  listFolder,
  only,
  readText,
  shortHash,
  stateFolder,
} from '../util/index.ts';
import { matchIds, selectTask, TASKS, taskIds } from './read.ts';

/** Where work is looked for. A desktop client, or a shell in the home folder, has no project. */
export interface WorkScope {
  host: Host;
  project?: Project;
}

/** One small file per project, holding its root, so that no two processes write the same list. */
function listFolderOf(host: Host): string {
  return join(stateFolder(host), 'projects');
}

/** The list is a convenience: a read-only home, or another project's broken settings, must not cost an answer. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (!asUserError(error)) throw error;
    return undefined;
  }
}

/** Notes a project that has tasks, so that they can be found from anywhere. */
export function rememberProject({ host, root, store, privateFolder }: Project): void {
  const file = join(listFolderOf(host), shortHash(root, 16));
  const hasTasks = [store, privateFolder].some((folder) => existsSync(join(folder, TASKS)));
  if (hasTasks && !existsSync(file)) attempt(() => createFile(file, `${root}\n`));
}

/** The remembered projects that still have tasks, without this one. */
export function otherProjects({ host, project }: WorkScope): Project[] {
  const folder = listFolderOf(host);
  const byStore = new Map<string, Project>();
  for (const { name } of attempt(() => listFolder(folder)) ?? []) {
    attempt(() => {
      const root = readText(join(folder, name))?.replace(/\n$/, '') ?? '';
      const other = isAbsolute(root) && openProject({ ...host, cwd: root });
      if (other && other.store !== project?.store && taskIds(other).length > 0) byStore.set(other.store, other);
    });
  }
  return [...byStore.values()];
}

/** The project of a task: this one if the id fits there, else the one other that has it. */
export function projectOfTask(where: WorkScope, selector: string): Project | undefined {
  const { project } = where;
  if (project && matchIds(taskIds(project), selector).length > 0) return project;
  // From within a project, only a whole id can select a task of another project.
  const owners = otherProjects(where).filter((other) =>
    project ? taskIds(other).includes(selector) : matchIds(taskIds(other), selector).length > 0,
  );
  // Every worktree of a repository has its private tasks.
  const isOneRepository = owners.every(({ privateFolder }) => privateFolder === owners[0]?.privateFolder);
  const task = isOneRepository && owners.length > 1 ? selectTask(owners[0] as Project, selector) : undefined;
  if (task?.private) return owners.find((owner) => currentBranch(owner) === task.branch) ?? owners[0];
  return only(owners) ?? project;
}
