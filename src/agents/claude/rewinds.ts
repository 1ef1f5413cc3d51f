import type { Json } from '../reading/json.ts';
import { lastRecord } from '../reading/newest.ts';
import { classifyUserRow, toolResultsOf } from './user-rows.ts';

const isPrompt = (row: Json): boolean =>
  row.type === 'user' && !row.isSidechain && toolResultsOf(row).length === 0 && classifyUserRow(row).is === 'prompt';

/** Notices a rewind in a stretch of a transcript: a prompt that follows on from before the prompt that came last. */
export class RewindWatch {
  wasRewound = false;
  private sawPrompt = false;
  private readonly sinceLastPrompt = new Set<unknown>();

  constructor(
    private readonly path: string,
    private readonly offset: number,
  ) {}

  read(row: Json): void {
    if (row.parentUuid !== undefined && isPrompt(row)) {
      if (!this.sinceLastPrompt.has(row.parentUuid))
        this.wasRewound ||= this.sawPrompt || this.hasPromptAfter(row.parentUuid);
      this.sawPrompt = true;
      this.sinceLastPrompt.clear();
    }
    this.sinceLastPrompt.add(row.uuid);
  }

  private hasPromptAfter(parent: unknown): boolean {
    const last = lastRecord(this.path, (row) => row.uuid === parent || isPrompt(row), this.offset);
    return last !== undefined && last.uuid !== parent;
  }
}
