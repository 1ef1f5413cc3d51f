import { AGENTS } from '../../agents/index.ts';
import { countWord } from '../../code/index.ts';
import { type Commit, type History, nearestTo } from '../../git/index.ts';
import { dateField } from '../../markdown/index.ts';
import { DAY_MS, groupBy, lazy, unique } from '../../util/index.ts';
import type { Claim } from '../claims/claim.ts';
import type { Page } from '../pages/page.ts';
import { folderOf, joinPath, leavesProject, nameOf } from '../paths.ts';
import { PATCH, type PageEdit, parseEdits } from './page-edits.ts';

/** Text moves between an agent's own file and its fallback when a team changes agents. */
const INTERCHANGEABLE = AGENTS.flatMap(({ instructions }) =>
  instructions?.fallback ? [instructions.fallback, ...instructions.files.slice(0, 1)] : [],
);

const familyOf = (path: string): string[] =>
  INTERCHANGEABLE.includes(nameOf(path)) ? INTERCHANGEABLE.map((name) => joinPath(folderOf(path), name)) : [path];

const MAX_PREDECESSORS = 3;

const stemOf = (path: string): string => nameOf(path).replace(/\..*/, '');

/** When the pages and their claims were written. */
export class PageHistory {
  constructor(
    private readonly history: History,
    private readonly pagePaths: string[],
  ) {}

  /** Each page's edits, oldest first, with those of the files that it was renamed from. */
  readonly edits = lazy(async (): Promise<Map<string, PageEdit[]>> => {
    const byPath = groupBy(await this.editsOf(this.pagePaths.flatMap(familyOf)), ({ path }) => path);
    const families = new Map(this.pagePaths.map((path) => [path, new Set(familyOf(path))]));
    const formerNames = new Map<string, string[]>();
    for (let pending = unique(this.pagePaths.flatMap(familyOf)); pending.length > 0; ) {
      const found = await Promise.all(pending.map((path) => this.predecessorsOf(byPath.get(path) ?? [])));
      for (const [index, path] of pending.entries()) formerNames.set(path, found[index] ?? []);
      pending = unique(found.flat()).filter((path) => !formerNames.has(path));
      for (const [path, edits] of groupBy(await this.editsOf(pending), ({ path }) => path)) byPath.set(path, edits);
    }
    // A set's loop also visits what is added during it.
    for (const family of families.values())
      for (const member of family) for (const former of formerNames.get(member) ?? []) family.add(former);
    const editsOf = (family: Set<string>): PageEdit[] =>
      [...family].flatMap((member) => byPath.get(member) ?? []).sort((a, b) => a.commit.time - b.commit.time);
    return new Map([...families].map(([path, family]) => [path, editsOf(family)]));
  });

  /** The pages that were deleted when this one was created. Of many, only those with its content, or else its name. */
  private async predecessorsOf(edits: PageEdit[]): Promise<string[]> {
    const found = edits
      .filter(({ created }) => created)
      .map(async ({ commit, path }) => {
        // The list of all deletions would serve too, but takes long in a long history.
        const changes = await this.history.changesIn(commit.id);
        const deleted = changes.filter((change) => change.deleted && /\.mdc?$|rules$/.test(change.path));
        if (deleted.length <= MAX_PREDECESSORS) return deleted;
        const content = changes.find((change) => change.path === path)?.after;
        const same = deleted.filter(({ before }) => before === content);
        const named = deleted.filter((change) => stemOf(change.path) === stemOf(path));
        return same.length > 0 ? same : (nearestTo(path, named) ?? named.slice(0, MAX_PREDECESSORS));
      });
    return (await Promise.all(found)).flat(2).map(({ path }) => path);
  }

