import { existsSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { type Conversation, type ConversationEvent, type Ending, requireAgent } from '../agents/index.ts';
import type { Project } from '../project/index.ts';
import { workplaceOf } from '../project/index.ts';
import { asUserError, errorMessage, isInside, UserError } from '../util/index.ts';
import { type Checkpoint, type CheckpointOptions, createCheckpoint } from './checkpoint.ts';
import { type ConversationChoice, chooseConversation, NoConversationError, OtherWorkError } from './choose.ts';
import type { WorkSource } from './gather.ts';
import { keptFallback } from './kept.ts';
import { locator } from './locate.ts';
import { rollingFallback } from './rolling/fallback.ts';
import { readRolling } from './rolling/journal.ts';

export interface ExportOptions extends ConversationChoice, CheckpointOptions {
  /** Work that is kept elsewhere, to take instead of a conversation. */
  source?: WorkSource;
  /** How the last turn ended, where the transcript does not say. */
  ending?: Ending;
  /** Asks whether to take another branch's or worktree's conversation, when there is no other. */
  confirm?(question: string): Promise<boolean>;
}

/** The `by` of a checkpoint that comes from no agent. */
const BY_USER = 'user';

/** Checkpoints a conversation: the one asked for, or else the latest of this branch and worktree. */
export async function exportConversation(project: Project, options: ExportOptions = {}): Promise<Checkpoint> {
  const source = options.source ?? (await findSource(project, options));
  if (source.branch) {
    project.host.warn(
      `That work is on the branch ${source.branch}, so the handoff is that branch's and has no uncommitted changes. To go on with it, first run: git switch ${source.branch}`,
    );
  }
  const { ending } = options;
  const { read } = source;
  if (ending) source.read = (emit): Promise<void> => read(emit).then(() => emit({ kind: 'stop', ...ending }));
  return createCheckpoint(project, source, options);
}

async function findSource(project: Project, options: ExportOptions): Promise<WorkSource> {
  const { host } = project;
  const troubles: string[] = [];
  const warn = (message: string): void => {
    troubles.push(message);
    host.warn(message);
  };
  try {
    const conversation = await chooseConversation({ ...project, host: { ...host, warn } }, options);
    return (await rollingFallback(project, options, conversation)) ?? conversationSource(project, conversation);
  } catch (error) {
    if (!(error instanceof NoConversationError)) throw error;
    const isOtherWork = error instanceof OtherWorkError;
    const copy = (await rollingFallback(project, options)) ?? keptFallback(project, options);
    if (copy) return copy;
    if (isOtherWork && (await options.confirm?.(`${error.problem} Hand that one over?`)))
      return conversationSource(project, error.conversation);
    const agent = options.from ? requireAgent(options.from) : undefined;
    const hasWords = Boolean(options.note?.trim() || options.objective?.trim());
    if (isOtherWork && !hasWords) throw error;
    if (isOtherWork) host.warn(error.message);
    const unread =
      (isOtherWork && 'No conversation was found for this branch.') ||
      (troubles.length > 0 && `No conversation could be read. ${troubles[0]}`) ||
      agent?.unreadable ||
      (hasWords && 'No conversation was found for this project.');
    // An id that matches nothing in a readable store is the user's mistake, so the export fails.
    if (options.session && troubles.length === 0) throw error;
    if (!unread)
      throw new UserError(error.problem, `${error.nextStep} To hand over without one, say what is next with --note.`);
    host.warn(
      `${troubles.length > 0 && !isOtherWork ? 'No conversation could be read.' : unread} The handoff is made from git state, memory and --note.`,
    );
    return {
      by: agent?.id ?? BY_USER,
      name: agent?.name ?? 'The user',
      cwd: project.root,
      unread,
      read: async () => {},
    };
  }
}

/** An edit in a folder that has been renamed since, with the path that its file has now. */
function inRenamedFolder(project: Project, oldRoot: string, event: ConversationEvent): ConversationEvent {
  if (event.kind !== 'edit' || !isAbsolute(event.path) || !isInside(oldRoot, event.path)) return event;
  const path = join(project.root, relative(oldRoot, event.path));
  return existsSync(path) ? { ...event, path } : event;
}

function conversationSource(project: Project, conversation: Conversation & Pick<WorkSource, 'neighbours'>): WorkSource {
  const { host } = project;
  const agent = requireAgent(conversation.agent);
  const { id: session, startedIn = conversation.cwd } = conversation;
  const { workplace, otherBranch: branch } = locator(project)(conversation);
  const cwd = workplaceOf(project, startedIn).root === workplace.root ? startedIn : conversation.cwd;
  const isRenamed = !isInside(project.root, startedIn) && !existsSync(startedIn);
  const { inherited } = readRolling(project, { agent: agent.id, session });
  const { neighbours } = conversation;
  const source: WorkSource = { by: agent.id, name: agent.name, session, cwd, branch, neighbours, inherited, read };

  async function read(emit: Parameters<WorkSource['read']>[0]): Promise<void> {
    let events = 0;
    let isEmitting = false;
    try {
      await (await agent.transcripts?.())?.read(host, conversation, (event) => {
        isEmitting = true;
        emit(isRenamed ? inRenamedFolder(project, startedIn, event) : event);
        isEmitting = false;
        events++;
      });
    } catch (error) {
      // Our own errors, such as a full disk, are thrown. With a locked or damaged transcript, the part read is kept.
      if (isEmitting || error instanceof TypeError) throw error;
      const cause = (asUserError(error)?.problem ?? errorMessage(error)).replace(/\.?$/, '.');
      if (events === 0) source.unread = `${agent.name}'s conversation could not be read: ${cause}`;
      host.warn(
        source.unread
          ? `${source.unread} The handoff is made from git state, memory and --note.`
          : `Could not read all of ${conversation.path}: ${cause} The handoff has the part before that.`,
      );
    }
  }
  return source;
}
