import { createInterface } from 'node:readline';
import type { HeadlessRun } from '../agents/index.ts';
import { startProgram } from '../handoff/index.ts';
import type { Host } from '../util/index.ts';
import { ProcessTree } from './process-tree.ts';

/** Time for an agent to save its conversation before it is killed. */
const GRACE_MS = 1500;
/** A server that the agent left running can hold its output open for ever. */
const DRAIN_MS = 500;
const KEPT_ERROR_LINES = 8;

export interface AgentProcess extends Pick<HeadlessRun, 'args' | 'env' | 'input'> {
  path: string;
  cwd: string;
  /** Ends the agent and its children. */
  stop: AbortSignal;
  onLine(line: string, stream: 'stdout' | 'stderr'): void;
}

export interface Exit {
  /** Null when the agent was killed, or could not start. */
  status: number | null;
  /** The end of its stderr. */
  lastErrors: string;
}

/** Runs an agent to its end, away from the terminal, so that only mixai receives Ctrl-C. */
export function runAgentProcess(
  host: Host,
  { path, args, cwd, env, input, stop, onLine }: AgentProcess,
): Promise<Exit> {
  const child = startProgram(host, path, args, {
    cwd,
    env: { ...host.env, PWD: cwd, NO_COLOR: '1', ...env },
    detached: host.platform !== 'win32',
    windowsHide: true,
  });
  const tree = child.pid === undefined ? undefined : new ProcessTree(host, child.pid);
  const errorLines: string[] = [];
  const timers: NodeJS.Timeout[] = [];
  child.stdin?.on('error', () => {}).end(input ?? '');
  for (const name of ['stdout', 'stderr'] as const) {
    const stream = child[name];
    if (!stream) continue;
    createInterface({ input: stream, crlfDelay: Infinity }).on('line', (line) => {
      if (name === 'stderr' && line.trim() && errorLines.push(line) > KEPT_ERROR_LINES) errorLines.shift();
      onLine(line, name);
    });
  }
  const end = (): void => {
    tree?.signal('SIGTERM');
    timers.push(setTimeout(() => tree?.signal('SIGKILL'), GRACE_MS));
  };
  stop.addEventListener('abort', end);

  return new Promise((resolve) => {
    const finish = (status: number | null): void => {
      stop.removeEventListener('abort', end);
      for (const timer of timers) clearTimeout(timer);
      for (const stream of [child.stdout, child.stderr]) stream?.destroy();
      if (stop.aborted) tree?.signal('SIGKILL');
      resolve({ status: stop.aborted ? null : status, lastErrors: errorLines.join('\n') });
    };
    child.on('error', ({ message }) => {
      errorLines.push(message);
      finish(null);
    });
    child.on('exit', (status) => timers.push(setTimeout(finish, DRAIN_MS, status)));
    child.on('close', (status) => finish(tree ? status : null));
  });
}
