import { type Anchor, CodeView, type Drift, judgeAnchor, parseAnchor, placeOf, toDrift } from '../../code/index.ts';
import { type FrontMatter, listField } from '../../markdown/index.ts';
import type { Project } from '../../project/index.ts';
import { limitList, oneLine, unique } from '../../util/index.ts';
import { textOfRecord } from '../records/format.ts';
import { citedFiles } from '../records/mentions.ts';
import type { MemoryRecord } from '../records/read.ts';
import type { MemoryDocument } from '../store/document.ts';
import type { Alarm } from './false-alarms.ts';

/** The code that one record or search hit cites. */
export interface CitedCode {
  anchors: Anchor[];
  /** Paths found in the text, which may be examples or belong to another project. */
  mentioned: string[];
  words: string;
  /** The values that it quotes from files that it is anchored to as a whole. */
  quotes?: string[];
}

const MAX_CHECKED = 40;

/** `cited` is what front matter gives. */
export function toCitedCode(cited: string[], words: string): CitedCode {
  const anchors = cited.slice(0, MAX_CHECKED).map(parseAnchor);
  const isAnchored = (file: string): boolean => anchors.some(({ path }) => `/${path}`.endsWith(`/${file}`));
  const mentioned = citedFiles(words).filter((file) => !isAnchored(file) && !/^[./]*\//.test(file));
  return { anchors, mentioned: mentioned.slice(0, MAX_CHECKED), words };
}

export const citedIn = (data: FrontMatter): string[] => [...listField(data, 'anchors'), ...listField(data, 'files')];

/** This checkout's code says nothing about a personal record, or one of another branch. */
const isFromElsewhere = ({ place }: { place: string }): boolean => place === 'personal' || place === 'worktree';

/** By default the whole document is used. For a long document, pass the passage that is shown. */
export function codeCitedBy(document: MemoryDocument, passage?: string): CitedCode {
  const { data, summary } = document;
  if (summary.kind === 'transcript' || isFromElsewhere(summary)) return toCitedCode([], '');
  return { ...toCitedCode(citedIn(data), passage ?? textOfRecord(document)), quotes: listField(data, 'quotes') };
}

async function alarmsOf(view: CodeView, { anchors, mentioned, words }: CitedCode): Promise<Alarm[]> {
  const cited = [...anchors, ...mentioned.map((path) => ({ path, mentionedIn: words }))];
  const verdicts = await Promise.all(cited.map((anchor) => judgeAnchor(view, anchor)));
  return cited.flatMap((anchor, index) => {
    const verdict = verdicts[index];
    return verdict ? { ...anchor, verdict } : [];
  });
}

/** Checks each answer against the code as it is now. `drift` is set only where there is some. */
export async function withDrift<T>(project: Project, answers: [T, CitedCode][]): Promise<(T & { drift?: Drift[] })[]> {
  const view = new CodeView(project);
  const alarms = await Promise.all(answers.map(([, code]) => alarmsOf(view, code)));
  // False alarms are dropped in one pass, so that git is asked once however many answers there are.
  const all = alarms.flat();
  const real = new Set(all.length > 0 ? (await import('./false-alarms.ts')).withoutFalseAlarms(view, all) : []);
  // Quotes need the lexer, and few records have any.
  const quoting = answers.some(([, { quotes }]) => quotes?.length) ? await import('./quotes.ts') : undefined;
  return answers.map(([answer, { anchors, quotes = [] }], index) => {
    const drift = (alarms[index] ?? []).filter((alarm) => real.has(alarm)).map(({ verdict }) => toDrift(verdict));
    for (const { quote, path } of quoting?.lostQuotes(view, anchors, quotes) ?? [])
      drift.push({ text: path, status: 'changed', message: `\`${quote}\` is no longer in \`${path}\`` });
    return { ...answer, ...(drift.length > 0 && { drift }) };
  });
}

export function checkRecords<T extends MemoryRecord>(project: Project, records: T[]): Promise<T[]> {
  const answers = records.map((record): [T, CitedCode] => {
    const { type, files, anchors = [], quotes } = record;
    if (isFromElsewhere(record)) return [record, toCitedCode([], '')];
    const words = type === 'transcript' ? '' : textOfRecord(record);
    const known = new Set([...citedFiles(words), ...anchors.map((anchor) => placeOf(parseAnchor(anchor)))]);
    return [record, { ...toCitedCode([...anchors, ...files.filter((file) => !known.has(file))], words), quotes }];
  });
  return withDrift(project, answers);
}

/** Describes drift in one plain line, the worst first. */
export function driftLine(drift: Drift[] = [], most = 2): string | undefined {
  const worstFirst = ['gone', 'changed', 'moved'].flatMap((wanted) => drift.filter(({ status }) => status === wanted));
  const messages = limitList(unique(worstFirst.map(({ message }) => message)), most, (count) => `and ${count} more`);
  return drift.length > 0 ? `May be stale: ${oneLine(messages.join('; '))}.` : undefined;
}
