import { clipProse } from '../markdown/index.ts';
import { CHOICE, CONTRAST, DECISION_LABEL, REASON } from './decisions.ts';
import type { Finding, Speaker } from './findings.ts';
import { BINDS } from './instructions.ts';
import { defineRules } from './rules.ts';
import { plainWords, sentencesOf, splitSentences } from './sentences.ts';

/** A statement that will still be true, and make sense, when its conversation is forgotten. */
export interface LastingStatement {
  type: Finding['type'] | 'decision' | 'constraint' | 'preference';
  title: string;
  text: string;
}

const MAX_TITLE_CHARS = 100;
const MAX_RULE_CHARS = 300;

export const TEMPORARY = defineRules({
  forNow: String.raw`\b(?:for now|right now|for the (?:moment|time being)|at the moment|yet|today|tonight|tomorrow|until|temporar\w+|this (?:once|time|week|sprint))\b`,
  thisTask: String.raw`\b(?:this|the current) (?:task|pr|pull request|branch|session|change|ticket|fix|step|refactor\w*|conversation|chat)\b`,
  whileOrRedacted: String.raw`\bwhile (?:you|we|I)\b|\[redacted `,
  chinese: '暂时|先别|先不|目前|这次',
});
/** These words point at something that only the conversation explains. */
export const DANGLING = defineRules({
  pronoun: String.raw`^(?:\S*[^\s.!] ){0,4}?(?:it|them|that|this|these|those)\b(?! (?:repo|repository|project|codebase|team|we|all|every|the|is our))`,
  option: String.raw`\b(?:option|approach|plan|alternative) (?:[a-d1-4]|one|two|three)\b|\bthe (?:first|second|third|former|latter|other|same)(?: one| option| approach|[.,]|$)`,
  suggestion: String.raw`\b(?:your|my) (?:suggestion|idea|approach|plan|proposal)\b|\b(?:above|again)[.!]?$`,
});
export const PREAMBLE =
  /^(?:(?:and|also|but|oh|ok|okay|btw|by the way|please|so|just|important|remember|note|reminder|rule|one more thing|fyi)(?: that)?\b[\s,:!—–-]*)+/i;
/** A complaint or an observation in the words of a rule. */
export const OBSERVATION = defineRules({
  complaint: String.raw`\b(?:always|never) (?:have(?! to)|had|has|get|got|seem|see|seen|been|forget|end up|run into|hit|struggle|manage|know|nice|good|great|fun|happy|glad|an?|the|(?!embed|stored)\w+[^e\W]ed|(?!alias)\w+[^su\W]s)\b`,
  state: String.raw`\b(?:is|are) (?:\w+ )?(?:broken|failing|flaky|slow|a mess|outdated)\b|\bprefer (?:the|your)\b.*\b(?:one|version|option|look)\b`,
});
export const PREFERENCE = /^(?:I|we) (?:always |generally |strongly |much |usually )?prefer\b/i;

/** How an agent goes about its work, which says nothing of the project. */
export const WORKING_METHOD = defineRules({
  tooling: String.raw`\b(?:skills?|workflows?|sub-?agents?|tools?|worktrees?|sandbox|plan(?: mode)?|todos?|review\w*|patch(?:es)?|diff|commits?|branch|rebase|merge|conflicts?|transcripts?|web search|read-only)\b`,
  conversation: String.raw`\b(?:you|your|the user|requested|this (?:turn|pass|request|is an?)|here|locally|first)\b`,
});
export const ANNOUNCEMENT = /^(?:\w+, )?(?:I(?:'ll| will|'m| am)|let me|let's|(?:using|keeping|switching|going))\b/i;
/** Matches a sentence about how the agent answers, in any tense. */
export const ABOUT_ANSWERING =
  /\b(?:the|this|your) (?:question|ask|prompt)\b|\byou(?:'re| are)? ask|\bI\b.{0,60}\b(?:skill|workflow|sub-?agent|tool)\b|^我(?:先|来|会|再)/i;
/** A line of an agent's summary of its edits: "Used `a` instead of `b`". */
export const EDIT_REPORT = /\b(?:used|kept|stored|put|switched|uses?|using)\b/i;

/** An agent says what it is doing all the time. That is a decision only when it weighs the project's options. */
function isNarration(words: string): boolean {
  const [choice = ''] = splitSentences(words);
  if (ABOUT_ANSWERING.test(choice)) return true;
  if (ANNOUNCEMENT.test(choice))
    return WORKING_METHOD.test(choice) || !(REASON.test(words) && (CONTRAST.test(words) || CHOICE.test(words)));
  if (/^(?:used|kept|stored|put|switched)\b/i.test(choice)) return true;
  return !CHOICE.test(words) && EDIT_REPORT.test(choice) && (!REASON.test(words) || WORKING_METHOD.test(choice));
}

function capitalized(text: string): string {
  // An identifier keeps its case.
  return /^[a-z]+[\s,']/.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
}

export function statement(type: LastingStatement['type'], words: string): LastingStatement {
  const text = capitalized(words);
  const firstSentence = sentencesOf(text)[0]?.text ?? text;
  const choice = firstSentence.split(/,? (?:because|since|so that)\b|, so\b|，?因为/i)[0] ?? firstSentence;
  return { type, title: clipProse(choice.replace(/\*\*/g, '').replace(/[.!。]$/, ''), MAX_TITLE_CHARS), text };
}

function standsAlone(words: string): boolean {
  const isSubstantial = words.split(' ').length >= 3 || /\p{Script=Han}{5}/u.test(words);
  return isSubstantial && !TEMPORARY.test(words) && !DANGLING.test(words) && !/[?？…]$/.test(words);
}

/** "We always use integer cents" lasts. "Don't touch cart.js for now" belongs to its handoff. */
export function durableInstruction(instruction: string): LastingStatement | undefined {
  const text = instruction.replace(/\*\*/g, '').replace(PREAMBLE, '');
  const words = plainWords(text);
  if (text.length > MAX_RULE_CHARS || text.includes('[redacted ') || !standsAlone(words)) return undefined;
  if (OBSERVATION.test(words)) return undefined;
  if (PREFERENCE.test(words)) return statement('preference', text);
  return BINDS.project.test(words) ? statement('constraint', text) : undefined;
}

/** A decision is kept when it is called one, or weighs a choice against another or gives its reason. */
export function durableDecision(decision: string, speaker: Speaker): LastingStatement | undefined {
  const text = decision.replace(DECISION_LABEL, '').replace(PREAMBLE, '');
  const words = plainWords(text);
  if (text.includes('[redacted ') || !standsAlone(words)) return undefined;
  if (speaker === 'assistant' && !DECISION_LABEL.test(decision) && isNarration(words)) return undefined;
  const [hasReason, hasAlternative] = [REASON.test(words), CONTRAST.test(words)];
  const isChoice =
    CHOICE.test(words) && (hasReason || hasAlternative || /^we(?:'ve| have)? decided\b|决定/i.test(words));
  return DECISION_LABEL.test(decision) || isChoice || (hasReason && hasAlternative)
    ? statement('decision', text)
    : undefined;
}
