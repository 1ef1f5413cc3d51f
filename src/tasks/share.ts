import { existsSync, rmSync } from 'node:fs';
import { BranchHistory, currentBranch } from '../git/index.ts';
import {
  allHandoffs,
  type HandoffParts,
  Masker,
  previewHandoff,
  readParts,
  type SharedFile,
  sharedHandoff,
} from '../handoff/index.ts';
import {
  handoffFile,
  isOfThisBranch,
  latestHandoff,
  matchById,
  newId,
  type StoredHandoff,
  shownPath,
} from '../memory/index.ts';
import {
  ensureStore,
  isStoreCommitted,
  listStoreFolder,
  type Project,
  readStoreFile,
  storePath,
  writeLocalFile,
} from '../project/index.ts';
import { DAY_MS, isInside, readBytes, replaceFile, UserError } from '../util/index.ts';
import { maskEntryFile } from './mask.ts';
import { branchTask, matchTasks, readTasks, taskFolder } from './read.ts';
import { taskSource } from './source.ts';
import type { Task } from './task.ts';

/** What is to be shared, before it is masked. */
export interface PrivateWork {
  parts: HandoffParts;
  /** The private task that is shared too, with the text of each of its files by name. */
  task?: { id: string; files: Map<string, string> };
}

export interface SharePlan {
  id: string;
  /** The HANDOFF.md, relative to the store. */
  file: string;
  files: SharedFile[];
  /** The files that already exist with other content, after an edit or different masking. They are left alone. */
  edited: string[];
}

export interface Shared {
  id: string;
  path: string;
  /** The id of the task that was shared too. */
  task?: string;
  /** All that is written, relative to the project root. */
  files: string[];
  masked: { file: string; line: number; kind: string }[];
}

/** A task that has no handoff gets one that exists only as shared. */
async function handoffOfTask(project: Project, task: Task): Promise<StoredHandoff> {
  const { title, by, branch } = task;
  const date = project.host.now();
  const body = await previewHandoff(project, taskSource(project, task));
  const data = { by, branch, task: task.id };
  return { id: newId(date, title), path: task.path, title, date, ...data, isFork: false, isPrivate: true, data, body };
}

function nothingToShare(project: Project): UserError {
  const branch = currentBranch(project);
  return new UserError(
    `${branch ? `The branch ${branch}` : 'This checkout'} has no handoff or private task to share.`,
    'Write a handoff with "mixai export", or name one that "mixai handoffs" lists.',
  );
}

function select(project: Project, tasks: Task[], selector: string): { handoff?: StoredHandoff; task?: Task } {
  const idsOf = (handoff: StoredHandoff): string[] => [handoff.id, handoff.sharedCopy?.id ?? []].flat();
  const named = allHandoffs(project).flatMap((handoff) => idsOf(handoff).map((id) => ({ id, handoff })));
  const handoffs = new Set(matchById(named, selector, ({ id }) => id).map(({ handoff }) => handoff));
  const namedTasks = handoffs.size > 0 ? [] : matchTasks(tasks, selector, ({ id }) => id);
  const count = handoffs.size + namedTasks.length;
  if (count === 1) return { handoff: [...handoffs][0], task: namedTasks[0] };
  const problem = count ? `"${selector}" fits ${count} ids.` : `No handoff or private task has the id "${selector}".`;
  throw new UserError(problem, 'Run "mixai handoffs" or "mixai task list" for the ids.');
}

/** The task that a handoff was made of, or else this branch's if the handoff is of this branch. */
function taskGoingWith(project: Project, tasks: Task[], handoff: StoredHandoff | undefined): Task | undefined {
  if (handoff?.task) return tasks.find(({ id }) => id === handoff.task);
  if (handoff && !isOfThisBranch(project)(handoff)) return undefined;
  // A task is often completed just before it is shared. One that ended long before the handoff was other work.
  const since = (handoff?.date ?? project.host.now()).getTime() - DAY_MS;
  const { isHere } = new BranchHistory(project);
  const isJustDone = ({ branch, updatedAt }: Task): boolean =>
    Date.parse(updatedAt) > since && isHere({ branch, date: new Date(updatedAt) });
  return branchTask(project, tasks) ?? tasks.find(isJustDone);
}

function filesOfTask(project: Project, { id }: Task): Map<string, string> {
  const folder = taskFolder(id, true);
  const names = listStoreFolder(project, folder).flatMap(({ name }) => (/^[^.].*\.md$/i.test(name) ? name : []));
  return new Map(names.map((name) => [name, readStoreFile(project, `${folder}/${name}`) ?? '']));
}

