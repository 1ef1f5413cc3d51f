import { CHARS_PER_TOKEN } from '../../ledger/index.ts';
import { quoteBlock, unquoteBlock } from '../../markdown/index.ts';
import { FINDINGS_INTRO } from '../../memory/index.ts';
import { clip, oneLine } from '../../util/index.ts';
import { isFinding, recencyOf, weightOf } from '../../wording/index.ts';
import { type Passage, passagesOf } from '../extract/passages.ts';
import { type Candidate, rankByNovelty } from '../extract/selection.ts';
import { type Message, USER } from '../state.ts';
import type { Item, Part } from './budget.ts';

const CUT = '[…]';
const REPLACED = '[replaced later] ';
const SUMMARY_LABEL = ', summing up';
const REMINDER_CHARS = 70;
/** A message of the user's up to this long is quoted whole or not at all. */
const SHORT_CHARS = 200;
const RESERVED_SHARE = 0.1;
const RESERVED_WEIGHT = 100;
const WEIGHTS = {
  code: 0.15,
  heading: 0.3,
  inherited: 0.8,
  replaced: 0.3,
  opening: 1.3,
  conclusion: 1.15,
};

/** A line that names the speaker, or one passage of what they said. */
interface Quote extends Item, Candidate {
  /** The speaker label above this quote. Undefined when this quote is itself a label. */
  label?: Quote;
  gap: string;
  /** False for code, and for a summary or a plan. */
  isSpeech?: boolean;
  needs?: Quote;
}

export interface FindingsOptions {
  /** The user's messages that the page already shows. They are repeated only to say what a reply is about. */
  shown: Set<Message>;
  /** Text that the page has elsewhere, so that repeating it adds nothing. */
  known: string;
  /** The sentences of decisions that were turned down later. */
  replaced: string[];
  /** Passages are ranked until they would fill this. Their priorities run from 1 to 4. */
  maxTokens: number;
}

function labelOf({ speaker, form }: Message): string {
  return `**${speaker}${form === 'summary' ? SUMMARY_LABEL : ''}:**`;
}

function passagesIn(message: Message, isShown: boolean): Passage[] {
  const { speaker, text, form } = message;
  if (isShown) return [{ text: clip(oneLine(text), REMINDER_CHARS), gap: '', isCode: false }];
  const isWhole = form === 'failure' || (speaker === USER && text.length <= SHORT_CHARS && !text.includes('```'));
  return isWhole ? [{ text: text.trim(), gap: '\n\n', isCode: form === 'failure' }] : passagesOf(text);
}

/** Each message's weight by its position. A pasted log or a summary does not age the messages before it. */
function placeWeights(messages: Message[]): number[] {
  let charsAgo = 0;
  const weights = messages.toReversed().map((message, index, reversed) => {
    const recency = recencyOf(charsAgo / CHARS_PER_TOKEN);
    if (!message.form) charsAgo += Math.min(message.text.length, message.speaker === USER ? 300 : 2000);
    const endsTurn = message.speaker !== USER && (reversed[index - 1]?.speaker ?? USER) === USER;
    return recency * (endsTurn ? WEIGHTS.conclusion : 1);
  });
  return weights.reverse();
}

function kindWeight({ text, isCode, isHeading, context }: Passage, isUsers: boolean): number {
  if (isCode) return WEIGHTS.code;
  // "Ruled out:" says nothing alone, and makes each item under it a finding.
  const inherited =
    context?.isHeading && isFinding(context.text) ? weightOf(context.text, false) * WEIGHTS.inherited : 0;
  return Math.max(weightOf(text, isUsers) * (isHeading ? WEIGHTS.heading : 1), inherited);
}

