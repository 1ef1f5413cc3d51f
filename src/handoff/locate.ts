import type { Conversation } from '../agents/index.ts';
import { BranchHistory, findRepository, git } from '../git/index.ts';
import type { Project } from '../project/index.ts';
import { projectFolders, realPathOrSame, workplaceOf } from '../project/index.ts';
import { isInside, lazy, memoize } from '../util/index.ts';

/** What is known of where a conversation worked. */
export type Located = Pick<Conversation, 'cwd' | 'startedIn' | 'branch' | 'updatedAt'>;

export interface ConversationLocation {
  /** The project in the worktree where the conversation is now. */
  workplace: Project;
  /**
   * `here` when it is in this worktree or was started in it, `below` when it keeps to a worktree or submodule inside
   * this folder, and `elsewhere` when it is in any other worktree.
   */
  reach: 'here' | 'below' | 'elsewhere';
  /** The branch of its work, when another is checked out in `workplace`. */
  otherBranch?: string;
}

/** Returns a function that locates a conversation relative to the project. It asks git once for each worktree. */
export function locator(project: Project): (conversation: Located) => ConversationLocation {
  const folders = projectFolders(project);
  const workplaceAt = memoize((cwd: string) => workplaceOf(project, cwd));
  const historyAt = memoize((root: string) => new BranchHistory(workplaceAt(root)));
  const branches = lazy(
    () => new Set(git(project, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'])?.split('\n')),
  );
  const checkoutAt = memoize((cwd: string) => findRepository(realPathOrSame(cwd))?.root);
  const isInCheckout = (cwd: string, workplace: Project): boolean => checkoutAt(cwd) === workplace.repository?.root;

  function otherBranchOf({ cwd, branch, updatedAt }: Located, workplace: Project): string | undefined {
    const history = historyAt(workplace.root);
    if (!history.current || !folders.contains(cwd)) return undefined;
    // Inside a submodule, an agent names the submodule's branch.
    const named = isInCheckout(cwd, workplace) ? branch : undefined;
    const later = named && named.at >= updatedAt ? undefined : history.checkedOutAt(updatedAt, named?.at);
    const work = { branch: later ?? named?.name, date: updatedAt };
    // A branch that is not in this repository says nothing: it was merged and deleted, or is of another clone.
    return history.isHere(work) ? undefined : history.follow(work).findLast((name) => branches().has(name));
  }

  return (conversation) => {
    const { cwd, startedIn = cwd } = conversation;
    const workplace = workplaceAt(cwd);
    const isHere = [cwd, startedIn].some((folder) => workplaceAt(folder) === project && isInCheckout(folder, project));
    const reach = isHere ? 'here' : isInside(project.root, workplace.root) ? 'below' : 'elsewhere';
    return { workplace, reach, otherBranch: otherBranchOf(conversation, workplace) };
  };
}
