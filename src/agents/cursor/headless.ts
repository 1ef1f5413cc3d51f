// https://cursor.com/docs/cli/reference/output-format

import type { Usage } from '../../ledger/index.ts';
import { dig } from '../../util/index.ts';
import { failureReason } from '../failures.ts';
import type { HeadlessEvent, HeadlessRequest, HeadlessResult, HeadlessRun, OutputReader } from '../headless.ts';
import { describeCall } from '../reading/calls.ts';
import { asNumber, asObject, asString, type Json, stringOf, textOf } from '../reading/json.ts';
import { isLimit } from './steps.ts';

// `--mode ask` is documented as read-only. But a run needs `--trust`, which lets the project's hooks run.
export const canBeReadOnly = false;

/** Without `--force`, Cursor runs only the commands that the user's own settings allow. */
export async function prepare({ prompt, model }: HeadlessRequest): Promise<HeadlessRun> {
  return {
    args: ['-p', '--output-format', 'stream-json', '--trust', ...(model ? [`--model=${model}`] : [])],
    input: prompt,
    ...outputReader(model),
  };
}

function usageOf(counts: Json, model: string | undefined): Usage[] | undefined {
  const [inputTokens, outputTokens] = [counts.inputTokens, counts.outputTokens].map(asNumber);
  const [cacheReadTokens, cacheWriteTokens] = [counts.cacheReadTokens, counts.cacheWriteTokens].map(asNumber);
  if (inputTokens === undefined || outputTokens === undefined) return undefined;
  return [{ model, inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }];
}

function outputReader(model: string | undefined): OutputReader {
  const result: HeadlessResult = {};
  let error = '';
  let isError = false;

  function readCall({ subtype, tool_call: calls }: Json): HeadlessEvent[] {
    const [key, call] = Object.entries(asObject(calls)).find(([name]) => name.endsWith('ToolCall')) ?? [];
    if (!key) return [];
    const [name, input] = [key.replace(/ToolCall$/, ''), describeCall(asObject(asObject(call).args))];
    if (dig(call, 'result', 'rejected')) result.denied = [...(result.denied ?? []), `${name} ${input}`];
    return subtype === 'started' ? [{ kind: 'tool', name, input }] : [];
  }

  /** Cursor's `result` is every message run together, so the last message is the better answer. */
  function readResult(event: Json): void {
    isError = event.is_error === true;
    if (isError) readError(asString(event.result) ?? '');
    else result.text ||= asString(event.result);
    result.usage = usageOf(asObject(event.usage), model) ?? result.usage;
  }

  function read(event: Json): HeadlessEvent[] {
    if (event.type === 'tool_call') return readCall(event);
    if (event.type === 'result') readResult(event);
    if (event.type === 'system' && event.subtype === 'init') {
      model = asString(event.model) ?? model;
      return [{ kind: 'session', id: stringOf(event.session_id) }];
    }
    const text = event.type === 'assistant' ? textOf(asObject(event.message).content).trim() : '';
    if (text) result.text = text;
    return text ? [{ kind: 'text', text }] : [];
  }

  /** A run that fails prints no result, only words on stderr. */
  function readError(line: string): HeadlessEvent[] {
    error = `${error}\n${line}`.trim().slice(-1000);
    return [];
  }

  function finish(status: number | null): HeadlessResult {
    if (!isError && !(status && error)) return result;
    return { ...result, failure: { reason: isLimit(error) ? 'usage_limit' : failureReason(error), message: error } };
  }

  return { read, readError, finish };
}
