import { isOutsideProject, type PermissionFile, type Spelling, type StatedPermission } from './permission.ts';

/** A line in the syntax of `.gitignore`, as a glob from the root. */
export function globOfLine(line: string): string {
  const bare = line.replace(/^\\(?=[#!])/, '').replace(/\/$/, '');
  const glob = bare.includes('/') ? bare.replace(/^\.?\//, '') : `**/${bare}`;
  return /^[*/]*$/.test(glob) ? '*' : line.endsWith('/') ? `${glob}/**` : glob;
}

function lineOfGlob(glob: string): string {
  const [, name, isFolder] = /^\*\*\/([^/]+)(\/\*\*)?$/.exec(glob) ?? [];
  if (name) return name.replace(/^[#!]/, '\\$&') + (isFolder ? '/' : '');
  return glob === '*' || glob.startsWith('**/') ? glob : `/${glob}`;
}

/** `loss` says which of the agent's programs ignore the file. */
export function ignoreFile(path: string, loss?: string): PermissionFile {
  return {
    path,
    isIgnoreFile: true,
    lastWins: true,
    read: ({ text }) =>
      text()
        .split(/\r\n?|\n/)
        .map((line) => line.replace(/(?<!\\)\s+$/, ''))
        .filter((line) => /^(?!#|!$)./.test(line))
        .map((line) => ({
          name: line,
          entry: { line },
          isIgnore: true,
          decision: line.startsWith('!') ? 'allow' : 'deny',
          kind: 'read',
          pattern: globOfLine(line.replace(/^!/, '')),
        })),
    write({ isIgnore, entry, decision, kind, pattern }: StatedPermission): Spelling | undefined {
      if (isIgnore) return { entries: [entry], loss };
      if (decision !== 'deny' || kind !== 'read' || isOutsideProject(pattern) || pattern.includes('{'))
        return undefined;
      return { entries: [{ line: lineOfGlob(pattern) }], loss: loss ?? 'as an ignore, which stops no shell command' };
    },
  };
}
