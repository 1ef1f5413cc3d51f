import { type Agent, type Conversation, findAgent, type LaunchRequest, requireAgent } from '../agents/index.ts';
import { readHandoff, type StoredHandoff } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { projectFolders } from '../project/index.ts';
import { asUserError, errorMessage, UserError } from '../util/index.ts';
import type { Checkpoint } from './checkpoint.ts';
import { chooseConversation } from './choose.ts';
import { listConversations } from './conversations.ts';
import { pathForAgent } from './copies.ts';
import { type ExportOptions, exportConversation } from './export.ts';
import { chooseSurface, type LaunchPlan, planLaunch, type Surface } from './launch.ts';
import { describeLimit, limitOf } from './limits.ts';
import { withMemory } from './memory.ts';
import { Replay, type ReplaySize } from './native/replay.ts';
import { type NativeLaunch, type NativeOptions, resumeNatively } from './native/resume.ts';
import { handoffPrompts } from './prompt.ts';

export interface SwitchOptions extends Omit<ExportOptions, 'except' | 'listen'> {
  /** An agent's id. */
  to: string;
  /** A conversation of the target to go on in. */
  toSession?: string;
  /** Start a new conversation even if the work came from one of the target's. */
  startNew?: boolean;
  /** Give the target the conversation itself, as a new one of its own. */
  native?: boolean;
  surface?: Surface;
  extraArgs?: string[];
}

export interface PreparedSwitch extends Checkpoint {
  target: Agent;
  plan: LaunchPlan;
  /** The target's conversation that will be resumed or forked. */
  resumes?: string;
  /** Set when native resume was asked for. */
  native?: NativeOutcome;
  /** For a native launch: what it needs, and the same switch by checkpoint, in case the agent refuses it. */
  nativeLaunch?: NativeLaunch & { fallback: PreparedSwitch };
}

export type NativeOutcome = ({ resumed: true; session?: string } & ReplaySize) | { resumed: false; reason: string };

const MAX_CHAIN_LENGTH = 20;

/** Writes the checkpoint and works out how to start the target. Starts nothing. */
export async function prepareSwitch(project: Project, options: SwitchOptions): Promise<PreparedSwitch> {
  const target = requireAgent(options.to);
  const surface = chooseSurface(project, target, options.surface);
  const clash =
    (options.startNew && '--new') || (options.native && '--native') || (surface === 'desktop' && '--surface desktop');
  if (options.toSession && clash)
    throw new UserError(`--to-session cannot go with ${clash}.`, 'Leave one of them out.');
  const canResume = !target.cannot?.includes(options.fork ? 'fork' : 'resume');
  if (options.toSession && !canResume) {
    throw new UserError(
      `${target.name} cannot ${options.fork ? 'fork' : 'go on in'} one of its conversations with an opening prompt.`,
      'Leave out --to-session.',
    );
  }
  const named = options.toSession && (await conversationNamed(project, target, options.toSession));
  const replay = options.native ? new Replay(project.settings.handoff.nativeMaxTokens) : undefined;
  const checkpoint = await exportConversation(project, {
    ...options,
    except: target,
    listen: replay?.add.bind(replay),
  });
  const { result, handoff, workplace } = checkpoint;
  // Switching to the source's own agent is a way to get a fresh context, so only a fork resumes the source.
  const wantsFresh = options.startNew || (!options.fork && handoff.by === target.id);
  const mayReturn = canResume && !wantsFresh && surface === 'interactive';
  const resumes =
    named || (mayReturn ? (await conversationToReturnTo(project, target, handoff))?.conversation.id : undefined);
  const resume: LaunchRequest['resume'] = resumes ? { id: resumes, fork: options.fork === true } : undefined;
  const prompts = handoffPrompts(
    await withMemory(workplace, handoff, result.objective),
    pathForAgent(project, handoff, workplace),
  );
  const extraArgs = options.extraArgs ?? [];
  const plan = planLaunch(project, target, surface, prompts, { resume, extraArgs, cwd: workplace.root });
  const warning = result.endedBy === 'usage_limit' ? findAgent(result.from)?.limitWarning : undefined;
  if (warning) project.host.warn(warning);
  const limit = describeLimit(await limitOf(project, target), project.host.now());
  if (limit) project.host.warn(`${target.name} is ${limit}.`);
  const prepared = { ...checkpoint, target, plan, resumes };
  return replay ? tryNativeResume(project, prepared, { opening: prompts.opening, replay, extraArgs }) : prepared;
}

/** Converts the switch to a native resume. If that fails, it returns the switch as it was, with the reason. */
async function tryNativeResume(
  project: Project,
  prepared: PreparedSwitch,
  options: Omit<NativeOptions, 'target' | 'checkpoint'>,
): Promise<PreparedSwitch> {
  const { target, plan } = prepared;
  try {
    if (plan.surface === 'desktop') throw new Error('a link to its app can carry only a prompt');
    const launch = await resumeNatively(project, { ...options, target, checkpoint: prepared });
    const native = { resumed: true as const, session: launch.session, ...options.replay.size };
    const nativeLaunch = { ...launch, fallback: prepared };
    return { ...prepared, plan: launch.plan, resumes: undefined, native, nativeLaunch };
  } catch (error) {
    const reason = (asUserError(error)?.problem ?? errorMessage(error)).replace(/\.$/, '');
    project.host.warn(`${target.name} gets the checkpoint, not the conversation itself: ${reason}.`);
    return { ...prepared, native: { resumed: false, reason } };
  }
}

async function conversationNamed(project: Project, target: Agent, session: string): Promise<string> {
  const { id, cwd, isNotResumable } = await chooseConversation(project, { from: target.id, session });
  if (!isNotResumable && projectFolders(project).contains(cwd)) return id;
  throw new UserError(
    `mixai cannot open the conversation ${id} in ${target.name} with a prompt.`,
    'Leave out --to-session, or open it there and paste the handoff that "mixai export" writes.',
  );
}

/** The conversation in which an agent last had this work, if this machine still has it, and the handoff made from it. */
export async function conversationToReturnTo(
  project: Project,
  target: Agent,
  handoff: StoredHandoff,
  canResume = ({ isNotResumable }: Conversation): boolean => !isNotResumable && !target.cannot?.includes('resume'),
): Promise<{ conversation: Conversation; handoff: StoredHandoff } | undefined> {
  let link: StoredHandoff | undefined = handoff;
  for (let step = 0; link && step < MAX_CHAIN_LENGTH; step++) {
    const { by, session, parent }: StoredHandoff = link;
    if (by === target.id) {
      const conversations = await listConversations(project, [target]);
      const conversation = conversations.find((one) => one.id === session && canResume(one));
      return conversation && { conversation, handoff: link };
    }
    link = parent ? readHandoff(project, parent) : undefined;
    // A fork's source goes on by itself, and is not to be returned to.
    if (link?.isFork) break;
  }
  return undefined;
}
