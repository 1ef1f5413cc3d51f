import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  type Conversation,
  failureReason,
  type HeadlessEvent,
  type HeadlessResult,
  type HeadlessRun,
  parseObject,
} from '../agents/index.ts';
import { currentBranch } from '../git/index.ts';
import { runBriefly } from '../handoff/index.ts';
import { type ModelCall, recordCall } from '../ledger/index.ts';
import type { Project } from '../project/index.ts';
import { redact, withoutPrivateDeep } from '../secrets/index.ts';
import { clip, oneLine, stripControls } from '../util/index.ts';
import { type Exit, runAgentProcess } from './agent-process.ts';
import type { Candidate } from './candidates.ts';
import type { Stop } from './outcome.ts';
import { consultTranscript } from './transcript.ts';
import { type RunLimits, Watchdog } from './watchdog.ts';

export type Step = Extract<HeadlessEvent, { kind: 'text' | 'tool' }>;

export interface AttemptRequest extends RunLimits {
  prompt: string;
  write: boolean;
  model?: string;
  purpose: string;
  onEvent(event: HeadlessEvent): void;
}

export interface Attempt extends Stop, Pick<HeadlessResult, 'usage' | 'denied'> {
  text: string;
  session?: string;
  conversation?: Conversation;
  /** What the agent said and did, as its output shows. */
  steps: Step[];
}

const MESSAGE_CHARS = 500;
const POLL_MS = 1000;
const ASK_TIMEOUT_MS = 20_000;

/** Gives the task to one agent, and records the call. A `UserError` means that it was not started. */
export async function attemptRun(project: Project, candidate: Candidate, request: AttemptRequest): Promise<Attempt> {
  const { host, root: cwd } = project;
  const { prompt, write, model } = request;
  const { headless, path: program } = candidate;
  const folder = mkdtempSync(join(tmpdir(), 'mixai-run-'));
  try {
    const ask = (args: string[], path = program): ReturnType<typeof runBriefly> =>
      runBriefly(host, path, args, { cwd, timeoutMs: ASK_TIMEOUT_MS });
    const sessionId = randomUUID();
    const run = await headless.prepare({ host, program, cwd, prompt, write, model, sessionId, folder, ask });
    for (const [name, content] of Object.entries(run.files ?? {})) writeFileSync(join(folder, name), content);
    if (request.interruption.aborted) return { outcome: 'interrupted', text: '', usage: [], steps: [] };
    return await watchRun(project, candidate, run, request);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function watchRun(
  project: Project,
  { agent, path }: Candidate,
  run: HeadlessRun,
  request: AttemptRequest,
): Promise<Attempt> {
  const { host, root: cwd } = project;
  const { purpose, model } = request;
  const [date, branch] = [host.now().toISOString(), currentBranch(project)];
  const call: ModelCall = { id: randomUUID(), date, agent: agent.id, purpose, model, branch };
  recordCall(project, call);
  const steps: Step[] = [];
  const watchdog = new Watchdog(request);
  const onAgentEvent = (received: HeadlessEvent): void => {
    const event = withoutPrivateDeep(received);
    if (event.kind === 'text' || event.kind === 'tool') steps.push(event);
    if (event.kind === 'session' && !call.session) {
      call.session = event.id;
      recordCall(project, call);
    }
    watchdog.onAgentEvent(event);
    request.onEvent(event);
  };
  const stopPolling = poll(run, onAgentEvent);
  const exit = await runAgentProcess(host, {
    path,
    cwd,
    args: run.args,
    input: run.input,
    env: { ...run.env, MIXAI_RUN: purpose },
    stop: watchdog.signal,
    onLine: (line, stream) =>
      (stream === 'stdout' ? run.read(parseObject(line) ?? {}) : run.readError?.(line))?.forEach(onAgentEvent),
  }).finally(() => {
    stopPolling();
    watchdog.dismiss();
  });

  const result = withoutPrivateDeep(run.finish(exit.status));
  const { verdict } = watchdog;
  const hasBegun = call.session !== undefined || steps.length > 0;
  // The agent's own message about the same problem says more than its notice of a retry.
  const stop = verdict && verdict.outcome !== result.failure?.reason ? verdict : stopOf(result, exit, hasBegun);
  const { conversation, usage, resetsAt } = await consultTranscript(project, agent, call.session, result.usage, stop);
  const { outcome } = stop;
  recordCall(project, {
    ...call,
    endedAt: host.now().toISOString(),
    outcome,
    resetsAt: resetsAt?.toISOString(),
    usage,
  });
  const message = stop.message && clip(oneLine(redact(stripControls(stop.message))), MESSAGE_CHARS);
  const text = result.text ?? steps.findLast((step) => step.kind === 'text')?.text ?? '';
  return { ...result, text, outcome, message, resetsAt, usage, session: call.session, conversation, steps };
}

/** Starts polling, and returns the function that stops it. */
function poll(run: HeadlessRun, onAgentEvent: (event: HeadlessEvent) => void): () => void {
  let isOver = false;
  const timer = setInterval(async () => {
    // The agent may not have made its store yet. What stays wrong is reported when the transcript is read.
    const events = await run.poll?.().catch(() => []);
    if (!isOver) events?.forEach(onAgentEvent);
  }, POLL_MS);
  return () => {
    isOver = true;
    clearInterval(timer);
  };
}

function reportedStop({ failure }: HeadlessResult, { status, lastErrors }: Exit): Stop {
  if (failure) return { outcome: failure.reason, message: failure.message, resetsAt: failure.resetsAt };
  if (status === 0) return { outcome: 'completed' };
  if (status === null) return { outcome: 'unavailable', message: lastErrors || 'It was ended from outside.' };
  return { outcome: 'error', message: lastErrors || `It exited with code ${status}.` };
}

/** An agent that exits before its conversation begins has not failed at the task, and only its text says why. */
function stopOf(result: HeadlessResult, exit: Exit, hasBegun: boolean): Stop {
  const stop = reportedStop(result, exit);
  if (stop.outcome !== 'error' || hasBegun) return stop;
  const reason = failureReason(stop.message?.split('\n').at(-1) ?? '');
  return { ...stop, outcome: reason === 'error' ? 'unavailable' : reason };
}
