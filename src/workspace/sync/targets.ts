import { posix } from 'node:path';
import type { McpFile } from '../../agents/index.ts';
import { markdownMarkers, readMarkedBlock, withMarkedBlock, withoutMarkedBlock } from '../../edits/index.ts';
import { withoutFormatting } from '../../markdown/index.ts';
import { findCertainSecrets } from '../../secrets/index.ts';
import { decodeText, lineNumberAt, newlineOf, normalizeNewlines, shortHash, unlessFailed } from '../../util/index.ts';
import { canonicalJson } from '../editing/syntax.ts';
import { toml } from '../editing/toml.ts';
import type { AgentFiles } from './agent-files.ts';
import { type Copy, cannotCopy, type Files, type Target } from './item.ts';

/** The part of a copy that depends only on its target and its content. */
export type TargetWrite = Pick<Copy, 'target' | 'hash' | 'looseHash' | 'files' | 'write'>;

export const RULE_BLOCK = 'rule:';

export function contentHash(text: string): string {
  return shortHash(normalizeNewlines(text).trim(), 16);
}

const hashIfAny = (text: string | undefined): string | undefined => (text === undefined ? text : contentHash(text));

/** The texts in a TOML file are prompts, which come from markdown that a formatter may change. */
function looseHashOf(name: string, text = ''): string {
  const plain = (key: string, value: unknown): unknown =>
    typeof value === 'string' && /prompt|description|instructions/.test(key) ? withoutFormatting('.md', value) : value;
  const values = name.endsWith('.toml') && unlessFailed(() => JSON.stringify(toml.parse(text), plain));
  return contentHash(values || withoutFormatting(name, text));
}

/** Cline keeps a subagent's markdown under a YAML file's name. */
const asProse = (path: string): string => path.replace(/\.ya?ml$/, '.md');

/** True when the target holds what the copy says, however it is formatted. */
export function isCurrent({ target, hash, looseHash }: Omit<TargetWrite, 'files' | 'write'>): boolean {
  const present = target.hash();
  return present === hash || (present !== undefined && looseHash !== undefined && target.looseHash?.() === looseHash());
}

/** Matches a sample key from documentation: a short sequence after a prefix, or the usual JSON web token header. */
const TEXTBOOK_KEY =
  /^(?:[a-z]+\d{0,2}[-_]){1,3}(?:0?123(?:4|45|456|4567|45678|4567890?)?|abc(?:d|def?)?|def|ghi|xyz|456|789){1,4}\.*$|^eyJ[\w-]{0,40}\.*$/;

/** Prose cannot refer to a variable, and a redacted copy would be a broken one. */
export function refuseSecrets(path: string, text: string): void {
  const secret = findCertainSecrets(text).find(({ start, end }) => !TEXTBOOK_KEY.test(text.slice(start, end)));
  if (!secret) return;
  const line = lineNumberAt(text, secret.start);
  throw cannotCopy(`${path}:${line} seems to hold a secret (${secret.kind}).`, 'Take it out, and sync again.');
}

export function fileTarget(agentFiles: AgentFiles, path: string): Target {
  return {
    path: agentFiles.realName(path),
    hash: () => hashIfAny(agentFiles.draft.text(path)),
    looseHash: () => looseHashOf(asProse(path), agentFiles.draft.text(path)),
    clear: () => agentFiles.draft.setBytes(path, undefined),
  };
}

export function fileWrite(agentFiles: AgentFiles, path: string, text: string): TargetWrite {
  const copy = {
    target: fileTarget(agentFiles, path),
    hash: contentHash(text),
    looseHash: () => looseHashOf(asProse(path), text),
  };
  const write = (): void => {
    const newline = newlineOf(agentFiles.draft.text(path) ?? '');
    if (!isCurrent(copy)) agentFiles.draft.setOwnText(path, text.replaceAll('\n', newline));
  };
  return { ...copy, files: [copy.target.path], write };
}

export function blockTarget(agentFiles: AgentFiles, path: string, name: string): Target {
  const markers = markdownMarkers(RULE_BLOCK + name);
  const text = (): string => agentFiles.draft.text(path) ?? '';
  return {
    path: agentFiles.realName(path),
    entry: name,
    hash: () => hashIfAny(readMarkedBlock(text(), markers, path)),
    looseHash: () => looseHashOf('.md', readMarkedBlock(text(), markers, path)),
    clear: () => agentFiles.draft.setText(path, withoutMarkedBlock(text(), markers, path) || undefined),
  };
}

