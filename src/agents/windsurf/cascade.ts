// Cascade's own history is encrypted. It writes these transcripts only while a transcript hook is set.
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Host } from '../../util/index.ts';
import type { ProjectFolders } from '../agent.ts';
import type { Conversation, ConversationEvent, EmitEvent } from '../conversation.ts';
import { eventsOfCall, pathsOfInput, type ToolPatterns } from '../reading/calls.ts';
import { InferredEndings } from '../reading/endings.ts';
import { asNumber, asObject, asString, type Json, stringOf } from '../reading/json.ts';
import { readObjects } from '../reading/lines.ts';
import { describeEach } from '../reading/listing.ts';
import { pathsIn, rootHoldingAny } from '../reading/places.ts';
import { readRecords } from '../reading/records.ts';

const TOOLS: ToolPatterns = { shell: /command/, edit: /^code_action$/ };

export function transcriptsFolder({ home }: Host): string {
  return join(home, '.windsurf', 'transcripts');
}

/** A step keeps its data under a key that equals its type. */
function dataOf(step: Json): Json {
  return asObject(step[stringOf(step.type)]);
}

export function listTranscripts(host: Host, folders: ProjectFolders): Conversation[] {
  return describeEach(host, folders, pathsIn(transcriptsFolder(host), /\.jsonl$/), describe);
}

/** A transcript names no folder, so it is inferred from the paths that its tools used. */
function describe(path: string, folders: ProjectFolders): Conversation | undefined {
  let title: string | undefined;
  for (const step of readObjects(path)) {
    const data = dataOf(step);
    title ||= asString(data.user_response);
    const cwd = rootHoldingAny(folders, [asString(data.cwd) ?? [], pathsOfInput(data)].flat());
    if (!title || !cwd) continue;
    const [id, updatedAt] = [basename(path, '.jsonl'), statSync(path).mtime];
    return { agent: 'windsurf', id, title, cwd, updatedAt, path, isNotResumable: true };
  }
  return undefined;
}

export function readTranscript(host: Host, path: string, emit: EmitEvent): void {
  const turns = new InferredEndings(emit);
  for (const step of readRecords(host, path)) eventsOf(step).forEach(turns.emit);
  turns.endTurn();
}

function eventsOf(step: Json): ConversationEvent[] {
  const data = dataOf(step);
  if (step.type === 'user_input' || step.type === 'planner_response') {
    const text = asString(data.user_response ?? data.response)?.trim();
    return text ? [{ kind: step.type === 'user_input' ? 'user' : 'assistant', text }] : [];
  }
  const result = {
    output: asString(data.output) ?? '',
    exitCode: asNumber(data.exit_code),
    failed: step.status === 'error',
    isUnfinished: step.status !== 'done' && step.status !== 'error',
  };
  const input = { ...data, command: data.command_line ?? data.command };
  return eventsOfCall(TOOLS, { name: stringOf(step.type), input, result });
}
