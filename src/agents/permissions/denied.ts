import { parse } from 'smol-toml';
import { readText, unlessFailed } from '../../util/index.ts';
import type { Guards } from '../guards.ts';
import { asObject, type Json } from '../reading/json.ts';
import { parseSettings } from '../reading/jsonc.ts';
import { pathsIn } from '../reading/places.ts';
import { readInProject } from '../reading/project-files.ts';
import type { NamedPermission, PermissionFile } from './permission.ts';

/** What a file forbids, given its text or its settings. A file that does not parse forbids nothing. */
export function deniedBy(file: PermissionFile, content: string | Json = readText(file.path) ?? ''): NamedPermission[] {
  const text = typeof content === 'string' ? content : '';
  const parsed = (): Json =>
    file.path.endsWith('.toml') ? asObject(unlessFailed(() => parse(text))) : parseSettings(text);
  return file
    .read({ text: () => text, data: () => (typeof content === 'string' ? parsed() : content) })
    .filter(({ decision, force }) => decision === 'deny' && force !== 'none');
}

export function deniedInProject({ permissions }: Guards, root: string): NamedPermission[] {
  return (permissions?.(root) ?? []).flatMap((file) => deniedBy(file, readInProject(root, file.path) ?? ''));
}

/** What the files in a folder of the user's forbid. */
export function deniedInFolder(
  folder: string,
  extension: string,
  fileAt: (path: string) => PermissionFile,
): NamedPermission[] {
  return pathsIn(folder).flatMap((path) => (path.endsWith(extension) ? deniedBy(fileAt(path)) : []));
}
