import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { currentBranch } from '../git/index.ts';
import { knownRoots, openProject, type Project, rememberRoot } from '../project/index.ts';
import { type Host, only, unlessRefused } from '../util/index.ts';
import { selectTask, TASKS, taskIds, taskIdsNamed } from './read.ts';

/** Where work is looked for. A desktop client, or a shell in the home folder, has no project. */
export interface WorkScope {
  host: Host;
  project?: Project;
}

/** Notes a project that has tasks, so that they can be found from anywhere. */
export function rememberProject(project: Project): void {
  if ([project.store, project.privateFolder].some((folder) => existsSync(join(folder, TASKS)))) rememberRoot(project);
}

/** The other remembered projects that still have tasks. A project with broken settings is skipped. */
export function otherProjects({ host, project }: WorkScope): Project[] {
  const byStore = new Map<string, Project>();
  for (const root of knownRoots(host)) {
    unlessRefused(() => {
      const other = openProject({ ...host, cwd: root });
      if (other.store !== project?.store && taskIds(other).length > 0) byStore.set(other.store, other);
    });
  }
  return [...byStore.values()];
}

/** The project of a task: this one if the id fits there, else the one other that has it. */
export function projectOfTask(where: WorkScope, selector: string): Project | undefined {
  const { project } = where;
  if (project && taskIdsNamed(project, selector).length > 0) return project;
  // From within a project, only a whole id can select a task of another project.
  const owners = otherProjects(where).filter((other) =>
    project ? taskIds(other).includes(selector) : taskIdsNamed(other, selector).length > 0,
  );
  // All worktrees of a repository share its private tasks.
  const isOneRepository = owners.every(({ privateFolder }) => privateFolder === owners[0]?.privateFolder);
  const task = isOneRepository && owners.length > 1 ? selectTask(owners[0] as Project, selector) : undefined;
  if (task?.private) return owners.find((owner) => currentBranch(owner) === task.branch) ?? owners[0];
  return only(owners) ?? project;
}
