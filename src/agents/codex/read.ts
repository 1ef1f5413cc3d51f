import type { Host } from '../../util/index.ts';
import type { Conversation, EmitEvent } from '../conversation.ts';
import { subagentEdits } from '../reading/calls.ts';
import { asNumber, asString } from '../reading/json.ts';
import { readLines, readObjects } from '../reading/lines.ts';
import { SkippedRecords, skipIfUnreadable } from '../reading/skipped.ts';
import { type HistoryPart, historyOf } from './history.ts';
import { rolloutsIn } from './list.ts';
import { outlineOf } from './outline.ts';
import { RecordReader } from './records.ts';
import { type Rollout, readRollout, rolloutFiles } from './store.ts';

const KNOWN_RECORDS = new Set<unknown>([
  'session_meta',
  'event_msg',
  'response_item',
  'compacted',
  'token_usage_record',
  'world_state',
  'turn_context',
  'thread_settings_applied',
  'additional_tools',
  'reasoning',
  'inter_agent_communication_metadata',
]);

/** The model's own copy of a message, or its reasoning. Where events have the words, these need no parsing. */
const MODEL_COPY =
  /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"response_item","payload":\{"type":"(?:message|reasoning)"/;

export async function read(host: Host, conversation: Conversation, emit: EmitEvent): Promise<void> {
  const rollout = readRollout(conversation.path);
  if (!rollout) return;
  const reader = new RecordReader();
  for (const part of historyOf(host, rollout, rollout.base ? rolloutFiles(host) : []))
    readPart(host, part, reader, emit);
  const candidates = conversation.subagentFiles ?? rolloutFiles(host);
  for (const child of rolloutsIn(host, candidates, (cwd) => cwd === rollout.cwd)) {
    if (child.subagent?.parentId === rollout.threadId)
      skipIfUnreadable(host, child.path, () => readSubagentEdits(child, emit));
  }
}

function readPart(host: Host, part: HistoryPart, reader: RecordReader, emit: EmitEvent): void {
  const { path, endOrdinal } = part;
  const { undone, silentSides } = outlineOf(part);
  const skipped = new SkippedRecords(host, path);
  let lineNumber = 0;
  for (const line of readLines(path)) {
    lineNumber++;
    if (silentSides.size === 0 && MODEL_COPY.test(line) && line.endsWith('}}')) continue;
    const record = skipped.parse(line, lineNumber);
    if (!record) continue;
    if ((asNumber(record.ordinal) ?? lineNumber - 1) >= endOrdinal) break;
    if (undone.some(([first, last]) => first <= lineNumber && lineNumber <= last)) continue;
    const events = reader.eventsOf(record);
    const plain = events.length > 0 ? [] : reader.plainEventsOf(record, silentSides);
    if (plain.length > 0) skipped.tookPlainMessage();
    else if (events.length === 0 && !KNOWN_RECORDS.has(record.type)) skipped.unknown(record.type);
    for (const event of plain.length > 0 ? plain : events) {
      event.at = asString(record.timestamp);
      emit(event);
    }
  }
  skipped.report(emit);
}

/** A subagent's file repeats its parent's history and adds the model's words. Only what it changed is new. */
function readSubagentEdits({ path, subagent }: Rollout, emit: EmitEvent): void {
  const reader = new RecordReader();
  for (const record of readObjects(path)) {
    if ((asNumber(record.ordinal) ?? Infinity) < (subagent?.startOrdinal ?? 0)) continue;
    reader.eventsOf(record).flatMap(subagentEdits).forEach(emit);
  }
}
