import { join } from 'node:path';
import type { Project } from '../../project/index.ts';
import { relativePath } from '../../util/index.ts';

export const PATCH_FILE = 'WORKSPACE.patch';

/** Why a changed file is not in the patch. HANDOFF.md lists the file with these words, and `--apply` reads them back. */
export const LEFT_OUT = {
  secretFile: 'may hold secrets',
  secret: 'holds a secret',
  privateText: 'holds private text',
  tooLarge: 'too large',
  submodule: 'a submodule, whose changes are not carried',
};

export interface LeftOutFile {
  path: string;
  reason: string;
}

const HEADER = /^diff --git ("?)a\/(.+)\1 \1b\/\2\1\n/;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

function unquote(name: string): string {
  return name.replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
  );
}

/** Each file's part of a patch, which is read as latin1 so that every byte stays as it is. */
export const sectionsOf = (patch: string): string[] => patch.split(/(?<=\n)(?=diff --git )/);

/** The file that a section changes, relative to the project root. It may point outside the root. */
export function pathOfSection({ root, repository }: Project, section: string): string | undefined {
  const [, quote, name] = HEADER.exec(section.slice(0, 10_000)) ?? [];
  if (!name) return undefined;
  const fromTop = Buffer.from(quote ? unquote(name) : name, 'latin1').toString();
  return relativePath(root, join(repository?.root ?? root, fromTop));
}
