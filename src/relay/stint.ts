import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { RELAY_VARIABLE, RESUME_FILE, type RelayLaunch, withoutFlags } from '../agents/index.ts';
import { expectArrival, runBriefly, startProgram } from '../handoff/index.ts';
import type { Project } from '../project/index.ts';
import { errorMessage, fitsInArgument, renderTemplate, replaceFile, UserError } from '../util/index.ts';
import { AllowanceWatch } from './allowance.ts';
import { startGuard } from './errands.ts';
import { Follower, type Limited } from './follow.ts';
import type { HandOver } from './hand-over.ts';
import { addOrphans, endTree, RunningAgent } from './processes.ts';
import type { Member } from './roster.ts';
import type { Terminal } from './terminal.ts';

const LOOK_EVERY_MS = 400;
/** Listing processes is the slowest part of a poll. The agent's children change while it starts and while it works. */
const REFRESH_MS = { busy: 700, idle: 5000 };
const BUSY_FOR_MS = 10_000;
/** A plugin that has not sent the prompt by now was not loaded. */
const UNSENT_MS = 60_000;
/** When processes are listed with `ps`, the exit of `ps` raises a SIGCHLD too. */
const OWN_SIGCHLD_MS = 100;

/** How a stint begins: bare, on the user's prompt, on a handoff, or in a conversation with nothing sent. */
export interface Opening extends Partial<Pick<HandOver, 'handoff' | 'path' | 'resume' | 'prompts'>> {
  cwd: string;
  isFirst?: boolean;
}

export interface StintOptions {
  terminal: Terminal;
  asksForNote: boolean;
  /** The relay calls this each time it looks at the agent. */
  onTick(): void;
  /** The relay calls this before it ends the agent. */
  onLimit(limited: Limited): Promise<void>;
}

function argumentsFor(member: Member, launch: RelayLaunch, prompt?: string, resume?: string): string[] {
  const { args: extraArgs = [] } = launch;
  if (!prompt || launch.sendsPrompt) return (resume && member.relay.reopen?.(resume, extraArgs)) || extraArgs;
  return member.agent.launch?.({ prompt, extraArgs, resume: resume ? { id: resume, fork: false } : undefined }) ?? [];
}

