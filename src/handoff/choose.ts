import { AGENTS, type Agent, type Conversation, requireAgent } from '../agents/index.ts';
import { matchById } from '../memory/index.ts';
import { type Project, projectFolders, projectPath } from '../project/index.ts';
import { stripControls, UserError, withoutWarnings } from '../util/index.ts';
import { listConversations, searchedPlaces, titleOf } from './conversations.ts';
import { locator } from './locate.ts';
import { hasRealWork } from './real-work.ts';

/** A shorter part of an id could fit a conversation of any other project by chance. */
const MIN_FOREIGN_ID_CHARS = 8;

export interface ConversationChoice {
  /** An agent's id. */
  from?: string;
  /** A conversation's id, or a unique start or end of it. */
  session?: string;
  /** The agent that receives the work. Its conversations are candidates only when the user names it. */
  except?: Agent;
}

export class NoConversationError extends UserError {}

/** The project has conversations, but none of this branch and worktree. `conversation` is the latest of the others. */
export class OtherWorkError extends NoConversationError {
  constructor(
    problem: string,
    readonly conversation: Conversation,
  ) {
    super(problem, `To hand that one over, add --session ${stripControls(conversation.id)}.`);
  }
}

/** The conversation that was asked for, or else the latest of this branch and worktree, with the others' titles. */
export async function chooseConversation(
  project: Project,
  { from, session, except }: ConversationChoice,
): Promise<Conversation & { neighbours: string[] }> {
  const agents = from ? [requireAgent(from)] : AGENTS.filter((agent) => session || agent !== except);
  const conversations = await listConversations(project, agents);
  const chosen = session
    ? (selectById(conversations, session) ?? (await findAnywhere(project, agents, session)))
    : await latestHere(project, conversations);
  const where = agents.length === 1 ? `${agents[0]?.name} ` : '';
  const latest = session ? undefined : (conversations.find(({ isImport }) => !isImport) ?? conversations[0]);
  if (chosen) {
    if (latest && latest !== chosen)
      project.host.warn(
        `Passed over a later conversation, ${describeOther(project, latest)}. To take it, add --session ${latest.id}.`,
      );
    return { ...chosen, neighbours: conversations.filter(({ id }) => id !== chosen.id).map(({ title }) => title) };
  }
  if (latest) {
    const problem = `No ${where}conversation has worked on this branch and worktree.`;
    throw new OtherWorkError(`${problem} The latest is ${describeOther(project, latest)}.`, latest);
  }
  const what = session
    ? `No ${where}conversation of this project has the id "${session}".`
    : `No ${where}conversation was found for this project.`;
  const ownCount = except && !from && !session ? (await listConversations(project, [except])).length : 0;
  const nextStep =
    ownCount > 0
      ? `${except?.name} itself has some: add --from ${except?.id} to start from one of those.`
      : session
        ? 'Run "mixai sessions" for the list.'
        : 'Run mixai in the folder where you started the agent, or pass that folder to --cwd.';
  throw new NoConversationError(`${what} ${await searchedPlaces(project, agents)}`, nextStep);
}

/**
 * The first of these that is this branch's and this worktree's work, or else that of a worktree inside this one.
 * Small talk is taken only where there is no real work.
 */
export async function latestHere(project: Project, conversations: Conversation[]): Promise<Conversation | undefined> {
  const locate = locator(project);
  let smallTalk: Conversation | undefined;
  for (const wanted of ['here', 'below']) {
    for (const conversation of conversations) {
      const { reach, otherBranch } = locate(conversation);
      if (reach !== wanted || otherBranch || conversation.isImport) continue;
      if (conversations.length === 1 || (await hasRealWork(project, conversation))) return conversation;
      smallTalk ??= conversation;
    }
  }
  return smallTalk;
}

function describeOther(project: Project, conversation: Conversation): string {
  const { workplace, reach, otherBranch } = locator(project)(conversation);
  const facts = [
    conversation.isImport && 'imported from another agent',
    otherBranch && `on the branch ${otherBranch}`,
    workplace !== project && `in the worktree ${projectPath(project, workplace.root)}`,
  ].filter(Boolean);
  const usual = reach === 'here' ? 'with no work in it' : `in ${projectPath(project, conversation.cwd)}`;
  const where = facts.join(', ') || usual;
  return `"${titleOf(project, conversation)}" (${requireAgent(conversation.agent).name}, ${where})`;
}

/** A conversation that began in a parent folder, or before this folder was renamed, is filed under another path. */
async function findAnywhere(project: Project, agents: Agent[], selector: string): Promise<Conversation | undefined> {
  const wants = (id: string): boolean =>
    id === selector || (selector.trim().length >= MIN_FOREIGN_ID_CHARS && matchById([id], selector, String).length > 0);
  const folders = projectFolders(project);
  // Damaged files of other projects should cause no warnings here.
  const quiet = { ...project, host: withoutWarnings(project.host) };
  const everywhere = await listConversations(quiet, agents, { roots: folders.roots, contains: () => true, wants });
  const wanted = everywhere.filter(({ id }) => wants(id));
  const found = selectById(wanted, selector);
  if (found && !folders.contains(found.cwd))
    project.host.warn(`That conversation ran in ${found.cwd}, which is not a folder of this project.`);
  return found;
}

function selectById(conversations: Conversation[], selector: string): Conversation | undefined {
  const matches = matchById(conversations, selector, ({ id }) => id);
  // A worktree or a second store can hold a copy of one conversation, and the newest comes first.
  if (matches.every(({ id }) => id === matches[0]?.id)) return matches[0];
  const choices = matches.slice(0, 5).map(({ agent, id }) => `${id} (${agent})`);
  throw new UserError(
    `"${selector}" fits ${matches.length} conversations.`,
    `Give more of the id: ${choices.join(', ')}.`,
  );
}
