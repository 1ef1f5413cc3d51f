import { statSync } from 'node:fs';
import { basename } from 'node:path';
import {
  type Agent,
  type Conversation,
  type ConversationEvent,
  changedAt,
  type Ending,
  type RelayLaunch,
  readGrowth,
  type UsageWindow,
} from '../agents/index.ts';
import { findHandoffPrompt } from '../handoff/index.ts';
import { type Project, projectFolders } from '../project/index.ts';
import { withoutWarnings } from '../util/index.ts';
import type { RunningAgent } from './processes.ts';

/** This many bytes are read again, because an ending can depend on the records before it. */
const OVERLAP_BYTES = 128 * 1024;
/** An agent that will retry sooner than this has hit only a temporary rate limit. */
const PASSING_MS = 2 * 60_000;
/** Listing conversations can be slow, so the pause between listings is this many times the duration of one. */
const REST_FACTOR = 200;
const MAX_REST_MS = 20_000;

/** The state of the relay's conversation. */
export interface ConversationState {
  session?: string;
  /** How its last turn since the start ended, unless another has begun. */
  ending?: Ending & { at: Date };
  /** True when the transcript lacks that ending. */
  isUnrecorded?: boolean;
  windows?: UsageWindow[];
}

export interface Limited {
  session: string;
  limit: NonNullable<ConversationState['ending']>;
  isUnrecorded?: boolean;
}

export interface Followed {
  agent: Agent;
  program: string;
  processes: RunningAgent;
  look?: RelayLaunch['look'];
  startedAt: Date;
  /** The conversation that the agent was told to open, and the handoff that it was given. */
  resumed?: string;
  handoff?: string;
}

/** Finds the conversation that is open in the relay's own agent, and reads its state. */
export class Follower {
  private state: ConversationState = {};
  /** The transcript as it was last read. */
  private seen = { key: '', size: 0 };
  /** Whether each conversation that has changed since the start is ours, as decided when it first changed. */
  private readonly verdicts = new Map<string, boolean>();
  private listing = { nextAt: 0, costMs: 0 };
  /** True until the agent has reported on itself. */
  private isByListing = true;
  /** When the transcript last grew, by `performance.now`. */
  grewAt = 0;

  constructor(
    private readonly project: Project,
    private readonly followed: Followed,
  ) {}

  async update(): Promise<ConversationState> {
    const report = this.followed.look?.(this.followed.processes);
    // A report that is missing for a moment must not make the relay follow another conversation.
    if (!report && this.isByListing) await this.byListing();
    if (report) {
      const { session, transcript, failure, windows } = report;
      this.isByListing = false;
      this.turnTo(session);
      if (failure !== undefined) this.state = { session, ending: failure || undefined, isUnrecorded: true };
      else if (session && transcript) await this.readGrown(session, transcript);
      else if (session) await this.byListing(session);
      if (windows?.length) this.state.windows = windows;
    }
    return this.state;
  }

  /** Whether any conversation so far was skipped, though it may have been ours. */
  async wasInDoubt(): Promise<boolean> {
    if (this.isByListing) {
      this.listing.nextAt = 0;
      await this.byListing().catch(() => {});
    }
    return this.isByListing && [...this.verdicts.values()].includes(false);
  }

  /** The usage limit that has stopped the work. One that the agent is about to retry has not. */
  limit(): ConversationState['ending'] {
    const { ending } = this.state;
    if (ending?.endedBy !== 'usage_limit') return undefined;
    const { at, retryAt } = ending;
    return !retryAt || retryAt.getTime() - at.getTime() > PASSING_MS ? ending : undefined;
  }

  private turnTo(session: string | undefined): void {
    if (session === this.state.session) return;
    this.state = { session };
    this.seen = { key: '', size: 0 };
  }

  private take(steps: ConversationEvent[]): void {
    // A slow command's result can come after the end of its turn, so only a message begins a new turn.
    const last = steps.findLast(({ kind }) => kind === 'stop' || kind === 'user' || kind === 'assistant');
    if (!last) return;
    const at = last.at ? new Date(last.at) : this.project.host.now();
    this.state.ending = last.kind === 'stop' && at >= this.followed.startedAt ? { ...last, at } : undefined;
  }

  /** False when the agent's transcripts cannot be read in parts. */
  private async readGrown(session: string, transcript: string): Promise<boolean> {
    const hooks = await this.followed.agent.hooks?.();
    if (!hooks?.follow || !transcript.endsWith('.jsonl')) return false;
    const size = statSync(transcript, { throwIfNoEntry: false })?.size ?? 0;
    const isSame = this.seen.key === transcript;
    if (isSame && size === this.seen.size) return true;
    const from = Math.max(0, Math.min(isSame ? this.seen.size : size - 8 * OVERLAP_BYTES, size) - OVERLAP_BYTES);
    const growth = await readGrowth(this.quietHost, hooks, { session, transcript }, from);
    this.seen = { key: transcript, size };
    this.grewAt = performance.now();
    this.take(growth?.steps ?? []);
    if (growth?.usedPercent !== undefined) this.state.windows = [{ usedPercent: growth.usedPercent }];
    return true;
  }

  /** A warning would be drawn over the agent. */
  private get quietHost(): Project['host'] {
    return withoutWarnings(this.project.host);
  }

  /** The fallback that needs only `transcripts`. `session` is the conversation, if the agent has named it. */
  private async byListing(session?: string): Promise<void> {
    if (performance.now() < this.listing.nextAt) return;
    const before = process.cpuUsage();
    const { agent, startedAt } = this.followed;
    const transcripts = await agent.transcripts?.();
    const skips = (path: string): boolean => changedAt(path) < startedAt.getTime();
    const all = (await transcripts?.list(this.quietHost, { ...projectFolders(this.project), skips })) ?? [];
    const own = all
      .filter(({ updatedAt }) => updatedAt >= startedAt)
      .sort((a, b) => b.updatedAt.getTime() - a.updatedAt.getTime())
      .find((conversation) => (session ? conversation.id === session : this.isOurs(conversation)));
    if (own) {
      this.turnTo(own.id);
      const key = `${own.updatedAt.getTime()} ${changedAt(own.path)} ${changedAt(`${own.path}-wal`)}`;
      if (!(await this.readGrown(own.id, own.path)) && key !== this.seen.key) {
        const steps: ConversationEvent[] = [];
        await transcripts?.read(this.quietHost, own, (step) => {
          if (step.kind === 'stop' || step.kind === 'user' || step.kind === 'assistant') steps[0] = step;
        });
        this.seen = { key, size: 0 };
        this.take(steps);
      }
    }
    const { user, system } = process.cpuUsage(before);
    const costMs = (user + system) / 1000;
    // This uses the lower of the last two costs, since one listing may have included loading code.
    const restMs = Math.min(REST_FACTOR * Math.min(costMs, this.listing.costMs), MAX_REST_MS);
    this.listing = { costMs, nextAt: performance.now() + restMs };
  }

  private isOurs({ id, title }: Conversation): boolean {
    const { agent, program, processes, resumed, handoff } = this.followed;
    if (!this.verdicts.has(id)) {
      const isNamed = id === resumed || (handoff !== undefined && findHandoffPrompt(title)?.id === handoff);
      const isOurs =
        isNamed || !processes.runsElsewhere([basename(program), ...agent.commands], projectFolders(this.project));
      this.verdicts.set(id, isOurs);
    }
    return this.verdicts.get(id) === true;
  }
}
