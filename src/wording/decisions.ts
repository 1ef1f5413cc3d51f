import { defineRules } from './rules.ts';
import { plainWords, type Sentence, sentencesOf } from './sentences.ts';

const MAX_DECISION_CHARS = 700;

/** A prefilter that is cheap enough to run on every message of a very long transcript. */
function mayHoldDecision(message: string): boolean {
  return (
    /deci[sd]|chose|opted|(?:go|going|went) with|settled|picked|(?:better|best|right) (?:fit|choice|option)|(?:let['’]?s|we['’]ll) (?:use|stick)|决定|选择|采用/i.test(
      message,
    ) ||
    (/because|since|that way|this (?:avoids|keeps)|instead of|rather than| over |in favo|, not /i.test(message) &&
      /\b(?:us(?:e|ed|ing)|stor(?:e|ed|ing)|keep|kept|switch|pick|put|stick|choosing)/i.test(message))
  );
}

export const DECISION_LABEL = /^\**(?:(?:design|key|final|architecture) )?(?:decision|decided|决定)\**\s*[:：]\**\s*/i;
export const DECISIONS_HEADING = /^(?:\w+ )?decisions?(?: made| so far)?$/i;
const WE = "(?:I|we)(?:'ve| have|'m| am|'re| are|'ll| will)?";
export const REASON =
  /\b(?:because|since|so that|so (?:we|it|they|the)|to (?:avoid|keep)|as (?:it|they|we|there))\b|因为/i;
export const CONTRAST = /\b(?:instead of|rather than|over(?= \S)|in favou?r of)\b|, not\b|而不是/i;

/** These phrases announce a choice by themselves. */
export const CHOICE = defineRules({
  decided: String.raw`(?:^|\b${WE} )(?:decided (?:to|on|against|that|not)|chose|chosen|opted (?:for|to)|settled on|went with|going with)\b`,
  goWith: String.raw`\b(?:let'?s|${WE}) go with\b`,
  betterFit: String.raw`\b${WE} picked \S+(?: \S+)? over\b|\b(?:is|are) (?:the|a) (?:better|best|right) (?:fit|choice|option)\b`,
  chinese: '(?:我们?|已)?决定(?:使用|采用|用|不)',
});
/** These phrases are a choice only beside a reason or an alternative. */
export const WEAK_CHOICE = defineRules({
  use: String.raw`(?:\b(?:${WE}(?: going to)?|let'?s) |^)(?:use|used|using|store|stored|storing|keep|kept|keeping|switch(?:ed|ing)? to|pick(?:ed)?|put|stick(?:ing)? with|choosing)\b`,
  chinese: '(?:选择|采用)',
});
export const AGREED = /\b(?:let'?s|we(?:'ll| will)) (?:use|stick (?:with|to))\b/i;
export const ALTERNATIVE = /\b(?:instead of|rather than|in favou?r of)\b/i;
export const UNDECIDED = defineRules({
  why: String.raw`\bwhy (?:I|we) `,
  hedge: String.raw`\b(?:maybe|perhaps|might|could|if (?:we|you|I)|whether|either|not (?:yet )?decided|haven'?t|undecided|tbd|pending|to be (?:made|decided)|up to you|your call)\b`,
  question: '[?？]$',
});
export const NARRATION =
  /^(?:now|next|then|first|let me|let's (?:see|run|check|start)|I(?:'ll| will|'m| am)|running|starting|adding|writing)\b/i;
/** What follows a choice and is no reason for it: an order, or a report of progress. */
export const MOVES_ON = defineRules({
  order: String.raw`^(?:please|also|and|can you|add|make|write|create|update|run|fix|implement|start|go|do|don'?t|never|always|use|keep|remove|set|commit|thanks|done|here)\b`,
  progress: String.raw`^(?:I(?:'ve| have)? (?:also )?)?(?:added|updated|created|wrote|ran|changed|implemented|fixed)\b|\b(?:tests?|build|specs?) (?:now |still )?(?:pass|fail|are|is)|[:：]$`,
});
export const LABELLED_REASON = /^(?:reason(?:ing)?|rationale|why)\s*:/i;
export const EXPLANATION =
  /^(?:because|reason|rationale|why|that way|this (?:way|keeps|avoids|means|lets)|it (?:keeps|avoids|is|has|needs)|otherwise)\b/i;
// Choosing what to look at next is a step of the work, not a decision about it.
export const ERRAND =
  /\b(?:to|use|using) (?:check|look|read|run|rerun|search|grep|rg|inspect|verify|see|start|begin|take a|try|ask|stop|find|investigate|the \w+ tool|a (?:different|simpler) (?:approach|way))\b/i;

function isDecision({ text, under }: Sentence, next: Sentence | undefined): boolean {
  const words = plainWords(text);
  if (UNDECIDED.test(words) || words.length < 12 || /[:：]$/.test(words)) return false;
  if (DECISION_LABEL.test(words) || DECISIONS_HEADING.test(under ?? '')) return true;
  if (ERRAND.test(words)) return false;
  if (CHOICE.test(words) || AGREED.test(words)) return true;
  if (!WEAK_CHOICE.test(words)) return false;
  if (/because|因为/i.test(words) || (REASON.test(words) && CONTRAST.test(words))) return true;
  // Without more evidence, an imperative is an instruction and not a decision.
  if (/^(?:use|store|keep|put|switch|pick|stick)\b/i.test(words)) return false;
  return (
    ALTERNATIVE.test(words) ||
    /\bsince\b/i.test(words) ||
    /^(?:that way|this (?:avoids|keeps))\b/i.test(next?.text ?? '')
  );
}

/** The choices that a message states, each with the sentences that give its reason. */
export function findDecisions(message: string): string[] {
  if (!mayHoldDecision(message)) return [];
  const sentences = sentencesOf(message);
  const decisions: string[] = [];
  let open: { sentence: Sentence; isLabelled: boolean; lacksReason: boolean } | undefined;
  for (const [index, sentence] of sentences.entries()) {
    if (sentence.text.length > MAX_DECISION_CHARS) continue;
    const words = plainWords(sentence.text);
    if (isDecision(sentence, sentences[index + 1])) {
      open = { sentence, isLabelled: DECISION_LABEL.test(words), lacksReason: !REASON.test(words) };
      // A bare item under "Decisions" is a line of a plan. With a reason or an alternative, it stands by itself.
      const isListed = DECISIONS_HEADING.test(sentence.under ?? '') && (REASON.test(words) || CONTRAST.test(words));
      decisions.push(
        isListed && !open.isLabelled && !CHOICE.test(words) ? `Decision: ${sentence.text}` : sentence.text,
      );
      continue;
    }
    const mayExplain = open?.isLabelled || (open?.lacksReason && !MOVES_ON.test(words));
    const continues = EXPLANATION.test(words) || (mayExplain && !NARRATION.test(words) && !UNDECIDED.test(words));
    const isAdjacent = open?.sentence.paragraph === sentence.paragraph || LABELLED_REASON.test(words);
    const extended = `${decisions.at(-1)} ${sentence.text}`;
    if (open && isAdjacent && continues && extended.length <= MAX_DECISION_CHARS) {
      decisions[decisions.length - 1] = extended;
      open.lacksReason = false;
    } else open = undefined;
  }
  return decisions;
}
