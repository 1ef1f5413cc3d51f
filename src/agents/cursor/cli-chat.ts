// The CLI's `store.db`: JSON messages under their hashes, and a protobuf record that lists those of the live context.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Host, SqlQuery } from '../../util/index.ts';
import { type ToolCall, type ToolResult, UNFINISHED } from '../reading/calls.ts';
import { objectInColumn } from '../reading/database.ts';
import { asObjects, asString, type Json, parseObject, stringOf, textOf } from '../reading/json.ts';
import { assistantSteps, inputOf, type Step, userSteps } from './steps.ts';
import { cliChatFolders } from './store.ts';

/** Field 1, of 32 bytes. The record opens with one for each message. */
const MESSAGE_REFERENCE = Buffer.from([0x0a, 0x20]);
const REFERENCE_BYTES = MESSAGE_REFERENCE.length + 32;

export function cliChatPath(host: Host, cwd: string, id: string): string | undefined {
  return cliChatFolders(host, cwd)
    .map((folder) => join(folder, id, 'store.db'))
    .find((path) => existsSync(path));
}

function* messagesOf(query: SqlQuery): Generator<Json> {
  const blob = (id: string): unknown => query('SELECT data FROM blobs WHERE id = ?', [id])[0]?.data;
  const [row] = query("SELECT value FROM meta WHERE key = '0'");
  const meta = parseObject(Buffer.from(String(row?.value), 'hex').toString());
  const root = meta && !meta.subagentInfo ? blob(stringOf(meta.latestRootBlobId)) : undefined;
  let rest = Buffer.from(root instanceof Uint8Array ? root : []);
  for (; MESSAGE_REFERENCE.equals(rest.subarray(0, MESSAGE_REFERENCE.length)); rest = rest.subarray(REFERENCE_BYTES))
    yield objectInColumn(blob(rest.toString('hex', MESSAGE_REFERENCE.length, REFERENCE_BYTES))) ?? {};
}

export function cliChatSteps(query: SqlQuery): Step[] {
  const steps: Step[] = [];
  const calls = new Map<unknown, ToolCall>();
  for (const { role, content } of messagesOf(query)) {
    if (role === 'user') steps.push(...userSteps(textOf(content)));
    if (role === 'assistant' && typeof content === 'string') steps.push(...assistantSteps(content));
    for (const part of asObjects(content)) {
      if (role === 'assistant' && part.type === 'text') steps.push(...assistantSteps(asString(part.text) ?? ''));
      if (part.type === 'tool-call') {
        const call = {
          kind: 'call' as const,
          name: stringOf(part.toolName),
          input: inputOf(part.args),
          result: UNFINISHED,
        };
        calls.set(part.toolCallId, call);
        steps.push(call);
      }
      const answered = part.type === 'tool-result' ? calls.get(part.toolCallId) : undefined;
      if (answered) answered.result = resultOf(textOf(part.result));
    }
  }
  return steps;
}

function resultOf(text: string): ToolResult {
  const exit = /^Exit code: (-?\d+)\s*(?:Command output:\s*)?/.exec(text);
  if (!exit) return { output: text, failed: /^(?:Error|Rejected)\b/.test(text) };
  const output = text.slice(exit[0].length);
  const fenceEnd = output.startsWith('```') ? output.lastIndexOf('\n```') : -1;
  return {
    output: fenceEnd < 0 ? output : output.slice(output.indexOf('\n') + 1, fenceEnd),
    exitCode: Number(exit[1]),
  };
}
