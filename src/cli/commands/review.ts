import { Command, Option } from 'clipanion';
import { CHECKERS } from '../../../checkers/index.ts';
import { renderBranchReview, reviewBranch } from '../../review/index.ts';
import { MixaiCommand } from '../command.ts';
import { paint } from '../terminal.ts';

/** A terminal cannot fold, so a long list is cut and any other fold becomes a heading. The result is still markdown. */
function unfolded(report: string): string {
  return report
    .replace(
      /\n^ +<details><summary>(.*)<\/summary>$[\s\S]*?^ +<\/details>$/gm,
      '  - …and $1, in `mixai review --json`',
    )
    .replace(/^<details><summary>(.*)<\/summary>$/gm, '#### $1')
    .replace(/\n\n<\/details>$/gm, '')
    .replace(/^#{3,4} .*/gm, (heading) => paint('bold', heading));
}

export class ReviewCommand extends MixaiCommand {
  static override paths = [['review']];
  static override usage = Command.Usage({
    description: "Sum up a branch's handoffs, decisions and drift for its reviewer",
    details:
      'It prints markdown for a pull request, and posts nothing. It exits 1 when the branch brings in drift that fails "mixai check".\n\nTo go through the proposals in your inbox instead: mixai memory review',
    examples: [
      ['Against the default branch', '$0 review'],
      ['Against another', '$0 review --since origin/release'],
      ['Fail when anything needs attention', '$0 review --check'],
    ],
  });

  since = Option.String('--since', {
    description: 'The branch or commit to compare with; by default, the default branch',
  });
  check = Option.Boolean('--check', false, { description: 'Exit 1 when anything needs attention' });
  showPrivate = Option.Boolean('--private', {
    description: 'Also quote unshared handoffs, which otherwise only a terminal gets',
  });

  async execute(): Promise<number> {
    const isTerminal = process.stdout.isTTY === true;
    const showPrivate = this.showPrivate ?? isTerminal;
    const review = await reviewBranch(this.project(), CHECKERS, { since: this.since, showPrivate });
    this.print(review, () => (isTerminal ? unfolded(renderBranchReview(review)) : renderBranchReview(review)));
    return !review.drift.passed || (this.check && review.needsAttention) ? 1 : 0;
  }
}
