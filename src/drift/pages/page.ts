import {
  fragmentsOf,
  type MarkdownFile,
  type ParsedMarkdown,
  parseBlocks,
  parseFrontMatter,
  type Unparsed,
} from '../../markdown/index.ts';
import { blankOut, MEBIBYTE } from '../../util/index.ts';
import { noClaims, type Page, type PageSource } from '../claims/claim.ts';
import { extractClaims } from '../claims/extract.ts';
import { readAnchors } from '../claims/fields.ts';
import { readUnmarked } from '../claims/unmarked.ts';
import { folderOf, foldersUpFrom } from '../paths.ts';
import type { Unreadable } from '../repo/snapshot.ts';

export type { Page, PageKind, PageSource } from '../claims/claim.ts';

export const MAX_PAGE_BYTES = MEBIBYTE;
/** A rule that a sync copied here is checked at its source. */
const COPIED_RULE = /^<!-- mixai:(rule:\S+) -->$[\s\S]*?<!-- \/mixai:\1 -->/gm;

type Body = [text: string, start: number];

function offsetOfLine(text: string, line: number): number {
  return text.split('\n', line - 1).reduce((offset, { length }) => offset + length + 1, 0);
}

function scopeOf({ path }: PageSource): string {
  return foldersUpFrom(folderOf(path)).find((folder) => !/(?:^|\/)\./.test(folder)) ?? '';
}

function startOfBody(text: string, { bodyLine }: MarkdownFile): number {
  return Math.min(text.length, offsetOfLine(text, bodyLine));
}

/** The fragments that lead somewhere in a markdown file. Undefined when it cannot be parsed. */
export function fragmentsIn(text: string, parse: typeof parseBlocks): Set<string> | undefined {
  const parsed = parse(text, startOfBody(text, parseFrontMatter(text)));
  return 'blocks' in parsed ? fragmentsOf({ ...parsed, visible: blankOut(text, parsed.comments) }) : undefined;
}

export const ownText = (text: string): string =>
  text.replace(COPIED_RULE, (block) => block.replace(/.+/g, (line) => ' '.repeat(line.length)));

/** A page with its front matter read, and the text whose blocks it still needs. */
export function openPage(source: PageSource, text: string | Unreadable): [Page, Body?] {
  const empty = { text: '', visible: '', blocks: [], comments: [], data: {}, claims: noClaims() };
  const page: Page = { ...source, ...empty, scope: scopeOf(source) };
  if (typeof text !== 'string') return [{ ...page, unreadable: { offset: 0, message: text.reason } }];
  const file = parseFrontMatter(text);
  const { data, problem } = file;
  const bodyStart = startOfBody(text, file);
  const frontMatterProblem = problem && { offset: offsetOfLine(text, problem.line), message: problem.message };
  Object.assign(page, { text, data, frontMatterProblem });
  readAnchors(page, bodyStart);
  return source.kind === 'note' ? [page] : [page, [ownText(text), bodyStart]];
}

export function withClaims(page: Page, [own, bodyStart]: Body, parsed: ParsedMarkdown | Unparsed): Page {
  if (!('blocks' in parsed)) return { ...page, unreadable: parsed };
  Object.assign(page, parsed, { visible: blankOut(own, parsed.comments) });
  extractClaims(page, bodyStart);
  readUnmarked(page);
  return page;
}

export function parsePage(source: PageSource, text: string | Unreadable, parse = parseBlocks): Page {
  const [page, body] = openPage(source, text);
  return body ? withClaims(page, body, parse(...body)) : page;
}
