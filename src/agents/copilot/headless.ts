import { join } from 'node:path';
import { type Failure, failureReason } from '../failures.ts';
import type { HeadlessEvent, HeadlessRequest, HeadlessResult, HeadlessRun, OutputReader } from '../headless.ts';
import { asNumber, asObject, asString, type Json, parseObject, readObject, stringOf } from '../reading/json.ts';
import { failureOf } from './limits.ts';
import { requireNoHooks } from './read-only.ts';
import { isSubagents } from './store.ts';
import { describeStart } from './tools.ts';
import { usageOfModels } from './usage.ts';

export const canBeReadOnly = true;

const WRITING = ['--allow-tool=write', '--allow-tool=shell'];
// A denial beats every approval. The list keeps out MCP servers' tools, which neither denial covers.
const READING = ['--deny-tool=write', '--deny-tool=shell', '--available-tools=view,grep,rg,glob'];
// Each would run a project's hooks, servers or extensions in a folder that the user has not trusted.
const TRUSTING = [
  'COPILOT_ALLOW_ALL',
  ...['REPO_HOOKS', 'WORKSPACE_MCP', 'EXTENSIONS'].map((part) => `GITHUB_COPILOT_PROMPT_MODE_${part}`),
];
/** Copilot does not say how long it will wait before a retry. */
const FIRST_BACKOFF_MS = 7000;
const USAGE_FILE = 'usage.json';
const NO_LOGIN = 'No authentication information found';

export async function prepare(request: HeadlessRequest): Promise<HeadlessRun> {
  const { prompt, write, model, sessionId, folder, ask } = request;
  if (!write) await requireNoHooks(request);
  const usageFile = join(folder, USAGE_FILE);
  return {
    args: [
      ...['--output-format=json', `--session-id=${sessionId}`, `--usage-output-file=${usageFile}`, '--no-ask-user'],
      ...(write ? WRITING : [...READING, ...(await withoutMcpServers(ask))]),
      ...(model ? [`--model=${model}`] : []),
    ],
    env: write ? {} : Object.fromEntries(TRUSTING.map((name) => [name, undefined])),
    input: prompt,
    ...outputReader(sessionId, usageFile),
  };
}

/** MCP tools are already blocked. This keeps the servers from being started at all. */
async function withoutMcpServers(ask: HeadlessRequest['ask']): Promise<string[]> {
  const { output } = await ask(['mcp', 'list', '--json']);
  const names = Object.keys(asObject(parseObject(/^\{$[\s\S]*^\}/m.exec(output)?.[0] ?? '')?.mcpServers));
  return ['--disable-builtin-mcps', ...names.map((name) => `--disable-mcp-server=${name}`)];
}

function outputReader(sessionId: string, usageFile: string): OutputReader {
  const calls = new Map<unknown, string>();
  const denied: string[] = [];
  let failure: Failure | undefined;

  function read(event: Json): HeadlessEvent[] {
    const data = asObject(event.data);
    switch (event.type) {
      case 'user.message':
        return isSubagents(event) ? [] : [{ kind: 'session', id: sessionId }];
      case 'assistant.message': {
        const text = isSubagents(event) ? undefined : asString(data.content);
        return text ? [{ kind: 'text', text }] : [];
      }
      case 'tool.execution_start': {
        const [name, input] = [stringOf(data.toolName), describeStart(data)];
        calls.set(data.toolCallId, `${name} ${input}`);
        return [{ kind: 'tool', name, input }];
      }
      case 'tool.execution_complete':
        if (isRefusal(asObject(data.error))) denied.push(calls.get(data.toolCallId) ?? 'a tool');
        return [];
      // Copilot reports a retry only after the wait.
      case 'model.call_failure': {
        const fault = faultOf(data);
        return fault.reason === 'error' ? [] : [{ kind: 'retry', failure: fault, delayMs: FIRST_BACKOFF_MS }];
      }
      case 'session.error':
        if (!isSubagents(event)) failure = failureOf(event);
        return [];
      default:
        return [];
    }
  }

  function readError(line: string): HeadlessEvent[] {
    if (line.includes(NO_LOGIN)) failure = { reason: 'signed_out', message: `${NO_LOGIN}. Run "copilot login".` };
    return [];
  }

  function finish(status: number | null): HeadlessResult {
    const usage = usageOfModels(readObject(usageFile)?.modelMetrics);
    return { failure: status === 0 ? undefined : failure, denied, usage: usage.length > 0 ? usage : undefined };
  }

  return { read, readError, finish };
}

function isRefusal({ code, message }: Json): boolean {
  return code === 'denied' || /^Tool '.*' does not exist/.test(stringOf(message));
}

function faultOf({ errorMessage, statusCode }: Json): Failure {
  const said = asString(errorMessage) ?? 'The request failed.';
  const message = asString(parseObject(said)?.message) ?? said;
  const status = asNumber(statusCode);
  return { reason: status ? failureReason(message, status) : 'unavailable', message };
}
