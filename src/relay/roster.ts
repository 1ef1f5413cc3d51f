import { type Agent, findAgent, type Relay, requireAgent } from '../agents/index.ts';
import { findProgram, type Limit, limitOf, probeAgent } from '../handoff/index.ts';
import type { Project } from '../project/index.ts';
import { readMachineSettings } from '../settings/index.ts';
import { UserError, unique, withoutWarnings } from '../util/index.ts';
import type { Limited } from './follow.ts';

const MINUTE_MS = 60_000;
/** A start is futile when a limit comes this soon after it, since no work was done. */
const FUTILE_MS = MINUTE_MS;
/** For this many futile starts in a row, the agent's reset time is trusted. Later ones wait longer each time. */
const TRUSTED_TRIES = 2;
const MAX_FUTILE_TRIES = 8;
/** A vendor's clock and ours can differ. */
const RESET_MARGIN_MS = 1000;

/** An agent of the relay. */
export interface Member {
  agent: Agent;
  relay: Relay;
  program: string;
  args: string[];
}

export const canBeRelayed = (agent: Agent): boolean => Boolean(agent.launch && agent.transcripts && !agent.opensApp);

/** Splits what followed `--` at each `AGENT:`. What comes before any belongs to `first`. */
function argumentsByAgent(words: string[], agents: Agent[], first: Agent): Map<Agent, string[]> {
  const lists = new Map(agents.map((agent): [Agent, string[]] => [agent, []]));
  let current = first;
  for (const word of words) {
    const named = word.endsWith(':') ? findAgent(word.slice(0, -1)) : undefined;
    if (named && !lists.has(named))
      throw new UserError(
        `There are arguments for ${named.name}, which is not in this relay.`,
        'Name it before the --.',
      );
    if (named) current = named;
    else lists.get(current)?.push(word);
  }
  return lists;
}

/** When an agent can take work. `at` is 0 if it can now. */
export interface Turn extends Limit {
  member: Member;
  at: number;
}

/** The agents of a relay, the preferred one first, and the limits that they have met in it. */
export class Roster {
  private readonly met = new Map<Member, { until: number; isEstimate: boolean; futileTries: number }>();

  private constructor(
    private readonly project: Project,
    readonly members: Member[],
  ) {}

  /** Leaves out, with a warning, an agent that is not installed or not signed in. */
  static async of(project: Project, names: string[], words: string[], first = names[0]): Promise<Roster> {
    const agents = unique(names.map(requireAgent));
    const unfit = agents.find((agent) => !canBeRelayed(agent));
    if (unfit)
      throw new UserError(
        `${unfit.name} does not run in a terminal, so it cannot be in a relay.`,
        `Leave it out. To hand it the work, run: mixai switch ${unfit.id}`,
      );
    const args = argumentsByAgent(words, agents, requireAgent(first ?? ''));
    const machine = readMachineSettings(project);
    const found = await Promise.all(
      agents.map(async (agent): Promise<Member | string> => {
        const { command, path: program } = findProgram(project.host, machine, agent);
        if (!program) return `${agent.name} is not installed: "${command}" is not on PATH (${agent.install}).`;
        if ((await probeAgent(project, agent, program)).auth === 'no') return `${agent.name} is not signed in.`;
        const own = [...(machine.providers[agent.id]?.args ?? []), ...(args.get(agent) ?? [])];
        return { agent, program, relay: (await agent.relay?.()) ?? {}, args: own };
      }),
    );
    const members = found.filter((one) => typeof one !== 'string');
    const problems = found.filter((one) => typeof one === 'string');
    if (members.length === 0)
      throw new UserError(problems.join('\n'), 'Run "mixai status" for the agents that are ready.');
    for (const problem of problems) project.host.warn(`${problem} The relay goes without it.`);
    return new Roster(project, members);
  }

  /** Records a limit. An agent that keeps hitting it at once is retried less and less often, and then dropped. */
  noteLimit(member: Member, { limit }: Limited, startedAt: number): void {
    const now = this.project.host.now().getTime();
    const futileTries = now - startedAt < FUTILE_MS ? (this.met.get(member)?.futileTries ?? 0) + 1 : 0;
    const backOff = 2 ** Math.max(0, futileTries - TRUSTED_TRIES);
    const stated = limit.resetsAt?.getTime();
    const cooldown = Math.max(1, this.project.settings.routing.cooldownMinutes) * MINUTE_MS;
    const isCredible = stated !== undefined && stated > limit.at.getTime() && futileTries <= TRUSTED_TRIES;
    const guess = now + backOff * (stated === undefined ? cooldown : MINUTE_MS);
    const until = isCredible ? stated : Math.max(stated ?? 0, guess);
    this.met.set(member, { until, isEstimate: until !== stated, futileTries });
  }

  /** When the user chooses to stay with an agent, its count of futile starts is reset. */
  resetTries(member: Member): void {
    const met = this.met.get(member);
    if (met) met.futileTries = 0;
  }

  /** The agent's own files also know of a limit that it met in another project. */
  async turnOf(member: Member): Promise<Turn> {
    const met = this.met.get(member);
    const now = this.project.host.now().getTime();
    const holds = met && met.until + RESET_MARGIN_MS > now;
    const quiet = { ...this.project, host: withoutWarnings(this.project.host) };
    const { limitedUntil, limitIsEstimate } = holds
      ? { limitedUntil: new Date(met.until).toISOString(), limitIsEstimate: met.isEstimate || undefined }
      : await limitOf(quiet, member.agent);
    return { member, limitedUntil, limitIsEstimate, at: limitedUntil ? Date.parse(limitedUntil) + RESET_MARGIN_MS : 0 };
  }

  /** The first agent that is ready, or else the one that will be soonest. Undefined when all have been given up. */
  async next(wanted?: string): Promise<Turn | undefined> {
    const hopeful = this.members.filter((member) => (this.met.get(member)?.futileTries ?? 0) < MAX_FUTILE_TRIES);
    const turns = await Promise.all(hopeful.map((member) => this.turnOf(member)));
    return (
      turns.find(({ member, at }) => member.agent.id === wanted && at === 0) ?? turns.sort((a, b) => a.at - b.at)[0]
    );
  }
}
