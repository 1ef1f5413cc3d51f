import { countWord, declares, languageOf } from '../../code/index.ts';
import { memoize } from '../../util/index.ts';
import { isEnvironmentVariable } from '../claims/names.ts';
import { isForeign, nameOf } from '../paths.ts';
import { isTest, type SourceFile } from './code-search.ts';

/**
 * How a project makes a name its own. It `declares` a function or a type, has a `field` or a local variable, or
 * `registers` a string: a variable that it reads, a flag, a tool, an event or a crate's feature.
 */
export type Definition = 'declares' | 'field' | 'registers';

/** Where the code had a name. With no `definition`, the project only used it. */
export interface Home {
  paths: string[];
  definition?: Definition;
  /** True when it was found by the name of a deleted file, and not in the code of the line's time. */
  isByFileName?: boolean;
}

/** Examples, pages and generated code use names, and do not define them. */
const ONLY_USES_NAMES = /\.(?:html?|d\.ts)$|(?:^|\/)(?:\.mixai|examples?|docs|dist)\//;
/** These files set the options of third-party tools. */
const TOOL_SETTINGS =
  /\.(?:gradle(?:\.kts)?|gemspec|podspec)$|[.-]config\.[cm]?[jt]s$|rc\.[cm]?js$|(?:^|\/)(?:\w+file|Package\.swift|setup\.py)$/;
const CI = /^\.(?:github|gitlab|circleci|buildkite)/;
/** Other programs read these variables, whether or not the project does. */
const COMMON_VARIABLE =
  /^(?:NODE|NPM|RUST|CARGO|CGO|GIT|GITHUB|GH|AWS|XDG|JAVA|RAILS|DOTNET|ASPNETCORE|DOCKER|OTEL|LD|LC)_|_(?:PROXY|COLOR)$/;

