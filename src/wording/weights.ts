import { defineRules } from './rules.ts';

/** Wording only ranks a passage. None of these patterns keeps one out of a handoff that has room for it. */
export const FINDING = defineRules({
  cause: String.raw`\b(?:because|root cause|caused by|due to|the (?:real |actual )?(?:issue|problem|bug|cause|reason|fix|catch|culprit)\b|turns out|found|that'?s why|this means|which means|confirm\w*)`,
  decision: String.raw`\b(?:decid\w+|decision|chose|go(?:ing)? with|instead|rather than|trade-?off|recommend\w*|on purpose|intentional\w*|by design)\b`,
  deadEnd: String.raw`\b(?:tried|revert\w*|rolled back|dead end|ruled? out|no effect|fail(?:s|ed|ing)|broke\w*|missing|stale|pre-?existing|unrelated|workaround|only|never|cannot|requires?|not)\b|n['’]t\b`,
  chinese: '因为|原因|问题|决定|失败|不能|没有',
});
export const RULE = defineRules({
  english: String.raw`\b(?:never|always|must|should|don['’]?t|do not|not|no|only|without|instead|keep|avoid|prefer|want|make sure|ignore|skip|drop|use|leave|off|from now on)\b`,
  chinese: '不要|必须|别|禁止',
});
/** The agent concedes a correction, or repeats the user's words, as it does in a summary. */
export const REPORTS_USER =
  /\b(?:you(?:'re| are) right|you (?:said|asked|want)|user(?:'s)? (?:\w+ )?(?:said|asked|want|told|prefer|feedback|message|request|correct|confirm|chose))/i;
export const NARRATION =
  /^(?:(?:now|next|first|then|ok(?:ay)?|good|great|perfect|excellent|alright|done|sure)\b[\s,.!:—–-]*)*(?:let me|let's|I['’]ll|I will|I need to|I['’]m (?:going to|now|\w+ing)|(?:now|checking|running|reading|looking|adding|updating)\b|$)/i;

/** How much a text is likely to matter to the next agent. A plain sentence from an agent has a weight of 1. */
export function weightOf(text: string, isUsers: boolean): number {
  // A question is quoted with its answer when that is chosen, and says little on its own.
  const isQuestion = /[?？]\W*$/.test(text);
  if (isUsers) return isQuestion ? 1 : mayBeRule(text) ? 5 : 2.4;
  const factors = [
    isFinding(text) && 2,
    REPORTS_USER.test(text) && 2,
    text.includes('**') && 1.25,
    isNarration(text) && 0.7,
    isQuestion && 0.5,
  ];
  return factors.reduce<number>((weight, factor) => weight * (factor || 1), 1);
}

/** True for a text with any of the words that rules are made of. */
export function mayBeRule(text: string): boolean {
  return RULE.test(text);
}

/** True for what is worded as a cause, a decision, a dead end or a limit. */
export function isFinding(text: string): boolean {
  return FINDING.test(text);
}

/** True for "Now let me check the tests" and the like, which tell what the agent does and not what it has found. */
export function isNarration(text: string): boolean {
  return text.length < 200 && NARRATION.test(text);
}

/** The last few hundred tokens say where the work stands, and the last few thousand how it got there. */
export function recencyOf(tokensAgo: number): number {
  return 1 + 2.5 * Math.exp(-tokensAgo / 900) + 0.6 * Math.exp(-tokensAgo / 3000);
}
