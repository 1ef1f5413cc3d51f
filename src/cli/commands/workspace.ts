import { Command, Option } from 'clipanion';
import { requireAgent } from '../../agents/index.ts';
import type { Project } from '../../project/index.ts';
import { splitLists, UserError } from '../../util/index.ts';
import {
  applySync,
  diffSync,
  type PlannedSync,
  planSync,
  renderScan,
  renderSync,
  scanWorkspace,
  undoSync,
} from '../../workspace/index.ts';
import { MixaiCommand } from '../command.ts';
import { askYesNo, requireTerminalToAsk } from '../prompts.ts';

function names(flag: string, lists: string[] | undefined): string[] | undefined {
  // A comma in the brackets of a permission is part of its name.
  const given = lists && splitLists(lists, /,(?![^(]*\))/);
  if (given?.length === 0) throw new UserError(`${flag} names nothing.`, 'Give one name, or several with commas.');
  return given;
}

export class WorkspaceScanCommand extends MixaiCommand {
  static override paths = [['workspace', 'scan']];
  static override usage = Command.Usage({
    description: "List every agent's servers, rules, skills, subagents and guardrails",
    examples: [['With who loads each, and where they disagree', '$0 workspace scan']],
  });

  global = Option.Boolean('--global', false, { description: 'Also the MCP servers in your home folder' });

  async execute(): Promise<void> {
    this.print(await scanWorkspace(this.project(), { global: this.global }), renderScan);
  }
}

abstract class ChangingCommand extends MixaiCommand {
  yes = Option.Boolean('-y,--yes', false, { description: 'Ask nothing' });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Show the diff, and write nothing' });
  global = Option.Boolean('--global', false, { description: 'Also the MCP servers in your home folder' });

  protected async carryOut(project: Project, planned: PlannedSync, apply: () => void): Promise<number> {
    const { result } = planned;
    const preview = async (): Promise<typeof result & { diff: string }> => ({
      ...result,
      diff: await diffSync(project, planned),
    });
    if (this.dryRun) {
      this.print(await preview(), (shown) => renderSync(shown, false));
      return 0;
    }
    const asks = result.changes.length > 0 && !this.yes;
    if (asks) {
      requireTerminalToAsk(`mixai ${this.path.join(' ')}`);
      this.say(renderSync(await preview(), false));
      if (!(await askYesNo('Make these changes?'))) return 0;
    }
    apply();
    this.print(result, (shown) =>
      renderSync(asks ? { ...shown, conflicts: [], leftBehind: [], warnings: [] } : shown, true),
    );
    return 0;
  }
}

export class WorkspaceSyncCommand extends ChangingCommand {
  static override paths = [['workspace', 'sync']];
  static override usage = Command.Usage({
    description: "Give agents each other's servers, rules, skills, subagents and guardrails",
    details:
      'Copies follow their sources at each sync. Secrets, conflicts and copies that you edited are left alone. Deny rules and ignores are copied; hooks, and whatever widens what an agent may do, only if --only names them.',
    examples: [
      ['Shows the diff, and asks', '$0 workspace sync --to cursor,codex'],
      ['One server and one rule', '$0 workspace sync --to codex --only github,testing --yes'],
      ['A hook and an allow rule', `$0 workspace sync --to qwen --only 'PreToolUse:guard.sh,Bash(npm test:*)'`],
      ['In CI', '$0 workspace sync --to cursor,codex --check'],
    ],
  });

  to = Option.Array('--to', { description: 'Agents to sync to, with commas; by default those that have copies' });
  from = Option.Array('--from', { description: 'Copy only what these agents load' });
  only = Option.Array('--only', { description: 'Names as scan shows them, with commas' });
  check = Option.Boolean('--check', false, {
    description: 'Write nothing, and exit 1 if a copy is missing or out of date',
  });

  async execute(): Promise<number> {
    const project = this.project();
    const planned = await planSync(project, {
      to: names('--to', this.to)?.map(requireAgent),
      from: names('--from', this.from)?.map(requireAgent),
      only: names('--only', this.only),
      mayWiden: true,
      global: this.global,
      toApply: !this.check && !this.dryRun,
    });
    if (!this.check) return this.carryOut(project, planned, () => applySync(project, planned));
    const { result, stale = [] } = planned;
    const warnings = stale.map((copy) => `${copy} may be out of date, and a sync cannot mend that.`);
    this.print({ ...result, warnings: [...result.warnings, ...warnings] }, (shown) => renderSync(shown, false));
    return result.changes.length + stale.length > 0 ? 1 : 0;
  }
}

export class WorkspaceUndoCommand extends ChangingCommand {
  static override paths = [['workspace', 'undo']];
  static override usage = Command.Usage({
    description: 'Take back the last workspace sync',
    examples: [['Each run steps back one more', '$0 workspace undo']],
  });

  execute(): Promise<number> {
    const project = this.project();
    const { global } = this;
    const planned = undoSync(project, { global, dryRun: true });
    return this.carryOut(project, planned, () => undoSync(project, { global }));
  }
}
