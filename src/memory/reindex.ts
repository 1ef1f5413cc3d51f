import type { Project } from '../project/index.ts';
import { joinLines, plural } from '../util/index.ts';
import { clearIndex, withCatalog } from './catalog/open.ts';
import { handoffsNewestFirst } from './handoffs.ts';
import type { SavedRecord } from './records/save.ts';
import { saveStatedRecords } from './records/statements.ts';
import { type EmbeddingReport, embedAll, renderEmbedding } from './semantic/semantic.ts';

export interface Reindexing {
  files: number;
  passages: number;
  damaged: number;
  /** The records that checkpoints state and the store lacked. They are now in the inbox. */
  derived: SavedRecord[];
  embeddings: EmbeddingReport;
}

/** Rebuilds the index, and proposes missing records from checkpoints. Vectors go by content, and are kept. */
export async function reindexMemory(project: Project): Promise<Reindexing> {
  clearIndex(project);
  const derived: SavedRecord[] = [];
  for (const handoff of [...handoffsNewestFirst(project)].reverse())
    derived.push(...(await saveStatedRecords(project, handoff)));
  const { entries, passageCount, damaged } = withCatalog(project, (catalog) => catalog);
  return {
    files: entries.filter(({ source }) => source.slice === 0).length,
    passages: passageCount,
    damaged: damaged.length,
    derived,
    embeddings: await embedAll(project),
  };
}

export function renderReindexing({ files, passages, damaged, derived, embeddings }: Reindexing): string {
  const skipped = damaged > 0 ? `, and skipped ${plural(damaged, 'damaged file')}` : '';
  return joinLines([
    ...derived.map(({ path }) => `Proposed ${path}`),
    derived.length > 0 && 'To accept or reject: mixai memory review',
    `Indexed ${plural(files, 'file')} as ${plural(passages, 'passage')}${skipped}.`,
    renderEmbedding(embeddings),
  ]);
}
