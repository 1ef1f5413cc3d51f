import { join } from 'node:path';
import { type Host, isObject, UserError } from '../../util/index.ts';
import { type Failure, failureReason } from '../failures.ts';
import type { HeadlessEvent, HeadlessRequest, HeadlessResult, HeadlessRun } from '../headless.ts';
import { type ManagedSettings, requireNoManagedHooks, systemFolder } from '../read-only.ts';
import { asObject, asObjects, asString, describeInput, type Json, parseObject, stringOf } from '../reading/json.ts';
import { codexHome } from './home.ts';
import { usageOf } from './usage.ts';

export const canBeReadOnly = true;

// Each of these runs outside the sandbox, as do the commands that a rule allows and MCP servers.
const OUTSIDE_SANDBOX = ['features.hooks=false', 'features.apps=false', 'features.plugins=false', 'notify=[]'];

const FIRST_NETWORK_WAIT_MS = 5000;

const overriding = (settings: string[]): string[] => settings.flatMap((setting) => ['-c', setting]);

/** These outrank `-c`. https://developers.openai.com/codex/enterprise/managed-configuration */
function managedSettings(host: Host): ManagedSettings {
  const system = systemFolder(host, { linux: '/etc/codex', win32: 'OpenAI/Codex' });
  const defaults = [system, codexHome(host)].map((folder) => join(folder, 'managed_config.toml'));
  const fromServer = join(codexHome(host), 'cloud-config-bundle-cache.json');
  return { files: [join(system, 'requirements.toml'), ...defaults], copies: [fromServer], domain: 'com.openai.codex' };
}

export async function prepare(request: HeadlessRequest): Promise<HeadlessRun> {
  const { host, prompt, write, model, ask } = request;
  if (!write) await requireNoManagedHooks(request, 'Codex', managedSettings(host));
  const result: HeadlessResult = {};
  const sandbox = write
    ? ['-s', 'workspace-write']
    : ['-s', 'read-only', '--ignore-rules', ...overriding([...OUTSIDE_SANDBOX, ...(await withoutMcpServers(ask))])];
  return {
    args: [
      ...['exec', '--json', '--skip-git-repo-check', ...sandbox, ...overriding(['approval_policy="never"'])],
      ...(model ? [`--model=${model}`] : []),
      '-',
    ],
    input: prompt,
    read: (event) => eventsOf(event, result),
    finish: () => result,
  };
}

/** No setting turns all servers off, so each is named. Only Codex knows which of its configuration files apply. */
async function withoutMcpServers(ask: HeadlessRequest['ask']): Promise<string[]> {
  const { status, output } = await ask(['mcp', 'list', '--json', ...overriding(OUTSIDE_SANDBOX)]);
  const list = /^\[(?:\]|$[\s\S]*^\])/m.exec(output)?.[0];
  const servers = status === 0 && list ? parseObject(`{"servers":${list}}`)?.servers : undefined;
  if (!servers) {
    throw new UserError(
      'Codex did not list its MCP servers, so it cannot be held to read-only.',
      'Run "codex mcp list" to see why.',
    );
  }
  const entries = asObjects(servers).map(({ name }) => `${JSON.stringify(name)}={enabled=false}`);
  return entries.length > 0 ? [`mcp_servers={${entries.join(',')}}`] : [];
}

/** The JSON events hold only the words of an error. */
function failureOf(message: string): Failure {
  const status = /\bstatus:? (\d{3})\b/.exec(message)?.[1];
  return { reason: failureReason(message, status ? Number(status) : undefined), message };
}

/** Numbered retries, as in "2/5", follow quickly. Without a network Codex numbers none, and waits ever longer. */
function retryOf(message: string): HeadlessEvent {
  const { reason } = failureOf(message);
  const delayMs = /^Reconnecting\W+\d+\/\d/.test(message) ? undefined : FIRST_NETWORK_WAIT_MS;
  return { kind: 'retry', failure: { reason: reason === 'error' ? 'unavailable' : reason, message }, delayMs };
}

/** This also records the run's failure and usage in `result`. */
function eventsOf(event: Json, result: HeadlessResult): HeadlessEvent[] {
  const item = asObject(event.item);
  const message = asString(event.message ?? asObject(event.error).message) ?? '';
  if (event.type === 'thread.started') return [{ kind: 'session', id: stringOf(event.thread_id) }];
  if (event.type === 'item.started') return toolsOf(item);
  if (event.type === 'error' && message.startsWith('Reconnecting')) return [retryOf(message)];
  if (event.type === 'turn.failed') result.failure = failureOf(message);
  // This event names no model and leaves out subagents, so the caller prefers the transcript's counts.
  if (event.type === 'turn.completed' && isObject(event.usage)) result.usage = [usageOf(event.usage)];
  if (event.type !== 'item.completed' || item.type !== 'agent_message') return [];
  return [{ kind: 'text', text: asString(item.text) ?? '' }];
}

function toolsOf(item: Json): HeadlessEvent[] {
  if (item.type === 'file_change')
    return asObjects(item.changes).map(({ path }) => ({ kind: 'tool', name: 'Edit', input: stringOf(path) }));
  if (item.type === 'command_execution') {
    const command = stringOf(item.command);
    return [{ kind: 'tool', name: 'Shell', input: /^\S+ -l?c (['"])(.*)\1$/s.exec(command)?.[2] ?? command }];
  }
  if (item.type !== 'mcp_tool_call') return [];
  return [{ kind: 'tool', name: `${item.server}.${item.tool}`, input: describeInput(asObject(item.arguments)) }];
}
