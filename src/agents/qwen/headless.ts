import { join } from 'node:path';
import { failureReason } from '../failures.ts';
import type { HeadlessEvent, HeadlessRequest, HeadlessResult, HeadlessRun } from '../headless.ts';
import { describeCall } from '../reading/calls.ts';
import { asObject, asObjects, asString, type Json, stringOf, textOf } from '../reading/json.ts';
import { lastFailures } from './limits.ts';
import { chatsFolder } from './store.ts';

/** Qwen Code trusts every folder by default, and even in safe mode loads a project's `.env` and rewrites settings. */
export const canBeReadOnly = false;

/** Qwen Code does not say how long it will wait before a retry, and obeys a `Retry-After` of hours. */
const POLL_MS = 1000;
const NO_LOGIN = /^No auth type is selected/;

export async function prepare({ host, cwd, prompt, model, sessionId }: HeadlessRequest): Promise<HeadlessRun> {
  const transcript = join(chatsFolder(host, cwd), `${sessionId}.jsonl`);
  let result: Json = {};
  let heardAt = new Date(0);

  function read(event: Json): HeadlessEvent[] {
    if (event.type === 'stream_event') heardAt = host.now();
    if (event.type === 'result') result = event;
    if (event.subtype === 'init') return [{ kind: 'session', id: sessionId }];
    if (event.type !== 'assistant' || event.parent_tool_use_id) return [];
    return asObjects(asObject(event.message).content).flatMap((part): HeadlessEvent[] => {
      if (part.type === 'text') return [{ kind: 'text', text: textOf([part]) }];
      const input = describeCall(asObject(part.input));
      return part.type === 'tool_use' ? [{ kind: 'tool', name: stringOf(part.name), input }] : [];
    });
  }

  return {
    args: [
      ...['--output-format=stream-json', '--include-partial-messages', `--session-id=${sessionId}`, '--chat-recording'],
      ...['--approval-mode=auto-edit', '--allowed-tools=run_shell_command', '--exclude-tools=enter_plan_mode'],
      ...(model ? [`--model=${model}`] : []),
    ],
    input: prompt,
    read,
    async poll(): Promise<HeadlessEvent[]> {
      // The transcript shows a retry that worked only once the whole reply has come.
      const [failure] = lastFailures(transcript);
      return failure?.at && failure.at > heardAt ? [{ kind: 'retry', failure, delayMs: POLL_MS }] : [];
    },
    finish(): HeadlessResult {
      const message = asString(asObject(result.error).message);
      const reason = NO_LOGIN.test(message ?? '') ? 'signed_out' : failureReason(message ?? '');
      const failure = lastFailures(transcript)[0] ?? (message ? { reason, message } : undefined);
      const denied = asObjects(result.permission_denials).map(({ tool_name }) => stringOf(tool_name));
      return { text: stringOf(result.result), failure, denied };
    },
  };
}
