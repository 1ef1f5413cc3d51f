import { withoutPrivateDeep } from '../secrets/index.ts';
import type { Agent } from './agent.ts';

/** Every reader of an agent's transcripts goes through this, so none of them sees `<private>` text. */
export function hidingPrivateText(agent: Agent): Agent {
  const load = agent.transcripts;
  if (!load) return agent;
  return {
    ...agent,
    transcripts: async () => {
      const transcripts = await load();
      return {
        ...transcripts,
        list: async (...args) => withoutPrivateDeep(await transcripts.list(...args)),
        read: (host, conversation, emit) =>
          transcripts.read(host, conversation, (event) => emit(withoutPrivateDeep(event))),
      };
    },
  };
}
