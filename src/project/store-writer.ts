import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { KnownSecrets, replaceSecrets, scrub } from '../secrets/index.ts';
import {
  atPath,
  makeFolder,
  OWNER_ONLY,
  removeFile,
  renameFile,
  sweepTemporaries,
  temporaryPathBeside,
} from '../util/index.ts';
import type { Project } from './project.ts';
import { localPath } from './store.ts';

const BATCH_CHARS = 32 * 1024;

/** Writes a file under `local/` that is too large to hold in memory, and scrubs it as evidence. */
export class StoreFileWriter {
  /** The number of characters received so far. */
  length = 0;
  private temporary: string;
  private file?: number;
  private batch = '';
  private readonly known = new KnownSecrets();
  /** The bytes of each batch that was written, and how many secrets were known by then. */
  private readonly written: { bytes: number; knownCount: number }[] = [];

  constructor(private readonly project: Project) {
    this.temporary = temporaryPathBeside(localPath(project, 'any'));
    sweepTemporaries(dirname(this.temporary));
    this.file = openSync(this.temporary, 'wx', OWNER_ONLY);
  }

  /** A secret is found only within one piece, so never split a message over two. */
  write(piece: string): void {
    this.length += piece.length;
    this.batch += piece;
    if (this.batch.length >= BATCH_CHARS) this.flush();
  }

  /** The secrets in what was written, so that their repeats can be redacted in other text of the same conversation. */
  secrets(): KnownSecrets {
    this.flush();
    return this.known;
  }

  /** Gives the finished file its name under `local/`. */
  keepAs(path: string): void {
    this.flush();
    if (this.written.some(({ knownCount }) => knownCount < this.known.size)) this.removeEarlierRepeats();
    this.close();
    const target = localPath(this.project, path);
    makeFolder(dirname(target), OWNER_ONLY);
    renameFile(this.temporary, target);
  }

  /** Removes the file unless it was kept. */
  discard(): void {
    this.close();
    removeFile(this.temporary);
  }

  private flush(): void {
    if (this.batch) this.append(scrub(this.project, this.batch, this.known));
    this.batch = '';
  }

  private append(text: string): void {
    const bytes = Buffer.from(text);
    try {
      if (this.file !== undefined) writeFileSync(this.file, bytes);
    } catch (error) {
      throw atPath(error, dirname(this.temporary));
    }
    this.written.push({ bytes: bytes.length, knownCount: this.known.size });
  }

  /** A value may have been written unredacted before a later message showed it to be a secret. */
  private removeEarlierRepeats(): void {
    const draftPath = this.temporary;
    this.close();
    const draft = openSync(draftPath, 'r');
    try {
      this.temporary = temporaryPathBeside(draftPath);
      this.file = openSync(this.temporary, 'wx', OWNER_ONLY);
      for (const { bytes } of this.written.splice(0)) {
        const buffer = Buffer.allocUnsafe(bytes);
        const text = buffer.toString('utf8', 0, readSync(draft, buffer));
        this.append(replaceSecrets(text, this.known.findIn(text)));
      }
    } finally {
      closeSync(draft);
      removeFile(draftPath);
    }
  }

  private close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }
}
