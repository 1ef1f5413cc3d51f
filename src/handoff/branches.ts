import { basename, dirname, join } from 'node:path';
import { handoffsNewestFirst, matchById, type StoredHandoff } from '../memory/index.ts';
import { type Project, STORE_FOLDER } from '../project/index.ts';
import { relativePath, resolveInside, UserError } from '../util/index.ts';

export interface HandoffListing {
  id: string;
  path: string;
  title: string;
  date: string;
  by?: string;
  branch?: string;
  fork: boolean;
  /** True when the handoff is in `.mixai/handoffs/`, where git sees it. */
  shared: boolean;
}

function mainCheckoutHandoffs(project: Project): StoredHandoff[] {
  const { root, repository } = project;
  if (!repository || repository.gitDir === repository.commonDir || basename(repository.commonDir) !== '.git') return [];
  const store = resolveInside(dirname(repository.commonDir), join(relativePath(repository.root, root), STORE_FOLDER));
  return store ? [...handoffsNewestFirst({ ...project, store }, 'shared')] : [];
}

/** The handoffs of every branch and worktree, newest first. */
export function allHandoffs(project: Project): StoredHandoff[] {
  const own = [...handoffsNewestFirst(project)];
  const ids = new Set(own.flatMap(({ id, sharedCopy }) => [id, sharedCopy?.id]));
  const elsewhere = mainCheckoutHandoffs(project).filter(({ id }) => !ids.has(id));
  return [...own, ...elsewhere].sort((a, b) => b.date.getTime() - a.date.getTime());
}

function toListing(handoff: StoredHandoff): HandoffListing {
  const { id, path, title, date, by, branch, isFork, isPrivate, sharedCopy } = handoff;
  const shared = !isPrivate || sharedCopy !== undefined;
  return { id, path, title, date: date.toISOString(), by, branch, fork: isFork, shared };
}

/** The checkpoints of every branch and worktree, newest first. */
export function listHandoffs(project: Project, limit?: number): { handoffs: HandoffListing[]; total: number } {
  const all = allHandoffs(project);
  return { handoffs: all.slice(0, limit).map(toListing), total: all.length };
}

/** One checkpoint, by a unique start or end of its id. */
export function showHandoff(project: Project, selector: string): HandoffListing & { body: string } {
  const matches = matchById(allHandoffs(project), selector, ({ id }) => id);
  const [handoff] = matches;
  if (handoff && matches.length === 1) return { ...toListing(handoff), body: handoff.body };
  const problem = handoff ? `"${selector}" fits ${matches.length} handoffs.` : `No handoff has the id "${selector}".`;
  throw new UserError(problem, 'Run "mixai handoffs" for the ids.');
}
