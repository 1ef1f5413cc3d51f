import { existsSync } from 'node:fs';
import { Command, Option } from 'clipanion';
import { diffPlan } from '../../edits/index.ts';
import { keptFolder } from '../../history/index.ts';
import { projectPath } from '../../project/index.ts';
import { applyUninstall, describeUninstall, planUninstall } from '../../upkeep/index.ts';
import { isInside, joinParagraphs } from '../../util/index.ts';
import { MixaiCommand } from '../command.ts';
import { askYesNo, requireTerminalToAsk } from '../prompts.ts';
import { selfCommand } from '../self.ts';
import { renderChanges } from '../views/changes.ts';
import { renderIntegration } from '../views/integration.ts';

export class UninstallCommand extends MixaiCommand {
  static override paths = [['uninstall']];
  static override usage = Command.Usage({
    description: 'Take mixai out of this project, and keep the memory',
    details: 'It removes the hooks, the MCP server, the instructions, the post-commit check and the CI workflow.',
    examples: [['Lists the files, and asks', '$0 uninstall']],
  });

  yes = Option.Boolean('-y,--yes', false, { description: 'Ask nothing' });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Show the diff, and write nothing' });
  global = Option.Boolean('--global', false, { description: 'Also take it out of home-folder files' });

  async execute(): Promise<number> {
    const { dryRun } = this;
    const project = this.project();
    const plan = await planUninstall(project, { global: this.global ? selfCommand() : undefined, toApply: !dryRun });
    const { problems, warnings, kept } = plan;
    const planned = describeUninstall(project, plan);
    if (!dryRun && !this.yes && planned.length > 0) {
      requireTerminalToAsk('Uninstall');
      this.say(renderChanges(planned, true));
      if (!(await askYesNo('Make these changes?', false))) return 0;
    }
    const diff = dryRun ? await diffPlan(project, plan.edits) : undefined;
    const changes = dryRun ? planned : applyUninstall(project, plan);
    const { store, privateFolder } = project;
    const isApart = !isInside(store, privateFolder) && existsSync(privateFolder);
    const keptPrivately = isApart ? projectPath(project, privateFolder) : undefined;
    const history = keptFolder(project);
    this.print({ dryRun, changes, diff, problems, warnings, kept, keptPrivately, history }, (result) =>
      joinParagraphs([
        renderIntegration({ ...result, agents: [], approvals: [] }),
        kept && `The memory stays in ${kept}/. Delete that folder if you do not want it.`,
        keptPrivately && `Private handoffs, records and backups stay in ${keptPrivately}/.`,
        history && `The copy of past conversations stays in ${history}/. Delete that folder if you do not want it.`,
      ]),
    );
    for (const message of [...problems, ...warnings]) project.host.warn(message);
    return problems.length > 0 ? 1 : 0;
  }
}
