import { type Host, UserError } from '../../util/index.ts';
import { type Failure, failureReason } from '../failures.ts';
import type { HeadlessEvent, HeadlessRequest, HeadlessResult, HeadlessRun, OutputReader } from '../headless.ts';
import { describeCall } from '../reading/calls.ts';
import { asNumber, asObject, asString, type Json, stringOf } from '../reading/json.ts';
import { majorOf, packagedVersion } from './config.ts';
import { failureOf } from './errors.ts';
import { pendingRetry } from './limits.ts';
import { RUN_TITLE } from './list.ts';
import { READER, readOnlyEnvironment } from './read-only.ts';

export const canBeReadOnly = true;

export async function prepare(request: HeadlessRequest): Promise<HeadlessRun> {
  const { write, sessionId, ask } = request;
  const version = packagedVersion(request.program) ?? (await ask(['--version'])).output;
  const major = majorOf(version);
  if (!major) throw new UserError('OpenCode did not tell its version.', 'Run "opencode --version" to see why.');
  const isOld = major === 1;
  const run = runOf(request, isOld ? undefined : `ses_${sessionId.replaceAll('-', '')}`);
  if (write) return run;
  const args = [...run.args, '--agent', READER, ...(isOld ? ['--pure'] : [])];
  return { ...run, args, env: readOnlyEnvironment(request, version) };
}

/** A run that may write. Only version 2 takes a `session`. */
export function runOf({ host, prompt, model }: HeadlessRequest, session?: string): HeadlessRun {
  return {
    args: [
      // Given a title, OpenCode does not ask the model for one, whose tokens it would report nowhere.
      ...['run', '--format', 'json', '--title', RUN_TITLE],
      // The background service would neither see our environment nor end with us.
      ...(session ? ['--standalone', '--session', session] : ['--print-logs', '--log-level', 'INFO']),
      ...(model ? [`--model=${model}`] : []),
    ],
    input: prompt,
    ...outputReader(host, session),
  };
}

const LOG_LINE = /^timestamp=\S+ level=(?<level>\w+) /;
const MODEL_REQUEST = / message=(?:stream|"stream error") .*?session\.id=(?<session>\w+)/;
const LOGGED_ERROR = / error(?:\.error)?="(?:AI_\w+: )?(?<message>.*)"/;
const REFUSAL = /rejected permission|permission (?:denied|rejected):|rule which prevents/i;

/**
 * Neither version prints a retry, and both sleep through a limit for hours. Version 1 logs the failed request,
 * and version 2 stores the retry. Tokens are left to the database, which has the model's name and subagents too.
 * Only version 2 lets us give a `chosenSession`.
 */
function outputReader(host: Host, chosenSession: string | undefined): OutputReader {
  const result: HeadlessResult = {};
  let loggedFailure: Failure | undefined;
  let lastError: string | undefined;

  function eventsOf({ type, part, error, timestamp }: Json): HeadlessEvent[] {
    const { text, tool, state } = asObject(part);
    // Kilo also gives errors of its own as plain text, after any of the model's.
    if (type === 'error' && typeof error === 'string') result.failure ??= { reason: 'error', message: error };
    else if (type === 'error') result.failure = failureOf(asObject(error), asNumber(timestamp));
    if (type === 'tool_use') {
      const [name, input] = [stringOf(tool), describeCall(asObject(asObject(state).input))];
      if (REFUSAL.test(stringOf(asObject(state).error))) result.denied = [...(result.denied ?? []), `${name} ${input}`];
      return [{ kind: 'tool', name, input }];
    }
    const words = type === 'text' ? asString(text)?.trim() : undefined;
    return words ? [{ kind: 'text', text: words }] : [];
  }

  function read(event: Json): HeadlessEvent[] {
    const session = asString(event.sessionID);
    return session ? [{ kind: 'session', id: session }, ...eventsOf(event)] : eventsOf(event);
  }

  function readError(line: string): HeadlessEvent[] {
    const level = LOG_LINE.exec(line)?.groups?.level;
    const message = level === 'ERROR' ? LOGGED_ERROR.exec(line)?.groups?.message : undefined;
    if (!level && line.trim()) lastError = line;
    const session = level && MODEL_REQUEST.exec(line)?.groups?.session;
    if (!session) return [];
    loggedFailure = message ? { reason: failureReason(message), message } : undefined;
    return [{ kind: 'session', id: session }];
  }

  async function poll(): Promise<HeadlessEvent[]> {
    if (loggedFailure) return [{ kind: 'retry', failure: loggedFailure }];
    const retry = chosenSession && (await pendingRetry(host, chosenSession));
    if (!retry) return [];
    const waitMs = retry.atMs - host.now().getTime();
    return [{ kind: 'retry', failure: retry.failure, delayMs: retry.failure.resetsAt && waitMs }];
  }

  function finish(status: number | null): HeadlessResult {
    // The last error is used, since the end of stderr would only be log lines.
    if (status && lastError) result.failure ??= { reason: 'error', message: lastError };
    return result;
  }

  return { read, readError, poll, finish };
}
