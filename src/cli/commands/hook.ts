import { Command, Option } from 'clipanion';
import { MixaiCommand } from '../command.ts';

/** This class serves help, and a line that starts with a flag. `main.ts` sends any other line straight to `hooks`. */
export class HookCommand extends MixaiCommand {
  static override paths = [['hook']];
  static override usage = Command.Usage({
    description: "Answer an agent's hook",
    details:
      "Agents run this, once `mixai integrate` has registered it. It reads the agent's payload on stdin, and exits 0.",
    examples: [['See what a new conversation is given', `echo '{"hook_event_name":"SessionStart"}' | $0 hook claude`]],
  });

  agent = Option.String({ name: 'AGENT' });
  event = Option.String({ name: 'EVENT', required: false });

  async execute(): Promise<void> {
    await this.entryPoints?.runHook(
      [this.agent, this.event ?? [], this.cwd === undefined ? [] : ['--cwd', this.cwd]].flat(),
    );
  }
}
