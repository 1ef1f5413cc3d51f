import { estimateTokens } from '../../ledger/index.ts';
import type { Project } from '../../project/index.ts';
import { redact } from '../../secrets/index.ts';
import { bulletList, clip, joinParagraphs, UserError, unique } from '../../util/index.ts';
import { checkRecords, driftLine } from '../anchors/drift.ts';
import type { Catalog, Entry } from '../catalog/catalog.ts';
import { withCatalog } from '../catalog/open.ts';
import { selectEntry } from '../catalog/select.ts';
import { findPassage } from '../catalog/transcripts.ts';
import { conflictLine, rivalsOf } from '../conflicts/marks.ts';
import { countAccesses } from '../retention/score.ts';
import { marksOf, tokensOf } from '../search/hit.ts';
import { type MemoryDocument, readDocument } from '../store/document.ts';
import { splitPassages } from '../store/passages.ts';
import { MAX_ANSWER_CHARS } from '../store/read-file.ts';
import { opensWithTitle, textOfRecord } from './format.ts';
import { findMentions, type Mentions } from './mentions.ts';
import { type MemoryRecord, toRecord } from './read.ts';

export interface ShownRecord extends MemoryRecord {
  tokens: number;
  mentions: Mentions;
}

export function toShown(project: Project, catalog: Catalog, document: MemoryDocument): ShownRecord {
  const mentions = findMentions(textOfRecord(document));
  return { ...toRecord(project, catalog, document), tokens: tokensOf(document), mentions };
}

/** A transcript can be far too long to print, so it is shown a passage at a time. */
function showPassage(project: Project, catalog: Catalog, transcript: Entry, number: number): ShownRecord {
  const { id, title } = transcript.summary;
  const { entry, passage, count } = findPassage(catalog, transcript, number);
  const document = entry && readDocument(project, entry.source);
  const found = document && splitPassages(document)[passage];
  if (!found) throw new UserError(`${id} has no passage ${number}.`, `Give a number from 1 to ${count}.`);
  return {
    ...toShown(project, catalog, { ...document, body: found.text }),
    id: `${id}#${number}`,
    title: `${title}, passage ${number} of ${count}${found.heading && `: ${found.heading}`}`,
    tokens: estimateTokens(found.text),
  };
}

/** Returns the full text of records, or of anything else that search found. Each counts as an access. */
export function showRecords(project: Project, selectors: string[]): Promise<ShownRecord[]> {
  const shown = withCatalog(project, (catalog) =>
    selectors.map((selector) => {
      const [, transcript, number = 1] = /^(.*TRANSCRIPT)#(\d+)$/i.exec(selector) ?? [];
      const entry = selectEntry(catalog, transcript ?? selector);
      if (entry.summary.kind === 'transcript') return showPassage(project, catalog, entry, Number(number));
      const conflicts = rivalsOf(project, catalog, entry.summary);
      return { ...toShown(project, catalog, readDocument(project, entry.source)), conflicts };
    }),
  );
  countAccesses(project, unique(shown.map(({ id }) => id)));
  return checkRecords(project, shown);
}

/** The records within the size of one answer to a model. The longest are cut, and say how to get the rest. */
export function clipRecords(records: ShownRecord[]): ShownRecord[] {
  let share = MAX_ANSWER_CHARS;
  let left = MAX_ANSWER_CHARS;
  const lengths = records.map(({ body }) => body.length).sort((a, b) => a - b);
  for (const [index, length] of lengths.entries()) {
    share = Math.floor(left / (records.length - index));
    if (length > share) break;
    left -= length;
  }
  return records.map((record) => {
    if (record.body.length <= share) return record;
    const body = `${clip(redact(record.body), share)}\n\n[Cut here. Read ${record.path} with memory_read_file.]`;
    return { ...record, body };
  });
}

export function renderRecord(record: ShownRecord): string {
  const { title, body, facts, type, date, by, importance } = record;
  const hasTitle = opensWithTitle(body.replace(/^\s*#* */, ''), title);
  const about = [type, date?.slice(0, 10), by && `by ${by}`, `importance ${importance}`, ...marksOf(record)];
  const { applies = [], except = [], forbid = [] } = record.rule ?? {};
  const lists = {
    'Applies to': applies,
    Except: except,
    Forbids: forbid,
    Answers: record.questions ?? [],
    Files: record.files,
    Tags: record.tags,
    Supersedes: record.supersedes,
    Source: [record.source],
  };
  const details = Object.entries(lists).flatMap(([label, items]) => (items[0] ? `${label}: ${items.join(', ')}` : []));
  return joinParagraphs([
    [record.path, about.filter(Boolean).join(', '), ...details].join('\n'),
    conflictLine(record.conflicts),
    driftLine(record.drift, Infinity),
    !hasTitle && `# ${title}`,
    body,
    bulletList(facts),
  ]);
}
