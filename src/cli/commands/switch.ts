import { Command, Option } from 'clipanion';
import { AGENTS, findAgent, requireAgent } from '../../agents/index.ts';
import {
  copyToClipboard,
  expectArrival,
  exportConversation,
  openApp,
  type PreparedSwitch,
  prepareSwitch,
  proposeTarget,
  readiness,
  runInTerminal,
  SURFACES,
  shellLine,
} from '../../handoff/index.ts';
import type { Project } from '../../project/index.ts';
import { pick, UserError } from '../../util/index.ts';
import { oneOf } from '../options.ts';
import { askOne } from '../prompts.ts';
import { isInteractive, requireTerminalForRelay } from '../terminal.ts';
import { isPresent } from '../views/agents.ts';
import { renderCheckpoint } from '../views/checkpoint.ts';
import { CheckpointCommand } from './checkpoint-command.ts';

const KILLED_BY_SIGNAL = 128;
/** An agent that fails later than this is taken to have opened the conversation. */
const REFUSAL_MS = 15_000;

abstract class HandOverCommand extends CheckpointCommand {
  static override forwardsArguments = true;

  toSession = Option.String('--to-session', { description: "Go on in AGENT's conversation with this id" });
  startNew = Option.Boolean('--new', false, {
    description: 'Start a new conversation, even if the work began in AGENT',
  });
  native = Option.Boolean('--native', false, {
    description: 'Also copy the conversation itself into AGENT',
  });
  surface = Option.String('--surface', { description: 'interactive (the terminal) or desktop (the app)' });
  launch = Option.Boolean('--launch', true, {
    description: '--no-launch: Write the handoff and print how to go on, but start nothing',
  });
  target = Option.String({ name: 'AGENT', required: false });

  protected abstract readonly isFork: boolean;

  async execute(): Promise<number> {
    const project = this.project();
    const surface = oneOf('--surface', this.surface, SURFACES);
    const to = this.target ?? (await this.pickTarget(project));
    const prepared = await prepareSwitch(project, {
      ...this.exportOptions(),
      ...pick(this, 'toSession', 'startNew', 'native'),
      to,
      surface,
      fork: this.isFork,
      extraArgs: this.forwardedArguments,
    });
    const { target, plan } = prepared;
    const result = await this.withSharing(project, prepared.result, prepared.workplace);
    this.print({ ...result, to: target.id, launch: plan.launch, native: prepared.native }, () =>
      renderCheckpoint(result, project.host.now(), prepared.native),
    );
    if (this.launch) expectArrival(project, target.id);
    const startedAt = Date.now();
    const status = await this.open(project, prepared);
    const failedAtOnce = status > 0 && status < KILLED_BY_SIGNAL && Date.now() - startedAt < REFUSAL_MS;
    if (!failedAtOnce || !prepared.nativeLaunch || !(await prepared.nativeLaunch.withdraw())) return status;
    project.host.warn(`${target.name} did not open the conversation (exit code ${status}), so it gets the checkpoint.`);
    return this.open(project, prepared.nativeLaunch.fallback);
  }

  protected async pickTarget(project: Project): Promise<string> {
    const { agents, proposed } = await proposeTarget(project, this.from);
    if (!isInteractive()) {
      const command = `mixai ${this.path.join(' ')}`;
      const states = agents
        .filter(isPresent)
        .map((status) => `\n  ${status.name}: ${readiness(status, project.host.now())}`);
      throw new UserError(
        `No agent was named to take the work.${states.join('')}`,
        proposed
          ? `${proposed.name} can take it: ${command} ${proposed.id}`
          : `No other agent is ready. To hand over all the same: ${command} AGENT, with one of ${agents.map(({ id }) => id).join(', ')}.`,
      );
    }
    const options = agents.map((status) => ({
      value: status.id,
      label: `${status.name} (${readiness(status, project.host.now())})`,
    }));
    return askOne('Which agent should take the work?', options, proposed?.id);
  }

