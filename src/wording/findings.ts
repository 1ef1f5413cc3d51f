import { defineRules } from './rules.ts';
import { plainWords, type Sentence, sentencesOf } from './sentences.ts';

export type Speaker = 'user' | 'assistant';

/** Something that was found out or done, in the words of whoever reported it. */
export interface Finding {
  type: 'problem-solution' | 'gotcha' | 'discovery' | 'what-changed';
  /** A sentence, with the neighbouring one that gives a fix's cause, or a cause's fix. */
  text: string;
}

const MAX_SENTENCE_CHARS = 500;
const MIN_WORDS = 7;
const HAN = /[\u4e00-\u9fff]/g;

/** A guess, a plan, a request or a question is not yet a fact. */
export const UNSETTLED = defineRules({
  guess: String.raw`\b(?:might|may be|maybe|perhaps|probably|possibly|likely|seems?|suspect|guess|I think|not sure|whether|would|could|should)\b`,
  plan: String.raw`^(?:if|to|please|let me|let's|next|now I|can you|try|suppose|imagine|pretend|say)\b|\b(?:I|we)(?:'ll| will| am going|'m going| need| want| plan)\b`,
  notYet: String.raw`\b(?:have|has|did)(?: not|n't) (?:yet |been )?(?:\w+ed|run|fix|help|work|solve)\b|\bnot yet\b|\bstill (?:fails?|failing|broken|hangs?)\b|\btried\b`,
  questionOrChinese:
    '[?？:：]$|可能|也许|或许|应该|如果|是否|要不要|吗|我(?:会|将|先|来|再)|接下来|^请|^帮我|还没|尚未',
});
/** These sentences are about the conversation or a temporary state, and not about the project. */
export const PASSING = defineRules({
  aboutUs: String.raw`\b(?:you(?:'re| are| were| have| had| asked| requested| mentioned)|your|my (?:own|earlier|previous|last|mistake|edit|change|bad))\b`,
  slip: String.raw`\bI (?:forgot|misread|missed|mistyped|had|have|was|left|only|accidentally|can'?t|cannot)\b(?! (?:added|implemented|fixed|set|enabled|disabled|replaced|migrated|upgraded|built))`,
  forNow: String.raw`\b(?:for now|temporar\w+|scratch|today|this (?:time|session|conversation|will take)|typos?|debug (?:output|log\w*|statements?)|to (?:see|check|debug|reproduce|rule))\b`,
  chinese: '暂时|临时|你(?:已经|的|刚)|我刚才',
});
/** Routine chores that matter only until the current work is done. */
export const CHORE = defineRules({
  upkeep: String.raw`\b(?:merge conflicts?|conflicts? (?:was|were)|rebase|lint\w*|gofmt|(?:TS|type|compile|compilation|syntax) errors?|unused|pre-existing|sandbox|currently|regression|PR|line ~?\d+)\b`,
  thisRun: String.raw`\bthis (?:checkout|worktree|branch|machine|environment|refactor|only)\b|\btests? (?:\w+ )?fail|\btest failures?\b|\bI (?:\w+n't|did not|could not|caught)\b|\]\((?:/|~)|#\d`,
});
/** An agent that is still debugging states each guess as a fact, in the present tense. */
export const DIAGNOSIS = /\b(?:cause|problem|issue|bug|culprit|fix|solution) (?:\S+ ){0,2}?is\b|^(?:fix|solution):/i;
export const BEHAVIOUR =
  /\b(?:must|only|never|always|requires?|needs?|cannot|can't|does(?: not|n't)|won't|will not|ignores?)\b|[\u4e00-\u9fff]/i;
export const POINTS_BACK = /^(?:fixed|resolved|failed|both|and|so|but|this|that|it(?! turn))\b(?! the)/i;
export const WHOLE_SENTENCE = /[.!。！]\W{0,3}$/;
export const PLAN_HEADING =
  /\b(?:plan|next|to-?do|steps|remaining|options?|suggest\w*|propos\w+|could|would|will)\b|计划|下一步|待办|建议/i;

