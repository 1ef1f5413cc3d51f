import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Host, UserError } from '../../util/index.ts';
import { type Failure, failureReason } from '../failures.ts';
import type { HeadlessEvent, HeadlessRequest, HeadlessResult, HeadlessRun, OutputReader } from '../headless.ts';
import { describeCall } from '../reading/calls.ts';
import { asObject, asString, type Json, stringOf } from '../reading/json.ts';
import { waitInMessage } from '../reading/reset-time.ts';
import { geminiHome } from './home.ts';
import { failureOf } from './limits.ts';
import { requireNoPrograms, withoutProjectPrograms } from './read-only.ts';
import { usageOfModels } from './usage.ts';

export const canBeReadOnly = true;

const POLICY_FILE = 'policy.toml';
// With no terminal, a model that enters plan mode and leaves it again goes on with every permission.
const PLAN_TOOLS = ['enter_plan_mode', 'exit_plan_mode'];
const WRITING_TOOLS = ['write_file', 'replace', 'run_shell_command', 'save_memory', 'invoke_agent', 'mcp_*'];
const deny = (tools: string[]): string =>
  `[[rule]]\ntoolName = ${JSON.stringify(tools)}\ndecision = "deny"\npriority = 999\n`;
// The lowest priority, so that a command which the user's own policies deny stays denied.
const ALLOW_COMMANDS = `[[rule]]
toolName = "run_shell_command"
decision = "allow"
priority = 0
allowRedirection = true
allowCommandSubstitution = true
`;

const RETRY = /^Attempt \d+ failed(?: with status (?<status>\d+))?/;
/** Gemini does not print how long it will wait before a retry. */
const FIRST_BACKOFF_MS = 5000;
const EXIT_FAILURES: Record<number, Failure> = {
  // After an API error, Gemini CLI's exit code is the low byte of the HTTP status.
  [401 % 256]: { reason: 'signed_out', message: "Gemini CLI's login was refused. Start it once, and sign in." },
  41: { reason: 'signed_out', message: 'Gemini CLI has no login. Start it once, and sign in.' },
  55: { reason: 'unavailable', message: 'Gemini CLI does not trust this folder. Start it here once, and trust it.' },
};

export async function prepare(request: HeadlessRequest): Promise<HeadlessRun> {
  const { host, cwd, prompt, write, model, sessionId, folder } = request;
  if (!write) requireNoPrograms(host);
  const policy = join(folder, POLICY_FILE);
  if (policy.includes(',')) {
    throw new UserError(
      `Gemini CLI cannot load a policy from ${folder}, which has a comma.`,
      'Set TMPDIR to another folder.',
    );
  }
  // --policy takes the place of the user's own folder of policies.
  const policies = [policy, join(geminiHome(host), 'policies')].filter((path) => path === policy || existsSync(path));
  // An administrator's policy outranks the user's, but is ignored on a machine that has its own, so both are given.
  const reading = [
    '--approval-mode=default',
    `--admin-policy=${policy}`,
    '--allowed-mcp-server-names=none',
    '--extensions=none',
  ];
  const { args, env } = write ? { args: [], env: {} } : withoutProjectPrograms(host, cwd);
  return {
    args: [
      ...['--output-format=stream-json', `--session-id=${sessionId}`],
      ...policies.map((path) => `--policy=${path}`),
      ...(write ? ['--approval-mode=auto_edit'] : [...reading, ...args]),
      ...(model ? [`--model=${model}`] : []),
    ],
    env,
    files: { [POLICY_FILE]: write ? deny(PLAN_TOOLS) + ALLOW_COMMANDS : deny([...PLAN_TOOLS, ...WRITING_TOOLS]) },
    input: prompt,
    ...outputReader(host),
  };
}

function retriesIn(line: string): HeadlessEvent[] {
  const retry = RETRY.exec(line);
  if (!retry) return [];
  const status = Number(retry.groups?.status) || undefined;
  const message = line.replace(/\.{0,3} Retrying .*/, '.');
  const reason = failureReason(line, status);
  const delayMs = waitInMessage(line.replace('Retrying after', 'retry after')) ?? FIRST_BACKOFF_MS;
  // Gemini CLI retries only what it considers a temporary fault.
  return [{ kind: 'retry', failure: { reason: reason === 'error' ? 'unavailable' : reason, message }, delayMs }];
}

function outputReader(host: Host): OutputReader {
  const calls = new Map<unknown, string>();
  const denied: string[] = [];
  /** A message comes in fragments, and this holds those so far. */
  let text = '';
  let summary: Json | undefined;

  function readCall({ tool_name, tool_id, parameters }: Json): HeadlessEvent[] {
    const said: HeadlessEvent[] = text ? [{ kind: 'text', text }] : [];
    const [name, input] = [stringOf(tool_name), describeCall(asObject(parameters))];
    text = '';
    calls.set(tool_id, `${name} ${input}`);
    return [...said, { kind: 'tool', name, input }];
  }

  function read(event: Json): HeadlessEvent[] {
    if (event.type === 'init') return [{ kind: 'session', id: stringOf(event.session_id) }];
    if (event.type === 'tool_use') return readCall(event);
    if (event.type === 'message' && event.role === 'assistant') text += asString(event.content) ?? '';
    const refusal = /policy|not_registered/.test(stringOf(asObject(event.error).type));
    if (event.type === 'tool_result' && refusal) denied.push(calls.get(event.tool_id) ?? 'a tool');
    if (event.type !== 'result') return [];
    summary = event;
    return text ? [{ kind: 'text', text }] : [];
  }

  function finish(status: number | null): HeadlessResult {
    if (!summary) return { text: '', failure: EXIT_FAILURES[status ?? 0] };
    const usage = usageOfModels(asObject(asObject(summary.stats).models));
    const message = asString(asObject(summary.error).message);
    const failure = EXIT_FAILURES[status ?? 0] ?? (message ? failureOf(message, host.now()) : undefined);
    return { text, failure, usage: usage.length > 0 ? usage : undefined, denied };
  }

  return { read, readError: retriesIn, finish };
}
