import { join } from 'node:path';
import type { Project } from '../../project/index.ts';
import { findCertainSecrets, withoutPrivate } from '../../secrets/index.ts';
import { decodeText, readBytes } from '../../util/index.ts';
import { LEFT_OUT } from './patch-file.ts';

const PROSE_FILE = /\.(?:mdx?|markdown|txt|rst|adoc|org)$/i;
const COMMENT = /(?:^[ +-]\s*\*|\/\/|\/\*|#|<!--|\s-- ).*/gm;

/** Git encodes a binary file, and a UTF-16 one, so its section cannot be searched. */
function textOf({ root }: Project, path: string, section: string): string {
  if (!/^GIT binary patch$/m.test(section)) return section;
  const bytes = readBytes(join(root, path));
  // UTF-16 without a byte order mark reads as letters with a NUL between them.
  return bytes ? decodeText(bytes).replaceAll('\0', '') : '';
}

/** In code, the tags are data or markup. Only prose and comments can use them to hide words. */
function hasPrivateText(path: string, text: string): boolean {
  if (!/<\/private>/i.test(text)) return false;
  const prose = PROSE_FILE.test(path) ? text : (text.match(COMMENT) ?? []).join('\n');
  return withoutPrivate(prose) !== prose;
}

/** Why a file's part of a patch may not be stored, if so. A patch is never altered, so the whole file stays out. */
export function reasonToLeaveOut(workplace: Project, path: string, section: string): string | undefined {
  const text = textOf(workplace, path, section);
  if (findCertainSecrets(text).length > 0) return LEFT_OUT.secret;
  return hasPrivateText(path, text) ? LEFT_OUT.privateText : undefined;
}
