import { stripComments } from '../../code/index.ts';
import { escapeRegExp, memoize, unique } from '../../util/index.ts';
import type { Claim, Page, Passage } from '../claims/claim.ts';
import { type Command, claimIn, codeOf, commandsIn, passagesOf } from '../claims/passages.ts';
import { runnerOf, type Word } from '../claims/scripts.ts';
import { isForeign, joinPath, nameOf } from '../paths.ts';
import { isCode, isTest, type SourceFile } from './code-search.ts';
import { whenClaimed } from './lapsed.ts';
import type { Written } from './past.ts';
import type { Repo } from './repo.ts';
import type { Tree } from './tree.ts';

/** `text` is a subcommand, or a flag without its dashes. */
export interface ArgumentClaim extends Claim {
  isFlag: boolean;
  /** The script that the command starts, when it names one. */
  script?: string;
}

const SUBCOMMAND = /^[a-z][a-z\d]+(?:[-:_][a-z\d]+)*$/;
const FLAG = /^--(?!(?:help|version)$)([a-z][a-z\d]+(?:-[a-z\d]+)*)(?!\w)/;
const MAX_DEPTH = 3;
/** Matches the command that starts the project's code, up to the first argument that the project itself reads. */
const LAUNCHER =
  /^(?:cargo run\b.*? --|(?:npm|pnpm|yarn|bun) (?:run )?[\w:-]+ --|go run \.\S*|php artisan|(?:(?:uv|poetry) run )?python3? -m (?<module>\w+)\S*|(?:(?:uv|poetry) run |npx )?(?:(?:python3?|node|tsx|bun|bash|sh|ruby|php) )?(?<file>\S+))(?= )/;
const MAY_LAUNCH = String.raw`cargo run|go run|artisan| -m | -- |\./|(?:bin|scripts)/|\.(?:py|sh|[cm]?[jt]s) `;
/** Where a project usually parses its command line. */
const PARSES_ARGUMENTS =
  /(?:(?:^|[/_.-])(?:cli|cmd|bin|console|args|flags|options|program)|commands?|main)[/_.-]|^(?:src\/)?(?:index|app)\.\w+$/i;
/** Configuration, data and examples use a program's options, and do not define them. */
const ONLY_USES =
  /\.(?:json|ya?ml|toml|html?|xml|txt|css|[jt]sx)$|(?:^|\/)(?:examples?|docs|dist)\/|src\/main\/(?!.*(?:cli|Command))/;

/** The names under which the project's programs are installed. */
function programsOf(repo: Repo): string[] {
  const declared = repo
    .manifests()
    .flatMap(({ kind, name = '', parts }) =>
      kind === 'go' ? nameOf(name.replace(/\/v\d+$/, '')) : (parts.binary ?? []),
    );
  const inGo = repo.files.files.flatMap(
    (path) => (path.endsWith('/main.go') && /cmd\/([\w-]+)\/main/.exec(path)?.[1]) || [],
  );
  return unique([...declared, ...inGo]).filter((name) => name.length > 1 && !runnerOf(name));
}

const flagIn = ({ text, offset }: Word): Word[] =>
  (FLAG.exec(text)?.slice(1) ?? []).map((name) => ({ text: name, offset: offset + 2 }));

function argumentsOf({ passage, words }: Command, programs: string[], repo: Repo): ArgumentClaim[] {
  const match = LAUNCHER.exec(words.map(({ text }) => text).join(' '));
  const { file = '', module } = match?.groups ?? {};
  const places = /[./]/.test(file) && !runnerOf(file) ? [passage.page.scope, ''] : [];
  const script = places.map((folder) => joinPath(folder, file)).find((path) => repo.files.has(path));
  // What the build makes is not in git.
  const isBuilt = programs.length > 0 && /^(?:\.\/)?(?:dist|build)\/(?:\w+\/)?(?:cli|index|main)\.[cm]?js$/.test(file);
  if (!match || (file && !script && !isBuilt && !programs.includes(nameOf(file)))) return [];
  if (module && repo.files.endingWith(`${module}/__init__.py`).length === 0) return [];
  const own = words.slice(match[0].split(' ').length);
  const until = (test: (text: string) => boolean): Word[] =>
    own.slice(0, [...own.map(({ text }) => test(text)), true].indexOf(true));
  const claimOf = (isFlag: boolean) => (word: Word) => Object.assign(claimIn(passage, word), { isFlag, script });
  return [
    ...until((text) => !SUBCOMMAND.test(text))
      .slice(0, MAX_DEPTH)
      .map(claimOf(false)),
    ...until((text) => text === '--')
      .flatMap(flagIn)
      .map(claimOf(true)),
  ];
}

