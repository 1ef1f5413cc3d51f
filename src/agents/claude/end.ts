import { statSync } from 'node:fs';
import { branchNamed, type Conversation } from '../conversation.ts';
import { asDate, asObject, asString, type Json, parseObject } from '../reading/json.ts';
import { readLinesBackwards } from '../reading/lines.ts';
import { TAIL_BYTES } from '../reading/newest.ts';
import { classifyUserRow, toolResultsOf } from './user-rows.ts';

/** Claude Code repeats the title and the worktree within this many of a transcript's last characters. */
const LABEL_SEARCH_CHARS = 64 * 1024;
const LABEL = /"(?:custom-title|worktree-state)"/;

/** The state of a conversation, as read from the end of its transcript. */
export interface End extends Pick<Conversation, 'updatedAt' | 'branch'> {
  cwd?: string;
  /** The folder from which Claude Code made the worktree that it is in. */
  leftFolder?: string;
  customTitle?: string;
}

/** Opening a conversation and leaving it again writes rows too. */
function isMessage(row: Json): boolean {
  if (row.type === 'assistant') return row.isApiErrorMessage === true || asObject(row.message).model !== '<synthetic>';
  return row.type === 'user' && (toolResultsOf(row).length > 0 || classifyUserRow(row).is === 'prompt');
}

export function readEnd(path: string): End {
  const labels = new Map<unknown, Json>();
  let message: Json | undefined;
  let chars = 0;
  for (const line of readLinesBackwards(path, TAIL_BYTES)) {
    chars += line.length;
    if (message && chars > LABEL_SEARCH_CHARS) break;
    if (line.startsWith('{"type":"api-request') || (message && !LABEL.test(line))) continue;
    const row = parseObject(line) ?? {};
    if (!row.isSidechain && isMessage(row)) message ??= row;
    else if (!labels.has(row.type)) labels.set(row.type, row);
  }
  // Only a move after the last message is seen here, since that message names its own folder.
  const cwd = asString(labels.get('relocated')?.relocatedCwd ?? message?.cwd);
  return {
    cwd,
    leftFolder: asString(asObject(labels.get('worktree-state')?.worktreeSession).originalCwd),
    branch: cwd === message?.cwd ? branchNamed(message?.gitBranch, message?.timestamp) : undefined,
    updatedAt: asDate(message?.timestamp) ?? statSync(path).mtime,
    customTitle: asString(labels.get('custom-title')?.customTitle),
  };
}
