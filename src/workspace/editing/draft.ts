import { existsSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import * as z from 'zod';
import {
  editablePath,
  type FileEdit,
  modeOf,
  type Plan,
  plannedEdit,
  refuseIfGenerated,
  sameBytes,
  shownPath,
} from '../../edits/index.ts';
import { type Project, storePath } from '../../project/index.ts';
import {
  decodeText,
  encodeAsSaved,
  memoize,
  readBytes,
  realPath,
  shortHash,
  UserError,
  unlessFailed,
} from '../../util/index.ts';
import { ConfigDocument, type Originals } from './document.ts';
import type { KeyPath } from './syntax.ts';

/**
 * Files as they would be after some edits, so that several edits of one file make one entry of a plan.
 * Paths are relative to the project's root, and cannot leave it. A method that throws has changed nothing.
 */
export class Draft {
  private readonly edits = new Map<string, FileEdit>();
  private readonly decoded = new WeakMap<Buffer, string>();
  // Resolving a path is most of the cost of an edit, and a list of rules takes hundreds of edits of one file.
  private readonly notePath = memoize((name: string) => storePath(this.project, `local/edits/${name}.json`));
  /** Only an exact path in `globalFiles` may lead outside the project, and not a link that points to one. */
  private readonly locate = memoize((path: string) =>
    isAbsolute(path) && this.globalFiles.includes(path) ? realPath(path) : editablePath(this.project, path),
  );

  /** `globalFiles` are the user's own files that may be edited too, by absolute path. Name them only for `--global`. */
  constructor(
    readonly project: Project,
    private readonly globalFiles: string[] = [],
  ) {}

  /** Takes in edits that were planned from the files on disk, before any other edit of those files. */
  include(plan: Plan): void {
    for (const edit of plan) this.edits.set(edit.path, { ...edit });
  }

  /** The edits that change something. */
  plan(): Plan {
    return [...this.edits.values()].filter(
      ({ path, before, after, mode }) =>
        !sameBytes(before, after) || (before !== undefined && mode !== undefined && mode !== modeOf(path)),
    );
  }

  bytes(path: string): Buffer | undefined {
    return this.open(path).after;
  }

  /** Undefined deletes the file. */
  setBytes(path: string, after: Buffer | undefined, mode?: number): void {
    Object.assign(this.open(path), { after, mode });
  }

  /** The file's text, with its line endings as saved. */
  text(path: string): string | undefined {
    const bytes = this.bytes(path);
    if (bytes && !this.decoded.has(bytes)) this.decoded.set(bytes, decodeText(bytes));
    return bytes && this.decoded.get(bytes);
  }

  /** Keeps the file's encoding. Undefined deletes the file. A file that another tool generates is refused. */
  setText(path: string, text: string | undefined): void {
    refuseIfGenerated(this.project, this.open(path).path, this.text(path), text);
    this.setOwnText(path, text);
  }

  /** Writes a file that is all mixai's, such as a copy, which may have its source's "do not edit" header. */
  setOwnText(path: string, text: string | undefined): void {
    if (text === this.text(path)) return;
    const edit = this.open(path);
    edit.after = text === undefined ? undefined : encodeAsSaved(this.nameOf(path), edit.before, text);
  }

  /** A value in a JSON, JSONC or TOML file; undefined when it or the file is missing. */
  value(path: string, key: KeyPath): unknown {
    return new ConfigDocument(this.nameOf(path), this.text(path), {}).get(key);
  }

  setMember(path: string, key: KeyPath, value: unknown): void {
    this.editDocument(path, (document) => document.set(key, value));
  }

  /** `key` may also lead to an item of a list. */
  removeMember(path: string, key: KeyPath): void {
    this.editDocument(path, (document) => document.remove(key));
  }

  /** Adds an item at the end of the list at `key`, which is made if it is missing. */
  appendItem(path: string, key: KeyPath, item: unknown): void {
    this.editDocument(path, (document) => document.append(key, item));
  }

  /** One of mixai's own notes under `local/`; undefined when it is missing or damaged. */
  note<T>(name: string, schema: z.ZodType<T>): T | undefined {
    return unlessFailed(() => schema.parse(JSON.parse(this.text(this.notePath(name)) ?? '')));
  }

  /** A note is written with the plan, and undone with it. An empty one is deleted. */
  setNote(name: string, note: object): void {
    const edit = this.open(this.notePath(name));
    edit.hidden = true;
    edit.after = Object.keys(note).length > 0 ? Buffer.from(JSON.stringify(note)) : undefined;
  }

  private editDocument(path: string, change: (document: ConfigDocument) => void): void {
    const name = this.nameOf(path);
    const noteName = shortHash(name, 16);
    const originals: Originals = this.note(noteName, z.record(z.string(), z.string())) ?? {};
    const document = new ConfigDocument(name, this.text(path), originals);
    change(document);
    if (document.text === this.text(path)) return;
    this.setText(path, document.text);
    this.setNote(noteName, document.originals);
  }

  private nameOf(path: string): string {
    return isAbsolute(path) ? shownPath(this.project, path) : path;
  }

  private open(path: string): FileEdit {
    const real = this.locate(path);
    const known = this.edits.get(real);
    if (known) return known;
    const planned = plannedEdit(this.project, real);
    const before = planned ? planned.after : readRegularFile(real, this.nameOf(path));
    const edit = { path: real, before, after: before };
    this.edits.set(real, edit);
    return edit;
  }
}

function readRegularFile(path: string, name: string): Buffer | undefined {
  if (existsSync(path) && !statSync(path).isFile()) {
    throw new UserError(`${name} is not a file, so it was left alone.`, 'Move it away and run the command again.');
  }
  return readBytes(path);
}
