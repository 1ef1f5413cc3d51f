import { posix } from 'node:path';
import type { McpFile } from '../../agents/index.ts';
import { markdownMarkers, readMarkedBlock, withMarkedBlock, withoutMarkedBlock } from '../../edits/index.ts';
import { findSecrets } from '../../secrets/index.ts';
import { decodeText, newlineOf, normalizeNewlines, shortHash } from '../../util/index.ts';
import { canonicalJson } from '../editing/syntax.ts';
import { type Copy, cannotCopy, type Spot } from './item.ts';
import type { Site } from './site.ts';

/** The part of a copy that depends only on its spot and its content. */
export type Filling = Pick<Copy, 'spot' | 'digest' | 'files' | 'write'>;

/** A folder's files by their paths in it. */
export type Files = Map<string, { bytes: Buffer; mode?: number }>;

export const RULE_BLOCK = 'rule:';

export function digestOf(text: string): string {
  return shortHash(normalizeNewlines(text).trim(), 16);
}

const digestIfAny = (text: string | undefined): string | undefined => (text === undefined ? text : digestOf(text));

/** Prose cannot refer to a variable, and a redacted copy would be a broken one. */
export function refuseSecrets(path: string, text: string): void {
  const [secret] = findSecrets(text);
  if (!secret) return;
  const line = text.slice(0, secret.start).split('\n').length;
  throw cannotCopy(`${path}:${line} seems to hold a secret (${secret.kind}).`, 'Take it out, and sync again.');
}

export function fileSpot(site: Site, path: string): Spot {
  return {
    path: site.realName(path),
    digest: () => digestIfAny(site.draft.text(path)),
    clear: () => site.draft.setBytes(path, undefined),
  };
}

export function fileFilling(site: Site, path: string, text: string): Filling {
  const spot = fileSpot(site, path);
  const digest = digestOf(text);
  const write = (): void => {
    const newline = newlineOf(site.draft.text(path) ?? '');
    if (spot.digest() !== digest) site.draft.setText(path, text.replaceAll('\n', newline));
  };
  return { spot, digest, files: [spot.path], write };
}

export function blockSpot(site: Site, path: string, name: string): Spot {
  const markers = markdownMarkers(RULE_BLOCK + name);
  const text = (): string => site.draft.text(path) ?? '';
  return {
    path: site.realName(path),
    entry: name,
    digest: () => digestIfAny(readMarkedBlock(text(), markers, path)),
    clear: () => site.draft.setText(path, withoutMarkedBlock(text(), markers, path) || undefined),
  };
}

export function blockFilling(site: Site, path: string, name: string, content: string): Filling {
  const write = (): void => {
    const text = site.draft.text(path) ?? '';
    const ended = /(?:^|[\r\n])$/.test(text) ? text : text + newlineOf(text);
    const markers = markdownMarkers(RULE_BLOCK + name);
    const isPresent = readMarkedBlock(text, markers, path) !== undefined;
    // At the end, so that an agent that cuts a long file loses a copy, and not the user's own text.
    site.draft.setText(path, withMarkedBlock(isPresent ? text : ended, markers, path, content, ended.length));
  };
  return { spot: blockSpot(site, path, name), digest: digestOf(content), files: [site.realName(path)], write };
}

export function entrySpot(site: Site, { path, key }: McpFile, name: string): Spot {
  return {
    path: site.realName(path),
    entry: name,
    digest: () => digestIfAny(canonicalJson(site.draft.value(path, [...key, name]))),
    clear: () => site.draft.removeMember(path, [...key, name]),
  };
}

export function entryFilling(site: Site, file: McpFile, name: string, entry: object): Filling {
  return {
    spot: entrySpot(site, file, name),
    digest: digestOf(canonicalJson(entry)),
    files: [site.realName(file.path)],
    write: () => site.draft.setMember(file.path, [...file.key, name], entry),
  };
}

function bytesDigest(bytes: Buffer): string {
  const text = decodeText(bytes);
  return digestOf(text.includes('\0') ? bytes.toString('base64') : text);
}

/** Modes are left out, since Windows has none. */
export function filesDigest(files: Files): string {
  const lines = [...files].map(([name, { bytes }]) => `${name.normalize('NFC')} ${bytesDigest(bytes)}`);
  return digestOf(lines.sort().join('\n'));
}

export function folderSpot(site: Site, path: string): Spot {
  return {
    path: site.realName(path),
    digest(): string | undefined {
      const files = site.filesIn(path);
      return files.size > 0 ? filesDigest(files) : undefined;
    },
    clear(): void {
      for (const name of site.filesIn(path).keys()) site.draft.setBytes(posix.join(path, name), undefined);
    },
  };
}

const isProgram = (mode = 0): boolean => (mode & 0o100) !== 0;

export function folderFilling(site: Site, path: string, files: Files): Filling {
  const write = (): void => {
    const present = site.filesIn(path);
    const folder = site.realName(path);
    const inTheWay = [...files.keys()]
      .map((name) => posix.join(folder, name))
      .find(
        (file) =>
          site.realName(file) !== file || (!present.has(posix.relative(folder, file)) && site.draft.bytes(file)),
      );
    if (inTheWay) throw cannotCopy(`${inTheWay} is in the way.`, 'Move it away, and sync again.');
    for (const name of present.keys()) if (!files.has(name)) site.draft.setBytes(posix.join(folder, name), undefined);
    for (const [name, { bytes, mode }] of files) {
      const old = present.get(name);
      const isCurrent = old && bytesDigest(old.bytes) === bytesDigest(bytes) && isProgram(old.mode) === isProgram(mode);
      if (!isCurrent) site.draft.setBytes(posix.join(folder, name), bytes, mode);
    }
  };
  const spot = folderSpot(site, path);
  const names = [...files.keys()].map((name) => posix.join(spot.path, name));
  return { spot, digest: filesDigest(files), files: names, write };
}
