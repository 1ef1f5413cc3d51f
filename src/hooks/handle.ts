import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ConversationEvent, HookEvent, HookReply } from '../agents/index.ts';
import {
  appendEntries,
  type ConversationKey,
  identityEntry,
  isForgotten,
  isNoise,
  isUpkeepPrompt,
  stepInShort,
} from '../handoff/index.ts';
import { USER_PURPOSE } from '../ledger/index.ts';
import { hasMemory, isProjectFolder, localPath, type Project } from '../project/index.ts';
import { unique } from '../util/index.ts';
import { filesEdited, filesLookedAt, filesWrittenByShell } from './files.ts';
import { ConversationNotes } from './notes.ts';
import { owningProject } from './owner.ts';

/** Hooks that were registered for the user fire in any folder. Memory starts only in a checkout. */
function hasRoomToWrite(project: Project): boolean {
  if (hasMemory(project)) return true;
  if (!project.repository || !isProjectFolder(project)) return false;
  localPath(project, '');
  return true;
}

/** A key that is the same for one event on any channel, though the channels format its payload differently. */
function describeEvent({ agent, session, hook, source }: HookEvent, steps: ConversationEvent[]): string {
  const gist = steps.map((step) => (step.kind === 'command' ? step.command : { ...step, at: undefined }));
  return JSON.stringify([agent.id, session, hook.name, source === 'compact', hook.kind === 'session-start' || gist]);
}

function withHookSettings(project: Project, changed: Partial<Project['settings']['hooks']>): Project {
  return { ...project, settings: { ...project.settings, hooks: { ...project.settings.hooks, ...changed } } };
}

/** The project, with whatever the hooks must not do for this conversation turned off. */
function forConversation(owner: Project, key: ConversationKey): Project {
  const project = isForgotten(owner, key) ? withHookSettings(owner, { checkpoint: false, capture: false }) : owner;
  // `mixai run` briefs its agent and keeps its checkpoint itself, so only capture is left to do.
  return owner.host.env.MIXAI_RUN
    ? withHookSettings(project, { restore: false, recall: false, checkpoint: false, warnOfLimits: false })
    : project;
}

/** Handles the most common event, so it only appends, unless a command has just succeeded. */
async function noteWork(project: Project, key: ConversationKey, steps: ConversationEvent[]): Promise<void> {
  const { checkpoint, capture } = project.settings.hooks;
  if (!checkpoint) return;
  appendEntries(project, key, [{ ...identityEntry(project, key), steps }]);
  if (capture && steps.some((step) => step.kind === 'command' && step.failed === false))
    await (await import('./capture/fixes.ts')).captureFix(project, key);
}

/** What memory says of a file, the first time that a conversation edits it, and who else is changing it. */
async function recallForEdits(
  project: Project,
  edited: string[],
  notes: ConversationNotes,
): Promise<string | undefined> {
  if (!project.settings.hooks.recall || edited.length === 0) return undefined;
  const hasWorktrees = project.repository && existsSync(join(project.repository.commonDir, 'worktrees'));
  const notice = hasWorktrees
    ? (await import('./worktrees.ts')).noticeOfOtherWorktrees(project, edited, notes)
    : undefined;
  const paths = edited.filter((path) => !notes.given.has(`edit ${path}`));
  if (paths.length === 0) return notice;
  notes.add({ told: paths.map((path) => `edit ${path}`) });
  const impact = await (await import('./impact.ts')).impactOfEdits(project, paths);
  return [notice, impact].filter(Boolean).join('\n\n') || undefined;
}

/** Does all that one event of a conversation calls for. It takes no lock, and writes only under `local/`. */
export async function handleHook(opened: Project, event: HookEvent): Promise<HookReply> {
  const { host } = opened;
  const purpose = host.env.MIXAI_RUN;
  if (purpose && purpose !== USER_PURPOSE) return {};
  const key = { agent: event.agent.id, session: event.session };
  const owner = owningProject(opened, key);
  const project = forConversation(owner, key);
  const at = host.now().toISOString();
  const steps = event.steps.filter((step) => !isNoise(step)).map((step) => ({ ...stepInShort(step), at }));
  // An agent that `mixai run` started is held to the rules too.
  const tellsRules = owner.settings.hooks.recall && event.hook.kind === 'tool' && event.hook.takesContext;
  const read = tellsRules && hasMemory(project) ? filesLookedAt(project, event.steps.filter(isNoise)) : [];
  if ((event.hook.kind === 'tool' && steps.length + read.length === 0) || !hasRoomToWrite(project)) return {};

  const notes = new ConversationNotes(project, key);
  if (steps.some((step) => step.kind === 'user' && isUpkeepPrompt(step.text))) notes.add({ isUpkeep: true });
  if (notes.isUpkeep) return {};
  const tellRules = async (edited: string[]): Promise<string | undefined> =>
    tellsRules && read.length + edited.length > 0
      ? (await import('./rules.ts')).rulesNotice(project, notes, { read, edited })
      : undefined;
  if (event.hook.kind === 'tool' && steps.length === 0) return { context: await tellRules([]) };
  if (event.agent.sentHook && (await import('./claims.ts')).isEcho(project, describeEvent(event, steps), event.channel))
    return {};
  if (event.hook.kind === 'tool') {
    await noteWork(project, key, steps);
    const edited = event.hook.takesContext ? filesEdited(project, steps) : [];
    const written = tellsRules && hasMemory(project) ? filesWrittenByShell(project, event.steps) : [];
    const notices = [await tellRules(unique([...edited, ...written])), await recallForEdits(project, edited, notes)];
    return { context: notices.filter(Boolean).join('\n\n') || undefined };
  }
  const { handleTurn } = await import('./turn.ts');
  return handleTurn(project, { ...event, steps }, notes);
}
