import { findSpans } from '../../code/index.ts';
import { readSourceIfAny } from '../../git/index.ts';
import { findForbidden, type StandingRule } from '../../memory/index.ts';
import { openHistory, type Project } from '../../project/index.ts';
import { blankOut, groupBy, oneLine, unique } from '../../util/index.ts';
import { type Claim, noClaims, type Page } from '../claims/claim.ts';

/** Code that breaks a rule, in the form of a finding. */
export type Breach = Pick<Claim, 'page' | 'offset' | 'text'> & { code: string; message: string };

const MAX_STATEMENT_CHARS = 120;
const MAX_DIFF_EDITS = 2000;

/** A source file as a page, so that a finding in it is placed, silenced and reported like any other. */
function codePage(path: string, text: string): Page {
  const comments = findSpans(path, text).filter(({ kind }) => kind === 'comment');
  return {
    path,
    kind: 'code',
    text,
    visible: blankOut(text, comments),
    comments,
    blocks: [],
    scope: '',
    data: {},
    claims: noClaims(),
  };
}

/** The code from a match to the end of its line. It identifies a breach, and survives edits around it. */
function codeFrom(code: string, offset: number): string {
  const [line = ''] = /^.*(?:(?<=[([{,] *)\n.*)?/.exec(code.slice(offset, offset + 1000)) ?? [];
  return oneLine(line).slice(0, MAX_STATEMENT_CHARS);
}

/** Where a file's code breaks these rules, which must apply to it. */
export function breachesIn(path: string, text: string, rules: StandingRule[]): Breach[] {
  const page = codePage(path, text);
  return rules.flatMap(({ id, words, forbid }) =>
    forbid.flatMap((pattern) =>
      findForbidden(pattern, path, page.visible).map((offset) => ({
        page,
        offset,
        text: codeFrom(page.visible, offset),
        code: 'FORBIDDEN_CODE',
        message: `${pattern} is forbidden here: "${words}" (${id})`,
      })),
    ),
  );
}

/** The numbers of the lines that a text has and its old version lacks. Indenting a line does not make it new. */
export async function newLines(old: string, text: string): Promise<Set<number>> {
  const { diffArrays } = await import('diff');
  const [before = [], after = []] = [old, text].map((version) => version.split('\n').map((line) => line.trim()));
  const known = new Set(before);
  const hunks = diffArrays(before, after, { maxEditLength: MAX_DIFF_EDITS });
  const isNew =
    hunks?.flatMap(({ added, removed, value }) => (removed ? [] : value.map(() => added))) ??
    after.map((line) => !known.has(line));
  return new Set(isNew.flatMap((added, index) => (added ? index + 1 : [])));
}

/** Of two equal breaches in a file, the first counts as known, so breaches on newly added lines are sorted last. */
export async function oldCodeFirst<Issue extends { checker: string; file: string; line: number; text: string }>(
  project: Project,
  commit: string,
  issues: Issue[],
): Promise<Issue[]> {
  const breaches = issues.filter(({ checker }) => checker === 'rule');
  const files = unique(
    [...groupBy(breaches, ({ file, text }) => `${file}\0${text}`).values()].flatMap(([, second]) => second?.file ?? []),
  );
  const oldTexts = openHistory(project).contents.texts(files.map((file) => `${commit}:./${file}`));
  const added = new Map<string, Set<number>>();
  for (const [index, file] of files.entries())
    added.set(file, await newLines(oldTexts[index] ?? '', readSourceIfAny(project, file) ?? ''));
  const isAdded = ({ checker, file, line }: Issue): number =>
    Number(checker === 'rule' && Boolean(added.get(file)?.has(line)));
  return issues.toSorted((a, b) => isAdded(a) - isAdded(b));
}
