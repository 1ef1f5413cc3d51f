/**
 * How the sentence holds a name. `tentative` is an example, a maybe or something to be created: only history
 * can show it wrong. `denied` stands in a prohibition, which outlives what it forbids: only a rename makes it wrong.
 * `absent` says that the thing is gone or is not to be used.
 */
export type Stance = 'asserted' | 'tentative' | 'denied' | 'absent';

const words = (list: string, more = ''): string =>
  `\\b(?:${list
    .trim()
    .split(/\s+\|\s+/)
    .join('|')
    .replaceAll(' ', '\\s+')})\\b${more}`;
const cue = (source: string): RegExp => new RegExp(source, 'i');

const GONE = words(
  `removed | deleted | dropped | retired | replaced | replaces | superseded | supersedes | renamed | moved | merged into | split into
  | no longer | any ?more | formerly | previously | originally | used to (?:be|live|have|exist) | obsolete | gone | migrated
  | (?:does|do|did)(?: not|n['’]t) exist | never existed | there (?:is|are) no | eliminated`,
  '|已?删除|已?移除|废弃|不再|削除|廃止',
);
/** "replaced by X" says that X is here. */
const SUCCESSOR = cue(`${words('by | with | to | into | now | use | in favou?r of | see')}[\\s*_[(]*(?:the\\s+)?$`);
const GONE_ANYWHERE = cue(GONE);
const GONE_BEFORE = cue(
  `${words('old | legacy | former | (?:the|its|our) original | deprecated | previous | was | ex | remove | delete | rename | replace | retires? | (?:this|it|we) used')}[^,;.]{0,24}$`,
);
const GONE_AFTER = cue(
  `^[^,;.]{0,24}${words('deprecated | legacy | was | were')}|^[\\s*_]*(?:→|->|=>)\\s*\`.*${words('now')}`,
);
const CHANGE = cue(`${GONE}|${words('was | were | had | old | legacy | original | earlier | instead | no')}`);
const NEGATION = `no | not | never | nor | without | avoid | unlike | instead of | rather than | don['’]t`;
const REFUSED = cue(
  `${words(NEGATION)}(?:[\\s*_]+(?:a|an|the|any|[a-z]+ly|use|using|create|add|import|call|run|commit|need|have|introduce|reintroduce|separate|more)\\b)*[\\s*_(]*(?:\`[\\s,/]*(?:(?:or|and|nor)\\s+)?)*$`,
);

