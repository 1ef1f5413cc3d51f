import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { constants, tmpdir } from 'node:os';
import spawn from 'cross-spawn';
import type { Agent } from '../agents/index.ts';
import type { MachineSettings } from '../settings/index.ts';
import { commandLineOf, findExecutable, type Host } from '../util/index.ts';

export interface Program {
  /** The command as the user would type it. */
  command: string;
  /** Undefined when it is not installed. */
  path?: string;
}

export function findProgram(host: Host, machine: MachineSettings, agent: Agent): Program {
  const configured = machine.providers[agent.id]?.command;
  const programs = (configured ? [configured] : agent.commands).map((command) => ({
    command,
    path: findExecutable(host, command),
  }));
  return programs.find(({ path }) => path) ?? programs[0] ?? { command: agent.id };
}

/** Starts a program that `findExecutable` found, which on Windows may be a batch file. */
export function startProgram(host: Host, path: string, args: string[], options: SpawnOptions): ChildProcess {
  const [program, ...first] = commandLineOf(host, path);
  return spawn(program, [...first, ...args], options);
}

const HELPER_TIMEOUT_MS = 5000;

/** Runs a short helper, by default outside the project, whose files must not configure it. `status` is null if it hangs or cannot start. */
export function runBriefly(
  host: Host,
  path: string,
  args: string[],
  { input, cwd = tmpdir(), timeoutMs = HELPER_TIMEOUT_MS }: { input?: string; cwd?: string; timeoutMs?: number } = {},
): Promise<{ status: number | null; output: string }> {
  return new Promise((resolve) => {
    // A clipboard helper stays behind to serve its text, and would hold an output pipe open.
    const stdio = input === undefined ? (['ignore', 'pipe', 'pipe'] as const) : (['pipe', 'ignore', 'ignore'] as const);
    const child = startProgram(host, path, args, { cwd, env: host.env, stdio: [...stdio], windowsHide: true });
    let output = '';
    const finish = (status: number | null): void => {
      clearTimeout(timer);
      for (const stream of [child.stdout, child.stderr]) stream?.destroy();
      resolve({ status, output });
    };
    const timer = setTimeout(() => {
      child.kill('SIGKILL');
      finish(null);
    }, timeoutMs);
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on('data', (chunk: Buffer) => {
        output += chunk;
      });
    }
    child.stdin?.on('error', () => {}).end(input);
    child.on('error', () => finish(null)).on('close', finish);
  });
}

export async function programVersion(host: Host, path: string): Promise<string | undefined> {
  const { status, output } = await runBriefly(host, path, ['--version']);
  return status === 0 ? /\d+\.\d+[\w.-]*\w|\d+\.\d+/.exec(output)?.[0] : undefined;
}

/** Gives the terminal to a program until it ends, and returns its exit code as a shell would. */
export function runInTerminal(host: Host, path: string, args: string[], cwd: string): Promise<number> {
  return new Promise((resolve, reject) => {
    const child = startProgram(host, path, args, { cwd, env: { ...host.env, PWD: cwd }, stdio: 'inherit' });
    // The terminal sends Ctrl-C to the agent too, so the agent decides what it means.
    const ignore = (): void => {};
    // Windows cannot send a hang-up.
    const forward = (signal: NodeJS.Signals): boolean => child.kill(host.platform === 'win32' ? 'SIGTERM' : signal);
    const handlers = Object.entries({ SIGINT: ignore, SIGQUIT: ignore, SIGTERM: forward, SIGHUP: forward });
    for (const [signal, handler] of handlers) process.on(signal, handler);
    child.on('error', reject).on('close', (status, signal) => {
      for (const [name, handler] of handlers) process.off(name, handler);
      resolve(status ?? 128 + (signal ? constants.signals[signal] : 0));
    });
  });
}