/** The handoff or the task with this id or, without one, this branch's latest handoff and its private task. */
export async function findPrivateWork(
  project: Project,
  selector: string | undefined,
  { withAttachments = false } = {},
): Promise<PrivateWork> {
  const tasks = readTasks(project).filter((task) => task.private);
  const named = selector === undefined ? { handoff: latestHandoff(project) } : select(project, tasks, selector);
  const task = named.task ?? taskGoingWith(project, tasks, named.handoff);
  const handoff = named.handoff ?? (task && (await handoffOfTask(project, task)));
  if (!handoff) throw nothingToShare(project);
  return {
    parts: readParts(project, handoff, withAttachments),
    task: task && { id: task.id, files: filesOfTask(project, task) },
  };
}

function maskedFiles(project: Project, { parts, task }: PrivateWork, keep: string[]): Pick<SharePlan, 'id' | 'files'> {
  const texts = [parts.page ?? '', ...(task?.files.values() ?? []), ...parts.context];
  const masker = new Masker(project, texts, keep);
  const isTaskShared = (id: string): boolean =>
    id === task?.id || existsSync(storePath(project, taskFolder(id, false)));
  const { id, files } = sharedHandoff(project, parts, { masker, isTaskShared });
  const taskFiles = [...(task?.files ?? [])].map(([name, text]) => ({
    file: `${taskFolder(task?.id ?? '', false)}/${name}`,
    ...maskEntryFile(masker, text),
  }));
  return { id, files: [...taskFiles, ...files] };
}

/** `keep` holds the values that the user chose not to mask. */
export function planShare(project: Project, work: PrivateWork, keep: string[] = []): SharePlan {
  const usual = maskedFiles(project, work, []);
  const { id, files } = keep.length > 0 ? maskedFiles(project, work, keep) : usual;
  const nameOf = (file: string): string => file.slice(file.lastIndexOf('/'));
  // Someone may have taken out by hand what masking missed, and sharing again must not put it back.
  const edited = files.filter(({ file, content }) => {
    const saved = readBytes(storePath(project, file));
    const ours = [content, usual.files.find((one) => nameOf(one.file) === nameOf(file))?.content ?? content];
    return saved && !ours.some((one) => saved.equals(Buffer.from(one)));
  });
  return {
    id,
    file: handoffFile(id, 'shared'),
    files: files.filter((file) => !edited.includes(file)),
    edited: edited.map(({ file }) => file),
  };
}

export function describeShare(project: Project, { task }: PrivateWork, { id, file, files }: SharePlan): Shared {
  const masked = files
    .toReversed()
    .flatMap(({ file, masks }) => masks.map(({ line, kind }) => ({ file: shownPath(project, file), line, kind })));
  const paths = files.map((one) => shownPath(project, one.file));
  return { id, path: shownPath(project, file), task: task?.id, files: paths, masked };
}

/** From now on the task is the one in git. Its entries as they were written stay in the archive. */
function archiveTask(project: Project, { id, files }: NonNullable<PrivateWork['task']>): void {
  for (const [name, text] of files) {
    writeLocalFile(project, `archive/${taskFolder(id, false)}/${name}`, text);
    rmSync(storePath(project, `${taskFolder(id, true)}/${name}`), { force: true });
  }
  if (listStoreFolder(project, taskFolder(id, true)).length === 0)
    rmSync(storePath(project, taskFolder(id, true)), { recursive: true, force: true });
}

/** Warns of anything that limits the share. Call it once, before asking or after writing. */
export function warnOfLimits(project: Project, { file, files, edited }: SharePlan): void {
  const { host, root, store, repository } = project;
  for (const one of edited)
    host.warn(`${shownPath(project, one)} is there already and differs, so it stays. Delete it to share it afresh.`);
  for (const { file: patch, exposedAt } of files.filter((one) => one.exposedAt))
    host.warn(
      `${shownPath(project, patch)}:${exposedAt} has a value that is masked elsewhere. A patch is never altered, so read it, or delete it, before you commit.`,
    );
  if (isStoreCommitted(project, file)) return;
  const reason = !isInside(root, store)
    ? 'MIXAI_DIR keeps the store outside the project'
    : repository
      ? 'an ignore rule hides it, as "setup --private" does'
      : 'this is no git repository';
  host.warn(`git will not see ${shownPath(project, file)}: ${reason}.`);
}

/** Each step is idempotent, so sharing again finishes a share that was interrupted. */
export function applyShare(project: Project, work: PrivateWork, plan: SharePlan): Shared {
  if (plan.files.length > 0) ensureStore(project);
  for (const { file, content } of plan.files) replaceFile(storePath(project, file), content);
  if (work.task) archiveTask(project, work.task);
  return describeShare(project, work, plan);
}

/** What `--share` does: the handoff with its transcript and patch, with no question asked. */
export async function shareWithAttachments(project: Project, id: string): Promise<{ shared: Shared; plan: SharePlan }> {
  const work = await findPrivateWork(project, id, { withAttachments: true });
  const plan = planShare(project, work);
  warnOfLimits(project, plan);
  return { shared: applyShare(project, work, plan), plan };
}
