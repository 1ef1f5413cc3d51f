import { basename, parse } from 'node:path';
import type { Ending } from '../conversation.ts';
import { asObject, asObjects, asString, type Json, parseObject, stringOf, textOf } from '../reading/json.ts';
import { readLines } from '../reading/lines.ts';
import { pathsIn } from '../reading/places.ts';
import type { SkippedRecords } from '../reading/skipped.ts';
import { assistantSteps, endingOfError, inputOf, type Step, userSteps } from './steps.ts';
import { textLogSteps } from './text-log.ts';

export const LOG = /\.(?:jsonl|txt)$/;

/** The transcripts in a folder, by id: `<id>/<id>.jsonl`, or else the older `<id>.jsonl` or `<id>.txt`. */
export function logsIn(folder: string): Map<string, string> {
  const nestedIn = (own: string): string[] => pathsIn(own, LOG).filter((path) => parse(path).name === basename(own));
  const paths = [...pathsIn(folder, LOG), ...pathsIn(folder).flatMap((path) => (LOG.test(path) ? [] : nestedIn(path)))];
  const oldestFormatFirst = ['.txt', '.jsonl'].flatMap((ending) => paths.filter((path) => path.endsWith(ending)));
  return new Map(oldestFormatFirst.map((path) => [parse(path).name, path]));
}

/** A transcript has prompts, replies and tool calls, but no results and no times. */
export function* logSteps(path: string, skipped?: SkippedRecords): Generator<Step> {
  if (path.endsWith('.txt')) return yield* textLogSteps(path);
  let lineNumber = 0;
  for (const line of readLines(path)) {
    const record = skipped ? skipped.parse(line, ++lineNumber) : parseObject(line);
    if (!record) continue;
    const role = record.role ?? record.type;
    const content = asObject(record.message).content ?? record.content;
    if (role === 'user') yield* userSteps(textOf(content));
    else if (role === 'assistant') yield* replySteps(content);
    else if (role === 'turn_ended') yield { kind: 'stop', ...endingOf(record) };
    else if (role !== 'metadata' && role !== 'tool' && role !== 'system') skipped?.unknown(role);
  }
}

function replySteps(content: unknown): Step[] {
  if (typeof content === 'string') return assistantSteps(content);
  return asObjects(content).flatMap((block): Step[] => {
    if (block.type === 'tool_use') return [{ kind: 'call', name: stringOf(block.name), input: inputOf(block.input) }];
    return block.type === 'text' ? assistantSteps(asString(block.text) ?? '') : [];
  });
}

function endingOf({ status, error }: Json): Ending {
  const message = asString(error) ?? asString(asObject(error).message) ?? '';
  if (/abort|cancel/i.test(stringOf(status)) || /^User (?:aborted|cancell?ed)/i.test(message))
    return { endedBy: 'interrupted' };
  return status === 'error' ? endingOfError(message) : { endedBy: 'completed' };
}
