import { Command } from 'clipanion';
import { agentStatuses } from '../../handoff/index.ts';
import { MixaiCommand } from '../command.ts';
import { paint, table } from '../terminal.ts';
import { isPresent, paintedReadiness } from '../views/agents.ts';

export class StatusCommand extends MixaiCommand {
  static override paths = [['status']];
  static override usage = Command.Usage({ description: 'Show which agents are ready' });

  async execute(): Promise<void> {
    const project = this.project();
    this.print(await agentStatuses(project), ({ agents }) => {
      const present = agents.filter(isPresent);
      const absent = agents.filter((status) => !present.includes(status)).map(({ id }) => id);
      const rows = present.map((status) => [
        status.id,
        status.name,
        status.version ?? '-',
        status.installed ? status.auth : '-',
        paintedReadiness(status, project.host.now()),
      ]);
      const titles = ['Agent', 'Name', 'Version', 'Signed in', 'State'].map((title) => paint('dim', title));
      const listed = rows.length > 0 ? table([titles, ...rows]) : 'No agent is installed.';
      return absent.length > 0 ? `${listed}\n${paint('dim', `Not installed: ${absent.join(', ')}`)}` : listed;
    });
  }
}
