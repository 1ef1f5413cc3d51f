import { languageOf } from '../../code/index.ts';
import { timeOf } from '../../git/index.ts';
import { groupBy } from '../../util/index.ts';
import { tellsOfChange } from '../../wording/index.ts';
import type { NameClaim } from '../claims/claim.ts';
import { isCompound } from '../claims/names.ts';
import { textAround } from '../pages/blocks.ts';
import { nameOf } from '../paths.ts';
import { isTest, SourceFile } from './code-search.ts';
import { definitionOf, type Home, mayDefineNames } from './definitions.ts';
import type { Written } from './past.ts';
import type { Repo } from './repo.ts';

const stemOf = (path: string): string => nameOf(path).replace(/\.\w+$/, '');

/** `OrderList` may be in `order_list.py` or `order-list.tsx`. */
const keyOf = (name: string): string => name.replace(/[_-]/g, '').toLowerCase();

/** True when the line states the name as today's. Only then can it be wrong about a name that went before it was written. */
const isCurrent = ({ inSample, isUnmarked, stance, page, offset }: NameClaim): boolean =>
  !inSample && !isUnmarked && stance === 'asserted' && !tellsOfChange(textAround(page, offset));

/**
 * The names whose own file was deleted. A component or a module is declared by its file's name alone, and a page that
 * was copied from older documents names what went long before. Searching all history for those would take too long.
 */
export async function inDeletedFiles(repo: Repo, claims: NameClaim[]): Promise<Map<NameClaim, Written<Home>>> {
  const byKey = groupBy(
    claims.filter(({ text, page }) => isCompound(text) && page.kind !== 'skill'),
    ({ text }) => keyOf(text),
  );
  const found = new Map<NameClaim, Written<Home>>();
  for (const deletion of byKey.size > 0 ? await repo.history.deletions() : []) {
    const { path, before } = deletion;
    const named = byKey.get(keyOf(stemOf(path)));
    if (!named || !before || !mayDefineNames(path) || isTest(path) || repo.files.has(path)) continue;
    byKey.delete(keyOf(stemOf(path)));
    const [bytes, origins] = await Promise.all([repo.history.contents.blob(before), repo.pageHistory.origins(named)]);
    const file = new SourceFile(path, () => bytes ?? Buffer.alloc(0));
    for (const claim of named) {
      const { text, page } = claim;
      const commit = origins.get(claim);
      const isModule = stemOf(path) === text;
      const isComponent = isModule && languageOf(path, '')?.outline === 'component';
      const isDeclared = isComponent || definitionOf(file, text) === 'declares';
      const isEarlier = !commit || timeOf(deletion) <= commit.time;
      // The page may shorten the name of what took its place, as `OrderPaid` for `OrderPaidEvent`.
      const isShortened = repo.files.matching(`${text}*`).length > 0;
      const isClaimed = isEarlier
        ? isDeclared && !isShortened && named.some((one) => one.page === page && one.text === text && isCurrent(one))
        : isModule;
      const fact: Home = { paths: [path], definition: isDeclared ? 'declares' : 'registers', isByFileName: true };
      if (isClaimed)
        found.set(claim, { commit, fact, isEarlier, heldAt: Math.min(timeOf(deletion), commit?.time ?? 0) });
    }
  }
  return found;
}
