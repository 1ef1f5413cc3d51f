import { mkdirSync } from 'node:fs';
import { buildBrief, taskPrompt } from '../handoff/index.ts';
import { totalUsage, USER_PURPOSE, type UsageTotal } from '../ledger/index.ts';
import type { Project } from '../project/index.ts';
import { redact, withoutPrivate } from '../secrets/index.ts';
import { errorMessage, UserError } from '../util/index.ts';
import { type Attempt, attemptRun } from './attempt.ts';
import { type Candidate, Candidates, type PassedOver } from './candidates.ts';
import { CarryOver } from './carry-over.ts';
import type { Outcome } from './outcome.ts';
import { Progress } from './progress.ts';

export interface RunRequest {
  prompt: string;
  /** Let the agent edit files and run commands. */
  write: boolean;
  /** An agent's id. No other is tried. */
  provider?: string;
  /** Only the first agent that is tried gets the model, since another agent would not know the name. */
  model?: string;
  /** Each agent gets this long. */
  timeoutSeconds?: number;
  /**
   * For the ledger. `run` is the user's own task, and gets the brief. Anything else, such as `sync`, is upkeep:
   * its conversation is never listed or handed off.
   */
  purpose: string;
  /** Receives each line of progress to show to a person. */
  onProgress?(line: string): void;
}

export interface AttemptReport {
  agent: string;
  outcome: Outcome;
  message?: string;
  resetsAt?: string;
  session?: string;
  models: string[];
  usage: UsageTotal;
}

export interface RunResult {
  /** The last agent that was tried. */
  agent: string;
  outcome: Outcome;
  /** The answer; empty unless the outcome is `completed`. */
  text: string;
  attempts: AttemptReport[];
  passedOver: PassedOver[];
  /** Tool calls that the agent refused for want of permission. */
  denied: string[];
  /** The last checkpoint that the run wrote. */
  handoff?: string;
  usage: UsageTotal;
}

// The start of a task says what it is about. The rest may be a pasted log.
const OBJECTIVE_CHARS = 2000;
const FINAL_OUTCOMES: Outcome[] = ['completed', 'error', 'interrupted'];
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Has the best ready agent do a task, and the next one if it cannot go on. The only place where mixai starts a model.
 * A failed run is a result. It throws a `UserError` only when no agent was started.
 */
export async function runWithAgent(project: Project, given: RunRequest): Promise<RunResult> {
  const request = { ...given, prompt: withoutPrivate(given.prompt) };
  if (!request.prompt.trim())
    throw new UserError('The task is empty.', 'Say what to do, as in: mixai run "Explain src/cart.js"');
  const candidates = await Candidates.open(project, request.write, request.provider);
  const controller = new AbortController();
  const interrupt = (): void => controller.abort();
  for (const signal of ENDING_SIGNALS) process.on(signal, interrupt);
  try {
    return await tryInTurn(project, request, candidates, controller.signal);
  } finally {
    for (const signal of ENDING_SIGNALS) process.off(signal, interrupt);
  }
}

async function tryInTurn(
  project: Project,
  request: RunRequest,
  candidates: Candidates,
  interruption: AbortSignal,
): Promise<RunResult> {
  const { write, purpose, timeoutSeconds = project.settings.routing.timeoutSeconds } = request;
  const isUpkeep = purpose !== USER_PURPOSE;
  const [first, brief] = await Promise.all([
    candidates.next(),
    isUpkeep
      ? undefined
      : buildBrief(project, { objective: request.prompt.slice(0, OBJECTIVE_CHARS), showObjective: false }),
  ]);
  if (first) openLedger(project);
  const terms = { write, purpose, timeoutSeconds, interruption };
  const progress = new Progress(project, request.onProgress);
  const carried = new CarryOver(project, write && !isUpkeep);
  const attempts: (Attempt & { agent: string })[] = [];

  let upcoming: Promise<Candidate | undefined> | undefined;
  for (let candidate = first; candidate; candidate = await (upcoming ?? candidates.next())) {
    upcoming = undefined;
    const { agent } = candidate;
    const model = (attempts.length === 0 && request.model) || candidate.model;
    const parts = { task: request.prompt, handoff: carried.handoff?.prompt, context: [carried.progress, brief?.text] };
    const prompt = redact(taskPrompt({ ...parts, write, isUpkeep }));
    progress.started(agent, write, model);
    const attempt = await attemptRun(project, candidate, {
      ...terms,
      prompt,
      model,
      hasSuccessor: candidates.hasMore,
      onEvent: (event) => progress.onAgentEvent(event),
    }).catch((error: unknown) => {
      if (!(error instanceof UserError) || request.provider) throw error;
      candidates.passOver(agent, error.problem);
      progress.say(error.message);
    });
    if (!attempt) continue;
    attempts.push({ ...attempt, agent: agent.id });
    progress.stopped(agent, attempt);
    if (FINAL_OUTCOMES.includes(attempt.outcome)) break;
    // The next agent is asked about its login while the checkpoint is written.
    upcoming = candidates.next();
    const [, checkpoint] = await Promise.all([upcoming, carried.takeFrom(agent, attempt, prompt)]);
    if (checkpoint) progress.say(`Its work is saved in ${checkpoint}`);
  }

  const last = attempts.at(-1);
  if (!last) throw candidates.noneReady();
  return {
    agent: last.agent,
    outcome: last.outcome,
    text: last.outcome === 'completed' ? last.text : '',
    attempts: attempts.map(reportOf),
    passedOver: candidates.passedOver,
    denied: (last.denied ?? []).map(redact),
    handoff: carried.handoff?.path,
    usage: totalUsage(attempts.map(({ usage }) => usage)),
  };
}

/** A journal never starts a store, but a model call has to be on record. Only what git ignores is written. */
function openLedger({ host, store }: Project): void {
  try {
    mkdirSync(store, { recursive: true });
  } catch (error) {
    host.warn(`This call will not be in the ledger: ${errorMessage(error)}`);
  }
}

function reportOf({ agent, outcome, message, resetsAt, session, usage }: Attempt & { agent: string }): AttemptReport {
  const models = usage?.flatMap(({ model }) => model ?? []) ?? [];
  return { agent, outcome, message, resetsAt: resetsAt?.toISOString(), session, models, usage: totalUsage([usage]) };
}
