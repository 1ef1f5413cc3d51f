import { AGENTS } from '../agents/index.ts';
import { listConversations } from '../handoff/index.ts';
import { isProjectFolder, knownRoots, openProject, type Project } from '../project/index.ts';
import { readMachineSettings } from '../settings/index.ts';
import { asUserError, isFolder, unique, withoutWarnings } from '../util/index.ts';

/** The other projects in which an agent has worked on this machine, or whose conversations mixai has kept. */
export async function otherProjects(project: Project): Promise<Project[]> {
  const { host } = project;
  // Damaged transcripts are reported by their own project, not here.
  const quiet = { ...project, host: withoutWarnings(host) };
  const anyFolder = { roots: [project.root], contains: () => true, wants: () => true };
  const everywhere = await listConversations(quiet, AGENTS, anyFolder);
  const byFolder = new Map([[project.privateFolder, project]]);
  for (const cwd of unique([...everywhere.map(({ cwd }) => cwd), ...knownRoots(host)]).filter(isFolder)) {
    try {
      // Another project's warnings get its path as a prefix, or they would seem to be about this one.
      const other = openProject({ ...host, cwd, warn: (message) => host.warn(`In ${cwd}: ${message}`) });
      const isNew = isProjectFolder(other) && !byFolder.has(other.privateFolder);
      if (isNew && readMachineSettings(other).keep.history) byFolder.set(other.privateFolder, other);
    } catch (error) {
      const problem = asUserError(error)?.problem;
      if (!problem) throw error;
      host.warn(`Skipped the project in ${cwd}: ${problem}`);
    }
  }
  return [...byFolder.values()].slice(1);
}
