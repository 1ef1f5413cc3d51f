import { basename, dirname, resolve } from 'node:path';
import { Option } from 'clipanion';
import type { Exported, ExportOptions } from '../../handoff/index.ts';
import { type Project, projectPath } from '../../project/index.ts';
import { type Shared, shareWithAttachments, sourceOfTask } from '../../tasks/index.ts';
import { UserError } from '../../util/index.ts';
import { MixaiCommand } from '../command.ts';
import { askYesNo } from '../prompts.ts';
import { isInteractive } from '../terminal.ts';
import { renderMasks } from '../views/share.ts';

/** The flags of every command that checkpoints a conversation. */
export abstract class CheckpointCommand extends MixaiCommand {
  from = Option.String('--from', { description: "Take this agent's latest conversation" });
  session = Option.String('--session', { description: 'Take the conversation with this id, from "mixai sessions"' });
  task = Option.String('--task', { description: 'Take the task with this id instead of a conversation' });
  note = Option.String('--note', { description: 'Something to tell the next agent' });
  objective = Option.String('--objective', {
    description: 'The objective, instead of the one found in the conversation',
  });
  share = Option.Boolean('--share', false, {
    description: 'Make the handoff, transcript and uncommitted changes ready to commit',
  });

  protected exportOptions(): ExportOptions {
    const { from, session, task, note, objective, share } = this;
    const confirm = isInteractive() && !this.json ? (question: string) => askYesNo(question, false) : undefined;
    if (task === undefined) return { from, session, note, objective, share, confirm };
    if (from || session) throw new UserError('--task cannot go with --from or --session.', 'Leave one of them out.');
    return { source: sourceOfTask(this.project(), task), note, objective, share };
  }

  /** With `--share`, it shares the handoff in the worktree of the work, and the result names the shared files. */
  protected async withSharing(
    project: Project,
    result: Exported,
    workplace: Project,
  ): Promise<Exported & Partial<Pick<Shared, 'masked'>>> {
    if (!this.share) return result;
    const { shared, plan } = await shareWithAttachments(workplace, result.id);
    this.say(renderMasks(plan));
    const beside = (path: string): string =>
      projectPath(project, resolve(workplace.root, dirname(shared.path), basename(path)));
    const { path, transcript, patch } = result;
    return {
      ...result,
      id: shared.id,
      path: beside(path),
      transcript: transcript && beside(transcript),
      patch: patch && beside(patch),
      masked: shared.masked,
    };
  }
}
