import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { getPriority, setPriority } from 'node:os';
import { findExecutable, type Host, type Place, UserError, unlessFailed } from '../util/index.ts';

export interface GitOptions {
  input?: string | Buffer;
  env?: NodeJS.ProcessEnv;
  /** Ends a `runGitAsync` whose answer is no longer needed. */
  signal?: AbortSignal;
  /** True for a call that is started well ahead of need, and gives way to other work where cores are few. */
  isBackground?: boolean;
}

export interface GitResult {
  /** The exit code, or -1 when git is not installed or was killed. */
  status: number;
  stdout: Buffer;
  stderr: string;
}

const NOT_INSTALLED: GitResult = { status: -1, stdout: Buffer.alloc(0), stderr: 'git is not installed' };
const MAX_OUTPUT_BYTES = 1 << 30;
const BACKGROUND_NICENESS = 6;

// Git must start no monitor program, refresh no index, and fetch nothing that a partial clone lacks.
// A committed folder can look like a bare repository, whose configuration would name programs.
const QUIET_CONFIG = [
  'core.fsmonitor=false',
  'protocol.allow=never',
  'log.showSignature=false',
  'safe.bareRepository=explicit',
];
// The user's own settings must not change what is parsed. `color.ui` gives way to a command's own setting.
const PLAIN_CONFIG = [
  'core.quotePath=false',
  'color.ui=false',
  'color.diff=false',
  'color.grep=false',
  'grep.fullName=false',
  'log.follow=false',
  'log.showRoot=true',
  'submodule.recurse=false',
];
const QUIET_ENV = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };

function gitArguments(args: string[]): string[] {
  return [...[...QUIET_CONFIG, ...PLAIN_CONFIG].flatMap((setting) => ['-c', setting]), ...args];
}

function gitEnvironment(host: Host, options: GitOptions): NodeJS.ProcessEnv {
  // Git sets these for its hooks, relative to a folder that need not be ours.
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...env } = host.env;
  return { ...env, ...QUIET_ENV, ...options.env };
}

/** This is the first version whose `rev-parse` heeds `--end-of-options`, the newest flag in use. */
const OLDEST_GIT = { major: 2, minor: 30 };
const UNKNOWN_OPTION = 129;

/** Throws when git is too old. That costs a process, so commands ask only once git has refused something. */
export function requireSupportedGit(place: Place): void {
  const [version, major, minor] = /(\d+)\.(\d+)[\d.]*\b/.exec(spawnGit(place, ['--version']).stdout.toString()) ?? [];
  if (!version || (Number(major) - OLDEST_GIT.major || Number(minor) - OLDEST_GIT.minor) >= 0) return;
  throw new UserError(
    `mixai needs git ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later, and this is ${version}.`,
    'Update git.',
  );
}

/** Runs git to its end. It throws only when git has failed and is too old. */
export function runGit(place: Place, args: string[], options: GitOptions = {}): GitResult {
  const result = spawnGit(place, args, options);
  if (result.status === UNKNOWN_OPTION) requireSupportedGit(place);
  return result;
}

function spawnGit({ host, root }: Place, args: string[], options: GitOptions = {}): GitResult {
  const program = findExecutable(host, 'git');
  if (!program) return NOT_INSTALLED;
  const env = gitEnvironment(host, options);
  const run = spawnSync(program, gitArguments(args), {
    cwd: root,
    env,
    input: options.input,
    maxBuffer: MAX_OUTPUT_BYTES,
    // Where mixai has no console, as under an editor, Windows would open one for each call.
    windowsHide: true,
  });
  return { status: run.status ?? -1, stdout: run.stdout ?? Buffer.alloc(0), stderr: String(run.stderr ?? run.error) };
}

/** Undefined when git is not installed. */
export function startGit(
  { host, root }: Place,
  args: string[],
  options: GitOptions = {},
): ChildProcessWithoutNullStreams | undefined {
  const program = findExecutable(host, 'git');
  if (!program) return undefined;
  const child = spawn(program, gitArguments(args), {
    cwd: root,
    env: gitEnvironment(host, options),
    signal: options.signal,
    windowsHide: true,
  });
  const { pid } = child;
  if (pid && options.isBackground) unlessFailed(() => setPriority(pid, getPriority() + BACKGROUND_NICENESS));
  // Git may exit without reading its input; its status says why.
  child.stdin.on('error', () => {});
  return child;
}

/** Like `runGit`, for calls that should overlap. */
export function runGitAsync(place: Place, args: string[], options: GitOptions = {}): Promise<GitResult> {
  // Without buffering, git would write each commit separately, and soon block while this thread is busy.
  const child = startGit(place, args, { ...options, env: { GIT_FLUSH: '0', ...options.env } });
  if (!child) return Promise.resolve(NOT_INSTALLED);
  return new Promise((resolve) => {
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    child.stdin.end(options.input);
    child.on('error', (error) => resolve({ ...NOT_INSTALLED, stderr: error.message }));
    child.on('close', (status) =>
      resolve({ status: status ?? -1, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() }),
    );
  });
}

/** Git's output without its last newline, or undefined when it failed, is missing, or this is no repository. */
export function git(place: Place, args: string[], options?: GitOptions): string | undefined {
  const { status, stdout } = runGit(place, args, options);
  return status === 0 ? stdout.toString().replace(/\n$/, '') : undefined;
}

/** The entries of a git command run with `-z`. */
export function gitList(place: Place, args: string[], options?: GitOptions): string[] | undefined {
  return git(place, args, options)?.split('\0').filter(Boolean);
}

/** The relative paths that git ignores. One that leads through a link or into a submodule is not among them. */
export function gitIgnored(place: Place, paths: string[]): string[] {
  const listed = new Set<string>();
  // A name that starts with a colon would be read as a pathspec, and end the run.
  for (let rest = paths.map((path) => `./${path}`); rest.length > 0; ) {
    const { stdout, stderr } = runGit(place, ['check-ignore', '-z', '--stdin'], { input: rest.join('\0') });
    for (const path of stdout.toString().split('\0')) listed.add(path);
    // Git stops at such a path and names it. It would stop at the others of that folder too.
    const refused = rest.find((path) => stderr.includes(`'${path}'`));
    if (refused === undefined) break;
    const folder = refused.slice(0, refused.lastIndexOf('/') + 1);
    rest = rest.slice(rest.indexOf(refused) + 1).filter((path) => folder === './' || !path.startsWith(folder));
  }
  return paths.filter((path) => listed.has(`./${path}`));
}
