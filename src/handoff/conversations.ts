import {
  AGENTS,
  type Agent,
  type Conversation,
  mayHaveRun,
  type ProjectFolders,
  requireAgent,
} from '../agents/index.ts';
import { readCalls, USER_PURPOSE } from '../ledger/index.ts';
import { type Project, projectFolders, projectPath } from '../project/index.ts';
import { scrub } from '../secrets/index.ts';
import { clip, errorMessage, groupBy, oneLine, stripControls } from '../util/index.ts';
import { locator } from './locate.ts';
import { findHandoffPrompt } from './prompt.ts';
import { isUpkeepPrompt, withoutTaskContext } from './task-prompt.ts';

const TITLE_CHARS = 80;

export interface SessionListing {
  agent: string;
  id: string;
  title: string;
  updatedAt: string;
  /** The path of the worktree in which the conversation ran, if that is another worktree. */
  worktree?: string;
  /** The branch of the conversation's work, if another branch is checked out in its worktree. */
  branch?: string;
  /** Set when it is only a copy of another agent's conversation. */
  imported?: true;
}

/** This project's conversations in these agents, newest first. An error in one agent does not hide the others. */
export async function listConversations(
  project: Project,
  agents: Agent[] = AGENTS,
  folders: ProjectFolders = projectFolders(project),
): Promise<Conversation[]> {
  const lists = await Promise.all(
    agents.map(async (agent) => {
      try {
        return (await (await agent.transcripts?.())?.list(project.host, folders)) ?? [];
      } catch (error) {
        project.host.warn(`Cannot list ${agent.name}'s conversations: ${errorMessage(error)}`);
        return [];
      }
    }),
  );
  return withoutUpkeep(project, lists.flat()).sort(
    (a, b) => b.updatedAt.getTime() - a.updatedAt.getTime() || b.id.localeCompare(a.id),
  );
}

/** Drops mixai's upkeep runs. The ledger finds retitled ones, and the prompt's mark finds those that it lacks. */
function withoutUpkeep(project: Project, conversations: Conversation[]): Conversation[] {
  const upkeep = new Set(readCalls(project).map(({ purpose, session }) => purpose !== USER_PURPOSE && session));
  return conversations.filter(({ id, title }) => !upkeep.has(id) && !isUpkeepPrompt(title));
}

export function titleOf(project: Project, conversation: Conversation): string {
  const opening = withoutTaskContext(conversation.title);
  const prompt = findHandoffPrompt(opening);
  const title = prompt ? `Handoff: ${/^# (.+)/m.exec(prompt.inside)?.[1] ?? prompt.id}` : opening;
  return clip(oneLine(scrub(project, stripControls(title))), TITLE_CHARS);
}

/** The first `limit` conversations. Those whose prompts share a first line get titles from the part that differs. */
async function withDistinctTitles(
  project: Project,
  conversations: Conversation[],
  limit?: number,
): Promise<Conversation[]> {
  const openingOf = ({ title }: Conversation): string => title.trimStart().slice(0, TITLE_CHARS).split('\n')[0] ?? '';
  const byOpening = groupBy(conversations, openingOf);
  const shown = conversations.slice(0, limit);
  for (const [index, conversation] of shown.entries()) {
    const { title } = conversation;
    const twins = (byOpening.get(openingOf(conversation)) ?? []).filter((other) => other.title !== title);
    if (twins.length === 0 || findHandoffPrompt(title)) continue;
    const { titleOf: titleAmong } = await import('./document/title.ts');
    const [own = '', ...others] = [conversation, ...twins].map((one) => withoutTaskContext(one.title));
    shown[index] = { ...conversation, title: titleAmong(scrub(project, own), others) };
  }
  return shown;
}

export async function listSessions(
  project: Project,
  { agent, limit }: { agent?: string; limit?: number } = {},
): Promise<{ sessions: SessionListing[]; total: number }> {
  const conversations = await listConversations(project, agent ? [requireAgent(agent)] : AGENTS);
  const locate = locator(project);
  const shown = await withDistinctTitles(project, conversations, limit);
  const sessions = shown.map((conversation) => {
    const { workplace, otherBranch } = locate(conversation);
    return {
      agent: conversation.agent,
      id: conversation.id,
      title: titleOf(project, conversation),
      updatedAt: conversation.updatedAt.toISOString(),
      worktree: workplace === project ? undefined : projectPath(project, workplace.root),
      branch: otherBranch,
      imported: conversation.isImport || undefined,
    };
  });
  return { sessions, total: conversations.length };
}

/** The places that were searched, for a message. Only agents that have run on this machine count, if any has. */
export async function searchedPlaces(project: Project, agents: Agent[] = AGENTS): Promise<string> {
  const used = agents.filter((agent) => mayHaveRun(project.host, agent));
  const stores = await Promise.all((used.length > 0 ? used : agents).map((agent) => agent.transcripts?.()));
  const lines = stores.flatMap((store) => store?.locations(project.host) ?? []).map((place) => `  ${place}`);
  return `Looked for ${project.root} in:\n${lines.join('\n')}`;
}
