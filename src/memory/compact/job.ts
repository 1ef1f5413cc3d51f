import { existsSync, rmSync } from 'node:fs';
import {
  listedPath,
  localPath,
  type Project,
  readLocalFile,
  storePath,
  writeLocalFile,
  writeStoreFile,
} from '../../project/index.ts';
import { savedForm } from '../../secrets/index.ts';
import { isSymbolicLink, linkOrCopy, listFolder, OWNER_ONLY, unlessFailed } from '../../util/index.ts';

const JOB_FILE = 'compacting.json';

/** All that one compaction does. Paths are relative to the store. */
export interface CompactionJob {
  digests: { file: string; text: string }[];
  /** The files to archive. */
  files: string[];
  folders: string[];
}

/** Moves a file of the store to the archive. A file that a branch switch brought back replaces its archived copy. */
function archive(project: Project, path: string): void {
  const to = localPath(project, `archive/${path.replace(/^local\//, '')}`);
  const from = listedPath(project, path);
  rmSync(to, { force: true });
  if (!isSymbolicLink(from)) linkOrCopy(from, to, OWNER_ONLY);
  rmSync(from);
}

function archiveFolder(project: Project, folder: string): void {
  for (const entry of listFolder(storePath(project, folder))) {
    if (entry.isDirectory()) archiveFolder(project, `${folder}/${entry.name}`);
    else archive(project, `${folder}/${entry.name}`);
  }
  rmSync(storePath(project, folder), { recursive: true, force: true });
}

/** Digests are written first, so nothing is ever missing from the store. Every step is idempotent. */
function carryOut(project: Project, { digests, files, folders }: CompactionJob): void {
  for (const { file, text } of digests) writeStoreFile(project, file, text);
  for (const file of files) if (existsSync(storePath(project, file))) archive(project, file);
  for (const folder of folders) archiveFolder(project, folder);
  rmSync(localPath(project, JOB_FILE));
}

/** The job is written down first: planning anew from half of its sources would digest them a second time. */
export function runJob(project: Project, job: CompactionJob): void {
  // This call throws, before anything is written, if the archive cannot be used.
  localPath(project, 'archive');
  const digests = job.digests.map(({ file, text }) => ({ file, text: savedForm(text) }));
  writeLocalFile(project, JOB_FILE, JSON.stringify({ ...job, digests }));
  carryOut(project, { ...job, digests });
}

/** The job of a compaction that is under way, or was cut short. A damaged one counts as none. */
export function unfinishedJob(project: Project): CompactionJob | undefined {
  const job = unlessFailed((): CompactionJob => JSON.parse(readLocalFile(project, JOB_FILE) ?? ''));
  return job && [job.digests, job.files, job.folders].every(Array.isArray) ? job : undefined;
}

/** Finishes a compaction that was cut short. The caller holds the lock. */
export function finishJob(project: Project): void {
  const job = unfinishedJob(project);
  if (!job) return;
  carryOut(project, job);
  project.host.warn('The last compaction was cut short, and is now finished.');
}
