import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { parseObject } from '../agents/index.ts';
import { openProject, type Project } from '../project/index.ts';
import { type KnownProcesses, ProcessTree } from '../run/index.ts';
import { asUserError, errorMessage, type Host, UserError } from '../util/index.ts';
import type { HandOver, HandOverRequest } from './hand-over.ts';
import { addOrphans, endTree } from './processes.ts';
import { resetScreen } from './terminal.ts';

// Two jobs run in a second mixai process, in a session of its own, so that they finish whatever becomes of the relay.

export const ERRAND_FLAG = '--errand';
/** The guard gets the terminal on this descriptor, since Node resets the modes of a standard stream on exit. */
const GUARDS_TERMINAL = 3;

interface Orphans {
  processes: KnownProcesses;
  folder: string;
  files: string[];
}

type Errand = { handOver: HandOverRequest } | { orphans: Orphans };

interface Answer {
  handOver?: HandOver;
  warnings: string[];
  failure?: { problem: string; nextStep: string };
}

const errandCommand = (): string[] => [process.execPath, process.argv[1] ?? '', 'relay', ERRAND_FLAG];

/** Writes the checkpoint and the next prompt in a child, so the relay does not hold that memory for hours. */
export async function handOverInChild({ host }: Project, request: HandOverRequest): Promise<Answer> {
  const [node = '', ...args] = errandCommand();
  const child = spawn(node, [...args, JSON.stringify({ handOver: request })], {
    cwd: host.cwd,
    env: host.env,
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  }).on('error', () => {});
  const answer = parseObject(await text(child.stdout)) as Answer | undefined;
  return answer ?? { warnings: [], failure: { problem: 'Its process ended without an answer.', nextStep: '' } };
}

export interface Guard {
  watch(processes: KnownProcesses, files: string[]): void;
  dismiss(): void;
}

/**
 * Ends the agent if the relay is killed. A shell waits for the pipe from the relay to close, and only then starts mixai
 * on the last line that it got. On Windows, Node's children end with it.
 */
export function startGuard(host: Host, folder: string): Guard | undefined {
  if (host.platform === 'win32') return undefined;
  const script = 'while IFS= read -r line; do last=$line; done; test -z "$last" || exec "$@" "$last"';
  const child = spawn('/bin/sh', ['-c', script, 'mixai-guard', ...errandCommand()], {
    cwd: '/',
    env: host.env,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore', process.stderr.fd],
  }).on('error', () => {});
  child.unref();
  child.stdin?.on('error', () => {});
  let told = '';
  return {
    watch(processes, files): void {
      const line = `${JSON.stringify({ orphans: { processes, folder, files } })}\n`;
      if (line !== told) child.stdin?.write(line);
      told = line;
    },
    dismiss: () => child.stdin?.end('\n'),
  };
}

/** Does an errand, in the process that was started for it. */
export async function runErrand(given: Host, json: string): Promise<Answer> {
  const warnings: string[] = [];
  const host = { ...given, warn: (message: string): void => void warnings.push(message) };
  const errand = parseObject(json) as Errand | undefined;
  if (!errand) throw new UserError(`${ERRAND_FLAG} is for mixai itself.`, 'Leave it out.');
  if ('orphans' in errand) {
    const { processes, folder, files } = errand.orphans;
    const tree = new ProcessTree(host, processes);
    addOrphans(host, tree, folder);
    await endTree(tree);
    resetScreen(GUARDS_TERMINAL);
    for (const path of [...files, folder]) rmSync(path, { recursive: true, force: true });
    return { warnings };
  }
  try {
    const { handOver } = await import('./hand-over.ts');
    return { handOver: await handOver(openProject(host), errand.handOver), warnings };
  } catch (error) {
    const { problem = errorMessage(error), nextStep = '' } = asUserError(error) ?? {};
    return { warnings, failure: { problem, nextStep } };
  }
}
