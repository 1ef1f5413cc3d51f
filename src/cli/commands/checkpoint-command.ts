import { Option } from 'clipanion';
import type { ExportOptions } from '../../handoff/index.ts';
import { UserError } from '../../project/index.ts';
import { sourceOfTask } from '../../tasks/index.ts';
import { MixaiCommand } from '../command.ts';
import { askYesNo } from '../prompts.ts';
import { isInteractive } from '../terminal.ts';

/** The flags of every command that checkpoints a conversation. */
export abstract class CheckpointCommand extends MixaiCommand {
  from = Option.String('--from', { description: 'The agent whose conversation to take' });
  session = Option.String('--session', { description: "That conversation's id, or a unique start or end of it" });
  task = Option.String('--task', { description: 'Take the task with this id instead of a conversation' });
  note = Option.String('--note', { description: 'Something to tell the next agent' });
  objective = Option.String('--objective', {
    description: 'The objective, instead of the one found in the conversation',
  });
  share = Option.Boolean('--share', false, {
    description: 'Put the transcript and the patch beside HANDOFF.md, to be committed',
  });

  protected exportOptions(): ExportOptions {
    const { from, session, task, note, objective, share } = this;
    const confirm = isInteractive() && !this.json ? (question: string) => askYesNo(question, false) : undefined;
    if (task === undefined) return { from, session, note, objective, share, confirm };
    if (from || session) throw new UserError('--task cannot go with --from or --session.', 'Leave one of them out.');
    return { source: sourceOfTask(this.project(), task), note, objective, share };
  }
}
