import { basename } from 'node:path';
import { estimateTokens } from '../../ledger/index.ts';
import { inlineCode, inlineText } from '../../markdown/index.ts';
import type { Project } from '../../project/index.ts';
import { scrub } from '../../secrets/index.ts';
import { clip, linesWithin, renderTemplate } from '../../util/index.ts';
import { type Mode, PATTERN_INDEX, today } from '../pages.ts';
import { commandLines, factsByPage, shortDescription } from '../scan/facts.ts';
import { type Scan, scanProject } from '../scan/scan.ts';

const COMMON_PAGES = ['context/decisions.md', PATTERN_INDEX];
const MAX_NAME_CHARS = 60;
/** The pointer costs tokens in every session, and must leave room for the project's own rules. */
const POINTER_FACT_TOKENS = 45;

/** An agent would take a bare `@scope/name` for a file to import. */
function titleOf(name: string): string {
  return (name.includes('@') ? inlineCode : inlineText)(clip(name, MAX_NAME_CHARS));
}

const withinPointerBudget = (lines: string[]): string =>
  linesWithin(lines, POINTER_FACT_TOKENS, estimateTokens).join('\n');

function scannedValues(scan: Scan): Record<string, string> {
  const description = shortDescription(scan.description, 160);
  const isUsable = description && !/@|…$/.test(description) && withinPointerBudget([description]);
  return {
    ...factsByPage(scan),
    name: titleOf(scan.name),
    description: isUsable ? description : '<!-- fill: one sentence on what this project is -->',
    keyCommands: withinPointerBudget(commandLines(scan, ['test', 'lint', 'build'], 1).split('\n')),
    checks: commandLines(scan, ['test', 'lint', 'typecheck']),
    patternsTitle: 'Patterns',
  };
}

/** The initial text of each of these pages. */
export async function renderPages(project: Project, mode: Mode, pages: string[]): Promise<Map<string, string>> {
  if (pages.length === 0) return new Map();
  const values =
    mode === 'code-repo'
      ? scannedValues(await scanProject(project))
      : { name: titleOf(basename(project.root)), patternsTitle: 'Runbooks' };
  return new Map(
    pages.map((page) => {
      const template = `scaffold/${COMMON_PAGES.includes(page) ? 'common' : mode}/${page}`;
      const text = renderTemplate(template, { ...values, today: today(project) });
      return [page, scrub(project, text.replace(/\n{3,}/g, '\n\n'))];
    }),
  );
}
