import { anyOf } from './rules.ts';
import { plainWords, type Sentence } from './sentences.ts';

export interface Instruction {
  text: string;
  /** A prohibition or a rule for all time, as against a requirement of one task. */
  isFirm: boolean;
}

const MAX_SENTENCE_CHARS = 1200;

/** Where a clause in the imperative can begin. */
const CLAUSE = String.raw`(?:^|[,;:(—–]\s*|\s-\s|\b(?:and|but|so|please|pls|also|just|then|btw|oh|ok|okay)\s+)`;
const MARKED = String.raw`^(?:important|rule|ground rule|one rule|constraint|requirement|convention|reminder|policy)s?\b[^.:]{0,30}:`;

/** After "not", these report how something is. */
const STATE = String.raw`(?:\w+(?:ing|ed)|found|yet|quite|really|that|this|it|now|sure|there|good|right)\b`;

const FIRM = anyOf(
  String.raw`${CLAUSE}(?:never|always|do not|don'?t|avoid|stop \w+ing|stay (?:away|out|on|within|inside)|hands off|under no circumstances|refrain from)(?:\s|(?<=off)\b)`,
  String.raw`${CLAUSE}no (?:new|more|extra|additional|other|external|third-party|breaking|changes?|edits?|\w+ing (?:to|of|on|the)|\S+(?: \S+)?(?:,? please| allowed| in \w+| anywhere| ever))\b`,
  String.raw`^no (?!idea|problem|worries|thanks|need|luck|wait|change|errors?|clue|rush|way|it|that|i|this|dice|good|difference|output)[\w-]+(?: [\w-]+)?(?:[.!]?$|, no )`,
  String.raw`${CLAUSE}leave\b.{1,80}\b(?:alone|as (?:it )?is|as they are|untouched|unchanged|be)\b`,
  String.raw`\b(?:we|you|I) (?:(?:should|must|will|do) )?(?:always|never) (?!know|knew|get|got|see|saw|said|forget|thought|asked|want(?:ed)|had|\w+ed\b)`,
  String.raw`\b(?:we|you) (?:do not|don'?t|can'?t|cannot|may not) (?:use|allow|commit|push|touch|change|edit|modify|add|break|support|mock|store|log|ship|want)\b`,
  String.raw`\bI (?:do not|don'?t) want\b|\bI(?:'d| would)? (?:\w+ly |much )?(?:prefer|rather)\b`,
  String.raw`\b(?:must(?: not|n'?t| never| always| stay| remain| keep)|should (?:never|always|stay|remain)|(?:has|have|needs?) to (?:stay|remain|keep))\b`,
  String.raw`\b(?:off[- ]limits|(?:is|are) (?:forbidden|banned|frozen|not allowed)|not to be (?:touched|changed|edited)|from now on|going forward)\b`,
  String.raw`\b(?:our|the team'?s?|house) (?:convention|policy|rule|standard|style) is\b`,
  String.raw`\bwithout (?:changing|touching|breaking|adding|modifying|editing|using|asking)\b`,
  String.raw`\b(?:cannot|can'?t|may not|should not|shouldn'?t) be (?:changed|touched|edited|modified|renamed|removed)\b|\bis read-only\b|\b(?:cannot|can'?t|should not|shouldn'?t) change[.!]?$`,
  String.raw`${CLAUSE}nothing (?:gets|goes|should|may|must)\b|\b(?:until|unless) I (?:say|ask|tell|review|approve|confirm)\b`,
  String.raw`\bI (?:really )?(?:hate|dislike|can'?t stand|(?:do not|don'?t) like) (?!it\b|th(?:at|is|e)\b|how\b)`,
  String.raw`\b(?:no need to|try not to|careful not to|sure not to|not allowed to|out of scope|when(?:ever)? I (?:say|ask))\b`,
  MARKED,
  '不要|不准|不得|不能(?:改|动|用|修改)|禁止|别(?:动|改|用|碰)|切勿|永远|始终|一律|务必',
  'しないで|ないでください|てはいけ|必ず|하지 ?마|반드시',
  String.raw`(?:^|\s)(?:niemals|auf keinen fall|(?:darf|dürfen|darfst)(?: \S+){0,4} (?:nicht|keine?)|keine (?:neuen|weiteren|änderungen)|sin (?:tocar|cambiar|modificar)|no (?:añadas|agregues|borres)|sans (?:modifier|toucher|changer)|n'(?:utilise|ajoute)z? pas|non (?:toccare|modificare|usare)|нельзя|не (?:добавляй|удаляй)|bitte (?:nicht|keine?)|nicht (?:ändern|anfassen)|nunca|no (?:toques|cambies|uses|modifiques)|não (?:use|altere|mexa)|jamais|ne (?:touche|modifie|change)z? pas|никогда|не (?:трогай|меняй|используй))(?:[\s,.!]|$)`,
);

