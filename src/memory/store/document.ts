import { readFileSync } from 'node:fs';
import { dateField, type FrontMatter, listField, parseFrontMatter, textField } from '../../markdown/index.ts';
import { listedPath, type Project } from '../../project/index.ts';
import { withoutPrivate } from '../../secrets/index.ts';
import { decodeText, isUnicode, MEBIBYTE, normalizeNewlines, oneLine, readRange, unique } from '../../util/index.ts';
import { fingerprintOf, splitTitle, statementOf, type TitledText, textOfRecord } from '../records/format.ts';
import { citedFiles, tidyPath } from '../records/mentions.ts';
import { defaultImportance, matchType, RECORD_TYPES } from '../records/types.ts';
import { type Rule, ruleIn } from '../rules/rule.ts';
import { type Location, locate } from './layout.ts';
import { SLICE_BYTES, type Source } from './scan.ts';

const MAX_FILE_BYTES = 16 * MEBIBYTE;
/** How far past its end a slice is read, to complete its last line. */
const LINE_REACH_BYTES = 4096;

/** What is known of a file without its text. The catalog keeps one for each. */
export interface Summary extends Location {
  /** Relative to the store, with `/`. */
  file: string;
  /** A record's type, or the kind of any other file. */
  type: string;
  title: string;
  date?: string;
  by?: string;
  source?: string;
  status?: string;
  importance: number;
  tags: string[];
  /** The files of the front matter, then those that the text cites. */
  files: string[];
  /** The anchors as written, with their hashes. Left out when there are none. */
  anchors?: string[];
  supersedes: string[];
  /** The ids of records that only seem to contradict this one. */
  holdsWith?: string[];
  rule?: Rule;
  /** What a record states, where that is more than its title. */
  statement?: string;
  /** The questions that a record answers, by which it is also found. */
  questions?: string[];
  /** The fingerprint of the current text and, if the record came from a source, of the original text. */
  fingerprints: string[];
}

export interface MemoryDocument extends TitledText {
  summary: Summary;
  facts: string[];
  data: FrontMatter;
  /** The line of the file, or of the slice, on which the body starts. */
  bodyLine: number;
  /** True when the file is not valid Unicode, so that only part of it could be read. */
  hasLostBytes?: boolean;
}

/** The error for a file whose content is invalid. Unlike a read error, it persists until the file changes. */
export class DamagedFile extends Error {}

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

function typeOf({ kind, folder }: Location, data: FrontMatter): string {
  if (kind !== 'record') return kind;
  return matchType(textField(data, 'type') ?? '', RECORD_TYPES) ?? (folder === 'decisions' ? 'decision' : 'note');
}

/** The date is never the file's own time, which differs in every clone. */
function dateOf({ id }: Location, data: FrontMatter): string | undefined {
  const date = dateField(data, 'date') ?? dateField({ date: /^\d{4}-\d\d-\d\d/.exec(id)?.[0] }, 'date');
  return date?.toISOString();
}

/** A list of sentences. One that stands alone is not split at its commas. */
function sentencesIn(data: FrontMatter, key: string): string[] {
  const only = textField(data, key);
  return (only ? [only] : listField(data, key)).map(oneLine);
}

function summarize(file: string, data: FrontMatter, parts: TitledText, facts: string[]): Summary {
  const { title, body } = parts;
  const location = locate(file);
  const type = typeOf(location, data);
  const importance = Math.round(Number(textField(data, 'importance')));
  const pinned = /^(?:true|yes)$/i.test(textField(data, 'pinned') ?? '') ? ['pinned'] : [];
  const anchors = listField(data, 'anchors');
  const listed = [...listField(data, 'files'), ...anchors.map((item) => item.replace(/@[\da-f]{8}$/i, ''))];
  const isTranscript = location.kind === 'transcript';
  const cited = isTranscript ? [] : citedFiles(textOfRecord({ title, body, facts }));
  const isRecord = location.kind === 'record';
  const holdsWith = listField(data, 'holds_with');
  const questions = sentencesIn(data, 'questions');
  const statement = isRecord ? statementOf(parts, facts) : title;
  return {
    id: location.id,
    kind: location.kind,
    place: location.place,
    folder: location.folder,
    file,
    type,
    title: title || location.id,
    date: dateOf(location, data),
    by: textField(data, 'by'),
    source: textField(data, 'source'),
    status: textField(data, 'status')?.toLowerCase(),
    importance: Number.isNaN(importance) ? defaultImportance(type) : Math.min(10, Math.max(1, importance)),
    tags: unique([...listField(data, 'tags'), ...pinned]),
    files: unique([...listed.map(tidyPath), ...cited]),
    anchors: anchors.length > 0 ? anchors : undefined,
    supersedes: isRecord ? listField(data, 'supersedes') : [],
    holdsWith: holdsWith.length > 0 ? holdsWith : undefined,
    rule: isRecord ? ruleIn(data) : undefined,
    statement: statement === title ? undefined : statement,
    questions: questions.length > 0 ? questions : undefined,
    fingerprints: isTranscript ? [] : [fingerprintOf({ title, body, facts }), ...listField(data, 'origin')],
  };
}

/** Throws `DamagedFile`, naming the line. */
export function parseDocument(file: string, text: string, known?: Summary): MemoryDocument {
  // UTF-16 without a byte order mark has a NUL beside each letter.
  if (/^.?\0.\0/s.test(text)) throw new DamagedFile('it is not text; save it as UTF-8');
  const { data, body: content, bodyLine, problem } = parseFrontMatter(text);
  if (problem) throw new DamagedFile(`line ${problem.line}: ${problem.message}`);
  const parts = splitTitle(content, textField(data, 'title'));
  const facts = sentencesIn(data, 'facts');
  const before = content.slice(0, content.trimEnd().length - parts.body.length);
  const summary = known ?? summarize(file, data, parts, facts);
  return { ...parts, summary, facts, data, bodyLine: bodyLine + countLines(before) };
}

/** The whole lines that start in one slice of a file. */
function readSlice(path: string, slice: number): string {
  const bytes = readRange(path, slice * SLICE_BYTES, SLICE_BYTES + LINE_REACH_BYTES);
  if (slice === 0 && bytes.length <= SLICE_BYTES) return decodeText(bytes);
  const nextLine = (from: number): number => from + bytes.subarray(from, from + LINE_REACH_BYTES).indexOf(10) + 1;
  return bytes.toString('utf8', slice === 0 ? 0 : nextLine(0), nextLine(SLICE_BYTES));
}

function readTranscript(path: string, { file, slice }: Source): MemoryDocument {
  const body = normalizeNewlines(readSlice(path, slice));
  const parts = { title: `Transcript of ${file.split('/').at(-2)}`, titled: false, body };
  return { ...parts, summary: summarize(file, {}, parts, []), facts: [], data: {}, bodyLine: 1 };
}

/** Reads a file that the scan found, and so is no link. A `known` summary is not made again. */
export function readDocument(project: Project, source: Source, known?: Summary): MemoryDocument {
  const path = listedPath(project, source.file);
  if (locate(source.file).kind === 'transcript') return readTranscript(path, source);
  if (source.bytes > MAX_FILE_BYTES) throw new DamagedFile('it is larger than 16 MiB');
  const bytes = readFileSync(path);
  const text = decodeText(bytes);
  return { ...parseDocument(source.file, withoutPrivate(text), known), hasLostBytes: !isUnicode(bytes, text) };
}
