import { statSync } from 'node:fs';
import { posix } from 'node:path';
import { plannedEdit, resolveInProject } from '../../edits/index.ts';
import { type Project, projectPath } from '../../project/index.ts';
import { decodeText, dig, readText } from '../../util/index.ts';
import type { Instructions } from '../agent.ts';
import { parseSettings } from '../reading/jsonc.ts';

/** A file's text by its path in the project; undefined when there is none. */
export type ReadFile = (path: string) => string | undefined;

const MAX_IMPORT_DEPTH = 5;
const CODE = /^[ \t]*```[^\n]*\n(?:(?![ \t]*```)[^\n]*\n)*[ \t]*```|`[^`\n]*`/gm;
const IMPORT = /(?<=^|\s)@([\w./-]{1,200}\.md)\b/gi;

/** One name for a file and every link to it. Undefined when it leads outside the project. */
export function realName(project: Project, path: string): string | undefined {
  const real = resolveInProject(project, path);
  return real && projectPath(project, real);
}

export function diskReader(project: Project): ReadFile {
  return (path) => {
    const real = resolveInProject(project, path);
    const planned = real && plannedEdit(project, real);
    if (planned) return planned.after && decodeText(planned.after);
    return real && statSync(real, { throwIfNoEntry: false })?.isFile() ? readText(real) : undefined;
  };
}

function configuredFiles({ setting }: Instructions, read: ReadFile): string[] | undefined {
  if (!setting) return undefined;
  const value = dig(parseSettings(read(setting.path)), ...setting.key);
  const names = [value].flat().filter((name): name is string => typeof name === 'string' && /^[\w.-]+\.md$/.test(name));
  return names.length > 0 ? names : undefined;
}

/** The files that an agent looks for in this project, whether or not they exist. */
export function soughtFiles(instructions: Instructions, read: ReadFile): string[] {
  const { files, override } = instructions;
  return override && read(override)?.trim() ? [override] : (configuredFiles(instructions, read) ?? files);
}

/** The real names of the files whose text reaches an agent's model. */
export function loadedFiles(project: Project, instructions: Instructions, read: ReadFile): Set<string> {
  const loaded = new Set<string>();
  const load = (path: string, depth: number): void => {
    const name = realName(project, path);
    const text = name && !loaded.has(name) ? read(name) : undefined;
    if (!name || text === undefined) return;
    loaded.add(name);
    if (!instructions.expandsImports || depth === MAX_IMPORT_DEPTH) return;
    for (const [, target = ''] of text.replace(CODE, '').matchAll(IMPORT))
      load(posix.join(posix.dirname(path), target), depth + 1);
  };
  for (const path of soughtFiles(instructions, read)) load(path, 0);
  if (loaded.size === 0 && instructions.fallback) load(instructions.fallback, 0);
  return loaded;
}
