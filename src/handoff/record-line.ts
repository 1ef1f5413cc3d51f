import { inlineText } from '../markdown/index.ts';
import { conflictLine, driftLine, type MemoryRecord, opensWithTitle, ruleLine } from '../memory/index.ts';
import { clip, oneLine } from '../util/index.ts';

const RECORD_CHARS = 320;

/** Formats a record as a list item of a brief or a handoff. */
export function recordLine(
  record: Partial<MemoryRecord> & Pick<MemoryRecord, 'id' | 'type' | 'title' | 'body'>,
): string {
  const { id, type, title, body, drift, place, branch, rule, conflicts } = record;
  const detail = oneLine(body.replace(/^# .*/, ''));
  const text = opensWithTitle(detail, title) ? detail : [title, detail].filter(Boolean).join(': ');
  const owner = place === 'personal' ? " (the user's own)" : '';
  const origin = branch ? ` (on the branch ${inlineText(branch)}, not merged here)` : owner;
  const remarks = [
    ruleLine(rule),
    ...[conflictLine(conflicts), driftLine(drift)].map((line) => line && inlineText(line)),
  ].flatMap((line) => (line ? ` (${line})` : []));
  return `- ${type}${origin}: ${inlineText(clip(text, RECORD_CHARS))}${remarks.join('')} [${id}]`;
}
