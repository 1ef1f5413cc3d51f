import { type Project, projectPath, readStoreFile, storePath, writeStoreFile } from '../project/index.ts';
import { dig, UserError, unlessFailed } from '../util/index.ts';
import type { Issue } from './report.ts';

/** A finding without its line or message, so that it stays the same while the page and history grow. */
export type Identity = Pick<Issue, 'file' | 'code' | 'text'>;

const BASELINE_FILE = 'drift-baseline.json';

const isIdentity = (entry: unknown): entry is Identity =>
  ['file', 'code', 'text'].every((key) => typeof dig(entry, key) === 'string');

function parseBaseline(text: string): Identity[] | undefined {
  const baseline: unknown = unlessFailed(() => JSON.parse(text));
  const issues = dig(baseline, 'issues');
  return Array.isArray(issues) && issues.every(isIdentity) ? issues : undefined;
}

const keyOf = ({ file, code, text }: Identity): string => JSON.stringify({ file, code, text });

/** A filter that drops one issue for each known one, so that a second copy of an old mistake counts as new. */
export function isNewerThan(known: Identity[]): (issue: Identity) => boolean {
  const left = new Map<string, number>();
  for (const key of known.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return (issue) => {
    const count = left.get(keyOf(issue)) ?? 0;
    left.set(keyOf(issue), count - 1);
    return count <= 0;
  };
}

export function readBaseline(project: Project): Identity[] {
  const text = readStoreFile(project, BASELINE_FILE);
  const issues = text?.trim() ? parseBaseline(text) : [];
  if (issues) return issues;
  const path = projectPath(project, storePath(project, BASELINE_FILE));
  throw new UserError(
    `${path} is damaged.`,
    'Restore it from git, or write it again with "mixai check --update-baseline".',
  );
}

/** One sorted line for each finding, so that branches which each mend some merge cleanly. Returns the file's path. */
export function writeBaseline(project: Project, issues: Identity[]): string {
  const lines = issues.map((issue) => `\n    ${keyOf(issue)}`).sort();
  return projectPath(project, writeStoreFile(project, BASELINE_FILE, `{\n  "issues": [${lines.join(',')}\n  ]\n}\n`));
}
