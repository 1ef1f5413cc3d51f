import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { appendLines, OWNER_ONLY, replaceFile, unlessFailed } from '../util/index.ts';
import type { Project } from './project.ts';
import { listStoreFolder, readLocalFile, storePath, unlinkedLocalPath } from './store.ts';

const linesOf = (entries: object[]): string => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

/**
 * Adds JSON lines to a file under `local/`.
 * It never throws and never starts a store: bookkeeping must not cost an answer.
 */
export function appendJournal(project: Project, name: string, entries: object[]): void {
  const path = entries.length > 0 && unlinkedLocalPath(project, name);
  if (path) unlessFailed(() => appendLines(path, linesOf(entries)));
}

/** A journal's entries, without the lines that are damaged; none when it cannot be read. */
export function readJournal(project: Project, name: string): Record<string, unknown>[] {
  const lines = unlessFailed(() => readLocalFile(project, name))?.split('\n') ?? [];
  return lines.flatMap((line) => (line.startsWith('{') && unlessFailed(() => JSON.parse(line))) || []);
}

/** Replaces a journal in one step. What another process appends at that moment is lost. Never throws. */
export function rewriteJournal(project: Project, name: string, entries: object[]): void {
  const path = unlinkedLocalPath(project, name);
  if (path) unlessFailed(() => replaceFile(path, linesOf(entries), OWNER_ONLY, { flush: !name.startsWith('cache/') }));
}

export function removeJournal(project: Project, name: string): void {
  const path = unlinkedLocalPath(project, name);
  if (path) unlessFailed(() => rmSync(path));
}

export function journalBytes(project: Project, name: string): number {
  return unlessFailed(() => statSync(storePath(project, `local/${name}`)).size) ?? 0;
}

/** The journals in a folder under `local/`, the last changed first. */
export function listJournals(project: Project, folder: string): { name: string; changedAt: number }[] {
  return (unlessFailed(() => listStoreFolder(project, `local/${folder}`)) ?? [])
    .filter((entry) => entry.isFile() && entry.name.endsWith('.jsonl'))
    .map(({ name, parentPath }) => ({
      name,
      changedAt: unlessFailed(() => statSync(join(parentPath, name)).mtimeMs) ?? 0,
    }))
    .sort((a, b) => b.changedAt - a.changedAt);
}
