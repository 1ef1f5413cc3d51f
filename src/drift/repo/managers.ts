import type { Claim, Page } from '../claims/claim.ts';
import { claimIn, commandsIn } from '../claims/passages.ts';
import { LOCK_FILES, RUNNERS } from '../claims/runners.ts';
import { folderOf, isForeign, isUnder } from '../paths.ts';
import type { PathIndex } from './path-index.ts';
import type { Repo } from './repo.ts';

const MANAGER = new RegExp(`\\b(?:${[...LOCK_FILES.keys()].join('|')}) `);
/** Installing one package, or one for the whole machine, may be advice for the project's users. */
const WORKS_ON_PROJECT = /^(?:(?:install|i|ci|sync)(?: --(?!global)\S+)*$|(?:run|test|start|dev|build|lint)\b)/;

const locksOf = (manager: string, files: PathIndex): string[] =>
  (LOCK_FILES.get(manager) ?? []).flatMap((name) => files.endingWith(name)).filter((path) => !isForeign(path));

/** The commands of a package manager whose lock file was replaced by another's, each with the new manager. */
export async function findWrongManagers(repo: Repo, pages: Page[]): Promise<[Claim, manager: string, lock: string][]> {
  const claims = commandsIn(pages, MANAGER).flatMap(({ passage, words: [program, ...rest] }) => {
    const isOwn =
      program && LOCK_FILES.has(program.text) && WORKS_ON_PROJECT.test(rest.map(({ text }) => text).join(' '));
    if (!isOwn) return [];
    const isNear = (lock: string): boolean =>
      isUnder(folderOf(lock), passage.page.scope) || isUnder(passage.page.scope, lock);
    return locksOf(program.text, repo.files).some(isNear) ? [] : claimIn(passage, program);
  });
  const rivalsOf = ({ text }: Claim): [manager: string, lock: string][] =>
    [...LOCK_FILES.keys()]
      .filter((other) => RUNNERS.get(other)?.kind === RUNNERS.get(text)?.kind)
      .flatMap((other) => locksOf(other, repo.files).map((lock): [string, string] => [other, lock]));
  const inDoubt = claims.filter((claim) => rivalsOf(claim).length > 0 && claim.stance === 'asserted');
  const written = await repo.past.whenWritten(inDoubt, {
    key: ({ text, page }) => ['manager', text, page.scope],
    ask: ({ files }, claim) =>
      locksOf(claim.text, files).find(
        (lock) => isUnder(folderOf(lock), claim.page.scope) || isUnder(claim.page.scope, lock),
      ),
  });
  return [...written].flatMap(([claim, { fact }]) => {
    const rival = rivalsOf(claim).find(([, lock]) => isUnder(folderOf(lock), fact));
    return rival ? [[claim, ...rival]] : [];
  });
}
