import { CHARS_PER_TOKEN, estimateTokens } from '../../ledger/index.ts';
import { inlineText } from '../../markdown/index.ts';
import { HANDOFF_SECTIONS } from '../../memory/index.ts';
import { onlyWrapsUp } from '../../wording/index.ts';
import { USER } from '../state.ts';
import { fitSections } from './budget.ts';
import { draftSections, type HandoffFacts } from './sections.ts';
import { titleOf } from './title.ts';

export interface RenderedHandoff {
  title: string;
  body: string;
}

/** The tokens reserved for the title, the closing line and the front matter. */
const WRAPPING_TOKENS = 140;
/** However long the request, the other sections keep this share of the budget. */
const SHARE_BESIDE_OBJECTIVE = 0.55;

export function renderHandoff(facts: HandoffFacts, maxTokens: number): RenderedHandoff {
  const { objective, messages, tracked } = facts.work;
  const charsPerToken = Math.min(CHARS_PER_TOKEN, objective.length / estimateTokens(objective) || CHARS_PER_TOKEN);
  const sections = draftSections(facts, { maxTokens, objectiveChars: maxTokens * charsPerToken });
  const quotation =
    sections.find(({ heading }) => heading === HANDOFF_SECTIONS.objective)?.parts[0]?.items[0]?.text ?? '';
  const budget = Math.max(
    maxTokens - WRAPPING_TOKENS,
    estimateTokens(quotation) + maxTokens * SHARE_BESIDE_OBJECTIVE - WRAPPING_TOKENS,
  );
  const ownPrompts = messages.flatMap(({ speaker, role, text }) =>
    speaker === USER && role === 'request' ? text : [],
  );
  const subject = (onlyWrapsUp(objective) && ownPrompts.findLast((text) => !onlyWrapsUp(text))?.trim()) || objective;
  const title = tracked?.title ?? titleOf(subject, [...ownPrompts.slice(-10), ...(facts.neighbours ?? [])]);
  return { title, body: `# ${inlineText(title)}\n\n${fitSections(sections, budget)}\n` };
}
