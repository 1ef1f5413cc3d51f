import {
  type FrontMatter,
  listField,
  markFencedLines,
  parseDate,
  parseFrontMatter,
  splitSections,
  textField,
} from '../../../markdown/index.ts';
import { unique } from '../../../util/index.ts';
import { splitTitle } from '../../records/format.ts';
import { isRetired } from '../../records/types.ts';
import { DATE_LABEL, folded, STATUS_LABEL, statusOf } from './status.ts';

/** An architecture decision record, as MADR, Nygard's template (adr-tools) or log4brains writes it. */
export interface Adr {
  title: string;
  body: string;
  /** In English, as one or two words in lower case. Undefined when none was read. */
  status?: string;
  /** True when the status was not understood, or could have been missed because of the document's language. */
  mayHaveStatus: boolean;
  date?: Date;
  tags: string[];
  /** The people who took part, if only the front matter names them. */
  facts: string[];
  /** Other ADRs, each as a link's target or a number. */
  supersedes: string[];
  supersededBy: string[];
}

const NOT_A_DECISION =
  /^(?:readme|_?index|toc|summary|contributing)\.|^(?:[\dx]+[-_])?(?:m?adr[-_]?[\dx]*[-_]?)?template\b(?![-_ ](?!bare|minimal))/i;
