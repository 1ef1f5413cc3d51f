import { countWord, declares, follow, stripComments } from '../../code/index.ts';
import { type Commit, findLosses } from '../../git/index.ts';
import { groupBy, only, unique } from '../../util/index.ts';
import { reportsRemoval } from '../../wording/index.ts';
import type { NameClaim, PathClaim } from '../claims/claim.ts';
import { isCompound } from '../claims/names.ts';
import { isSourceFile } from '../claims/path-text.ts';
import { blockAt, introductionOf, textAround } from '../pages/blocks.ts';
import { isTest } from './code-search.ts';
import { DECLARED, holderBy } from './lost-names.ts';
import type { Repo } from './repo.ts';

/** A name, with the file that the page says it is in. */
interface Placed extends NameClaim {
  named: PathClaim;
  /** The file that `named` leads to. */
  from: string;
}

export interface MovedName {
  claim: NameClaim;
  named: PathClaim;
  from: string;
  /** The file that it moved to, when that is certain. */
  to?: string;
  commit?: Commit;
}

/** The file that the sentence gives, or else the source files of its paragraph, or of the line that introduces its list. */
function filesAround(claims: NameClaim[]): Map<NameClaim, PathClaim[]> {
  const around = new Map<NameClaim, PathClaim[]>();
  for (const [page, own] of groupBy(claims, (claim) => claim.page)) {
    const files = [...page.claims.paths, ...page.claims.links].filter(({ path }) => isSourceFile(path));
    const filesIn = groupBy(files, ({ offset }) => blockAt(page, offset));
    const taken = new Set(own.map(({ file }) => file));
    for (const claim of files.length > 0 ? own : []) {
      const block = blockAt(page, claim.offset);
      const isProse = block && block.kind !== 'code' && !claim.inSample && isCompound(claim.text);
      const near = isProse && (filesIn.get(block) ?? filesIn.get(introductionOf(page, block)));
      // A file that another sentence gives for another name says nothing of this one.
      const isOthers = (file: PathClaim): boolean =>
        taken.has(file) && file.offset > claim.offset && /[.;] /.test(page.text.slice(claim.offset, file.offset));
      around.set(claim, claim.file ? [claim.file] : (near || []).filter((file) => !isOthers(file)));
    }
  }
  return around;
}

/** The claims that put a name in a file which declared it when the line was written, and no longer does. */
export async function findMovedNames(repo: Repo, claims: NameClaim[]): Promise<MovedName[]> {
  const misplaced = [...filesAround(claims)].flatMap(([claim, files]): Placed[] => {
    const placed = files.flatMap((named) => {
      const from = repo.resolve(named) ?? only(repo.files.endingWith(named.path));
      return from ? { named, from } : [];
    });
    // A file that is only named nearby need only use the name, and a file that it comes "from" may re-export it.
    const between = claim.page.text.slice(claim.offset, claim.file?.offset ?? claim.offset);
    const mustDeclare = claim.file !== undefined && !/\bfrom\b/.test(between);
    const isThere = ({ from }: { from: string }): boolean =>
      mustDeclare ? declares(repo.code.codeOf(from), claim.text) : countWord(repo.code.codeOf(from), claim.text) > 0;
    if (placed.length < files.length || placed.some(isThere) || placed.length === 0 || claim.stance === 'absent')
      return [];
    return placed.filter(({ named }) => named.stance !== 'absent').map((place) => ({ ...claim, ...place }));
  });
  const written = await repo.past.whenWritten(misplaced, {
    looksBack: ({ file }) => file !== undefined,
    key: ({ text, from }) => ['declared in', text, from],
    ask: async (tree, { text, from }) => {
      const content = await tree.read(from);
      return (content?.includes(text) && declares(stripComments(from, content), text)) || undefined;
    },
  });
  const moved = [...written].flatMap(([claim, { isEarlier }]) =>
    claim.file || !(isEarlier || reportsRemoval(textAround(claim.page, claim.offset))) ? claim : [],
  );
  const names = unique(moved.map(({ text }) => text));
  const losses = await findLosses(
    repo.history,
    names,
    moved.map(({ from }) => from),
    holderBy(declares),
  );
  const found = moved.map(async (claim): Promise<MovedName[]> => {
    const { text, from, named } = claim;
    const loss = losses.get(text)?.find(({ path }) => path === from);
    const others = (await repo.code.filesWith(text, DECLARED)).filter(({ path }) => isTest(from) || !isTest(path));
    if (!loss || others.length === 0) return [];
    // Following a definition loads a parser, which is worth doing only for a repair.
    const { now, isKnown } = claim.file ? await follow(repo.view, { path: from, symbol: text }, loss) : NOT_FOLLOWED;
    // Where no parser lists the name, the one other file that declares it is all there is to go by.
    const to = isKnown ? others.find(({ path }) => path === now?.path) : only(others);
    return [{ claim, named, from, to: to?.path, commit: loss.commit }];
  });
  return (await Promise.all(found)).flat();
}

const NOT_FOLLOWED = { isKnown: false, now: undefined };