const TROUBLE = String.raw`(?:fail\w*|errors?|crash\w*|flaky|broke\w*|hang\w*|hung|leak\w*|deadlock\w*|tim(?:ed|ing) out|timeouts?|threw|throwing|bug|slow|[45]\d\ds?)`;
export const CAUSE = defineRules({
  rootCause: String.raw`\b(?:root cause|culprit|the (?:real |actual |underlying )?(?:cause|problem|issue|bug)) (?:\S+ ){0,5}?(?:is|was)\b|^(?:root )?cause:`,
  causedBy: String.raw`\b(?:was|were|is|are) (?:caused by|due to)\b|\b${TROUBLE}\b.{0,80}\b(?:because|came from|comes from)\b`,
  chinese: '根本原因|根因|原因(?:是|在于)|问题(?:出在|在于)|是(?:因为|由于)',
});
export const FIX = defineRules({
  fixedBy: String.raw`\b(?:fixed|resolved|solved|worked around)\b.{0,80}\bby \w+ing\b|\bthe (?:fix|solution|workaround)\b.{0,60}\b(?:is|was) (?:to|that|\w+ing)\b`,
  thatFixedIt: String.raw`\w+ing\b.{3,100}\b(?:fixe[sd]|resolve[sd]|solve[sd]) (?:it|this|that|the)\b|^(?:fix|solution|workaround):`,
  chinese:
    '(?:修复|解决)了.{4,}[:：，]|通过.{2,}(?:修复|解决)|(?:后|就|即可)(?:解决|好了|正常)|解决(?:办法|方法|方案)是',
});
export const REMEDY = /\b(?:fix\w*|resolv\w+|now|(?:I|we)(?:'ve)? \w+ed)\b|修复|解决|改[为成]/i;

export const GOTCHA = defineRules({
  caveat: String.raw`\b(?:gotcha|caveat|pitfall|footgun|the catch)\b(?: (?:here|with|in|of)\b.{0,40}?)?(?::| is\b)`,
  watchOut: String.raw`^(?:watch out|beware|(?:be )?careful|heads[- ]up|keep in mind|bear in mind|be aware)\b|^(?:warning|caution):`,
  note: String.raw`^(?:note|important)(?: that|:).*\b(?:must|only|never|not|\w+n't|cannot|requires?|breaks?|ignores?|unless)\b`,
  otherwise: String.raw`\bsilently (?:\w+s|fail|drop|ignore)\b|\b(?:must|has to|have to|needs? to)\b.{3,100}\b(?:otherwise|or else)\b`,
  chinese: '^(?:请|需要|特别)?注意[:：，]|有个坑|坑[:：是]|踩坑|小心|陷阱',
});
export const DISCOVERY = defineRules({
  turnsOut: String.raw`\bturn(?:s|ed) out\b|^TIL\b|\b(?:I|we)(?:'ve| have)? (?:just |also )?(?:found(?: out)?|discovered|learned|learnt|confirmed)\b(?: from .{1,30})? that\b`,
  label: '^(?:key )?(?:finding|lesson(?: learned)?|learning|insight|takeaway):',
  chinese: '^原来|(?:排查|调试|测试|分析)后?发现|我们?发现|才发现',
});

const DONE = "^(?:(?:I|we)(?:'ve| have)? )?(?:also |just |now )?";
export const CHANGE = defineRules({
  setTo: String.raw`${DONE}(?:set|changed|raised|lowered|increased|decreased|reduced|bumped|upgraded|downgraded|pinned|moved|switched|updated)\b.{2,80}\bto\b`,
  toggled: `${DONE}(?:enabled|disabled|turned (?:on|off)|configured|added|removed) `,
  chinese: '(?:已经?[把将]|[把将].{2,40}[为成到]了|已(?:启用|禁用|开启|关闭|配置))',
});
export const SETTING = defineRules({
  word: String.raw`\b(?:config\w*|settings?|env(?:ironment)? var\w*|port|timeout|pool size|dependency|version|feature flag|Dockerfile|workflow)\b`,
  fileOrVersion: String.raw`\.(?:json|ya?ml|toml|conf|ini|properties|env)\b|tsconfig|\bfrom v?\d[\d.]* to v?\d`,
  chinese: '配置|环境变量|端口|版本|超时|依赖',
});
export const BUILT = defineRules({
  implemented: `${DONE}(?:implemented|migrated|refactored|rewrote|rewritten|built|introduced|ported|extracted) `,
  added: String.raw`${DONE}(?:added|created) (?:an? |the )?(?:\S+ ){0,4}(?:endpoint|route|middleware|command|service|module|component|migration|job|worker|table|support)\b`,
  replaced: String.raw`${DONE}replaced\b.{3,80}\bwith\b.*CODE`,
  chinese: '^(?:我|已经?|我已经?)(?:实现|重构|迁移|新增)|^(?:实现|重构|迁移|新增)了',
});
/** What makes a report of work worth keeping: how the thing works, or why. */
export const HOW_OR_WHY = defineRules({
  clause: String.raw`[:;(] ?\S+ |, (?!and\b)\S+ \S|\b(?:because|so|that|which|with|by|via|using|behind|instead of)\b|\bfrom \S+ to\b`,
  chinese: '[，：]',
});

function wordCount(words: string): number {
  const han = words.match(HAN)?.length ?? 0;
  return words.replace(HAN, ' ').split(/\s+/).filter(Boolean).length + han / 2;
}

function isFact({ text, under }: Sentence, words: string): boolean {
  const isPlanned = under !== undefined && PLAN_HEADING.test(under);
  return text.length <= MAX_SENTENCE_CHARS && !isPlanned && !UNSETTLED.test(words) && !PASSING.test(words);
}

/** True for an agent's account of its own progress, which is most of what it writes. */
function isNarration(type: Finding['type'], parts: (Sentence & { words: string })[]): boolean {
  const [first, last] = [parts[0], parts.at(-1)];
  if (!first || !last || !WHOLE_SENTENCE.test(last.text)) return true;
  if (parts.some(({ words }) => CHORE.test(words)) || POINTS_BACK.test(first.words)) return true;
  if (type === 'what-changed' && BUILT.test(first.words) && !HOW_OR_WHY.test(first.words)) return true;
  if (type === 'what-changed') return first.under !== undefined || first.text.includes('**');
  if (type === 'gotcha')
    return /^(?:one )?(?:\w+ )?(?:note|caveat):/i.test(first.words) && !BEHAVIOUR.test(first.words);
  return type === 'problem-solution' && parts.length === 1 && DIAGNOSIS.test(first.words);
}

function typeOf(text: string, words: string, speaker: Speaker): Finding['type'] | undefined {
  if (CAUSE.test(words) || FIX.test(words)) return 'problem-solution';
  if (GOTCHA.test(words)) return 'gotcha';
  if (DISCOVERY.test(words)) return 'discovery';
  // From a user, "set the timeout to 30" is an order.
  const isReport = speaker === 'assistant' || /^(?:(?:I|we)\b|我|已)/i.test(words);
  const isChange = (CHANGE.test(words) && SETTING.test(text)) || BUILT.test(words);
  return isReport && isChange ? 'what-changed' : undefined;
}

/** True for a passage that is worded as a cause, a fix, a gotcha or a discovery, whoever said it and however sure. */
export function holdsLesson(text: string): boolean {
  return sentencesOf(text).some((one) =>
    [CAUSE, FIX, GOTCHA, DISCOVERY].some((rule) => rule.test(plainWords(one.text))),
  );
}

/** The errors with their fixes, gotchas, learnings, configuration changes and implementations that a message reports. */
export function findFindings(message: string, speaker: Speaker): Finding[] {
  const facts = sentencesOf(message).map((sentence) => {
    const words = plainWords(sentence.text);
    return isFact(sentence, words) ? { ...sentence, words } : undefined;
  });
  const findings: Finding[] = [];
  for (let index = 0; index < facts.length; index++) {
    const [before, fact, next] = [facts[index - 1], facts[index], facts[index + 1]];
    const type = fact && typeOf(fact.text, fact.words, speaker);
    if (!fact || !type) continue;
    const parts = [fact];
    if (type === 'problem-solution') {
      const hasCause = CAUSE.test(fact.words);
      if (hasCause && next && (FIX.test(next.words) || REMEDY.test(next.words))) {
        parts.push(next);
        index++;
      }
      // A user who names a cause and no fix is reporting a bug.
      if (speaker === 'user' && !parts.some(({ words }) => FIX.test(words))) continue;
      const isExplained = before?.paragraph === fact.paragraph && !findings.at(-1)?.text.endsWith(before.text);
      if (!hasCause && before && isExplained && wordCount(before.words) >= MIN_WORDS) parts.unshift(before);
    }
    if (wordCount(parts.map(({ words }) => words).join(' ')) < MIN_WORDS) continue;
    if (speaker === 'assistant' && isNarration(type, parts)) continue;
    findings.push({ type, text: parts.map(({ text }) => text).join(' ') });
  }
  return findings;
}