const NUMBERED_NAME = /^(?:adr[-_ ]?)?\d/i;
const NUMBER_IN_TITLE = /^\[?(?:adr[-_ #]*\d+\]?[.:]?|\d+\]|\d+[.:]|0\d+)[ \t]+(?:[-–—:][ \t]+)?/i;
const LABEL_IN_TITLE = /^(?:architectur(?:e|al) decision record|adr)(?::| [-–—]) +/i;
const DECISION_HEADING = /^(?:status|decision)\b/i;
const PEOPLE = ['decision-makers', 'deciders', 'consulted', 'informed'];
// adr-tools spelled it with a c.
const SUPERSEDED_BY = /^(?:super[sc]eded|replaced|obsoleted)(?: by)?\b/i;
const SUPERSEDES = /^(?:super[sc]edes|replaces)\b/i;
const LINK_OR_NUMBER =
  /\[[^\]]{0,300}\]\(<?([^)#>]{1,300})(?:[#>][^)]{0,300})?\)|(?:\bADR[- #]*|(?<![\w/#.-]))(\d{1,5})(?![\d/]|-\d)/gi;
const ENGLISH = /\b(?:the|and|with|that|context|decision)\b/i;
/** A status with no colon: in an HTML table, on a badge, in bold, or under an underlined heading. */
const LOOSE_STATUS = /(?:^[^\p{L}\n]{0,20}|badge\/)status(?=\P{L}{1,80}(\p{L}.*))/gimu;
const STATUS_IN_TITLE = /^\[([^\]]{1,30})\]|[[(]([^\])]{1,30})[\])]$/;
const TABLE_RULE = /^\s*\|?[\s:|-]*-[\s:|-]*\|[\s:|-]*$/;

/** A line without its bullet, emphasis, table bars or emoji, so that `- **Status**: x` and `| Status | x |` read alike. */
function plain(line: string): string {
  return line
    .slice(0, 1000)
    .replace(/\*\*|__|`|~~.*?~~|^\W*\[ \].*|\[x\]/gi, '')
    .replace(/^\s*\|([^|]*)\|/, (_, label: string) => `${label.trim().replace(/:$/, '')}:`)
    .replace(/^[^\p{L}\p{N}[]+/u, '')
    .trim();
}

const cellsOf = (row: string): string[] =>
  row
    .trim()
    .replace(/^\||\|$/g, '')
    .split('|')
    .map((cell) => plain(cell).replace(/:$/, ''));

/** Turns a table with field names in its header into `Label: value` lines. Of several rows, the latest counts. */
function fieldsOfTable(text: string): string[] {
  const rows = text.split('\n');
  const rule = rows.findIndex((row) => TABLE_RULE.test(row.slice(0, 1000)));
  const labels = cellsOf(rows[rule - 1] ?? '');
  const column = labels.findIndex((label) => STATUS_LABEL.test(folded(label)));
  if (column < 0 || statusOf(labels[column + 1] ?? '')) return [];
  const end = rows.findIndex((row, index) => index > rule && !row.includes('|'));
  const entries = rows.slice(rule + 1, end < 0 ? undefined : end).map(cellsOf);
  const dateColumn = labels.findIndex((label) => DATE_LABEL.test(folded(label)));
  const timeOf = (cells: string[]): number => parseDate(cells[dateColumn] ?? '')?.getTime() ?? 0;
  const latest = entries.sort((a, b) => timeOf(a) - timeOf(b)).at(-1) ?? [];
  return labels.map((label, index) => `${label}: ${latest[index] ?? ''}`);
}

function references(text: string): string[] {
  return Array.from(text.matchAll(LINK_OR_NUMBER), (match) => match[1] ?? match[2] ?? '');
}

type Section = ReturnType<typeof splitSections>[number];

/** The lines of a field, from the first place that has it: the front matter, the opening, its own section, or any line. */
function readField(label: RegExp, data: FrontMatter, body: string, sections: Section[]): string[] {
  const linesOf = (text: string): string[] =>
    Array.from(markFencedLines(text)).flatMap(({ line, fenced }) => (fenced ? [] : plain(line)));
  const labelOf = (heading: string): string => folded(plain(heading).replace(/[:：]$/, ''));
  const inline = (lines: string[]): string | undefined =>
    lines
      .map((line) => /^([^:：]{1,30})[:：](.*)/.exec(line))
      .find((match) => label.test(folded(match?.[1] ?? '')))?.[2];
  // Further down, a table or a line may give the status of an option.
  const opening = sections.filter(({ heading }, index) => index === 0 || STATUS_LABEL.test(labelOf(heading)));
  const value =
    textField(data, Object.keys(data).find((key) => label.test(folded(key))) ?? '') ??
    inline([...opening.flatMap(({ text }) => fieldsOfTable(text)), ...linesOf(sections[0]?.text ?? '')]) ??
    sections.find(({ heading }) => label.test(labelOf(heading)))?.text ??
    inline(linesOf(body));
  return (value ?? '')
    .replace(/<!--[^>]*-->/g, '')
    .split('\n')
    .map(plain)
    .filter(Boolean);
}

/** The other ADRs that this one says it supersedes, or is superseded by. */
function readLinks(
  data: FrontMatter,
  sections: Section[],
  statusLines: string[],
): Pick<Adr, 'supersedes' | 'supersededBy'> {
  const relations = ['supersedes', 'superseded-by'].flatMap((key) =>
    listField(data, key).map((item) => `${key.replace('-', ' ')} ${item}`),
  );
  const linkLines = sections.filter(
    (each) => each.level === 0 || /^(?:links|status|more information)/i.test(each.heading),
  );
  const statements = [...statusLines, ...relations, ...linkLines.flatMap((each) => each.text.split('\n').map(plain))];
  const clauses = unique(statements).flatMap((line) => line.split(/[,;.(] ?(?=super[sc]ede)/i));
  const isReplacement = (line: string): boolean =>
    SUPERSEDED_BY.test(line) || (statusLines.includes(line) && statusOf(line) === 'superseded');
  return {
    supersedes: clauses.filter((line) => SUPERSEDES.test(line)).flatMap(references),
    supersededBy: clauses.filter(isReplacement).flatMap(references),
  };
}

/** For an ADR with no status field, finds a known status in the words near its top. */
function looseStatus(title: string, body: string): string[] {
  const inTitle = STATUS_IN_TITLE.exec(title.replace(NUMBER_IN_TITLE, ''))?.slice(1).join('') ?? '';
  const top = body.slice(0, 1000).replace(/<[^<>]*>/g, ' ');
  const inBody = Array.from(top.matchAll(LOOSE_STATUS), ([, words = '']) => words);
  return [/^(?:rejected|superseded|deprecated|withdrawn|obsolete)$/i.test(inTitle) ? inTitle : '', ...inBody]
    .filter(statusOf)
    .slice(0, 1);
}

/** The ADR, or the reason why the file is not one. */
export function parseAdr(name: string, text: string): Adr | string {
  if (NOT_A_DECISION.test(name)) return 'an index or a template';
  if (!text.trim()) return 'an empty file';
  // Pasted text can have a no-break space after a heading's marks.
  const { data, body: content, problem } = parseFrontMatter(text.replace(/^(#+)\u00a0/gm, '$1 '));
  if (problem) return `line ${problem.line}: ${problem.message}`;
  // A comment for a linter may stand above the heading.
  const heading = splitTitle(content.replace(/^\s*<!--[^>]*-->/, ''));
  const isTitled = heading.titled && !/^(?:context|status)\b[^.]{0,25}$/i.test(heading.title);
  const body = isTitled ? heading.body : content;
  const sections = splitSections(body);
  const field = (label: RegExp): string[] => readField(label, data, body, sections);
  const labelled = field(STATUS_LABEL);
  const statusLines = labelled.length > 0 ? labelled : looseStatus(isTitled ? heading.title : '', body);
  const hasDecision = sections.some((each) => DECISION_HEADING.test(each.heading));
  if (statusLines.length === 0 && !NUMBERED_NAME.test(name) && !hasDecision)
    return 'no number, status or decision in it';
  const { supersedes, supersededBy } = readLinks(data, sections, statusLines);
  // A status section often keeps the first status, and adds a line when the decision is withdrawn.
  const statuses = statusLines.flatMap((line) => line.split(/,? (?:then|later|now|since) /)).map(statusOf);
  const status = supersededBy.length > 0 ? 'superseded' : (statuses.find(isRetired) ?? statuses[0]);
  const title = isTitled ? heading.title : (textField(data, 'title') ?? name.replace(/\.\w+$/, ''));
  const listed = listField(data, 'tags');
  const tagLine = field(/^tags$/)[0]?.replace(/<!--.*/, '');
  return {
    title: title
      .replace(/^\*\*(.+)\*\*$/, '$1')
      .replace(NUMBER_IN_TITLE, '')
      .replace(LABEL_IN_TITLE, ''),
    body,
    status,
    mayHaveStatus: statusLines.length > 0 || !ENGLISH.test(body),
    date: parseDate(field(DATE_LABEL)[0]?.replace(/\s*(?:\||<!--).*/, '') ?? '') ?? dateInName(name),
    tags: listed.length > 0 ? listed : (tagLine?.match(/[^\s,|]+/g) ?? []),
    facts: PEOPLE.flatMap((key) =>
      listField(data, key).length > 0 ? `${key}: ${listField(data, key).join(', ')}` : [],
    ),
    supersedes,
    supersededBy,
  };
}

function dateInName(name: string): Date | undefined {
  const [, year, month, day] = /^(20\d\d)-?(\d\d)-?(\d\d)\b/.exec(name) ?? [];
  return year ? parseDate(`${year}-${month}-${day}`) : undefined;
}
