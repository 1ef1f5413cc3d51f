import type { Project } from '../../project/index.ts';
import { errorMessage, isMissing, lazy } from '../../util/index.ts';
import { ownPassages } from '../store/boilerplate.ts';
import { countLines, DamagedFile, type MemoryDocument, readDocument, type Summary } from '../store/document.ts';
import { isSideFile } from '../store/layout.ts';
import type { Source } from '../store/scan.ts';
import type { PartKey } from './part-files.ts';
import { indexPassages } from './text-index.ts';

/** What a segment knows of one source. */
export interface Row {
  file: string;
  /** The first slice has no number. */
  slice?: number;
  stamp: number;
  /** The number of distinct terms in each passage; no passages for an empty or damaged file. */
  lengths: number[];
  /** The number of line breaks in a transcript's slice. It places the lines of later slices. */
  lines?: number;
  /** This is kept outside the summary, which a search parses only for likely hits. */
  supersedes?: string[];
  /** True when the record has a rule, so that a hook finds rules without parsing every summary. */
  hasRule?: true;
  problem?: string;
  /** The file is not valid Unicode, so only part of it could be read. */
  hasLostBytes?: true;
}

/** A stamp that no file has, so the row is read again next time. */
const UNSETTLED = 0;

/** Raise this whenever the same files would give other parts, so that older caches are left unread. */
export const INDEX_VERSION = 12;

/** A segment is stored as these numbered parts, and as one more for each term. */
const ROWS_PART = 0;
const SUMMARIES_PART = 1;
const SUMMARY_ENDS_PART = 2;
const VOCABULARY_PART = 3;

const FEW_PASSAGES = 16;

/** The index of some files. It is immutable: a file that changes is indexed again in a newer segment. */
export class Segment {
  readonly rows: Row[];
  /** Summaries are decoded one at a time, since a search needs few of them. */
  private readonly summaries: Buffer;
  private readonly summaryEnds: number[];
  /** Decoded summaries are kept here, because a segment outlives the catalog, which is rebuilt on each change. */
  private readonly decoded: (Summary | undefined)[];
  /** Each change to the store leaves a small segment. Reading its terms once is quicker than one lookup per term. */
  private readonly fewTerms = lazy(() =>
    this.rows.length <= FEW_PASSAGES && this.rows.flatMap(({ lengths }) => lengths).length <= FEW_PASSAGES
      ? new Set(this.vocabulary())
      : undefined,
  );

  constructor(private readonly readPart: (key: PartKey) => Buffer) {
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

  /** The passages that have the term, and how often each has it. They are numbered in the order of the rows. */
  postings(term: string): [passages: number[], counts: number[]] {
    if (this.fewTerms()?.has(term) === false) return [[], []];
    return JSON.parse(this.readPart(term).toString() || '[[],[]]') as [number[], number[]];
  }

  vocabulary(): string[] {
    return this.readPart(VOCABULARY_PART).toString().split('\n');
  }
}

/** For each passage, the text that it is found by. A word of a title, heading or tag is given twice, to count double. */
function searchableTexts(document: MemoryDocument): string[] {
  const { summary, titled, title, facts, body } = document;
  const { kind, tags, files, questions = [] } = summary;
  const named = titled ? title : '';
  const inFirstOnly = [
    named,
    ...tags,
    ...tags,
    ...facts,
    ...questions,
    ...files.filter((file) => !body.includes(file)),
  ];
  const passages = ownPassages(document);
  const first = passages.find(Boolean);
  return passages.map((passage) => {
    if (!passage) return '';
    const { heading, text } = passage;
    // A transcript's headings only say who speaks.
    return [text, heading, kind === 'transcript' ? '' : heading, named, ...(passage === first ? inFirstOnly : [])].join(
      '\n',
    );
  });
}

/** File times are coarse: a file that changed this recently could change again and keep its stamp. */
function isSettled({ changedAt }: Source): boolean {
  const tickMs = changedAt % 1000 === 0 ? 2000 : 20;
  return Math.abs(Date.now() - changedAt) > tickMs;
}

/** True for an empty file, or a graph file that holds only relations or a date. */
function hasNoContent({ summary, titled, title, body, facts }: MemoryDocument): boolean {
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
    if (document.hasLostBytes) row.hasLostBytes = true;
    if (hasNoContent(document)) return { row };
    // A proposal replaces nothing until it is accepted, nor another worktree's record until it is merged.
    if (document.summary.supersedes.length > 0 && !['inbox', 'worktree'].includes(document.summary.place))
      row.supersedes = document.summary.supersedes;
    if (document.summary.rule) row.hasRule = true;
    if (document.summary.kind === 'transcript') row.lines = countLines(document.body);
    return { row, document };
  } catch (error) {
    if (!(error instanceof DamagedFile)) row.stamp = UNSETTLED;
    if (!isMissing(error)) row.problem = errorMessage(error);
    return { row };
  }
}

/** A source as it is indexed: the text that each of its passages is found by. */
export interface IndexedSource {
  row: Row;
  summary?: Summary;
  texts: string[];
}

export function readStoreSource(project: Project, source: Source): IndexedSource {
  const { row, document } = readRow(project, source);
  return { row, summary: document?.summary, texts: document ? searchableTexts(document) : [] };
}

/** Indexes the sources, and returns what is stored of the segment. */
export function buildSegment(read: IndexedSource[]): { parts: string[]; postings: Map<string, string> } {
  const { lengths, postings } = indexPassages(read.flatMap(({ texts }) => texts));
  const rows = read.map(({ row, texts }): Row => ({ ...row, lengths: lengths.splice(0, texts.length) }));
  const summaries = read.map(({ summary }) => (summary ? JSON.stringify(summary) : ''));
  let end = 0;
  const summaryEnds = summaries.map((summary) => (end += Buffer.byteLength(summary)));
  return {
    parts: [JSON.stringify(rows), summaries.join(''), JSON.stringify(summaryEnds), [...postings.keys()].join('\n')],
    postings,
  };
}
