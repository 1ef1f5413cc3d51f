import { existsSync, statSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import type { Drift } from '../../code/index.ts';
import { parseFrontMatter } from '../../markdown/index.ts';
import {
  isPersonal,
  listStoreFolder,
  type Project,
  projectPath,
  STORE_FOLDER,
  storeFileOf,
  storePath,
} from '../../project/index.ts';
import { redact, withoutPrivate } from '../../secrets/index.ts';
import { confine, joinParagraphs, MEBIBYTE, readText, relativePath, UserError, unique } from '../../util/index.ts';
import { citedIn, driftLine, toCitedCode, withDrift } from '../anchors/drift.ts';
import { mayHoldMemory } from './layout.ts';

export interface MemoryFile {
  path: string;
  /** A folder's text is its entries, one per line. */
  text: string;
  /** Where the rest starts, in characters. */
  nextOffset?: number;
  drift?: Drift[];
}

/** About 8,000 tokens. Claude Code warns of a tool result over 10,000. */
export const MAX_ANSWER_CHARS = 32_000;
const MAX_MEGABYTES = 64;

/** This machine's settings, backups of other programs' and the original CLI's data can all hold credentials. */
function isReadable(file: string): boolean {
  if (file === 'HANDOFF.md' || (isPersonal(file) && file.endsWith('.md'))) return true;
  const names = file.toLowerCase().split('/');
  const isPrivate = /^(?:gateway\.config\.json|state\.json|current\.md|memory\.db.*)$/.test(names[0] ?? '');
  return !isPrivate && names.every((name, depth) => mayHoldMemory(names.slice(0, depth).join('/'), name));
}

function contentOf(project: Project, file: string, given: string): string {
  const path = storePath(project, file);
  const stats = statSync(path);
  if (stats.isDirectory()) {
    const names = listStoreFolder(project, file)
      .filter(({ name }) => isReadable(posix.join(file, name)))
      .map((entry) => `${entry.name}${entry.isDirectory() ? '/' : ''}`);
    if (!file && existsSync(project.privateFolder)) names.push('local/');
    return unique(names).sort().join('\n');
  }
  const text = stats.isFile() && stats.size <= MAX_MEGABYTES * MEBIBYTE ? readText(path) : undefined;
  if (text !== undefined && !text.slice(0, 8000).includes('\0')) return text;
  throw new UserError(`${given} is not a text file of at most ${MAX_MEGABYTES} MB.`, 'Search the memory instead.');
}

/** Part of a file of the store, named from the store or, as answers show it, from the project's root. */
export async function readMemoryFile(project: Project, given: string, offset = 0): Promise<MemoryFile> {
  const name = given.trim().replaceAll('\\', '/');
  const fromRoot = resolve(project.root, name);
  const inStore = name.replace(new RegExp(`^(?:\\./)?\\${STORE_FOLDER}(?:/|$)`), '');
  const named = storeFileOf(project, fromRoot) ?? relativePath(project.store, confine(project.store, inStore));
  const path = storePath(project, named);
  if (!isReadable(named)) {
    throw new UserError(`${given} is not memory, and may hold credentials.`, 'Name a page, a record or a handoff.');
  }
  if (!existsSync(path)) throw new UserError(`The memory has no ${given}.`, 'Read "." to see what it has.');
  // The text is redacted before it is cut, because half a secret would not be recognised.
  const whole = redact(withoutPrivate(contentOf(project, named, given)));
  const text = whole.slice(offset, offset + MAX_ANSWER_CHARS).replace(/[\ud800-\udbff]$/, '');
  const end = offset + text.length;
  const file = { path: projectPath(project, path), text, nextOffset: end < whole.length ? end : undefined };
  if (!/(?<!TRANSCRIPT)\.md$/i.test(path)) return file;
  const [checked = file] = await withDrift(project, [[file, toCitedCode(citedIn(parseFrontMatter(whole).data), text)]]);
  return checked;
}

export function renderMemoryFile({ path, nextOffset, drift, ...file }: MemoryFile): string {
  const text = joinParagraphs([driftLine(drift, Infinity), file.text]);
  if (nextOffset === undefined) return text || `${path} has nothing more.`;
  return `${text}\n\n[Cut here. For the rest, call memory_read_file on ${path} with offset ${nextOffset}.]`;
}
