import { errorMessage, isMissing, type Project } from '../../project/index.ts';
import { countLines, DamagedFile, type MemoryDocument, readDocument, type Summary } from '../store/document.ts';
import { isSideFile } from '../store/layout.ts';
import { splitPassages } from '../store/passages.ts';
import type { Source } from '../store/scan.ts';
import { PostingsBuilder, type WeightedText } from './postings.ts';

/** What a segment knows of one source. */
export interface Row {
  file: string;
  /** Missing for the first. */
  slice?: number;
  stamp: number;
  /** The number of distinct terms in each passage; no passages for an empty or damaged file. */
  lengths: number[];
  /** A transcript's only: the line breaks in the slice, from which a passage's line in the whole transcript follows. */
  lines?: number;
  /** Kept outside the summary, which a search parses only for likely hits. */
  supersedes?: string[];
  problem?: string;
}

/** A stamp that no file has, so the row is read again next time. */
const UNSETTLED = 0;

/** Raise this whenever the same files would give other parts, so that older caches are left unread. */
export const INDEX_VERSION = 7;

/** A segment is stored as numbered parts, so that a search reads only the terms that it asks for. */
export type ReadPart = (index: number) => Buffer;

const ROWS_PART = 0;
const SUMMARIES_PART = 1;
const SUMMARY_ENDS_PART = 2;
const VOCABULARY_PART = 3;
const FIRST_BUCKET = 4;
const BUCKETS = 128;
/** A word of a title, heading or tag counts as this many in the text. */
const TITLE_WEIGHT = 2;

function bucketOf(term: string): number {
  let hash = 0;
  for (let index = 0; index < term.length; index++) hash = (Math.imul(hash, 31) + term.charCodeAt(index)) >>> 0;
  return hash % BUCKETS;
}

/** The index of some files. It never changes: a file that does is indexed again in a newer segment. */
export class Segment {
  readonly rows: Row[];
  /** Decoded one at a time: a search needs few of them. */
  private readonly summaries: Buffer;
  private readonly summaryEnds: number[];
  /** Kept here because a segment outlives the catalog, which each change to the store replaces. */
  private readonly decoded: (Summary | undefined)[];

  constructor(private readonly readPart: ReadPart) {
    this.rows = JSON.parse(readPart(ROWS_PART).toString()) as Row[];
    this.summaryEnds = JSON.parse(readPart(SUMMARY_ENDS_PART).toString()) as number[];
    this.summaries = readPart(SUMMARIES_PART);
    this.decoded = new Array(this.rows.length);
  }

  summaryOf(row: number): Summary {
    this.decoded[row] ??= JSON.parse(
      this.summaries.toString('utf8', this.summaryEnds[row - 1] ?? 0, this.summaryEnds[row]),
    ) as Summary;
    return this.decoded[row];
  }

  /** Where a term occurs, as passage, count, passage, count… Passages are numbered in row order. */
  postings(term: string): number[] {
    const bucket = this.readPart(FIRST_BUCKET + bucketOf(term)).toString();
    const start = bucket.indexOf(`\n${term}\t`);
    if (start < 0) return [];
    return JSON.parse(`[${bucket.slice(start + term.length + 2, bucket.indexOf('\n', start + 1))}]`) as number[];
  }

  vocabulary(): string[] {
    return this.readPart(VOCABULARY_PART).toString().split('\n');
  }
}

/** For each passage, the texts that it is found by. */
function searchableTexts(document: MemoryDocument): WeightedText[][] {
  const { summary, titled, title, facts, body } = document;
  const uncited = summary.files.filter((file) => !body.includes(file));
  return splitPassages(document).map(({ heading, text }, index): WeightedText[] => [
    [text, 1],
    // A transcript's headings only say who speaks.
    [heading, summary.kind === 'transcript' ? 1 : TITLE_WEIGHT],
    [titled ? title : '', index === 0 ? TITLE_WEIGHT : 1],
    [index === 0 ? summary.tags.join(' ') : '', TITLE_WEIGHT],
    [index === 0 ? [...facts, ...uncited].join(' ') : '', 1],
  ]);
}

/** File times are coarse: a file that changed this recently could change again and keep its stamp. */
function isSettled({ changedAt }: Source): boolean {
  const tickMs = changedAt % 1000 === 0 ? 2000 : 20;
  return Math.abs(Date.now() - changedAt) > tickMs;
}

/** An empty file, or one of the graph's that holds only relations or its date. */
function saysNothing({ summary, titled, title, body, facts }: MemoryDocument): boolean {
  if (summary.kind === 'entity' && isSideFile(summary)) return !body || title === 'Relations';
  return !titled && !body && facts.length === 0;
}

function readRow(project: Project, source: Source): { row: Row; document?: MemoryDocument } {
  const row: Row = {
    file: source.file,
    slice: source.slice || undefined,
    stamp: isSettled(source) ? source.stamp : UNSETTLED,
    lengths: [],
  };
  try {
    const document = readDocument(project, source);
    if (saysNothing(document)) return { row };
    // A proposal replaces nothing until it is accepted.
    if (document.summary.supersedes.length > 0 && document.summary.place !== 'inbox')
      row.supersedes = document.summary.supersedes;
    if (document.summary.kind === 'transcript') row.lines = countLines(document.body);
    return { row, document };
  } catch (error) {
    if (!(error instanceof DamagedFile)) row.stamp = UNSETTLED;
    if (!isMissing(error)) row.problem = errorMessage(error);
    return { row };
  }
}

/** Reads and indexes the sources, and returns the segment's parts. A builder that is used again has fewer words to learn. */
export function buildParts(project: Project, sources: Source[], builder = new PostingsBuilder()): string[] {
  const summaries: string[] = [];
  const rows = sources.map((source) => {
    const { row, document } = readRow(project, source);
    summaries.push(document ? JSON.stringify(document.summary) : '');
    if (document) row.lengths = searchableTexts(document).map((texts) => builder.add(texts));
    return row;
  });
  const buckets = new Array<string>(BUCKETS).fill('\n');
  const postings = builder.take();
  for (const [term, list] of postings) buckets[bucketOf(term)] += `${term}\t${list}\n`;
  let end = 0;
  const summaryEnds = summaries.map((summary) => (end += Buffer.byteLength(summary)));
  return [
    JSON.stringify(rows),
    summaries.join(''),
    JSON.stringify(summaryEnds),
    postings.map(([term]) => term).join('\n'),
    ...buckets,
  ];
}
