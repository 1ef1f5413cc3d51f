import { isObject } from '../../util/index.ts';
import { type Failure, type FailureReason, failureReason } from '../failures.ts';
import type { HeadlessEvent, HeadlessRequest, HeadlessResult, HeadlessRun, OutputReader } from '../headless.ts';
import { requireNoManagedHooks } from '../read-only.ts';
import {
  asNumber,
  asObject,
  asObjects,
  asString,
  describeInput,
  fromEpochSeconds,
  type Json,
  lookUp,
  stringOf,
  textOf,
} from '../reading/json.ts';
import { managedSettings, readOnly } from './read-only.ts';
import { usageOfModels } from './usage.ts';

export const canBeReadOnly = true;

const WRITING: ReturnType<typeof readOnly> = { args: ['--permission-mode=acceptEdits', '--allowedTools=Bash'] };

const REASONS: Record<string, FailureReason> = {
  rate_limit: 'usage_limit',
  billing_error: 'usage_limit',
  authentication_failed: 'signed_out',
  overloaded: 'overloaded',
};

export async function prepare(request: HeadlessRequest): Promise<HeadlessRun> {
  const { prompt, write, model } = request;
  if (!write) await requireNoManagedHooks(request, 'Claude Code', managedSettings(request.host));
  const { args, env, files } = write ? WRITING : readOnly(request);
  return {
    args: ['-p', '--output-format', 'stream-json', '--verbose', ...args, ...(model ? [`--model=${model}`] : [])],
    // This variable is inherited when Claude Code itself runs mixai, and some versions then refuse to start.
    env: { ...env, CLAUDECODE: undefined },
    files,
    input: prompt,
    ...outputReader(),
  };
}

function failureOf(error: unknown, message: string, httpStatus: unknown): Failure {
  return { reason: lookUp(REASONS, error) ?? failureReason(message, asNumber(httpStatus)), message };
}

function describeCall(input: unknown): string {
  return asString(asObject(input).command) ?? describeInput(asObject(input));
}

function outputReader(): OutputReader {
  let apiError: Failure | undefined;
  let resetsAt: Date | undefined;
  let summary: Json | undefined;

  function readReply(event: Json): HeadlessEvent[] {
    const { content } = asObject(event.message);
    apiError = event.error ? failureOf(event.error, textOf(content), event.api_error_status) : undefined;
    if (apiError) return [];
    return asObjects(content).flatMap((block): HeadlessEvent[] => {
      if (block.type === 'tool_use')
        return [{ kind: 'tool', name: stringOf(block.name), input: describeCall(block.input) }];
      return block.type === 'text' && !event.parent_tool_use_id ? [{ kind: 'text', text: stringOf(block.text) }] : [];
    });
  }

  function read(event: Json): HeadlessEvent[] {
    if (event.type === 'assistant') return readReply(event);
    if (event.subtype === 'init') return [{ kind: 'session', id: stringOf(event.session_id) }];
    if (event.subtype === 'api_retry') return [retryOf(event)];
    if (event.type === 'result') summary = event;
    const limit = asObject(event.rate_limit_info);
    if (limit.status === 'rejected') resetsAt = fromEpochSeconds(limit.resetsAt);
    return [];
  }

  function finish(): HeadlessResult {
    if (!summary) return { text: '', failure: apiError };
    const { is_error: isError, result, modelUsage, permission_denials: denials, errors, subtype } = summary;
    const message = asString(result) ?? [errors ?? subtype].flat().map(stringOf).join(' ');
    const failure = apiError ?? { reason: 'error', message };
    return {
      text: asString(result) ?? '',
      failure: isError ? { ...failure, resetsAt: failure.reason === 'usage_limit' ? resetsAt : undefined } : undefined,
      usage: isObject(modelUsage) ? usageOfModels(modelUsage) : undefined,
      denied: asObjects(denials).map((denial) => `${denial.tool_name} ${describeCall(denial.tool_input)}`),
    };
  }

  return { read, finish };
}

function retryOf({ error, error_status: status, retry_delay_ms: delay }: Json): HeadlessEvent {
  const failure: Failure = status
    ? failureOf(error, `The API answered ${status} (${error}).`, status)
    : { reason: 'unavailable', message: 'The API cannot be reached.' };
  return { kind: 'retry', failure, delayMs: asNumber(delay) };
}
