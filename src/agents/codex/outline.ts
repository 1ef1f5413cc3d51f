import { asNumber, asObject, type Json, parseObject } from '../reading/json.ts';
import { fileIncludes, readLines } from '../reading/lines.ts';
import type { HistoryPart } from './history.ts';
import { agentWords, goalOf, userPrompt } from './messages.ts';

/** A record names its kind near its start, so most lines need no parsing. */
const GLANCE_CHARS = 400;
const OPENS_OR_UNDOES_TURN = /"(?:task_started|user_message|UserMessage|thread_goal_updated|thread_rolled_back)"/;
const REPLY = /"(?:agent_message|AgentMessage|Plan)"/;

/** What must be known of a file before its records are read in order. */
export interface Outline {
  /** The lines of the turns that were rolled back, from the first to the last. */
  undone: [number, number][];
  /** `user` and `assistant`, where the file has no event with that side's words. */
  silentSides: Set<string>;
}

export function outlineOf({ path, endOrdinal }: HistoryPart): Outline {
  const outline: Outline = { undone: [], silentSides: new Set(['user', 'assistant']) };
  const turnStarts: number[] = [];
  let [lineNumber, startedAt] = [0, 0];
  let lastPrompt: Json | undefined;
  const hasRollback = fileIncludes(path, 'thread_rolled_back"');
  for (const line of readLines(path, 'latin1')) {
    if (!hasRollback && outline.silentSides.size === 0) break;
    lineNumber++;
    const start = line.slice(0, GLANCE_CHARS);
    if (!OPENS_OR_UNDOES_TURN.test(start) && !(outline.silentSides.has('assistant') && REPLY.test(start))) continue;
    const record = parseObject(line) ?? {};
    if ((asNumber(record.ordinal) ?? lineNumber - 1) >= endOrdinal) break;
    const payload = asObject(record.payload);
    const prompt = userPrompt(payload);
    if (agentWords(payload)) outline.silentSides.delete('assistant');
    if (prompt || goalOf(payload)) outline.silentSides.delete('user');
    if (payload.type === 'task_started') startedAt = lineNumber;
    // A thread that was migrated can hold a prompt in both its forms.
    if (prompt && !(lastPrompt?.type !== payload.type && userPrompt(lastPrompt ?? {}) === prompt)) {
      turnStarts.push(startedAt || lineNumber);
      [lastPrompt, startedAt] = [payload, 0];
    }
    const turns = payload.type === 'thread_rolled_back' ? (asNumber(payload.num_turns) ?? 0) : 0;
    if (turns > 0) outline.undone.push([turnStarts.splice(-turns)[0] ?? lineNumber, lineNumber]);
  }
  return outline;
}
