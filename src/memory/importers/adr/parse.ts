import {
  listField,
  markFencedLines,
  parseDate,
  parseFrontMatter,
  splitSections,
  textField,
} from '../../../markdown/index.ts';
import { unique } from '../../../util/index.ts';
import { splitTitle } from '../../records/format.ts';

/** An architecture decision record, as MADR, Nygard's template (adr-tools) or log4brains writes it. */
export interface Adr {
  title: string;
  body: string;
  /** The status is one or two words in lower case. */
  status?: string;
  date?: Date;
  tags: string[];
  /** Who took part, where only the front matter says. */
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
const TWO_WORD_STATUS = /^(?:on|in|under|not|partially|partly) \p{L}+|^\p{L}+/u;

/** A line without its bullet, emphasis, table bars or emoji, so that `- **Status**: x` and `| Status | x |` read alike. */
function plain(line: string): string {
  return line
    .slice(0, 1000)
    .replace(/\*\*|__|`/g, '')
    .replace(/^\s*\|([^|]*)\|/, (_, label: string) => `${label.trim().replace(/:$/, '')}:`)
    .replace(/^[^\p{L}\p{N}[]+/u, '')
    .trim();
}

function references(text: string): string[] {
  return Array.from(text.matchAll(LINK_OR_NUMBER), (match) => match[1] ?? match[2] ?? '');
}

/** The ADR, or why the file is none. */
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
  const lines = Array.from(markFencedLines(body)).flatMap(({ line, fenced }) => (fenced ? [] : plain(line)));

  const field = (label: string): string[] => {
    const section = sections.find((each) => plain(each.heading).replace(/:$/, '').toLowerCase() === label);
    const inline = lines.find((line) => line.toLowerCase().startsWith(`${label}:`))?.slice(label.length + 1);
    const values = [textField(data, label) ?? inline ?? section?.text ?? ''].flatMap((value) => value.split('\n'));
    return values.map(plain).filter(Boolean);
  };
  const statusLines = field('status');
  if (
    statusLines.length === 0 &&
    !NUMBERED_NAME.test(name) &&
    !sections.some((each) => DECISION_HEADING.test(each.heading))
  ) {
    return 'no number, status or decision in it';
  }
  const relations = ['supersedes', 'superseded-by'].flatMap((key) =>
    listField(data, key).map((item) => `${key.replace('-', ' ')} ${item}`),
  );
  const linkLines = sections.filter(
    (each) => each.level === 0 || /^(?:links|status|more information)/i.test(each.heading),
  );
  const statements = [...statusLines, ...relations, ...linkLines.flatMap((each) => each.text.split('\n').map(plain))];
  const clauses = unique(statements).flatMap((line) => line.split(/[,;.(] ?(?=super[sc]ede)/i));
  const supersededBy = clauses.filter((line) => SUPERSEDED_BY.test(line)).flatMap(references);
  const isSuperseded = supersededBy.length > 0 || statusLines.some((line) => SUPERSEDED_BY.test(line));
  const title = isTitled ? heading.title : (textField(data, 'title') ?? name.replace(/\.\w+$/, ''));
  const listed = listField(data, 'tags');
  return {
    title: title
      .replace(/^\*\*(.+)\*\*$/, '$1')
      .replace(NUMBER_IN_TITLE, '')
      .replace(LABEL_IN_TITLE, ''),
    body,
    status: isSuperseded ? 'superseded' : statusLines[0]?.toLowerCase().match(TWO_WORD_STATUS)?.[0],
    date: parseDate(field('date')[0]?.replace(/\s*(?:\||<!--).*/, '') ?? '') ?? dateInName(name),
    tags:
      listed.length > 0
        ? listed
        : (field('tags')[0]
            ?.replace(/<!--.*/, '')
            .match(/[^\s,|]+/g) ?? []),
    facts: PEOPLE.flatMap((key) =>
      listField(data, key).length > 0 ? `${key}: ${listField(data, key).join(', ')}` : [],
    ),
    supersedes: clauses.filter((line) => SUPERSEDES.test(line)).flatMap(references),
    supersededBy,
  };
}

function dateInName(name: string): Date | undefined {
  const [, year, month, day] = /^(20\d\d)-?(\d\d)-?(\d\d)\b/.exec(name) ?? [];
  return year ? parseDate(`${year}-${month}-${day}`) : undefined;
}
