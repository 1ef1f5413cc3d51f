import { Command, Option } from 'clipanion';
import { compactWhenDue, renderSaved } from '../../memory/index.ts';
import { EVENT_TYPES, logEvent, readTimeline, renderEvents } from '../../upkeep/index.ts';
import { MixaiCommand } from '../command.ts';
import { oneOf } from '../options.ts';
import { typedOrPiped } from '../stdin.ts';

const DEFAULT_LIMIT = 30;

export class LogCommand extends MixaiCommand {
  static override paths = [['log']];
  static override usage = Command.Usage({
    description: 'Log a decision, note, risk or todo',
    details: 'It becomes an ordinary record. With - for MESSAGE, it reads stdin.',
    examples: [
      ['A choice and its reason', '$0 log --type decision "ESM only: two builds cost too much" --file package.json'],
    ],
  });

  type = Option.String('--type', {
    description: `One of: ${EVENT_TYPES.join(', ')}; by default a note, or the type that it supersedes`,
  });
  files = Option.Array('--file', { description: 'A file that it is about, as PATH or PATH#SYMBOL; repeatable' });
  source = Option.String('--source', { description: 'Who or what it came from: an agent, a meeting' });
  status = Option.String('--status', { description: 'Where it stands, in your own word' });
  supersedes = Option.Array('--supersedes', { description: 'The id of a record that this replaces; repeatable' });
  words = Option.Rest({ name: 'MESSAGE', required: 1 });

  async execute(): Promise<void> {
    const { files, source, status, supersedes } = this;
    const project = this.project();
    const type = oneOf('--type', this.type, EVENT_TYPES);
    const text = await typedOrPiped(this.words);
    this.print(await logEvent(project, { text, type, files, source, status, supersedes }), renderSaved);
    await compactWhenDue(project);
  }
}

export class TimelineCommand extends MixaiCommand {
  static override paths = [['timeline']];
  static override usage = Command.Usage({
    description: 'List what was logged and saved',
    examples: [['This week’s risks', '$0 timeline --type risk --since 7d']],
  });

  type = Option.Array('--type', { description: 'Only this type; repeatable' });
  since = Option.String('--since', { description: 'From this date, or within an age such as 7d' });
  file = Option.String('--file', { description: 'Only about this file or folder' });
  limit = Option.String('--limit', { description: `The most events to show (${DEFAULT_LIMIT}; all as JSON)` });

  async execute(): Promise<void> {
    const { type, since, file } = this;
    const limit = this.listLimit(this.limit, DEFAULT_LIMIT);
    this.print(await readTimeline(this.project(), { type, since, file, limit }), renderEvents);
  }
}
