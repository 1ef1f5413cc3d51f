import { splitSections } from '../markdown/index.ts';

export const FINDINGS_INTRO = 'Excerpts from the conversation, in order. A later one overrules an earlier one.';

/** The headings of a HANDOFF.md, in order. Stored checkpoints are read by them, so they must not change. */
export const HANDOFF_SECTIONS = {
  ownNote: 'In its own words',
  objective: 'Objective',
  instructions: 'Standing instructions',
  stop: 'Where it stopped',
  next: 'Next steps',
  progress: 'Done so far',
  notes: 'Notes',
  decisions: 'Decisions',
  findings: 'What was found',
  files: 'Files changed',
  checks: 'Tests and builds',
  git: 'Git',
  memory: 'Memory',
  // Only stored handoffs of format 1 have these two.
  failures: 'Tried and failed',
  exchanges: 'Last exchanges',
} as const;

export type HandoffSection = keyof typeof HANDOFF_SECTIONS;

/** The markdown under each heading; empty where the handoff has none. */
export function handoffSections(body: string): Record<HandoffSection, string> {
  const sections = splitSections(body);
  const textUnder = (heading: string): string =>
    sections.find((section) => section.level === 2 && section.heading.toLowerCase() === heading.toLowerCase())?.text ??
    '';
  return Object.fromEntries(
    Object.entries(HANDOFF_SECTIONS).map(([key, heading]) => [key, textUnder(heading)]),
  ) as Record<HandoffSection, string>;
}

/** The top-level items of the lists in a section, each with its indented lines. */
export function listItems(section: string): string[] {
  return (section.match(/^[-*] .*(?:\n+ {2}.*)*/gm) ?? []).map((item) => item.slice(2).replace(/\n {2}/g, '\n'));
}
