// https://antigravity.google/docs/cli/headless
import type { Host } from '../../util/index.ts';
import {
  type Failure,
  failureReason,
  type HeadlessEvent,
  type HeadlessRequest,
  type HeadlessResult,
  type HeadlessRun,
} from '../headless.ts';
import { describeCall } from '../reading/calls.ts';
import { asObject, asObjects, asString, type Json, parseObject, stringOf } from '../reading/json.ts';
import { endingOfError } from './steps.ts';
import { usageOf } from './usage.ts';

// A run refuses only what it would have asked about. No flag overrides what the user's settings allow.
export const canBeReadOnly = false;

export async function prepare({ host, cwd, prompt, model }: HeadlessRequest): Promise<HeadlessRun> {
  const stream = new StreamReader(host, model);
  return {
    args: [
      ...['--input-format', 'stream-json', '--output-format', 'stream-json', '--mode', 'accept-edits'],
      // Without this flag, Antigravity works in a scratch folder of its own.
      ...['--add-dir', cwd],
      // The caller keeps the time. Its own limit is five minutes.
      ...['--print-timeout', '24h'],
      ...(model ? [`--model=${model}`] : []),
    ],
    input: `${JSON.stringify({ event: 'user', message: { role: 'user', content: prompt } })}\n`,
    read: (line, from) => (from === 'stdout' ? stream.read(parseObject(line) ?? {}) : []),
    finish: () => stream.result,
  };
}

class StreamReader {
  readonly result: HeadlessResult = { text: '' };
  private reply = '';
  private readonly announcedSteps = new Set<unknown>();

  constructor(
    private readonly host: Host,
    private model?: string,
  ) {}

  /** Each event has its fields under its own name. */
  read(event: Json): HeadlessEvent[] {
    const fields = { ...event, ...asObject(event[stringOf(event.event)]) };
    if (event.event === 'step_update') return this.readStep(fields);
    if (event.event === 'result') this.readResult(fields);
    if (event.event !== 'init') return [];
    this.model = asString(fields.model) ?? this.model;
    return [{ kind: 'session', id: stringOf(fields.conversation_id) }];
  }

  private readStep(step: Json): HeadlessEvent[] {
    if (step.step_type === 'error_message' && step.error)
      return [{ kind: 'retry', failure: this.failureOf(step.error) }];
    if (step.step_type === 'tool' && !this.announcedSteps.has(step.step_index)) {
      this.announcedSteps.add(step.step_index);
      return [
        {
          kind: 'tool',
          name: stringOf(step.tool_name),
          input: describeCall(asObject(asObject(step.tool_info).parameters)),
        },
      ];
    }
    if (step.step_type !== 'agent_response') return [];
    this.reply += asString(step.text_delta) ?? '';
    if (step.state !== 'DONE' || !this.reply.trim()) return [];
    this.result.text = this.reply.trim();
    this.reply = '';
    return [{ kind: 'text', text: this.result.text }];
  }

  private readResult({ status, response, error, usage, denied_actions: denied }: Json): void {
    const counts = usageOf(asObject(usage), this.model);
    this.result.text ||= asString(response)?.trim() ?? '';
    this.result.usage = counts && [counts];
    this.result.denied = asObjects(denied).map((action) => stringOf(action.display_name ?? action.action));
    if (status === 'ERROR') this.result.failure = this.failureOf(error ?? response);
  }

  private failureOf(error: unknown): Failure {
    const message = asString(error) ?? asString(asObject(error).message) ?? '';
    const { endedBy, resetsAt } = endingOfError(message, this.host.now());
    return { reason: endedBy === 'usage_limit' ? endedBy : failureReason(message), message, resetsAt };
  }
}
