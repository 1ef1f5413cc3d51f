import { join } from 'node:path';
import { listFolder } from '../../util/index.ts';
import type { Ending } from '../conversation.ts';
import { asObject, asObjects, asString, type Json, parseObject, stringOf, textOf } from '../reading/json.ts';
import { readLines } from '../reading/lines.ts';
import type { SkippedRecords } from '../reading/skipped.ts';
import { assistantSteps, endingOfError, inputOf, type Step, userSteps } from './steps.ts';
import { textLogSteps } from './text-log.ts';

/** The transcripts in a folder, by id: `<id>/<id>.jsonl`, or else the older `<id>.jsonl` or `<id>.txt`. */
export function logsIn(folder: string): Map<string, string> {
  const entries = listFolder(folder);
  const nested = entries.flatMap(({ name }) =>
    /\.(?:jsonl|txt)$/.test(name)
      ? []
      : listFolder(join(folder, name)).map((entry) => ({ name: entry.name, folder: join(folder, name) })),
  );
  const files = [...entries.map(({ name }) => ({ name, folder })), ...nested];
  const withExtension = (extension: string): [string, string][] =>
    files
      .filter(({ name }) => name.endsWith(extension))
      .map((file): [string, string] => [file.name.slice(0, -extension.length), join(file.folder, file.name)])
      .filter(([id, path]) => [join(folder, id), join(folder, id, id)].includes(path.slice(0, -extension.length)));
  return new Map([...withExtension('.txt'), ...withExtension('.jsonl')]);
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
