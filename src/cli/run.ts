import { Cli, type CommandClass } from 'clipanion';
import packageJson from '../../package.json' with { type: 'json' };
import { asUserError, errorMessage } from '../util/index.ts';
import type { EntryPoints, MixaiCommand } from './command.ts';
import { parseWithDashedText } from './dashed-text.ts';
import { EVERYDAY, fullName } from './names.ts';
import { CATEGORIES, COMMANDS } from './registry.ts';
import { Cancelled, handleOutputErrors, isInteractive, writeLine } from './terminal.ts';

const HELP_FLAGS = ['--help', '-h'];
/** The exit code after Esc or Ctrl-C at a prompt, as a shell gives for an interrupt. */
const CANCELLED = 130;

/** Runs one command line and returns its exit code: 0 success, 1 a finding, 2 an error. */
export async function runCli(argv: string[], entryPoints: EntryPoints): Promise<number> {
  handleOutputErrors();
  try {
    return await dispatch(commandFirst(argv), entryPoints);
  } catch (error) {
    if (error instanceof Cancelled) return CANCELLED;
    const known = asUserError(error);
    const fault = `unexpected error: ${errorMessage(error)}\nThis is a fault in mixai. Set MIXAI_DEBUG=1 to see where.`;
    writeLine(process.stderr, `mixai: ${known ? `${known.problem}\n${known.nextStep}` : fault}`);
    if (process.env.MIXAI_DEBUG && error instanceof Error) writeLine(process.stderr, error.stack ?? '');
    return 2;
  }
}

/** Spells out a short name, and moves `--cwd` and `--json` behind the command's words so that they work on either side. */
function commandFirst(argv: string[]): string[] {
  const rest = [...argv];
  const leading: string[] = [];
  while (/^--(json$|cwd(=|$))/.test(rest[0] ?? '')) leading.push(...rest.splice(0, rest[0] === '--cwd' ? 2 : 1));
  if (rest[0] === 'help') return commandFirst([...rest.slice(1), '--help']);
  if (rest[0] && fullName(rest[0]) !== rest[0]) rest.splice(0, 1, ...fullName(rest[0]).split(' '));
  const words = Object.hasOwn(COMMANDS, rest.slice(0, 2).join(' ')) ? 2 : 1;
  if (rest.length > 0) return rest.toSpliced(words, 0, ...leading);
  return isInteractive() && process.stdout.isTTY ? ['dashboard', ...leading] : [];
}

async function dispatch(argv: string[], entryPoints: EntryPoints): Promise<number> {
  const [first = '--help', second = '--help'] = argv;
  if (['--version', '-v', '-V', 'version'].includes(first)) {
    const { version } = packageJson;
    writeLine(process.stdout, argv.includes('--json') ? JSON.stringify({ version }) : version);
    return 0;
  }
  const names = Object.keys(COMMANDS);
  const name = [`${first} ${second}`, first].find((candidate) => names.includes(candidate));
  if (name) return runCommand(name, argv, entryPoints);
  const group = names.filter((candidate) => candidate.startsWith(`${first} `));
  const wantsHelp = group.length > 0 ? HELP_FLAGS.includes(second) : [...HELP_FLAGS, '--all'].includes(first);
  if (!wantsHelp)
    throw (await import('./guess.ts')).unknownCommand(names, first, group.length > 0 ? second : undefined);
  const { renderAllHelp, renderHelp } = await import('./help.ts');
  const listed = group.length > 0 ? group : argv.includes('--all') ? names : undefined;
  const commands = await loadCommands(listed ?? EVERYDAY.map(fullName));
  writeLine(process.stdout, listed ? renderAllHelp(commands, CATEGORIES) : renderHelp(commands));
  return 0;
}

async function loadCommands(names: string[]): Promise<CommandClass[]> {
  const modules = await Promise.all(names.map((name) => COMMANDS[name]?.()));
  const commands = modules.flatMap((module) => Object.values(module ?? {}));
  return names.flatMap((name) => commands.find(({ paths }) => paths?.some((path) => path.join(' ') === name)) ?? []);
}

async function runCommand(name: string, argv: string[], entryPoints: EntryPoints): Promise<number> {
  const commands = await loadCommands([name]);
  const cli = Cli.from(commands, { binaryName: 'mixai', enableColors: false });
  const ownArguments = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  const [definition] = commands;
  if (definition && ownArguments.some((argument) => HELP_FLAGS.includes(argument))) {
    const { renderCommandHelp } = await import('./help.ts');
    writeLine(process.stdout, renderCommandHelp(definition));
    return 0;
  }
  const forwards =
    definition !== undefined && 'forwardsArguments' in definition && definition.forwardsArguments === true;
  let command: MixaiCommand;
  try {
    command = parseWithDashedText(forwards ? ownArguments : argv, (marked) => cli.process(marked) as MixaiCommand);
  } catch (error) {
    throw (await import('./help.ts')).usageError(name, definition, error);
  }
  command.entryPoints = entryPoints;
  if (forwards) command.forwardedArguments = argv.slice(ownArguments.length + 1);
  command.allCommands = (): Promise<CommandClass[]> => loadCommands(Object.keys(COMMANDS));
  return (await command.execute()) ?? 0;
}
