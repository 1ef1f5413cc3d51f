import { Option } from 'clipanion';
import type { Filters } from '../../../memory/index.ts';
import { MixaiCommand } from '../../command.ts';
import { wholeNumber } from '../../options.ts';

/** The flags that `search` and `list` share. */
export abstract class FilteredCommand extends MixaiCommand {
  type = Option.Array('--type', {
    description: "A record's type, such as decision, or handoff, transcript, page, task, digest, entity; repeatable",
  });
  tags = Option.Array('--tag', { description: 'Only with this tag; repeatable' });
  file = Option.String('--file', { description: 'Only about this file or folder' });
  agent = Option.String('--agent', { description: 'Only by this agent' });
  since = Option.String('--since', { description: 'From this date, or within an age such as 7d' });
  until = Option.String('--until', { description: 'Up to this date, or at least this old' });
  minImportance = Option.String('--min-importance', { description: 'Only this important or more, from 1 to 10' });
  includeSuperseded = Option.Boolean('--include-superseded', false, { description: 'Also records that were replaced' });

  protected filters(): Filters {
    const { type, tags, file, agent, since, until, includeSuperseded } = this;
    const minImportance = wholeNumber('--min-importance', this.minImportance);
    return { type, tags, file, agent, since, until, minImportance, includeSuperseded };
  }
}