export function blockWrite(agentFiles: AgentFiles, path: string, name: string, content: string): TargetWrite {
  const target = blockTarget(agentFiles, path, name);
  const copy = { target, hash: contentHash(content), looseHash: () => looseHashOf('.md', content) };
  const write = (): void => {
    if (isCurrent(copy)) return;
    const text = agentFiles.draft.text(path) ?? '';
    const ended = /(?:^|[\r\n])$/.test(text) ? text : text + newlineOf(text);
    const markers = markdownMarkers(RULE_BLOCK + name);
    const isPresent = readMarkedBlock(text, markers, path) !== undefined;
    // The block goes last, so that an agent that cuts a long file loses a copy, and not the user's own text.
    agentFiles.draft.setText(path, withMarkedBlock(isPresent ? text : ended, markers, path, content, ended.length));
  };
  return { ...copy, files: [target.path], write };
}

export function entryTarget(agentFiles: AgentFiles, { path, key }: McpFile, name: string): Target {
  return {
    path: agentFiles.realName(path),
    entry: name,
    hash: () => hashIfAny(canonicalJson(agentFiles.draft.value(path, [...key, name]))),
    clear: () => agentFiles.draft.removeMember(path, [...key, name]),
  };
}

export function entryWrite(agentFiles: AgentFiles, file: McpFile, name: string, entry: object): TargetWrite {
  return {
    target: entryTarget(agentFiles, file, name),
    hash: contentHash(canonicalJson(entry)),
    files: [agentFiles.realName(file.path)],
    write: () => agentFiles.draft.setMember(file.path, [...file.key, name], entry),
  };
}

function bytesHash(bytes: Buffer): string {
  const text = decodeText(bytes);
  return contentHash(text.includes('\0') ? bytes.toString('base64') : text);
}

/** A skill's files are alike in many folders, so each text is read once. */
function looseBytesHash(agentFiles: AgentFiles): (bytes: Buffer, name: string) => string {
  return (bytes, name) => {
    const hash = bytesHash(bytes);
    if (bytes.includes(0)) return hash;
    return agentFiles.once(`loose ${name} ${hash}`, () => looseHashOf(name, decodeText(bytes)));
  };
}

/** Modes are left out, since Windows has none. */
export function filesHash(files: Files, hashOf: (bytes: Buffer, name: string) => string = bytesHash): string {
  const lines = [...files].map(([name, { bytes }]) => `${name.normalize('NFC')} ${hashOf(bytes, name)}`);
  return contentHash(lines.sort().join('\n'));
}

export function folderTarget(agentFiles: AgentFiles, path: string): Target {
  return {
    path: agentFiles.realName(path),
    hash(): string | undefined {
      const files = agentFiles.filesIn(path);
      return files.size > 0 ? filesHash(files) : undefined;
    },
    looseHash: () => filesHash(agentFiles.filesIn(path), looseBytesHash(agentFiles)),
    clear(): void {
      for (const name of agentFiles.filesIn(path).keys()) agentFiles.draft.setBytes(posix.join(path, name), undefined);
    },
  };
}

const isProgram = (mode = 0): boolean => (mode & 0o100) !== 0;

export function folderWrite(agentFiles: AgentFiles, path: string, files: Files): TargetWrite {
  const loose = looseBytesHash(agentFiles);
  const write = (): void => {
    const present = agentFiles.filesIn(path);
    const folder = agentFiles.realName(path);
    const inTheWay = [...files.keys()]
      .map((name) => posix.join(folder, name))
      .find(
        (file) =>
          agentFiles.realName(file) !== file ||
          (!present.has(posix.relative(folder, file)) && agentFiles.draft.bytes(file)),
      );
    if (inTheWay) throw cannotCopy(`${inTheWay} is in the way.`, 'Move it away, and sync again.');
    for (const name of present.keys())
      if (!files.has(name)) agentFiles.draft.setBytes(posix.join(folder, name), undefined);
    for (const [name, { bytes, mode }] of files) {
      const old = present.get(name);
      const isSame = old && (old.bytes.equals(bytes) || loose(old.bytes, name) === loose(bytes, name));
      if (!isSame || isProgram(old.mode) !== isProgram(mode))
        agentFiles.draft.setBytes(posix.join(folder, name), bytes, mode);
    }
  };
  const target = folderTarget(agentFiles, path);
  const names = [...files.keys()].map((name) => posix.join(target.path, name));
  return { target, hash: filesHash(files), looseHash: () => filesHash(files, loose), files: names, write };
}
