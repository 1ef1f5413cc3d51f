import type { Settings } from '../settings/index.ts';
import type { Page } from './pages/page.ts';
import type { LiveRecords } from './repo/records.ts';
import type { Repo } from './repo/repo.ts';

export type Severity = 'error' | 'warning' | 'info';

/** What a checker yields. The runner adds the line, and applies settings, ignores and the baseline. */
export interface Finding {
  page: Page;
  /** Where `text` starts in the page. */
  offset: number;
  /** The claim as written. */
  text: string;
  code: string;
  /** What is wrong, then the evidence. */
  message: string;
  /** Set when the finding's severity differs from the checker's default. */
  severity?: Severity;
  /** True when the evidence is weak. The finding is then shown only under `--strict`, as info. */
  suspicious?: boolean;
  /** What replaces `text`. */
  fix?: string;
  /** True when the fix is only suggested, so that `--fix` does not apply it. */
  isGuess?: boolean;
  /** Paths and names whose other findings on this page describe the same change, and are merged into this one. */
  standsFor?: string[];
  /** Where the label of a broken link starts. A finding on a path in it is merged into this one. */
  labelStart?: number;
  /** A repair that is more than one replacement. It gets the page with `\n` line endings, and must be repeatable. */
  mend?: (text: string) => string;
}

export interface CheckContext {
  pages: Page[];
  /** Records that are read for their anchors alone. */
  notes: Page[];
  /** The rules and conflicts of the records. It is missing where there are no records. */
  records?: LiveRecords;
  /** False when the user named the files, so that other pages may exist. */
  isWhole: boolean;
  /** False when suspicious findings will be dropped, so that no work need go into them. */
  strict: boolean;
  /** Answers questions about the code and its history. Ask about all claims at once: each question may run git. */
  repo: Repo;
  settings: Settings['check'];
  now: Date;
}

/** The text of AGENTS.md, or several files, written into the sample project of `test/drift/sample-project.ts`. */
export type Sample = string | Record<string, string>;

export interface Checker {
  id: string;
  severity: Severity;
  why: string;
  /** Each code that it reports, with what it means. */
  codes: Record<string, string>;
  samples: { pass: Sample[]; fail: Sample[] };
  check(context: CheckContext): Iterable<Finding> | AsyncIterable<Finding>;
}

/** The fields that place a finding on a claim. */
export function at({
  page,
  offset,
  text,
}: Pick<Finding, 'page' | 'offset' | 'text'>): Pick<Finding, 'page' | 'offset' | 'text'> {
  return { page, offset, text };
}

/** The fields that place a finding on a page as a whole. */
export function atTopOf(page: Page): Pick<Finding, 'page' | 'offset' | 'text'> {
  return { page, offset: 0, text: page.path };
}
