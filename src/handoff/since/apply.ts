import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { applyPlan, type Change, describePlan, type FileEdit, modeOf } from '../../edits/index.ts';
import { git, gitIgnored, gitList, type Repository, runGit } from '../../git/index.ts';
import type { StoredHandoff } from '../../memory/index.ts';
import { localPath, type Project, projectPath, STORE_FOLDER } from '../../project/index.ts';
import {
  isInside,
  type Place,
  plural,
  readBytes,
  resolveInside,
  temporaryPathBeside,
  UserError,
} from '../../util/index.ts';
import { readGitState } from '../workplace/git-state.ts';
import { statsInside } from '../workplace/stats.ts';
import { historySince } from './history.ts';
import { describeLeftOut, leftOutOf, type PatchGaps } from './patch-gaps.ts';
import { compareAcrossMoves } from './patch-state.ts';
import { findSavedPatch, hasPlaceholder, hunkLines, type SavedPatch } from './saved-patch.ts';

export interface AppliedPatch extends PatchGaps {
  /** The id of the handoff that the patch belongs to. */
  handoff: string;
  /** Empty when the working tree already had the work. */
  changes: Change[];
}

/** One file as git itself reads the patch, whatever its headers claim. */
interface Outcome {
  /** The name is relative to the top of the repository. */
  name: string;
  modes: [before: string, after: string];
  blob: string;
}

const NO_FILE = '000000';
const PLAIN_MODES = [NO_FILE, '100644', '100755'];

function refusal(project: Project, patch: SavedPatch, cause: string): UserError {
  return new UserError(
    `Nothing was changed, because the patch ${cause}.`,
    `Read ${projectPath(project, patch.path)}, and take what you want from it with "git apply --reject".`,
  );
}

/** Git with an index, objects and hooks of its own, so that trying a patch leaves no trace and runs no hook. */
function scratchGit(
  top: Place,
  { commonDir }: Repository,
  scratch: string,
  fail: (message: string) => Error,
): (args: string[], input?: string | Buffer) => string {
  mkdirSync(join(scratch, 'objects/info'), { recursive: true });
  writeFileSync(join(scratch, 'objects/info/alternates'), `${join(commonDir, 'objects')}\n`);
  const env = { GIT_INDEX_FILE: join(scratch, 'index'), GIT_OBJECT_DIRECTORY: join(scratch, 'objects') };
  const settings = [`core.hooksPath=${scratch}`, 'core.splitIndex=false', 'core.sparseCheckout=false'];
  return (args: string[], input?: string | Buffer): string => {
    const { status, stdout, stderr } = runGit(top, [...settings.flatMap((one) => ['-c', one]), ...args], {
      env,
      input,
    });
    if (status !== 0) throw fail((stderr.trim().split('\n').at(-1) ?? '').replace(/^(?:error|fatal): /, ''));
    return stdout.toString();
  };
}

