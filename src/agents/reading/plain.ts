import { asObject, type Json, lookUp, textOf } from './json.ts';

const ROLES: Record<string, PlainMessage['kind']> = {
  user: 'user',
  human: 'user',
  assistant: 'assistant',
  model: 'assistant',
};

export interface PlainMessage {
  kind: 'user' | 'assistant';
  text: string;
}

/** The message in a record of a shape that no adapter knows, if it has a role and words where most formats put them. */
export function plainMessage(record: Json): PlainMessage | undefined {
  for (const holder of [record, record.message, record.payload, record.data].map(asObject)) {
    const kind = lookUp(ROLES, holder.role ?? holder.type);
    const text = kind && textOf(holder.content ?? holder.text ?? holder.parts).trim();
    if (kind && text) return { kind, text };
  }
  return undefined;
}
