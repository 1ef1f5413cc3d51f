import { markFencedLines } from '../markdown/index.ts';
import { NEGATION } from './negation.ts';
import { splitSentences } from './sentences.ts';

/** What one sentence of a rule asks for, or forbids, on a matter where a project can have only one way. */
export interface Convention {
  topic: string;
  choice: string;
  isAgainst: boolean;
  sentence: string;
  /** The globs of the languages that the sentence names. */
  globs: string[];
}

const tools = (...names: string[]): Record<string, RegExp> =>
  Object.fromEntries(
    names.map((name) => [
      name,
      new RegExp(`(?<![\\w./@-])${name}(?![\\w/-]|\\.\\w| (?:registry|packages?|publish)\\b)`),
    ]),
  );
export const INDENTING =
  /indent|缩进|\btabs\b.*\bspaces\b|\bspaces\b.*\btabs\b|\b(?:use|prefer) (?:hard )?(?:tabs|(?:\w+ )?spaces)(?: (?:in|for|only|everywhere|here|always)\b|$)/;

/** `about` must match the sentence, where a choice's name has other senses too. */
const TOPICS: { topic: string; about?: RegExp; choices: Record<string, RegExp> }[] = [
  { topic: 'indentation', about: INDENTING, choices: { tabs: /\btabs?\b|制表符/, spaces: /\bspaces?\b|空格/ } },
  {
    topic: 'the width of an indent',
    about: INDENTING,
    choices: { 2: /\b(?:2|two)[ -]spaces?|[2两] ?个?空格/, 4: /\b(?:4|four)[ -]spaces?|[4四] ?个?空格/ },
  },
  { topic: 'quotes', about: /quotes|引号/, choices: { single: /\bsingle\b|单引号/, double: /\bdouble\b|双引号/ } },
  { topic: 'semicolons', choices: { semicolons: /\bsemicolons\b|分号/ } },
  { topic: 'exports', about: /\bexports\b/, choices: { named: /\bnamed\b/, default: /\bdefault exports?\b/ } },
  { topic: 'the package manager', choices: tools('npm', 'pnpm', 'yarn', 'bun') },
  { topic: "Python's package manager", choices: tools('(?<!uv )pip', 'poetry', 'uv', 'pipenv') },
  { topic: 'the test runner', choices: tools('jest', 'vitest', 'mocha') },
  { topic: 'the formatter', about: /format|格式/, choices: tools('prettier', 'biome') },
];

const LANGUAGES: [RegExp, string][] = [
  [/\b(?:typescript|javascript)\b/, '*.{ts,tsx,js,jsx}'],
  [/\bpython\b/, '*.py'],
  [/\b(?:in|for) go\b|\bgo (?:files|code)\b/, '*.go'],
  [/\bmakefiles?\b/, 'Makefile'],
  [/\bya?ml\b/, '*.{yml,yaml}'],
  [/\bjson\b/, '*.json'],
  [/\bmarkdown\b/, '*.md'],
  [/\bhtml\b/, '*.html'],
  [/\bsql\b/, '*.sql'],
  [/\brust\b/, '*.rs'],
];

export const DIRECTIVE =
  /\b(?:use[sd]?|prefer|always|never|must|only|indent\w*|install|run|no|avoid|omit|with|manager)\b|用|缩进|禁止/;
const CLAUSE_BREAK = /[;；，(:—]|, (?=(?:use|prefer|always|only|and use)\b)|\bbut\b/;
export const ORDER =
  /^(?:you )?(?:(always|must)|never|do not|don['’]t|must not|avoid) (?!not\b)(?:us(?:e|ing) )?(.{3,})$/;
const MAX_SENTENCE_CHARS = 400;

function conventionsIn(sentence: string): Convention[] {
  const words = sentence
    .toLowerCase()
    .replace(/[`*_]/g, '')
    .replace(/[.!。]$/, '');
  if (!DIRECTIVE.test(words) && !NEGATION.test(words)) return [];
  const globs = LANGUAGES.flatMap(([name, glob]) => (name.test(words) ? glob : []));
  const chosen = TOPICS.filter(({ about }) => about?.test(words) ?? true).flatMap(({ topic, choices }) =>
    words.split(CLAUSE_BREAK).flatMap((clause) =>
      Object.entries(choices).flatMap(([choice, name]) => {
        const at = clause.search(name);
        return at < 0 ? [] : { topic, choice, isAgainst: NEGATION.test(clause.slice(0, at)), sentence, globs };
      }),
    ),
  );
  // "Always X" against "Never X", whatever X is.
  const [, required, what] = ORDER.exec(words) ?? [];
  return chosen.length > 0 || !what
    ? chosen
    : [{ topic: `"${what}"`, choice: what, isAgainst: !required, sentence, globs }];
}

export function conventionsOf(body: string): Convention[] {
  return [...markFencedLines(body)]
    .flatMap(({ line, fenced }) => (fenced ? [] : splitSentences(line.replace(/^[\s>#*+-]*(?:\d+\.\s+)?/, ''))))
    .filter((sentence) => sentence.length <= MAX_SENTENCE_CHARS)
    .flatMap(conventionsIn);
}
