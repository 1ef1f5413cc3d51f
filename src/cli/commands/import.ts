import { Command, Option } from 'clipanion';
import { IMPORT_SOURCES, renderImport } from '../../memory/index.ts';
import { importIntoScaffold } from '../../scaffold/index.ts';
import { UserError } from '../../util/index.ts';
import { MixaiCommand } from '../command.ts';
import { oneOf } from '../options.ts';

export class ImportCommand extends MixaiCommand {
  static override paths = [['import']];
  static override usage = Command.Usage({
    category: 'Set up',
    description: "Import another tool's memory",
    details: `SOURCE is one of: ${IMPORT_SOURCES.join(', ')}. Without PATH, its usual place is read. It is never changed, and a second run adds only what is new.`,
    examples: [
      ['See what would come over from Memorix', '$0 import memorix --dry-run'],
      ['Architecture decision records', '$0 import adr docs/decisions'],
    ],
  });

  source = Option.String({ name: 'SOURCE', required: false });
  location = Option.String({ name: 'PATH', required: false });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Say what would be imported, and write nothing' });
  projectIds = Option.Array('--project', [], { description: "Memorix's id for this project, where it is not found" });

  async execute(): Promise<void> {
    const source = oneOf('The source', this.source, IMPORT_SOURCES);
    if (!source) throw new UserError('Name what to import from.', `Use one of: ${IMPORT_SOURCES.join(', ')}.`);
    const { location: path, projectIds, dryRun } = this;
    this.print(await importIntoScaffold(this.project(), source, { path, projectIds, dryRun }), renderImport);
  }
}
