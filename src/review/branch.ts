import { isUnder } from '../drift/index.ts';
import { openHistory, type Project, projectPath } from '../project/index.ts';
import { type Base, branchUnderReview } from './base.ts';
import {
  type BranchCommit,
  type ChangedFile,
  changesSince,
  commitsSince,
  gitOutput,
  incidentalFiles,
} from './changes.ts';
import { setupFiles } from './setup-files.ts';

/** What git says of the work under review. */
export interface Branch {
  name?: string;
  base: Base;
  /** The changes from the base to the working tree. */
  changes: ChangedFile[];
  commits: BranchCommit[];
  /** The changes from HEAD to the working tree. */
  uncommitted: ChangedFile[];
  /** The files in those three lists that are memory, mixai's own set-up, lock files or generated code. */
  incidental: Set<string>;
  /** The files of the store that the base has, and those that git tracks now. */
  storeAtBase: Set<string>;
  storeTracked: Set<string>;
}

export const isProse = (path: string): boolean => /\.(?:md|mdx|markdown|rst|adoc)$/i.test(path);

/** The files that the branch changed and that tests could cover. */
export const changedCode = ({ changes, incidental }: Branch): string[] =>
  changes.map(({ path }) => path).filter((path) => !incidental.has(path) && !isProse(path));

export async function readBranch(project: Project, base: Base): Promise<Branch> {
  const history = openHistory(project);
  const changes = await changesSince(history, base.commit);
  const commits = await commitsSince(history, base.commit);
  const uncommitted = await changesSince(history, 'HEAD');
  const paths = [changes, uncommitted, ...commits.map((commit) => commit.changes)].flat().map(({ path }) => path);
  const store = projectPath(project, project.store);
  const storeFiles = (args: string[]): Set<string> =>
    new Set(`${gitOutput(project, args)}`.split('\0').filter((path) => isUnder(store, path)));
  return {
    name: branchUnderReview(project),
    base,
    changes,
    commits,
    uncommitted,
    incidental: new Set([
      ...incidentalFiles(project, paths),
      ...(await setupFiles(project, history, base.commit, changes)),
    ]),
    storeAtBase: storeFiles(['ls-tree', '-z', '-r', '--name-only', base.commit]),
    storeTracked: storeFiles(['ls-files', '-z']),
  };
}
