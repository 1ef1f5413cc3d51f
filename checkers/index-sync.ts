import {
  at,
  type Checker,
  type Finding,
  findMissingPaths,
  folderOf,
  isUnder,
  joinPath,
  nameOf,
  type Page,
  type PathClaim,
  type Repo,
} from '../src/drift/index.ts';
import { withIndexRow } from '../src/memory/index.ts';

const CONFLICT_MARKER = /^(?:<{7}|={7}|>{7})(?: |$)/;
const CONFLICT_BASE = /^\|{7}.*\n(?:(?!={7}$).*\n)*/gm;
const ENTRY_LINE = /^\s*(?:\||[-*+] )/;

export const isIndex = ({ path, scaffold }: Page): boolean =>
  path.toLowerCase() === `${scaffold}/patterns/index.md`.toLowerCase();

/** True for a link, or a name in code, by which the index lists a pattern. */
export const isIndexEntry = ({ page, path }: PathClaim): boolean =>
  isIndex(page) && /^(?:\.\/)?[^/]+\.md$/.test(path) && !/^(?:README|INDEX|ROUTER|AGENTS)\.md$/.test(path);

/** Keeps the rows of both sides of each conflict, once. */
function mergeBothSides(text: string): string {
  let rows: Set<string> | undefined;
  const lines = text.replace(CONFLICT_BASE, '').split('\n');
  const kept = lines.filter((line) => {
    if (!CONFLICT_MARKER.test(line)) return !rows || !line.trim() || (!rows.has(line) && Boolean(rows.add(line)));
    if (line.startsWith('=')) return !rows;
    rows = line.startsWith('<') ? new Set() : undefined;
    return false;
  });
  return kept.join('\n');
}

function descriptionOf(path: string, pages: Page[], repo: Repo): string {
  const description = pages.find((page) => page.path === path)?.data.description;
  const text =
    typeof description === 'string' ? description : /^(?:description:|#) +(.*)/m.exec(repo.read(path) ?? '')?.[1];
  return (text ?? '').replace(/\s+/g, ' ').trim();
}

export const indexSync: Checker = {
  id: 'index-sync',
  severity: 'warning',
  why: 'Agents find a pattern through the index, so one that is not listed is never used.',
  codes: {
    INDEX_MISSING_ENTRY: 'A pattern is not in `INDEX.md`',
    INDEX_ORPHAN_ENTRY: '`INDEX.md` lists a pattern that does not exist',
    INDEX_CONFLICT: '`INDEX.md` holds a merge conflict (an error)',
  },
  samples: {
    pass: [{ '.mixai/patterns/INDEX.md': '- [Deploy](deploy.md)', '.mixai/patterns/deploy.md': '# Deploy' }],
    fail: [
      { '.mixai/patterns/INDEX.md': '# Patterns', '.mixai/patterns/deploy.md': '# Deploy' },
      { '.mixai/patterns/INDEX.md': '- [Deploy](deploy.md)' },
    ],
  },
  async *check({ pages, repo }): AsyncIterable<Finding> {
    for (const page of pages.filter((one) => isIndex(one) && !one.unreadable)) {
      const folder = folderOf(page.path);
      const conflict = /^<{7}(?= |$)/m.exec(page.visible);
      if (conflict) {
        const message = 'the index holds a merge conflict';
        yield {
          page,
          offset: conflict.index,
          text: conflict[0],
          code: 'INDEX_CONFLICT',
          severity: 'error',
          message,
          mend: mergeBothSides,
        };
      }
      const claims = [...page.claims.links, ...page.claims.paths];
      const listed = new Set(claims.flatMap((claim) => [repo.resolve(claim), joinPath(folder, claim.path)]));
      const lineOf = ({ offset }: PathClaim): string =>
        page.text.slice(page.text.lastIndexOf('\n', offset) + 1).split('\n', 1)[0] ?? '';
      for (const { claim, evidence, fix } of await findMissingPaths(repo, claims.filter(isIndexEntry))) {
        const line = lineOf(claim);
        if (
          claim.form !== 'link' &&
          (!ENTRY_LINE.test(line) || page.claims.links.some((link) => lineOf(link) === line))
        )
          continue;
        if (fix) listed.add(joinPath(folder, decodeURIComponent(fix)));
        const isOwnRow =
          ENTRY_LINE.test(line) &&
          !claims.some((other) => other.path !== claim.path && isIndexEntry(other) && lineOf(other) === line);
        // The label usually repeats the file's name, and follows it.
        const relabel = (text: string): string =>
          text.replace(
            new RegExp(`\\[(\`?)${claim.text.replace(/\W/g, '\\$&')}(?=[#\`\\]])`, 'g'),
            (_, tick) => `[${tick}${fix}`,
          );
        const dropRow = (text: string): string =>
          text
            .split('\n')
            .filter((other) => other !== line)
            .join('\n');
        const mend = fix ? relabel : isOwnRow ? dropRow : undefined;
        yield {
          ...at(claim),
          code: 'INDEX_ORPHAN_ENTRY',
          message: `the index lists ${claim.path}, which does not exist${evidence}`,
          fix,
          mend,
        };
      }
      for (const path of repo.files.files.filter((file) => isUnder(folder, file) && file.endsWith('.md')).sort()) {
        if (listed.has(path) || /^(?:INDEX|README)\.md$/i.test(nameOf(path))) continue;
        const name = path.slice(folder.length + 1);
        const mend = (text: string): string => withIndexRow(text, name, descriptionOf(path, pages, repo));
        yield {
          page,
          offset: 0,
          text: name,
          code: 'INDEX_MISSING_ENTRY',
          message: `${path} is not in the index`,
          mend,
        };
      }
    }
  },
};
