import { lstatSync, type Stats } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Project } from '../../project/index.ts';
import { resolveInside } from '../../util/index.ts';

/** The stats of the entry itself, not of what a link leads to. Undefined when there is none in the project. */
export function statsInside({ root }: Pick<Project, 'root'>, path: string): Stats | undefined {
  try {
    const folder = resolveInside(root, dirname(path));
    return folder ? lstatSync(join(folder, basename(path))) : undefined;
  } catch {
    return undefined;
  }
}
