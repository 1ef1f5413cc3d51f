import { rmSync } from 'node:fs';
import { findAgent } from '../../agents/index.ts';
import { listStoreFolder, type Project, readStoreFile, storePath, unlinkedLocalPath } from '../../project/index.ts';
import { unlessFailed, unlessRefused } from '../../util/index.ts';
import { byDate } from '../catalog/catalog.ts';
import { slugify } from '../ids.ts';
import type { MemoryDocument } from '../store/document.ts';
import { parseDocument, type Summary } from '../store/document.ts';
import { ARCHIVE } from '../store/layout.ts';
import { type Draft, type NewRecord, toDraft, writeDraft } from './draft.ts';
import { readTombstones } from './tombstones.ts';
import { folderOf } from './types.ts';

const INBOX = 'local/inbox';

/** Nobody would review more proposals than this. What is dropped can still be found in its conversation. */
export const INBOX_LIMIT = 200;

/** The `by` of a proposal that is in the user's words. Any other names an agent. */
export const BY_USER = 'user';

const waitingFiles = (project: Project): string[] =>
  listStoreFolder(project, INBOX).flatMap(({ name }) => (name.endsWith('.md') ? `${INBOX}/${name}` : []));

export const inboxSize = (project: Project): number => waitingFiles(project).length;

/** Undefined for a damaged file, which the catalog reports. */
function documentAt(project: Project, file: string): MemoryDocument | undefined {
  return unlessFailed(() => parseDocument(file, readStoreFile(project, file) ?? ''));
}

/** The agent and the conversation that a `source` names, if it names one. */
export function conversationOf(source: string | undefined): { agent: string; session: string } | undefined {
  const [, name = '', session = ''] = /^([\w-]+):(.+)/.exec(source ?? '') ?? [];
  const agent = findAgent(name)?.name;
  return agent ? { agent, session } : undefined;
}

/** A handoff's id starts with its day, and goes on with words of its request. */
export const isHandoffId = (source: string | undefined): boolean => /^\d{4}-\d\d-\d\d-/.test(source ?? '');

/** False for a proposal that was imported, saved on purpose or edited. The inbox may hold its only copy. */
function isAsDerived({ source, fingerprints: [now, first] }: Summary): boolean {
  return now === first && (isHandoffId(source) || conversationOf(source) !== undefined);
}

/** Drops the oldest proposals, the agents' before the user's, until at most `limit` wait. Returns their ids. */
export function trimInbox(project: Project, limit = INBOX_LIMIT): string[] {
  const files = waitingFiles(project);
  if (files.length <= limit) return [];
  const dropped = files
    .flatMap((file) => documentAt(project, file)?.summary ?? [])
    .filter(isAsDerived)
    .sort((a, b) => Number(a.by === BY_USER) - Number(b.by === BY_USER) || byDate(a, b))
    .slice(0, files.length - limit);
  for (const { file } of dropped) rmSync(storePath(project, file), { force: true });
  return dropped.map(({ id }) => id);
}

/** Drops the proposals that were drawn from a conversation, but for those that have been edited. */
export function dropProposalsOf(project: Project, { agent, session }: { agent: string; session: string }): void {
  for (const file of waitingFiles(project)) {
    const { summary, data } = documentAt(project, file) ?? {};
    if (summary && isAsDerived(summary) && (data?.conversation ?? summary.source) === `${agent}:${session}`)
      unlessRefused(() => rmSync(storePath(project, file), { force: true }));
  }
}

/** Equal texts have the same slug in their file names, so this check need not open the catalog. */
function isSaved(project: Project, { type, shownTitle, fingerprint }: Draft): boolean {
  const slug = slugify(shownTitle);
  const hasWords = (file: string): boolean =>
    documentAt(project, file)?.summary.fingerprints.includes(fingerprint) ?? false;
  const folders = [INBOX, ...['', 'local/', `${ARCHIVE}/`].map((place) => place + folderOf(type))];
  return folders.some((folder) =>
    listStoreFolder(project, folder).some(({ name }) => name.includes(slug) && hasWords(`${folder}/${name}`)),
  );
}

/** Saves captures without a lock, for a hook, which must not wait. The caller keeps two processes from saving the same. */
export function addToInbox(project: Project, inputs: NewRecord[]): void {
  if (!unlinkedLocalPath(project, 'inbox')) return;
  const tombstones = readTombstones(project);
  for (const input of inputs) {
    const draft = toDraft(project, { ...input, place: 'inbox' }, project.host.now());
    if (!tombstones.has(draft.fingerprint) && !isSaved(project, draft)) writeDraft(project, draft, false);
  }
  trimInbox(project);
}
