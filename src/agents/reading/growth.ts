import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { withoutPrivateDeep } from '../../secrets/index.ts';
import { type Host, MEBIBYTE } from '../../util/index.ts';
import type { ConversationEvent } from '../conversation.ts';
import type { Hooks } from '../hooks.ts';
import { parseObject } from './json.ts';

// Of a longer stretch only the two ends are read: its start has the request, and its end the state of the work.
const HEAD_BYTES = MEBIBYTE;
const TAIL_BYTES = 3 * MEBIBYTE;
const NEWLINE = 0x0a;

/** What a transcript has gained between two of its bytes. */
export interface Growth {
  from: number;
  to: number;
  steps: ConversationEvent[];
  usedPercent?: number;
  /** Steps from before `from`, or among these, have been taken back. */
  wasRewound?: boolean;
}

function readRange(path: string, start: number, end: number): Buffer {
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(end - start);
    return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, start));
  } finally {
    closeSync(file);
  }
}

/** Reads on from `offset`, or from the start if the file has been cut since. Undefined when there is nothing new. */
export async function readGrowth(
  host: Host,
  hooks: Hooks,
  conversation: { session: string; transcript: string },
  offset: number,
): Promise<Growth | undefined> {
  const path = conversation.transcript;
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!hooks.follow || !stats?.isFile() || stats.size === offset) return undefined;
  const from = stats.size < offset ? 0 : offset;
  const tailStart = stats.size - from > HEAD_BYTES + TAIL_BYTES ? stats.size - TAIL_BYTES : from;
  const head = readRange(path, from, Math.min(tailStart, from + HEAD_BYTES));
  const tail = readRange(path, tailStart, stats.size);
  // The agent may be in the middle of the last line.
  const lastLineAt = tail.lastIndexOf(NEWLINE) + 1;
  const whole = parseObject(tail.toString('utf8', lastLineAt)) ? tail.length : lastLineAt;

  const steps: ConversationEvent[] = [];
  const follower = await hooks.follow(host, { ...conversation, offset: from }, (step) =>
    steps.push(withoutPrivateDeep(step)),
  );
  for (const line of [head, tail.subarray(0, whole)].flatMap((bytes) => bytes.toString().split('\n'))) {
    const record = line && !follower.skips?.(line) && parseObject(line.trimStart());
    if (record) follower.read(record);
  }
  follower.finish?.();
  return {
    from,
    to: tailStart + whole,
    steps,
    usedPercent: follower.usedPercent?.(),
    wasRewound: follower.wasRewound?.(),
  };
}