/** A flag that stands alone, and the words of a list such as "Commands: `init`, `sync`". */
function listedIn(passage: Passage): ArgumentClaim[] {
  if (passage.block.kind === 'code') return [];
  const listStart = passage.block.start + passage.words.search(/commands\b[^.`]{0,20}[:(]|$/i);
  return codeOf(passage).flatMap((span) => {
    const [flag] = flagIn(span);
    const isListed = span.offset > listStart && SUBCOMMAND.test(span.text);
    return flag || isListed ? Object.assign(claimIn(passage, flag ?? span), { isFlag: flag !== undefined }) : [];
  });
}

function formsOf({ text, isFlag }: ArgumentClaim): { name: string; snake: string; camel: string; pascal: string } {
  const name = isFlag ? text.replace(/^no-/, '') : text;
  const camel = name.replace(/[-_:](.)/g, (_, letter: string) => letter.toUpperCase());
  return { name, snake: name.replace(/[-:]/g, '_'), camel, pascal: camel.replace(/./, (first) => first.toUpperCase()) };
}

/** Each form in which the code may still have the word. One match is enough, so this errs towards no finding. */
function usageForms(claim: ArgumentClaim): string[] {
  const { name, snake, camel, pascal } = formsOf(claim);
  const quoted = ['"', "'", '`'].flatMap((quote) => [quote, ' '].map((end) => quote + name + end));
  const plain = [`::${pascal}`, `def ${name}`, `${name}:`, `${pascal}Command`, `${name}Command`];
  const inShell = claim.isFlag ? [`--${claim.text}`, `--${name}`] : [` ${name})`, `|${name})`, `${name}|`];
  return [...quoted, ...(name === snake ? plain : [snake, camel, pascal]), ...inShell];
}

/** How the common argument parsers register a subcommand or a flag. */
function registrationOf(claim: ArgumentClaim): RegExp {
  const { name, snake, pascal } = formsOf(claim);
  const word = String.raw`${claim.isFlag ? '--' : ''}${claim.text}(?![\w-])`;
  const compared = String.raw`(?:\bcase |={2,3} ?)["']${word}["']|^[ \t]*(?:-\w\|)?${word}(?:\|[\w-]+)*\)`;
  const patterns = claim.isFlag
    ? [
        String.raw`(?:[Oo]ption|[Aa]rgument|[Ff]lag)\w*(?:<\w+>)?\([^()]{0,60}${word}`,
        String.raw`(?:[Ff]lags?(?:\(\))?\.\w+\((?:&[\w.]+, )?|long ?[=(:] ?|Flag\{\s*Name:\s*|\.option\(\s*)["']${name}["']`,
        String.raw`#\[(?:arg|clap)\(.*\blong\b(?! ?=).*\s+(?:pub )?${snake}:`,
        String.raw`\b${snake}: [^\n]*\btyper\.Option\(|\{${word}`,
        String.raw`["']?\b${name}["']?: \{\s*type: ["'](?:string|boolean)`,
      ]
    : [
        String.raw`(?:[Cc]ommand|[Pp]arser|\.group|add_typer|add_subcommand)\(\s*(?:[\w.]+,\s*)?(?:name[=:] ?)?["'\x60]${word}`,
        String.raw`(?:\bUse:|\bcommand:|Command\{\s*Name:|\$signature =)\s*["']${word}`,
        String.raw`(?:[Cc]ommand|Cmd|Action)s?::${pascal}\b|\.command\(.*\)\s+(?:async )?def ${snake}\(`,
      ];
  return new RegExp([compared, ...patterns].join('|'), 'm');
}

/** The subcommands and flags of the project's own programs that existed when the line was written, and are now gone. */
export async function findLostArguments(repo: Repo, pages: Page[]): Promise<Map<ArgumentClaim, Written<string>>> {
  const programs = programsOf(repo);
  const pattern = new RegExp([MAY_LAUNCH, ...programs.map((name) => `${escapeRegExp(name)} `)].join('|'));
  const claims = [
    ...commandsIn(pages, pattern).flatMap((command) => argumentsOf(command, programs, repo)),
    ...(programs.length > 0 ? passagesOf(pages).flatMap(listedIn) : []),
  ];
  if (claims.length === 0) return new Map();
  const scripts = new Set(claims.map(({ script }) => script));
  const isOwn = (path: string): boolean => !isTest(path) && !isForeign(path) && !ONLY_USES.test(path) && isCode(path);
  const mayParse = memoize((path: string) => scripts.has(path) || (PARSES_ARGUMENTS.test(path) && isOwn(path)));
  const alive = await repo.code.find(claims.flatMap(usageForms), repo.files.files.filter(mayParse));
  const inDoubt = claims.filter(
    (claim) => !usageForms(claim).some((sign) => alive.has(sign)) && /asserted|tentative/.test(claim.stance),
  );
  const changedIn = memoize((tree: Tree) =>
    Promise.all(
      [...tree.differences.keys()]
        .filter(mayParse)
        .map(async (path) => ({ path, text: (await tree.read(path)) ?? '' })),
    ),
  );
  const written = await whenClaimed(repo, inDoubt, {
    key: ({ text, isFlag, script }) => ['argument', text, isFlag, script],
    async ask(tree, claim) {
      const [registration, forms] = [registrationOf(claim), unique(Object.values(formsOf(claim)))];
      return (await changedIn(tree)).find(
        ({ path, text }) =>
          forms.some((form) => text.includes(form)) &&
          registration.test(text) &&
          registration.test(stripComments(path, text)),
      )?.path;
    },
  });
  // The parser may have moved to a file that does not look like one, or be driven by the names of files.
  const moved = [...written.keys()].map(async (claim) => {
    const { name, snake, pascal } = formsOf(claim);
    const files = (await Promise.all(unique([name, snake, pascal]).map((word) => repo.code.filesWith(word)))).flat();
    const isFile = (path: string): boolean =>
      mayParse(path) && [name, snake].includes(nameOf(path).replace(/\..*/, ''));
    const isKnown = ({ path, code }: SourceFile): boolean =>
      isOwn(path) &&
      (registrationOf(claim).test(code) || (name !== snake && new RegExp(`["'](?:--)?${name}\\b`).test(code)));
    if (files.some(isKnown) || (!claim.isFlag && repo.files.files.some(isFile))) written.delete(claim);
  });
  await Promise.all(moved);
  return written;
}
