import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { describeLimit } from '../handoff/index.ts';
import type { Project } from '../project/index.ts';
import { readMachineSettings } from '../settings/index.ts';
import { clip, clockTime, UserError } from '../util/index.ts';
import { handOverInChild } from './errands.ts';
import type { Limited } from './follow.ts';
import type { HandOver, HandOverRequest } from './hand-over.ts';
import { looserAgents } from './permissions.ts';
import { type Member, Roster, type Turn } from './roster.ts';
import { type Opening, runStint } from './stint.ts';
import { Terminal, type WaitResult } from './terminal.ts';

const KILLED_BY_SIGNAL = 128;
const INTERRUPTED = 130;
/** An agent that fails later than this is taken to have accepted the work. */
const REFUSAL_MS = 15_000;
/** An agent takes the whole screen, so a warning needs a moment to be read. */
const READING_MS = 2000;
const MESSAGE_CHARS = 300;

export interface RelayOptions {
  /** The agents in order of preference. */
  agents: string[];
  /** The agent to begin with, if it is ready, and to which unlabelled `args` go. */
  first?: string;
  /** What followed `--`. */
  args: string[];
  /** The user's first request. */
  prompt?: string;
  /** The handoff to begin from. */
  from?: HandOverRequest['from'];
  say(message: string): void;
}

/** Work that is being handed to an agent. `answer` is set once its checkpoint has started. */
interface Transfer {
  turn?: Turn;
  from?: HandOverRequest['from'];
  answer?: ReturnType<typeof handOverInChild>;
}

/** Runs one agent after another in this terminal, until the user quits one. Returns the exit code. */
export async function runRelay(project: Project, options: RelayOptions): Promise<number> {
  // The relay waits for hours and makes only short-lived garbage, for which V8 would come to keep 30 MiB.
  setFlagsFromString('--semi-space-growth-factor=1');
  const roster = await Roster.of(project, options.agents, options.args, options.first);
  return new RelayRun(project, roster, options).run();
}

class RelayRun {
  private readonly terminal: Terminal;
  private readonly settings: ReturnType<typeof readMachineSettings>['relay'];

  constructor(
    private readonly project: Project,
    private readonly roster: Roster,
    private readonly options: RelayOptions,
  ) {
    this.terminal = new Terminal(project.host);
    this.settings = readMachineSettings(project).relay;
  }

  private get now(): number {
    return this.project.host.now().getTime();
  }

  async run(): Promise<number> {
    const { project, roster, options } = this;
    let transfer: Transfer = { turn: await roster.next(options.first), from: options.from };
    await this.introduce(transfer.turn);
    let stopped: (Limited & { member: Member; cwd: string }) | undefined;
    for (;;) {
      const { turn, from } = transfer;
      if (!turn) {
        await this.finishTransfer(transfer);
        throw new UserError(
          'Every agent keeps meeting its limit at once.',
          'When one has credit again, run: mixai switch',
        );
      }
      const result = stopped || turn.at > 0 ? await this.countDown(turn, stopped?.member) : 'elapsed';
      if (result === 'interrupt') {
        const saved = transfer.answer && (await this.finishTransfer(transfer));
        if (saved) options.say(`The handoff is saved as ${saved.path}. To go on, run: ${this.commandToGoOn()}`);
        return INTERRUPTED;
      }
      const staysPut = result === 'key' && stopped;
      const member = staysPut ? staysPut.member : turn.member;
      let opening: Opening = { cwd: project.host.cwd, isFirst: true };
      if (staysPut) {
        roster.resetTries(member);
        // The conversation is still there, so a checkpoint that failed is no reason to stop.
        await transfer.answer;
        opening = { cwd: staysPut.cwd, resume: staysPut.session };
        if (!member.relay.reopen) options.say(`${member.agent.name}'s conversation is ${staysPut.session}.`);
      } else if (from) {
        // The working tree may have changed during a wait.
        if (turn.at > 0) await transfer.answer;
        opening = (await this.finishTransfer(turn.at > 0 ? { turn, from } : transfer)) ?? opening;
      } else if (options.prompt) opening.prompts = { whole: options.prompt, pointer: options.prompt };

      const startedAt = this.now;
      const status = await runStint(project, member, opening, {
        terminal: this.terminal,
        asksForNote: this.settings.askForNote,
        onTick: await this.resetNotice(member),
        onLimit: async (limited): Promise<void> => {
          stopped = { ...limited, member, cwd: opening.cwd };
          roster.noteLimit(member, limited, startedAt);
          transfer = await this.beginTransfer(member, limited);
        },
      });
      if (status !== 'limited') {
        const failedAtOnce =
          opening.handoff && status > 0 && status < KILLED_BY_SIGNAL && this.now - startedAt < REFUSAL_MS;
        if (failedAtOnce) options.say(`The handoff is saved. To go on from it, run: ${this.commandToGoOn()}`);
        return status;
      }
      const { limitedUntil, limitIsEstimate } = await roster.turnOf(member);
      const reset =
        limitedUntil && !limitIsEstimate ? ` It resets at ${clockTime(limitedUntil, project.host.now())}.` : '';
      options.say(`mixai: ${member.agent.name} hit its usage limit.${reset}`);
    }
  }

