import * as z from 'zod';
import type { Json, PermissionFile } from '../../../agents/index.ts';
import { isObject, newlineOf } from '../../../util/index.ts';
import type { Draft } from '../../editing/draft.ts';
import { insertMember } from '../../editing/json.ts';

const NOTE = 'sync-originals';

/** Records a file's state before a copy was added, which its text will no longer show. Returns the earlier record. */
function note(draft: Draft, subject: string, holds: boolean): boolean {
  const { [subject]: held = false, ...rest } = draft.note(NOTE, z.record(z.string(), z.boolean())) ?? {};
  if (held !== holds) draft.setNote(NOTE, holds ? { ...rest, [subject]: true } : rest);
  return held;
}

const countValues = (value: unknown): number =>
  typeof value === 'object'
    ? Object.values(value ?? {}).reduce((sum: number, inner) => sum + countValues(inner), 0)
    : 1;

const holdsOnly = (draft: Draft, path: string, seed: Json): boolean =>
  countValues(draft.value(path, [])) <= countValues(seed) &&
  Object.keys(seed).every((key) => draft.value(path, [key]) !== undefined) &&
  !/\/[/*]/.test(draft.text(path) ?? '');

/** Starts a missing file with what its agent requires. */
export function addSeed(draft: Draft, { path, seed }: { path: string; seed?: Json }): void {
  if (!seed) return;
  if (draft.text(path) === undefined)
    for (const [key, value] of Object.entries(seed)) draft.setMember(path, [key], value);
  else if (holdsOnly(draft, path, seed)) note(draft, path, true);
}

export function dropSeed(draft: Draft, { path, seed }: { path: string; seed?: Json }): void {
  if (seed && holdsOnly(draft, path, seed) && !note(draft, path, false)) draft.setText(path, undefined);
}

/** Lists the file in the agent's settings for as long as the file exists. */
export function updateListing(draft: Draft, { path, listedIn }: PermissionFile): void {
  if (!listedIn) return;
  const { path: settings, key, others } = listedIn;
  const list = draft.value(settings, key);
  const index = Array.isArray(list) ? list.indexOf(path) : -1;
  // Our entry comes first only in a list that we created.
  const whole = [path, ...others];
  if (draft.text(path) === undefined) {
    if (index >= 0) draft.removeMember(settings, String(list) === String(whole) ? key : [...key, index]);
  } else if (index < 0) {
    if (list === undefined) draft.setMember(settings, key, whole);
    else for (const item of countValues(list) === 0 ? [...others, path] : [path]) draft.appendItem(settings, key, item);
  }
}

const linesWithEnds = (text: string): string[] => text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];

/** Adds a line at the end, or above `before` and the comments that belong to it. */
export function addLine(draft: Draft, path: string, line: string, before?: string): void {
  const text = draft.text(path);
  if (text === '') note(draft, path, true);
  const [lines, newline] = [linesWithEnds(text ?? ''), newlineOf(text ?? '')];
  let at = lines.findLastIndex((each) => each.trimEnd() === before);
  while (at > 0 && lines[at - 1]?.startsWith('#')) at--;
  if (at >= 0) lines.splice(at, 0, line + newline);
  else lines.push(/[^\r\n]$/.test(text ?? '') ? newline + line : line + newline);
  draft.setText(path, lines.join(''));
}

export function removeLine(draft: Draft, path: string, line: string): void {
  const text = draft.text(path) ?? '';
  const lines = linesWithEnds(text);
  const at = lines.findLastIndex((each) => each.trim() === line.trim());
  const rest = lines.filter((_, index) => index !== at).join('');
  const ended = /[\r\n]$/.test(text) ? rest : rest.replace(/(?:\r\n?|\n)$/, '');
  draft.setText(path, ended || (note(draft, path, false) ? '' : undefined));
}

const parentsOf = (key: string[]): string[][] => key.slice(1).map((_, depth) => key.slice(0, depth + 1));

/** Adds a member at the end, or before its sibling `before`. A parent that is a bare word becomes `{"*": word}`. */
export function addMember(draft: Draft, path: string, key: string[], value: string, before?: string): void {
  for (const parent of parentsOf(key)) {
    const word = draft.value(path, parent);
    if (typeof word !== 'string') continue;
    draft.setMember(path, parent, { '*': word });
    note(draft, `${path} ${parent}`, true);
  }
  if (before === undefined) draft.setMember(path, key, value);
  else draft.setText(path, insertMember(draft.text(path) ?? '', key, value, before));
}

export function removeMember(draft: Draft, path: string, key: string[]): void {
  draft.removeMember(path, key);
  for (const parent of parentsOf(key).reverse()) {
    const left = draft.value(path, parent);
    const isShort = isObject(left) && String(Object.keys(left)) === '*' && typeof left['*'] === 'string';
    if (isShort && note(draft, `${path} ${parent}`, false)) draft.setMember(path, parent, left['*']);
  }
}
