import { type Compaction, compactMemory, plannedDigests } from '../memory/index.ts';
import type { Project } from '../project/index.ts';
import { clip, renderTemplate, stripControls } from '../util/index.ts';
import { type RunRequest, type RunResult, runWithAgent } from './run.ts';

const HISTORY_CHARS = 120_000;
const SUMMARY_CHARS = 2000;

export interface AgentCompaction extends Compaction {
  /** Anything but `completed` means that nothing was changed. */
  outcome: RunResult['outcome'];
  attempts: RunResult['attempts'];
}

/** Compacts as usual, with a model's summary above each digest's entries. The agent only reads; mixai writes. */
export async function compactWithAgent(
  project: Project,
  options: Pick<RunRequest, 'provider' | 'onProgress'>,
): Promise<AgentCompaction> {
  const summaries = new Map<string, string>();
  const attempts: RunResult['attempts'] = [];
  for (const { file, sources } of plannedDigests(project)) {
    const history = sources.map((text) => clip(text, Math.floor(HISTORY_CHARS / sources.length))).join('\n\n---\n\n');
    const prompt = renderTemplate('compact-prompt.md', { history });
    const run = await runWithAgent(project, { ...options, prompt, write: false, purpose: 'compact' });
    attempts.push(...run.attempts);
    // The originals stay, so that a second try still has them to read.
    if (run.outcome !== 'completed')
      return { dryRun: false, changes: [], handoffs: 0, notes: 0, digests: 0, outcome: run.outcome, attempts };
    summaries.set(file, clip(stripControls(run.text).trim(), SUMMARY_CHARS));
  }
  return { ...(await compactMemory(project, { summaries })), outcome: 'completed', attempts };
}
