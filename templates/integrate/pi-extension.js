// Written by "mixai integrate", which stops updating this file once you edit it.
// It tells `mixai hook pi` what happens, and gives the model what that answers. Without mixai it does nothing.
import { execFile } from 'node:child_process';

const WORKING_TOOLS = /^(?:bash|powershell|read|edit|write)$/;
// On Windows npm installs a .cmd file, which only a shell starts.
const OPTIONS = { shell: process.platform === 'win32', windowsHide: true, timeout: 15_000 };

/** Resolves to the text for the model, if there is any. */
async function send({ sessionManager, cwd, ui }, event, fields) {
  const payload = { hook_event_name: event, session_id: sessionManager.getSessionId(), cwd, ...fields };
  const { context, notice } = await new Promise((resolve) => {
    const { stdin } = execFile('mixai', ['hook', 'pi'], OPTIONS, (_error, output) => resolve(output));
    stdin.on('error', () => {}).end(JSON.stringify(payload));
  })
    .then(JSON.parse)
    .catch(() => ({}));
  if (notice) ui.notify(notice, 'warning');
  return context;
}

function messageOf(...texts) {
  const content = texts.filter(Boolean).join('\n\n');
  return content ? { customType: 'mixai', content, display: false } : undefined;
}

export default function (pi) {
  /** Why a brief is due. It waits for the next prompt or tool, which can take it to the model. */
  let due;
  let reply;
  function brief(context, prompt) {
    const source = due;
    due = undefined;
    return source && send(context, 'SessionStart', { source, prompt });
  }

  pi.on('session_start', (_event, { sessionManager }) => {
    due = sessionManager.getBranch().some(({ message }) => message?.role === 'user') ? 'resume' : 'startup';
  });
  pi.on('before_agent_start', async ({ prompt }, context) => ({
    message: messageOf(await brief(context, prompt), await send(context, 'UserPromptSubmit', { prompt })),
  }));
  pi.on('tool_result', async ({ toolName, input, content, isError }, context) => {
    if (!WORKING_TOOLS.test(toolName)) return;
    const response = { content: toolName === 'read' ? [] : content, isError };
    const call = { tool_name: toolName, tool_input: input, tool_response: response };
    const message = messageOf(await brief(context), await send(context, 'PostToolUse', call));
    if (message) pi.sendMessage(message, { deliverAs: 'steer' });
  });
  pi.on('message_end', ({ message }) => {
    if (message.role === 'assistant') reply = message;
  });
  pi.on('agent_settled', async (_event, context) => void (await send(context, 'Stop', { reply })));
  pi.on('session_before_compact', async (_event, context) => void (await send(context, 'PreCompact')));
  pi.on('session_compact', () => {
    due = 'compact';
  });
  pi.on('session_shutdown', async (_event, context) => void (reply && (await send(context, 'SessionEnd'))));
}
