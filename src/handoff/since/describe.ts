import { inlineCode, inlineText } from '../../markdown/index.ts';
import { plural } from '../../util/index.ts';
import { MAX_COMMITS } from './history.ts';
import type { CountedList, PatchStatus, ShownCommit, Since } from './since.ts';

export const SINCE_HEADING = 'Since the work was left';

export function describeList<T>({ count, items }: CountedList<T>, describe: (item: T) => string): string {
  return `${items.map(describe).join(', ')}${count > items.length ? ` and ${count - items.length} more` : ''}`;
}

const describeCommit = ({ id, subject }: ShownCommit): string => `${inlineCode(id)} (${inlineText(subject)})`;
const countCommits = ({ count }: CountedList<ShownCommit>, noun: string): string =>
  `${count >= MAX_COMMITS ? 'at least ' : ''}${plural(count, noun)}`;

function describePatch({ state, missing, restore }: PatchStatus): string {
  const files = missing && describeList(missing, inlineCode);
  const remedy = restore ? `${inlineCode(restore)} restores it.` : 'Its patch can be restored only on a clean tree.';
  return {
    applied: 'Its patch is already applied.',
    committed: 'Its uncommitted work has been committed.',
    partial: `**Part of its uncommitted work is not in this working tree**: ${files}.`,
    missing: `**Its uncommitted work is not in this working tree**: ${files}. ${remedy}`,
    unshared: '**Its uncommitted work is not in this working tree**, and its patch was not shared.',
  }[state];
}

/** Describes what has happened as list items, the most serious first. */
export function describeSince(since: Since = {}): string[] {
  const { branch, unknownCommit, rebased, newCommits, lackingCommits, changedFiles, patch } = since;
  const place = branch?.now ? inlineCode(branch.now) : 'a detached HEAD';
  return [
    branch && `It was on the branch ${inlineCode(branch.was)}, and this is ${place}.`,
    patch && describePatch(patch),
    lackingCommits &&
      `This checkout lacks ${countCommits(lackingCommits, 'commit')} that it stood on: ${describeList(lackingCommits, describeCommit)}.`,
    unknownCommit &&
      `Its commit ${inlineCode(unknownCommit)} is not in this clone (rebased, squashed or not fetched), so changes may be missing from this list.`,
    rebased && 'Its commits were rebased or amended.',
    newCommits &&
      `There ${newCommits.count > 1 ? 'are' : 'is'} ${countCommits(newCommits, 'new commit')}: ${describeList(newCommits, describeCommit)}.`,
    changedFiles && `Changed: ${describeList(changedFiles, inlineCode)}.`,
  ].flatMap((line) => (line ? `- ${line}` : []));
}
