import { Command, Option } from 'clipanion';
import { forgetConversations, selectConversations } from '../../../history/index.ts';
import { forgetRecords, planForgetting, undoForgetting } from '../../../memory/index.ts';
import { joinLines, UserError } from '../../../util/index.ts';
import { MixaiCommand } from '../../command.ts';
import { askYesNo } from '../../prompts.ts';
import { isInteractive } from '../../terminal.ts';

export class MemoryForgetCommand extends MixaiCommand {
  static override paths = [['memory', 'forget']];
  static override usage = Command.Usage({
    description: 'Remove records, or a conversation for good',
    examples: [
      ['Forget one', '$0 memory forget k3x9'],
      ['Forget a conversation', '$0 memory forget claude-3f9a1c2b7d'],
      ['Bring a record back', '$0 memory forget --undo'],
    ],
  });

  ids = Option.Rest({ name: 'ID' });
  undo = Option.Boolean('--undo', false, { description: 'Bring back what the last forget removed' });
  yes = Option.Boolean('-y,--yes', false, { description: 'Do not ask first' });

  async execute(): Promise<void> {
    const project = this.project();
    if (this.undo === this.ids.length > 0) {
      throw new UserError('Give either ids or --undo.', '--undo takes back the last forget, and each repeat one more.');
    }
    if (this.undo) {
      this.print(undoForgetting(project), ({ restored }) => restored.map((path) => `Restored ${path}`).join('\n'));
      return;
    }
    const { conversations, rest } = await selectConversations(project, this.ids);
    const forgetting = rest.length > 0 ? planForgetting(project, rest) : undefined;
    const titlesOf = (named: { title: string }[] = []): string => named.map(({ title }) => `"${title}"`).join(', ');
    const [titles, chats] = [titlesOf(forgetting?.records), titlesOf(conversations)];
    const question = `Forget ${[titles, chats && `${chats}, for good`].filter(Boolean).join(', and ')}?`;
    // A record can be brought back, and an agent keeps its own transcript, so a script need not pass --yes.
    if (!this.yes && isInteractive() && !(await askYesNo(question))) return;
    const result = forgetting ? forgetRecords(project, forgetting) : { forgotten: [], changes: [] };
    const { forks, handoffs } = await forgetConversations(project, conversations);
    this.print({ ...result, conversations, forks, handoffs }, () =>
      joinLines([
        titles && `Forgot ${titles}. To undo: mixai memory forget --undo`,
        chats && `Forgot ${chats} for good. Search will not read it again, and leaves the agent's own file alone.`,
        ...forks.map((id) => `${id} is of the same origin, and keeps only its own turns.`),
        ...handoffs.map((path) => `Its handoff stays, and search passes over it: ${path}`),
      ]),
    );
  }
}