function quotesOf(messages: Message[], { shown, replaced }: FindingsOptions): Quote[] {
  const quotes: Quote[] = [];
  const places = placeWeights(messages);
  let label: Quote | undefined;
  /** The last question of each side. Without it, a reply would seem to answer an earlier one. */
  const asked: { byUser?: Quote; byAgent?: Quote } = {};
  for (const [index, message] of messages.entries()) {
    const isUsers = message.speaker === USER;
    if (isUsers || label?.text !== labelOf(message)) {
      const needs = isUsers ? message.question && asked.byAgent : asked.byUser;
      label = { text: labelOf(message), gap: '', weight: 0, priority: Infinity, needs };
      quotes.push(label);
    }
    const own = new Map<Passage | undefined, Quote>();
    for (const passage of passagesIn(message, shown.has(message))) {
      const { gap, context } = passage;
      const words = passage.text.replace(/^\s*(?:[-*+•]|\d+[.)])\s+/, '');
      const isReplaced = words.length > 12 && replaced.some((decision) => decision.includes(words));
      const text = isReplaced ? passage.text.replace(words, () => REPLACED + words) : passage.text;
      const kind = kindWeight(passage, isUsers && message.form !== 'plan');
      const place = shown.has(message) ? 0 : (places[index] ?? 1) * (own.size === 0 ? WEIGHTS.opening : 1);
      const weight = kind * place * (isReplaced ? WEIGHTS.replaced : 1);
      const isSpeech = !passage.isCode && !message.form;
      own.set(passage, { text, gap, isSpeech, label, weight, priority: Infinity, needs: own.get(context) ?? label });
    }
    for (const quote of own.values()) quotes.push(quote);
    const prose = [...own].flatMap(([passage, quote]) => (passage?.isCode ? [] : quote));
    const questions = prose.filter(({ text }) => /[?？]\W*$/.test(text));
    if (isUsers) asked.byUser = questions[0] ?? prose[0] ?? [...own.values()][0];
    else asked.byAgent = questions.at(-1) ?? prose.at(-1);
  }
  return quotes;
}

function renderQuotes(quotes: Quote[], chosen: Set<Item>): string {
  const blocks = new Map<Quote, string>();
  for (const [index, quote] of quotes.entries()) {
    if (!quote.label || !chosen.has(quote)) continue;
    const before = blocks.get(quote.label);
    // A closing fence has to stay alone on its line.
    const isAfterCode = before !== undefined && /(?:```|~~~)$/.test(before);
    const cut = before && !chosen.has(quotes[index - 1] as Quote) ? `${isAfterCode ? '\n' : ' '}${CUT}` : '';
    const gap = isAfterCode && !cut ? '\n' : quote.gap;
    blocks.set(quote.label, before ? `${before}${cut}${gap}${quote.text}` : quote.text);
  }
  return [...blocks].map(([label, text]) => `${label.text}\n${quoteBlock(text)}`).join('\n\n');
}

/** The conversation as passages, ranked so that any budget takes those that tell the most. */
export function findingsPart(messages: Message[], options: FindingsOptions): Part {
  const withoutNudges = messages.filter(({ role }) => role !== 'nudge');
  const quotes = quotesOf(withoutNudges, options);
  // Space is reserved for the last messages, which show the current state even when they score low.
  let reserved = RESERVED_SHARE * options.maxTokens * CHARS_PER_TOKEN;
  for (const quote of quotes.filter(({ isSpeech, weight }) => isSpeech && weight > 0).reverse()) {
    quote.weight *= RESERVED_WEIGHT;
    reserved -= quote.text.length;
    if (reserved < 0) break;
  }
  let tokens = 0;
  for (const quote of rankByNovelty(quotes, options.known)) {
    quote.priority = 1 + (3 * tokens) / options.maxTokens;
    tokens += quote.text.length / CHARS_PER_TOKEN;
    if (tokens > options.maxTokens) break;
  }
  return { intro: FINDINGS_INTRO, items: quotes, join: (chosen) => renderQuotes(quotes, new Set(chosen)) };
}

/** Reads the section back. It also reads "Last exchanges" in stored handoffs of format 1. */
export function parseFindings(section: string): Message[] {
  const [, ...pieces] = section.split(/^\*\*([^*\n]+):\*\*\n+(?=>|```)/m);
  return pieces.flatMap((label, index): Message[] => {
    const text = index % 2 === 0 && unquoteBlock(pieces[index + 1] ?? '');
    if (!text) return [];
    const [speaker = '', summary] = label.split(SUMMARY_LABEL);
    return [{ speaker, text, form: summary === undefined ? undefined : 'summary' }];
  });
}
