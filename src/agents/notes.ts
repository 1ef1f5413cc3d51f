import { join } from 'node:path';
import { type Host, listFolder, unique } from '../util/index.ts';
import type { Agent, ProjectFolders } from './agent.ts';
import { skipIfUnreadable } from './reading/skipped.ts';
import { AGENTS } from './registry.ts';

/** A markdown file in which an agent keeps its own notes on a project. */
export interface AgentNote {
  agent: string;
  path: string;
}

/** Hidden folders hold an agent's drafts, and `skills` what it has not yet offered to the user. */
export function markdownUnder(folder: string): string[] {
  return listFolder(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return /^(?:\.|skills$)/.test(entry.name) ? [] : markdownUnder(path);
    return entry.isFile() && /\.md$/i.test(entry.name) ? [path] : [];
  });
}

export async function listAgentNotes(
  host: Host,
  folders: ProjectFolders,
  agents: Agent[] = AGENTS,
): Promise<AgentNote[]> {
  const notes: AgentNote[] = [];
  for (const agent of agents) {
    const { noteFolders } = (await agent.notes?.()) ?? {};
    for (const folder of unique(skipIfUnreadable(host, agent.name, () => noteFolders?.(host, folders)) ?? [])) {
      const paths = skipIfUnreadable(host, folder, () => markdownUnder(folder)) ?? [];
      notes.push(...paths.sort().map((path) => ({ agent: agent.id, path })));
    }
  }
  return notes;
}
