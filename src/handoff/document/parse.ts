import type { Todo } from '../../agents/index.ts';
import { unquoteBlock } from '../../markdown/index.ts';
import { handoffSections, listItems } from '../../memory/index.ts';
import { oneLine } from '../../util/index.ts';
import { type CarriedWork, type Message, USER } from '../state.ts';
import { codeSpanIn, parseCheck } from './checks.ts';
import { parseFindings } from './findings.ts';
import { parseObjective } from './objective.ts';
import { IN_PROGRESS, LAST_SAID, WROTE_NOTE } from './sections.ts';

const SAME_OPENING_CHARS = 50;

function parseTodo(item: string): Todo[] {
  if (!item.startsWith('[ ] ')) return [];
  const isStarted = item.endsWith(IN_PROGRESS);
  return [
    { text: item.slice(4, isStarted ? -IN_PROGRESS.length : undefined), status: isStarted ? 'in_progress' : 'pending' },
  ];
}

const openingOf = ({ text }: Message): string =>
  oneLine(text)
    .replace(/ ?\[?….*/, '')
    .slice(0, SAME_OPENING_CHARS);

/** Merges the user's messages listed in the objective into the quoted messages, which hold only their openings. */
function merge(listed: Message[], quoted: Message[]): Message[] {
  const messages: Message[] = [];
  let position = 0;
  for (const message of listed) {
    const opening = openingOf(message);
    const index = quoted.findIndex((one, at) => at >= position && one.speaker === USER && openingOf(one) === opening);
    const twin = quoted[index];
    // A listed message that is not quoted has no reply, so it goes just before the user's next message.
    const end = twin ? index : quoted.findIndex((one, at) => at >= position && one.speaker === USER);
    const upTo = end >= 0 ? end : messages.length > 0 ? quoted.length : position;
    messages.push(
      ...quoted.slice(position, upTo),
      twin && twin.text.length > message.text.length ? { ...message, text: twin.text } : message,
    );
    position = twin ? index + 1 : upTo;
  }
  return [...messages, ...quoted.slice(position)];
}

/** Parses a handoff's body for the next handoff in a chain. Undefined when the text is not a handoff. */
export function parseCarriedWork(body: string): CarriedWork | undefined {
  const sections = handoffSections(body);
  if (!sections.objective && !sections.stop) return undefined;
  const { earlier, request, replies } = parseObjective(sections.objective);
  const failures = listItems(sections.failures).map((text): Message => ({ speaker: 'An earlier agent', text }));
  const quoted = [...failures, ...parseFindings(sections.findings || sections.exchanges)];
  const [, speaker, steps = ''] = new RegExp(`^(.+)${LAST_SAID}\\n\\n((?:- .*\\n?)+)`, 'm').exec(sections.next) ?? [];
  const lastSaid: Message[] = speaker ? [{ speaker, text: listItems(steps).join('\n') }] : [];
  const [author, note] = [sections.ownNote.split(WROTE_NOTE)[0]?.trim(), sections.ownNote.replace(/^[^>]*/, '')];
  if (author && note) lastSaid.unshift({ speaker: author, text: unquoteBlock(note) ?? note });
  const listed = request.text ? [...earlier, request, ...replies] : [];
  return {
    objective: request.text,
    messages: [...merge(listed, quoted), ...lastSaid]
      .flatMap((message) => (message.question ? [message.question, message] : message))
      .map((message) => ({ ...message, isCarried: true })),
    instructions: listItems(sections.instructions),
    todos: listItems(sections.next).flatMap(parseTodo),
    decisions: listItems(sections.decisions),
    notes: listItems(sections.notes),
    files: listItems(sections.files).flatMap((item) => codeSpanIn(item) ?? []),
    checks: listItems(sections.checks).flatMap(parseCheck),
  };
}
