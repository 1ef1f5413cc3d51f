import { guessDefinition, stripComments } from '../code/index.ts';
import {
  at,
  blockAt,
  type CheckContext,
  type Checker,
  type Claim,
  type Finding,
  type Issue,
  isCompound,
  isSourceFile,
  runAlone,
} from '../drift/index.ts';
import { similarity } from '../git/index.ts';
import type { Project } from '../project/index.ts';
import { memoize, only, uniqueBy } from '../util/index.ts';

const MAX_QUESTIONS = 5;
/** Code that keeps less than this share of its text has changed substantially. */
const KEPT = 0.6;
/** A line with fewer words only points to the code, and says nothing that could be wrong. */
const MIN_WORDS = 5;

interface Rewrite {
  claim: Claim;
  subject: string;
  kept: number;
}

function saysSomething({ page, offset, stance }: Claim): boolean {
  const block = blockAt(page, offset);
  if (!block || block.kind === 'code' || stance === 'absent') return false;
  const words = page.visible.slice(block.start, block.end).replace(/`[^`]*`|\]\([^)]*\)/g, '');
  return (words.match(/\p{sc=Han}|\p{L}{2,}/gu)?.length ?? 0) >= MIN_WORDS;
}

async function rewritesSince(commit: string, { pages, repo }: CheckContext): Promise<Rewrite[]> {
  const base = await repo.past.trees.at(commit);
  // Anchors already report changes to a record's code, and a handoff describes the past, so both are left out.
  const own = pages.filter(({ kind }) => kind === 'instructions' || kind === 'scaffold' || kind === 'skill');
  const keptOf = (before: string, after: string): number =>
    // Reformatting changes lines, and leaves the words.
    similarity(before.replace(/\W+/g, '\n'), after.replace(/\W+/g, '\n'));
  const keptOfFile = memoize(async (path: string) => {
    const before = base.differences.has(path) && isSourceFile(path) ? await base.read(path) : undefined;
    return before ? keptOf(stripComments(path, before), repo.code.codeOf(path)) : 1;
  });
  const ofFiles = own
    .flatMap(({ claims }) => [...claims.paths, ...claims.links])
    .map(async (claim): Promise<Rewrite[]> => {
      const path = repo.resolve(claim) ?? only(repo.files.endingWith(claim.path));
      return path ? [{ claim, subject: path, kept: await keptOfFile(path) }] : [];
    });
  const ofNames = own
    .flatMap(({ claims }) => claims.names)
    .filter(({ text }) => isCompound(text))
    .map(async (claim): Promise<Rewrite[]> => {
      const files = await base.changedFilesWith(claim.text);
      return files.flatMap(({ path, code }) => {
        const [before, after] = [code, repo.code.codeOf(path)].map((text) => guessDefinition(text, claim.text));
        return before && after ? { claim, subject: `${claim.text} in ${path}`, kept: keptOf(before, after) } : [];
      });
    });
  const rewrites = (await Promise.all([...ofNames, ...ofFiles])).flat();
  const stale = rewrites
    .filter(({ kept, claim }) => kept < KEPT && saysSomething(claim))
    .map(async (rewrite) => {
      // Whoever added or edited the paragraph on this branch has seen it.
      const { page, offset } = rewrite.claim;
      const { start, end } = blockAt(page, offset) ?? {};
      return (await base.read(page.path))?.includes(page.text.slice(start, end)) ? rewrite : [];
    });
  return (await Promise.all(stale)).flat();
}

const questionsSince = (commit: string): Checker => ({
  id: 'question',
  severity: 'info',
  why: 'No rule can judge what a sentence says of code that has been rewritten.',
  codes: { REWRITTEN_CODE: 'A line cites code that the branch changed substantially' },
  samples: { pass: [], fail: [] },
  async *check(context): AsyncIterable<Finding> {
    const rewrites = (await rewritesSince(commit, context)).sort((a, b) => a.kept - b.kept);
    const onePerBlock = uniqueBy(rewrites, ({ claim }) => blockAt(claim.page, claim.offset));
    for (const { claim, subject, kept } of onePerBlock.slice(0, MAX_QUESTIONS)) {
      const message = `This branch changed ${Math.round((1 - kept) * 100)}% of ${subject}. Does the line still hold?`;
      yield { ...at(claim), code: 'REWRITTEN_CODE', message };
    }
  },
});

/** The few instruction lines that cite code which the branch has rewritten. They are not findings, and fail nothing. */
export async function findQuestions(project: Project, commit: string, findings: Issue[]): Promise<Issue[]> {
  const questions = await runAlone(project, questionsSince(commit));
  return questions.filter(({ file, line }) => !findings.some((found) => found.file === file && found.line === line));
}
