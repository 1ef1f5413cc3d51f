import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '../../util/index.ts';
import { hasTable, tryDatabase } from '../reading/database.ts';
import { asDate, asNumber, asString, type Json, parseObject, stringOf } from '../reading/json.ts';
import { readObjects } from '../reading/lines.ts';
import { pathOfUri } from '../reading/places.ts';
import { skipIfUnreadable } from '../reading/skipped.ts';

const SAME_PROMPT_MS = 5 * 60_000;

export interface Opening {
  prompt: string;
  at: unknown;
}

/** Finds the folders that a conversation was opened on, where the root's indexes state them. */
export async function workspaceFinder(host: Host, root: string): Promise<(id: string, opening?: Opening) => string[]> {
  const path = join(root, 'history.jsonl');
  const history = (existsSync(path) && skipIfUnreadable(host, path, () => [...readObjects(path)])) || [];
  const byId = new Map(await summaries(host, root));
  const firstPrompts: Json[] = [];
  for (const entry of history) {
    if (typeof entry.workspace !== 'string') continue;
    if (entry.conversationId) byId.set(entry.conversationId, [entry.workspace]);
    else firstPrompts.push(entry);
  }
  return (id, opening) => byId.get(id) ?? (opening ? byFirstPrompt(firstPrompts, opening) : []);
}

async function summaries(host: Host, root: string): Promise<[unknown, string[]][]> {
  const rows = await tryDatabase(host, join(root, 'conversation_summaries.db'), (query) =>
    hasTable(query, 'conversation_summaries') ? query('SELECT * FROM conversation_summaries') : [],
  );
  return (rows ?? []).flatMap((row): [unknown, string[]][] => {
    const uris = [parseObject(`{"uris":${row.workspace_uris}}`)?.uris ?? row.workspace_uris].flat();
    const paths = uris.flatMap((uri) => pathOfUri(host, uri) ?? []);
    return paths.length > 0 ? [[row.conversation_id, paths]] : [];
  });
}

/** A conversation has no id yet when its first prompt is logged, so that is matched by its words and time. */
function byFirstPrompt(entries: Json[], { prompt, at }: Opening): string[] {
  const distance = ({ timestamp }: Json): number => Math.abs((asNumber(timestamp) ?? 0) - Number(asDate(at)));
  return entries
    .filter((entry) => asString(entry.display)?.trim() === prompt && distance(entry) < SAME_PROMPT_MS)
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, 1)
    .map(({ workspace }) => stringOf(workspace));
}
