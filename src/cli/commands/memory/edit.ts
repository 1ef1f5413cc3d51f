import { Command, Option } from 'clipanion';
import { editRecord } from '../../../memory/index.ts';
import { pick } from '../../../util/index.ts';
import { MixaiCommand } from '../../command.ts';
import { wholeNumber } from '../../options.ts';
import { readPipedText } from '../../stdin.ts';

export class MemoryEditCommand extends MixaiCommand {
  static override paths = [['memory', 'edit']];
  static override usage = Command.Usage({
    description: "Change a record's details",
    examples: [
      ['Keep a note for good', '$0 memory edit k3x9 --tag pinned'],
      ['Settle a conflict in favour of k3x9', '$0 memory edit k3x9 --supersedes 7hq2'],
    ],
  });

  id = Option.String({ name: 'ID' });
  title = Option.String('--title', { description: 'A new title' });
  text = Option.String('--text', { description: 'A new text, or - for stdin. A decision is superseded instead' });
  type = Option.String('--type', { description: 'A new type' });
  importance = Option.String('--importance', { description: 'From 1 to 10' });
  tags = Option.Array('--tag', { description: 'Add a tag; repeatable' });
  removeTags = Option.Array('--untag', { description: 'Remove a tag; repeatable' });
  files = Option.Array('--file', { description: 'Add a file, as PATH or PATH#SYMBOL; repeatable' });
  facts = Option.Array('--fact', { description: 'Add a fact; repeatable' });
  supersedes = Option.Array('--supersedes', { description: 'The id of a record that this replaces; repeatable' });
  holdsWith = Option.Array('--holds-with', {
    description: 'The id of a record that only seems to conflict; repeatable',
  });
  applies = Option.Array('--applies', { description: 'Add a glob of the files that it is a rule for; repeatable' });
  except = Option.Array('--except', { description: 'Add a glob of the files that the rule exempts; repeatable' });
  forbid = Option.Array('--forbid', { description: 'Add code that breaks the rule, or "import NAME"; repeatable' });

  async execute(): Promise<void> {
    const importance = wholeNumber('--importance', this.importance);
    const text = this.text === '-' ? await readPipedText() : this.text;
    const additions = pick(this, 'tags', 'files', 'facts', 'supersedes', 'holdsWith', 'applies', 'except', 'forbid');
    const changes = { ...pick(this, 'title', 'type', 'removeTags'), text, importance, ...additions };
    this.print(await editRecord(this.project(), this.id, changes), ({ path }) => `Updated ${path}`);
  }
}
