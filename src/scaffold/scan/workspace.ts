import { textOf, valuesOf } from '../../drift/index.ts';
import { dig } from '../../util/index.ts';

/** The `members` of a package, from the table in which Cargo and uv describe a workspace. */
export function workspaceGlobs(workspace: unknown): string[] {
  const globs = (key: string): string[] => valuesOf(dig(workspace, key)).map(textOf);
  return [...globs('members'), ...globs('exclude').map((glob) => `!${glob}`)];
}
