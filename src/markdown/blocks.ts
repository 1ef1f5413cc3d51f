// remark parses pages here. The build loads this module at its first call, so a page that is cached never loads it.
import { createContext, runInContext } from 'node:vm';
import type { Nodes, Parents } from 'mdast';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';
import { remark } from 'remark';
import type { Plugin } from 'unified';
import type { Block, InlineSpan, ParsedMarkdown, Range, Unparsed } from './parsed.ts';

/** remark takes quadratic time over many things, such as unclosed brackets. An ordinary page of 1 MiB takes five seconds. */
const MAX_SECONDS = 60;
/** Only `node:vm` can stop synchronous code. Nothing of a page is run in it. */
const context = createContext();
const TABLE_DIVIDER = /-:? ?\||\| ?:?-/;
const TAG_OR_FOOTNOTE = /<(?<!\][(:] ?<)(?!!--)|\[(?=\^)/g;
const HTML_LINK = /\b(?:href|src)=(?<=<(?:a|img|source)\s[^<>]{0,300})["']([^"'\n]{1,500})["']/g;

/** The syntax tree does not say where in a link its destination stands. */
function keepDestination(this: { stack: object[] }, token: Nodes['position']): undefined {
  Object.assign(this.stack.at(-1) ?? {}, { destination: rangeOf({ position: token }) });
}

/** Leaves out what no checker reads. Emphasis is the slowest: 21 KB of it, nested, takes nine seconds. */
const pageSyntax: Plugin<[{ tables: boolean }]> = function ({ tables }): void {
  const unread = { disable: { null: ['attention', 'autolink', 'characterReference', 'hardBreakEscape'] } };
  const destinations = { enter: { resourceDestination: keepDestination, definitionDestination: keepDestination } };
  this.data('micromarkExtensions', tables ? [unread, gfmTable()] : [unread]);
  this.data('fromMarkdownExtensions', [destinations, gfmTableFromMarkdown()]);
};

/**
 * Agents read what stands in a tag such as `<example>`, or in a footnote, like any other text. remark would skip it,
 * so their first character is hidden. So is that of a comment that never ends, which would take the rest of the page.
 */
function withoutTags(text: string): string {
  const closed = text.lastIndexOf('-->') + 1;
  return (text.slice(0, closed) + text.slice(closed).replaceAll('<!--', '%!--')).replace(TAG_OR_FOOTNOTE, '%');
}

const rangeOf = ({ position }: Pick<Nodes, 'position'>): Range => ({
  start: position?.start.offset ?? 0,
  end: position?.end.offset ?? 0,
});

function codeContent(text: string, { start, end }: Range): Pick<Block, 'start' | 'end' | 'language'> {
  const [opening, language] = /^(?:`{3,}|~{3,})[ \t]*([\w+#-]*).*\n?/.exec(text.slice(start, end)) ?? [];
  if (!opening) return { start, end, language: '' };
  const lastLine = text.lastIndexOf('\n', end - 1) + 1;
  const isClosed = lastLine > start && /^[\s>]*(?:`{3,}|~{3,})\s*$/.test(text.slice(lastLine, end));
  return { start: start + opening.length, end: isClosed ? lastLine : end, language: language?.toLowerCase() };
}

/** Turns remark's tree into a flat list. */
class PageReader {
  readonly page: ParsedMarkdown = { blocks: [], comments: [] };
  private readonly masked: string;
  private readonly parser;
  /** Where the text that remark was given starts in the page. */
  private origin = 0;

  constructor(private readonly text: string) {
    // remark would leave a byte order mark out of its offsets.
    this.masked = withoutTags(text).replaceAll('\ufeff', ' ');
    this.parser = remark().use(pageSyntax, { tables: TABLE_DIVIDER.test(text) });
  }

  read({ start, end }: Range, parent?: number, opensItem = false): void {
    const outer = this.origin;
    this.origin = start;
    this.addChildren(this.parser.parse(this.masked.slice(start, end)), parent, opensItem);
    this.origin = outer;
  }

  private inPage({ start, end }: Range): Range {
    return { start: this.origin + start, end: this.origin + end };
  }

  /** The first block of a list item or a table is the parent of the others. */
  private addChildren({ children }: Parents, parent: number | undefined, opensItem: boolean): void {
    const { blocks } = this.page;
    const first = blocks.length;
    for (const child of children) {
      const leads =
        blocks[first]?.parent === parent && (opensItem ? blocks[first]?.opensItem : child.type === 'tableRow');
      this.add(child, leads && first < blocks.length ? first : parent, opensItem && blocks.length === first);
    }
  }

  private add(node: Nodes, parent: number | undefined, opensItem: boolean): void {
    const range = this.inPage(rangeOf(node));
    const { blocks, comments } = this.page;
    if (range.end <= (comments.at(-1)?.end ?? 0)) return;
    if (node.type === 'html') {
      // remark treats the rest of a comment's last line as HTML too.
      const start = this.skipComments(range);
      if (start < range.end) this.read({ start, end: range.end }, parent, opensItem);
    } else if (node.type === 'code') {
      blocks.push({ kind: 'code', ...codeContent(this.text, range), parent, opensItem, spans: [] });
    } else if (node.type === 'heading') {
      const [first = node, last = first] = [node.children[0], node.children.at(-1)];
      const words = this.inPage({ start: rangeOf(first).start, end: rangeOf(last).end });
      blocks.push({ kind: 'heading', level: node.depth, ...words, parent, opensItem, spans: this.spansOf(node) });
    } else if (node.type === 'paragraph' || node.type === 'definition' || node.type === 'tableRow') {
      const kind = node.type === 'tableRow' ? 'row' : 'paragraph';
      blocks.push({ kind, ...range, parent, opensItem, spans: this.spansOf(node) });
    } else if ('children' in node) this.addChildren(node, parent, node.type === 'listItem');
  }

  /** Notes the comments that a range starts with, and returns where they end. One may run past its list item. */
  private skipComments({ start, end }: Range): number {
    let offset = start;
    while (offset < end && /\s/.test(this.masked.charAt(offset))) offset++;
    if (offset >= end || !this.masked.startsWith('<!--', offset)) return offset;
    const comment = { start: offset, end: this.text.indexOf('-->', offset + 2) + 3 };
    this.page.comments.push(comment);
    return this.skipComments({ start: comment.end, end });
  }

  private spansOf(node: Nodes): InlineSpan[] {
    const { start, end } = this.inPage(rangeOf(node));
    if (node.type === 'html') this.skipComments({ start, end });
    if (node.type === 'inlineCode') {
      const content = this.text.slice(start, end).replace(/^`+\s*/, '');
      const ticks = this.text.slice(start, end).search(/[^`]/);
      const from = end - content.length;
      return [
        { kind: 'code', start: from, end: from + content.slice(0, -ticks).trimEnd().length, markup: { start, end } },
      ];
    }
    if (node.type === 'text') {
      return [...this.text.slice(start, end).matchAll(HTML_LINK)].map(({ index, 0: whole, 1: address = '' }) => {
        const markup = { start: start + index, end: start + index + whole.length };
        return { kind: 'link', start: markup.end - 1 - address.length, end: markup.end - 1, markup };
      });
    }
    const inner = 'children' in node ? node.children.flatMap((child) => this.spansOf(child)) : [];
    if (!('destination' in node)) return inner;
    const written = this.inPage(node.destination as Range);
    const angle = this.text[written.start] === '<' ? 1 : 0;
    const markup = { start: node.type === 'definition' ? start : this.text.lastIndexOf('](', written.start - 1), end };
    return [...inner, { kind: 'link', start: written.start + angle, end: written.end - angle, markup }];
  }
}

/** Call it only for a page that has no `depthProblem`. */
export function readBlocks(text: string, bodyStart: number): ParsedMarkdown | Unparsed {
  const reader = new PageReader(text);
  try {
    const read = (): void => reader.read({ start: bodyStart, end: text.length });
    runInContext('read()', Object.assign(context, { read }), { timeout: MAX_SECONDS * 1000 });
    return reader.page;
  } catch (error) {
    if (error instanceof RangeError) return { offset: 0, message: 'its markup is nested too deeply' };
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    return { offset: 0, message: `its markdown takes more than ${MAX_SECONDS} seconds to parse` };
  }
}
