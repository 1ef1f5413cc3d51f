// "mixai relay" keeps this here for one start of Cline, to send a prompt in the session that it opens. It can be deleted.
import { readFileSync, unlinkSync } from 'node:fs';

const file = new URL('{{url}}');

export default {
  name: 'mixai-relay',
  manifest: { capabilities: ['hooks'] },
  setup(_api, { session: { sessionId } = {} }) {
    try {
      const { session, prompt } = JSON.parse(readFileSync(file, 'utf8'));
      if (session !== sessionId) return;
      unlinkSync(file);
      globalThis.__clinePluginHost.emitEvent('queue_message', { sessionId, prompt });
    } catch {}
  },
};
