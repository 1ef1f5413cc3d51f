import type { Place } from '../util/index.ts';
import { runGit } from './run.ts';

export const CAT_FILE = ['cat-file', '--batch=%(objectsize)'];

/** Reads objects by id, or as `COMMIT:./PATH`. One that this clone lacks is undefined. */
export function readObjects(project: Place, names: string[]): (Buffer | undefined)[] {
  const input = names.map((name) => `${name.replaceAll('\n', ' ')}\n`).join('');
  return input ? splitObjects(runGit(project, [...CAT_FILE, '--buffer'], { input }).stdout, names) : [];
}

export function splitObjects(stdout: Buffer, names: string[]): (Buffer | undefined)[] {
  let position = 0;
  return names.map(() => {
    const headerEnd = stdout.indexOf('\n', position);
    if (headerEnd < 0) return undefined;
    const size = Number(stdout.toString('latin1', position, headerEnd));
    position = headerEnd + 1 + (Number.isNaN(size) ? 0 : size + 1);
    return Number.isNaN(size) ? undefined : stdout.subarray(headerEnd + 1, headerEnd + 1 + size);
  });
}
