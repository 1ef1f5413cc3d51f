import { join } from 'node:path';
import type { Catalog } from '../memory/index.ts';
import { type Project, projectPath, rememberRoot } from '../project/index.ts';
import { readMachineSettings } from '../settings/index.ts';
import { appendLines, plural, readText, shortHash, unlessRefused } from '../util/index.ts';
import { Past } from './catalog.ts';
import { KeptCopies } from './copies.ts';
import { keepConversations } from './keep.ts';

const TOLD_FILE = 'told';
const MAX_TOLD_AT_ONCE = 5;

/** Shows each message once on this machine, since every search would meet the same damaged transcript. */
function tellOnce(project: Project, folder: string | undefined, messages: string[]): void {
  if (messages.length === 0) return;
  const path = folder && join(folder, TOLD_FILE);
  const told = new Set(path ? readText(path)?.split('\n') : []);
  // A server's warnings go to a model, so a person gets them separately. Numbers are ignored, as they keep changing.
  const markOf = (message: string): string =>
    shortHash(`${project.host.isLongRunning === true}${message.replace(/ \d+/g, '')}`, 12);
  const fresh = new Map(messages.map((message) => [markOf(message), message]));
  const untold = [...fresh].filter(([mark]) => !told.has(mark));
  const shown = untold.slice(0, MAX_TOLD_AT_ONCE);
  for (const [, message] of shown) project.host.warn(message);
  if (untold.length > shown.length)
    project.host.warn(`Later searches will give ${plural(untold.length - shown.length, 'more warning')} of this kind.`);
  if (path && shown.length > 0) unlessRefused(() => appendLines(path, shown.map(([mark]) => `${mark}\n`).join('')));
}

function keptNotice(project: Project, folder: string): string {
  return `A redacted copy of this project's conversations is now kept in ${projectPath(project, folder)}/, so that they stay searchable when an agent deletes its own. It never enters git. To stop that and remove the copy: mixai config set keep.history false`;
}

/** The project's history as it was last kept. Undefined when history is turned off, which also removes the copy. */
export async function openPast(
  project: Project,
  limits = readMachineSettings(project).keep,
): Promise<Past | undefined> {
  const past = new Past(project);
  if (limits.history) await past.findNotes();
  else past.copies.clear();
  return limits.history ? past : undefined;
}

/**
 * Reads what is new, and asks the index. With `seconds`, it stops reading in about that time, and says what is left.
 * Undefined when history is turned off.
 */
export async function askPast<T>(
  project: Project,
  question: (catalog: Catalog, past: Past) => T,
  seconds = Infinity,
): Promise<T | undefined> {
  const messages: string[] = [];
  const host = { ...project.host, warn: (message: string): void => void messages.push(message) };
  const limits = readMachineSettings(project).keep;
  const past = await openPast({ ...project, host }, limits);
  if (!past) return undefined;
  past.deadline = performance.now() + seconds * 1000;
  const { copies } = past;
  const waiting = new Set(await keepConversations(past, limits));
  const keys = past.sources().map(({ file }) => file);
  if (keys.length > 0 || messages.length > 0) copies.start();
  const [{ entries, damaged }, answer] = past.ask((catalog) => [catalog, question(catalog, past)] as const);
  for (const { file, problem } of damaged) host.warn(`Skipped ${past.pathOf(file)}: ${problem}`);
  const hasCopies = keys.some((key) => !past.isNote(key) && !copies.unsaved.has(key));
  if (copies.folder && hasCopies) {
    messages.unshift(keptNotice(project, copies.folder));
    rememberRoot(project);
  }
  tellOnce(project, copies.folder, messages);
  const indexed = new Set([...entries.map(({ row }) => row), ...damaged].map(({ file }) => file));
  for (const key of keys) if (!indexed.has(key)) waiting.add(key);
  if (waiting.size > 0)
    project.host.warn(
      `Not yet indexed: up to ${plural(waiting.size, 'conversation')}, the oldest or the largest. Each search reads more, and "mixai search" in a terminal reads all.`,
    );
  return answer;
}

/** Where the copies are, as answers show it. Undefined when there are none. */
export function keptFolder(project: Project): string | undefined {
  const copies = new KeptCopies(project);
  return copies.folder && copies.list().length > 0 ? projectPath(project, copies.folder) : undefined;
}
