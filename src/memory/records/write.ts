import { createStoreFile, type Project } from '../../project/index.ts';
import { newId } from '../ids.ts';
import { type Draft, formatDraft } from './draft.ts';

/** Returns the new file, relative to the store, and its text. */
export function writeDraft(project: Project, draft: Draft, dryRun: boolean): [file: string, text: string] {
  const text = formatDraft(project, draft);
  for (;;) {
    const file = `${draft.folder}/${newId(draft.date, draft.shownTitle)}.md`;
    if (dryRun || createStoreFile(project, file, text)) return [file, text];
  }
}
