/** What an agent wrapped in `<tag>`. The user's words may hold the tag too, so it runs to the last closing one. */
export function wrappedIn(tag: string, text: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? undefined : text.slice(start + tag.length + 2, end).trim();
}

const CODE_OR_OPENING_TAG = /```[\s\S]*?```|`[^`\n]*`|<([\w-]+)(?: [^<>\n]*)?>/g;

/**
 * The text without the `<tag>…</tag>` blocks that an agent added to it. A block in code, or in the middle of a
 * sentence, is one that the user is talking about.
 */
export function withoutBlocks(tags: string[], text: string): string {
  if (!text.includes('</')) return text.trim();
  const closable = new Set(tags);
  const scanner = new RegExp(CODE_OR_OPENING_TAG);
  const kept: string[] = [];
  let from = 0;
  for (let match = scanner.exec(text); match; match = scanner.exec(text)) {
    const [, tag = ''] = match;
    const closing = closable.has(tag) ? text.indexOf(`</${tag}>`, match.index) : -1;
    if (closing < 0) {
      closable.delete(tag);
      continue;
    }
    const end = closing + tag.length + 3;
    scanner.lastIndex = end;
    if (isInSentence(text, match.index, end)) continue;
    kept.push(text.slice(from, match.index));
    from = end;
  }
  return [...kept, text.slice(from)].join('').trim();
}

function isInSentence(text: string, start: number, end: number): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 2), start), text.slice(end, end + 2)];
  return /[^\s>] $/.test(before) && /^ ?[^\s<]/.test(after) && !text.slice(start, end).includes('\n');
}
