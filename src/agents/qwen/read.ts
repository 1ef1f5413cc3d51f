import type { Host } from '../../util/index.ts';
import type { Conversation, ConversationEvent, EmitEvent, UserEvent } from '../conversation.ts';
import { endingAfter } from '../reading/endings.ts';
import { asObject, asObjects, asString, type Json, stringOf, textOf } from '../reading/json.ts';
import { readBranch } from '../reading/records.ts';
import { withoutBlocks } from '../reading/tags.ts';
import { replySteps } from '../reading/turns.ts';
import { failureIn } from './limits.ts';
import { eventsOfResult } from './tools.ts';

const ADDED_PART = /^<qwen:user-prompt-submit-context>/;
const ATTACHED_FILES = /\n*--- Content from referenced files ---[\s\S]*/;

const partsOf = (message: unknown): Json[] => asObjects(asObject(message).parts).filter(({ thought }) => !thought);

/** What the user typed. Schedules, goals and background tasks write a `user` record too, with a subtype. */
export function requestIn({ type, subtype, message, systemPayload }: Json): UserEvent | undefined {
  const midTurn = subtype === 'mid_turn_user_message';
  if (type !== 'user' || (subtype && !midTurn)) return undefined;
  const typed = midTurn ? asString(asObject(systemPayload).displayText) : undefined;
  const whole = typed ?? textOf(partsOf(message).filter(({ text }) => !ADDED_PART.test(stringOf(text))));
  const text = withoutBlocks(['system-reminder'], whole.replace(ATTACHED_FILES, ''));
  return text ? { kind: 'user', text, midTurn } : undefined;
}

/** The file keeps both the turns that were rewound and the turns before a compression. */
export async function read(host: Host, { path }: Conversation, emit: EmitEvent): Promise<void> {
  const readRecord = recordReader(emit);
  for (const record of readBranch(host, path, { id: 'uuid', parent: 'parentUuid' })) readRecord(record);
}

export function recordReader(emit: EmitEvent): (record: Json) => void {
  const inputs = new Map<unknown, unknown>();
  return (record) => {
    for (const event of eventsOf(record, inputs)) emit({ ...event, at: asString(record.timestamp) });
  };
}

function eventsOf(record: Json, inputs: Map<unknown, unknown>): ConversationEvent[] {
  const parts = partsOf(record.message);
  if (record.type === 'assistant') {
    const calls = asObjects(parts.map(({ functionCall }) => functionCall));
    for (const { id, args } of calls) inputs.set(id, args);
    return replySteps(textOf(parts), { endedBy: calls.length > 0 ? 'interrupted' : 'completed' });
  }
  if (record.type === 'tool_result') {
    return asObjects(parts.map(({ functionResponse }) => functionResponse)).flatMap(({ id, name, response }) => {
      const [input, { output, error }] = [inputs.get(id), asObject(response)];
      inputs.delete(id);
      return eventsOfResult(name, input, stringOf(error ?? output), error !== undefined);
    });
  }
  if (record.subtype === 'chat_compression') {
    const text = textOf(partsOf(asObjects(asObject(record.systemPayload).compressedHistory)[0]));
    const summary = withoutBlocks(['system-reminder'], text);
    return summary ? [{ kind: 'summary', text: summary }] : [];
  }
  const failure = failureIn(record);
  return failure ? [{ kind: 'stop', ...endingAfter(failure) }] : [requestIn(record) ?? []].flat();
}
