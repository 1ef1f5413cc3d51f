import type { Agent, ConversationEvent, EndedBy } from '../agents/index.ts';
import { createCheckpoint, handoffPrompts, pathForAgent, type WorkSource } from '../handoff/index.ts';
import type { Project } from '../project/index.ts';
import { redact } from '../secrets/index.ts';
import { clip, errorMessage, oneLine, renderTemplate } from '../util/index.ts';
import type { Attempt, Step } from './attempt.ts';

const RECALLED_STEPS = 40;
const STEP_CHARS = { text: 800, tool: 200 };

/** What passes from an agent that had to stop to the next one. */
export class CarryOver {
  /** The latest checkpoint of this run. */
  handoff?: { path: string; prompt: string };
  private recalled: string[] = [];

  constructor(
    private readonly project: Project,
    /** A read-only run changes no tracked file, and upkeep is never handed off, so they put progress in the prompt. */
    private readonly mayCheckpoint: boolean,
  ) {}

  /** What was done that no checkpoint holds. */
  get progress(): string {
    const steps = this.recalled.slice(-RECALLED_STEPS).join('\n');
    return steps && renderTemplate('run-progress.md', { steps }).trim();
  }

  /** Returns the path of the checkpoint, if it wrote one. */
  async takeFrom(agent: Agent, attempt: Attempt, prompt: string): Promise<string | undefined> {
    if (attempt.steps.length === 0) return undefined;
    if (this.mayCheckpoint) {
      try {
        const { handoff } = await createCheckpoint(this.project, this.sourceOf(agent, attempt, prompt));
        this.handoff = {
          path: handoff.path,
          prompt: handoffPrompts(handoff, pathForAgent(this.project, handoff)).whole,
        };
        return handoff.path;
      } catch (error) {
        this.project.host.warn(`No checkpoint could be written: ${errorMessage(error)}`);
      }
    }
    for (const step of attempt.steps) {
      // The line is redacted before it is cut, because part of a secret would not be recognised.
      const line = redact(step.kind === 'text' ? `said: ${step.text}` : `used ${step.name}: ${step.input}`);
      this.recalled.push(`- ${agent.name} ${clip(oneLine(line), STEP_CHARS[step.kind])}`);
    }
    return undefined;
  }

  private sourceOf(agent: Agent, attempt: Attempt, prompt: string): WorkSource {
    const { conversation, session, steps, outcome, message, resetsAt } = attempt;
    const endedBy: EndedBy = outcome === 'usage_limit' ? outcome : outcome === 'timeout' ? 'interrupted' : 'error';
    const read: WorkSource['read'] = async (emit) => {
      if (conversation) await (await agent.transcripts?.())?.read(this.project.host, conversation, emit);
      else for (const event of [{ kind: 'user', text: prompt } as const, ...steps.map(asEvent)]) emit(event);
      // An agent that was killed, and some that hit a limit, do not record that in their transcript.
      emit({ kind: 'stop', endedBy, message, resetsAt });
    };
    return { by: agent.id, name: agent.name, session, cwd: this.project.root, read };
  }
}

function asEvent(step: Step): ConversationEvent {
  return step.kind === 'text' ? { kind: 'assistant', text: step.text } : { ...step, output: '' };
}
