import type { Place } from '../util/index.ts';
import { COMMIT_FORMAT, type Commit, type FileChange, parseChanges, parseCommit, RAW_DIFF } from './commit.ts';
import { gitList, runGitAsync } from './run.ts';

export interface Log {
  output: Buffer;
  complete: boolean;
}

/** Git tries every path on every entry of every tree that it compares, which grows as the cube of a project's size. */
const MAX_PATHS_AT_ONCE = 128;
const RAW_CHANGE = /:\d{6} [^\0]*\0([^\0]*)\0/g;
const STEERS_WALK = /^--(?:max-age=|max-count=|topo-order$|sparse$)/;

/** Runs `git log` on exactly these paths, or without any on all. For many, one walk first finds the commits to show. */
export async function logPaths(
  project: Place,
  tip: string,
  args: string[],
  paths: string[],
  signal?: AbortSignal,
): Promise<Log> {
  if (paths.length <= MAX_PATHS_AT_ONCE) return runLog(project, [tip], args, paths, signal);
  const whole = await runLog(project, [tip], [...RAW_DIFF, ...args.filter((arg) => STEERS_WALK.test(arg))], [], signal);
  const shown = args.filter((arg) => !STEERS_WALK.test(arg));
  const wanted = new Set(paths);
  if (shown.join() === RAW_DIFF.join()) {
    const own = whole.output.toString().replace(RAW_CHANGE, (change, path) => (holderOf(path, wanted) ? change : ''));
    return { ...whole, output: Buffer.from(own) };
  }
  const logs: Log[] = [];
  for (const run of runsTouching(wanted, parseChanges(whole.output))) {
    if (signal?.aborted) break;
    logs.push(await runLog(project, run.commits, ['--no-walk=unsorted', ...shown], [...run.paths], signal));
  }
  return {
    output: Buffer.concat(logs.map(({ output }) => output)),
    complete: [whole, ...logs].every(({ complete }) => complete),
  };
}

/** The entry of `wanted` that is this file or a folder above it; empty when there is none. */
function holderOf(path: string, wanted: Set<string>): string {
  return !path || wanted.has(path) ? path : holderOf(path.slice(0, Math.max(0, path.lastIndexOf('/'))), wanted);
}

/** The commits that changed any of the files or folders, in order, cut into runs that each changed few of them. */
function runsTouching(wanted: Set<string>, changes: FileChange[]): { commits: string[]; paths: Set<string> }[] {
  const runs: { commits: string[]; paths: Set<string> }[] = [];
  for (const { commit, path } of changes) {
    const named = holderOf(path, wanted);
    if (!named || !commit) continue;
    let run = runs.at(-1);
    if (!run || run.commits.at(-1) !== commit.id) {
      if (!run || run.paths.size >= MAX_PATHS_AT_ONCE / 2) {
        run = { commits: [], paths: new Set() };
        runs.push(run);
      }
      run.commits.push(commit.id);
    }
    run.paths.add(named);
  }
  return runs;
}

/** Commits and paths go through stdin, since a command line is short on Windows. */
async function runLog(
  project: Place,
  commits: string[],
  args: string[],
  paths: string[],
  signal?: AbortSignal,
): Promise<Log> {
  const input = [...commits, '--', ...paths.filter((path) => !path.includes('\n')), ''].join('\n');
  const command = ['--literal-pathspecs', 'log', '--root', COMMIT_FORMAT, ...args, '--stdin'];
  const { stdout, status } = await runGitAsync(project, command, { input, signal, isBackground: paths.length === 0 });
  return { output: stdout, complete: status === 0 };
}

/** The commits that `git log` selects with these arguments. Undefined when git fails, as for a commit that it lacks. */
export function listCommits(project: Place, args: string[]): Commit[] | undefined {
  return gitList(project, ['log', '-z', COMMIT_FORMAT, ...args])?.map((header) => parseCommit(header.slice(1)));
}
