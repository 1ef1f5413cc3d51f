import type { Json } from '../reading/json.ts';
import { readLines } from '../reading/lines.ts';
import { assistantSteps, inputOf, type Step, userSteps } from './steps.ts';

const MARKER = /^(?:(?<role>user|assistant):\s*$|\[(?<aside>Tool call|Tool result|Thinking)\] *(?<name>\S*))/;

interface Block {
  kind: string;
  name?: string;
  lines: string[];
}

/** The oldest transcripts are plain text: `user:` and `assistant:` lines, and asides whose bodies are indented. */
export function* textLogSteps(path: string): Generator<Step> {
  let block: Block = { kind: 'preamble', lines: [] };
  for (const raw of readLines(path)) {
    const line = raw.replace(/\r$/, '');
    const { role, aside, name } = MARKER.exec(line)?.groups ?? {};
    const isAside = block.name !== undefined;
    const next = role ?? (block.kind === 'user' ? undefined : aside) ?? (isAside && /^\S/.test(line) && 'assistant');
    if (next) {
      yield* stepsOf(block);
      block = { kind: next, name, lines: role || aside ? [] : [line] };
    } else block.lines.push(line);
  }
  yield* stepsOf(block);
}

function stepsOf({ kind, name = '', lines }: Block): Step[] {
  if (kind === 'user') return userSteps(lines.join('\n'));
  if (kind === 'assistant') return assistantSteps(lines.join('\n'));
  return kind === 'Tool call' ? [{ kind: 'call', name, input: argumentsIn(lines) }] : [];
}

function argumentsIn(lines: string[]): Json {
  const body = lines.map((line) => line.trim());
  const pairs = body.map((line) => /^(\w+)(?:=|: )(.*)$/.exec(line)?.slice(1));
  // The pairs are reversed, so that a line within a file's contents cannot replace an argument before it.
  return pairs[0] ? Object.fromEntries(pairs.filter((pair) => pair !== undefined).reverse()) : inputOf(body.join('\n'));
}
