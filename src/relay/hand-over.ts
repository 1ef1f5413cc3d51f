import { relative, resolve } from 'node:path';
import { type Ending, requireAgent } from '../agents/index.ts';
import {
  conversationToReturnTo,
  exportConversation,
  handoffPrompts,
  pathForAgent,
  withMemory,
} from '../handoff/index.ts';
import { handoffSections, readHandoff, type StoredHandoff } from '../memory/index.ts';
import { type Project, workplaceOf } from '../project/index.ts';
import { renderTemplate, toPosix, UserError } from '../util/index.ts';
import { whatIsNew } from './what-is-new.ts';

/** This request is passed between processes as JSON. */
export interface HandOverRequest {
  to: string;
  /** A stored handoff, in the worktree at `cwd`, or a conversation to checkpoint. */
  from:
    | { handoff: string; cwd: string }
    | {
        agent: string;
        session: string;
        /** The limit is given only when the transcript does not show it. */
        limit?: { message?: string; resetsAt?: string };
      };
}

export interface HandOver {
  handoff: string;
  path: string;
  cwd: string;
  /** The target's conversation to resume. */
  resume?: string;
  prompts: { whole: string; pointer: string };
}

async function handoffOf(
  project: Project,
  { from }: HandOverRequest,
): Promise<{ handoff: StoredHandoff; workplace: Project }> {
  if ('session' in from) {
    const { agent, session, limit } = from;
    const resetsAt = limit?.resetsAt ? new Date(limit.resetsAt) : undefined;
    const ending: Ending | undefined = limit && { endedBy: 'usage_limit', message: limit.message, resetsAt };
    return exportConversation(project, { from: agent, session, ending });
  }
  const handoff = readHandoff(project, from.handoff);
  if (!handoff) throw new UserError(`The handoff ${from.handoff} is gone.`, 'Run "mixai export" to make another.');
  return { handoff, workplace: workplaceOf(project, from.cwd) };
}

/** Checkpoints the work, and writes the prompt: the whole handoff, or for an agent that had the work, what is new. */
export async function handOver(project: Project, request: HandOverRequest): Promise<HandOver> {
  const target = requireAgent(request.to);
  const { handoff, workplace } = await handoffOf(project, request);
  const canResume = (await target.relay?.())?.canResume?.bind(undefined, project.host);
  const earlier = await conversationToReturnTo(project, target, handoff, canResume);
  const began = earlier && (earlier.conversation.startedIn ?? earlier.conversation.cwd);
  // An agent that was started in a subfolder goes on there.
  const cwd = began && workplaceOf(project, began).root === workplace.root ? began : workplace.root;
  const path = toPosix(relative(cwd, resolve(workplace.root, pathForAgent(project, handoff, workplace))));
  const base = { handoff: handoff.id, path: toPosix(relative(project.host.cwd, resolve(cwd, path))), cwd };
  if (!earlier) {
    const subject = handoffSections(handoff.body).objective;
    const { whole, pointer } = handoffPrompts(await withMemory(workplace, handoff, subject), path);
    return { ...base, prompts: { whole, pointer } };
  }
  const values = { id: handoff.id, path };
  const whole =
    earlier.handoff.id === handoff.id
      ? renderTemplate('relay-resume.md', values)
      : renderTemplate('relay-return.md', {
          ...values,
          news: whatIsNew(earlier.handoff.body, handoff.body, target.name),
        });
  const { pointer } = handoffPrompts(handoff, path);
  return { ...base, resume: earlier.conversation.id, prompts: { whole: whole.trim(), pointer } };
}
