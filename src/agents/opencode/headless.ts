import { type Host, UserError } from '../../util/index.ts';
import {
  type Failure,
  failureReason,
  type HeadlessEvent,
  type HeadlessRequest,
  type HeadlessResult,
  type HeadlessRun,
} from '../headless.ts';
import { describeCall } from '../reading/calls.ts';
import { asNumber, asObject, asString, type Json, parseObject, stringOf } from '../reading/json.ts';
import { majorOf, packagedVersion } from './config.ts';
import { failureOf } from './errors.ts';
import { pendingRetry } from './limits.ts';
import { RUN_TITLE } from './list.ts';
import { READER, readOnlyEnvironment } from './read-only.ts';
import { OPENCODE } from './variant.ts';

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
  const stream = new StreamReader(host, session);
  return {
    args: [
      // With a title it does not ask the model for one, whose tokens it would report nowhere.
      ...['run', '--format', 'json', '--title', RUN_TITLE],
      // The background service would neither see our environment nor end with us.
      ...(session ? ['--standalone', '--session', session] : ['--print-logs', '--log-level', 'INFO']),
      ...(model ? [`--model=${model}`] : []),
    ],
    input: prompt,
    read: (line, from) => (from === 'stdout' ? stream.read(parseObject(line) ?? {}) : stream.readLog(line)),
    poll: () => stream.poll(),
    finish: (status) => stream.finish(status),
  };
}

const LOG_LINE = /^timestamp=\S+ level=(?<level>\w+) /;
const MODEL_REQUEST = / message=(?:stream|"stream error") .*?session\.id=(?<session>\w+)/;
const LOGGED_ERROR = / error(?:\.error)?="(?:AI_\w+: )?(?<message>.*)"/;

/**
 * Neither version prints a retry, and both sleep through a limit for hours. Version 1 logs the failed request,
 * and version 2 stores the retry. Tokens are left to the database, which has the model's name and subagents too.
 */
class StreamReader {
  private readonly result: HeadlessResult = { text: '' };
  private loggedFailure?: Failure;
  private lastError?: string;

  constructor(
    private readonly host: Host,
    /** Version 2 lets us choose it. */
    private readonly chosenSession?: string,
  ) {}

  read(event: Json): HeadlessEvent[] {
    const session = asString(event.sessionID);
    return session ? [{ kind: 'session', id: session }, ...this.eventsOf(event)] : this.eventsOf(event);
  }

  readLog(line: string): HeadlessEvent[] {
    const level = LOG_LINE.exec(line)?.groups?.level;
    const message = level === 'ERROR' ? LOGGED_ERROR.exec(line)?.groups?.message : undefined;
    if (!level && line.trim()) this.lastError = line;
    const session = level && MODEL_REQUEST.exec(line)?.groups?.session;
    if (!session) return [];
    this.loggedFailure = message ? { reason: failureReason(message), message } : undefined;
    return [{ kind: 'session', id: session }];
  }

  async poll(): Promise<HeadlessEvent[]> {
    if (this.loggedFailure) return [{ kind: 'retry', failure: this.loggedFailure }];
    const retry = this.chosenSession && (await pendingRetry(OPENCODE, this.host, this.chosenSession));
    if (!retry) return [];
    const waitMs = retry.atMs - this.host.now().getTime();
    return [{ kind: 'retry', failure: retry.failure, delayMs: retry.failure.resetsAt && waitMs }];
  }

  finish(status: number | null): HeadlessResult {
    // The end of stderr would be lines of the log.
    if (status && this.lastError) this.result.failure ??= { reason: 'error', message: this.lastError };
    return this.result;
  }

  private eventsOf({ type, part, error, timestamp }: Json): HeadlessEvent[] {
    const { text, tool, state } = asObject(part);
    // Kilo also gives errors of its own as plain text, after any of the model's.
    if (type === 'error' && typeof error === 'string') this.result.failure ??= { reason: 'error', message: error };
    else if (type === 'error') this.result.failure = failureOf(asObject(error), asNumber(timestamp));
    if (type === 'tool_use') {
      const [name, input] = [stringOf(tool), describeCall(asObject(asObject(state).input))];
      if (
        /rejected permission|permission (?:denied|rejected):|rule which prevents/i.test(stringOf(asObject(state).error))
      )
        this.result.denied = [...(this.result.denied ?? []), `${name} ${input}`];
      return [{ kind: 'tool', name, input }];
    }
    const words = type === 'text' ? asString(text)?.trim() : undefined;
    if (!words) return [];
    this.result.text = words;
    return [{ kind: 'text', text: words }];
  }
}
