import { Cli, Command, type CommandClass, type Definition } from 'clipanion';
import { errorMessage, isObject, joinParagraphs, oneLine, UserError, unique } from '../util/index.ts';
import { shortName } from './names.ts';
import { paint, table } from './terminal.ts';

const TAGLINE = 'mixai: one memory for every coding agent, kept in git and checked against the code';
const SHARED_FLAG = /^--(?:cwd|json)\b/;

/** Clipanion shows rest arguments as bare dots, and gives their name only to the builder of its parser. */
function restName(command: CommandClass): string | undefined {
  let name: string | undefined;
  const addRest = (rest: { name?: string }): void => {
    name = rest.name;
  };
  for (const option of Object.values(new command())) {
    if (isObject(option) && Command.isOption in option && typeof option.definition === 'function')
      option.definition({ addRest, addOption: () => {}, addPositional: () => {} }, '');
  }
  return name;
}

export function define(command: CommandClass): Definition {
  const [definition] = Cli.from([command], { binaryName: 'mixai', enableColors: false }).definitions();
  if (!definition) throw new Error(`${command.name} has no usage.`);
  const rest = restName(command);
  const usage = oneLine(definition.usage)
    .replace(` <${rest}> ...`, ` <${rest}...>`)
    .replace(/ \.\.\.$/, ` [${rest}...]`);
  return { ...definition, usage, description: oneLine(definition.description ?? '') };
}

/** The words that select a command. */
export const nameOf = ({ path }: Definition): string => oneLine(path).replace('mixai ', '');

/** A flag that is on by default is shown as the `--no-` form that its description starts with. */
export function flagName({ definition, description = '' }: Definition['options'][number]): string {
  return /^--no-[\w-]+(?=: )/.exec(description)?.[0] ?? definition.replace(/ #\d+/g, ' VALUE');
}

const indent = (text: string): string => text.replace(/^(?=.)/gm, '  ');

/** The few commands that a person needs. */
export function renderHelp(commands: CommandClass[]): string {
  const rows = commands.map(define).map((one) => [paint('bold', shortName(nameOf(one))), one.description ?? '']);
  return joinParagraphs([
    TAGLINE,
    indent(table(rows)),
    table([
      ['Once, in a repository:', 'mixai setup'],
      ['When an agent hits its limit:', 'mixai switch'],
      ['To see it work first:', 'mixai demo'],
      ["A command's flags and examples:", 'mixai COMMAND --help'],
      ['Every other command:', 'mixai --help --all'],
    ]),
  ]);
}

/** Every given command on one line, grouped by job. */
export function renderAllHelp(commands: CommandClass[], categories: Record<string, object>): string {
  const definitions = commands.map(define);
  const groups = Object.entries(categories).flatMap(([category, names]) => {
    const members = definitions.filter((definition) => nameOf(definition) in names);
    const rows = members.map((member) => {
      const name = nameOf(member);
      return [name.padEnd(16), `${member.description}${shortName(name) === name ? '' : `; also "${shortName(name)}"`}`];
    });
    const example = members.flatMap(({ examples }) => examples ?? [])[0]?.[1];
    if (rows.length === 0) return [];
    return `${paint('bold', category)}\n${indent(table(rows))}${example ? `\n  ${paint('dim', `$ ${example}`)}` : ''}`;
  });
  return [TAGLINE, ...groups, 'Every command takes --cwd DIR and --json. For more: mixai COMMAND --help'].join('\n\n');
}

export function renderCommandHelp(command: CommandClass): string {
  const definition = define(command);
  const { usage, description, details, options, examples = [] } = definition;
  const name = nameOf(definition);
  const usages = unique([usage.replace(name, shortName(name)), usage]);
  const flags = options
    .toSorted((a, b) => Number(SHARED_FLAG.test(a.definition)) - Number(SHARED_FLAG.test(b.definition)))
    .map((option) => [flagName(option).replace(',', ', '), option.description?.replace(/^--no-[\w-]+: /, '') ?? '']);
  const samples = examples.map(([purpose, line]) => `${paint('dim', `# ${oneLine(purpose)}`)}\n$ ${line}`);
  return joinParagraphs([
    description,
    `${paint('bold', 'Usage')}\n${indent(usages.join('\n'))}`,
    details?.trim().replace(/ +$/gm, ''),
    samples.length > 0 && `${paint('bold', 'Examples')}\n${indent(samples.join('\n'))}`,
    `${paint('bold', 'Options')}\n${indent(table(flags))}`,
  ]);
}

/** The parser's error message. It says "positional arguments", so for those the command's usage is shown instead. */
export function usageError(name: string, command: CommandClass | undefined, error: unknown): UserError {
  // An optional argument can be read in two ways, and the parser's own message is then "Command not found".
  const { candidates } = error as { candidates?: { reason: string | null }[] };
  const [complaint = ''] = (candidates?.[0]?.reason ?? errorMessage(error)).split('\n');
  const usage = command && define(command).usage.replace(name, shortName(name));
  const problem = complaint
    .replace(/^Not enough positional arguments.*/, () => `An argument is missing: ${usage}`)
    .replace(/^Extraneous positional argument \((.*)\).*/, (_, word) => `${word} is one argument too many: ${usage}`);
  return new UserError(problem, `Run "mixai ${shortName(name)} --help" for its flags and examples.`);
}
