import { basename, dirname } from 'node:path';
import { AGENTS } from '../agents/index.ts';
import { type Checker, checkDrift, workingTree } from '../drift/index.ts';
import { currentBranch, git, headCommit } from '../git/index.ts';
import { hasMemory, normalizeRemote, type Project, projectPath } from '../project/index.ts';
import { isInside, OWNER_ONLY, replaceFile, UserError } from '../util/index.ts';
import { withCommitted } from './committed.ts';
import { destinationOf } from './destination.ts';
import { findingsOf, healthOf } from './health.ts';
import { renderPage } from './html.ts';
import { gatherKnowledge } from './knowledge.ts';
import { Omissions } from './limits.ts';
import type { View } from './model.ts';
import { gatherSpend } from './spend.ts';
import { gatherConversations, gatherWork } from './work.ts';

export interface WrittenView {
  /** Absolute. */
  path: string;
  shared: boolean;
  leftOut: string[];
}

/** A checkout's folder is this machine's, and may be named after its user or a branch, so a remote's name comes first. */
function nameOf(project: Project): string {
  const { root, repository } = project;
  if (root !== repository?.root) return basename(root);
  const remote = git(project, ['config', '--get', 'remote.origin.url']);
  if (remote && /^(?!file:)[^/\\]{2,}:/.test(remote)) return basename(normalizeRemote(remote));
  return basename(basename(repository.commonDir) === '.git' ? dirname(repository.commonDir) : root);
}

async function gather(project: Project, checkers: Checker[], isShared: boolean): Promise<Omit<View, 'name'>> {
  const omissions = new Omissions();
  const report = await checkDrift(project, checkers);
  const snapshot = await workingTree(project);
  const findings = findingsOf(report, projectPath(project, project.store));
  return {
    builtAt: project.host.now().toISOString(),
    isShared,
    branch: isShared ? undefined : currentBranch(project),
    commit: headCommit(project)?.slice(0, 7),
    agents: Object.fromEntries(AGENTS.map(({ id, name }) => [id, name])),
    ...(await gatherKnowledge(project, snapshot, findings, omissions)),
    ...gatherWork(project, omissions),
    conversations: isShared ? [] : await gatherConversations(project, omissions),
    health: healthOf(report, findings, omissions),
    spend: isShared ? undefined : await gatherSpend(project),
    leftOut: omissions.list(),
  };
}

function warnOfUncommitted(project: Project): void {
  const { root, store, host } = project;
  const status = ['status', '--porcelain', '--', `:(literal)${projectPath(project, store)}`];
  if (isInside(root, store) && git(project, status))
    host.warn(`${projectPath(project, store)}/ has uncommitted changes, which --shared leaves out.`);
}

/** Writes one HTML file with all that the project knows or, with `shared`, only what is committed. */
export async function writeView(
  project: Project,
  checkers: Checker[],
  { out, shared }: { out?: string; shared: boolean },
): Promise<WrittenView> {
  // A folder that is no project may be a whole disk.
  if (!project.repository && !hasMemory(project))
    throw new UserError(`${project.root} has no git repository and no memory.`, 'Run "mixai setup" in a project.');
  const path = destinationOf(project, out, shared);
  const view = await (shared
    ? withCommitted(project, (copy) => gather(copy, checkers, true))
    : gather(project, checkers, false));
  if (shared) warnOfUncommitted(project);
  const isForOthers = shared && out !== undefined;
  replaceFile(path, renderPage({ name: nameOf(project), ...view }), isForOthers ? undefined : OWNER_ONLY);
  return { path, shared, leftOut: view.leftOut };
}
