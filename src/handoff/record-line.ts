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
}: Pick<MemoryRecord, 'id' | 'type' | 'title' | 'body' | 'drift'>): string {
  const detail = oneLine(body.replace(/^# .*/, ''));
  const text = opensWithTitle(detail, title) ? detail : [title, detail].filter(Boolean).join(': ');
  return `- ${type}: ${inlineText(clip(text, RECORD_CHARS))}${drift ? ` (${inlineText(driftLine(drift) ?? '')})` : ''} [${id}]`;
}
