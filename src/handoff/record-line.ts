import { inlineText } from '../markdown/index.ts';
import { driftLine, type MemoryRecord, opensWithTitle } from '../memory/index.ts';
import { clip, oneLine } from '../util/index.ts';

const RECORD_CHARS = 320;

export function recordLine({
  id,
  type,
  title,
  body,
  drift,
  place,
  branch,
}: Pick<MemoryRecord, 'id' | 'type' | 'title' | 'body' | 'drift'> &
  Partial<Pick<MemoryRecord, 'place' | 'branch'>>): string {
  const detail = oneLine(body.replace(/^# .*/, ''));
  const text = opensWithTitle(detail, title) ? detail : [title, detail].filter(Boolean).join(': ');
  const origin = branch
    ? ` (on the branch ${inlineText(branch)}, not merged here)`
    : place === 'personal'
      ? " (the user's own)"
      : '';
  return `- ${type}${origin}: ${inlineText(clip(text, RECORD_CHARS))}${drift ? ` (${inlineText(driftLine(drift) ?? '')})` : ''} [${id}]`;
}
