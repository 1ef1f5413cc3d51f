import { countWord } from '../../code/index.ts';
import type { Commit, History } from '../../git/index.ts';
import { dateField } from '../../markdown/index.ts';
import { groupBy, lazy, unique } from '../../util/index.ts';
import type { Claim } from '../claims/claim.ts';
import type { Page } from '../pages/page.ts';
import { folderOf, joinPath, leavesProject, nameOf } from '../paths.ts';
import { PATCH, type PageEdit, parseEdits } from './page-edits.ts';

/** Text moves between these when a team changes agents. */
const INTERCHANGEABLE = ['AGENTS.md', 'CLAUDE.md'];

const familyOf = (path: string): string[] =>
  INTERCHANGEABLE.includes(nameOf(path)) ? INTERCHANGEABLE.map((name) => joinPath(folderOf(path), name)) : [path];

/** When the pages and their claims were written. */
export class PageHistory {
  private readonly ownEdits: Promise<PageEdit[]>;

  /** Starts git at once, so that it works while the pages are parsed. */
  constructor(
    private readonly history: History,
    private readonly pagePaths: string[],
  ) {
    this.ownEdits = this.editsOf(pagePaths.flatMap(familyOf));
  }

  /** Each page's edits, oldest first, with those of the files that its text came from. */
  readonly edits = lazy(async (): Promise<Map<string, PageEdit[]>> => {
    const edits = await this.ownEdits;
    const own = groupBy(edits, ({ path }) => path);
    // The list of all deletions would serve too, but takes long in a long history.
    const creations = edits.filter(({ created }) => created).map(({ commit }) => commit.id);
    const deletedPages = (await Promise.all(unique(creations).map((id) => this.history.changesIn(id))))
      .flat()
      .filter(({ path, deleted }) => deleted && /\.mdc?$|rules$/.test(path));
    const deletedIn = groupBy(deletedPages, ({ commit }) => commit?.id);
    const predecessors = (path: string): string[] => {
      const deleted = (own.get(path) ?? [])
        .flatMap((edit) => (edit.created && deletedIn.get(edit.commit.id)) || [])
        .map((change) => change.path);
      const stem = (file: string): string => nameOf(file).replace(/\..*/, '');
      return deleted.length <= 3 ? deleted : deleted.filter((file) => stem(file) === stem(path)).slice(0, 3);
    };
    const families = this.pagePaths.map((path) => ({
      path,
      members: unique([...familyOf(path), ...familyOf(path).flatMap(predecessors)]),
    }));
    const earlier = await this.editsOf(
      families.flatMap(({ members }) =>
        members.filter(
          (member) => !own.has(member) && !INTERCHANGEABLE.includes(nameOf(member)) && !this.pagePaths.includes(member),
        ),
      ),
    );
    const all = new Map([...own, ...groupBy(earlier, ({ path }) => path)]);
    const byTime = (a: PageEdit, b: PageEdit): number => a.commit.time - b.commit.time;
    return new Map(
      families.map(({ path, members }) => [path, members.flatMap((member) => all.get(member) ?? []).sort(byTime)]),
    );
  });

  /**
   * The commit since which each claim has stood in its page. Unlike blame, it sees through rewrapping and rewording.
   * For a page that was never committed it goes by the page's date, and for any other new text it is undefined.
   */
  async origins<T extends Claim>(claims: T[]): Promise<Map<T, Commit | undefined>> {
    if (claims.length === 0) return new Map();
    const edits = await this.edits();
    const origins = new Map<T, Commit | undefined>();
    for (const [page, own] of groupBy(claims, (claim) => claim.page)) {
      const pageEdits = edits.get(page.path) ?? [];
      for (const [text, twins] of groupBy(own, (claim) => claim.text)) {
        const origin = pageEdits.length > 0 ? originOf(text, pageEdits) : this.commitAtDateOf(page);
        for (const claim of twins) origins.set(claim, origin);
      }
    }
    return origins;
  }

  /** Those of the pages that have changes which are not committed. */
  async beingEdited(pages: Page[]): Promise<Set<Page>> {
    const listed = this.history.uncommitted().filter(({ path }) => pages.some((page) => page.path === path));
    const committed = new Map((await this.history.withTexts(listed)).map(({ path, oldText }) => [path, oldText]));
    return new Set(pages.filter(({ path, text }) => committed.has(path) && committed.get(path) !== text));
  }

  private commitAtDateOf({ data }: Page): Commit | undefined {
    const date = dateField(data, 'date') ?? dateField(data, 'last_updated');
    return date && (this.history.commits().find(({ time }) => time <= date.getTime()) ?? this.history.commits().at(-1));
  }

  private async editsOf(paths: string[]): Promise<PageEdit[]> {
    const inside = unique(paths).filter((path) => !leavesProject(path));
    return inside.length > 0 ? parseEdits(await this.history.log(PATCH, inside)) : [];
  }
}

function originOf(text: string, edits: PageEdit[]): Commit | undefined {
  let count = 0;
  let origin: Commit | undefined;
  for (const [index, { commit, added, removed }] of edits.entries()) {
    const additions = countWord(added, text);
    if (additions > 0) origin ??= commit;
    count += additions - countWord(removed, text);
    // One commit may move the text from one file to another.
    if (count <= 0 && edits[index + 1]?.commit.id !== commit.id) [count, origin] = [0, undefined];
  }
  return origin;
}
