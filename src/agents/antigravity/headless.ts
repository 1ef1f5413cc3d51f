// https://antigravity.google/docs/cli/headless
import type { Host } from '../../util/index.ts';
import { type Failure, failureReason } from '../failures.ts';
import type { HeadlessEvent, HeadlessRequest, HeadlessResult, HeadlessRun, OutputReader } from '../headless.ts';
import { describeCall } from '../reading/calls.ts';
import { asObject, asObjects, asString, type Json, stringOf } from '../reading/json.ts';
import { endingOfError } from './steps.ts';
import { usageOf } from './usage.ts';

// A headless run refuses only what would have needed approval. No flag overrides what the user's settings allow.
export const canBeReadOnly = false;

export async function prepare({ host, cwd, prompt, model }: HeadlessRequest): Promise<HeadlessRun> {
  return {
    args: [
      ...['--input-format', 'stream-json', '--output-format', 'stream-json', '--mode', 'accept-edits'],
      // Without this flag, Antigravity works in a scratch folder of its own.
      ...['--add-dir', cwd],
      // The caller enforces the timeout. Antigravity's default is five minutes.
      ...['--print-timeout', '24h'],
      ...(model ? [`--model=${model}`] : []),
    ],
    input: `${JSON.stringify({ event: 'user', message: { role: 'user', content: prompt } })}\n`,
    ...outputReader(host, model),
  };
}

function failureOf(error: unknown, now: Date): Failure {
  const message = asString(error) ?? asString(asObject(error).message) ?? '';
  const { endedBy, resetsAt } = endingOfError(message, now);
  return { reason: endedBy === 'usage_limit' ? endedBy : failureReason(message), message, resetsAt };
}

function outputReader(host: Host, model: string | undefined): OutputReader {
  const result: HeadlessResult = {};
  const announcedSteps = new Set<unknown>();
  let reply = '';

  function readStep(step: Json): HeadlessEvent[] {
    if (step.step_type === 'error_message' && step.error)
      return [{ kind: 'retry', failure: failureOf(step.error, host.now()) }];
    if (step.step_type === 'tool' && !announcedSteps.has(step.step_index)) {
      announcedSteps.add(step.step_index);
      const input = describeCall(asObject(asObject(step.tool_info).parameters));
      return [{ kind: 'tool', name: stringOf(step.tool_name), input }];
    }
    if (step.step_type !== 'agent_response') return [];
    reply += asString(step.text_delta) ?? '';
    if (step.state !== 'DONE' || !reply.trim()) return [];
    result.text = reply.trim();
    reply = '';
    return [{ kind: 'text', text: result.text }];
  }

  function readResult({ status, response, error, usage, denied_actions: denied }: Json): void {
    const counts = usageOf(asObject(usage), model);
    result.text ||= asString(response)?.trim();
    result.usage = counts && [counts];
    result.denied = asObjects(denied).map((action) => stringOf(action.display_name ?? action.action));
    if (status === 'ERROR') result.failure = failureOf(error ?? response, host.now());
  }

  function read(event: Json): HeadlessEvent[] {
    // Each event has its fields under its own name.
    const fields = { ...event, ...asObject(event[stringOf(event.event)]) };
    if (event.event === 'step_update') return readStep(fields);
    if (event.event === 'result') readResult(fields);
    if (event.event !== 'init') return [];
    model = asString(fields.model) ?? model;
    return [{ kind: 'session', id: stringOf(fields.conversation_id) }];
  }

  return { read, finish: () => result };
}