const REQUIREMENT = anyOf(
  String.raw`${CLAUSE}(?:only (?:use|touch|edit|change|modify|run|work|commit)|(?:use|touch|edit|change|modify) only|stick (?:to|with)|make sure|be sure|ensure|remember(?: to| that|[:,])|prefer|follow (?:the|our)|ask (?:me )?(?:before|first))\s`,
  String.raw`${CLAUSE}keep (?!going|working|on\b|at it|it up|trying|getting|seeing)`,
  String.raw`^(?:(?:please|also|and|but|just|no|actually),? )*use\b`,
  String.raw`\b(?:must|shall|should not|shouldn'?t)\b(?! (?:have|be (?:a|an|some)\w*)\b)`,
  String.raw`\bwe (?:only |still )?(?:use|require|target|support|prefer)\b|\bin this (?:repo|repository|project|codebase)\b.*\b(?:are|is|use|go|live)\b`,
  String.raw`^all \w+(?: \w+)? (?:are|go|live|need|should)\b(?! (?:\w+ing|green|red|broken|done|fine|wrong|gone))`,
  String.raw`\b(?:before|after) (?:you|(?:every|each|any) (?:commit|push|change|edit|step|task|file|merge|release|PR)|committing|pushing|finishing|merging)\b|\b(?:whenever|every time) you\b`,
  String.raw`\b(?:needs?|has|have|got) to (?:still )?(?:(?:work|run|build|compile) (?:on|in|with|without|offline)|support|be (?:\w+ )?compatible)\b`,
  String.raw`${CLAUSE}(?:every|each|any|all)\w*(?: \S+){0,4} (?:should|needs?|has to|have to|gets?|go(?:es)? (?:in|through))\b`,
  String.raw`\bwe(?:'re| are) (?:still |stuck )?(?:using|on|targeting|pinned to)\b|\bwe (?:still )?(?:deploy|run|ship) (?:on|to)\b`,
  String.raw`\b(?:is|are) (?:always|never) (?:stored|written|kept|used|committed|edited|logged)\b|\beverywhere,? (?:please|pls)\b`,
  // One way, and not another.
  String.raw`${CLAUSE}(?:run|write|put|call|name|log|import|install|store|return|throw)\b.{1,80}(?:, not|\binstead of|\brather than) `,
  String.raw`^(?:no,? ){1,3}not (?!${STATE})|^(?!(?:still|it'?s?|that'?s?|why|maybe|probably|is|I'?m|definitely)\b)\S+,? not (?!${STATE})\S+(?: please| pls)?[.!]?$`,
  // Terse users leave the verb out.
  String.raw`^\S+(?: \S+)? only(?:,? (?:please|pls))?[.!]?$|^(?:\w+ )?(?:commits|commit messages|comments|docstrings|replies|answers)(?: (?:in|should|please|pls|only)\b|,)`,
  '必须|只(?:能|用|改)|请(?:用|使用|保持)|保持',
  String.raw`(?:^|\s)(?:immer|siempre|toujours|всегда)(?:[\s,.!]|$)`,
);

