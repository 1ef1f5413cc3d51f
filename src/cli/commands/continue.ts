import { Command, Option } from 'clipanion';
import { describePatchGaps } from '../../handoff/index.ts';
import { isProjectFolder } from '../../project/index.ts';
import { continueWork, renderContinuation } from '../../tasks/index.ts';
import { MixaiCommand } from '../command.ts';
import { renderChanges } from '../views/changes.ts';

export class ContinueCommand extends MixaiCommand {
  static override paths = [['continue']];
  static override usage = Command.Usage({
    description: 'Print a prompt to continue earlier work',
    details: 'WORDS are an id, or say which work is meant. When that is unclear it lists the candidates and exits 1.',
    examples: [
      ["This branch's latest work", '$0 continue'],
      ['Start an agent on it', 'codex "$($0 continue the auth feature)"'],
      ["Take over a teammate's uncommitted work", '$0 continue --apply'],
    ],
  });

  words = Option.Rest({ name: 'WORDS' });

  apply = Option.Boolean('--apply', false, { description: "First restore the handoff's patch, on a clean tree" });

  async execute(): Promise<number> {
    const project = this.project();
    const where = { host: project.host, project: isProjectFolder(project) ? project : undefined };
    const result = await continueWork(where, { request: this.words.join(' '), apply: this.apply });
    if (result.found && result.applied) {
      const { changes, leftOut } = result.applied;
      if (changes.length > 0) this.say(`Restored from the patch:\n${renderChanges(changes, false)}`);
      else this.say(leftOut.length > 0 ? 'The patch has nothing more to restore.' : 'The patch is already applied.');
      for (const gap of describePatchGaps(result.applied)) project.host.warn(gap);
    }
    this.print(result, renderContinuation);
    return result.found ? 0 : 1;
  }
}
