import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { readHookEvent, requireAgent } from '../../src/agents/index.ts';
import { handleHook } from '../../src/hooks/handle.ts';
import { reviewInbox } from '../../src/memory/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { CHECKOUT } from '../support/workspace.mjs';

export const shop = (files = {}) => sandbox({ files: { 'src/cart.js': 'export const total = 0;\n', ...files } });

export const settings = (hooks, rest = {}) => ({ '.mixai/config.json': JSON.stringify({ hooks, ...rest }) });

/** Payloads that the real agent sent, moved to this workspace. */
export function capturedPayloads(workspace, agent) {
  return readFileSync(join(CHECKOUT, `test/fixtures/hooks/${agent}.jsonl`), 'utf8')
    .replaceAll('/home/dev/demo-shop', workspace.root)
    .replaceAll('/home/dev', workspace.home)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** Sends a payload through the built CLI, and returns the answer. */
export function viaCli(workspace, args, payload, options = {}) {
  const { status, stdout, stderr } = workspace.mixai(['hook', ...args], { input: JSON.stringify(payload), ...options });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return stdout ? JSON.parse(stdout) : undefined;
}

/** The same in this process, for long runs of events. Returns the reply, before it is put in the agent's form. */
export async function send(workspace, agent, payload, { name, ...host } = {}) {
  const project = projectOf(workspace, host);
  const event = await readHookEvent(project.host, requireAgent(agent), payload, name);
  const reply = event ? await handleHook(project, event) : {};
  expect(project.host.warnings).toEqual([]);
  return reply;
}

/** One conversation of an agent whose payloads are like Claude Code's. */
export function conversation(workspace, { agent = 'claude', id = 'one', path, ...host } = {}) {
  const event = (name, fields) =>
    send(workspace, agent, { session_id: id, transcript_path: path, hook_event_name: name, ...fields }, host);
  return {
    event,
    start: async (source = 'startup') => (await event('SessionStart', { source })).context,
    prompt: async (prompt) => (await event('UserPromptSubmit', { prompt })).context,
    reply: (text) => event('Stop', { last_assistant_message: text }),
    edit: (file) => event('PostToolUse', { tool_name: 'Edit', tool_input: { file_path: workspace.path(file) } }),
    pass: (command, stdout = '') =>
      event('PostToolUse', { tool_name: 'Bash', tool_input: { command }, tool_response: { stdout } }),
    fail: (command, output) =>
      event('PostToolUseFailure', { tool_name: 'Bash', tool_input: { command }, error: `Exit code 1\n${output}` }),
  };
}

export const inboxOf = (workspace) => reviewInbox(projectOf(workspace)).inbox;
