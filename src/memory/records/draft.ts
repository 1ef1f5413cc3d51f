import { createStoreFile, PERSONAL, type Project } from '../../project/index.ts';
import { scrub } from '../../secrets/index.ts';
import { UserError } from '../../util/index.ts';
import { unanchored } from '../anchors/unanchored.ts';
import { newId } from '../ids.ts';
import type { Rule } from '../rules/rule.ts';
import { cleanFiles, cleanLine, cleanList, cleanRule, cleanText } from './fields.ts';
import { fingerprintOf, formatRecord, joinTitle, splitTitle } from './format.ts';
import { checkImportance, checkType, folderOf, RECORD_TYPES } from './types.ts';

export interface NewRecord extends Partial<Rule> {
  text: string;
  /** `note` by default, or `constraint` for a rule. */
  type?: string;
  title?: string;
  files?: string[];
  /** Anchors to the current state of the code that the record cites. */
  anchors?: string[];
  /** The values that it quotes from that code. */
  quotes?: string[];
  facts?: string[];
  /** The questions that it answers, by which search finds it too. */
  questions?: string[];
  tags?: string[];
  /** Importance runs from 1 to 10. By default the type decides. */
  importance?: number;
  /** Ids, or unique starts or ends of ids. */
  supersedes?: string | string[];
  /** `superseded`, `deprecated`, `rejected` and `archived` withdraw a record that has no successor. */
  status?: string;
  by?: string;
  /** The handoff's id, or an importer's key. A record with a source is not saved again once edited or forgotten. */
  source?: string;
  /** `AGENT:SESSION`, for a record that came from a conversation by way of a handoff. */
  conversation?: string;
  date?: Date;
  /** `local` keeps it on this machine, `inbox` until it is reviewed, and `personal` for every project of this user. */
  place?: 'shared' | 'local' | 'inbox' | 'personal';
}

/** A new record, checked and redacted. */
export interface Draft extends NewRecord {
  type: string;
  facts: string[];
  rule: Rule;
  supersedes: string[];
  date: Date;
  /** The title that a reader will see, given or not. */
  shownTitle: string;
  fingerprint: string;
  folder: string;
}

/** Scrubs a record that mixai derived from a conversation, since nobody wrote those words to be saved. */
function scrubbedIfDerived(project: Project, input: NewRecord): NewRecord {
  if (input.place !== 'inbox' || !input.source) return input;
  const clean = (text: string): string => scrub(project, text);
  const { text, title, facts } = input;
  return { ...input, text: clean(text), title: title && clean(title), facts: facts?.map(clean) };
}

export function toDraft(project: Project, given: NewRecord, now: Date): Draft {
  const input = scrubbedIfDerived(project, given);
  const text = cleanText(project, input.text);
  const title = cleanLine(project, input.title);
  if (!text && !title) throw new UserError('There is no text to save.', 'Give the text, or pipe it in.');
  if (input.importance !== undefined) checkImportance(input.importance);
  const rule = cleanRule(project, input);
  const isRule = rule.applies.length + rule.forbid.length > 0;
  if (rule.except.length > 0 && !isRule)
    throw new UserError('There is an exception, but no rule.', 'Say where the record applies, or what it forbids.');
  const isPersonal = input.place === 'personal';
  if (isPersonal && input.files?.length)
    throw new UserError(
      'A personal record holds in every project, so it cites no file.',
      'Leave out --file, or use --local.',
    );
  const type = checkType(input.type ?? (isRule ? 'constraint' : isPersonal ? 'preference' : 'note'), RECORD_TYPES);
  const facts = cleanList(project, input.facts);
  const { content, titleKey } = joinTitle(text, title);
  const asRead = splitTitle(content, titleKey);
  const folders = {
    shared: folderOf(type),
    local: `local/${folderOf(type)}`,
    inbox: 'local/inbox',
    personal: `${PERSONAL}/${folderOf(type)}`,
  };
  return {
    ...input,
    text,
    title,
    type,
    facts,
    rule,
    supersedes: [input.supersedes ?? []].flat(),
    date: input.date ?? now,
    shownTitle: asRead.title,
    fingerprint: fingerprintOf({ ...asRead, facts }),
    folder: folders[input.place ?? 'shared'],
  };
}

export function formatDraft(project: Project, draft: Draft): string {
  const fields = {
    type: draft.type,
    // Milliseconds keep the order of records that an agent saves in a burst.
    date: draft.date.toISOString().replace('.000Z', 'Z'),
    by: cleanLine(project, draft.by),
    source: cleanLine(project, draft.source),
    conversation: cleanLine(project, draft.conversation),
    origin: draft.source ? draft.fingerprint : undefined,
    status: cleanLine(project, draft.status),
    supersedes: draft.supersedes.length === 1 ? draft.supersedes[0] : draft.supersedes,
    importance: draft.importance,
    tags: cleanList(project, draft.tags),
    ...draft.rule,
    files: unanchored(cleanFiles(project, draft.files), draft.anchors ?? []),
    anchors: draft.anchors,
    quotes: draft.quotes,
    facts: draft.facts,
    questions: cleanList(project, draft.questions),
  };
  return formatRecord(fields, draft.text, draft.title);
}

/** Returns the new file, relative to the store, and its text. */
export function writeDraft(project: Project, draft: Draft, dryRun: boolean): [file: string, text: string] {
  const text = formatDraft(project, draft);
  for (;;) {
    const file = `${draft.folder}/${newId(draft.date, draft.shownTitle)}.md`;
    if (dryRun || createStoreFile(project, file, text)) return [file, text];
  }
}
