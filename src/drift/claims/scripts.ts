import { joinPath } from '../paths.ts';
import type { ClaimContext, Runner, ScriptClaim } from './claim.ts';

export interface Word {
  text: string;
  offset: number;
}

const set = (list: string): Set<string> => new Set(list.split(/\s+/));

const SHARED_BUILT_INS = `add audit bin cache config create dedupe dlx exec help i info init install licenses link list login logout ls outdated
  pack patch patch-commit publish rebuild remove rm un uninstall unlink up update upgrade version view why x whoami`;

const BUILT_INS: Partial<Record<Runner, Set<string>>> = {
  pnpm: set(
    `${SHARED_BUILT_INS} approve-builds deploy doctor env fetch import install-test it prune recursive root self-update setup store`,
  ),
  yarn: set(
    `${SHARED_BUILT_INS} check constraints explain global import node npm plugin search set stage unplug upgrade-interactive workspaces`,
  ),
  bun: set(`${SHARED_BUILT_INS} build ci pm repl test`),
};

const FOLDER_FLAGS: Record<Runner, string[]> = {
  npm: ['--prefix', '-C'],
  pnpm: ['--dir', '-C'],
  yarn: ['--cwd'],
  bun: ['--cwd'],
  make: ['-C', '--directory'],
  just: ['-d', '--working-directory'],
  task: ['-d', '--dir'],
};
const WORKSPACE_FLAGS = ['--filter', '-F', '--workspace', 'workspace'];
/** With any other flag, the next word may be its value rather than a script. */
const PLAIN_FLAG =
  /^(?:-[swrBkn]|-j\d+|--(?:silent|recursive|parallel|stream|workspaces|workspace-root|bun|watch|hot)|-[\w-]+=.*|\w+=.*)$/;
const EVERY_PACKAGE = /^(?:-r|--recursive|--workspaces)$/;
const SCRIPT_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_:.-]*(?<![:.-])$/u;

const isRunner = (word: string): word is Runner => Object.hasOwn(FOLDER_FLAGS, word);

/** The script, target or recipe that a command runs, if it runs one. */
export function readScript(
  [program, ...words]: Word[],
  { page, stance, folders: entered }: ClaimContext,
): ScriptClaim | undefined {
  const runner = program?.text ?? '';
  if (!isRunner(runner) || words.some(({ text }) => text === '--if-present')) return undefined;
  const isPackageManager = runner === 'npm' || runner in BUILT_INS;
  let folders = entered;
  let workspace: string | undefined;
  let saidRun = false;
  let script: Word | undefined;
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    if (!word || word.text === '--') break;
    const [flag = '', inlineValue] = word.text.split('=');
    const value = (): string => (inlineValue ?? words[++index]?.text ?? '').replace(/^["']/, '');
    // npm and make read their flags after the name too; the others pass them on.
    if (script && runner !== 'npm' && runner !== 'make') break;
    if (FOLDER_FLAGS[runner].includes(flag)) {
      const folder = value();
      folders = [...entered, ''].map((start) => joinPath(start, folder));
    } else if (isPackageManager && (WORKSPACE_FLAGS.includes(flag) || (runner === 'npm' && flag === '-w')))
      workspace = value();
    else if (isPackageManager && EVERY_PACKAGE.test(flag)) workspace = '*';
    else if (isPackageManager && !saidRun && /^run(?:-script)?$/.test(flag)) saidRun = true;
    else if (!PLAIN_FLAG.test(word.text)) script ??= word;
  }
  if (!script || !SCRIPT_NAME.test(script.text) || /\.[a-z]{1,4}$/.test(script.text)) return undefined;
  const isBuiltIn = runner === 'npm' ? !/^(?:test|start)$/.test(script.text) : BUILT_INS[runner]?.has(script.text);
  if (!saidRun && isBuiltIn) return undefined;
  const mayBeProgram = runner in BUILT_INS && !saidRun;
  return { page, stance, ...script, runner, mayBeProgram, folders, workspace };
}
