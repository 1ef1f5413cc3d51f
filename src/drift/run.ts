import { resolve } from 'node:path';
import { Lines } from '../code/index.ts';
import { generatorOf } from '../edits/index.ts';
import type { Project } from '../project/index.ts';
import { privateSpans, redact, withoutPrivate } from '../secrets/index.ts';
import { isUnicode, memoize, notUnicodeError } from '../util/index.ts';
import { isCertain } from './certainty.ts';
import type { Checker, Finding } from './contract.ts';
import { MAX_PAGE_BYTES, type Page, type PageSource } from './pages/page.ts';
import { parsePages } from './pages/parse-all.ts';
import { merged, type Result } from './repeats.ts';
import type { LiveRecords } from './repo/records.ts';
import type { Repo } from './repo/repo.ts';
import type { Issue } from './report.ts';
import { silencer } from './silence.ts';

const EXCERPT_REACH = 70;

/** A finding in private text keeps its place and its code, and loses its words. */
const WITHHELD = {
  text: '[private]',
  message: 'private text here fails this check, and is not quoted',
  excerpt: '',
  fix: undefined,
  fixable: false,
};

/** Checkers count in days, so their time is rounded up to the end of the hour, and a cached result holds until then. */
export const timeOfCheck = ({ host }: Project): Date => new Date(new Date(host.now()).setUTCMinutes(59, 59, 999));

function placeOf(
  { page: { text }, offset, text: claim }: Finding,
  lines: Lines,
): Pick<Issue, 'line' | 'column' | 'excerpt'> {
  const number = lines.lineAt(offset);
  const lineStart = lines.startOf(number);
  // The line is redacted before it is cut, since half a key is not recognised.
  const line = redact(
    withoutPrivate(text.slice(Math.max(lineStart, offset - 2000), Math.min(lines.startOf(number + 1), offset + 2000))),
  );
  const position = Math.max(0, line.indexOf(claim));
  const [from, to] = [Math.max(0, position - EXCERPT_REACH), position + claim.length + EXCERPT_REACH];
  const excerpt = `${from > 0 ? '…' : ''}${line.slice(from, to).trim()}${to < line.trimEnd().length ? '…' : ''}`;
  return { line: number, column: offset - lineStart + 1, excerpt };
}

/** A page that is not valid Unicode is checked as far as it can be read, and never repaired. */
function hasLostBytes(repo: Repo, { path, text }: Page): boolean {
  const [bytes] = text.includes('\uFFFD') ? repo.snapshot.readBytes([path], MAX_PAGE_BYTES) : [];
  return Buffer.isBuffer(bytes) && !isUnicode(bytes);
}

/** Parses each page once, runs the checkers side by side, and applies settings and ignore comments. */
export async function runCheckers(
  project: Project,
  repo: Repo,
  sources: PageSource[],
  checkers: Checker[],
  { strict = false, files, records }: { strict?: boolean; files?: string[]; records?: LiveRecords },
): Promise<Result[]> {
  const settings = project.settings.check;
  const paths = sources.map(({ path }) => path);
  const pages = await parsePages(repo, sources);
  const partlyRead = pages.filter((page) => hasLostBytes(repo, page));
  for (const { path } of partlyRead) project.host.warn(notUnicodeError(path).message);
  const linesOf = memoize((page: Page) => new Lines(page.text));
  const isGenerated = memoize(({ path, text }: Page) => generatorOf(project, resolve(project.root, path), text));
  const spansOf = memoize(({ text }: Page) => privateSpans(text));
  const isPrivate = ({ page, offset, text }: Finding): boolean =>
    text !== page.path && spansOf(page).some(({ start, end }) => offset >= start && offset < end);
  const isNote = ({ kind }: Page): boolean => kind === 'note';
  const context = {
    pages: pages.filter((page) => !isNote(page)),
    notes: pages.filter(isNote),
    records,
    isWhole: !files?.length,
    strict,
    repo,
    settings,
    now: timeOfCheck(project),
  };
  const isSilenced = silencer();
  const runOne = async (checker: Checker): Promise<Result[]> => {
    const { severity: chosen, ignore = [] } = settings.checkers[checker.id] ?? {};
    const results: Result[] = [];
    if (chosen === 'off') return results;
    for await (const finding of checker.check(context)) {
      const { page, code, text, message, suspicious, fix } = finding;
      if ((suspicious && !strict) || isSilenced(finding, checker.id, ignore)) continue;
      // A handoff is a record of its moment: it is never edited, and never fails a check.
      const isAdvice = suspicious || page.kind === 'handoff';
      const severity = isAdvice ? 'info' : (chosen ?? finding.severity ?? checker.severity);
      const { line, column, excerpt } = placeOf(finding, linesOf(page));
      const fixable =
        !isAdvice && !page.savedAt && !partlyRead.includes(page) && isCertain(finding) && !isGenerated(page);
      const issue = {
        checker: checker.id,
        code,
        severity,
        file: page.path,
        line,
        column,
        text: redact(text),
        message: redact(message),
        excerpt,
        fix,
        fixable,
        ...(isPrivate(finding) && WITHHELD),
      };
      results.push({ issue, finding });
    }
    return results;
  };
  const results = (await Promise.all(checkers.map(runOne))).flat();
  const order = new Map(paths.map((path, index) => [path, index]));
  // Code, and notes that were not read as pages, come last.
  for (const { issue } of results) if (!order.has(issue.file)) order.set(issue.file, order.size);
  results.sort(
    ({ issue: a }, { issue: b }) =>
      (order.get(a.file) ?? 0) - (order.get(b.file) ?? 0) || a.line - b.line || a.column - b.column,
  );
  return merged(results);
}