/** Gives the terminal to an agent until it ends, which gives an exit code, or meets its limit and is ended. */
export async function runStint(
  project: Project,
  member: Member,
  opening: Opening,
  options: StintOptions,
): Promise<number | 'limited'> {
  const { host } = project;
  const { agent, relay, program } = member;
  const { cwd, resume, handoff, prompts, isFirst } = opening;
  const prompt = prompts && (fitsInArgument(host, program, prompts.whole) ? prompts.whole : prompts.pointer);
  const folder = mkdtempSync(join(tmpdir(), 'mixai-relay-'));
  const guard = startGuard(host, folder);
  let files: string[] = [];
  const handlers: [NodeJS.Signals, () => void][] = [];
  try {
    const noteRequest = options.asksForNote ? renderTemplate('relay-note-request.md').trim() : undefined;
    const ask = (words: string[]): ReturnType<typeof runBriefly> => runBriefly(host, program, words);
    const resumed = resume ? { session: resume, prompt } : undefined;
    const args = isFirst ? member.args : withoutFlags(member.args, ...(relay.conversationFlags ?? []));
    const request = { host, program, cwd, args, resume: resumed, folder, noteRequest, ask };
    const launch = { args, ...(await relay.prepare?.(request)) };
    files = Object.keys(launch.files ?? {}).map((name) => resolve(folder, name));
    guard?.watch([], files);
    for (const [name, content] of Object.entries(launch.files ?? {})) replaceFile(resolve(folder, name), content);
    if (handoff) expectArrival(project, agent.id);

    const startedAt = host.now();
    const child = startProgram(host, program, argumentsFor(member, launch, prompt, resume), {
      cwd: existsSync(cwd) ? cwd : project.root,
      env: { ...host.env, PWD: cwd, [RELAY_VARIABLE]: folder, ...launch.env },
      stdio: 'inherit',
    });
    if (child.pid === undefined) {
      const error = await new Promise((failed) => child.once('error', failed));
      throw new UserError(`${agent.name} did not start: ${errorMessage(error)}.`, `Run "${program}" to see why.`);
    }
    const processes = new RunningAgent(host, child.pid);
    let refreshedAt = 0;
    const refresh = (): { isStopped: boolean } => {
      const state = processes.refresh();
      guard?.watch(processes.tree.known, files);
      refreshedAt = performance.now();
      return state;
    };
    refresh();

    let end: { status: number; isTidy?: boolean } | undefined;
    const woken = new AbortController();
    const finish = (status: number, isTidy?: boolean): void => {
      end ??= { status, isTidy };
      woken.abort();
    };
    const killedBy = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];
    child.on('exit', (status, signal) => (signal ? finish(killedBy(signal)) : finish(status ?? 0, true)));
    // The terminal sends Ctrl-C to the agent too, so the agent decides what it means.
    handlers.push(['SIGINT', (): void => {}], ['SIGQUIT', (): void => {}]);
    for (const signal of ['SIGHUP', 'SIGTERM'] as const) handlers.push([signal, (): void => finish(killedBy(signal))]);
    // An agent that answers Ctrl-Z by stopping only itself would leave the shell waiting for us.
    const stopWithAgent = (): void => {
      if (host.platform !== 'linux' && performance.now() - refreshedAt < OWN_SIGCHLD_MS) return;
      if (refresh().isStopped) process.kill(0, 'SIGTSTP');
    };
    if (host.platform !== 'win32') handlers.push(['SIGCHLD', stopWithAgent]);
    for (const [signal, handler] of handlers) process.on(signal, handler);

    const { look } = launch;
    const follower = new Follower(project, { agent, program, processes, look, startedAt, resumed: resume, handoff });
    const allowance = new AllowanceWatch(project, member, folder, noteRequest);
    const began = performance.now();
    let trouble: unknown;
    let limited: Limited | undefined;
    let sendsBy = launch.sendsPrompt ? startedAt.getTime() + UNSENT_MS : Infinity;
    while (!end && !limited) {
      await sleep(LOOK_EVERY_MS, undefined, { signal: woken.signal }).catch(() => {});
      const now = performance.now();
      if (now - refreshedAt > REFRESH_MS[now - Math.max(began, follower.grewAt) < BUSY_FOR_MS ? 'busy' : 'idle'])
        refresh();
      if (host.now().getTime() > sendsBy) {
        sendsBy = Infinity;
        if (existsSync(join(folder, RESUME_FILE)))
          options.terminal.notify(`${agent.name} has not taken the handoff. Ask it to read ${opening.path}.`);
      }
      try {
        const standing = await follower.update();
        const [{ session, isUnrecorded }, limit] = [standing, follower.limit()];
        limited = session && limit ? { session, limit, isUnrecorded } : undefined;
        allowance.see(standing);
        options.onTick();
        trouble = undefined;
      } catch (error) {
        // A file may be half written, which must not end the agent's work.
        trouble = error;
      }
    }
    if (limited && !end) await options.onLimit(limited);
    // An agent may see a closed terminal and exit before the signal reaches us. On Windows its id may be reused.
    if (!end?.isTidy || (!isatty(0) && host.platform !== 'win32')) {
      child.removeAllListeners('exit');
      // At a limit, a daemon that detached from the agent is left running, since other programs may be using it.
      if (end) addOrphans(host, processes.tree, folder);
      await endTree(processes.tree);
      options.terminal.restore();
      return end?.status ?? 'limited';
    }
    if (trouble) host.warn(`${agent.name}'s conversation could not be followed: ${errorMessage(trouble)}`);
    if (await follower.wasInDoubt())
      host.warn(
        `Another ${agent.name} ran in this project, so mixai followed only the conversations that it was sure of.`,
      );
    return end.status;
  } finally {
    for (const [signal, handler] of handlers) process.off(signal, handler);
    guard?.dismiss();
    for (const path of [...files, folder]) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
}
