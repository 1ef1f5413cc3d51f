import { statSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { withoutPrivateDeep } from '../../secrets/index.ts';
import { type Host, MEBIBYTE, readRange } from '../../util/index.ts';
import type { Agent } from '../agent.ts';
import type { ConversationEvent } from '../conversation.ts';
import type { Hooks, TranscriptFollower } from '../hooks.ts';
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
  /** True when steps from before `from`, or among these, have been rewound. */
  wasRewound?: boolean;
}

/** The agent may be in the middle of the last line. */
function wholeLinesIn(bytes: Buffer): number {
  const lastLineAt = bytes.lastIndexOf(NEWLINE) + 1;
  return parseObject(bytes.toString('utf8', lastLineAt)) ? bytes.length : lastLineAt;
}

function feed(follower: TranscriptFollower, bytes: Buffer): void {
  for (const line of bytes.toString().split('\n')) {
    const record = line && !follower.skips?.(line) && parseObject(line.trimStart());
    if (record) follower.read(record);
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
  const head = readRange(path, from, Math.min(tailStart - from, HEAD_BYTES));
  const tail = readRange(path, tailStart, stats.size - tailStart);
  const whole = wholeLinesIn(tail);

  const steps: ConversationEvent[] = [];
  const follower = await hooks.follow(host, { ...conversation, offset: from }, (step) =>
    steps.push(withoutPrivateDeep(step)),
  );
  for (const bytes of [head, tail.subarray(0, whole)]) feed(follower, bytes);
  follower.finish?.();
  return {
    from,
    to: tailStart + whole,
    steps,
    usedPercent: follower.usedPercent?.(),
    wasRewound: follower.wasRewound?.(),
  };
}

/** The end of what was read. A checksum of the bytes before it distinguishes a grown file from a rewritten one. */
export interface Position {
  offset: number;
  checksum: number;
}

/** This many bytes are read again, for the calls whose results had not come yet. */
const OVERLAP_BYTES = MEBIBYTE / 4;
const CHECKED_BYTES = 4096;
const MAX_GROWTH_BYTES = 32 * MEBIBYTE;
/** A subagent's edits are in a file of its own, which only a whole read opens. */
const STARTS_SUBAGENT = /^(?:task|agent|\w+_agent)$/i;

/** Undefined unless a line ends at `offset`. */
export function positionAt(path: string, offset: number): Position | undefined {
  const before = readRange(path, Math.max(0, offset - CHECKED_BYTES), Math.min(offset, CHECKED_BYTES));
  return before.at(-1) === NEWLINE && path.endsWith('.jsonl') ? { offset, checksum: crc32(before) } : undefined;
}

/** Every step that a transcript has gained. Undefined where that takes a whole read, as it does after a rewind. */
export async function readOn(
  host: Host,
  agent: Agent,
  conversation: { session: string; transcript: string },
  { offset, checksum }: Position,
): Promise<{ steps: ConversationEvent[]; position?: Position } | undefined> {
  const path = conversation.transcript;
  const { size } = statSync(path);
  if (size < offset || size - offset > MAX_GROWTH_BYTES || positionAt(path, offset)?.checksum !== checksum)
    return undefined;
  const start = Math.max(0, offset - OVERLAP_BYTES);
  const steps: ConversationEvent[] = [];
  const follower = await (await agent.hooks?.())?.follow?.(host, { ...conversation, offset: start }, (step) =>
    steps.push(withoutPrivateDeep(step)),
  );
  if (!follower) return undefined;
  feed(follower, readRange(path, start, offset - start));
  steps.length = 0;
  const gained = readRange(path, offset, size - offset);
  const whole = wholeLinesIn(gained);
  feed(follower, gained.subarray(0, whole));
  if (follower.wasRewound?.() || steps.some((step) => step.kind === 'tool' && STARTS_SUBAGENT.test(step.name)))
    return undefined;
  return { steps, position: positionAt(path, offset + whole) };
}
