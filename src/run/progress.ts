import type { Agent, HeadlessEvent } from '../agents/index.ts';
import type { Project } from '../project/index.ts';
import { scrub } from '../secrets/index.ts';
import { clip, clockTime, oneLine, stripControls } from '../util/index.ts';
import type { Outcome, Stop } from './outcome.ts';

const LINE_CHARS = 100;

const ENDINGS: Record<Outcome, string> = {
  completed: 'finished',
  usage_limit: 'hit its usage limit',
  overloaded: 'is overloaded',
  signed_out: 'is not signed in',
  unavailable: 'is unavailable',
  timeout: 'timed out',
  interrupted: 'was interrupted',
  error: 'failed',
};

/** Tells a person what a run is doing, a line at a time. */
export class Progress {
  /** A message is held back until more follows, because the last one is the answer. */
  private lastText?: string;
  private lastRetry?: string;

  constructor(
    private readonly project: Project,
    readonly say: (line: string) => void = () => {},
  ) {}

  started(agent: Agent, write: boolean, model?: string): void {
    this.lastText = undefined;
    this.say(`Running ${agent.name} (${[model, write ? 'may write' : 'read-only'].filter(Boolean).join(', ')})…`);
  }

  onAgentEvent(event: HeadlessEvent): void {
    if (event.kind === 'session') return;
    if (this.lastText) this.detail(this.lastText);
    this.lastText = event.kind === 'text' ? event.text : undefined;
    if (event.kind === 'tool') this.detail(`${event.name} ${event.input}`);
    const retry = event.kind === 'retry' ? event.failure.message : undefined;
    if (retry !== undefined && retry !== this.lastRetry) this.detail(`Retrying: ${retry}`);
    this.lastRetry = retry;
  }

  stopped(agent: Agent, { outcome, message, resetsAt }: Stop): void {
    if (outcome === 'completed') return;
    const until = resetsAt ? `, until ${clockTime(resetsAt.toISOString(), this.project.host.now())}` : '';
    this.say(`${agent.name} ${ENDINGS[outcome]}${until}.${message ? `\n  ${message}` : ''}`);
  }

  private detail(text: string): void {
    this.say(`  ${clip(oneLine(scrub(this.project, stripControls(text))), LINE_CHARS)}`);
  }
}
