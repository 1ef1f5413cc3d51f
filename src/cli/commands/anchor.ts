import { Command, Option } from 'clipanion';
import { anchorPage, renderAnchoredPage } from '../../memory/index.ts';
import { MixaiCommand } from '../command.ts';

export class AnchorCommand extends MixaiCommand {
  static override paths = [['anchor']];
  static override usage = Command.Usage({
    description: 'Tie memory to code, or reconfirm it',
    details:
      'PAGE is a markdown file, or the id of a record. With no code named, its anchors are taken afresh and those whose code is gone are dropped: do that after you have read it. A page without anchors gets them from what it cites.',
    examples: [
      ['Add an anchor', '$0 anchor .mixai/context/architecture.md src/discount.js#applyDiscount'],
      ['Confirm a decision after its code changed', '$0 anchor k3x9'],
    ],
  });

  remove = Option.Boolean('--remove', false, { description: 'Take these anchors out, or all of them' });
  page = Option.String({ name: 'PAGE' });
  code = Option.Rest({ name: 'PATH#SYMBOL' });

  async execute(): Promise<void> {
    this.print(await anchorPage(this.project(), this.page, this.code, { remove: this.remove }), renderAnchoredPage);
  }
}
