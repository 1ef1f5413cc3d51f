import { randomBytes } from 'node:crypto';
import type { Host } from '../../util/index.ts';
import type { NativeConversation, NativeRequest } from '../native.ts';
import { asString } from '../reading/json.ts';
import { configuredModel, majorOf } from './config.ts';
import { isRun, launch } from './launch.ts';
import { allSessions, messagesOf } from './messages.ts';
import { readStore, storeInUse } from './store.ts';
import { OPENCODE } from './variant.ts';

const NOTHING_SPENT = { cost: 0, tokens: { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } } };
const IMPORT = {
  by: 'command',
  fileName: 'opencode-session.json',
  readId: (output: string) => /Imported session: (ses_\w+)/.exec(output)?.[1],
} as const;

/** OpenCode orders by id. One starts with 48 bits of the time, inverted for a session so that the newest is first. */
function newId(prefix: 'ses' | 'msg' | 'prt', at: Date): string {
  const time = BigInt(at.getTime()) << 12n;
  const stamp = BigInt.asUintN(48, prefix === 'ses' ? ~time : time)
    .toString(16)
    .padStart(12, '0');
  return `${prefix}_${stamp}${randomBytes(7).toString('hex')}`;
}

export async function describe(request: NativeRequest): Promise<NativeConversation> {
  const version = await request.version();
  const major = majorOf(version);
  if (major === 1) return forVersion1(request);
  if (major === 2) return forVersion2(request);
  throw new Error(`each version imports its own format, and this one is ${version ?? 'unknown'}`);
}

function sessionInfo({ host, title, messages }: NativeRequest): { id: string; title: string; time: object } {
  const [first = host.now(), last = host.now()] = [messages[0]?.at, messages.at(-1)?.at];
  return { id: newId('ses', first), title, time: { created: first.getTime(), updated: last.getTime() } };
}

function forVersion2(request: NativeRequest): NativeConversation {
  const info = { ...sessionInfo(request), projectID: 'global', location: { directory: request.cwd }, ...NOTHING_SPENT };
  const messages = request.messages.map(({ role, text, at }) => {
    const [id, created] = [newId('msg', at), at.getTime()];
    if (role === 'user') return { id, type: role, time: { created }, text };
    const [model, content] = [{ id: 'handoff', providerID: 'mixai' }, [{ type: 'text', text }]];
    return { id, type: role, time: { created, completed: created }, agent: 'build', model, content, finish: 'stop' };
  });
  return {
    ...IMPORT,
    content: JSON.stringify({ info, messages }),
    args: (file: string) => ['session', 'import', '--standalone', '--directory', request.cwd, file],
  };
}

async function forVersion1(request: NativeRequest): Promise<NativeConversation> {
  const { host, cwd } = request;
  const name = configuredModel(host, cwd) ?? (await lastUsedModel(host));
  if (!name)
    throw new Error('version 1 goes on with the model that the conversation names, and none is set or was used');
  const model = { providerID: name.slice(0, name.indexOf('/')), modelID: name.slice(name.indexOf('/') + 1) };
  const info = { ...sessionInfo(request), slug: 'from-mixai', version: '1' };
  const ids = request.messages.map(({ at }) => newId('msg', at));
  const messages = request.messages.map(({ role, text, at }, index) => {
    const [id, sessionID, created] = [ids[index], info.id, at.getTime()];
    const reply = { parentID: ids[index - 1], mode: 'build', path: { cwd, root: cwd }, finish: 'stop' };
    const details =
      role === 'user'
        ? { time: { created }, model }
        : { time: { created, completed: created }, ...reply, ...model, ...NOTHING_SPENT };
    return {
      info: { id, sessionID, role, agent: 'build', ...details },
      parts: [{ id: newId('prt', at), sessionID, messageID: id, type: 'text', text }],
    };
  });
  return {
    ...IMPORT,
    content: JSON.stringify({ info, messages }),
    // The import's working folder becomes the session's. `--pure` keeps the project's plugins from running.
    args: (file: string) => ['import', '--pure', file],
    runsInProject: true,
    // The full interface drops a prompt when it opens a session.
    launch: (opening) => (isRun(opening) ? launch(opening) : ['--mini', ...launch(opening)]),
  };
}

async function lastUsedModel(host: Host): Promise<string | undefined> {
  const models = await readStore(storeInUse(OPENCODE, host), (query) => {
    const [newest] = allSessions(query)
      .filter(({ version, parentId }) => version === 1 && !parentId)
      .sort((a, b) => b.updatedMs - a.updatedMs);
    return (newest ? [...messagesOf(query, newest)] : [])
      .filter(({ type, data }) => type === 'assistant' && asString(data.modelID))
      .map(({ data }) => `${data.providerID}/${data.modelID}`);
  });
  return models.at(-1);
}
