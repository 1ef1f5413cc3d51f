import type { Todo } from '../../agents/index.ts';
import { markFencedLines, unquoteBlock } from '../../markdown/index.ts';
import { asInstruction, handoffSections, listItems } from '../../memory/index.ts';
import type { CarriedWork } from '../state.ts';
import { codeSpanIn, parseCheck } from './checks.ts';
import { FOLLOW_UPS_INTRO, IN_PROGRESS } from './sections.ts';

function parseTodo(item: string): Todo[] {
  if (!item.startsWith('[ ] ')) return [];
  const isStarted = item.endsWith(IN_PROGRESS);
  return [
    { text: item.slice(4, isStarted ? -IN_PROGRESS.length : undefined), status: isStarted ? 'in_progress' : 'pending' },
  ];
}

function withoutFences(section: string): string {
  return [...markFencedLines(section)].flatMap(({ line, fenced }) => (fenced ? [] : line)).join('\n');
}

/** Reads a handoff's body back, for the next one in a chain. Undefined when it is not one. */
export function parseCarriedWork(body: string): CarriedWork | undefined {
  const sections = handoffSections(body);
  if (!sections.objective && !sections.stop) return undefined;
  const followUps = withoutFences(sections.objective).split(`\n${FOLLOW_UPS_INTRO}\n\n`)[1]?.split('\n\n')[0] ?? '';
  return {
    // Someone may have rewritten the objective as plain text.
    objective: unquoteBlock(sections.objective) ?? sections.objective.split(FOLLOW_UPS_INTRO)[0]?.trim() ?? '',
    followUps: listItems(followUps),
    instructions: listItems(sections.instructions).map(
      (text) => asInstruction({ text, paragraph: 0 }) ?? { text, isFirm: true },
    ),
    todos: listItems(withoutFences(sections.next)).flatMap(parseTodo),
    decisions: listItems(sections.decisions),
    notes: listItems(sections.notes),
    failures: listItems(sections.failures),
    files: listItems(sections.files).flatMap((item) => codeSpanIn(item) ?? []),
    checks: listItems(sections.checks).flatMap(parseCheck),
  };
}
