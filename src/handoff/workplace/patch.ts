import { copyFileSync, existsSync, lstatSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { git, runGit } from '../../git/index.ts';
import { localPath, type Project } from '../../project/index.ts';
import { MEBIBYTE, temporaryPathBeside, UserError } from '../../util/index.ts';
import { type GitState, projectPathspecs, type UncommittedFile } from './git-state.ts';
import { LEFT_OUT, type LeftOutFile, pathOfSection, sectionsOf } from './patch-file.ts';
import { reasonToLeaveOut } from './patch-secrets.ts';

export interface Patch {
  bytes: Buffer;
  /** Changed files that the patch does not hold, and why. */
  leftOut: LeftOutFile[];
}

const MAX_FILE_BYTES = 2 * MEBIBYTE;
const MAX_TOTAL_BYTES = 16 * MEBIBYTE;
const MAX_UNTRACKED_FILES = 2000;

const ENV_FILE = /(?:^|\/)(?:\.env(?:rc|[._-][^/]*)?|[^/]*\.env|\.dev\.vars)$/i;
const ENV_SAMPLE = /\.(?:example|sample|template|dist)$/i;
const KEY_EXTENSION = /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate|tfvars)$/i;
const KEY_NAME =
  /(?:^|\/)(?:id_(?:rsa|dsa|ecdsa|ed25519)[^/.]*|[._]netrc|\.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials)|\.?credentials(?:\.json)?|secrets?\.(?:json|ya?ml|toml)|service[-_]?account[^/]*\.json)$/i;

/** Every option is spelled out, so that the user's git configuration cannot change the format or run a program. */
const DIFF =
  'diff --binary --no-color --no-ext-diff --no-textconv --no-renames --no-relative --submodule=short --unified=3 --src-prefix=a/ --dst-prefix=b/'.split(
    ' ',
  );
/** A submodule that was removed, or is not checked out, shows only in the diff. */
const SUBMODULE_HEADER = /^.*\n(?:index \S+|(?:new|deleted) file mode) 160000\n/;
const ANNOUNCE = '-c core.splitIndex=false add --intent-to-add --pathspec-from-file=- --pathspec-file-nul'.split(' ');

function mayHoldSecrets(path: string): boolean {
  return KEY_EXTENSION.test(path) || KEY_NAME.test(path) || (ENV_FILE.test(path) && !ENV_SAMPLE.test(path));
}

/** Each file, with the reason, if any, why it stays out of the patch. Tracked files get the size budget first. */
function withReasons(root: string, files: UncommittedFile[]): (UncommittedFile & { reason?: string })[] {
  let [totalBytes, untracked] = [0, 0];
  return files
    .toSorted((a, b) => Number(b.isTracked) - Number(a.isTracked))
    .map((file) => {
      const stats = file.change === 'deleted' ? undefined : lstatSync(join(root, file.path), { throwIfNoEntry: false });
      const size = stats?.size ?? 0;
      const isTooMuch = totalBytes + size > MAX_TOTAL_BYTES || (!file.isTracked && ++untracked > MAX_UNTRACKED_FILES);
      if (mayHoldSecrets(file.path)) return { ...file, reason: LEFT_OUT.secretFile };
      if (size > MAX_FILE_BYTES || isTooMuch) return { ...file, reason: LEFT_OUT.tooLarge };
      if (stats?.isDirectory() && existsSync(join(root, file.path, '.git')))
        return { ...file, reason: LEFT_OUT.submodule };
      totalBytes += size;
      return file;
    });
}

/** Runs `use` with a copy of the index, so that `add --intent-to-add` leaves the user's index alone. */
function withScratchIndex<T>(project: Project, workplace: Project, use: (env: NodeJS.ProcessEnv) => T): T {
  const index = join(workplace.repository?.gitDir ?? '', 'index');
  const scratch = temporaryPathBeside(localPath(project, 'index'));
  try {
    if (existsSync(index)) {
      // Git trusts a file's recorded state only if the index is newer, so the copy must not look newer than it is.
      const { atime, mtimeMs } = statSync(index);
      copyFileSync(index, scratch);
      utimesSync(scratch, atime, Math.floor(mtimeMs / 1000));
    }
    return use({ GIT_INDEX_FILE: scratch });
  } finally {
    rmSync(scratch, { force: true });
  }
}

/** Staged, unstaged and untracked changes as one patch that `git apply` takes. Undefined when git fails. */
export function makePatch(project: Project, workplace: Project, state: GitState): Patch | undefined {
  const files = withReasons(workplace.root, state.uncommitted);
  const kept = files.filter(({ reason }) => !reason);
  const leftOut = files.flatMap(({ path, reason }) => (reason ? { path, reason } : []));
  const patch: Patch = { bytes: Buffer.alloc(0), leftOut };
  if (kept.length === 0) return patch;
  const base = state.commit?.id ?? git(workplace, ['hash-object', '-t', 'tree', '--stdin'], { input: '' }) ?? '';
  const untracked = kept.filter(({ isTracked }) => !isTracked).map(({ path }) => `:(literal)${path}`);
  const excluded = files
    .filter(({ isTracked, reason }) => isTracked && reason)
    .map(({ path }) => `:(exclude,literal)${path}`);
  let diff: Buffer;
  try {
    diff = withScratchIndex(project, workplace, (env) => {
      const run = (args: string[], input?: string): Buffer => {
        const { status, stdout, stderr } = runGit(workplace, args, { env, input });
        if (status !== 0) throw new UserError(`git failed: ${stderr.trim().split('\n')[0]}`, '');
        return stdout;
      };
      if (untracked.length > 0) run(ANNOUNCE, untracked.join('\0'));
      return run([...DIFF, base, '--', ...projectPathspecs(workplace), ...excluded]);
    });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    project.host.warn(`No patch was saved, because ${error.message.trim()}`);
    return undefined;
  }
  const sections = sectionsOf(diff.toString('latin1')).filter((section) => {
    const path = pathOfSection(workplace, section) ?? '';
    const reason = SUBMODULE_HEADER.test(section) ? LEFT_OUT.submodule : reasonToLeaveOut(workplace, path, section);
    if (reason) patch.leftOut.push({ path, reason });
    return !reason;
  });
  return { ...patch, bytes: Buffer.from(sections.join(''), 'latin1') };
}
