import { lstatSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { listedPath, type Project } from '../../project/index.ts';
import { MEBIBYTE, realPath } from '../../util/index.ts';
import { PATCH_FILE, pathOfSection, sectionsOf } from '../workplace/patch-file.ts';

/** A handoff's patch. It may have come in a pull request, so nothing in it is to be trusted. */
export interface SavedPatch {
  /** Absolute. */
  path: string;
  /** False on the machine that wrote the patch. */
  isFromElsewhere: boolean;
  bytes: Buffer;
  files: PatchedFile[];
}

export interface PatchedFile {
  /** Relative to the project root. It may point outside the root. */
  path: string;
  /** The starts of the blob ids before and after; zeros for no file. A change of mode alone has none. */
  before?: string;
  after?: string;
  /** The file's part of the patch, one character to a byte. */
  section: string;
}

/** Twice the input limit of `makePatch`, to allow for git's encoding. */
const MAX_PATCH_BYTES = 32 * MEBIBYTE;

function parseFiles(project: Project, text: string): PatchedFile[] {
  return sectionsOf(text).flatMap((section) => {
    const path = pathOfSection(project, section);
    if (path === undefined) return [];
    const [, before, after] = /\nindex ([0-9a-f]+)\.\.([0-9a-f]+)/.exec(section) ?? [];
    return { path, before, after, section };
  });
}

/** A checkout on Windows gives every line of the patch a CR, git's own lines too. */
function asWritten(bytes: Buffer): string {
  const text = bytes.toString('latin1').replace(/^\xef\xbb\xbf/, '');
  return /^[^\n]*\r\n/.test(text) ? text.replaceAll('\r\n', '\n') : text;
}

/** This machine's own copy, or else the one beside a shared HANDOFF.md. */
export function findSavedPatch(project: Project, id: string): SavedPatch | undefined {
  for (const folder of ['local/handoffs', 'handoffs']) {
    const path = listedPath(project, `${folder}/${id}/${PATCH_FILE}`);
    const stats = realPath(path) === resolve(path) ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
    if (!stats?.isFile() || stats.size > MAX_PATCH_BYTES) continue;
    const text = asWritten(readFileSync(path));
    const isFromElsewhere = folder === 'handoffs';
    return { path, isFromElsewhere, bytes: Buffer.from(text, 'latin1'), files: parseFiles(project, text) };
  }
  return undefined;
}

/** The lines that a file's hunks add, remove or keep, without their sign and the space around them. */
export function hunkLines({ section }: PatchedFile, sign: '+' | '-' | ' '): string[] {
  const start = section.indexOf('\n@@ ');
  const lines = start < 0 ? [] : section.slice(start).split('\n');
  return lines.flatMap((line) => (line.startsWith(sign) && line.slice(1).trim()) || []);
}

export const hasPlaceholder = (line: string): boolean => /\[redacted [^\]\n]+\]/.test(line);
