import { randomUUID } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { withoutFormatting } from '../markdown/index.ts';
import {
  isPrivatePath,
  listStoreFolder,
  localPath,
  type Project,
  projectPath,
  storeFileOf,
  storePath,
  worktreeName,
} from '../project/index.ts';
import {
  ANY_SIZE,
  createFile,
  decodeText,
  isAbandoned,
  isOwn,
  listFolder,
  OWNER_ONLY,
  ownerMark,
  readBytes,
  readText,
  shortHash,
  stateFolder,
  UserError,
  unlessFailed,
} from '../util/index.ts';
import {
  applyPlan,
  editablePath,
  type FileEdit,
  isGlobalPath,
  modeOf,
  type Plan,
  reverseEdit,
  sameBytes,
  shownPath,
  sweepAround,
} from './plan.ts';

const savedEditSchema = z.object({
  path: z.string(),
  before: z.base64().optional(),
  after: z.base64().optional(),
  mode: z.number().optional(),
  hidden: z.boolean().optional(),
});
/** `global` names the part of a backup that is kept outside the project. */
const backupSchema = z.array(z.union([savedEditSchema, z.object({ global: z.uuid() })]));
type SavedEdit = z.infer<typeof savedEditSchema>;

/** The user's own files are backed up outside the project, so no file of a project can name one. */
function globalBackupPath(project: Project, id: string): string {
  const projectKey = shortHash(project.root, 16);
  return join(stateFolder(project.host), 'backups', projectKey, `${id}.json`);
}

function toSaved({ before, after, ...rest }: FileEdit): SavedEdit {
  return { ...rest, before: before?.toString('base64'), after: after?.toString('base64') };
}

function fromSaved({ before, after, ...rest }: SavedEdit): FileEdit {
  const bytes = (base64: string | undefined): Buffer | undefined =>
    base64 === undefined ? undefined : Buffer.from(base64, 'base64');
  return { ...rest, before: bytes(before), after: bytes(after) };
}

function isCarriedOut({ path, after, mode }: FileEdit): boolean {
  return holds(path, after) && (!after || mode === undefined || modeOf(path) === mode);
}

/** Changes that only a formatter made since need not be kept, so the undo starts from the file as it is now. */
function ignoringFormatting(edit: FileEdit): FileEdit {
  const [now, written] = [readBytes(edit.path), edit.before];
  if (!now || !written || now.includes(0) || sameBytes(now, written)) return edit;
  const plain = (bytes: Buffer): string => withoutFormatting(edit.path, decodeText(bytes));
  return plain(now) === plain(written) ? { ...edit, before: now } : edit;
}

/** Applies a plan, first saving its reverse under `local/backups/<history>/`. Each history is undone on its own. */
export function applyUndoablePlan(project: Project, history: string, plan: Plan): void {
  if (plan.length === 0) return;
  const reverse = plan.map(reverseEdit);
  const created = [project.store, join(project.store, 'local')].filter((folder) => !existsSync(folder));
  try {
    const files = saveBackup(project, history, reverse);
    created.push(...files);
    const mark = markUnfinished(files.at(-1) ?? '');
    created.push(mark);
    applyPlan(project, plan);
    rmSync(mark);
  } catch (error) {
    // When rolling back failed too, the backup is the only way back.
    const isHalfDone = plan.some(({ path, before, after }) => !sameBytes(before, after) && holds(path, after));
    if (!isHalfDone) for (const path of created.filter(existsSync)) rmSync(path, { recursive: true, force: true });
    throw error;
  }
}

/** Makes an empty file beside a backup, which stays for as long as the plan may be half applied. */
function markUnfinished(backup: string): string {
  const mark = `${backup}.${ownerMark()}.unfinished`;
  writeFileSync(mark, '', { flag: 'wx', mode: OWNER_ONLY });
  return mark;
}

function marksOf(backup: string): string[] {
  const paths = listFolder(dirname(backup)).map(({ name }) => join(dirname(backup), name));
  return paths.filter((path) => path.startsWith(`${backup}.`));
}

/**
 * Takes back what a killed or failed run left half done. Call it before planning a change that will be applied:
 * half of a plan can look like the user's own edit.
 */
export function undoUnfinishedPlan(project: Project, history: string, { global = false } = {}): void {
  const backup = listBackups(project, history).at(-1)?.path;
  const marks = backup ? marksOf(backup) : [];
  // A plan is applied in one synchronous step, so a mark of this process is from a failure.
  const isLeft = (mark: string): boolean => isOwn(mark) || isAbandoned(mark);
  if (marks.length === 0 || !marks.every(isLeft)) return;
  try {
    undoLastPlan(project, history, { global });
    project.host.warn('The last run was cut short, so what it had changed was taken back first.');
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    project.host.warn(`The last run was cut short, and could not be taken back. ${error.problem}`);
  }
}

