import { Command, Option } from 'clipanion';
import { splitLists } from '../../util/index.ts';
import { MixaiCommand } from '../command.ts';
import { isInteractive } from '../terminal.ts';

export class McpCommand extends MixaiCommand {
  static override paths = [['mcp']];
  static override usage = Command.Usage({
    description: 'Serve MCP on stdio',
    details: "The project is a call's projectRoot, else --cwd, else the client's roots, else the working directory.",
    examples: [
      ['Register it with Claude Code', 'claude mcp add mixai -- $0 mcp'],
      ['With every task tool and the graph', '$0 mcp --tools core,tasks,graph'],
    ],
  });

  tools = Option.Array('--tools', [], {
    description: 'Sets of tools: core (the default), tasks, graph, upkeep, workspace, all',
  });
  agent = Option.String('--agent', { description: 'Who the client is, if mixai does not know it by its name' });

  async execute(): Promise<void> {
    // A wrong folder should fail now, where the client shows the error, and not at the first call.
    if (this.cwd !== undefined) this.project();
    if (isInteractive()) this.say('This server is for an agent to start. It waits for MCP on stdin; Ctrl-D ends it.');
    const sets = splitLists(this.tools);
    await this.entryPoints?.serveMcp(this.host(), { sets, isCwdChosen: this.cwd !== undefined, agent: this.agent });
  }
}