  /** Says what the user should know before an agent takes the screen. */
  private async introduce(turn: Turn | undefined): Promise<void> {
    const { project, roster, options } = this;
    const warnings = looserAgents(project, roster.members);
    const wanted = roster.members.find(({ agent }) => agent.id === options.first) ?? roster.members[0];
    if (wanted && turn && wanted !== turn.member)
      warnings.push(`${wanted.agent.name} is ${describeLimit(await roster.turnOf(wanted), project.host.now())}.`);
    const others = roster.members.flatMap((member) => (member === turn?.member ? [] : member.agent.name));
    const plan = others.length > 0 ? `the work goes on in ${others.join(', then ')}` : 'mixai waits for the reset';
    if (turn?.at === 0) options.say(`Starting ${turn.member.agent.name}. At its usage limit, ${plan}.`);
    for (const warning of warnings) project.host.warn(warning);
    if (warnings.length > 0) await sleep(Math.min(READING_MS, this.settings.countdownSeconds * 1000));
  }

  /** Begins the checkpoint, which is written while the agent ends and the countdown runs. */
  private async beginTransfer({ agent }: Member, { session, limit, isUnrecorded }: Limited): Promise<Transfer> {
    const unrecorded = {
      message: limit.message && clip(limit.message, MESSAGE_CHARS),
      resetsAt: limit.resetsAt?.toISOString(),
    };
    const from = { agent: agent.id, session, limit: isUnrecorded ? unrecorded : undefined };
    const turn = await this.roster.next();
    return { turn, from, answer: handOverInChild(this.project, { from, to: (turn?.member.agent ?? agent).id }) };
  }

  private async finishTransfer({ turn, from, answer }: Transfer): Promise<HandOver | undefined> {
    const pending = answer ?? (turn && from && handOverInChild(this.project, { from, to: turn.member.agent.id }));
    const { handOver, warnings = [], failure } = (await pending) ?? {};
    for (const warning of warnings) this.project.host.warn(warning);
    if (!failure) return handOver;
    const source = from && 'session' in from ? ` --from ${from.agent} --session ${from.session}` : '';
    throw new UserError(
      `No handoff could be written. ${failure.problem}`,
      `${failure.nextStep} The conversation is kept. To try again, run: mixai switch${source}`.trim(),
    );
  }

  private commandToGoOn(): string {
    return `mixai relay ${this.roster.members.map(({ agent }) => agent.id).join(' ')} --handoff`;
  }

  /** A key press keeps the agent that just stopped. In a long wait only Enter does, or it starts the next at once. */
  private countDown(turn: Turn, previous: Member | undefined): Promise<WaitResult> {
    const { name } = turn.member.agent;
    if (turn.at === 0) {
      const line = (seconds: number): string =>
        `Going on in ${name} in ${seconds} s. Press a key to stay in ${previous?.agent.name}.`;
      return this.terminal.wait(this.now + this.settings.countdownSeconds * 1000, line, () => true);
    }
    const enter = previous ? `reopens ${previous.agent.name}` : 'starts it now';
    const line = `Waiting for ${name}, ${describeLimit(turn, this.project.host.now())}. Enter ${enter}.`;
    return this.terminal.wait(
      turn.at,
      () => line,
      (key) => /[\r\n]/.test(key),
    );
  }

  /** Returns a function that tells the user once that the preferred agent is free again. The current agent goes on. */
  private async resetNotice(working: Member): Promise<() => void> {
    const [preferred = working] = this.roster.members;
    let { at, limitIsEstimate } =
      preferred === working ? { at: 0, limitIsEstimate: false } : await this.roster.turnOf(preferred);
    return () => {
      if (at === 0 || this.now < at) return;
      at = 0;
      const { name, id } = preferred.agent;
      this.terminal.notify(
        `${name}'s limit ${limitIsEstimate ? 'may have' : 'has'} reset. To go back now, quit and run: mixai switch ${id} --relay`,
      );
    };
  }
}
