import type { KeptConversation } from '../handoff/index.ts';
import type { Catalog } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { pick } from '../util/index.ts';
import type { Past } from './catalog.ts';
import { askPast } from './open.ts';
import { type Passage, passagesOf } from './passages.ts';

export interface EditingConversation {
  /** `memory show` opens `ID#N`, where N is a passage's place in `passages`, counted from 1. */
  id: string;
  agent: string;
  session: string;
  branch?: string;
  updatedAt: string;
  /** Its edits of those paths, in order. `lines` has the `lineHash` of each line that one wrote, where that is known. */
  edits: { path: string; at?: string; lines?: string[]; passage: number }[];
  passages: Passage[];
}

function withEdits(id: string, kept: KeptConversation, matches: (path: string) => boolean): EditingConversation {
  const passages = passagesOf(kept);
  const edits = kept.steps.flatMap((step, index) => {
    if (step.kind !== 'edit' || step.error || !matches(step.path)) return [];
    return { ...pick(step, 'path', 'at', 'lines'), passage: passages.findLastIndex((one) => one.step <= index) };
  });
  return { id, ...pick(kept.header, 'agent', 'session', 'branch', 'updatedAt'), edits, passages };
}

/** The conversations that edited a path that `matches`, the newest first. Paths are relative to the project's root. */
export async function conversationsEditing(
  project: Project,
  matches: (path: string) => boolean,
  { limit = 20, seconds = Infinity } = {},
): Promise<EditingConversation[]> {
  const find = ({ entries }: Catalog, past: Past): EditingConversation[] =>
    entries
      .filter(({ summary }) => summary.files.some(matches))
      .sort((a, b) => b.source.changedAt - a.source.changedAt)
      .slice(0, limit)
      .flatMap(({ row }) => {
        const kept = past.read(row.file);
        return kept ? withEdits(row.file, kept, matches) : [];
      });
  return (await askPast(project, find, seconds)) ?? [];
}
