import { type Commit, gitList, isShallow, listCommits } from '../../git/index.ts';
import { textField } from '../../markdown/index.ts';
import type { StoredHandoff } from '../../memory/index.ts';
import type { Project } from '../../project/index.ts';
import { type GitState, projectPathspecs } from '../workplace/git-state.ts';

/** The commits since some work was handed off. Commits that change only memory do not count. */
export interface CommitsSince {
  /** Newest first. */
  added: Commit[];
  /** Commits that the work was based on, and that this checkout lacks. */
  lacking: Commit[];
  /** True when commits that the work was based on are here under other ids. */
  isRebased: boolean;
  /** Relative to the project root. */
  files: string[];
}

export const NO_HISTORY: CommitsSince = { added: [], lacking: [], isRebased: false, files: [] };
export const MAX_COMMITS = 1000;

const LOG = ['--no-merges', '--full-history', `--max-count=${MAX_COMMITS}`];
const NAMES = '--name-only -z --relative --no-renames --no-ext-diff'.split(' ');

const log = (project: Project, ...range: string[]): Commit[] | undefined =>
  listCommits(project, [...LOG, ...range, '--', ...projectPathspecs(project)]);

/** The result is undefined when this clone does not have `commit`. */
function historySinceCommit(project: Project, git: GitState, commit: string): CommitsSince | undefined {
  if (git.commit?.id.startsWith(commit)) return NO_HISTORY;
  const [here, there = []] = [log(project, `${commit}..HEAD`), log(project, `HEAD..${commit}`)];
  if (!here) return undefined;
  if (here.length + there.length === 0) return NO_HISTORY;
  // A patch id would not survive a conflict, and takes a diff of every commit.
  const identity = ({ authoredAt, subject }: Commit): string => `${authoredAt} ${subject}`;
  const [knownThere, knownHere] = [new Set(there.map(identity)), new Set(here.map(identity))];
  const lacking = there.filter((one) => !knownHere.has(identity(one)));
  return {
    added: here.filter((one) => !knownThere.has(identity(one))),
    lacking,
    isRebased: lacking.length < there.length,
    files: gitList(project, ['diff', ...NAMES, commit, 'HEAD', '--', ...projectPathspecs(project)]) ?? [],
  };
}

/** Compares by time, for work that names no commit. */
function historySinceDate(project: Project, git: GitState, date: Date): CommitsSince {
  if (!git.commit || git.commit.time <= date.getTime()) return NO_HISTORY;
  // The oldest commit of a shallow clone seems to add every file.
  const commits =
    log(project, `--since=${date.toISOString()}`, `--min-parents=${isShallow(project) ? 1 : 0}`, 'HEAD') ?? [];
  const added = commits.filter(({ authoredAt }) => authoredAt > date.getTime());
  if (added.length === 0) return NO_HISTORY;
  const show = ['log', '--no-walk', '--stdin', '--format=', ...NAMES, '--', ...projectPathspecs(project)];
  return { ...NO_HISTORY, added, files: gitList(project, show, { input: added.map(({ id }) => id).join('\n') }) ?? [] };
}

/** The commit that a handoff was written at. It is validated, since anyone may edit it and it is passed to git. */
export const commitOf = ({ data }: StoredHandoff): string | undefined =>
  /^[0-9a-f]{7,64}$/.exec(textField(data, 'commit') ?? '')?.[0];

/** Goes by the handoff's commit, or by time where there is none or this clone does not have it. */
export function historySince(
  project: Project,
  git: GitState,
  { date, handoff }: { date: Date; handoff?: StoredHandoff },
): { history: CommitsSince; unknownCommit?: string } {
  const commit = handoff && commitOf(handoff);
  const history = commit ? historySinceCommit(project, git, commit) : undefined;
  return history ? { history } : { history: historySinceDate(project, git, date), unknownCommit: commit };
}
