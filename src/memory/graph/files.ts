import { type Dirent, lstatSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createStoreFile, type Project, projectPath, storePath, writeStoreFile } from '../../project/index.ts';
import { encodeAsSaved, errorMessage, listFolder, MEBIBYTE, readBytes, readText } from '../../util/index.ts';
import { newId } from '../ids.ts';
import { type Damage, type GraphFile, type Item, parseGraphFile } from './format.ts';

export const ENTITIES = 'entities';
export const ENTITY_FILE = 'ENTITY.md';
/** This folder holds the relations that have no entity at either end. */
export const LOOSE_RELATIONS = `${ENTITIES}/relations`;
const MAX_FILE_BYTES = 16 * MEBIBYTE;
const MARKDOWN = /\.(?:md|markdown)$/i;

export interface StoredFile extends GraphFile {
  /** Relative to the store. */
  path: string;
  text: string;
  /** True for ENTITY.md. */
  isMain: boolean;
}

export interface Folder {
  /** Relative to the store. */
  path: string;
  /** ENTITY.md, unless it is missing or damaged. */
  main?: StoredFile;
  additions: StoredFile[];
}

/** Parsed files by their text, for the latest reading: a server rereads the graph at each call, and parses what changed. */
let lastParsed = new Map<string, GraphFile | Damage>();

/** The graph's folders, by name. A loose file counts as a folder's ENTITY.md. Links are never followed. */
export function readFolders(project: Project, { additions = true } = {}): Folder[] {
  const parsed = additions ? new Map<string, GraphFile | Damage>() : lastParsed;
  const skip = (path: string, cause: string): [] => {
    project.host.warn(`Skipped ${projectPath(project, join(project.store, path))}: ${cause}`);
    return [];
  };
  const read = (path: string, isMain: boolean): StoredFile[] => {
    try {
      const stats = lstatSync(join(project.store, path), { throwIfNoEntry: false });
      if (stats?.isSymbolicLink()) return skip(path, 'it is a symbolic link');
      if (stats && stats.size > MAX_FILE_BYTES) return skip(path, 'it is larger than 16 MiB');
      const text = stats?.isFile() ? readText(join(project.store, path)) : undefined;
      if (text === undefined) return [];
      const file = lastParsed.get(text) ?? parseGraphFile(text);
      parsed.set(text, file);
      return 'message' in file ? skip(path, `line ${file.line}: ${file.message}`) : [{ ...file, path, text, isMain }];
    } catch (error) {
      return skip(path, errorMessage(error));
    }
  };
  const readFolder = (entry: Dirent): Folder[] => {
    const path = `${ENTITIES}/${entry.name}`;
    if (!entry.isDirectory()) {
      const loose = MARKDOWN.test(path) || entry.isSymbolicLink() ? read(path, true) : [];
      return loose.map((main) => ({ path: path.replace(MARKDOWN, ''), main, additions: [] }));
    }
    try {
      const names = visible(listFolder(join(project.store, path))).flatMap(({ name }) =>
        MARKDOWN.test(name) ? name : [],
      );
      const mainName = names.find((name) => name.toLowerCase() === ENTITY_FILE.toLowerCase());
      const [main] = mainName ? read(`${path}/${mainName}`, true) : [];
      const others = additions || !main ? names.filter((name) => name !== mainName) : [];
      return [{ path, main, additions: others.flatMap((name) => read(`${path}/${name}`, false)) }];
    } catch (error) {
      return skip(path, errorMessage(error));
    }
  };
  const folders = visible(listFolder(storePath(project, ENTITIES))).flatMap(readFolder);
  lastParsed = parsed;
  return folders;
}

function visible(entries: Dirent[]): Dirent[] {
  return entries.filter(({ name }) => !name.startsWith('.')).sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function addFile(project: Project, folder: string, date: Date, title: string, text: string): void {
  while (!createStoreFile(project, `${folder}/${newId(date, title)}.md`, text));
}

export function removeFile(project: Project, { path }: StoredFile): void {
  const real = storePath(project, path);
  rmSync(real, { force: true });
  if (readdirSync(dirname(real)).length === 0) rmdirSync(dirname(real));
}

/** Removes items from a file and leaves its other lines. A file left empty is deleted, unless `stay` is set. */
export function removeItems(project: Project, file: StoredFile, items: Item<unknown>[], stay: boolean): void {
  if (items.length === 0) return;
  if (!stay && items.length === file.observations.length + file.relations.length) {
    removeFile(project, file);
    return;
  }
  const lines: (string | undefined)[] = file.text.split('\n');
  for (const { start, end } of items) lines.fill(undefined, start, end);
  const text = lines.filter((line) => line !== undefined).join('\n');
  const path = storePath(project, file.path);
  writeStoreFile(project, file.path, encodeAsSaved(projectPath(project, path), readBytes(path), `${text.trimEnd()}\n`));
}
