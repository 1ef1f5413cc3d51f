import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../util/index.ts';
import type { Failure } from '../failures.ts';
import type { HeadlessEvent, HeadlessRequest, HeadlessRun } from '../headless.ts';
import { describeCall } from '../reading/calls.ts';
import { asNumber, asObject, type Json, stringOf, textOf } from '../reading/json.ts';
import { failureOf } from './messages.ts';
import { sessionFolder } from './store.ts';

export const canBeReadOnly = true;

/** Pi has no permissions, so it gets no tool that writes, and nothing that is a program or could name one. */
const READING = ['--tools', 'read,grep,find,ls', '--no-extensions', '--no-mcp', '--no-approve'];
const NO_LOGIN = /^No (?:API key found|models available|model selected)/;

export async function prepare({ host, cwd, prompt, write, model, sessionId }: HeadlessRequest): Promise<HeadlessRun> {
  if (!write && existsSync(join(cwd, '.pi/commands')) && !existsSync(join(cwd, '.pi/prompts'))) {
    throw new UserError(
      'Pi cannot be held to read-only here: it would rename .pi/commands to .pi/prompts when it starts.',
      'Rename that folder, use another agent, or pass --write.',
    );
  }
  let text = '';
  let failure: Failure | undefined;
  const denied: string[] = [];

  function read(event: Json): HeadlessEvent[] {
    const message = asObject(event.message);
    if (event.type === 'agent_start') return [{ kind: 'session', id: sessionId }];
    if (event.type === 'tool_execution_start')
      return [{ kind: 'tool', name: stringOf(event.toolName), input: describeCall(asObject(event.args)) }];
    if (event.type === 'auto_retry_start')
      return [{ kind: 'retry', failure: failureOf(event.errorMessage, host.now()), delayMs: asNumber(event.delayMs) }];
    if (event.type !== 'message_end') return [];
    if (message.isError && /^Tool \S+ not found/.test(textOf(message.content))) denied.push(stringOf(message.toolName));
    if (message.role !== 'assistant') return [];
    // In this mode Pi exits with 0 after a failed request too.
    const hasFailed = message.stopReason === 'error' || message.stopReason === 'aborted';
    failure = hasFailed ? failureOf(message.errorMessage, host.now()) : undefined;
    text = hasFailed ? '' : textOf(message.content);
    return text ? [{ kind: 'text', text }] : [];
  }

  return {
    args: [
      // Even a project that is not trusted could otherwise choose where the transcript is written.
      ...['--mode', 'json', '--session-id', sessionId, '--session-dir', sessionFolder(host, cwd)],
      ...(write ? [] : READING),
      ...(model ? ['--model', model] : []),
    ],
    input: prompt,
    read,
    readError(line): HeadlessEvent[] {
      if (NO_LOGIN.test(line))
        failure = { reason: 'signed_out', message: 'Pi has no login. Start it, and type /login.' };
      return [];
    },
    finish: () => ({ text, failure, denied }),
  };
}
