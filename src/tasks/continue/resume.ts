import { findAgent } from '../../agents/index.ts';
import {
  type AppliedPatch,
  allHandoffs,
  applyHandoffPatch,
  describePatchGaps,
  describeSince,
  handoffPrompts,
  type Milestone,
  milestoneOf,
  pathForAgent,
  previewHandoff,
  readGitState,
  SINCE_HEADING,
  type Since,
  whatHappenedSince,
} from '../../handoff/index.ts';
import type { StoredHandoff } from '../../memory/index.ts';
import type { Project } from '../../project/index.ts';
import { scrub } from '../../secrets/index.ts';
import { renderTemplate, stripControls, UserError } from '../../util/index.ts';
import { taskSource } from '../source.ts';
import type { Candidate } from './candidates.ts';

/** The names in snake case are AI Switch's, so that prompts written for it go on working. */
export interface Resumption {
  /** All that an agent needs, to paste anywhere. */
  resume_prompt: string;
  handoff_markdown: string;
  /** One line for an agent that has mixai. */
  quick_continue_instruction: string;
  since?: Since;
  applied?: AppliedPatch;
}

export function quickInstruction(id: string): string {
  return renderTemplate('quick-continue.md', { id }).trim();
}

/** The handoff of a piece of work. For a task, that is the last one that was made of it. */
function handoffOf({ project, task, handoff }: Candidate): StoredHandoff | undefined {
  return task ? allHandoffs(project).find((one) => one.task === task.id) : handoff;
}

function milestone({ listing, conversation }: Candidate, handoff: StoredHandoff | undefined): Milestone {
  const date = conversation?.lastHeardAt ?? new Date(listing.updatedAt);
  return handoff && handoff.date >= date ? milestoneOf(handoff) : { date, branch: listing.branch };
}

function restorePatch(project: Project, handoff: StoredHandoff | undefined, id: string): Promise<AppliedPatch> {
  if (handoff) return applyHandoffPatch(project, handoff);
  throw new UserError(`No handoff was made of ${id}, so it has no patch.`, 'Leave out --apply.');
}

async function bodyOf(candidate: Candidate): Promise<string> {
  const { project, task, handoff, conversation } = candidate;
  return task ? previewHandoff(project, taskSource(project, task)) : (handoff ?? conversation).body;
}

function promptOf({ project, listing: { id, path, by }, task, handoff }: Candidate, body: string): string {
  if (handoff) return handoffPrompts({ ...handoff, body }, pathForAgent(project, handoff)).whole;
  const values = { id, path, from: findAgent(by ?? '')?.name ?? 'another agent', handoff: body.trim() };
  return renderTemplate(task ? 'continue-task.md' : 'continue-conversation.md', values).trim();
}

/** A task is rendered as it stands now. Nothing is written but the patch, with `apply`. */
export async function resumptionOf(candidate: Candidate, apply = false): Promise<Resumption> {
  const { project, listing } = candidate;
  const handoff = handoffOf(candidate);
  const applied = apply ? await restorePatch(project, handoff, listing.id) : undefined;
  const since = await whatHappenedSince(project, readGitState(project), milestone(candidate, handoff));
  const gaps = applied ? describePatchGaps(applied) : [];
  const news = [...gaps.map((gap) => `- ${gap}`), ...describeSince(since)];
  const markdown = await bodyOf(candidate);
  const body = news.length > 0 ? `## ${SINCE_HEADING}\n\n${news.join('\n')}\n\n${markdown.trim()}` : markdown;
  const clean = (text: string): string => scrub(project, stripControls(text));
  return {
    resume_prompt: clean(promptOf(candidate, body)),
    handoff_markdown: clean(markdown),
    quick_continue_instruction: quickInstruction(listing.id),
    since,
    applied,
  };
}
