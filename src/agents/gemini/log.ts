import { readText } from '../../util/index.ts';
import { asObject, asObjects, asString, type Json, parseObject, stringOf } from '../reading/json.ts';
import { MAX_DOCUMENT_MEBIBYTES, readLines, readObjects } from '../reading/lines.ts';
import type { SkippedRecords } from '../reading/skipped.ts';

// A chat is a log of operations. `$patch` is never applied: it only rewords messages for the model, and at a
// compression it removes the turns that hold the user's own words.
const KNOWN_OPERATIONS = ['$set', '$patch', '$rewindTo', 'sessionId'];
const USUAL_START = /^\{"id":("[\w-]+"),"timestamp":"[^"]*","type":("\w+"),/;

/** An older chat: one document, whose `messages` have the same shape. */
function readDocument(path: string): Json {
  const document = parseObject(readText(path, { maxMebibytes: MAX_DOCUMENT_MEBIBYTES }) ?? '');
  if (!document) throw new Error('it is damaged: it is no JSON document');
  return document;
}

function messagesOf(record: Json): Json[] {
  return typeof record.id === 'string' ? [record] : asObjects(asObject(record.$set).messages ?? record.messages);
}

/** The header, then every version of every message, rewound or not. */
export function* rawRecords(path: string): Generator<Json> {
  for (const record of path.endsWith('.json') ? [readDocument(path)] : readObjects(path)) {
    if (typeof record.id !== 'string') yield record;
    yield* messagesOf(record);
  }
}

interface Entry {
  id: string;
  type: unknown;
  /** The line of the message's last version. */
  line: number;
}

/** Follows the log to tell which line holds each message that still stands. */
class Timeline {
  private readonly entries: Entry[] = [];
  private readonly byId = new Map<string, Entry>();
  /** What the last rewind dropped, until it is known whether the user asked for that. */
  private rewound: Entry[] = [];

  /** A list of all messages repeats the earlier ones as the model sees them, so only its new ones count. */
  add(id: string, type: unknown, line: number, isInList: boolean): void {
    const known = this.byId.get(id);
    if (known) {
      if (!isInList) known.line = line;
      return;
    }
    // Gemini CLI itself rewinds a request that failed. The user still wants it done.
    if (type === 'error') for (const entry of this.rewound) this.push(entry);
    if (type !== 'info' && type !== 'warning') this.rewound = [];
    this.push({ id, type, line });
  }

  rewindTo(id: string): void {
    const entry = this.byId.get(id);
    if (!entry) return;
    this.rewound = this.entries.splice(this.entries.lastIndexOf(entry));
    for (const dropped of this.rewound) this.byId.delete(dropped.id);
  }

  finish(): Map<string, Entry> {
    // A run without a terminal records no error after that rewind.
    if (this.rewound.every(({ type }) => type !== 'gemini')) for (const entry of this.rewound) this.push(entry);
    return this.byId;
  }

  private push(entry: Entry): void {
    this.entries.push(entry);
    this.byId.set(entry.id, entry);
  }
}

/** The first of two passes. It parses a line only when a pattern cannot find the id. */
function currentEntries(path: string): Map<string, Entry> {
  const timeline = new Timeline();
  let lineNumber = 0;
  for (const line of readLines(path)) {
    lineNumber++;
    const [, id, type] = (line.endsWith('}') && USUAL_START.exec(line)) || [];
    if (id && type) {
      // The id and type are parsed, because a slice would keep its whole line in memory.
      timeline.add(JSON.parse(id), JSON.parse(type), lineNumber, false);
      continue;
    }
    const record = parseObject(line) ?? {};
    if (typeof record.$rewindTo === 'string') timeline.rewindTo(record.$rewindTo);
    for (const message of messagesOf(record))
      timeline.add(stringOf(message.id), message.type, lineNumber, message !== record);
  }
  return timeline.finish();
}

/** The messages as the chat stands now, each in its last version. */
export function* currentMessages(path: string, skipped: SkippedRecords): Generator<Json> {
  if (path.endsWith('.json')) return yield* messagesOf(readDocument(path));
  const standing = currentEntries(path);
  let lineNumber = 0;
  for (const line of readLines(path)) {
    const record = skipped.parse(line, ++lineNumber);
    if (!record) continue;
    if (!asString(record.id) && !KNOWN_OPERATIONS.some((key) => key in record)) skipped.unknown(Object.keys(record)[0]);
    yield* messagesOf(record).filter(({ id }) => standing.get(stringOf(id))?.line === lineNumber);
  }
}
