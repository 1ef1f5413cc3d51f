import { findAgent } from '../agents/index.ts';
import {
  findHandoffPrompt,
  type KeptConversation,
  type KeptStep,
  ReplayMarks,
  withoutTaskContext,
} from '../handoff/index.ts';
import { splitText } from '../memory/index.ts';

const MAX_ACTIONS_CHARS = 1200;
/** Matches mixai's own search commands, which repeat a query's words and so would match that query. */
const OWN_SEARCH = /\bmixai(?:\.js)?["']? (?:memory )?(?:search|show)\b/;

/** The unit of search: a message, a part of a long one, or a run of commands and edits. */
export interface Passage {
  role: 'user' | 'agent' | 'actions';
  /** Who spoke, for a reader. */
  speaker: string;
  text: string;
  at?: string;
  /** The index of the passage's first step in the kept copy. */
  step: number;
  /** The paths that its steps edited. */
  edited: string[];
}

function actionOf(step: KeptStep): string | undefined {
  if (step.kind === 'edit') return step.error ? undefined : `Edited ${step.path}`;
  if (step.kind === 'stop') return step.message && `Stopped: ${step.message}`;
  if (step.kind === 'tool') return `${step.name} ${step.input}: ${step.output}`;
  if (step.kind !== 'command' || OWN_SEARCH.test(step.command)) return undefined;
  const ran = `${step.byUser ? 'The user ran' : 'Ran'} \`${step.command}\`${step.failed ? ', which failed' : ''}`;
  return step.output ? `${ran}:\n${step.output}` : ran;
}

/** The user's own words, without a handoff or the background that mixai put into the message. */
function ownWords(message: string): string {
  const text = withoutTaskContext(message);
  return findHandoffPrompt(text)?.around ?? text;
}

function speechOf(step: KeptStep, name: string): Pick<Passage, 'role' | 'speaker' | 'text'> | undefined {
  if (step.kind === 'assistant') return { role: 'agent', speaker: name, text: step.text };
  if (step.kind === 'summary') return { role: 'agent', speaker: `${name}, in a summary`, text: step.text };
  if (step.kind === 'answer')
    return { role: 'user', speaker: 'User', text: `Asked "${step.question}": ${step.answer}` };
  if (step.kind !== 'user') return undefined;
  return { role: 'user', speaker: step.form === 'plan' ? 'An accepted plan' : 'User', text: ownWords(step.text) };
}

/** What happened in this conversation itself. Turns that `switch` copied into it belong to the one that they came from. */
export function passagesOf({ header, steps }: KeptConversation): Passage[] {
  const name = findAgent(header.agent)?.name ?? header.agent;
  const marks = new ReplayMarks();
  const passages: Passage[] = [];
  steps.forEach((event, step) => {
    if (marks.classify(event) !== 'own') return;
    const { at } = event;
    const speech = speechOf(event, name);
    if (speech) for (const text of splitText(speech.text)) passages.push({ ...speech, text, at, step, edited: [] });
    const text = speech ? undefined : actionOf(event);
    if (!text) return;
    const edited = event.kind === 'edit' ? [event.path] : [];
    const last = passages.at(-1);
    if (last?.role !== 'actions' || last.text.length + text.length > MAX_ACTIONS_CHARS)
      passages.push({ role: 'actions', speaker: 'Commands and edits', text, at, step, edited });
    else if (!last.text.endsWith(text)) {
      last.text += `\n${text}`;
      last.edited.push(...edited);
    }
  });
  return passages;
}

const AROUND_CHARS = 2500;

/** A passage with its neighbours, and with the request that led to it, however far back that is. */
export function turnsAround(passages: Passage[], number: number): Passage[] {
  const reach = (direction: 1 | -1): number => {
    let [at, room] = [number, AROUND_CHARS];
    for (let next = passages[at + direction]; next && next.text.length <= room; next = passages[at + direction]) {
      room -= next.text.length;
      at += direction;
    }
    return at;
  };
  const [first, last] = [reach(-1), reach(1)];
  const asked = passages.findLast(({ role }, index) => role === 'user' && index <= number);
  const request = passages.findIndex(({ step }) => step === asked?.step);
  return passages.filter((_, index) => index === request || (first <= index && index <= last));
}
