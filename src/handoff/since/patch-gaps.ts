import { inlineCode } from '../../markdown/index.ts';
import { handoffSections, listItems, type StoredHandoff, wholeHandoff } from '../../memory/index.ts';
import type { Project } from '../../project/index.ts';
import { codeSpanIn } from '../document/checks.ts';
import type { GitState } from '../workplace/git-state.ts';
import { LEFT_OUT, type LeftOutFile } from '../workplace/patch-file.ts';
import { describeList } from './describe.ts';

const SHOWN_ITEMS = 20;

export interface PatchGaps {
  /** Files that the work changed and the patch does not hold. */
  leftOut: LeftOutFile[];
  /** Lines that have `[redacted …]` where the work had a secret. Only a patch from an earlier release has any. */
  placeholders: { path: string; line: number }[];
}

/** The files that a handoff lists as left out of its patch, but for those that are still changed in this tree. */
export function leftOutOf(project: Project, handoff: StoredHandoff, { uncommitted }: GitState): LeftOutFile[] {
  return listItems(handoffSections(wholeHandoff(project, handoff)).git).flatMap((item) => {
    const path = codeSpanIn(item);
    const reason = Object.values(LEFT_OUT).find((words) => item.endsWith(`: ${words}`));
    return path && reason && !uncommitted.some((file) => file.path === path) ? { path, reason } : [];
  });
}

const listed = (items: string[]): string =>
  describeList({ count: items.length, items: items.slice(0, SHOWN_ITEMS) }, String);

export function describeLeftOut(leftOut: LeftOutFile[]): string | undefined {
  const files = leftOut.map(({ path, reason }) => `${inlineCode(path)} (${reason})`);
  if (files.length === 0) return undefined;
  return `Left out of the patch, and so not restored: ${listed(files)}. Get those changes from whoever made the handoff.`;
}

/** What the user has to restore by hand, a sentence for each cause. */
export function describePatchGaps({ leftOut, placeholders }: PatchGaps): string[] {
  const places = placeholders.map(({ path, line }) => inlineCode(`${path}:${line}`));
  const redacted = `Secrets were removed from the patch. Put the real value in place of "[redacted …]" at ${listed(places)}.`;
  return [describeLeftOut(leftOut) ?? [], places.length > 0 ? redacted : []].flat();
}
