import { existsSync } from 'node:fs';
import { isAbsolute, posix, resolve } from 'node:path';
import { type Project, projectPath } from '../../project/index.ts';
import { prepareToSave } from '../../secrets/index.ts';
import { hasTooManyWildcards, isInside, MEBIBYTE, oneLine, realPath, UserError, unique } from '../../util/index.ts';
import { type Rule, splitGlobs } from '../rules/rule.ts';
import { tidyText } from './format.ts';
import { tidyPath } from './mentions.ts';

const MAX_TEXT_CHARS = 4 * MEBIBYTE;

// Values are redacted one by one before they are laid out: a redaction made in finished YAML could break it.

function withinLimit(text: string): string {
  if (text.length <= MAX_TEXT_CHARS) return text;
  throw new UserError('The text is longer than 4 MiB.', 'Save a summary, and cite the file.');
}

export function cleanText(project: Project, text: string): string {
  return tidyText(prepareToSave(project, tidyText(withinLimit(text))));
}

export function cleanLine(project: Project, text: string | undefined): string | undefined {
  return prepareToSave(project, oneLine(prepareToSave(project, withinLimit(text ?? '')))) || undefined;
}

export function cleanList(project: Project, items: string[] = []): string[] {
  return unique(items.flatMap((item) => cleanLine(project, item) ?? []));
}

/** `PATH` or `PATH#SYMBOL`, relative to the project root. A path that exists from the working folder is taken so. */
export function projectFile(project: Project, given: string): string {
  const [path = '', ...symbol] = tidyPath(given.trim()).split('#');
  const absolute = resolve(project.host.cwd, path);
  const real = isAbsolute(path) || existsSync(absolute) ? realPath(absolute) : undefined;
  const relative = real && isInside(project.root, real) ? projectPath(project, real) : posix.normalize(path);
  return [relative.replace(/(?<=.)\/$/, ''), ...symbol].join('#');
}

export function cleanFiles(project: Project, files: string[] = []): string[] {
  const paths = files.filter((file) => file.trim()).map((file) => projectFile(project, file));
  return cleanList(project, paths);
}

function cleanGlob(project: Project, given: string): string {
  const glob = isAbsolute(given) ? projectFile(project, given) : tidyPath(given);
  if (hasTooManyWildcards(glob))
    throw new UserError(`"${given}" has too many wildcards.`, 'Write it as several globs.');
  if (!/^\.\.(?:\/|$)/.test(glob)) return glob;
  throw new UserError(`"${given}" leads outside the project.`, "Write it from the project's root, as in src/**.");
}

export function cleanRule(project: Project, { applies = [], except = [], forbid = [] }: Partial<Rule>): Rule {
  if ([...applies, ...except, ...forbid].some((value) => !value.trim()))
    throw new UserError('A rule has an empty pattern.', "Give a glob such as 'src/**', or code such as 'fetch('.");
  const globs = (given: string[]): string[] =>
    cleanList(project, given.flatMap(splitGlobs)).map((glob) => cleanGlob(project, glob));
  return { applies: globs(applies), except: globs(except), forbid: cleanList(project, forbid) };
}
