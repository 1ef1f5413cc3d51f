import { NOT } from './negation.ts';
import { defineRules } from './rules.ts';
import { SENTENCE_END } from './sentences.ts';

/**
 * How the sentence holds a name. `tentative` is an example, a maybe or something to be created: only history
 * can show it wrong. `denied` stands in a prohibition, which outlives what it forbids: only a rename makes it wrong.
 * `absent` says that the thing is gone or is not to be used.
 */
export type Stance = 'asserted' | 'tentative' | 'denied' | 'absent';

export const words = (list: string): string => String.raw`\b(?:${list.replace(/\s+\|\s+/g, '|')})\b`;

const REMOVED = words(
  'removed | deleted | dropped | retired | replaced | superseded | renamed | moved | migrated | eliminated | merged(?= into) | split(?= into) | phased(?= out)',
);
const GONE = `(?:${REMOVED}|${words('gone | obsolete | deprecated | legacy')})`;
const FORMERLY = words('formerly | previously | originally | used to (?:be|live|have|exist)');
const MISSING = words(`no longer | (?:does|do|did)(?: not|n['’]t) exist | never existed`);
const CJK_GONE = '删除|移除|废弃|不再|削除|廃止';
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*';
const DATE = String.raw`(?:20\d\d[-/.]\d\d[-/.]\d\d|(?:${MONTH} \d\d?,?|\d\d? ${MONTH}) 20\d\d)`;
const ADVERBS = '(?:(?:now|since|later|then|also|all|both|long|already|[a-z]+ly) ){0,2}';
const BE = `(?:is|are|was|were|got|(?:has|have|had)(?: ${ADVERBS}been)?|(?:will|to|should|can|must) be)(?: being)?`;
/** Marks, and the other names of a list, each of which is one backtick. */
const NAMES = String.raw`(?:[\s*_,:/()[\]|—–\x60-]|\b(?:and|or)\b)*`;
/** A word that can describe the name. Any other starts a statement about something else. */
const DESCRIBES = String.raw`(?!(?:is|are|gets?|go|goes|lives?|that|who|whose|when|if|after|once|until|because|where|via|through|using|see|and|or)\b)[\w'’./*-]+`;
/** What can stand between the name and its verb: a noun or an aside, but no verb such as "purges". */
const SUBJECT = String.raw`^${NAMES}(?:\([^()]*\) |which (?:[^,]*, )?|(?<!, ?)(?![a-z]+[^s\W]s (?!${BE} |(?:in|of|from|under) ))(?:${DESCRIBES},? |\x60,? |and (?:its|the|their) ){1,6})?[*_]*`;

