import { basename } from 'node:path';
import { shownPath } from '../../memory/index.ts';
import type { Project } from '../../project/index.ts';
import type { Shared, SharePlan } from '../../tasks/index.ts';
import { clip, groupBy, plural, unique } from '../../util/index.ts';
import { paint, table } from '../terminal.ts';

const LINE_CHARS = 100;
const CHARS_BEFORE_MASK = 50;
/** A transcript can have thousands of masked lines. */
const LINES_SHOWN = 200;

/** The text of each file, the handoff first. */
export function renderSharedFiles(project: Project, { files }: SharePlan): string {
  return files
    .toReversed()
    .map(({ file, content }) => `${paint('dim', `==> ${shownPath(project, file)}`)}\n${String(content).trimEnd()}`)
    .join('\n\n');
}

function excerpt(line: string): string {
  const start = Math.max(0, line.indexOf('[redacted ') - CHARS_BEFORE_MASK);
  return clip(`${start > 0 ? '…' : ''}${line.slice(start).trim()}`, LINE_CHARS);
}

export function renderMasks({ files }: SharePlan): string {
  const rows = files.toReversed().flatMap(({ file, content, masks }) => {
    const lines = masks.length > 0 ? String(content).split('\n') : [];
    return [...groupBy(masks, ({ line }) => line)].map(([line, found]) => [
      `  ${basename(file)}:${line}`,
      unique(found.map(({ kind }) => kind)).join(', '),
      excerpt(lines[line - 1] ?? ''),
    ]);
  });
  const caution =
    'Masking goes by patterns, and misses some secrets and all private remarks: read it before you commit.';
  if (rows.length === 0) return `Nothing was masked. ${caution}`;
  const rest = rows.length > LINES_SHOWN ? [`  …and ${rows.length - LINES_SHOWN} more, which --json lists`] : [];
  return [`Masked in ${plural(rows.length, 'line')}:`, table(rows.slice(0, LINES_SHOWN)), ...rest, caution].join('\n');
}

export function renderShared(
  { path, task, files }: Shared,
  { dryRun, isSeenByGit }: { dryRun: boolean; isSeenByGit: boolean },
): string {
  if (files.length === 0) return `${path} is shared already.`;
  const what = `${path}${task ? `, and the task ${task}` : ''}`;
  return dryRun ? `Would share ${what}.` : `Shared ${what}.${isSeenByGit ? ' Commit it with your work.' : ''}`;
}
