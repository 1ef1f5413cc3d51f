import { weakest } from '../../wording/index.ts';
import { joinPath, nameOf } from '../paths.ts';
import type { ClaimContext, ScriptClaim } from './claim.ts';
import { RUNNERS, type Runner } from './runners.ts';

export interface Word {
  text: string;
  offset: number;
}

/** With any other flag, the next word may be its value rather than a script. */
const PLAIN_FLAG =
  /^(?:-[swrBknq]|-j\d+|--(?:silent|recursive|parallel|stream|workspaces|workspace-root|bun|watch|hot|no-daemon)|-[\w-]+=.*|\w+=.*)$/;
const EVERY_PACKAGE = /^(?:-r|--recursive|--workspaces)$/;
const SCRIPT_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_:.-]*(?<![:.-])$/u;
const PACKAGE_NAME = /^(?:@[\w.-]+\/)?[A-Za-z][\w.-]*$/;

/** `./gradlew` and `bin/rails` are runners too. */
export const runnerOf = (program: string): Runner | undefined => RUNNERS.get(nameOf(program));

/** The names in a flag's value, such as `a,b` or `pkg...`. */
const namesIn = ({ text, offset }: Word): Word[] =>
  [...text.matchAll(/[^\s,"']+/g)]
    .map(({ 0: name, index }) => ({ text: name.replace(/\^?\.\.\.$/, ''), offset: offset + index }))
    .filter(({ text: name }) => PACKAGE_NAME.test(name));

/** What a command asks the project's manifests for: a script, target or recipe, and the parts that its flags name. */
export function readScripts([program, ...words]: Word[], context: ClaimContext): ScriptClaim[] {
  if (program?.text === 'bundle' && words[0]?.text === 'exec') return readScripts(words.slice(1), context);
  if (/^(?:npx|bunx|pnpm|yarn|bun)$/.test(program?.text ?? '') && words[0]?.text === 'turbo')
    return readScripts(words, context);
  if (program?.text === 'docker' && words[0]?.text === 'compose')
    return readScripts([{ ...program, text: 'docker-compose' }, ...words.slice(1)], context);
  const runner = runnerOf(program?.text ?? '');
  if (!program || !runner || words.some(({ text }) => text === '--if-present')) return [];
  if (runner.only && !runner.only.test(words.map(({ text }) => text).join(' '))) return [];
  const { page, stance, folders: entered } = context;
  const common = {
    page,
    stance,
    runner: nameOf(program.text),
    kind: runner.kind,
    mayBeProgram: false,
    folders: entered,
  };
  const claims: ScriptClaim[] = [];
  let folders = entered;
  let workspace: string | undefined;
  let saidRun = false;
  let script: Word | undefined;
  const further: Word[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    // In `uv sync --extra x`, the flag is still the runner's.
    const isPassedOn = script && runner.passesFlagsOn && (saidRun || runner.kind !== 'python');
    if (!word || word.text === '--' || isPassedOn) break;
    const [flag = '', inline] = word.text.split('=');
    const value = (): Word =>
      inline === undefined
        ? (words[++index] ?? { text: '', offset: 0 })
        : { text: inline, offset: word.offset + flag.length + 1 };
    const part = Object.hasOwn(runner.flags ?? {}, flag) ? runner.flags?.[flag] : undefined;
    if (part === 'folder') {
      const folder = value().text.replace(/^["']/, '');
      folders = [...entered, ''].map((start) => joinPath(start, folder));
    } else if (part) {
      const named = value();
      if (part === 'package') workspace = named.text.replace(/^["']/, '');
      claims.push(...namesIn(named).map((name) => ({ ...common, ...name, part })));
    } else if (runner.kind === 'npm' && EVERY_PACKAGE.test(flag)) workspace = '*';
    else if (runner.run && !saidRun && !script && /^run(?:-script)?$/.test(flag)) saidRun = true;
    else if (flag === '-j' && /^\d+$/.test(words[index + 1]?.text ?? '')) index++;
    else if (!PLAIN_FLAG.test(word.text)) {
      const follows = runner.takesSeveral && script && words[index - 1] === (further.at(-1) ?? script);
      if (follows && [word, words[index - 1]].every((one) => SCRIPT_NAME.test(one?.text ?? ''))) further.push(word);
      script ??= word;
    }
  }
  // A later word may be a placeholder or a remark, so only history can prove it wrong.
  for (const word of further) claims.push({ ...common, ...word, folders, stance: weakest(stance, 'tentative') });
  if (runner.kind === 'gradle' && script?.text.includes(':')) {
    // `:app:test` is the task `test` of the project `app`.
    const [, above = '', project = '', task = ''] = /^(.*?)([^:]*):([^:]*)$/.exec(script.text) ?? [];
    const offset = script.offset + above.length;
    claims.push(
      ...namesIn({ text: project, offset }).map((name) => ({ ...common, ...name, part: 'package' as const })),
    );
    script = { text: task, offset: offset + project.length + 1 };
  }
  if (script && runner.services?.test(script.text)) {
    const named = words.slice(words.indexOf(script) + 1).find(({ text }) => !text.startsWith('-'));
    if (named && PACKAGE_NAME.test(named.text)) claims.push({ ...common, ...named, part: 'service' });
  }
  script &&= { ...script, text: runner.kind === 'rake' ? script.text.replace(/\[.*/, '') : script.text };
  if (runner.hasNoScripts || !script || !SCRIPT_NAME.test(script.text) || /\.[a-z]{1,4}$/.test(script.text))
    return claims;
  if (!saidRun && runner.builtIns?.test(script.text)) return claims;
  // With a filter, pnpm does not fall back on a dependency's program.
  const mayBeProgram = runner.run === 'optional' && !saidRun && !(common.runner === 'pnpm' && workspace !== undefined);
  return [{ ...common, ...script, mayBeProgram, folders, workspace }, ...claims];
}