/** "replaced by X" says that X is here. */
export const SUCCESSOR = /\b(?:by|with|to|into|now|use|in favou?r of|see)\b[\s*_[(]*(?:the\s+)?$/i;
/** A word such as "deleted" counts only where the grammar ties it to the name, and not in "purges deleted users". */
export const GONE_BEFORE = defineRules({
  object: String.raw`(?:${REMOVED}|\b(?:replaces|supersedes))(?!,)[*_:]* (?:(?:the|an?|our|its|all|from) (?:${DESCRIBES},? ){0,6}|out of )?${NAMES}$`,
  described: String.raw`(?:${GONE}|${words('old | former | previous | (?:the|its|our) original | ex | remove | delete | rename | replace | retires?')})(?<!\b(?:for|of|[a-z]{3,}s) [a-z]+ed)(?!,)[*_:-]*(?: (?!(?:in|into|at|from|for)\b)${DESCRIBES}){0,3}${NAMES}$`,
  past: `(?:${FORMERLY}|${MISSING}|${words('there (?:is|are) no | (?:this|it|we) used')})[*_:,]*(?: ${DESCRIBES}){0,6}${NAMES}$`,
  was: String.raw`\bwas:?(?: (?:in|at|an?|the|called|named))?${NAMES}$`,
  lived: String.raw`(?<!-)\blived (?:in|at|under) ${NAMES}$`,
  struckOut: '^(?:[^~]|~~[^~]+~~)*~~(?! )[^~]*$',
  eastAsian: `(?:${CJK_GONE})[^，。]{0,8}$`,
});
export const GONE_AFTER = defineRules({
  predicate: `${SUBJECT}(?:${BE} ${ADVERBS}[*_]*(?:${GONE}|${MISSING})|${ADVERBS}(?:${MISSING}|${FORMERLY}(?! [a-z]+ed [a-z]+s )|(?:was|were) )|(?:is|are|does|do)(?: not|n['’]t) .{0,40}any ?more)`,
  pronoun: String.raw`(?:\b(?:it|but|and)|[,(—] ?(?:which|they|both|this|these)) (?:(?:was|were|ha(?:s|ve)(?: ${ADVERBS}been)?) ${ADVERBS}${GONE}|(?:is|are) ${ADVERBS}(?:gone|obsolete)|${MISSING} exists?)`,
  label: String.raw`(?:^|[(|:,—–→-])[\s*_]*${ADVERBS}${GONE}[*_]*(?: ?(?:$|[^\w\s])| (?:in|on|by|to|into|with|from|as|at|since|after|during|v?\d\S*)\b)`,
  arrow: String.raw`^[\s*_]*(?:→|->|=>)\s*\x60.*\bnow\b`,
  eastAsian: `^[^，。]{0,8}(?:(?:已经?被?|被|は)(?:${CJK_GONE})|不再|废弃)`,
});
/** Each rule of `GONE_AFTER` needs one of these. It takes ten times as long to compile, and most sentences have none. */
export const MAY_BE_GONE = defineRules({
  cue: `${GONE}|${FORMERLY}|${MISSING}|${CJK_GONE}|was|were|any ?more|gone|obsolete|→|[-=]>`,
});
export const REFUSED = defineRules({
  negated: String.raw`${NOT}(?:[\s*_]+(?:a|an|the|any|[a-z]+ly|use|using|create|add|import|call|run|commit|need|have|introduce|reintroduce|separate|more)\b)*[\s*_(]*(?:\x60[\s,/]*(?:(?:or|and|nor)\s+)?)*$`,
});
export const CHANGE = defineRules({
  gone: `${GONE}|${FORMERLY}|${MISSING}|${CJK_GONE}`,
  past: words('was | were | had | old | original | earlier | instead | no | replaces | supersedes | any ?more'),
});

export const FORBIDDEN = words('forbidden | banned | prohibited | disallowed | anti-?patterns?');
export const DENIED_BEFORE = defineRules({
  prohibition: `${words(`(?:do|does|must|should)(?: not|n['’]t) | never | avoid | instead of | rather than`)}(?! forget)[^,;:—]*$`,
  // An example of a style outlives the thing that lent its name, as a prohibition does.
  style: String.raw`(?:(?:pascal|camel|snake|kebab)[-_ ]?case|\b(?:naming|suffix|prefix)\b)(?:[^.]{0,60}\b(?:e\.g\.|for example|like|such as)|(?<!fix)[^.:]{0,60}:)${NAMES}$`,
  // So does the account of finished work outlive its plan.
  finished: String.raw`\b(?:was|were|ha(?:s|ve) been) ${ADVERBS}(?:completed|finished|carried out) (?:based on|according to|following|(?:as )?per) (?:the )?${NAMES}$`,
  installed: String.raw`\binstalled (?:in|into|under|at|to)\b(?:(?!\b(?:by|with|via|using|from)\b)[^.,;]){0,40}$`,
  forbidden: `${FORBIDDEN}(?: (?!in )${DESCRIBES}){0,2}${NAMES}$`,
});
export const DENIED_AFTER = defineRules({
  // The sentence allows for its absence, so it holds after a deletion too.
  optional: String.raw`^[^.]{0,40}(?:\b(?:if|when|where) (?:it |they |one )?(?:exists?|(?:is )?present)\b|\(if applicable\))`,
  otherBranch: words(
    '(?:on|in|from) (?:the|a|another) (?!main |master |default |current |feature |new |separate |same |branch)(?:[\\w`*./-]{1,40} )?branch',
  ),
  forbidden: String.raw`^[\s*_]*(?:is|are) (?:[a-z]+ly )?(?:(?:not|never) (?!yet)|${FORBIDDEN})`,
});

/** "Run a single test" is followed by an example. */
const ANY_ONE = String.raw`(?:single|specific|individual|particular|one) (?:\w+ )?(?:test|spec|file|package|module)s?`;
export const TENTATIVE_BEFORE = defineRules({
  example: words(
    String.raw`e\.g | eg | i\.e | for example | for instance | examples? | such as | like | say | suppose | imagine | sample | template | ${ANY_ONE}`,
  ),
  made: words(
    'create[sd]? | creating | new | generate[sd]? | generating | writes? | written | saves? | saved | stored? | outputs? | produces? | emits? | scaffolds? | copy | copies | downloads?',
  ),
  placed: words(
    'named? | naming | called | becomes? | maps? to | defaults? | place | put | (?:go|goes|belongs?) (?:in|into|under)',
  ),
  planned: words(
    String.raw`will | would | could | may | might | planned | propos\w+ | future | todo | optional(?:ly)? | when present`,
  ),
  someoneElses: words(`your | their | user['’]s | upstream`),
  doubtfulClause: `(?:${words('if | unless | whether')}|${NOT})[^,;:—，：]*$`,
  added: String.raw`${words('adds? | adding | make')}[^.,;]{0,30}(?<!\b(?:to|in|into|under))\s$`,
  otherSigns: '例如|比如|创建|新建|生成|作成|例え|❌|✅',
});
export const TENTATIVE_AFTER = defineRules({
  optional: words(
    `if (?:any|available|needed|missing|absent|not) | optional | for example | or (?:similar|equivalent|the like) | ${ANY_ONE}`,
  ),
  made: words(
    'planned | not yet | to be (?:created|added|written) | will be | (?:is|are|gets?) (?:auto-?)?(?:created|written) | (?:is |are |gets? )auto-?generated | generated | git-?ignored',
  ),
  otherRepository: words(
    '(?:in|from|of) (?:the |your |a |another |that )?(?:[\\w`*./-]{1,40} ){0,2}(?:repo|repository)',
  ),
  marked: String.raw`\((?:new|create|todo)\b|^[\s*_]*(?:→|->)`,
});

/** "Removed commands" lists what is gone, and "Order history" or "How users are removed" does not. */
export const GONE_HEADING = defineRules({
  removed: String.raw`${words('removed | deprecated | retired | superseded | excluded | rejected')}(?<!\b(?:how|when)\b.{0,80}|\b(?:handl|purg|restor)\w+ \w+)(?! (?:users|accounts|orders|payments|requests|items|rows)\b)`,
  history: String.raw`(?:^[^a-z]*|\b(?:version|release|revision|change|project|decision|migration|update|and|of) |[&/] ?)history\b|${words('change ?log | recent (?:changes|activity(?! [a-z])) | migration notes | breaking changes | alternatives')}`,
  release: String.raw`^\W*(?:${DATE}|(?:v|version )\d+\.\d+\.\d)|变更记录|更新日志|更新记录|[更新]履歴|변경 이력`,
  transcript: String.raw`\b(?:example|sample) (?:output|report|session|conversation|transcript)s?\b(?! \w)|\boutput examples?\b`,
  unused: words(`not (?:exist|used?|using|built) | deliberately not | (?:don['’]t|never) use`),
});
export const DENIED_HEADING = defineRules({
  forbidden: FORBIDDEN,
  never: String.raw`^\W*(?:never|(?:do not|don['’]ts?)(?: do(?: this)?)?|what not to do|(?:things|what) to avoid|avoid)\W*$`,
  // "Architecture and naming" has other subjects too.
  naming: String.raw`^(?!.*(?:\band\b|[&,/])).*(?:\bnaming\b|命名)`,
  past: String.raw`^\W*(?:fixed|completed|done|resolved)(?:[^\w-]*$| ?[(:]| (?:in|issues|bugs|work|tasks|features|items|phases|milestones)\b)|${words('post-?mortems? | incidents?(?! (?!logs?|reports?|history)[a-z]) | recent (?:updates|work|fixes)')}`,
});
export const TENTATIVE_HEADING =
  /\b(?:examples?|templates?|planned|roadmap|future|propos\w+|todo|next steps|not yet|naming|tutorial|adding|creating|(?:add|create) an?)\b|示例|例子|使用例|예시/i;
export const GONE_COLUMN =
  /^\W*(?:old|before|was|previous(?:ly)?|former(?:ly)?|legacy|wrong|bad|avoid|instead of|replaces)\b/i;

/** A cue further off than this is about something else. */
const REACH = 200;
const MAX_HEADER_LENGTH = 500;

const RANK: Stance[] = ['asserted', 'tentative', 'denied', 'absent'];

export const weakest = (...stances: Stance[]): Stance =>
  RANK.findLast((stance) => stances.includes(stance)) ?? 'asserted';

/** Each code span becomes one backtick (`\x60` in the rules), which keeps the rules fast. */
function clausesOf(prose: string): string[] {
  const squeezed = prose.replace(/`+/g, '`').replace(/\s+/g, ' ');
  return squeezed.split(SENTENCE_END).flatMap((sentence) => sentence.split('; '));
}

/** The stance of the sentence around `start` to `end`. In `prose`, code spans are runs of backticks. */
export function stanceAt(prose: string, start: number, end: number): Stance {
  // The backtick stands for the name, so that a sentence that ends just before it is left out.
  const before =
    clausesOf(`${prose.slice(Math.max(0, start - REACH), start)}\``)
      .at(-1)
      ?.slice(0, -1) ?? '';
  const [after = ''] = clausesOf(prose.slice(end, end + REACH));
  const followsGone = GONE_BEFORE.test(before);
  const isSuccessor = SUCCESSOR.test(before) && (followsGone || CHANGE.test(before));
  const isGone = (): boolean => followsGone || (MAY_BE_GONE.test(after) && GONE_AFTER.test(after));
  if ((!isSuccessor && isGone()) || REFUSED.test(before)) return 'absent';
  if (DENIED_BEFORE.test(before) || DENIED_AFTER.test(after)) return 'denied';
  return TENTATIVE_BEFORE.test(before) || TENTATIVE_AFTER.test(after) ? 'tentative' : 'asserted';
}

/** True when a passage speaks, anywhere, of what was or is no more. */
export const tellsOfChange = (passage: string): boolean => CHANGE.test(passage);

export const REMOVAL_REPORT = defineRules({
  passive: String.raw`\b(?:was|were|ha(?:s|ve) ${ADVERBS}been|we) ${ADVERBS}${REMOVED}|\b(?:is|are) ${ADVERBS}gone\b`,
  former: `${FORMERLY}|${words('no longer (?:exists?|ships?|has|have|uses?|used)')}`,
});

/** True when a paragraph says outright that something was taken away. */
export const reportsRemoval = (paragraph: string): boolean => REMOVAL_REPORT.test(paragraph.replace(/[\s*_]+/g, ' '));

export const OTHER_REPOSITORY = defineRules({
  moved: String.raw`${words('now | moved? | extract(?:ed)? | split | spun')}[^.]{0,60}?\b(?:in|into|to|at|from) (?:(?:its|their) own|another|(?:an?|the) (?:separate|stand-?alone|dedicated|external|sibling|new)) (?:\S+ ){0,2}repo(?:sitory|sitories|s)?\b`,
});

/** True when a text says that something has left for a repository of its own. */
export const tellsOfExtraction = (text: string): boolean => OTHER_REPOSITORY.test(text.replace(/[\s*]+/g, ' '));

export const OTHER_PROJECT = defineRules({
  repository: String.raw`\b(?:an?|another|other|separate|sibling|own|their|that) (?:[\w-]+ )?repos?\b|\b(?:another|other|separate|sibling|own) repositor|(?:\x60|\w-\w+)\** repo(?:s|sitory)?\b(?! root)`,
  origin: String.raw`\bupstream\b|上游|上流`,
});

/** True when a paragraph speaks of another project, whose paths it may then give. */
export const mentionsOtherProject = (paragraph: string): boolean => OTHER_PROJECT.test(paragraph);

export const NAMING = defineRules({
  style: String.raw`\bnaming\b|\bin (?:the|its|their) names?\b|\bnamed? (?:\w+ )?after\b|(?:pascal|camel|snake|kebab)[-_ ]?case|命名`,
});

export const EXAMPLE_BEFORE = defineRules({
  cue: String.raw`\b(?:e\.g\.|for (?:example|instance)|such as|like)${NAMES}$`,
});

/** A longer paragraph has several subjects. */
const SHORT_PASSAGE = 300;

/** True for a name that only illustrates: it follows "e.g.", or its passage is on how to name things. */
export const isIllustration = (prose: string, start: number): boolean =>
  EXAMPLE_BEFORE.test(prose.slice(Math.max(0, start - REACH), start).replace(/`+/g, '`')) ||
  (prose.length < SHORT_PASSAGE && NAMING.test(prose));

export const LOG_ENTRY = defineRules({
  dated: String.raw`^\W*${DATE}`,
  done: String.raw`^\W*(?:added|fixed|implemented|created|refactored|introduced)\b(?!-|[ *_]+(?:in|by|via|with|as|at|on|to|from|when|using|for)\b|[*_]*:| \w+[*_]*:|(?: [\w-]+){1,3} (?:is|are|lives?|go|goes|uses?|must|should|gets?|ha(?:s|ve)|comes?|needs?)\b)`,
});

/** True for a paragraph that records what was once done, which stays true whatever became of it. */
export const isLogEntry = (prose: string): boolean => LOG_ENTRY.test(prose.slice(0, REACH));

export const OTHER_LANGUAGE = defineRules({
  script: '[\u0370-\u1dff\u3040-\ud7ff]{2}',
  latin: String.raw`(?:^|\s)(?:der|und|nicht|wird|les|une|pour|dans|los|las|para|que|não|uma|della|che|het|een|och|không|và|yang|nie|się)\s`,
});

/** True for words in a language in which mixai cannot tell what they say of a name. */
export const isOtherLanguage = (prose: string): boolean => OTHER_LANGUAGE.test(prose);

export const COUNTER_EXAMPLE = defineRules({
  label: String.raw`❌|(?://|#|--) ?\W{0,3}${words(`bad | wrong | before | old | don['’]t | do not | never | avoid`)}`,
});

/** True for sample code that marks a part as what not to write. */
export const showsWhatToAvoid = (code: string): boolean => COUNTER_EXAMPLE.test(code);

export const MODEL_EXAMPLE = defineRules({
  label: String.raw`✅|(?://|#|--) ?\W{0,3}${words('good | correct | right | preferred')}`,
});

/** True for sample code that shows both the right way and a wrong one. */
export const setsRightBesideWrong = (code: string): boolean => MODEL_EXAMPLE.test(code) && showsWhatToAvoid(code);

/** The stance that a heading, or a table's header, gives to what stands under it. */
export function stanceUnder(heading: string): Stance {
  if (GONE_HEADING.test(heading)) return 'absent';
  if (DENIED_HEADING.test(heading)) return 'denied';
  return TENTATIVE_HEADING.test(heading) ? 'tentative' : 'asserted';
}

/** The stretches of a table's row that stand under a header such as "Old name". */
export function goneCells(header: string, row: string): [start: number, end: number][] {
  const cellsOf = (text: string): RegExpExecArray[] => [...text.matchAll(/(?:\\.|[^|\\])+/g)];
  const isGone = cellsOf(header.slice(0, MAX_HEADER_LENGTH)).map(([cell]) => GONE_COLUMN.test(cell));
  if (!isGone.includes(true)) return [];
  return cellsOf(row)
    .filter((_, column) => isGone[column])
    .map(({ index, 0: cell }) => [index, index + cell.length]);
}

export const PLACEHOLDER_WORD =
  /(?:^|[/_.-])(?:foo|bar|baz|qux|xxx+|xyz|abc|n{3,}|yyyy|your|my|some|example|sample|placeholder|name|new|[xyz])(?=$|[/_.\d-])|(?:^|\/)(?:path(?:\/to|$)|(?:feature|sub(?:dir|folder)?|folder|dir)\/|test\.(?:spec|test)\.|file(?:name)?\d?\.|[ab]\.)|[_-]0*[1-3]\.[a-z]+$|[a-z]-0\d-/i;
export const PLACEHOLDER_CAMEL =
  /(?:^|\/)(?:[Mm]y|[Yy]our|[Ss]ome|[Nn]ew|Foo|Example)[A-Z]|[a-z](?:X\b|Name\b|Your[A-Z]|Xxx|Foo\b)|[A-Z]+_NAME\b|\/[A-Z][A-Z_]+(?:\/|$)|\[|\{[^,]*\}/;

/** True for a name that was probably made up for the sentence. */
export const looksInvented = (path: string): boolean => PLACEHOLDER_WORD.test(path) || PLACEHOLDER_CAMEL.test(path);
