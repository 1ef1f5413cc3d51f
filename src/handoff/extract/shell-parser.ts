import { posix } from 'node:path';
import { forEachChild, parse, type SyntaxNode } from 'unbash';

export interface SimpleCommand {
  /** The program without its folder, then its arguments. Wrappers such as `npx` and `timeout` are left out. */
  words: string[];
  /** The working folder after any earlier `cd` in the line. */
  folder: string;
  /** True when the line can end with exit code 0 although this command failed. */
  isMasked: boolean;
  /** True when the command reads the output of the command before it. */
  isPiped: boolean;
}

const MAX_LINE_CHARS = 20_000;
const MAX_WORDS = 200;
const WRAPPER =
  /^(?:\w+=\S*|time|sudo|env|nice|nohup|exec|rtk|xvfb-run|g?timeout(?: -\S+)*(?: [\d.]+\w?)+|npx(?: -\S+)*|bunx|uvx|(?:pnpm|yarn|npm|mise) (?:exec|dlx)(?: --)?|(?:uv|poetry|pipenv|pdm|hatch) run(?: --(?:with|extra|group) \S+| -\S+)*|bundle exec|docker[ -]compose (?:exec|run)(?: -e (?!-)\S+| -\S+)* \w\S*|(?:python[\d.]*|py)(?: -[uB3]| -W \S+)* -m) /;

function unwrapped([program = '', ...args]: string[]): string[] {
  const words = [program.includes('=') ? program : program.replace(/^.*[\\/]|\.(?:exe|cmd)$/g, ''), ...args];
  const wrapper = WRAPPER.exec(
    words.map((word) => (word.includes(' ') ? word.replace(/ .*/s, '') : word)).join(' '),
  )?.[0];
  return wrapper ? unwrapped(words.slice(wrapper.split(' ').length - 1)) : words;
}

export function parseShellLine(line: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  const hasPipefail = /\bset -[\w -]*o pipefail/.test(line);
  const stopsAtError = /\bset -\w*e/.test(line);
  let folder = '.';

  function visit(node: SyntaxNode, isMasked: boolean, isPiped = false): void {
    if (node.type === 'Command') {
      // A shell would drop the backslashes of a Windows path.
      const typed = node.name ? [node.name, ...node.args.slice(0, MAX_WORDS)] : [];
      const words = unwrapped(
        typed.map((word) =>
          word.type === 'Word' && !/^[\w.:-]+\\\w/.test(word.text) ? word.value : word.text.replaceAll('\\', '/'),
        ),
      );
      const [program = '', first = '', script = ''] = words;
      if (/^(?:ba|z)?sh$/.test(program) && /^-\w*c$/.test(first)) visit(parse(script), isMasked);
      else if (program) commands.push({ words, folder, isMasked, isPiped });
      if (program === 'cd') folder = /^(?:[/~$]|\w:)/.test(first) ? posix.join('/', first) : posix.join(folder, first);
    } else if (node.type === 'Pipeline') {
      const isNegated = node.prefixes.some(({ type }) => type === 'Negation');
      for (const [at, child] of node.commands.entries())
        visit(child, isMasked || isNegated || (at < node.operators.length && !hasPipefail), at > 0);
    } else if (node.type === 'AndOr') {
      for (const [at, child] of node.commands.entries())
        visit(child, isMasked || node.operators.includes('||', Math.max(0, at - 1)));
    } else if (node.type === 'Script' || node.type === 'CompoundList') {
      for (const child of node.commands) {
        const isIgnored = child !== node.commands.at(-1) && !(stopsAtError && child.command.type !== 'AndOr');
        visit(child.command, isMasked || isIgnored || child.background === true);
      }
    } else if (node.type !== 'Word' && node.type !== 'Function') {
      const [before, isGroup] = [folder, ['Subshell', 'BraceGroup', 'Redirected'].includes(node.type)];
      forEachChild(node, (child) => visit(child, isMasked || !isGroup));
      if (node.type === 'Subshell') folder = before;
    }
  }

  visit(parse(line.slice(0, MAX_LINE_CHARS)), line.length > MAX_LINE_CHARS);
  return commands;
}
