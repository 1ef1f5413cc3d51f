import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '../../util/index.ts';
import { asObject, type Json } from '../reading/json.ts';
import { pathsIn } from '../reading/places.ts';

export function copilotHome(host: Host): string {
  return host.env.COPILOT_HOME || join(host.home, '.copilot');
}

function sessionsFolder(host: Host): string {
  return join(copilotHome(host), 'session-state');
}

export function locations(host: Host): string[] {
  return [sessionsFolder(host)];
}

/** Every project's transcripts. Each is in a folder that is named by its id. */
export function eventFiles(host: Host): string[] {
  return pathsIn(sessionsFolder(host))
    .map((folder) => join(folder, 'events.jsonl'))
    .filter((path) => existsSync(path));
}

/** A subagent's events are in the same file as its parent's. */
export function isSubagents(event: Json): boolean {
  return Boolean(event.agentId ?? asObject(event.data).parentToolCallId);
}
