import { CHARS_PER_TOKEN } from '../../ledger/index.ts';
import { quoteBlock, unquoteBlock } from '../../markdown/index.ts';
import { HANDOFF_SECTIONS, type HandoffSection, handoffSections, listItems } from '../../memory/index.ts';
import { bulletList, clip } from '../../util/index.ts';
import { isNarration } from '../../wording/index.ts';
import { passagesOf } from '../extract/passages.ts';
import { USER } from '../state.ts';
import { chooseItems, type DocumentSection, type Part, ranked, renderSections, single } from './budget.ts';
import { findingsPart, parseFindings } from './findings.ts';
import { clipBetween } from './objective.ts';
import { parseCarriedWork } from './parse.ts';

// This file shortens a saved handoff for a hook, a link or a reviewer, with the ranking that first produced it.

const REVIEWERS_TOKENS = 1500;
const SHORT_ORDER: HandoffSection[] = [
  'instructions',
  'next',
  'memory',
  'progress',
  'notes',
  'decisions',
  'checks',
  'files',
];

const titleLine = (body: string): string => /^# .*/m.exec(body)?.[0] ?? '';

/** The lists of a section, each with the line that introduces it. */
export function listsIn(section: string, first: number, step: number): Part[] {
  const blocks = section.split(/\n\n(?! )/);
  return blocks.flatMap((block, index) => {
    const lines = listItems(block).map((item) => bulletList([item]));
    const intro = /^[^>-].*:$/.exec(blocks[index - 1] ?? '')?.[0];
    return lines.length > 0 ? { intro, items: ranked(lines, 'first', first, step) } : [];
  });
}

/** A handoff's quotations, ranked again for a smaller space. `objective` is the part of the objective that is shown. */
export function findingsIn(body: string, objective: string, maxChars: number): Part {
  const { instructions, next } = handoffSections(body);
  const messages = parseCarriedWork(body)?.messages ?? [];
  const shown = new Set(messages.filter(({ role }) => role !== undefined));
  const known = [objective, instructions, next].join('\n');
  return findingsPart(messages, { shown, known, replaced: [], maxTokens: maxChars / CHARS_PER_TOKEN });
}

/** The handoff in at most `maxChars`, with what matters most of each section. */
export function shortenHandoff(body: string, maxChars: number): string {
  const handed = handoffSections(body);
  const objective = clipBetween(unquoteBlock(handed.objective) ?? handed.objective, Math.floor(maxChars * 0.4));
  const parts: Partial<Record<HandoffSection, Part[]>> = {
    ...Object.fromEntries(SHORT_ORDER.map((key, index) => [key, listsIn(handed[key], 0.3 * (index + 1), 0.2)])),
    objective: [single(quoteBlock(objective)), ...listsIn(handed.objective, 1.5, 0.4)],
    ownNote: [single(clip(handed.ownNote, Math.floor(maxChars * 0.3)), 0.15)],
    stop: [single(handed.stop, 0.2)],
    findings: [findingsIn(body, objective, maxChars)],
    git: [single(handed.git.split('\n')[0], 1)],
  };
  parts.next?.unshift(
    single(clip(/^The user's note.*\n\n(?:>.*\n?)+/.exec(handed.next)?.[0].trim() ?? '', maxChars * 0.3), 0.1),
  );
  const sections = Object.entries(HANDOFF_SECTIONS).map(
    ([key, heading]): DocumentSection => ({ heading, parts: parts[key as HandoffSection] ?? [] }),
  );
  const chosen = chooseItems(sections, maxChars - titleLine(body).length, 'characters');
  return `${titleLine(body)}\n\n${renderSections(sections, chosen)}`;
}

/** The handoff for a reviewer or a teammate: the request, what was found, the state and what is left. */
export function forReviewers(body: string): string {
  const handed = handoffSections(body);
  const said = parseFindings(handed.findings || handed.exchanges).filter(({ speaker }) => speaker !== USER);
  const passages = said.flatMap(({ text }) => passagesOf(text));
  const narration = passages.map(({ text }) => text).filter(isNarration);
  // Known text is not quoted again, which leaves out what the agent said of its own steps.
  const known = [handed.objective, handed.next, ...narration].join('\n');
  const findings = findingsPart(said, { shown: new Set(), known, replaced: [], maxTokens: REVIEWERS_TOKENS });
  const sections = Object.entries(HANDOFF_SECTIONS).flatMap(([key, heading]): DocumentSection[] => {
    if (key === 'memory' || key === 'exchanges' || key === 'ownNote') return [];
    const text = handed[key as HandoffSection].replace(/\n+---\n[^>]*$/, '');
    return [{ heading, parts: [key === 'findings' ? findings : single(text)] }];
  });
  const chosen = chooseItems(sections, Infinity, 'characters');
  return `${titleLine(body)}\n\n${renderSections(sections, chosen)}\n`;
}