function holds(path: string, bytes: Buffer | undefined): boolean {
  return sameBytes(readBytes(path), bytes);
}

/** Private state is named as `.mixai/local/…`, which means the same file from every worktree. */
function savedPath(project: Project, path: string): string {
  const file = storeFileOf(project, path);
  return projectPath(project, file === undefined ? path : join(project.store, file));
}

function restoredPath(project: Project, saved: string): string {
  const path = resolve(project.root, saved);
  const file = storeFileOf(project, path);
  return file === undefined || file.endsWith('.schema.json') ? editablePath(project, path) : storePath(project, file);
}

/** A backup's name says where it can be undone: in the worktree whose files it holds, or in any. */
const ANY_WORKTREE = '-private';

function worktreeSuffix(project: Project): string {
  const name = worktreeName(project);
  return name ? `-worktree-${name}` : '';
}

function saveBackup(project: Project, history: string, reverse: Plan): string[] {
  const global = reverse.filter(({ path }) => isGlobalPath(project, path));
  const backup: z.infer<typeof backupSchema> = reverse
    .filter((edit) => !global.includes(edit))
    .map((edit) => toSaved({ ...edit, path: savedPath(project, edit.path) }));
  const files: string[] = [];
  if (global.length > 0) {
    const id = randomUUID();
    files.push(globalBackupPath(project, id));
    createFile(globalBackupPath(project, id), JSON.stringify(global.map(toSaved)), OWNER_ONLY);
    backup.push({ global: id });
  }
  const suffix = reverse.every(({ path }) => isPrivatePath(project, path)) ? ANY_WORKTREE : worktreeSuffix(project);
  let step = listBackups(project, history).at(-1)?.step ?? 0;
  let file: string;
  do file = localPath(project, `backups/${history}/${++step}${suffix}.json`);
  while (!createFile(file, JSON.stringify(backup), OWNER_ONLY));
  return [...files, file];
}

/**
 * Takes back the newest plan of a history and returns what that changed; undefined when there is none left.
 * A plan that changed files of the user's is taken back only with `global`.
 */
export function undoLastPlan(
  project: Project,
  history: string,
  { global = false, dryRun = false } = {},
): Plan | undefined {
  const file = listBackups(project, history).at(-1)?.path;
  if (!file) return undefined;
  const { edits, files } = readBackup(project, file);
  // A file that is already as it was, because the plan was cut short or the user reverted it, needs nothing.
  const plan = edits.filter((edit) => !isCarriedOut(edit)).map(ignoringFormatting);
  const outside = plan.find(({ path }) => isGlobalPath(project, path));
  if (outside && !global) {
    throw new UserError(
      `Undoing this step changes ${shownPath(project, outside.path)}, which is outside the project.`,
      'Nothing was changed. Run the command again with --global.',
    );
  }
  const edited = plan.find(({ path, before }) => !holds(path, before));
  if (edited) {
    throw new UserError(
      `${shownPath(project, edited.path)} was edited after mixai changed it, and undoing would lose that edit.`,
      `Nothing was changed. Revert the edit first, or delete ${projectPath(project, file)} to pass over this step.`,
    );
  }
  if (dryRun) return plan;
  markUnfinished(file);
  sweepAround(edits);
  applyPlan(project, plan);
  for (const used of [...marksOf(file), ...files]) rmSync(used, { force: true });
  return plan;
}

/** The backups that can be undone here, oldest first. */
function listBackups(project: Project, history: string): { step: number; path: string }[] {
  const suffixes = [ANY_WORKTREE, worktreeSuffix(project)];
  return listStoreFolder(project, `local/backups/${history}`)
    .flatMap(({ name, parentPath }) => {
      const [, step, suffix = ''] = /^(\d+)(.*)\.json$/.exec(name) ?? [];
      return step && suffixes.includes(suffix) ? { step: Number(step), path: join(parentPath, name) } : [];
    })
    .sort((a, b) => a.step - b.step);
}

function readBackup(project: Project, file: string): { edits: Plan; files: string[] } {
  const read = <T>(path: string, schema: z.ZodType<T>): T => {
    const saved = unlessFailed(() => schema.parse(JSON.parse(readText(path, ANY_SIZE) ?? '')));
    if (saved) return saved;
    throw new UserError(`The backup ${projectPath(project, file)} is damaged.`, 'Delete it to pass over this step.');
  };
  const files = [file];
  const edits = read(file, backupSchema).flatMap((saved) => {
    if ('path' in saved) return fromSaved({ ...saved, path: restoredPath(project, saved.path) });
    const globalPart = globalBackupPath(project, saved.global);
    files.push(globalPart);
    return read(globalPart, z.array(savedEditSchema)).map(fromSaved);
  });
  return { edits, files };
}
