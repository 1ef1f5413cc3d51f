import { basename, isAbsolute, resolve } from 'node:path';
import { type Project, realPathOrSame } from '../../project/index.ts';
import { dig, groupBy, isInside, memoize, readText, relativePath, toPosix, unlessFailed } from '../../util/index.ts';
import { statsInside } from '../workplace/stats.ts';
import { mayWriteFiles } from './commands.ts';

// A command's row is written when it ends, and clocks are not exact.
const SLACK_MS = 2000;

/** The project's files that a conversation changed. */
export class TouchedFiles {
  private readonly files = new Set<string>();
  private readonly uncommittedByName: Map<string, string[]>;
  private hasRunCommands = false;

  constructor(
    private readonly workplace: Project,
    private readonly conversationFolder: string,
    private readonly uncommitted: string[],
  ) {
    this.uncommittedByName = groupBy(uncommitted, (path) => basename(path));
  }

  /** The path relative to the project, or undefined for one outside it, such as the agent's own plan file. */
  readonly locate = memoize((path: string): string | undefined => {
    const { root } = this.workplace;
    const absolute = resolve(this.conversationFolder, path);
    const real = isInside(root, absolute) ? absolute : realPathOrSame(absolute);
    return isInside(root, real) ? relativePath(root, real) : undefined;
  });

  /** The command of a script in the package.json of a folder of the project. */
  script(folder: string, name: string): string | undefined {
    const path = this.locate(`${folder}/package.json`);
    if (!path || !statsInside(this.workplace, path)?.isFile()) return undefined;
    const manifest = unlessFailed(() => JSON.parse(readText(resolve(this.workplace.root, path)) ?? ''));
    const script = dig(manifest, 'scripts', name);
    return typeof script === 'string' ? script : undefined;
  }

  add(path: string): void {
    if (isAbsolute(path)) return;
    this.files.delete(path);
    this.files.add(path);
  }

  /** Edits made through the shell are not itemised, so a changed file counts when a writing command names it. */
  noteCommand(command: string): boolean {
    this.hasRunCommands = true;
    if (this.uncommitted.length === 0 || !mayWriteFiles(command)) return false;
    const named = command.split(/[\s'"`;|&<>(),=]+/).flatMap((word) => {
      const path = toPosix(word).replace(/^\.\//, '');
      return (this.uncommittedByName.get(basename(path)) ?? []).filter(
        (file) => file.endsWith(path) || path.endsWith(`/${file}`),
      );
    });
    for (const path of named) this.add(path);
    return named.length > 0;
  }

  /** Lists files in the order last changed, with those that changed while a command, such as a formatter, ran. */
  list(startedAt: string | undefined, endedAt: string | undefined): string[] {
    const [start, end] = [Date.parse(startedAt ?? ''), Date.parse(endedAt ?? '') + SLACK_MS];
    const changedMeanwhile = (this.hasRunCommands ? this.uncommitted : []).filter((path) => {
      const changed = statsInside(this.workplace, path)?.mtimeMs ?? Number.NaN;
      return !this.files.has(path) && changed >= start && changed <= end;
    });
    return [...changedMeanwhile, ...this.files];
  }
}
