import { Command, Option } from 'clipanion';
import { AGENTS, type Agent } from '../../agents/index.ts';
import { describePlan, diffPlan, type Plan } from '../../edits/index.ts';
import type { Project } from '../../project/index.ts';
import { agentsToIntegrate } from '../../scaffold/index.ts';
import { UserError } from '../../util/index.ts';
import {
  applyIntegration,
  hookStatuses,
  type IntegrationOptions,
  integratedAgents,
  planIntegration,
  undoIntegration,
} from '../../workspace/index.ts';
import { MixaiCommand } from '../command.ts';
import { namedAgents } from '../named-agents.ts';
import { askYesNo, requireTerminalToAsk } from '../prompts.ts';
import { selfCommand } from '../self.ts';
import { isInteractive } from '../terminal.ts';
import { type IntegrationResult, renderHookStatuses, renderIntegration } from '../views/integration.ts';

abstract class EditingCommand extends MixaiCommand {
  agents = Option.Array('--agent', { description: 'Agents, with commas, or all; by default those found' });
  yes = Option.Boolean('-y,--yes', false, { description: 'Ask nothing' });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Show the diff, and write nothing' });

  protected async isAgreed(project: Project, plan: Plan): Promise<boolean> {
    if (this.yes || plan.length === 0 || !isInteractive()) return true;
    this.say(await diffPlan(project, plan));
    return askYesNo('Make these changes?');
  }

  protected async chosenAgents(project: Project, remove: boolean): Promise<Agent[]> {
    const agents = this.agents ? namedAgents(this.agents) : remove ? AGENTS : await agentsToIntegrate(project);
    if (agents.length > 0) return agents;
    throw new UserError('No agent was found.', `Name some with --agent: ${AGENTS.map(({ id }) => id).join(', ')}.`);
  }

  /** With `check`, any change that is due is a finding. */
  protected async carryOut(project: Project, options: IntegrationOptions, check = false): Promise<number> {
    const dryRun = this.dryRun || check;
    const integration = await planIntegration(project, { ...options, toApply: !dryRun });
    const { edits, ...outcome } = integration;
    if (!dryRun) {
      if (!(await this.isAgreed(project, edits))) return 0;
      applyIntegration(project, integration);
    }
    await this.report(project, edits, { dryRun, agents: options.agents.map(({ id }) => id), ...outcome });
    return outcome.problems.length > 0 || (check && edits.length > 0) ? 1 : 0;
  }

  protected async report(project: Project, plan: Plan, result: Omit<IntegrationResult, 'changes'>): Promise<void> {
    const diff = this.dryRun ? await diffPlan(project, plan) : undefined;
    this.print({ ...result, changes: describePlan(project, plan), diff }, renderIntegration);
    for (const message of [...result.problems, ...result.warnings]) project.host.warn(message);
  }
}

export class IntegrateCommand extends EditingCommand {
  static override paths = [['integrate']];
  static override usage = Command.Usage({
    description: 'Give each agent the hooks, the MCP server and a short instruction',
    details: 'It edits only its own entries, and grants no approval. Exits 1 when a file had to be left alone.',
    examples: [
      ['Shows the diff, and asks', '$0 integrate'],
      ['Unattended', '$0 integrate --yes --agent claude,codex'],
      ['In CI', '$0 integrate --check'],
    ],
  });

  check = Option.Boolean('--check', false, { description: 'Write nothing, and exit 1 if anything would change' });
  remove = Option.Boolean('--remove', false, { description: "Take mixai's entries out, by default for all agents" });
  global = Option.Boolean('--global', false, { description: 'Also edit home-folder files, where an agent needs it' });
  undo = Option.Boolean('--undo', false, { description: 'Take back the last run' });

  async execute(): Promise<number> {
    const project = this.project();
    return this.undo ? this.takeBack(project) : this.integrate(project);
  }

  /** Unlike the `hooks` commands, this one needs `--yes` to write when there is no terminal. */
  protected override async isAgreed(project: Project, plan: Plan): Promise<boolean> {
    if (!this.yes && plan.length > 0) requireTerminalToAsk('Integrate');
    return super.isAgreed(project, plan);
  }

  private async integrate(project: Project): Promise<number> {
    const { check, remove } = this;
    const isOpenCheck = check && !remove && !this.agents;
    // The verdict must not depend on which agents this machine has.
    const agents = isOpenCheck ? await integratedAgents(project) : await this.chosenAgents(project, remove);
    if (agents.length > 0)
      return this.carryOut(project, { agents, remove, global: this.global ? selfCommand() : undefined }, check);
    const problems = ['No agent is integrated here. Run "mixai integrate".'];
    await this.report(project, [], { dryRun: true, agents: [], problems, warnings: [], approvals: [] });
    return 1;
  }

  private async takeBack(project: Project): Promise<number> {
    const { global, dryRun } = this;
    if (this.agents || this.check || this.remove)
      throw new UserError('--undo takes back a whole run.', 'Leave out --agent, --check and --remove.');
    const plan = undoIntegration(project, { global, dryRun: true });
    if (!dryRun) {
      if (!(await this.isAgreed(project, plan))) return 0;
      undoIntegration(project, { global, dryRun });
    }
    await this.report(project, plan, { dryRun, agents: [], problems: [], warnings: [], approvals: [] });
    return 0;
  }
}

abstract class HooksCommand extends EditingCommand {
  protected abstract readonly removes: boolean;

  async execute(): Promise<number> {
    const project = this.project();
    const agents = await this.chosenAgents(project, this.removes);
    return this.carryOut(project, { agents, remove: this.removes, hooksOnly: true });
  }
}

export class HooksInstallCommand extends HooksCommand {
  static override paths = [['hooks', 'install']];
  static override usage = Command.Usage({
    description: 'Register the hooks alone, without the server or the instruction',
    examples: [['For one agent', '$0 hooks install --agent claude']],
  });

  protected readonly removes = false;
}

export class HooksUninstallCommand extends HooksCommand {
  static override paths = [['hooks', 'uninstall']];
  static override usage = Command.Usage({
    description: "Take mixai's hooks out, by default for all agents",
    examples: [['For one agent', '$0 hooks uninstall --agent claude']],
  });

  protected readonly removes = true;
}

export class HooksStatusCommand extends MixaiCommand {
  static override paths = [['hooks', 'status']];
  static override usage = Command.Usage({
    description: "Show which agents have mixai's hooks, and in which files",
    examples: [['For all agents', '$0 hooks status']],
  });

  agents = Option.Array('--agent', { description: 'Only these agents, with commas' });

  async execute(): Promise<void> {
    this.print(await hookStatuses(this.project(), this.agents ? namedAgents(this.agents) : AGENTS), renderHookStatuses);
  }
}
