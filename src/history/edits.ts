import type { KeptStep } from '../handoff/index.ts';
import type { Project } from '../project/index.ts';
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

const isEdit = (step: KeptStep): step is KeptStep & { kind: 'edit' } => step.kind === 'edit' && !step.error;

/** The conversations that edited a path that `matches`, the newest first. Paths are relative to the project's root. */
export async function conversationsEditing(
  project: Project,
  matches: (path: string) => boolean,
  { limit = 20, seconds = Infinity } = {},
): Promise<EditingConversation[]> {
  const found = await askPast(
    project,
    ({ entries }, past) =>
      entries
        .filter(({ summary }) => summary.files.some(matches))
        .sort((a, b) => b.source.changedAt - a.source.changedAt)
        .slice(0, limit)
        .flatMap(({ row }): EditingConversation[] => {
          const kept = past.read(row.file);
          if (!kept) return [];
          const { agent, session, branch, updatedAt } = kept.header;
          const passages = passagesOf(kept);
          const edits = kept.steps.flatMap((step, index) => {
            if (!isEdit(step) || !matches(step.path)) return [];
            const passage = passages.findLastIndex((one) => one.step <= index);
            return { path: step.path, at: step.at, lines: step.lines, passage };
          });
          return [{ id: row.file, agent, session, branch, updatedAt, edits, passages }];
        }),
    seconds,
  );
  return found ?? [];
}
