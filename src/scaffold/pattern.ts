import { applyPlan, planText } from '../edits/index.ts';
import { stringifyFrontMatter } from '../markdown/index.ts';
import { withIndexRow } from '../memory/index.ts';
import { type Project, storePath } from '../project/index.ts';
import { prepareToSave } from '../secrets/index.ts';
import { listFolder, oneLine, renderTemplate, stripControls, UserError } from '../util/index.ts';
import { modeOf, PATTERN_INDEX, requireScaffold, shownPage, today } from './pages.ts';

export interface NewPattern {
  name: string;
  /** When to use the pattern. */
  description?: string;
  triggers?: string[];
}

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}\p{M}-]{0,59}$/u;
/** Matches names that this folder already uses, that agents load as instructions, or that Windows forbids. */
const RESERVED = /^(?:index|readme|agents|claude|gemini|con|prn|aux|nul|(?:com|lpt)\d)$/i;

function fileNameFor(project: Project, given: string): string {
  const name = given.normalize('NFC').replace(/\.md$/i, '');
  if (!NAME.test(name) || RESERVED.test(name))
    throw new UserError(
      `A pattern cannot be called "${given}".`,
      'Use letters, digits and hyphens, as in: add-endpoint',
    );
  const file = `${name}.md`;
  // Two names that differ only in case are one file on macOS and Windows.
  const twin = listFolder(storePath(project, 'patterns')).find(
    (entry) => entry.name.toLowerCase() === file.toLowerCase(),
  );
  if (!twin) return file;
  throw new UserError(
    `${shownPage(project, `patterns/${twin.name}`)} exists already.`,
    'Edit it, or choose another name.',
  );
}

/** Starts a pattern, or in an environment's memory a runbook, and lists it in the index. */
export function addPattern(project: Project, pattern: NewPattern): { name: string; path: string } {
  requireScaffold(project);
  const clean = (text: string): string => oneLine(prepareToSave(project, stripControls(text)));
  const file = fileNameFor(project, pattern.name);
  const name = file.replace(/\.md$/, '');
  const words = name.replaceAll('-', ' ');
  const title = words.charAt(0).toUpperCase() + words.slice(1);
  const description = clean(pattern.description ?? '') || title;
  const triggers = [words, ...(pattern.triggers ?? []).map(clean).filter(Boolean)];
  const page = stringifyFrontMatter(
    { description, triggers, last_updated: today(project) },
    renderTemplate(`scaffold/${modeOf(project)}/pattern.md`, { title }),
  );
  const listed = (saved = renderTemplate(`scaffold/common/${PATTERN_INDEX}`, { patternsTitle: 'Patterns' })): string =>
    withIndexRow(saved, file, description);
  applyPlan(project, [
    ...planText(project, storePath(project, `patterns/${file}`), () => page),
    ...planText(project, storePath(project, PATTERN_INDEX), listed),
  ]);
  return { name, path: shownPage(project, `patterns/${file}`) };
}