const FORBIDDEN = words('forbidden | banned | prohibited | disallowed | anti-?patterns?');
const DENIED_BEFORE = cue(
  `${words(`(?:do|does|must|should)(?: not|n['’]t) | never | avoid | instead of | rather than`)}(?! forget)[^,;:—]*$|${FORBIDDEN}[^,;.]{0,24}$`,
);
const DENIED_AFTER = cue(`^[\\s*_]*(?:is|are) (?:[a-z]+ly )?(?:(?:not|never) (?!yet)|${FORBIDDEN})`);

/** "Run a single test" is followed by an example. */
const ANY_ONE = '(?:single|specific|individual|particular|one) (?:\\w+ )?(?:test|spec|file|package|module)s?';
const IN_DOUBTFUL_CLAUSE = cue(`${words(`if | unless | whether | ${NEGATION}`)}[^,;:—]*$`);
const TENTATIVE_BEFORE = cue(
  words(
    `e\\.g | eg | i\\.e | for example | for instance | examples? | such as | like | say | suppose | imagine | sample | template
    | create[sd]? | creating | new | generate[sd]? | generating | writes? | written | saves? | saved | stored? | outputs? | produces?
    | emits? | scaffolds? | copy | copies | downloads? | named? | naming | called | becomes? | maps? to | defaults? | place | put
    | (?:go|goes|belongs?) (?:in|into|under)     | will | would | could | may | might | planned | propos\\w+ | future | todo | optional(?:ly)? | when present | ${ANY_ONE}
    | your | their | user['’]?s | upstream`,
    '|例如|比如|创建|新建|生成|作成|例え|❌|✅',
  ),
);
const ADDED = cue(`${words('adds? | adding | make')}[^.,;]{0,30}(?<!\\b(?:to|in|into|under))\\s$`);
const TENTATIVE_AFTER = cue(
  `${words(
    `if (?:it |they |one )?(?:exists?|is present|present|any|available|needed|missing|absent|not) | when present | optional | planned | not yet
    | to be (?:created|added|written) | will be | (?:is|are|gets?) (?:auto-?)?(?:created|generated|written) | generated | git-?ignored | for example | ${ANY_ONE}
    | (?:in|from|of) (?:the |your |a |another |that )?(?:[\\w\`*./-]{1,40} ){0,2}(?:repo|repository)`,
  )}|\\((?:new|create|todo)\\b|^[\\s*_]*(?:→|->)`,
);

const GONE_HEADING = cue(
  `${words(`removed | deprecated | retired | superseded | excluded | change ?log | history | migration notes | breaking changes | rejected | alternatives
  | not (?:exist|used?|using|built) | deliberately not | (?:don['’]t|never) use`)}`,
);
const DENIED_HEADING = cue(FORBIDDEN);
const TENTATIVE_HEADING = cue(
  words(
    `examples? | templates? | planned | roadmap | future | propos\\w+ | todo | next steps | not yet | naming | tutorial | adding | creating | (?:add|create) an?`,
  ),
);

const GONE_COLUMN = cue(
  `^\\W*${words('old | before | was | previous(?:ly)? | former(?:ly)? | legacy | wrong | bad | avoid | instead of | replaces')}`,
);

const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs|cf))[.!?;][*_)]{0,3}\s|[。；]/gi;
/** A cue further off than this is about something else. */
const REACH = 200;
const MAX_HEADER_LENGTH = 500;

const RANK: Stance[] = ['asserted', 'tentative', 'denied', 'absent'];

export const weakest = (...stances: Stance[]): Stance =>
  RANK.findLast((stance) => stances.includes(stance)) ?? 'asserted';

/** One backtick for each code span. The cues rely on it to run in linear time. */
const squeeze = (prose: string): string => prose.replace(/`+/g, '`').replace(/\s+/g, ' ');

/** The stance of the sentence around `start` to `end`. In `prose`, code spans are runs of backticks. */
export function stanceAt(prose: string, start: number, end: number): Stance {
  const before =
    squeeze(prose.slice(Math.max(0, start - REACH), start))
      .split(SENTENCE_END)
      .at(-1) ?? '';
  const after = squeeze(prose.slice(end, end + REACH)).split(SENTENCE_END)[0] ?? '';
  const followsGone = GONE_ANYWHERE.test(before) || GONE_BEFORE.test(before);
  const isGone = followsGone ? !SUCCESSOR.test(before) : GONE_ANYWHERE.test(after) || GONE_AFTER.test(after);
  if (isGone || REFUSED.test(before)) return 'absent';
  if (DENIED_BEFORE.test(before) || DENIED_AFTER.test(after)) return 'denied';
  const isTentative =
    [TENTATIVE_BEFORE, IN_DOUBTFUL_CLAUSE, ADDED].some((one) => one.test(before)) || TENTATIVE_AFTER.test(after);
  return isTentative ? 'tentative' : 'asserted';
}

/** True when a passage speaks, anywhere, of what was or is no more. */
export const tellsOfChange = (passage: string): boolean => CHANGE.test(passage);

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

const PLACEHOLDER_WORD =
  /(?:^|[/_.-])(?:foo|bar|baz|qux|xxx+|xyz|abc|n{3,}|yyyy|your|my|some|example|sample|placeholder|name|new|[xyz])(?=$|[/_.\d-])|(?:^|\/)(?:path\/to|file(?:name)?\d?\.|[ab]\.)|[_-]0*[1-3]\.[a-z]+$|[a-z]-0\d-/i;
const PLACEHOLDER_CAMEL =
  /(?:^|\/)(?:[Mm]y|[Yy]our|[Ss]ome|[Nn]ew|Foo|Example)[A-Z]|[a-z]Name\b|[A-Z]+_NAME\b|\/[A-Z][A-Z_]+(?:\/|$)|\[|\{[^,]*\}/;

/** True for a name that was probably made up for the sentence. */
export const looksInvented = (path: string): boolean => PLACEHOLDER_WORD.test(path) || PLACEHOLDER_CAMEL.test(path);
