import { defineRules } from './rules.ts';
import type { Prose } from './sentences.ts';
import { plainWords } from './sentences.ts';

const MAX_SENTENCE_CHARS = 1200;
const MAX_STANDING_CHARS = 260;

/** Where a clause in the imperative can begin. */
const CLAUSE = String.raw`(?:^|[,;:(—–]\s*|\s-\s|\b(?:and|but|so|please|pls|also|just|then|btw|oh|ok|okay)\s+)`;
const LEAD_IN = String.raw`(?:(?:and|but|so|also|please|pls|just|btw|oh|ok|okay|no|important|remember|note)\b[\s,:]+)*`;
const IN_PROJECT = 'in this (?:repo|repository|project|codebase)';
const RULE_WORD = String.raw`\b(?:use|must|never|always|do not|don'?t|no|only|avoid|keep|prefer)\b`;

/** The wordings of an instruction, by how long it binds. The first group that matches a sentence decides. */
export const BINDS = {
  /** These instructions outlast their conversation, and may become records. */
  project: defineRules({
    alwaysOrNever: String.raw`^${LEAD_IN}(?:in this \w+,? )?(?:(?:we|you (?:should|must)|we (?:should|must)) )?(?:never|always|(?:do not|don'?t) ever) (?!\w+[^su\W]s )`,
    fromNowOn: String.raw`^${LEAD_IN}(?:from now on|going forward|as a rule)\b|\b(?:from now on|going forward)\W*$`,
    inThisProject: String.raw`^${LEAD_IN}${IN_PROJECT}\b.*(?:${RULE_WORD}|\b(?:are|is|go|live)\b)|${RULE_WORD}.*\b${IN_PROJECT}[.!]?$`,
    weUse: String.raw`^${LEAD_IN}we (?:only )?use \S+(?: \S+)?,? (?:not|never|instead of|everywhere|for (?:all|every\w*))\b`,
    convention: `^${LEAD_IN}(?:our|the team'?s?|house) (?:convention|policy|rule|standard|style) is `,
    mustAlways: String.raw`^(?:\S+ ){1,5}(?:must (?:always|never)|(?:is|are) always (?:stored|written|kept) (?:as|in))\b`,
    chinese: '^(?:我们)?(?:永远|始终|一律)',
  }),
  conversation: defineRules({
    prohibition: String.raw`^${LEAD_IN}(?:do not|don'?t(?! (?:we|you|I|they|think|see|have|need|like|want|forget))|under no circumstances|stop \w+ing|stay (?:away|out)|hands off|no (?:new|more|extra|breaking|force)|(?:avoid (?:using )?\S+|no \w+ in the code)(?=\W*$))\b`,
    laterProhibition: String.raw`^.{0,100}(?:[,;—–]| -|\b(?:and|but|so)) (?:please )?(?:hands off|(?:never|do not|don'?t) (?:touch|change|edit|modify|add|commit|push|merge|delete|remove|use|run|break)\b)`,
    only: String.raw`^${LEAD_IN}(?:only (?:use|touch|edit|change|modify)|use \S+(?: \S+)?,? (?:not|never))\b`,
    labelled: '^(?:avoid|out of scope|non-goals)[^:]{0,30}: |^(?:important|rule|constraint)s?:',
    mustStay: String.raw`^(?:all|every) (?:\S+ ){1,3}must\b|^(?:\S+ ){1,5}(?:must(?: not|n'?t| never| always| stay| remain| keep)|(?:has|have|needs?) to (?:stay|remain)|cannot (?:be changed|change\W*$)|is (?:frozen|read-only)\W*$)`,
    leaveAlone: String.raw`\bleave\b.{1,80}\b(?:alone|as (?:it )?is|untouched|unchanged)\b|\boff[- ]limits\b`,
    keepStable: String.raw`^${LEAD_IN}keep\b.{1,60}\b(?:compatible|unchanged|stable|intact)\b`,
    wish: String.raw`\bI (?:do not|don'?t) want (?:you to|any)\b|^I prefer\b|\b(?:until|unless) I (?:say|ask|tell|review|approve)\b`,
    beforeCommit: String.raw`^${LEAD_IN}(?:(?:make|be) sure (?:to|you) )?(?:run|check|lint|format|ask)\b.{0,80}\bbefore (?:you commit|committing|every|each)\b`,
    eastAsian: '不要|不准|不得|禁止|切勿|务必|しないで|ないでください|하지 ?마',
    european: String.raw`(?:^|\s)(?:niemals|(?:darf|dürfen|darfst)(?: \S+){0,4} (?:nicht|keine?)|bitte (?:nicht|keine?)|no (?:toques|cambies|uses|modifiques)|não (?:use|altere|mexa)|ne (?:touche|modifie|change)z? pas|никогда|не (?:трогай|меняй|используй))(?:[\s,.!]|$)`,
  }),
  /** These are worded as rules, but real users mostly mean them for the current task only. */
  unclear: defineRules({
    clause: String.raw`${CLAUSE}(?:never|always|do not|don'?t|avoid|stop \w+ing|stay (?:away|out|on|within|inside)|hands off|under no circumstances|refrain from)(?:\s|(?<=off)\b)`,
    noMore: String.raw`${CLAUSE}no (?:new|more|extra|additional|other|external|third-party|breaking|changes?|edits?|\w+ing (?:to|of|on|the)|\S+(?: \S+)?(?:,? please| allowed| in \w+| anywhere| ever))\b`,
    habit: String.raw`\b(?:we|you|I) (?:(?:should|must|will|do) )?(?:always|never) (?!know|knew|get|got|see|saw|said|forget|thought|asked|want(?:ed)|had|\w+ed\b)`,
    weDoNot: String.raw`\b(?:we|you) (?:do not|don'?t|can'?t|cannot|may not) (?:use|allow|commit|push|touch|change|edit|modify|add|break|support|mock|store|log|ship|want)\b`,
    taste: String.raw`\b(?:I (?:do not|don'?t) want|I(?:'d| would)? (?:\w+ly |much )?(?:prefer|rather)|we (?:\w+ly )?prefer)\b`,
    forbidden: String.raw`\b(?:must(?: not|n'?t)|should (?:never|always|stay|remain)|(?:is|are) (?:forbidden|banned|not allowed)|no need to|out of scope)\b`,
    withoutChanging: String.raw`\bwithout (?:changing|touching|breaking|adding|modifying|editing|using|asking)\b`,
    otherLanguages: String.raw`别(?:动|改|用|碰)|不能(?:改|动|用|修改)|永远|始终|一律|てはいけ|必ず|반드시|\b(?:nunca|jamais|auf keinen fall)\b|нельзя`,
  }),
  /** These say what the work must achieve, so they can be a request by themselves. */
  task: defineRules({
    order: String.raw`${CLAUSE}(?:only \w+|use|stick (?:to|with)|make sure|be sure|ensure|remember|prefer|follow|keep(?! going| working| on\b))\s`,
    must: String.raw`\b(?:must|shall|should not|shouldn'?t|(?:needs?|has|have) to (?:work|run|support|stay))\b|必须|保持|只(?:能|用|改)`,
    eachTime: String.raw`\b(?:before|after|whenever) (?:you|every|each|committing|pushing|merging)\b`,
  }),
};

