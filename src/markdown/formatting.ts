// This file normalizes text so that formatters such as Prettier do not change it. A miss only makes two texts differ.
import { normalizeNewlines, unlessFailed } from '../util/index.ts';
import { parseAgentFrontMatter } from './front-matter.ts';
import { type MarkedLine, markFencedLines } from './lines.ts';
import { parseYamlFile } from './yaml-reader.ts';

const MARKDOWN = /^(?:mdc?|mdx|markdown)$/;
const STYLES = /^(?:s?css|less)$/;
const SCRIPT = /^(?:[cm]?[jt]sx?|javascript|typescript|json[c5]?|graphql|gql|html|vue)$/;
/** A comment, a regular expression, the three kinds of string, a number, a word or a sign. */
const TOKEN =
  /\/\/.*|\/(?<=[(,=]\s{0,40}\/)(?![* ])(?:[^/\\\n]|\\.)+\/|"(?:[^"\\\n]|\\.)*"|(?<!\w)'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[\s\S])*`|\d+\.\d+|[\w$]+|\S/g;
const BLOCK_MARKS = /^(?:[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])(?=\s|$))){0,24}/;
const FENCE = /^(?:`{3,}|~{3,})\s*(\w*)/;
const DIVIDER = /^(?:([-*_=])(?: ?\1){2,}|[|: ]*-[|:\- ]*)$/;
const TABLE_ROW = /^\|.*\|$/gm;
/** To a formatter, a fence on the line after a tag is prose. */
const LONE_TAG = /^<[^<>]*>$/;

/** Parentheses that a formatter may add or drop are left out. Those of a call, or that outrank an operator, stay. */
function isLayout(token: string, before = '', after = ''): boolean {
  if (token === ';' || token === ',') return true;
  if (token === '|') return /^[=:<]$/.test(before);
  if (token === ')') return !/^[*/&]$/.test(after);
  if (token !== '(') return false;
  return after === '<' || /^(?:return|throw|async|await|default)$/.test(before) || !/^[\w$!*/&-]/.test(before);
}

function plainScript(code: string): string {
  const tokens = code.match(TOKEN) ?? [];
  const unquoted = (token: string, after?: string): string => {
    if (token.startsWith('`')) return token.replace(/\$\{[^}]{0,500}\}/g, (inner) => plainScript(inner.slice(1)));
    if (/^\d+\.\d+$/.test(token)) return token.replace(/\.?0*$/, '');
    if (!/^["']./.test(token)) return token.trim();
    const text = token.slice(1, -1).replace(/\\(?=["'])/g, '');
    return after === ':' && /^[\w$]+$/.test(text) ? text : `"${text}"`;
  };
  return tokens
    .flatMap((token, at) => (isLayout(token, tokens[at - 1], tokens[at + 1]) ? [] : unquoted(token, tokens[at + 1])))
    .join(' ');
}

function plainCode(language: string, code: string): string {
  if (MARKDOWN.test(language)) return withoutFormatting('.md', code);
  if (SCRIPT.test(language)) return plainScript(code);
  if (STYLES.test(language)) return plainScript(code.toLowerCase().replace(/(?<![\w.])\.(?=\d)/g, '0.'));
  // When fences are mismatched, what seems to be a block with no language is prose to a formatter.
  if (!language)
    return code
      .replace(TABLE_ROW, (row) => row.replace(/ +|(?<=-)-+/g, ''))
      .replace(/^\s*\n/gm, '')
      .trimEnd();
  if (!/^ya?ml$/.test(language)) return code.replace(/^\n+/, '').trimEnd();
  // An alias can stand for megabytes, so a text with one is compared as it is written.
  const values = /\s&\w/.test(code) ? undefined : unlessFailed(() => JSON.stringify(parseYamlFile(code)));
  if (values) return [values, ...(code.match(/(?<=^|\s)#.*/g) ?? []).map((comment) => comment.trim())].join('\n');
  const spaced = code.replace(/(?<=\S) +|\n+/g, (gap) => gap.charAt(0)).replace(/:\n *(?=[![])/g, ': ');
  return spaced
    .replace(/(?<=\{) | (?=\})/g, '')
    .replaceAll("'", '"')
    .trim();
}

function plainWords(line: string): string {
  const outsideCode = (words: string): string =>
    words
      .replace(/\\(?=[^\w\s]|_)/g, '')
      .replaceAll('_', '*')
      .replaceAll("'", '"')
      .replace(/ ?\| ?/g, '|');
  return line
    .replace(/^(#+ .*?)(?: #+)?$/, '$1 #')
    .split(/(`[^`]*`)/)
    .map((part, index) => (index % 2 ? part : outsideCode(part)))
    .join('')
    .replace(/^\||\|$/g, '');
}

interface PlainLine {
  text: string;
  /** True when the line continues the paragraph of the line before. */
  isWrapped?: boolean;
}

/** A fence that is indented too far under a paragraph is a code span, which a formatter writes with single backticks. */
function withSpansAsProse(marked: MarkedLine[]): MarkedLine[] {
  let isSpan = false;
  return marked.map((one, at) => {
    const before = marked[at - 1];
    const opens = before?.line.trim() && !before.fenced && one.depth > before.depth && /^ {4,}```/.test(one.line);
    isSpan = one.fenced && (isSpan || Boolean(opens));
    return isSpan ? { ...one, fenced: false, line: one.line.replace(/`{3,}/, '`') } : one;
  });
}

function* plainBlocks(markdown: string): Generator<PlainLine> {
  let code: { language: string; indent: RegExp; fence: string; lines: string[] } | undefined;
  // A formatter closes a fence that it takes to be open, which can leave an empty block.
  const closed = ({ language, lines }: NonNullable<typeof code>): PlainLine[] =>
    lines.some(Boolean) ? [{ text: `\`\`\`${language}\n${plainCode(language, lines.join('\n'))}` }] : [];
  const marked = withSpansAsProse([...markFencedLines(markdown)]);
  for (const [at, { line, fenced, depth }] of marked.entries()) {
    const marks = BLOCK_MARKS.exec(line)?.[0] ?? '';
    const rest = line.slice(marks.length).replace(/\s+/g, ' ').trim();
    if (code && fenced && !(rest.startsWith(code.fence) && /^[`~]+$/.test(rest))) {
      code.lines.push(line.replace(code.indent, '').trimEnd());
      continue;
    }
    const [opening, language = ''] = (fenced && !code && FENCE.exec(rest)) || [];
    if (code) yield* closed(code);
    code = undefined;
    if (opening) {
      const indent = new RegExp(`^[\\s>]{0,${line.search(/[`~]/)}}`);
      const implied = LONE_TAG.test(marked[at - 1]?.line ?? '') ? 'md' : '';
      code = { language: language.toLowerCase() || implied, indent, fence: opening.replace(/[^`~]/g, ''), lines: [] };
    } else if (!fenced && rest && !DIVIDER.test(line.replace(/^[\s>]+/, '').trim())) {
      const item = marks.replace(/[\s>]/g, '').replace(/\d+[.)]|[-*+]/g, (mark) => (/\d/.test(mark) ? '1. ' : '- '));
      yield { text: (item && ' '.repeat(depth)) + item + plainWords(rest), isWrapped: !item && !rest.startsWith('#') };
    }
  }
  if (code) yield* closed(code);
}

/** The lines of markdown that have content, normalized. */
export const plainLines = (markdown: string): string => [...plainBlocks(markdown)].map(({ text }) => text).join('\n');

/** Equal for two texts of the file `name` that differ only as a formatter would make them. */
export function withoutFormatting(name: string, saved: string): string {
  const language = /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '';
  const text = normalizeNewlines(saved);
  if (!MARKDOWN.test(language)) return plainCode(language, text);
  const { data, body, problem } = parseAgentFrontMatter(text);
  const lines = [...plainBlocks(problem ? text : body)].map((line) => (line.isWrapped ? ' ' : '\n') + line.text);
  return JSON.stringify(data) + lines.join('');
}
