import { lstatSync, type Stats } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Project } from '../../project/index.ts';
import { resolveInside, unlessFailed } from '../../util/index.ts';

/** The stats of the entry itself, not of what a link leads to. Undefined when there is none in the project. */
export function statsInside({ root }: Pick<Project, 'root'>, path: string): Stats | undefined {
  const folder = unlessFailed(() => resolveInside(root, dirname(path)));
  return folder ? unlessFailed(() => lstatSync(join(folder, basename(path)))) : undefined;
}
