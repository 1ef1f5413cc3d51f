// "mixai relay" loads this for one start of Pi. It notes the open conversation, and the reply on which Pi came to rest.
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export default function (pi) {
  const path = join(process.env.MIXAI_RELAY, 'pi.json');
  let last;
  function note({ sessionManager }, reply) {
    writeFileSync(`${path}.new`, JSON.stringify({ session: sessionManager.getSessionId(), reply, at: Date.now() }));
    renameSync(`${path}.new`, path);
  }
  pi.on('session_start', (_event, context) => note(context));
  pi.on('agent_start', (_event, context) => note(context));
  pi.on('message_end', ({ message: { role, stopReason, errorMessage, timestamp } }) => {
    if (role === 'assistant') last = { stopReason, errorMessage, timestamp };
  });
  pi.on('agent_settled', ({ aborted }, context) => note(context, aborted ? undefined : last));
}
