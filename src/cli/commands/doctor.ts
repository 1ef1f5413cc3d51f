import { Command } from 'clipanion';
import { CHECKERS } from '../../../checkers/index.ts';
import { type DoctorReport, diagnose } from '../../upkeep/index.ts';
import { MixaiCommand } from '../command.ts';
import { paint, table } from '../terminal.ts';

const COLOURS = { ok: 'green', info: 'dim', warn: 'yellow', fail: 'red' } as const;

function renderDiagnoses({ concerns }: DoctorReport): string {
  return table(
    concerns.map(({ id, status, message, fix }) => [
      paint(COLOURS[status], status),
      id,
      fix ? `${message} → ${paint('cyan', fix)}` : message,
    ]),
  );
}

export class DoctorCommand extends MixaiCommand {
  static override paths = [['doctor']];
  static override usage = Command.Usage({
    description: 'Find problems, and name their fixes',
    details:
      'It looks at settings, git, scaffold, anchor, drift, heartbeat, records, search, inbox, agents, integration, hooks and watch. Each line says ok, info, warn or fail. Changes nothing. Exits 1 when a line says "fail".',
  });

  async execute(): Promise<number> {
    const report = await diagnose(this.host(), CHECKERS);
    this.print(report, renderDiagnoses);
    return report.ok ? 0 : 1;
  }
}
