import { resolve } from 'node:path';
import { Command, Option } from 'clipanion';
import { findReferences, outlineFile, renderOutline, renderReferences } from '../../code/index.ts';
import { splitLists } from '../../util/index.ts';
import { MixaiCommand } from '../command.ts';
import { wholeNumber } from '../options.ts';

export class CodeOutlineCommand extends MixaiCommand {
  static override paths = [['code', 'outline']];
  static override usage = Command.Usage({
    description: "List a file's definitions",
    details:
      'The kinds are module, class, struct, interface, trait, enum, type, extension, function, method, macro, constant, variable, field and test. A syntax error or a macro can hide some, and the JSON then has partial: true.',
    examples: [['See what a file holds without reading it', '$0 code outline src/cart.ts']],
  });

  file = Option.String({ name: 'FILE' });
  fields = Option.Boolean('--fields', false, { description: 'Also list fields, properties and enum members' });
  limit = Option.String('--limit', { description: 'The most symbols to list (200)' });

  async execute(): Promise<void> {
    const project = this.project();
    const options = { fields: this.fields, limit: wholeNumber('--limit', this.limit) };
    this.print(await outlineFile(project, resolve(project.host.cwd, this.file), options), renderOutline);
  }
}

export class CodeRefsCommand extends MixaiCommand {
  static override paths = [['code', 'refs']];
  static override usage = Command.Usage({
    description: "Find a name's definitions and uses",
    details:
      'It matches whole identifiers in the files that git does not ignore. Types are not resolved, so the uses of Cart.total are those of every total. A name that nothing defines, such as server.port, is searched as written.',
    examples: [
      ['Everywhere', '$0 code refs applyDiscount'],
      ['One method, in the Python files of one folder', '$0 code refs Cart.total src --ext py'],
    ],
  });

  symbol = Option.String({ name: 'SYMBOL' });
  within = Option.Rest({ name: 'PATH' });
  extensions = Option.Array('--ext', [], { description: 'Only files with these extensions, such as ts,tsx' });
  limit = Option.String('--limit', { description: 'The most definitions, and the most uses, to list (50)' });

  async execute(): Promise<void> {
    const project = this.project();
    const references = await findReferences(project, this.symbol, {
      paths: this.within.map((path) => resolve(project.host.cwd, path)),
      extensions: splitLists(this.extensions),
      limit: wholeNumber('--limit', this.limit),
    });
    this.print(references, renderReferences);
  }
}
