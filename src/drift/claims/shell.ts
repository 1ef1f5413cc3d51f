import { weakest } from '../../wording/index.ts';
import { joinPath } from '../paths.ts';
import type { ClaimContext } from './claim.ts';
import { MAX_PATH_CHARS, readPath } from './path-text.ts';
import { readScripts, runnerOf, type Word } from './scripts.ts';

/** Programs whose arguments name files that must exist. */
const READERS = new Set(
  `node deno bun tsx ts-node npx bunx npm pnpm yarn python python3 pytest uv uvx poetry pip pip3 ruff mypy go cargo make just task
  bash sh zsh source cat less head tail ls cd vitest jest mocha playwright eslint prettier biome tsc ruby bundle rspec rake php composer
  phpunit dotnet mvn gradle swift mix dart flutter java gofmt golangci-lint`.split(/\s+/),
);
/** What follows `run` is most often a tool such as pytest, whose arguments must exist. */
const RUNS_PROGRAMS = /^(?:uv|poetry|pdm)$/;
const WRAPPERS = /^(?:[$%>]|sudo|time|env|\w+=.*)$/;
const WORD_OR_OPERATOR = /(?<comment>(?<!\S)#.*)|(?<operator>&&|\|\||[;|])|(?:"[^"]*"|'[^']*'|[^\s;|&])+/g;
const WRITES_NEXT =
  /^(?:\d?>>?|-o|--?(?:\w+-)?(?:out|dest|target|log|report|cache)\S*|init|new|create|add|install|clone)$/;

/** A command that hides its errors only tests whether a file exists. */
const PROBE = /^(?:ls|cat|head|tail) .*2> ?\/dev\/null/;

export function isCommandLine(line: string): boolean {
  const program =
    line
      .trim()
      .split(/\s+/, 8)
      .find((word) => !WRAPPERS.test(word)) ?? '';
  if (program === 'docker') return line.includes('docker compose ');
  return READERS.has(program) || runnerOf(program) !== undefined || /^(?:\.|bin|scripts)\/[\w./-]+$/.test(program);
}

export function splitCommands(line: string, offset: number): Word[][] {
  const commands: Word[][] = [[]];
  for (const { 0: word, index, groups } of line.slice(0, 2000).matchAll(WORD_OR_OPERATOR)) {
    if (groups?.comment) break;
    const command = commands.at(-1) ?? [];
    if (groups?.operator) commands.push([]);
    else if (command.length > 0 || !WRAPPERS.test(word)) {
      const [, opening = '', text = ''] = /^(["'(]?)(.*?)["')]?$/.exec(word) ?? [];
      command.push({ text, offset: offset + index + opening.length });
    }
  }
  return commands;
}

/** Where a `cd` may lead: on from the last one, or from the root. */
export function afterCd([current = '']: string[], folder: string): string[] {
  return [joinPath(current.length > MAX_PATH_CHARS ? '' : current, folder), joinPath('', folder)];
}

/** Follows one block of shell lines, with its `cd`s, and adds the paths and scripts that it names to the page. */
export class ShellSession {
  /** Where an earlier `cd` may have led: blocks often list commands that each start from the root. */
  private folders: string[] = [];
  /** True once the block creates files or enters an outside folder, since later lines may be about those. */
  private elsewhere = false;

  read(line: string, offset: number, context: ClaimContext): void {
    let movedOnThisLine = false;
    for (const words of splitCommands(line, offset)) {
      const [program, ...rest] = words;
      if (!program) continue;
      const stance = weakest(context.stance, this.elsewhere ? 'tentative' : 'asserted');
      const here = { ...context, stance, folders: [...this.folders, ...context.folders] };
      const folders = movedOnThisLine || this.folders.length === 0 ? this.folders : [...this.folders, ''];
      const scripts = readScripts(words, { ...here, folders });
      context.page.claims.scripts.push(...scripts);
      const script = scripts.find(({ part, runner }) => !part && !RUNS_PROGRAMS.test(runner));
      const isProbe = PROBE.test(words.map(({ text }) => text).join(' '));
      if (!isProbe && (READERS.has(program.text) || program.text.includes('/')))
        this.readArguments(words, here, script?.offset);
      if (/^(?:mkdir|touch|cp|mv|unzip|tar)$/.test(program.text)) this.elsewhere = true;
      if (rest.slice(0, 2).some(({ text }) => /^(?:clone|init|new|create)\b/.test(text))) this.elsewhere = true;
      if (program.text === 'cd' && rest[0]) {
        this.enter(rest[0].text);
        movedOnThisLine = true;
      }
    }
  }

  private enter(folder: string): void {
    if (/^[~/$<{-]/.test(folder)) this.elsewhere = true;
    this.folders = afterCd(this.folders, folder);
  }

  private readArguments(words: Word[], context: ClaimContext, scriptOffset: number | undefined): void {
    for (const [index, { text, offset }] of words.entries()) {
      if (offset === scriptOffset || WRITES_NEXT.test(words[index - 1]?.text ?? '')) continue;
      const claim = readPath(text, offset, 'argument', context)?.claim;
      // Arguments after a script's name belong to that script, and are often examples.
      const isPassedOn =
        scriptOffset !== undefined || words.slice(0, index).some((word) => /^\.\/|\.\w+$/.test(word.text));
      if (claim)
        context.page.claims.paths.push(isPassedOn ? { ...claim, stance: weakest(claim.stance, 'tentative') } : claim);
    }
  }
}
