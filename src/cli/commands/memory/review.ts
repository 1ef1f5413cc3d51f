import { Command, Option } from 'clipanion';
import {
  type MemoryRecord,
  renderProposal,
  renderReview,
  reviewInbox,
  rewordProposal,
  wordsOf,
} from '../../../memory/index.ts';
import type { Project } from '../../../project/index.ts';
import { oneLine, splitLists, UserError } from '../../../util/index.ts';
import { MixaiCommand } from '../../command.ts';
import { askOne, askText } from '../../prompts.ts';
import { isInteractive } from '../../terminal.ts';

type Review = ReturnType<typeof reviewInbox>;

interface Decision {
  id: string;
  verdict: string;
  /** The new wording, if the user reworded the proposal. */
  text?: string;
}

// Enter alone must not publish anything, so "later" comes first.
const VERDICTS = [
  { value: 'later', label: 'Decide later' },
  { value: 'team', label: 'Keep for the team', hint: 'it goes to git with your next commit' },
  { value: 'own', label: 'Keep for myself', hint: 'it stays on this machine' },
  { value: 'reword', label: 'Reword it first' },
  { value: 'reject', label: 'Reject', hint: 'it is not proposed again' },
  { value: 'stop', label: 'Stop here' },
];

async function carryOut(project: Project, decisions: Decision[]): Promise<Review> {
  const reworded: Review['accepted'] = [];
  const asProposed: Record<string, string[]> = { team: [], own: [], reject: [] };
  for (const { id, verdict, text } of decisions) {
    if (text === undefined || verdict === 'reject') asProposed[verdict]?.push(id);
    else reworded.push(await rewordProposal(project, id, text, verdict === 'own' ? 'local' : 'shared'));
  }
  const { team, own, reject } = asProposed;
  const review = reviewInbox(project, { accept: team, acceptLocally: own, reject });
  return { ...review, accepted: [...reworded, ...review.accepted] };
}

export class MemoryReviewCommand extends MixaiCommand {
  static override paths = [['memory', 'review']];
  static override usage = Command.Usage({
    description: "Accept, reword or reject the inbox's proposals",
    details: 'In a terminal it asks about each proposal. Elsewhere it lists them.',
    examples: [
      ['Go through the inbox', '$0 memory review'],
      ['Keep two for the team and drop one', '$0 memory review --accept k3x9,7hq2 --reject m4pd'],
      ['Keep one for yourself, in other words', '$0 memory review --accept k3x9 --local --text "Skip the e2e suite"'],
    ],
  });

  accept = Option.Array('--accept', [], { description: 'Move these proposals into the memory that git shares' });
  local = Option.Boolean('--local', false, { description: 'Keep what is accepted on this machine only' });
  text = Option.String('--text', { description: 'Accept the proposal in these words instead' });
  reject = Option.Array('--reject', [], { description: 'Remove these proposals' });

  async execute(): Promise<void> {
    const project = this.project();
    const decisions = this.decisionsByFlags();
    const review = await carryOut(project, decisions);
    if (decisions.length > 0 || this.json || !isInteractive() || review.inbox.length === 0) {
      this.print(review, renderReview);
      return;
    }
    try {
      await this.ask(review.inbox, decisions);
    } finally {
      // What was decided before Ctrl-C is still carried out.
      if (decisions.length > 0) this.print(await carryOut(project, decisions), renderReview);
    }
  }

  private decisionsByFlags(): Decision[] {
    const { text, local } = this;
    const [accept, reject] = [splitLists(this.accept), splitLists(this.reject)];
    if (text !== undefined && (accept.length !== 1 || reject.length > 0))
      throw new UserError('--text rewords one proposal.', 'Give it with one id after --accept, and no --reject.');
    if (local && accept.length === 0)
      throw new UserError('--local says where --accept keeps a proposal.', 'Add --accept ID.');
    return [
      ...accept.map((id) => ({ id, verdict: local ? 'own' : 'team', text })),
      ...reject.map((id) => ({ id, verdict: 'reject' })),
    ];
  }

  private async ask(proposals: MemoryRecord[], decisions: Decision[]): Promise<void> {
    for (const [index, proposal] of proposals.entries()) {
      this.say(`\n${renderProposal(proposal)}`);
      const question = `Proposal ${index + 1} of ${proposals.length}`;
      let text: string | undefined;
      let verdict = await askOne(question, VERDICTS);
      while (verdict === 'reword') {
        text = (await askText('In your words', text ?? oneLine(wordsOf(proposal)))) || text;
        verdict = await askOne(question, VERDICTS);
      }
      if (verdict === 'stop') break;
      if (verdict !== 'later') decisions.push({ id: proposal.id, verdict, text });
    }
  }
}
