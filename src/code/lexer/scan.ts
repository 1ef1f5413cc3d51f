import { memoize } from '../../util/index.ts';

/** A comment or a literal, by offsets. Everything between spans is code. */
export interface Span {
  kind: 'comment' | 'string';
  start: number;
  end: number;
}

export interface Rule {
  /** What opens the comment or literal. It is compiled with the `m` flag, and may not capture. */
  open: RegExp;
  /** Marks what it finds, and returns the offset at which code goes on. */
  read(scan: Scan, start: number, opener: string): number;
}

/** The rules of one language. Where two open at the same offset, the earlier one wins. */
export type Syntax = readonly Rule[];

export type Brackets = '{}' | '()';

const MAX_NESTING = 64;

/** One pattern for all that can open, with a group for each rule. It is compiled at first use, to keep start-up cheap. */
const openerPatterns = memoize((syntax: Syntax) =>
  memoize((brackets: Brackets | ''): RegExp => {
    const sources = syntax.map(({ open }) => `(${open.source})`);
    return new RegExp([...sources, ...(brackets ? [`[${brackets}]`] : [])].join('|'), 'gm');
  }),
);

/** One pass over a text, which jumps from each opener to the next. */
export class Scan {
  readonly spans: Span[] = [];
  private nesting = 0;

  constructor(
    readonly text: string,
    private readonly syntax: Syntax,
  ) {}

  mark(kind: Span['kind'], start: number, end: number): number {
    this.spans.push({ kind, start, end });
    return end;
  }

  /** Reads code to the end of the text, or just past the bracket that closes the one opened before `from`. */
  readCode(from: number, brackets: Brackets | '' = ''): number {
    if (this.nesting >= MAX_NESTING) return from;
    this.nesting++;
    const pattern = openerPatterns(this.syntax)(brackets);
    let position = from;
    for (let depth = 1; depth > 0 && position < this.text.length; ) {
      pattern.lastIndex = position;
      const match = pattern.exec(this.text);
      const rule = match && this.syntax.find((_, index) => match[index + 1] !== undefined);
      if (!match) position = this.text.length;
      else if (rule) position = Math.max(rule.read(this, match.index, match[0]), match.index + 1);
      else {
        depth += match[0] === brackets[0] ? 1 : -1;
        position = match.index + 1;
      }
    }
    this.nesting--;
    return position;
  }

  /** Reads a stretch that is in another language, such as a script in a page. */
  readEmbedded(syntax: Syntax, start: number, end: number): number {
    const inner = new Scan(this.text.slice(start, end), syntax);
    inner.readCode(0);
    for (const span of inner.spans) this.mark(span.kind, start + span.start, start + span.end);
    return end;
  }

  /** The first match of a global pattern at or after `from`. */
  find(pattern: RegExp, from: number): RegExpExecArray | null {
    pattern.lastIndex = from;
    return pattern.exec(this.text);
  }

  lineEnd(from: number): number {
    return this.find(LINE_BREAK, from)?.index ?? this.text.length;
  }
}

const LINE_BREAK = /[\r\n]/g;