export interface Instruction {
  text: string;
  binds: keyof typeof BINDS;
}

/** These phrases have the words of a rule, but state no rule. */
export const FIGURE_OF_SPEECH =
  /\b(?:never ?mind|(?:don'?t|do not) (?:worry|know|understand|see|think|get (?:it|why)|care|mind|remember|have (?:a|the|any|time))|(?:and|but) (?:never|always) (?:\w+ed|\w+[^s\W]s)\b|always (?:fails|crashes|returns|shows)|never (?:seen|heard|works))\b/gi;
export const RULE_LIST =
  /\b(?:rules?|constraints?|requirements?|conventions?|guidelines?|restrictions?|in mind|don'?ts)\b|规则|约束|要求/i;
/** Without this heading, an item of its list would say the opposite. */
export const FORBIDDEN_LIST =
  /(?:^|\b(?:please|you|to) )(?:(?:must |do )?not|don['’]?ts?|never|avoid)(?: (?:do|touch|change|edit|modify|use)\b.{0,30})?$|^(?:out of scope|non-goals|off[- ]limits|forbidden)$/i;
export const QUESTION = /^(?!(?:can|could|would|will) you\b).*[?？]$/is;

/** These are about the current step, or refer to something in it. */
export const ENDS_WITH_REQUEST =
  /\b(?:do not|don'?t|never)(?: \w+){1,2} (?:(?:it|them|anything)\b(?! (?:in|under|inside|outside) \S)|th(?:is|at|ese|ose)(?:(?: \w{1,3})?(?:[.,!]|$)| unless))|\b(?:yet|this time)\b|, just \w|\b(?:do not|don'?t) (?:(?:\w+ or )?(?:edit|change|modify|write) (?:any )?(?:files|code)|make (?:any )?changes|commit|push)\W*$/i;

/** The sentence as an instruction: something that binds how the work is done, beyond the next step. */
export function asInstruction({ text, under = '' }: Prose): Instruction | undefined {
  if (text.length > MAX_SENTENCE_CHARS || /[:：]\**$/.test(text)) return undefined;
  const whole = FORBIDDEN_LIST.test(under) ? `${under}: ${text}` : text;
  const words = plainWords(whole).replace(FIGURE_OF_SPEECH, '');
  if (QUESTION.test(words)) return undefined;
  const worded = (Object.keys(BINDS) as Instruction['binds'][]).find((binds) => BINDS[binds].test(words));
  if (worded === 'project' || worded === 'conversation') return { text: whole, binds: worded };
  if (/\b(?:rules|constraints)\b/i.test(under)) return { text: whole, binds: 'conversation' };
  const binds = whole !== text || RULE_LIST.test(under) ? 'unclear' : worded;
  return binds && { text: whole, binds };
}

/** True for a sentence that gives a rule and asks for no work. */
export const isRule = (sentence: Prose): boolean => (asInstruction(sentence)?.binds ?? 'task') !== 'task';

/** True when a handoff can list the instruction as standing. In a pasted message, only a permanent rule counts. */
export function isStanding({ text, binds }: Instruction, isTyped: boolean): boolean {
  const isPlain = text.length <= MAX_STANDING_CHARS && !/^["“]/.test(text);
  return isPlain && (binds === 'project' || (binds === 'conversation' && isTyped));
}

export const endsWithRequest = (text: string): boolean => ENDS_WITH_REQUEST.test(plainWords(text));

export const LIFTING = defineRules({
  youCanNow: String.raw`\byou (?:can|may)\b.*\b(?:now|after all)\b|\bnow you (?:can|may)\b`,
  fineNow: String.raw`\b(?:it'?s|it is) (?:now )?(?:fine|ok|okay) to\b.*\b(?:now|after all)\b|\bgo ahead and\b.*\bafter all\b`,
  forgetRule: String.raw`\b(?:forget|ignore|scratch|disregard|drop) (?:what I said|(?:that|the|my) (?:earlier )?(?:rule|instruction|constraint))\b`,
  noLonger: String.raw`\bno longer (?:applies|off[- ]limits|frozen)\b`,
});

/** True when the sentence takes back an earlier instruction. */
export function liftsInstruction(sentence: string): boolean {
  return LIFTING.test(plainWords(sentence));
}
