import { resolve } from 'node:path';
import { Command, type CommandClass, Option } from 'clipanion';
import { openProject, type Project } from '../project/index.ts';
import { type Host, processHost } from '../util/index.ts';
import { wholeNumber } from './options.ts';
import { showProgress, writeJson, writeLine } from './terminal.ts';

/** The `hooks` and `mcp` rooms share a layer with `cli`, which cannot import them, so `main.ts` passes them in. */
export interface EntryPoints {
  runHook(args: string[]): Promise<void>;
  serveMcp(host: Host, options: { sets: string[]; isCwdChosen: boolean; agent?: string }): Promise<void>;
}

/** What every command shares: `--cwd`, `--json`, data on stdout and messages on stderr. */
export abstract class MixaiCommand extends Command {
  /** True when what follows `--` goes to another program. Otherwise `--` only ends the flags. */
  static forwardsArguments = false;

  cwd = Option.String('--cwd', { description: 'Run as if started in this folder' });
  json = Option.Boolean('--json', false, { description: 'Print the result as JSON' });

  /** What followed `--`, for a command that hands it to another program. */
  forwardedArguments: string[] = [];

  entryPoints?: EntryPoints;

  /** Loads every command, for one that describes the others. */
  declare allCommands: () => Promise<CommandClass[]>;

  private readonly warned = new Set<string>();

  protected host(): Host {
    const host = processHost((message) => {
      if (!this.warned.has(message)) this.say(`mixai: ${message}`);
      this.warned.add(message);
    });
    return { ...host, progress: showProgress, cwd: resolve(host.cwd, this.cwd ?? '.') };
  }

  protected project(): Project {
    return openProject(this.host());
  }

  /** Prints the result: as it is under `--json`, otherwise through `render`. */
  protected print<T>(result: T, render: (result: T) => string, { isForRunner = false } = {}): void {
    if (this.json) {
      writeJson(process.stdout, result, 2);
      return;
    }
    const text = render(result);
    if (text) writeLine(process.stdout, text, { isForRunner });
  }

  /** How much of a list to give: what `--limit` says, else all of it to a program and `forPerson` to a person. */
  protected listLimit(given: string | undefined, forPerson: number): number | undefined {
    return wholeNumber('--limit', given) ?? (this.json ? undefined : forPerson);
  }

  /** A message or progress, for a person. */
  protected say(message: string): void {
    writeLine(process.stderr, message);
  }
}
