import { Command, type CommandClass, Option } from 'clipanion';
import { AGENTS } from '../../agents/index.ts';
import { renderTemplate } from '../../util/index.ts';
import { MixaiCommand } from '../command.ts';
import { define, flagName, nameOf } from '../help.ts';
import { shortName } from '../names.ts';
import { oneOf } from '../options.ts';

const SHELLS = ['bash', 'zsh', 'fish'] as const;
const AGENT_IDS = AGENTS.map(({ id }) => id);

/** For each sequence of command words, the words that may follow it. The empty key is for the first word. */
function followers(commands: CommandClass[]): Map<string, Set<string>> {
  const table = new Map<string, Set<string>>();
  const add = (words: string[], next: readonly string[]): void => {
    table.set(words.join(' '), new Set([...(table.get(words.join(' ')) ?? []), ...next]));
  };
  const named = commands
    .map(define)
    .flatMap((one) => [nameOf(one), shortName(nameOf(one))].map((name) => ({ ...one, name })));
  for (const { name, usage, options } of named) {
    const words = name.split(' ');
    for (const [index, word] of words.entries()) add(words.slice(0, index), [word]);
    add(words, [...options.flatMap((option) => flagName(option).match(/--[\w-]+/g) ?? []), '--help']);
    if (/\bAGENT\b/.test(usage)) add(words, AGENT_IDS);
    if (/\bSHELL\b/.test(usage)) add(words, SHELLS);
  }
  add([], ['--help', '--all', '--version']);
  return table;
}

export class CompletionCommand extends MixaiCommand {
  static override paths = [['completion']];
  static override usage = Command.Usage({
    description: 'Print bash, zsh or fish completion',
    examples: [
      ['In ~/.bashrc', 'eval "$($0 completion bash)"'],
      ['In ~/.zshrc, after compinit', 'eval "$($0 completion zsh)"'],
      ['For fish', '$0 completion fish > ~/.config/fish/completions/mixai.fish'],
    ],
  });

  shell = Option.String({ name: 'SHELL' });

  async execute(): Promise<void> {
    const shell = oneOf('The shell', this.shell, SHELLS);
    const cases = [...followers(await this.allCommands())].map(([typed, next]) =>
      shell === 'fish'
        ? `        case '${typed}'; printf '%s\\n' ${[...next].join(' ')}`
        : `    '${typed}') echo '${[...next].join(' ')}' ;;`,
    );
    const script = renderTemplate(`completion/mixai.${shell}`, {
      cases: cases.join('\n'),
      agents: AGENT_IDS.join(' '),
    });
    this.print({ shell, script }, () => script);
  }
}
