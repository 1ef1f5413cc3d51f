import { Command, Option } from 'clipanion';
import { checkHeartbeat, recordCleanup, renderHeartbeat } from '../../upkeep/index.ts';
import { MixaiCommand } from '../command.ts';

export class HeartbeatCommand extends MixaiCommand {
  static override paths = [['heartbeat']];
  static override usage = Command.Usage({
    description: 'Print HEARTBEAT_OK, or what is due',
    details:
      "It looks for stale pages, records to compact, old daily notes (memory/YYYY-MM-DD.md at the project's root) and a clean-up that is due (by memory/.last-cleanup.json). Exits 1 when there is something to do.",
  });

  cleaned = Option.Boolean('--cleaned', false, { description: 'First note that the daily notes were cleaned up now' });

  async execute(): Promise<number> {
    const project = this.project();
    if (this.cleaned) recordCleanup(project);
    const heartbeat = await checkHeartbeat(project);
    this.print(heartbeat, renderHeartbeat);
    return heartbeat.ok ? 0 : 1;
  }
}
