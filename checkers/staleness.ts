import { atTopOf, type Checker, type Finding, isUnder, type Page, type Repo } from '../src/drift/index.ts';
import { dateField } from '../src/markdown/index.ts';
import { only, plural, unique } from '../src/util/index.ts';

const DAY = 24 * 60 * 60 * 1000;
const FILES_NAMED = 5;

/** The files that a page cites. Folders and other pages are left out, since they change all the time. */
function citedFiles(page: Page, repo: Repo): string[] {
  const claims = [...page.claims.paths, ...page.claims.links].filter(({ stance }) => stance !== 'absent');
  const paths = claims.flatMap((claim) => repo.resolve(claim) ?? only(repo.files.endingWith(claim.path)) ?? []);
  return unique(paths).filter((path) => !repo.files.isFolder(path) && !isUnder(page.scaffold ?? '', path));
}

export const staleness: Checker = {
  id: 'staleness',
  severity: 'warning',
  why: 'A page that nobody has touched while its files changed is probably wrong in ways that no checker can see.',
  codes: {
    STALE_FILE:
      'A scaffold page is 30 days or 50 commits old; an error at 90 days or 200 commits, if a file that it cites changed',
  },
  samples: {
    pass: [{ '.mixai/context/setup.md': '---\nlast_updated: 2026-03-01\n---\n# Setup' }],
    fail: [{ '.mixai/context/setup.md': '---\nlast_updated: 2025-01-01\n---\nStart at `src/app.ts`.' }],
  },
  async *check({ pages, repo, settings, now }): AsyncIterable<Finding> {
    const scaffold = pages.filter(
      ({ kind, path, unreadable }) =>
        kind === 'scaffold' && !unreadable && !/\/patterns\/(?:INDEX|README)\.md$/.test(path),
    );
    if (scaffold.length === 0) return;
    const { warnDays, errorDays, warnCommits, errorCommits } = settings.staleness;
    const edits = await repo.pageHistory.edits();
    const commits = repo.history.commits();
    const beingEdited = await repo.pageHistory.beingEdited(scaffold);
    const stale = scaffold.flatMap((page) => {
      const last = beingEdited.has(page) ? undefined : edits.get(page.path)?.at(-1)?.commit;
      const declared = dateField(page.data, 'last_updated')?.getTime();
      const days = Math.floor((now.getTime() - Math.min(declared ?? now.getTime(), last?.time ?? now.getTime())) / DAY);
      const behind = Math.max(
        0,
        commits.findIndex(({ id }) => id === last?.id),
      );
      if (days < Math.min(warnDays, errorDays) && behind < Math.min(warnCommits, errorCommits)) return [];
      // A date has no hour, so changes on that day count as seen.
      const isDatedEarlier = declared !== undefined && declared + DAY < (last?.time ?? now.getTime());
      const since = isDatedEarlier ? declared + DAY : (last?.time ?? now.getTime());
      const seen = new Set(isDatedEarlier || !last ? [] : commits.slice(behind).map(({ id }) => id));
      return { page, days, behind, since, seen, cited: citedFiles(page, repo) };
    });
    const changes = await repo.history.changesSince(
      Math.min(...stale.map(({ since }) => since)),
      stale.flatMap(({ cited }) => cited),
    );
    for (const { page, days, behind, since, seen, cited } of stale) {
      const later = changes.filter(
        ({ commit, before }) => commit && before && commit.time >= since && !seen.has(commit.id),
      );
      const changed = cited.filter((path) => later.some((change) => change.path === path));
      const more = changed.length > FILES_NAMED ? ` and ${changed.length - FILES_NAMED} more` : '';
      const evidence =
        changed.length > 0
          ? `${changed.slice(0, FILES_NAMED).join(', ')}${more} changed since`
          : 'no file that it cites has changed';
      const isError = changed.length > 0 && (days >= errorDays || behind >= errorCommits);
      const message = `last updated ${plural(days, 'day')}${behind > 0 ? ` and ${plural(behind, 'commit')}` : ''} ago: ${evidence}`;
      yield { ...atTopOf(page), code: 'STALE_FILE', severity: isError ? 'error' : 'warning', message };
    }
  },
};
