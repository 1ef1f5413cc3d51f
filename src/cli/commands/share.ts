import { basename } from 'node:path';
import { Command, Option } from 'clipanion';
import { isStoreCommitted, type Project } from '../../project/index.ts';
import {
  applyShare,
  describeShare,
  findPrivateWork,
  type PrivateWork,
  planShare,
  type SharePlan,
  warnOfLimits,
} from '../../tasks/index.ts';
import { joinParagraphs, UserError, unique } from '../../util/index.ts';
import { MixaiCommand } from '../command.ts';
import { askMany, askOne, requireTerminalToAsk } from '../prompts.ts';
import { renderMasks, renderShared, renderSharedFiles } from '../views/share.ts';

export class ShareCommand extends MixaiCommand {
  static override paths = [['share']];
  static override usage = Command.Usage({
    description: 'Make a private handoff ready to commit, for a reviewer or teammate',
    details: `A handoff is the page about unfinished work that "mixai switch" or "mixai export" writes. It stays on this machine until you share it. Without ID, this takes the branch's latest, and its task. It masks what may be a credential or personal, shows the result, and asks. Then you commit the files.`,
    examples: [
      ['Before a pull request', '$0 share'],
      ['With line 14 as it was, since it holds no secret', '$0 share --keep 14 --yes'],
    ],
  });

  id = Option.String({ name: 'ID', required: false });
  keep = Option.Array('--keep', { description: 'Unmask this LINE of HANDOFF.md, or FILE:LINE; repeatable' });
  yes = Option.Boolean('-y,--yes', false, { description: 'Ask nothing' });
  dryRun = Option.Boolean('--dry-run', false, { description: 'Show what would be committed, and write nothing' });

  async execute(): Promise<void> {
    const { dryRun } = this;
    const project = this.project();
    const work = await findPrivateWork(project, this.id);
    const masked = planShare(project, work);
    const keep = (this.keep ?? []).flatMap((place) => originalsAt(masked, place));
    const proposed = keep.length > 0 ? planShare(project, work, keep) : masked;
    warnOfLimits(project, proposed);
    const plan = dryRun || this.yes || proposed.files.length === 0 ? proposed : await this.confirm(project, work, keep);
    if (!plan) return;
    const shared = dryRun ? describeShare(project, work, plan) : applyShare(project, work, plan);
    const isSeenByGit = isStoreCommitted(project, plan.file);
    const text = dryRun ? renderSharedFiles(project, plan) : undefined;
    this.print({ ...shared, dryRun, text }, () =>
      joinParagraphs([text, plan.files.length > 0 && renderMasks(plan), renderShared(shared, { dryRun, isSeenByGit })]),
    );
  }

  /** Shows the files and asks. The result is undefined when the user says no. */
  private async confirm(project: Project, work: PrivateWork, keep: string[]): Promise<SharePlan | undefined> {
    requireTerminalToAsk('Share');
    const plan = planShare(project, work, keep);
    this.say(`${renderSharedFiles(project, plan)}\n\n${renderMasks(plan)}\n`);
    const originals = unique(plan.files.flatMap(({ masks }) => masks.flatMap(({ original }) => original ?? [])));
    const answer = await askOne('Share this?', [
      { value: 'yes', label: 'Yes' },
      ...(originals.length > 0 ? [{ value: 'restore', label: 'First restore something that was masked' }] : []),
      { value: 'no', label: 'No' },
    ]);
    if (answer !== 'restore') return answer === 'yes' ? plan : undefined;
    const choices = originals.map((value) => ({ value, label: JSON.stringify(value) }));
    return this.confirm(project, work, [...keep, ...(await askMany('Which may be committed?', choices, []))]);
  }
}

function originalsAt({ files }: SharePlan, place: string): string[] {
  const [, name = 'HANDOFF.md', line] = /^(?:(.+):)?(\d+)$/.exec(place) ?? [];
  const masks = files.find(({ file }) => basename(file) === basename(name))?.masks ?? [];
  const onLine = masks.filter((mask) => mask.line === Number(line));
  const originals = onLine.flatMap(({ original }) => original ?? []);
  if (originals.length > 0) return originals;
  throw onLine.length > 0
    ? new UserError(`What was masked at ${place} was never stored.`, 'Share the handoff, then edit that line.')
    : new UserError(`Nothing is masked at "${place}".`, 'Run "mixai share --dry-run" for the masked lines.');
}
