import { join } from 'node:path';
import { listFolder, readText, resolveInside } from '../../util/index.ts';

export const hasFlag = (args: string[], ...names: string[]): boolean =>
  args.some((arg) => names.some((name) => arg === name || arg.startsWith(`${name}=`)));

/** The value of each `--flag value` or `--flag=value`. */
export function flagValues(args: string[], ...names: string[]): string[] {
  return args.flatMap((arg, index) => {
    if (!hasFlag([arg], ...names)) return [];
    return arg.includes('=') ? arg.slice(arg.indexOf('=') + 1) : (args[index + 1] ?? []);
  });
}

/** The arguments without these flags, and without the value that follows one. */
export function withoutFlags(args: string[], ...names: string[]): string[] {
  return args.filter(
    (arg, index) => !hasFlag([arg], ...names) && (arg.startsWith('-') || !names.includes(args[index - 1] ?? '')),
  );
}

/** A file of the project, unless it is a link that leads out. */
export function readInProject(cwd: string, name: string): string | undefined {
  const path = resolveInside(cwd, join(cwd, name));
  return path && readText(path);
}

/** The paths of the files in a folder of the project, unless it is a link that leads out. */
export function filesInProject(root: string, folder: string, extension: string): string[] {
  const path = resolveInside(root, join(root, folder));
  const names = (path ? listFolder(path) : []).filter((entry) => !entry.isDirectory()).map(({ name }) => name);
  return names
    .filter((name) => name.endsWith(extension))
    .sort()
    .map((name) => `${folder}/${name}`);
}
