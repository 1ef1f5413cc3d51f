import { Cli, type CommandClass, type Definition } from 'clipanion';
import { joinParagraphs, oneLine } from '../util/index.ts';
import { paint, table } from './terminal.ts';

/** The jobs that help groups commands by, in order. A command names its own as `category`. */
export const CATEGORIES = ['Hand work over', 'Remember', 'Keep memory true', 'Set up'];

export function define(commands: CommandClass[]): Definition[] {
  return Cli.from(commands, { binaryName: 'mixai', enableColors: false }).definitions();
}

/** A flag that is on by default is shown as the `--no-` form that its description starts with. */
export function flagName({ definition, description = '' }: Definition['options'][number]): string {
  return /^--no-[\w-]+(?=: )/.exec(description)?.[0] ?? definition.replace(/ #\d+/g, ' VALUE');
}

const indent = (text: string): string => text.replace(/^(?=.)/gm, '  ');

/** Every given command on one line, grouped by job. */
export function renderHelp(commands: CommandClass[]): string {
  const definitions = commands.flatMap((command) => define([command]));
  const groups = CATEGORIES.flatMap((category) => {
    const members = definitions.filter((definition) => oneLine(definition.category ?? '') === category);
    const rows = members.map(({ path, description }) => [
      path.replace('mixai ', '').padEnd(16),
      oneLine(description ?? ''),
    ]);
    const example = members.flatMap(({ examples }) => examples ?? [])[0]?.[1];
    if (rows.length === 0) return [];
    return `${paint('bold', category)}\n${indent(table(rows))}${example ? `\n  ${paint('dim', `$ ${example}`)}` : ''}`;
  });
  return [
    'mixai: one memory for every coding agent, kept in git and checked against the code',
    ...groups,
    'Every command takes --cwd DIR and --json. For more: mixai COMMAND --help',
  ].join('\n\n');
}

export function renderCommandHelp(command: CommandClass): string {
  const [definition] = define([command]);
  if (!definition) return '';
  const { usage, description, details, options, examples = [] } = definition;
  const flags = options.map((option) => [flagName(option), option.description?.replace(/^--no-[\w-]+: /, '') ?? '']);
  const samples = examples.map(([purpose, line]) => `${paint('dim', `# ${oneLine(purpose)}`)}\n$ ${line}`);
  return joinParagraphs([
    oneLine(description ?? ''),
    `${paint('bold', 'Usage')}\n  ${usage.trim()}`,
    details?.trim(),
    `${paint('bold', 'Options')}\n${indent(table(flags))}`,
    samples.length > 0 && `${paint('bold', 'Examples')}\n${indent(samples.join('\n'))}`,
  ]);
}