  private async open(
    { host, root }: Project,
    { target, plan, resumes, nativeLaunch }: PreparedSwitch,
  ): Promise<number> {
    if (plan.surface === 'desktop') {
      const copied = this.launch && (await copyToClipboard(host, plan.paste));
      const opened = this.launch && (await openApp(host, target, plan));
      const next = opened
        ? `Opened ${target.name}. ${target.app?.commands ? `See that it is on ${plan.cwd}. ` : ''}If its prompt is empty, paste this`
        : `Open ${target.name} on ${plan.cwd} and paste this`;
      this.say(`\n${next}${copied ? ' (it is on the clipboard)' : ''}:\n`);
      if (this.json) this.say(plan.paste);
      else this.print(plan.paste, String);
      return 0;
    }
    const folder = plan.cwd === host.cwd ? '' : ` in ${plan.cwd}`;
    const byHand = `run${folder}:\n  ${shellLine(host, plan.byHand)}`;
    const thenType = nativeLaunch?.waitsForUser ? '\nIt opens the conversation and waits: type "continue".' : '';
    if (!this.launch) {
      this.say(`\nTo go on in ${target.name}, ${byHand}${thenType}`);
      return 0;
    }
    if (!plan.programPath) {
      throw new UserError(
        `The handoff is saved, but ${target.name} is not installed: "${plan.launch.command}" is not on PATH.`,
        `Install it (${target.install}) and repeat this command. Or paste the handoff into any other agent.`,
      );
    }
    const conversation = resumes
      ? `, ${this.isFork ? 'forking' : 'back in'} its conversation ${resumes} (--new starts afresh)`
      : '';
    this.say(`\nStarting ${target.name}${plan.cwd === root ? '' : folder}${conversation}…${thenType}`);
    return runInTerminal(host, plan.programPath, plan.launch.args, plan.cwd);
  }
}

export class SwitchCommand extends HandOverCommand {
  static override paths = [['switch']];
  static override usage = Command.Usage({
    description: 'Hand unfinished work to another agent, and start it',
    details: `It sums up this branch's latest conversation in a private page, the handoff, and starts AGENT with that. No model is called, so it works at a usage limit. Without AGENT, it asks. Arguments after -- go to the agent.\n\nAgents: ${AGENTS.map(({ id }) => id).join(', ')}.`,
    examples: [
      ['When Claude Code hits its limit', '$0 switch codex'],
      ['With the conversation itself, to scroll back in', '$0 switch codex --native'],
      [
        'With a word of advice, on a chosen model',
        '$0 switch claude --note "Start with the failing test" -- --model opus',
      ],
    ],
  });

  relay = Option.Boolean('--relay', false, {
    description: 'At each usage limit from here on, move the work between the two agents',
  });

  protected readonly isFork = false;

  override async execute(): Promise<number> {
    if (!this.relay) return super.execute();
    const clashes = {
      '--to-session': this.toSession,
      '--new': this.startNew,
      '--native': this.native,
      '--surface desktop': oneOf('--surface', this.surface, SURFACES) === 'desktop',
      '--no-launch': !this.launch,
    };
    const clash = Object.entries(clashes).find(([, isGiven]) => isGiven)?.[0];
    if (clash) throw new UserError(`--relay cannot go with ${clash}.`, 'Leave one of them out.');
    requireTerminalForRelay(this.json);
    const project = this.project();
    const target = requireAgent(this.target ?? (await this.pickTarget(project)));
    const { result, workplace } = await exportConversation(project, { ...this.exportOptions(), except: target });
    this.say(renderCheckpoint(await this.withSharing(project, result, workplace), project.host.now()));
    const source = findAgent(result.from);
    if (source?.limitWarning && result.endedBy === 'usage_limit') project.host.warn(source.limitWarning);
    const { canBeRelayed, runRelay } = await import('../../relay/index.ts');
    return runRelay(project, {
      agents: source && canBeRelayed(source) ? [source.id, target.id] : [target.id],
      first: target.id,
      args: this.forwardedArguments,
      from: { handoff: result.id, cwd: workplace.root },
      say: (message) => this.say(message),
    });
  }
}

export class ForkCommand extends HandOverCommand {
  static override paths = [['fork']];
  static override usage = Command.Usage({
    description: 'Have another agent try it too',
    details:
      "Like `switch`, but the source conversation and this branch's latest handoff stay as they were. Both agents share the working tree.",
    examples: [['Get a second opinion', '$0 fork codex --note "Review the approach; change nothing"']],
  });

  protected readonly isFork = true;
}