/** This character stands for the name. */
const IT = '§';
const FIELD = new RegExp(
  [
    `^(?:pub(?:\\(\\w+\\))? |readonly )${IT}\\??:`,
    `^${IT}\\??: (?:z\\.|(?:string|number|boolean|str|int|bool|float|[A-Z]\\w+)\\b[^()]*(?<!,)$|[\\w[\\] |]+ = (?:Field|field)\\()`,
    `^(?:const|let) ${IT} = (?!require\\(|await import\\()`,
    `^${IT} = (?:models|db|fields)\\.`,
    `^(?:case|attr_\\w+|scope|has_many|has_one|belongs_to) :?${IT}(?:$|[,(]| =)`,
    `^(?:create|CREATE) [\\w ]{0,40}(?:\\w+\\.)?${IT} ?\\(`,
    // A method of an interface, and a function in a header.
    `^(?!(?:return|await|new|throw|else|yield|case|export|echo|delete|typeof) )(?:\\w[\\w<>[\\]?*&:]*(?<!:) ){1,6}[*&]?${IT}\\((?:(?:\\w[\\w<>[\\]?*&:]* [^'"\`]*)?\\)[\\w =]*;|\\w[\\w<>?*&:]* [\\w *&]+,)$`,
    `^${IT}(?:\\??\\(.*\\): [^{=]+;|\\((?:\\w+ [\\w.*[\\]]+(?:, )?)*\\) [\\w(*[][^{=;]*)$`,
    `^\\.${IT} ?[{,]`,
    `^--${IT}: `,
    `^self\\.${IT}(?:: [^=]+)? = `,
    // A field of a Go struct, with its tag.
    `^${IT} [\\w.*[\\]]+ \`\\w+:`,
  ].join('|'),
);
const READS_SWITCH = new RegExp(`\\b(?:[Gg]etenv|GetEnvironmentVariable|env::var|environ\\.get)\\(["']${IT}["']`);
const REGISTRATION = new RegExp(
  [
    `(?:[Nn]ame|NAME|\\b[Ii]d|\\bUse|\\blong|\\brename|\\balias|\\bjson|\\byaml|\\btoml|mapstructure)["']? ?[:=] ?["'\`]${IT}["'\`,]`,
    `\\b(?:const|static|final|val|let) [^=]*= ?["'\`]${IT}["'\`]`,
    `^[A-Z]\\w* ?= ?["']${IT}["']`,
    `\\b(?:[Tt]ool|register\\w*|add_?[Aa]rgument|[Cc]ommand|[Oo]ption|handle|Flags\\(\\)\\.\\w+|flag\\.\\w+)\\([^()]{0,30}["' ]-{0,2}${IT}["' ]`,
    `^["']${IT}["']: ?(?:\\{|[A-Z][a-z]+[A-Z]\\w+,)`,
    `^case ["']${IT}["']:`,
    READS_SWITCH.source,
    `^(?:(?:export )?type \\w+ = [^{(<]*|\\| )["']${IT}["']`,
  ].join('|'),
);
const READS_VARIABLE = new RegExp(
  `(?:[Ee]nv|ENV|Environment)\\w*(?:[.:]+\\w+)?[!([ .=:]+["']?${IT}|\\$\\{${IT}:[-?=]|${IT}[\\w, ]*\\} = process\\.env`,
);
const OPENS_ENUMERATION = /\benum [^(]*(?:\(.*\))?[^(]*\{$|^const \($/;
/** The keys of a result or a type are the project's, where those of an argument may be a library's options. */
const OPENS_RECORD = /^(?:return|(?:export )?(?:interface \w+.*|type \w+ =)|(?:pub\S* )?struct \w+.*) \{$/;
const MEMBER = new RegExp(`^${IT}(?:$|[,;(]| [{=])`);
/** Matches several words in a row, as in a message. SQL has such runs too. */
const SENTENCE = new RegExp(`["'\`][^"'\`={}()]*(?:[a-z]+ [a-z]+ ${IT}|[a-z]+ ${IT} [a-z]+|${IT} [a-z]+ [a-z]+)\\b`);
/** Matches an item of a list in a string of several lines. */
const BULLET = /^[-•] .*\b[A-Za-z]+ [a-z]+ [a-z]+\b/;
/** Matches running text in a JSON string, such as a task's description. */
const NOTE = /\\n| (?:the|an?|that|with|for) /;
const DOCUMENTS = /^docs?\/(?:.*\.html?$|\.vitepress\/config|.*sidebar)/;
const QUERY = /\b(?:select|from|into|update|where|join|table|set|query|mutation)\b/i;
const MAX_LINES = 40;
const OPENER_REACH = 8000;

const isProgram = memoize((path: string): boolean => {
  const language = languageOf(path, '');
  return language?.outline !== undefined || /^(?:SQL|CSS|Sass|Haskell|ML|Lisp|Erlang|R)$/.test(language?.name ?? '');
});

export const mayDefineNames = (path: string): boolean =>
  isProgram(path) && !isForeign(path) && !ONLY_USES_NAMES.test(path) && !TOOL_SETTINGS.test(path) && !CI.test(path);

/** The nearest line above that is indented less than the one at this offset. */
function openerAt(code: string, index: number): string {
  const [own = '', ...above] = code
    .slice(Math.max(0, index - OPENER_REACH), index + 1)
    .split('\n')
    .reverse();
  const depth = own.search(/\S/);
  return above.find((line) => line.trim() && line.search(/\S/) < depth)?.trim() ?? '';
}

/** Whether one of the first lines that hold the name passes the test, with `IT` in its place. */
function someLine(
  code: string,
  name: string,
  test: (line: string, index: number, isLast: boolean) => boolean,
): boolean {
  let tried = 0;
  for (let index = code.indexOf(name); index >= 0 && tried < MAX_LINES; index = code.indexOf(name, index + 1)) {
    const end = index + name.length;
    if (/\w/.test((code[index - 1] ?? '') + (code[end] ?? ''))) continue;
    const near = code.slice(Math.max(0, index - 200), index);
    const before = near.slice(near.lastIndexOf('\n') + 1);
    const after = code.slice(end, end + 200).split('\n', 1)[0];
    if (test(`${before}${IT}${after}`.replace(/\s+/g, ' ').trim(), index, ++tried === MAX_LINES)) return true;
  }
  return false;
}

export function definitionIn(code: string, name: string): Definition | undefined {
  if (declares(code, name)) return 'declares';
  const isField = (line: string, index: number): boolean =>
    FIELD.test(line) ||
    (MEMBER.test(line) && OPENS_ENUMERATION.test(openerAt(code, index))) ||
    (line.startsWith(`${IT}:`) && OPENS_RECORD.test(openerAt(code, index)));
  if (someLine(code, name, isField)) return 'field';
  const isRegistered = (line: string, index: number): boolean => {
    // A formatter gives each argument of a long call its own line.
    const opener = /^["']/.test(line) ? openerAt(code, index) : '';
    const whole = opener.endsWith('(') ? opener + line : line;
    return REGISTRATION.test(whole) || (isEnvironmentVariable(name) && READS_VARIABLE.test(whole));
  };
  return someLine(code, name, isRegistered) ? 'registers' : undefined;
}

const isCargoManifest = (path: string): boolean => nameOf(path) === 'Cargo.toml' && !isForeign(path);

export const isEnvironmentFile = (path: string): boolean =>
  /(?:^|\/)(?:\.env\.(?:example|sample|template|dist)|(?:example|sample)\.env)$/.test(path) &&
  !isForeign(path) &&
  !ONLY_USES_NAMES.test(path);

/** The files for which `definitionOf` can have an answer. */
export const mayHoldDefinitions = (path: string): boolean =>
  mayDefineNames(path) || isCargoManifest(path) || isEnvironmentFile(path);

/** True for a feature that the crate offers, or turns on in a dependency. */
function isCargoFeature(manifest: string, name: string): boolean {
  const offered = /^\[features\]$(?:\n(?!\[).*)*/m.exec(manifest)?.[0].match(/^[\w-]+/gm) ?? [];
  const lists = manifest.match(/\bfeatures ?= ?\[[^\]]*/g) ?? [];
  return offered.some((feature) => feature === name) || lists.some((list) => list.includes(`"${name}"`));
}

/** How this file defines the name, by the look of its lines. A test defines only its helpers, cases and switches. */
export function definitionOf(file: SourceFile, name: string): Definition | undefined {
  if (isCargoManifest(file.path)) return isCargoFeature(file.code, name) ? 'registers' : undefined;
  if (COMMON_VARIABLE.test(name)) return undefined;
  if (isEnvironmentFile(file.path)) return `\n${file.text}`.includes(`\n${name}=`) ? 'registers' : undefined;
  // Blanking comments is slower, so it is done only when the raw text seems to define the name.
  if (!mayDefineNames(file.path) || !definitionIn(file.text, name)) return undefined;
  const definition = definitionIn(file.code, name);
  if (!isTest(file.path) || definition === 'declares') return definition;
  return someLine(file.code, name, (line) => READS_SWITCH.test(line)) ? 'registers' : undefined;
}

/** False when a name is only a leftover: in the text of a message, in notes or documents, or in a workflow. */
export function usesName(path: string, code: string, name: string): boolean {
  if (DOCUMENTS.test(path)) return definitionIn(code, name) !== undefined;
  if (path.endsWith('.json')) return someLine(code, name, (line) => !NOTE.test(line));
  // Any occurrence of these counts: configuration only sets a variable, and a list of classes looks like a sentence.
  if (isEnvironmentVariable(name) || name.includes('-')) return countWord(code, name) > 0;
  if (CI.test(path) && !isProgram(path)) return false;
  const isProse = (line: string): boolean =>
    (SENTENCE.test(line) && !QUERY.test(line)) || (isProgram(path) && BULLET.test(line));
  return someLine(code, name, (line, _, isLast) => isLast || !isProse(line));
}
