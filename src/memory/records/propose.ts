import type { Project } from '../../project/index.ts';
import { looksLikeCredential } from '../../secrets/index.ts';
import { UserError } from '../../util/index.ts';
import type { NewRecord } from './draft.ts';
import { INBOX_LIMIT, inboxSize, trimInbox } from './inbox.ts';
import { type EnrichedRecord, type SavedRecord, saveRecord, saveRecords } from './save.ts';

/** Puts derived records in the inbox, and returns those that are new there. */
export async function proposeRecords(
  project: Project,
  records: NewRecord[],
  { dryRun = false } = {},
): Promise<SavedRecord[]> {
  if (records.length === 0) return [];
  const proposals = records.map((record): NewRecord => ({ ...record, place: 'inbox' }));
  const saved = await saveRecords(project, proposals, { dryRun });
  const dropped = dryRun ? [] : trimInbox(project);
  return saved.filter(({ id, duplicate }) => !duplicate && !dropped.includes(id));
}

/** True when any part of a record looks like a password or a key. */
export function mayHoldCredential({ title, text, facts, questions, tags, files }: NewRecord): boolean {
  return looksLikeCredential([title, text, facts, questions, tags, files].flat().join('\n'));
}

/** Saves for an agent. No person has read the text, so one that may hold a credential waits in the inbox. */
export async function saveForAgent(project: Project, record: NewRecord): Promise<EnrichedRecord> {
  if (!mayHoldCredential(record)) return saveRecord(project, record);
  trimInbox(project, INBOX_LIMIT - 1);
  if (inboxSize(project) >= INBOX_LIMIT)
    throw new UserError(
      'This looks as if it holds a credential, and the inbox where it would wait is full.',
      'Save it without the credential, or ask the user to run "mixai memory review".',
    );
  const saved = await saveRecord(project, { ...record, place: 'inbox' });
  if (!saved.duplicate)
    project.host.warn(
      'This looks as if it holds a credential, so it is in the private inbox and not in git. Save it again without the credential, or tell the user to run "mixai memory review".',
    );
  return saved;
}
