import type { Project } from '../project/index.ts';
import { workplaceOf } from '../project/index.ts';
import { scrubDeep } from '../secrets/index.ts';
import { renderHandoff } from './document/render.ts';
import { gatherWork, type WorkSource } from './gather.ts';
import { type GitState, readGitState } from './workplace/git-state.ts';

/** The body that a checkpoint of this source would have. Writes nothing. */
export async function previewHandoff(project: Project, source: WorkSource, knownGit?: GitState): Promise<string> {
  const workplace = workplaceOf(project, source.cwd);
  const git = knownGit ?? readGitState(workplace);
  const transcript = { write(): void {}, length: 0 };
  const { work } = await gatherWork(source, { project, workplace, git, transcript, asides: [] });
  const facts = scrubDeep(workplace, { work, agentName: source.name, git, leftOutOfPatch: [] });
  return renderHandoff(facts, project.settings.handoff.maxTokens).body;
}
