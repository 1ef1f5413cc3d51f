import type { Host } from '../../util/index.ts';
import type { Conversation, ConversationEvent, EmitEvent } from '../conversation.ts';
import { asNumber, asObject, asString, type Json, stringOf, textOf } from '../reading/json.ts';
import { readBranch } from '../reading/records.ts';
import { replySteps } from '../reading/turns.ts';
import { callsIn, endingOf, eventsOfResult, requestIn } from './messages.ts';

/** The file keeps both the turns that `/tree` went back over and the turns before a compaction. */
export async function read(host: Host, { path }: Conversation, emit: EmitEvent): Promise<void> {
  const inputs = new Map<unknown, unknown>();
  for (const entry of readBranch(host, path, { id: 'id', parent: 'parentId' })) {
    const summary = entry.type === 'compaction' && asString(entry.summary)?.trim();
    const events: ConversationEvent[] = summary
      ? [{ kind: 'summary', text: summary }]
      : eventsOf(asObject(entry.message), inputs);
    for (const event of events) emit({ ...event, at: asString(entry.timestamp) });
  }
}

function eventsOf(message: Json, inputs: Map<unknown, unknown>): ConversationEvent[] {
  switch (message.role) {
    case 'assistant':
      for (const call of callsIn(message)) inputs.set(call.id, call.arguments);
      return replySteps(textOf(message.content), endingOf(message));
    case 'toolResult': {
      const input = inputs.get(message.toolCallId);
      inputs.delete(message.toolCallId);
      return eventsOfResult(message.toolName, input, message);
    }
    case 'bashExecution': {
      // With `!!` the user keeps a command from the model, so it is kept from the next one too.
      if (message.excludeFromContext) return [];
      const [command, output] = [stringOf(message.command), stringOf(message.output)];
      const exitCode = asNumber(message.exitCode);
      const failed = exitCode === undefined ? undefined : exitCode !== 0;
      return [{ kind: 'command', command, output, exitCode, failed, byUser: true }];
    }
    default:
      return [requestIn(message) ?? []].flat();
  }
}
