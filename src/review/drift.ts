import { type Checker, checkDrift, type Issue } from '../drift/index.ts';
import { type Project, projectPath } from '../project/index.ts';
import { findQuestions } from './questions.ts';

/** What `check --since` finds. */
export interface BranchDrift {
  passed: boolean;
  scoreBefore: number;
  scoreAfter: number;
  issues: Issue[];
  /** Lines that cite code which the branch has rewritten. */
  questions: Issue[];
}

export const isSerious = ({ passed, issues }: BranchDrift): boolean =>
  !passed || issues.some(({ severity }) => severity !== 'info');

/** A check reads the latest handoff only on a named branch. Without it, CI's detached commit scores the same. */
function withoutHandoffs(project: Project): Project {
  const { check } = project.settings;
  const exclude = [...check.exclude, `${projectPath(project, project.store)}/handoffs`];
  return { ...project, settings: { ...project.settings, check: { ...check, exclude } } };
}

/** `commit` is the merge base with `ref`, and `gaps` says what the check could not use. */
export async function driftSince(
  project: Project,
  checkers: Checker[],
  ref: string,
): Promise<{ commit: string; drift: BranchDrift; gaps: string[] }> {
  const { since, passed, issues, filesChecked, notes } = await checkDrift(withoutHandoffs(project), checkers, {
    since: ref,
  });
  if (!since) throw new Error('A check since a ref gives the merge base.');
  const { commit, scoreBefore, scoreAfter } = since;
  const questions = filesChecked > 0 ? await findQuestions(project, commit, issues) : [];
  return { commit, drift: { passed, scoreBefore, scoreAfter, issues, questions }, gaps: filesChecked > 0 ? notes : [] };
}