function parseOutcomes(raw: string): Outcome[] {
  return [...raw.matchAll(/:(\d+) (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g)].map(
    ([, before = '', after = '', blob = '', name = '']) => ({ name, modes: [before, after], blob }),
  );
}

/** Why the patch may not be applied, if so. It may write only plain files of the kind that git tracks. */
function findDanger(
  project: Project,
  top: Place,
  outcomes: Outcome[],
  read: (blob: string) => string,
): string | undefined {
  const names = outcomes.map(({ name }) => name);
  const ignored = new Set(gitIgnored(top, names));
  const unwatched = new Set(
    gitList(top, ['ls-files', '-v', '-z'])?.flatMap((entry) => (entry.startsWith('H') ? [] : entry.slice(2))),
  );
  const hooks = resolve(top.root, git(top, ['rev-parse', '--git-path', 'hooks']) ?? '.git/hooks');
  const filters = (text = ''): string => text.match(/^.*\bfilter=.*/gm)?.join('\n') ?? '';
  for (const { name, modes, blob } of outcomes) {
    const path = join(top.root, name);
    const parts = name.toLowerCase().split('/');
    if (!modes.every((mode) => PLAIN_MODES.includes(mode))) return `changes ${name}, a symbolic link or a submodule`;
    if (resolveInside(project.root, path) !== path) return `writes ${name}, outside the project or through a link`;
    if (parts.includes(STORE_FOLDER) || isInside(project.store, path)) return `writes ${name}, in mixai's own folder`;
    if (isInside(hooks.toLowerCase(), path.toLowerCase())) return `writes ${name}, a git hook`;
    if (ignored.has(name) || unwatched.has(name)) return `writes ${name}, which git is told to overlook`;
    if (modes[0] === NO_FILE && statsInside(project, path)) return `would replace ${name}`;
    const setsAttributes = parts.at(-1) === '.gitattributes' && modes[1] !== NO_FILE;
    if (setsAttributes && filters(read(blob)) !== filters(readBytes(path)?.toString()))
      return `changes a filter in ${name}, which git would run`;
  }
  return undefined;
}

/** Finds redaction placeholders. If the result has the blob id that the patch names, the text is original. */
function placeholdersIn(patch: SavedPatch, path: string, blob: string, after?: Buffer): AppliedPatch['placeholders'] {
  const file = patch.files.find((one) => one.path === path);
  if (!after || (file?.after && blob.startsWith(file.after))) return [];
  const added = file && new Set(hunkLines(file, '+'));
  return after
    .toString('latin1')
    .split('\n')
    .flatMap((text, index) =>
      hasPlaceholder(text) && added?.has(text.trim()) !== false ? { path, line: index + 1 } : [],
    );
}

function applyThroughScratch(
  project: Project,
  repository: Repository,
  patch: SavedPatch,
  base: string | undefined,
): Omit<AppliedPatch, 'handoff' | 'leftOut'> {
  const top = { host: project.host, root: repository.root };
  const scratch = temporaryPathBeside(localPath(project, 'apply'));
  try {
    const run = scratchGit(top, repository, scratch, (message) => refusal(project, patch, `does not fit (${message})`));
    const tree = base ?? run(['write-tree']).trim();
    run(['read-tree', tree]);
    run(['apply', '--cached', '--whitespace=nowarn', '--no-ignore-whitespace'], patch.bytes);
    const outcomes = parseOutcomes(
      run(['diff-index', '--cached', '--raw', '-z', '--no-renames', '--ignore-submodules=none', tree]),
    );
    const danger = findDanger(project, top, outcomes, (blob) => run(['cat-file', 'blob', blob]));
    if (danger) throw refusal(project, patch, danger);

    const written = outcomes.flatMap(({ name, modes }) => (modes[1] === NO_FILE ? [] : name));
    run(['checkout-index', `--prefix=${scratch}/files/`, '-z', '--stdin'], written.join('\0'));
    const placeholders: AppliedPatch['placeholders'] = [];
    const plan = outcomes.map(({ name, modes, blob }): FileEdit => {
      const [path, result] = [join(top.root, name), join(scratch, 'files', name)];
      const after = modes[1] === NO_FILE ? undefined : readBytes(result);
      placeholders.push(...placeholdersIn(patch, projectPath(project, path), blob, after));
      const mode = after && modes[0] !== modes[1] ? modeOf(result) : undefined;
      return { path, before: readBytes(path), after, mode };
    });
    applyPlan(project, plan);
    return { changes: describePlan(project, plan), placeholders };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Restores a handoff's uncommitted work on a clean tree: all of it, or nothing. It stages nothing. */
export async function applyHandoffPatch(project: Project, handoff: StoredHandoff): Promise<AppliedPatch> {
  const { id, date } = handoff;
  const state = readGitState(project);
  if (!project.repository || !state) throw new UserError('A patch needs a git repository.', 'Leave out --apply.');
  const patch = findSavedPatch(project, id);
  const leftOut = leftOutOf(project, handoff, state);
  if (!patch) {
    throw new UserError(
      `The handoff ${id} has no patch here.`,
      describeLeftOut(leftOut) ??
        'If it had uncommitted work, run "mixai export --share" where it was written, and commit the result.',
    );
  }
  const { history } = historySince(project, state, { date, handoff });
  const files = await compareAcrossMoves(project, patch.files, state, history);
  if (files.length > 0 && files.every(({ hasWork, isEdited }) => hasWork && !isEdited))
    return { handoff: id, changes: [], leftOut, placeholders: [] };
  const [first] = state.uncommitted;
  if (first) {
    throw new UserError(
      `Nothing was changed, because the tree has ${plural(state.uncommitted.length, 'uncommitted file')}, such as ${first.path}.`,
      'Commit them or run "git stash --include-untracked", then try again.',
    );
  }
  // Git would find the old name free, and make a second copy there.
  const moved = files.find(({ movedFrom }) => movedFrom);
  if (moved) throw refusal(project, patch, `writes ${moved.movedFrom}, which has moved to ${moved.path}`);
  return { handoff: id, leftOut, ...applyThroughScratch(project, project.repository, patch, state.commit?.id) };
}
