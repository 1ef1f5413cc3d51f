import { Command, Option } from 'clipanion';
import { latestHandoff } from '../../memory/index.ts';
import { ERRAND_FLAG, runErrand, runRelay } from '../../relay/index.ts';
import { UserError } from '../../util/index.ts';
import { MixaiCommand } from '../command.ts';
import { requireTerminalForRelay, writeJson } from '../terminal.ts';

export class RelayCommand extends MixaiCommand {
  static override paths = [['relay']];
  static override forwardsArguments = true;
  static override usage = Command.Usage({
    description: 'Start an agent, and go on in the next by itself at each usage limit',
    details:
      'Name the agents, the preferred one first. When all are at a limit, it waits for the first reset. Arguments after `--` go to the first agent, and those after a word such as `codex:` to that one.',
    examples: [
      ['Work in Claude Code, and in Codex while that is limited', '$0 relay claude codex'],
      ['Begin from the current handoff', '$0 relay codex gemini --handoff'],
      ['With arguments for each', '$0 relay claude codex -- --model opus codex: --search'],
    ],
  });

  handoff = Option.Boolean('--handoff', false, { description: "Begin from this branch's latest handoff" });
  prompt = Option.String('--prompt', { description: 'The first request, for whichever agent starts' });
  errand = Option.String(ERRAND_FLAG, { hidden: true });
  agents = Option.Rest({ name: 'AGENT' });

  async execute(): Promise<number> {
    if (this.errand !== undefined) {
      writeJson(process.stdout, await runErrand(this.host(), this.errand));
      return 0;
    }
    const { agents, prompt, forwardedArguments: args } = this;
    if (agents.length === 0) throw new UserError('No agent was named.', 'Name them in order: mixai relay claude codex');
    if (this.handoff && prompt) throw new UserError('--handoff cannot go with --prompt.', 'Leave one of them out.');
    requireTerminalForRelay(this.json);
    const project = this.project();
    const handoff = this.handoff ? latestHandoff(project) : undefined;
    if (this.handoff && !handoff)
      throw new UserError('This branch has no handoff.', 'Run "mixai export" to make one, or leave out --handoff.');
    const from = handoff && { handoff: handoff.id, cwd: project.root };
    return runRelay(project, { agents, args, prompt, from, say: (message) => this.say(message) });
  }
}
