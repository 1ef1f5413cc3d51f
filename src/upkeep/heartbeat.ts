import { statSync } from 'node:fs';
import { applyPlan, planText } from '../edits/index.ts';
import { git, listCommits } from '../git/index.ts';
import { dateField, formatDate, parseDate, parseFrontMatter } from '../markdown/index.ts';
import { compactMemory } from '../memory/index.ts';
import { type Project, readStoreFile, storePath } from '../project/index.ts';
import { HEARTBEAT, livingPages, requireScaffold, shownPage } from '../scaffold/index.ts';
import { DAY_MS, joinLines, listFolder, plural, readText, resolveInside } from '../util/index.ts';

export interface Heartbeat {
  ok: boolean;
  staleFiles: { file: string; days: number }[];
  memoryCleanupDue: boolean;
  oldDailyMemoryFiles: string[];
  /** Old handoffs and notes, once there are enough to be worth rolling up; else 0. */
  compactable: number;
}

/** Where long-running agents keep a note for each day, at the project's root. */
const DAILY_FOLDER = 'memory';
const CLEANUP_MARK = `${DAILY_FOLDER}/.last-cleanup.json`;
/** These explain mixai or list other pages, and say nothing that time makes untrue. */
const TIMELESS = [HEARTBEAT, 'AGENTS.md', 'context/decisions.md', 'patterns/INDEX.md', 'patterns/README.md'];

const daysSince = (project: Project, time: number): number =>
  Math.floor((project.host.now().getTime() - time) / DAY_MS);

function updatedAt(project: Project, page: string): number | undefined {
  const declared = dateField(parseFrontMatter(readStoreFile(project, page) ?? '').data, 'last_updated');
  if (declared || TIMELESS.includes(page)) return declared?.getTime();
  const path = storePath(project, page);
  // A clone gives every file a new time, so the time on disk counts only for a file that git does not have.
  const isCommitted = git(project, ['status', '--porcelain', '--ignored', '--', `:(literal)${path}`]) === '';
  const [last] = (isCommitted && listCommits(project, ['-1', '--', `:(literal)${path}`])) || [];
  return last?.time ?? statSync(path).mtimeMs;
}

function isCleanupDue(project: Project): boolean {
  const path = resolveInside(project.root, CLEANUP_MARK);
  const text = path && readText(path);
  if (!text) return false;
  const last = parseDate(/"lastCleanup"\s*:\s*"([^"]*)"/.exec(text)?.[1] ?? '');
  // An unreadable marker file counts as no clean-up, and the next clean-up rewrites it.
  return !last || daysSince(project, last.getTime()) > project.settings.heartbeat.memoryCleanupDays;
}

function oldDailyNotes(project: Project): string[] {
  const folder = resolveInside(project.root, DAILY_FOLDER);
  const isOld = (name: string): boolean => {
    const date = parseDate(/^(\d{4}-\d\d-\d\d)\.md$/i.exec(name)?.[1] ?? '');
    return (
      date !== undefined && daysSince(project, date.getTime()) > project.settings.heartbeat.dailyMemoryRetentionDays
    );
  };
  const names = folder ? listFolder(folder).map(({ name }) => name) : [];
  return names
    .filter(isOld)
    .sort()
    .map((name) => `${DAILY_FOLDER}/${name}`);
}

/** What is stale or due for clean-up. It reads no code and writes nothing. */
export async function checkHeartbeat(project: Project): Promise<Heartbeat> {
  requireScaffold(project);
  const staleFiles = livingPages(project).flatMap((page) => {
    const time = updatedAt(project, page);
    const days = time === undefined ? 0 : daysSince(project, time);
    return days > project.settings.heartbeat.staleDays ? { file: shownPage(project, page), days } : [];
  });
  const { handoffs, notes } = await compactMemory(project, { dryRun: true });
  const compactable = handoffs + notes >= project.settings.memory.compactAfter ? handoffs + notes : 0;
  const [memoryCleanupDue, oldDailyMemoryFiles] = [isCleanupDue(project), oldDailyNotes(project)];
  const ok = !memoryCleanupDue && staleFiles.length + oldDailyMemoryFiles.length + compactable === 0;
  return { ok, staleFiles, memoryCleanupDue, oldDailyMemoryFiles, compactable };
}

export function recordCleanup(project: Project): void {
  requireScaffold(project);
  const mark = `${JSON.stringify({ lastCleanup: formatDate(project.host.now()) })}\n`;
  applyPlan(
    project,
    planText(project, CLEANUP_MARK, () => mark),
  );
}

export function renderHeartbeat(heartbeat: Heartbeat): string {
  const { ok, staleFiles, memoryCleanupDue, oldDailyMemoryFiles, compactable } = heartbeat;
  if (ok) return 'HEARTBEAT_OK';
  return joinLines([
    ...staleFiles.map(({ file, days }) => `Stale page: ${file}, last updated ${plural(days, 'day')} ago`),
    ...oldDailyMemoryFiles.map((file) => `Old daily note: ${file}`),
    memoryCleanupDue && 'A clean-up of the daily notes is due. Afterwards run: mixai heartbeat --cleaned',
    compactable > 0 && `${plural(compactable, 'old record')} can be rolled up. Run: mixai memory compact`,
  ]);
}