  /**
   * The commit since which each claim has stood in its page, on a line with its `words`. Unlike blame, it sees through
   * rewrapping and rewording. For a page that was never committed it goes by the page's date, and for any other new
   * text it is undefined.
   */
  async origins<T extends Claim>(claims: T[], words?: (claim: T) => string[]): Promise<Map<T, Commit | undefined>> {
    if (claims.length === 0) return new Map();
    const edits = await this.edits();
    const byCommit = lazy(() => groupBy(unique([...edits.values()].flat()), ({ commit }) => commit.id));
    const trace = (sought: string[], own: PageEdit[]): Commit | undefined => {
      const origin = originOf(sought, own);
      if (!origin) return undefined;
      // A line that was cut from another page is as old as it was there.
      const lines = linesWith(origin.added, sought);
      const source = byCommit()
        .get(origin.commit.id)
        ?.find((edit) => !own.includes(edit) && lines.some((line) => edit.removed.includes(line)));
      const earlier = source && edits.get(source.path)?.filter(({ commit }) => commit.time < origin.commit.time);
      return (earlier && trace(sought, earlier)) ?? origin.commit;
    };
    const origins = new Map<T, Commit | undefined>();
    for (const [page, own] of groupBy(claims, (claim) => claim.page)) {
      const pageEdits = edits.get(page.path) ?? [];
      for (const [key, twins] of groupBy(own, (claim) => [claim.text, ...(words?.(claim) ?? [])].join('\n'))) {
        const origin = pageEdits.length > 0 ? trace(key.split('\n'), pageEdits) : this.commitAtDateOf(page);
        for (const claim of twins) origins.set(claim, origin);
      }
    }
    return origins;
  }

  /** Those of the pages that have changes which are not committed. */
  async beingEdited(pages: Page[]): Promise<Set<Page>> {
    const listed = this.history.uncommitted().filter(({ path }) => pages.some((page) => page.path === path));
    const committed = new Map(
      (await this.history.contents.withTexts(listed)).map(({ path, oldText }) => [path, oldText]),
    );
    return new Set(pages.filter(({ path, text }) => committed.has(path) && committed.get(path) !== text));
  }

  private commitAtDateOf({ data, savedAt }: Page): Commit | undefined {
    const date = (dateField(data, 'date') ?? dateField(data, 'last_updated'))?.getTime() ?? savedAt;
    if (date === undefined) return undefined;
    return this.history.commits().find(({ time }) => time <= date) ?? this.history.commits().at(-1);
  }

  private async editsOf(paths: string[]): Promise<PageEdit[]> {
    const inside = unique(paths).filter((path) => !leavesProject(path));
    return inside.length > 0 ? parseEdits((await this.history.log(PATCH, inside)).output) : [];
  }
}

function linesWith(lines: string, words: string[]): string[] {
  const [first = ''] = words;
  const found: string[] = [];
  for (let at = first ? lines.indexOf(first) : -1; at >= 0; ) {
    const end = lines.indexOf('\n', at + 1);
    const line = lines.slice(lines.lastIndexOf('\n', at) + 2, end < 0 ? undefined : end);
    if (words.every((word) => countWord(line, word) > 0)) found.push(line);
    at = end < 0 ? -1 : lines.indexOf(first, end);
  }
  return found;
}

/** The edit since which some line has held all these words. */
function originOf(words: string[], edits: PageEdit[]): PageEdit | undefined {
  let count = 0;
  let origin: PageEdit | undefined;
  let removed: { origin: PageEdit; time: number } | undefined;
  for (const [index, edit] of edits.entries()) {
    const countIn = (lines: string): number => countWord(linesWith(lines, words).join('\n'), words[0] ?? '');
    const additions = countIn(edit.added);
    // A line that comes back within a day, as with a revert, was not written anew.
    if (additions > 0) origin ??= removed && edit.commit.time - removed.time < DAY_MS ? removed.origin : edit;
    count += additions - countIn(edit.removed);
    // One commit may move the text from one file to another.
    if (count > 0 || edits[index + 1]?.commit.id === edit.commit.id) continue;
    if (origin) removed = { origin, time: edit.commit.time };
    [count, origin] = [0, undefined];
  }
  return origin;
}
