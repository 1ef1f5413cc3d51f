// The one scanner beside remark, for text that is read in a hook or by the megabyte: chat messages, handoffs and
// the passages of search. It follows CommonMark's rules for quotes, list items and fences, and nothing more.

export interface MarkedLine {
  line: string;
  /** True in a fenced code block, its fences included. */
  fenced: boolean;
  /** The number of quotes and list items around the line, counted up to one more than `MAX_DEPTH`. */
  depth: number;
}

export const MAX_DEPTH = 24;

/** An open container is stored as a list item's content indentation, or as this value for a quote. */
const QUOTE = 0;
const QUOTE_MARK = /^ {0,3}> ?/;
const ITEM_MARK = /^ {0,3}(?:[-*+]|\d{1,9}[.)])(?: {1,4}(?=\S)| |$)/;
const RULE = /^ {0,3}([-*_])(?: *\1){2,99} *$/;
const HEADING = /^ {0,3}#{1,6}(?: |$)/;
const FENCE = /^( *)(`{3,}(?!.*`)|~{3,})/;
const CODE_INDENT = 4;

function expandTabs(line: string): string {
  const toTabStop = (_: string, before: string): string => before + ' '.repeat(4 - (before.length % 4));
  return line.replace(/^[\s>*+\d.)-]{1,200}/, (marks) => marks.replace(/([^\t]*)\t/g, toTabStop));
}

/** The containers that a line continues, and the text after their marks. */
function continued(containers: number[], line: string): [kept: number[], rest: string] {
  let rest = line.includes('\t') ? expandTabs(line) : line;
  for (const [index, indent] of containers.entries()) {
    const length =
      indent === QUOTE ? QUOTE_MARK.exec(rest)?.[0].length : !/[^ \r]/.test(rest.slice(0, indent)) && indent;
    if (!length) return [containers.slice(0, index), rest];
    rest = rest.slice(length);
  }
  return [containers, rest];
}

/** Adds the containers that start here, and returns what follows their marks. */
function opened(containers: number[], text: string): [all: number[], rest: string] {
  const quote = QUOTE_MARK.exec(text)?.[0];
  const mark = quote ?? ITEM_MARK.exec(text)?.[0];
  if (!mark || containers.length > MAX_DEPTH || RULE.test(text)) return [containers, text];
  return opened([...containers, quote ? QUOTE : mark.length], text.slice(mark.length));
}

/** Each line with whether it is fenced code. A fence that is never closed ends with its quote or list item. */
export function* markFencedLines(text: string): Generator<MarkedLine> {
  let containers: number[] = [];
  let fence: string | undefined;
  let inParagraph = false;
  for (const line of text.split('\n')) {
    const [kept, inner] = continued(containers, line);
    if (fence && kept === containers) {
      const [, indent = '', run = ''] = FENCE.exec(inner) ?? [];
      if (indent.length < CODE_INDENT && run.startsWith(fence) && inner.trim() === run) fence = undefined;
      yield { line, fenced: true, depth: kept.length };
      continue;
    }
    const [all, rest] = opened(kept, inner);
    const [, indent = '', run] = FENCE.exec(rest) ?? [];
    const isText = !run && rest.trim() !== '' && !HEADING.test(rest) && !RULE.test(rest);
    // A paragraph may go on without the marks of its containers.
    const goesOn: boolean = inParagraph && isText && all === kept;
    if (!goesOn) containers = all;
    // A fence that is indented too far is code all the same, and ends with its indentation.
    if (indent.length >= CODE_INDENT) containers = [...all, indent.length];
    fence = run;
    inParagraph = goesOn || (isText && !rest.startsWith('    '));
    yield { line, fenced: run !== undefined, depth: containers.length };
  }
}
