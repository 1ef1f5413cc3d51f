import { Command, Option } from 'clipanion';
import { AGENTS, requireAgent } from '../../agents/index.ts';
import { listSessions, searchedPlaces } from '../../handoff/index.ts';
import { MixaiCommand } from '../command.ts';
import { paint, table } from '../terminal.ts';
import { timeAgo } from '../views/time.ts';

const ROWS_FOR_A_PERSON = 20;

export class SessionsCommand extends MixaiCommand {
  static override paths = [['sessions']];
  static override usage = Command.Usage({
    description: "List this project's conversations",
    examples: [["Only Codex's", '$0 sessions --agent codex']],
  });

  agent = Option.String('--agent', { description: "Only this agent's" });
  limit = Option.String('--limit', { description: `How many; ${ROWS_FOR_A_PERSON} by default, and all with --json` });

  async execute(): Promise<void> {
    const project = this.project();
    const limit = this.listLimit(this.limit, ROWS_FOR_A_PERSON);
    const result = await listSessions(project, { agent: this.agent, limit });
    this.print(result, ({ sessions }) =>
      table(
        sessions.map(({ agent, id, title, updatedAt, worktree, branch, imported }) => {
          const place = [worktree && `in ${worktree}`, branch && `on ${branch}`, imported && 'imported']
            .filter(Boolean)
            .join(', ');
          return [
            agent,
            paint('dim', id),
            timeAgo(updatedAt, project.host.now()),
            place ? `${title} ${paint('dim', `(${place})`)}` : title,
          ];
        }),
      ),
    );
    const hidden = result.total - result.sessions.length;
    if (hidden > 0) this.say(`${hidden} more: raise --limit.`);
    if (result.total === 0)
      this.say(
        `No conversation was found. ${await searchedPlaces(project, this.agent ? [requireAgent(this.agent)] : AGENTS)}`,
      );
  }
}
