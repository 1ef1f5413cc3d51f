import type { Secret } from './detector.ts';

const MARKER = /-----(?<edge>BEGIN|END) [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
/** Between two lines of a key: newlines, real or escaped, then a diff's sign, a quote's mark or a line number. */
const GAP = String.raw`(?:\s|\\[nr]|["'],?|[>+-](?!---)|\d{1,6}[\t→]){1,40}?`;
const LINE = String.raw`(?:(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,200}|[A-Za-z0-9+/=]{16,})`;
const SHORT_LAST_LINE = '[A-Za-z0-9+/=]{1,15}';
const END = '-----END [A-Z ]{0,30}-----';

const BODY_AFTER = new RegExp(`(?:(?:${GAP})?${LINE})+(?:(?:${GAP}${SHORT_LAST_LINE})?(?:${GAP})?${END})?`, 'y');
const WHOLE_LINE = /^.{0,12}[A-Za-z0-9+/=]{16,}\r?$/;
const MAX_KEY_CHARS = 4000;

/** PEM keys. Output is often clipped, so either of the two markers may be missing. */
export function findPrivateKeys(text: string): Secret[] {
  if (!text.includes('PRIVATE KEY')) return [];
  const found: Secret[] = [];
  for (const { 0: marker, index, groups } of text.matchAll(MARKER)) {
    const end = index + marker.length;
    if (groups?.edge === 'BEGIN') {
      BODY_AFTER.lastIndex = end;
      if (BODY_AFTER.test(text)) found.push({ kind: 'private-key', start: index, end: BODY_AFTER.lastIndex });
    } else if (found.at(-1)?.end !== end) {
      const bodyLength = lengthOfBodyAtEnd(text.slice(Math.max(0, index - MAX_KEY_CHARS), index));
      if (bodyLength > 0) found.push({ kind: 'private-key', start: index - bodyLength, end });
    }
  }
  return found;
}

function lengthOfBodyAtEnd(text: string): number {
  const lines = text.split('\n');
  // The last two are what precedes the marker on its own line, and the key's last line, which may be short.
  const first = lines.slice(0, -2).findLastIndex((line) => !WHOLE_LINE.test(line)) + 1;
  const hasBody = first < lines.length - 2 || WHOLE_LINE.test(lines.at(-2) ?? '');
  return hasBody ? lines.slice(first).join('\n').length : 0;
}
