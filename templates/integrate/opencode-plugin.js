// Written by "mixai integrate", which stops updating this file once you edit it.
// It tells `mixai hook {{agent}}` what happens, and gives the model what that answers. Without mixai it does nothing.
import { spawn } from 'node:child_process';

const TIMEOUT_MS = 15_000;
const WORKING_TOOLS = /^(?:bash|shell|read|edit|multiedit|write|patch|apply_patch|todowrite)$/;

{{callMixai}}

/** What both versions of OpenCode need. `notify` shows the user a message. */
function follow(cwd, notify) {
  const sessions = new Map();
  const subagents = new Set();
  const stateOf = (id) => sessions.get(id) ?? sessions.set(id, { context: [], source: 'startup' }).get(id);

  async function send(id, event, fields) {
    if (!id || subagents.has(id)) return;
    const answer = await callMixai({ hook_event_name: event, session_id: id, cwd, ...fields });
    if (answer.additionalContext) stateOf(id).context.push(answer.additionalContext);
    if (answer.systemMessage) notify?.(answer.systemMessage);
  }

  /** Once for a session, and again after each compaction. */
  function start(id, prompt) {
    const state = stateOf(id);
    state.started ??= send(id, 'SessionStart', { source: state.source, prompt });
    return state.started;
  }

  return {
    created: (id, parent) => parent && subagents.add(id),
    async prompt(id, prompt) {
      Object.assign(stateOf(id), { isWorking: true, reply: undefined });
      await start(id, prompt);
      await send(id, 'UserPromptSubmit', { prompt });
    },
    /** OpenCode stores none of it, so it goes with every request. */
    async context(id) {
      await start(id);
      return stateOf(id).context.join('\n\n');
    },
    tool: (id, name, input, response) =>
      WORKING_TOOLS.test(name) &&
      send(id, 'PostToolUse', { tool_name: name, tool_input: input, tool_response: response }),
    replied: (id, reply) => Object.assign(stateOf(id), { reply }),
    async stop(id, error) {
      const state = stateOf(id);
      if (!state.isWorking) return;
      state.isWorking = false;
      await send(id, 'Stop', { last_assistant_message: state.reply, error });
    },
    compacting: (id) => send(id, 'PreCompact'),
    compacted: (id) => Object.assign(stateOf(id), { context: [], source: 'compact', started: undefined }),
  };
}

const textOf = (parts = []) =>
  parts.flatMap((part) => (part.type === 'text' && !part.synthetic ? part.text : [])).join('\n');

async function version1({ directory, client }) {
  const toast = (message) => client.tui.showToast({ body: { message, variant: 'warning' } }).catch(() => {});
  const mixai = follow(directory, toast);
  return {
    'chat.message': ({ sessionID }, { parts }) => mixai.prompt(sessionID, textOf(parts)),
    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      const text = await mixai.context(sessionID);
      if (text) system.push(text);
    },
    'tool.execute.after': async ({ sessionID, tool, args }, result) =>
      mixai.tool(sessionID, tool, args, { output: result?.output, exit_code: result?.metadata?.exit }),
    'experimental.text.complete': async ({ sessionID }, { text }) => mixai.replied(sessionID, text),
    'experimental.session.compacting': ({ sessionID }) => mixai.compacting(sessionID),
    async event({ event: { type, properties } }) {
      if (type === 'session.created') mixai.created(properties.info.id, properties.info.parentID);
      if (type === 'session.compacted') mixai.compacted(properties.sessionID);
      if (type === 'session.idle' || type === 'session.error') await mixai.stop(properties.sessionID, properties.error);
    },
  };
}

async function version2({ location, session, tool, event }) {
  const mixai = follow(location.directory);
  await session.hook('prompt', ({ sessionID, prompt }) => mixai.prompt(sessionID, prompt.text));
  await session.hook('context', async ({ sessionID, system }) => {
    const text = await mixai.context(sessionID);
    if (text) system.push({ type: 'text', text });
  });
  await session.hook('compaction', ({ sessionID }) => mixai.compacting(sessionID));
  await tool.hook('execute.after', async ({ sessionID, tool: name, input, status, result }) => {
    const response = { output: textOf(result?.content), exit_code: result?.metadata?.exit };
    await mixai.tool(sessionID, name, input, { ...response, success: status === 'completed' });
  });
  const listen = async () => {
    for await (const { type, data } of event.subscribe()) {
      if (type === 'session.created') mixai.created(data.sessionID, data.parentID);
      if (type === 'session.text.ended') mixai.replied(data.sessionID, data.text);
      if (type === 'session.compaction.ended') mixai.compacted(data.sessionID);
      if (type === 'session.execution.interrupted') mixai.stop(data.sessionID, { type });
      if (/^session\.execution\.(?:succeeded|failed)$/.test(type)) mixai.stop(data.sessionID, data.error);
    }
  };
  listen().catch(() => {});
}

export default { id: 'mixai', server: version1, setup: version2 };
