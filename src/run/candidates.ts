import { AGENTS, type Agent, type Headless, requireAgent } from '../agents/index.ts';
import { agentsInOrder, findProgram, NEARLY_SPENT_PERCENT, probeAgent } from '../handoff/index.ts';
import type { Project } from '../project/index.ts';
import { type MachineSettings, readMachineSettings } from '../settings/index.ts';
import { clockTime, UserError } from '../util/index.ts';

/** An installed agent that can run this kind of task. */
export interface Candidate {
  agent: Agent;
  headless: Headless;
  path: string;
  /** The model set for it on this machine. */
  model?: string;
}

export interface PassedOver {
  agent: string;
  reason: string;
}

async function asCandidate(
  { host }: Project,
  machine: MachineSettings,
  agent: Agent,
  write: boolean,
): Promise<Candidate | UserError> {
  const { enabled, model } = machine.providers[agent.id] ?? {};
  const { path, command } = findProgram(host, machine, agent);
  if (!agent.headless)
    return new UserError(`${agent.name} cannot run a task without its window.`, `Use "mixai switch ${agent.id}".`);
  if (enabled === false)
    return new UserError(
      `${agent.name} is turned off in gateway.config.json.`,
      `Set providers.${agent.id}.enabled to true.`,
    );
  if (!path)
    return new UserError(
      `${agent.name} is not installed: "${command}" is not on PATH.`,
      `Install it (${agent.install}).`,
    );
  const headless = await agent.headless();
  if (!write && !headless.canBeReadOnly)
    return new UserError(`${agent.name} cannot be held to read-only.`, 'Add --write, or choose another agent.');
  return { agent, headless, path, model };
}

/** Hands out the agents to try, best first. Each is probed only when its turn comes, so a run starts quickly. */
export class Candidates {
  readonly passedOver: PassedOver[] = [];

  private constructor(
    private readonly project: Project,
    private readonly unprobed: Candidate[],
    /** These are tried without a probe, once the others are used up. */
    private readonly lastResorts: Candidate[] = [],
  ) {}

  /** A pinned agent is tried whatever is known of its limit or login: the user may know better. */
  static async open(project: Project, write: boolean, pinned?: string): Promise<Candidates> {
    const machine = readMachineSettings(project);
    if (pinned !== undefined) {
      const candidate = await asCandidate(project, machine, requireAgent(pinned), write);
      if (candidate instanceof UserError) throw candidate;
      return new Candidates(project, [], [candidate]);
    }
    const candidates = new Candidates(project, []);
    for (const agent of agentsInOrder(project, machine)) {
      if (!agent.headless || !findProgram(project.host, machine, agent).path) continue;
      const candidate = await asCandidate(project, machine, agent, write);
      if (candidate instanceof UserError) candidates.passOver(agent, candidate.problem);
      else candidates.unprobed.push(candidate);
    }
    return candidates;
  }

  get hasMore(): boolean {
    return this.unprobed.length + this.lastResorts.length > 0;
  }

  async next(): Promise<Candidate | undefined> {
    for (let candidate = this.unprobed.shift(); candidate; candidate = this.unprobed.shift()) {
      const { agent, path } = candidate;
      const { auth, limitedUntil, limitIsEstimate, usedPercent = 0 } = await probeAgent(this.project, agent, path);
      if (auth === 'no') this.passOver(agent, `${agent.name} is not signed in.`);
      else if (limitedUntil && !limitIsEstimate)
        this.passOver(agent, `${agent.name} is limited until ${clockTime(limitedUntil, this.project.host.now())}.`);
      else if (limitedUntil || usedPercent >= NEARLY_SPENT_PERCENT) this.lastResorts.push(candidate);
      else return candidate;
    }
    return this.lastResorts.shift();
  }

  passOver(agent: Agent, reason: string): void {
    this.passedOver.push({ agent: agent.id, reason });
  }

  /** The error that says why no agent could be started. */
  noneReady(): UserError {
    if (this.passedOver.length > 0) {
      const reasons = this.passedOver.map(({ reason }) => `\n  ${reason}`).join('');
      return new UserError(
        `No agent is ready:${reasons}`,
        'See "mixai status". --provider tries a limited agent all the same.',
      );
    }
    const installs = AGENTS.filter(({ headless }) => headless).map(({ name, install }) => `\n  ${name}: ${install}`);
    return new UserError('No agent that can run a task is installed.', `Install one:${installs.join('')}`);
  }
}
