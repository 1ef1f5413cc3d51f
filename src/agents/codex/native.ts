import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { type Host, readText } from '../../util/index.ts';
import { jsonLines, type NativeConversation, type NativeMessage, type NativeRequest } from '../native.ts';
import { asObject, asString, type Json } from '../reading/json.ts';
import { codexHome } from './home.ts';

export function describe({ host, cwd, messages }: NativeRequest): NativeConversation {
  const id = randomUUID();
  const timestamp = (messages[0]?.at ?? host.now()).toISOString();
  const meta = {
    id,
    timestamp,
    cwd,
    originator: 'mixai',
    cli_version: '0.0.0',
    source: 'cli',
    // In a thread of the older kind, Codex does not record the commands that it goes on to run.
    history_mode: 'paginated',
    // The terminal UI refuses a thread whose provider the user has not set up.
    model_provider: configuredProvider(host),
  };
  let turnId = '';
  const records = messages.flatMap((message) => {
    if (message.role === 'user') turnId = randomUUID();
    return recordsOf(message, id, turnId);
  });
  const lines = [{ timestamp, type: 'session_meta', payload: meta }, ...records];
  const name = `rollout-${timestamp.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`;
  return {
    by: 'store',
    id,
    path: join(codexHome(host), 'sessions', ...timestamp.slice(0, 10).split('-'), name),
    content: jsonLines(lines.map((line, ordinal) => ({ ...line, ordinal }))),
  };
}

/** A `response_item` is for the model. The screen is drawn from the items, or in older releases from the messages. */
function recordsOf({ role, text, at }: NativeMessage, thread_id: string, turn_id: string): Json[] {
  const timestamp = at.toISOString();
  const event = (type: string, fields: Json): Json => ({ timestamp, type: 'event_msg', payload: { type, ...fields } });
  const forModel = (type: string): Json => ({
    timestamp,
    type: 'response_item',
    payload: { type: 'message', role, content: [{ type, text }] },
  });
  const item = (type: string, part: Json): Json =>
    event('item_completed', { thread_id, turn_id, item: { type, id: randomUUID(), content: [part] } });
  return role === 'user'
    ? [
        event('task_started', { turn_id }),
        forModel('input_text'),
        item('UserMessage', { type: 'text', text, text_elements: [] }),
        event('user_message', { message: text }),
      ]
    : [
        forModel('output_text'),
        item('AgentMessage', { type: 'Text', text }),
        event('agent_message', { message: text }),
        event('task_complete', { turn_id }),
      ];
}

function configuredProvider(host: Host): string {
  const config = readConfig(join(codexHome(host), 'config.toml'));
  const profile = asObject(asObject(config.profiles)[asString(config.profile) ?? '']);
  return asString(profile.model_provider ?? config.model_provider) ?? 'openai';
}

function readConfig(path: string): Json {
  const text = readText(path) ?? '';
  try {
    return parse(text);
  } catch {
    // The parser's own message quotes the file, which can hold a token.
    throw new Error(`${path} is not valid TOML, so its model provider is unknown`);
  }
}
