import { escapeRegExp } from '../../util/index.ts';
import type { Brackets, Rule, Span, Syntax } from './scan.ts';

// An unclosed opener counts as a string, so misread text is kept and no stretch is searched twice.

export function lineComment(open: RegExp): Rule {
  return { open, read: (scan, start) => scan.mark('comment', start, scan.lineEnd(start)) };
}

/** Runs to a closing text, with no escapes. That text may depend on the opener, as in `r#"…"#`. */
export function delimited(kind: Span['kind'], open: RegExp, close: string | ((opener: string) => string)): Rule {
  return {
    open,
    read(scan, start, opener): number {
      const closer = typeof close === 'string' ? close : close(opener);
      const at = scan.text.indexOf(closer, start + opener.length);
      return at < 0 ? scan.mark('string', start, scan.text.length) : scan.mark(kind, start, at + closer.length);
    },
  };
}

export function nestedComment(opener: string, closer: string, open = new RegExp(escapeRegExp(opener))): Rule {
  const either = new RegExp(`${escapeRegExp(opener)}|${escapeRegExp(closer)}`, 'g');
  return {
    open,
    read(scan, start): number {
      let end = start + opener.length;
      for (let depth = 1; depth > 0; ) {
        const match = scan.find(either, end);
        if (!match) return scan.mark('string', start, scan.text.length);
        depth += match[0] === opener ? 1 : -1;
        end = match.index + match[0].length;
      }
      return scan.mark('comment', start, end);
    },
  };
}

/** A literal that its pattern matches whole, such as a character. */
export function literal(open: RegExp): Rule {
  return { open, read: (scan, start, opener) => scan.mark('string', start, start + opener.length) };
}

interface QuoteOptions {
  /** What opens the string, where that is not just its quote. */
  open?: RegExp;
  multiline?: boolean;
  /** What keeps a quote from closing the string. A backslash and any character, unless given. */
  escapes?: RegExp;
  /** What opens code inside the string, as `${` does. It ends in `{` or `(`. */
  hole?: string;
}

const BACKSLASH_ESCAPE = /\\(?:\r\n|[\s\S])/;

export function quoted(quote: string, options: QuoteOptions = {}): Rule {
  const { open = new RegExp(`(?<!\\\\)${quote}`), multiline = false, escapes = BACKSLASH_ESCAPE, hole } = options;
  const stops = [hole && escapeRegExp(hole), escapes.source, quote, !multiline && '[\\r\\n]'];
  const stop = new RegExp(stops.filter(Boolean).join('|'), 'g');
  const brackets: Brackets = hole?.endsWith('(') ? '()' : '{}';
  return {
    open,
    read(scan, start, opener): number {
      let partStart = start;
      let position = start + opener.length;
      for (;;) {
        const match = scan.find(stop, position);
        if (!match && multiline) return scan.mark('string', partStart, scan.text.length);
        // A quote that is not closed on its line is taken for an apostrophe.
        if (!match || match[0] === '\n' || match[0] === '\r') return partStart;
        position = match.index + match[0].length;
        if (match[0] === quote) return scan.mark('string', partStart, position);
        if (match[0] === hole) {
          position = scan.readCode(scan.mark('string', partStart, position), brackets);
          partStart = position;
        }
      }
    },
  };
}

/** The lines up to the one that starts with the opener's last word. */
export function heredoc(open: RegExp): Rule {
  return {
    open,
    read(scan, start, opener): number {
      const closer = new RegExp(`^[ \\t]*${opener.match(/\w+/)?.[0]}(?=[ \\t]*(?:$|[;,)]))`, 'gm');
      const match = scan.find(closer, scan.lineEnd(start));
      return scan.mark('string', start, match ? match.index + match[0].length : scan.text.length);
    },
  };
}

/** A stretch in another language, up to the match of `close`, a global pattern. */
export function embedded(open: RegExp, close: RegExp, syntax: Syntax): Rule {
  return {
    open,
    read(scan, start, opener): number {
      const from = start + opener.length;
      return scan.readEmbedded(syntax, from, scan.find(close, from)?.index ?? scan.text.length);
    },
  };
}

const EXPECTS_A_VALUE = /(?:^|[(,=:[!&|?{;~]|=>|\b(?:return|case|typeof|when|if|unless|and|or|not|split))\s*$/;
const REGEX_LITERAL = /^\/(?:[^\\/[\r\n]|\\.|\[(?:[^\\\]\r\n]|\\.)*\])+\//;
const LOOK_BEHIND = 80;
const MAX_REGEX_LENGTH = 1000;

/** A slash opens a regular expression where a value is expected, and divides anywhere else. */
export const regexLiteral: Rule = {
  open: /\//,
  read(scan, start): number {
    const { text } = scan;
    const previous = scan.spans.at(-1);
    const afterComment = previous?.kind === 'comment' && previous.end > start - LOOK_BEHIND;
    const before = text.slice(afterComment ? previous.end : Math.max(0, start - LOOK_BEHIND), start);
    const match = EXPECTS_A_VALUE.test(before) && REGEX_LITERAL.exec(text.slice(start, start + MAX_REGEX_LENGTH));
    return match ? scan.mark('string', start, start + match[0].length) : start;
  },
};

/** YAML's `|` and `>`: the lines that are indented at least as far as the first. */
export const blockScalar: Rule = {
  open: /[|>](?<=[:-] {1,8}.)[-+1-9]{0,2}(?=[ \t]*$)/,
  read(scan, start): number {
    const lineStart = scan.text.lastIndexOf('\n', start) + 1;
    const keyIndent = scan.text.slice(lineStart, start).search(/[^ -]|- +$/);
    const next = scan.find(new RegExp(`^ {0,${keyIndent}}\\S`, 'gm'), scan.lineEnd(start));
    return scan.mark('string', start, next?.index ?? scan.text.length);
  },
};
