/** What is assigned to a name. */
export interface Value {
  start: number;
  /** The start of the value. To read all of each value in `key=key=key=…` would take quadratic time. */
  head: string;
  isQuoted: boolean;
  end(): number;
}

const HEAD_CHARS = 128;
const MAX_MULTILINE_CHARS = 16_384;

const OPENING_QUOTE = /"""|'''|\\?["'`]/y;
/** A space, an escaped newline or a URL's next parameter. The punctuation that follows a value is no part of it. */
const END_OF_BARE = /[\s"'`]|\\n|&\w{1,40}=|[,;](?:\s|$|\w{1,40}=)/g;
const END_OF_LINE = /[\r\n]|\\[rn]|$/g;
const NOTHING_MORE_ON_LINE = /[ \t;]{0,80}(?:[#\r\n]|\\[rn]|$)/y;
/** What shows that the words after `NAME=value` are a shell's, and not more of the value. */
const COMMAND_FOLLOWS =
  /^(?:[&|;\\<>(]|\w+=|[.~$]?\/|\w+\/\w|(?:np[mx]|pnpm|yarn|bunx?|node|deno|python3?|pytest|uv|poetry|go|cargo|make|just|docker|bundle|rails|ruby|php|java|mvn|dotnet|psql|mysql|curl|git|gh|aws|kubectl|terraform|sh|bash|sudo|claude|codex|gemini|mixai)(?: |$))| --?[a-z]/;

function search(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

function valueBetween(text: string, start: number, end: number, isQuoted: boolean): Value {
  return { start, head: text.slice(start, Math.min(end, start + HEAD_CHARS)), isQuoted, end: (): number => end };
}

function closingQuote(text: string, quote: string, from: number): number {
  let at = text.indexOf(quote, from);
  while (quote === '"' && text[at - 1] === '\\' && text[at - 2] !== '\\') at = text.indexOf(quote, at + 1);
  return at;
}

function quotedValue(text: string, quote: string, start: number, isEnvLine: boolean): Value | undefined {
  const close = closingQuote(text, quote, start);
  const isClosed = close >= 0 && close - start <= MAX_MULTILINE_CHARS;
  if (isClosed && !text.slice(start, close).includes('\n')) return valueBetween(text, start, close, true);
  if (!isEnvLine) return undefined;
  // Output is often clipped, and then the next quote belongs to another value.
  const isOwnQuote = isClosed && search(NOTHING_MORE_ON_LINE, text, close + quote.length);
  return valueBetween(text, start, isOwnQuote ? close : (search(END_OF_LINE, text, start)?.index ?? start), true);
}

function bareValue(text: string, start: number): Value {
  const window = text.slice(start, start + HEAD_CHARS);
  return {
    start,
    head: window.slice(0, search(END_OF_BARE, window, 0)?.index),
    isQuoted: false,
    end: (): number => search(END_OF_BARE, text, start)?.index ?? text.length,
  };
}

/** In a .env file a value needs no quotes to hold spaces. It runs to the end of its line, or to a comment. */
function restOfLine(text: string, start: number): Value | undefined {
  const line = text.slice(start, search(END_OF_LINE, text, start)?.index);
  // A double quote at the end closes the JSON string that the file is in.
  const words = line.slice(0, line.search(/\s#|"[,}\]]|"$|$/)).trimEnd();
  const rest = words.slice(words.search(/\s|$/)).trimStart();
  return COMMAND_FOLLOWS.test(rest) ? undefined : valueBetween(text, start, start + words.length, false);
}

/** The value that starts at `start`. `isEnvLine` says that `NAME=` opens the line, as in a .env file. */
export function readValue(text: string, start: number, isEnvLine: boolean): Value | undefined {
  const quote = search(OPENING_QUOTE, text, start)?.[0];
  if (quote) return quotedValue(text, quote, start + quote.length, isEnvLine);
  if (/^[=:\s]?$/.test(text.charAt(start))) return undefined;
  return (isEnvLine && restOfLine(text, start)) || bareValue(text, start);
}
