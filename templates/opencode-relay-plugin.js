// "mixai relay" loads this for one start of OpenCode. It notes which session is at work, and how its last request failed.
import { readFileSync, renameSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const path = join(process.env.MIXAI_RELAY ?? '', `${process.pid}.json`);
const parents = new Map();

function note(session, failure) {
  // A subagent that waits keeps its parent waiting. Any other news of it says nothing of the parent.
  if (parents.has(session)) return failure?.retryAt && note(parents.get(session), failure);
  if (!process.env.MIXAI_RELAY) return;
  try {
    writeFileSync(`${path}.new`, JSON.stringify({ session, at: Date.now(), ...failure }));
    renameSync(`${path}.new`, path);
  } catch {}
}

/** Version 1 drops its prompt when it opens a session. */
async function resume(client) {
  const file = join(process.env.MIXAI_RELAY, 'resume.json');
  const { session: id, prompt: text } = JSON.parse(readFileSync(file, 'utf8'));
  unlinkSync(file);
  const { data } = await client.session.messages({ path: { id } });
  // Left to the defaults, a session that was only planning would go on as one that edits.
  const { agent, model, variant = model.variant } = data.findLast(({ info }) => info.role === 'user').info;
  await client.session.promptAsync({ path: { id }, body: { agent, model, variant, parts: [{ type: 'text', text }] } });
}

async function server({ client }) {
  note();
  // The server answers no request until its plugins have loaded.
  resume(client).catch(() => {});
  return {
    'chat.message': async ({ sessionID }) => note(sessionID),
    async event({ event: { type, properties } }) {
      const { info, sessionID, status, error } = properties ?? {};
      if (type === 'session.created' && info.parentID) parents.set(info.id, info.parentID);
      if (type === 'session.status' && status.type === 'retry')
        note(sessionID, { error: { message: status.message }, retryAt: status.next });
      if (type === 'session.error') note(sessionID, { error });
    },
  };
}

async function setup({ session, event }) {
  note();
  await session.hook('prompt', ({ sessionID }) => note(sessionID));
  const listen = async () => {
    for await (const { type, data } of event.subscribe()) {
      if (type === 'session.created' && data.parentID) parents.set(data.sessionID, data.parentID);
      if (type === 'session.retry.scheduled') note(data.sessionID, { error: data.error, retryAt: data.at });
      if (type === 'session.execution.failed') note(data.sessionID, { error: data.error });
      if (/^session\.execution\.(?:succeeded|interrupted)$/.test(type)) note(data.sessionID);
    }
  };
  listen().catch(() => {});
}

export default { id: 'mixai-relay', server, setup };
