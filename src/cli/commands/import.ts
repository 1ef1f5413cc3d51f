import { Command, Option } from 'clipanion';
import { IMPORT_SOURCES, renderImport } from '../../memory/index.ts';
import { importIntoScaffold } from '../../scaffold/index.ts';
import { UserError } from '../../util/index.ts';
import { MixaiCommand } from '../command.ts';
import { oneOf } from '../options.ts';

const USUAL_PLACES = [
  '- memorix: MEMORIX_DATA_DIR, else ~/.memorix/data. PATH may also be a memorix.db, an observations.json or a memorix_transfer export.',
  "- server-memory: MEMORY_FILE_PATH, else memory.jsonl or memory.json in the project's root.",
  '- adr: the folders that .adr-dir or .log4brains.yml names, else those with names such as adr, adrs or decisions.',
  "- claude-memory: Claude Code's notes on this project.",
  '- memory-bank: memory-bank/, cline_docs/ or .kilocode/rules/memory-bank/.',
  '- mex: .mex/. A page of ours that setup left unfinished gives way, and is kept in .git/mixai/replaced/.',
  '- mixai: memory.db and checkpoints/ in .mixai/.',
].join('\n\n');

export class ImportCommand extends MixaiCommand {
  static override paths = [['import']];
  static override usage = Command.Usage({
    description: "Import another tool's memory",
    details: `SOURCE is one of: ${IMPORT_SOURCES.join(', ')}. It is never changed, and a second run adds only what is new. Without PATH, its usual place is read:\n\n${USUAL_PLACES}`,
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
