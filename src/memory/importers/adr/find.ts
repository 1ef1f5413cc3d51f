import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { globby } from 'globby';
import { isFolder, resolveInside, unique } from '../../../util/index.ts';
import type { Skip } from '../importer.ts';
import { readSourceText } from '../rows.ts';

const FOLDER_NAMES = '{adr,adrs,decisions,decision-records,architecture-decisions,architecture-decision-records}';
const NOT_OURS =
  '**/{node_modules,vendor,third_party,target,dist,build,fixtures,testdata,examples,templates,*test,*tests}/**';
const MAX_DEPTH = 6;
const OPTIONS = { absolute: true, followSymbolicLinks: false, caseSensitiveMatch: false, suppressErrors: true };

const FOLDERS_ONLY = { onlyDirectories: true, expandDirectories: false, deep: MAX_DEPTH, ignore: [NOT_OURS] };

/** The folders that adr-tools or log4brains is configured to use. */
function configuredFolders(root: string): string[] {
  const read = (name: string): string => {
    const path = resolveInside(root, name);
    return (path && readSourceText(path)) || '';
  };
  const inYaml = read('.log4brains.yml').matchAll(/^[ \t-]*adrFolder:[ \t]*(?:"(.*)"|'(.*)'|([^#\n]*))/gm);
  const folders = [read('.adr-dir'), ...Array.from(inYaml, (match) => match[1] ?? match[2] ?? match[3] ?? '')];
  return folders.map((folder) => folder.trim()).filter(Boolean);
}

/** The ADR folders of a repository; or `path` itself, when it is a file or a folder within one. */
export async function findAdrFolders(path: string, isProjectRoot: boolean, skip: Skip): Promise<string[]> {
  if (!isFolder(path)) return [path];
  const configured = configuredFolders(path).flatMap((folder) => {
    const real = resolveInside(path, folder);
    if (real && isFolder(real)) return [real];
    skip(folder, 'a configured folder that is missing or outside the project');
    return [];
  });
  if (configured.length > 0) return unique(configured);
  if (!isProjectRoot && !existsSync(join(path, '.git'))) return [path];
  const search = { ...OPTIONS, ...FOLDERS_ONLY, cwd: path };
  return (await globby(`**/${FOLDER_NAMES}`, search)).sort();
}

/** The documents in a folder, in order. Anything else that could be an ADR is reported. */
export async function listDocuments(folder: string, skip: Skip): Promise<string[]> {
  if (!isFolder(folder)) return [folder];
  const search = { ...OPTIONS, cwd: folder, onlyFiles: false, ignore: ['**/node_modules/**'] };
  const entries = await globby('**/*.{md,mdx,markdown,adoc,asciidoc,rst,txt,org}', { ...search, objectMode: true });
  return entries
    .flatMap(({ name, path, dirent }) => {
      if (dirent.isSymbolicLink()) skip(name, 'a symbolic link');
      else if (!/\.(?:mdx?|markdown)$/i.test(name)) skip(name, 'not markdown');
      else if (dirent.isFile()) return [path];
      return [];
    })
    .sort();
}
