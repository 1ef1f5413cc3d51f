import { resolve } from 'node:path';
import { type Plan, planText } from '../edits/index.ts';
import type { Project } from '../project/index.ts';
import { groupBy, newlineOf, normalizeNewlines, UserError, unique } from '../util/index.ts';
import type { Result } from './repeats.ts';

function replaceClaims(saved: string, results: Result[]): string {
  // Lines and their endings alternate, so each ending stays as it was saved.
  const parts = saved.split(/(\r\n|\r|\n)/);
  for (const { issue, finding } of results.toReversed()) {
    const [index, start] = [(issue.line - 1) * 2, issue.column - 1];
    const line = parts[index] ?? '';
    if (finding.fix === undefined || !line.startsWith(finding.text, start)) continue;
    parts[index] = line.slice(0, start) + finding.fix + line.slice(start + finding.text.length);
  }
  return parts.join('');
}

/** The edits that repair what is fixable. */
export function planFixes(project: Project, results: Result[]): Plan {
  const fixable = results
    .flatMap((result) => [result, ...(result.folded ?? [])])
    .filter(({ issue }) => issue.fixable)
    .sort(({ issue: a }, { issue: b }) => a.line - b.line || a.column - b.column);
  return [...groupBy(fixable, ({ finding }) => finding.page)].flatMap(([page, own]) =>
    planText(project, resolve(project.root, page.path), (saved = '') => {
      if (normalizeNewlines(saved) !== page.text) {
        throw new UserError(
          `${page.path} changed while mixai was working.`,
          'Nothing was written; run the command again.',
        );
      }
      const replaced = replaceClaims(saved, own);
      const mends = unique(own.flatMap(({ finding }) => finding.mend ?? []));
      if (mends.length === 0) return replaced;
      const mended = mends.reduce((text, mend) => mend(text), normalizeNewlines(replaced));
      return mended.replaceAll('\n', newlineOf(saved));
    }),
  );
}