/** These have the words of a rule and are none. */
const FIGURE_OF_SPEECH =
  /\b(?:never ?mind|(?:don'?t|do not) (?:worry|know|understand|see|think|get (?:it|why)|care|mind|remember|have (?:a|the|any|time))|(?:and|but) (?:never|always) (?:\w+ed|\w+[^s\W]s)\b|always (?:fails|crashes|returns|shows)|never (?:seen|heard|works))\b/gi;
const RULE_LIST =
  /\b(?:rules?|constraints?|requirements?|conventions?|guidelines?|restrictions?|in mind|don'?ts)\b|规则|约束|要求/i;
/** Without this heading, an item of its list would say the opposite. */
const FORBIDDEN_LIST =
  /(?:^|\b(?:please|you|to) )(?:(?:must |do )?not|don['’]?ts?|never|avoid)(?: (?:do|touch|change|edit|modify|use)\b.{0,30})?$|^(?:out of scope|non-goals|off[- ]limits|forbidden)$/i;
const QUESTION = /^(?!(?:can|could|would|will) you\b).*[?？]$/is;

/** The sentence as a standing instruction: something that binds how the work is done, beyond the next step. */
export function asInstruction({ text, under }: Sentence): Instruction | undefined {
  if (text.length > MAX_SENTENCE_CHARS || /[:：]\**$/.test(text)) return undefined;
  const words = plainWords(text).replace(FIGURE_OF_SPEECH, '');
  if (QUESTION.test(words)) return undefined;
  if (under && FORBIDDEN_LIST.test(under)) return { text: `${under}: ${text}`, isFirm: true };
  if (FIRM.test(words) || (under && RULE_LIST.test(under))) return { text, isFirm: true };
  return REQUIREMENT.test(words) ? { text, isFirm: false } : undefined;
}

const LIFTING = anyOf(
  String.raw`\byou (?:can|may)\b.*\b(?:now|after all)\b|\bnow you (?:can|may)\b`,
  String.raw`\b(?:it'?s|it is) (?:now )?(?:fine|ok|okay) to\b.*\b(?:now|after all)\b|\bgo ahead and\b.*\bafter all\b`,
  String.raw`\b(?:forget|ignore|scratch|disregard|drop) (?:what I said|(?:that|the|my) (?:earlier )?(?:rule|instruction|constraint))\b`,
  String.raw`\bno longer (?:applies|off[- ]limits|frozen)\b`,
);

/** True when the sentence takes back an earlier instruction. */
export function liftsInstruction(sentence: string): boolean {
  return LIFTING.test(plainWords(sentence));
}

const MAX_STANDING_CHARS = 260;
const LEAD_IN = String.raw`(?:(?:and|but|so|also|please|pls|just|btw|oh|ok|okay|no|important|remember|note)\b[\s,:]+)*`;
const ORDER = String.raw`${LEAD_IN}(?:do not|don'?t(?! (?:we|you|I|they|think|see|have|need|like|want|forget))|under no circumstances|stop \w+ing|stay (?:away|out)|hands off|no (?:new|more|extra|breaking|force)|only (?:use|touch|edit|change|modify))\b`;
const FOR_GOOD = anyOf(
  String.raw`^${LEAD_IN}(?:in this \w+,? )?(?:(?:we|you) (?:(?:should|must) )?)?(?:never|always) (?!\w+[^s\W]s )|^${LEAD_IN}(?:from now on|going forward)\b|\bfrom now on\W*$|\boff[- ]limits\b`,
);
const BINDS = anyOf(
  String.raw`^${ORDER}|^(?:avoid|out of scope|non-goals)[^:]{0,30}: `,
  String.raw`^.{0,100}(?:[,;—–]| -|\b(?:and|but|so)) (?:please )?(?:hands off|(?:never|do not|don'?t) (?:touch|change|edit|modify|add|commit|push|merge|delete|remove|use|run|break)\b)`,
  String.raw`^(?:\S+ ){1,5}(?:must(?: not|n'?t| never| always| stay| remain| keep)|(?:has|have|needs?) to (?:stay|remain)|cannot (?:be changed|change\W*$)|is (?:frozen|read-only)\W*$)`,
  String.raw`\bleave\b.{1,80}\b(?:alone|as (?:it )?is|untouched|unchanged)\b|^${LEAD_IN}keep\b.{1,60}\b(?:compatible|unchanged|stable|intact)\b`,
  String.raw`\bI (?:do not|don'?t) want (?:you to|any)\b|^I prefer\b|\b(?:until|unless) I (?:say|ask|tell|review|approve)\b|^.{0,80}\bbefore (?:you commit|committing)\b|^run\b.*\bbefore (?:every|each)\b`,
  String.raw`^${LEAD_IN}(?:we )?use \S+(?: \S+)?,? (?:not|never)\b|^(?:important|rule|constraint)s?:`,
  '不要|不准|不得|禁止|切勿|务必|しないで|ないでください|하지 ?마',
  String.raw`(?:^|\s)(?:niemals|(?:darf|dürfen|darfst)(?: \S+){0,4} (?:nicht|keine?)|bitte (?:nicht|keine?)|no (?:toques|cambies|uses|modifiques)|não (?:use|altere|mexa)|ne (?:touche|modifie|change)z? pas|никогда|не (?:трогай|меняй|используй))(?:[\s,.!]|$)`,
);
/** These are about the step at hand, or point at something in it. */
const ENDS_WITH_REQUEST =
  /\b(?:do not|don'?t|never)(?: \w+){1,2} (?:(?:it|them|anything)\b(?! (?:in|under|inside|outside) \S)|th(?:is|at|ese|ose)(?:(?: \w{1,3})?(?:[.,!]|$)| unless))|\b(?:yet|this time)\b|\b(?:do not|don'?t) (?:(?:\w+ or )?(?:edit|change|modify) (?:any )?(?:files|code)|make (?:any )?changes|commit|push)\W*$/i;

export const endsWithRequest = (text: string): boolean => ENDS_WITH_REQUEST.test(plainWords(text));

export function termOf(text: string, { under }: Sentence, isTyped: boolean): 'request' | 'conversation' | undefined {
  const words = plainWords(text);
  const isListed = under !== undefined && /\b(?:rules|constraints)\b/i.test(under);
  const binds = FOR_GOOD.test(words) || (isTyped && (isListed || BINDS.test(words)));
  if (!binds || text.length > MAX_STANDING_CHARS || /^["“]/.test(text)) return undefined;
  return ENDS_WITH_REQUEST.test(words) ? 'request' : 'conversation';
}
