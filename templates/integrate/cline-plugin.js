// Written by "mixai integrate", which stops updating this file once you edit it.
// It tells `mixai hook cline` what happens, and gives the model what that answers. Without mixai it does nothing.
import { spawn } from 'node:child_process';

const TIMEOUT_MS = 15_000;
/** Cline counts a hook that takes three seconds as failed. */
const PATIENCE_MS = 2000;
const WORKING_TOOLS = /^(?:run_commands|editor|apply_patch)$/;

{{callMixai}}

// Each session has its own copy of this module.
let session;
let isStarted = false;
let calls = Promise.resolve();
const context = [];

function send(event, fields) {
  calls = calls.then(async () => {
    const answer = await callMixai({ hook_event_name: event, ...session, ...fields });
    if (answer.additionalContext) context.push(answer.additionalContext);
  });
}

const answered = () => Promise.race([calls, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS).unref())]);

/** An answer that comes too late goes with the next one. */
async function takeContext() {
  await answered();
  return context.length > 0 ? { appendContext: context.splice(0).join('\n\n') } : undefined;
}

export default {
  name: 'mixai',
  manifest: { capabilities: ['hooks'] },
  setup(_api, { session: { sessionId } = {}, cwd }) {
    session = { session_id: sessionId, cwd };
  },
  hooks: {
    beforeRun({ snapshot: { parentAgentId, messages } }) {
      if (parentAgentId) return undefined;
      const { content = [] } =
        messages.findLast(({ role, metadata }) => role === 'user' && !metadata?.displayRole) ?? {};
      const prompt = content.flatMap(({ type, text }) => (type === 'text' ? text : [])).join('\n');
      if (!isStarted) send('SessionStart', { source: 'startup', prompt });
      isStarted = true;
      send('UserPromptSubmit', { prompt });
      return takeContext();
    },
    afterTool({ snapshot, toolCall: { toolName }, input, result }) {
      if (snapshot.parentAgentId) return undefined;
      if (WORKING_TOOLS.test(toolName))
        send('PostToolUse', { tool_name: toolName, tool_input: input, tool_response: result.output });
      return takeContext();
    },
    async afterRun({ snapshot, result: { status, outputText } }) {
      if (snapshot.parentAgentId) return;
      const error = status === 'failed' ? (snapshot.lastError ?? status) : undefined;
      send('Stop', { last_assistant_message: outputText, status, error });
      await answered();
    },
  },
};
