import { type PathMove, sourceText } from '../../git/index.ts';
import {
  appliesTo,
  type Conflict,
  cachedConflicts,
  conflictBetween,
  keywordOf,
  parseDocument,
  rulesOf,
  type StandingRule,
  type Summary,
  standingRecords,
  tidyPath,
} from '../../memory/index.ts';
import { type Project, projectPath } from '../../project/index.ts';
import { groupBy, lazy, memoize, unique } from '../../util/index.ts';
import { type Breach, breachesIn } from '../pages/code.ts';
import { MAX_PAGE_BYTES, type Page, parsePage } from '../pages/page.ts';
import { isUnder } from '../paths.ts';
import type { Repo } from './repo.ts';
import { MAX_SOURCE_BYTES } from './snapshot.ts';
import { WordFinder } from './word-finder.ts';

const BATCH_FILES = 500;

/** The shared records that hold today. A check of an older commit uses them too, so that it differs only by the branch's work. */
export class LiveRecords {
  readonly standing: ReturnType<typeof standingRecords>;
  private readonly store: string;
  private readonly conflictsToday = lazy(() =>
    cachedConflicts(
      this.project,
      this.standing.live.filter((record) => !this.isExcluded(this.pathOf(record))),
    ),
  );

  constructor(
    private readonly project: Project,
    private readonly isExcluded: (path: string) => boolean,
  ) {
    this.standing = standingRecords(project);
    this.store = projectPath(project, project.store);
  }

  readonly pathOf = ({ file }: Summary): string => `${this.store}/${file}`;

  get paths(): string[] {
    return this.standing.live.map(this.pathOf);
  }

  /** Where these files break a rule. Each is read once, however many rules there are. */
  *breaches({ snapshot }: Repo, files: string[]): Generator<Breach> {
    const rules = rulesOf(this.standing.live).filter(({ forbid }) => forbid.length > 0);
    const scopes = [...groupBy(rules, ({ applies, except }) => JSON.stringify([applies, except])).values()].flatMap(
      ([first]) => first ?? [],
    );
    const paths = files.filter(
      (path) =>
        scopes.some((scope) => appliesTo(scope, path)) &&
        !isUnder(this.store, path) &&
        !snapshot.opaque.has(path) &&
        !this.isExcluded(path),
    );
    const patterns = rules.flatMap((rule) =>
      rule.forbid.map((pattern): StandingRule => ({ ...rule, forbid: [pattern] })),
    );
    const byKeyword = groupBy(patterns, ({ forbid: [pattern = ''] }) => keywordOf(pattern) ?? '');
    const finder = new WordFinder(byKeyword.keys());
    for (let done = 0; done < paths.length; done += BATCH_FILES) {
      const batch = paths.slice(done, done + BATCH_FILES);
      for (const [index, bytes] of snapshot.readBytes(batch, MAX_SOURCE_BYTES * 2).entries()) {
        const path = batch[index] ?? '';
        if (!Buffer.isBuffer(bytes)) continue;
        const likely = ['', ...finder.findIn(bytes)]
          .flatMap((word) => byKeyword.get(word) ?? [])
          .filter((rule) => appliesTo(rule, path));
        if (likely.length > 0) yield* breachesIn(path, sourceText(bytes) ?? '', likely);
      }
    }
  }

  /** Each glob of a rule that matches no file since a move or a deletion. A glob for future code is not reported. */
  async lapsedGlobs(repo: Repo): Promise<{ page: Page; glob: string; path: string; move: PathMove }[]> {
    const isIdle = memoize(
      (glob: string) => !repo.snapshot.files.some((path) => appliesTo({ applies: [glob], except: [] }, path)),
    );
    const idle = this.standing.live.flatMap((record) =>
      (record.rule?.applies ?? []).flatMap((glob) => {
        const path = tidyPath(glob).replace(/(?:^|\/)[^/]*[*?{].*|\/$/, '');
        return path && !repo.files.has(path) && !this.isExcluded(this.pathOf(record)) && isIdle(glob)
          ? { record, glob, path }
          : [];
      }),
    );
    const moves = await repo.follow(idle.map(({ path }) => path));
    return idle.flatMap(({ record, glob, path }) => {
      const move = moves.get(path);
      const [text] = move ? repo.snapshot.read([this.pathOf(record)], MAX_PAGE_BYTES) : [];
      if (!move || typeof text !== 'string') return [];
      return {
        page: parsePage({ path: this.pathOf(record), kind: 'record' }, text, repo.pageCache.parse),
        glob,
        path,
        move,
      };
    });
  }

  /** Today's conflicts that the repository's own version of the records has too, each with the newer record's page. */
  conflicts({ snapshot, pageCache }: Repo): (Conflict & { page: Page })[] {
    const paths = unique(
      this.conflictsToday()
        .flatMap(({ newer, older }) => [newer, older])
        .map(this.pathOf),
    );
    const texts = new Map(snapshot.read(paths, MAX_PAGE_BYTES).map((text, index) => [paths[index], text]));
    const pageOf = memoize((record: Summary) =>
      parsePage({ path: this.pathOf(record), kind: 'record' }, texts.get(this.pathOf(record)) ?? '', pageCache.parse),
    );
    const asThen = (record: Summary): Summary | undefined => {
      const { text, frontMatterProblem } = pageOf(record);
      return text && !frontMatterProblem ? parseDocument(record.file, text).summary : undefined;
    };
    return this.conflictsToday().flatMap((conflict) => {
      const [newer, older] = snapshot.commit
        ? [asThen(conflict.newer), asThen(conflict.older)]
        : [conflict.newer, conflict.older];
      return newer && older && conflictBetween(newer, older) ? { ...conflict, page: pageOf(conflict.newer) } : [];
    });
  }
}
