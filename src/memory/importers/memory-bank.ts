import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { markdownUnder } from '../../agents/index.ts';
import { parseFrontMatter, updateFrontMatter } from '../../markdown/index.ts';
import { type Project, projectPath, readStoreFile, STORE_FOLDER } from '../../project/index.ts';
import { prepareToSave } from '../../secrets/index.ts';
import { isFolder, isInside, relativePath, resolveInside, UserError } from '../../util/index.ts';
import type { ImportContents, ImportRequest } from './importer.ts';
import { relink } from './relink.ts';
import { readOrSkip } from './rows.ts';

/** Cline's folder, its earlier name, and Kilo Code's. */
const USUAL_FOLDERS = ['memory-bank', 'cline_docs', '.kilocode/rules/memory-bank'];
const PAGES = 'context/memory-bank';

/** What `mixai route` needs to know of the standard pages: https://docs.cline.bot/features/memory-bank */
const PURPOSES = new Map([
  ['projectbrief.md', 'Goals, scope and requirements.'],
  ['productcontext.md', 'Why the product exists, and how it should work for its users.'],
  ['activecontext.md', 'Current work, recent changes and next steps.'],
  ['systempatterns.md', 'Architecture, components and design patterns.'],
  ['techcontext.md', 'Stack, dependencies, set-up and constraints.'],
  ['progress.md', 'What works, what is left, and known issues.'],
]);

export function findMemoryBank(root: string): string | undefined {
  return USUAL_FOLDERS.map((name) => resolveInside(root, name)).find((folder) => folder && isFolder(folder));
}

/** Links between the pages stay valid, since the pages move together. Other links are rewritten for the new folder. */
function convertPage(project: Project, bank: string, name: string, saved: string): string {
  const move = (target: string): string => {
    const inBank = posix.join(posix.dirname(name), target);
    if (!inBank.startsWith('../') && (/\.md(?:#|$)/i.test(target) || !existsSync(join(bank, inBank)))) return target;
    const home = posix.dirname(posix.join('/', STORE_FOLDER, PAGES, name));
    return posix.relative(home, posix.join('/', encodeURI(projectPath(project, bank)), inBank));
  };
  const text = isInside(project.root, bank) ? relink(saved, move) : saved;
  const { data, problem } = parseFrontMatter(text);
  const description = PURPOSES.get(name.toLowerCase());
  return description && !problem && !data.description ? updateFrontMatter(text, { description }) : text;
}

/** A Cline memory bank's files become pages, which are searched, routed to and checked like any other. */
export function readMemoryBank({ project, path, skip }: ImportRequest): ImportContents {
  const bank = findMemoryBank(path ?? project.root) ?? (path === project.root ? undefined : path);
  const paths = bank && isFolder(bank) ? markdownUnder(bank) : [];
  if (!bank || paths.length === 0) {
    throw new UserError(
      `Found no memory bank in ${path ?? project.root}.`,
      'Give the folder that holds projectbrief.md.',
    );
  }
  const files = paths.sort().flatMap((each) => {
    const name = relativePath(bank, each);
    const saved = readOrSkip(each, skip);
    if (saved?.trim() === '') skip(name, 'no text');
    if (!saved?.trim()) return [];
    const file = { path: `${PAGES}/${name}`, text: prepareToSave(project, convertPage(project, bank, name, saved)) };
    if ((readStoreFile(project, file.path) ?? file.text) !== file.text)
      skip(name, 'a page that this project has in another version, which is kept');
    return file;
  });
  return { from: [bank], files };
}
