import { closeSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { atPath } from './errors.ts';
import { makeFolder, OWNER_ONLY, sweepTemporaries, temporaryPathBeside } from './files.ts';
import type { Project } from './project.ts';
import { scrub } from './secrets/scrub.ts';
import { localPath } from './store.ts';

const BATCH_CHARS = 32 * 1024;

/** Writes a file under `local/` that is too large to hold in memory, and scrubs it as evidence. */
export class StoreFileWriter {
  /** Characters taken so far. */
  length = 0;
  private readonly temporary: string;
  private file?: number;
  private batch = '';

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

  /** Gives the finished file its name under `local/`. */
  keepAs(path: string): void {
    this.flush();
    this.close();
    const target = localPath(this.project, path);
    makeFolder(dirname(target), OWNER_ONLY);
    renameSync(this.temporary, target);
  }

  /** Removes the file unless it was kept. */
  discard(): void {
    this.close();
    rmSync(this.temporary, { force: true });
  }

  private flush(): void {
    try {
      if (this.file !== undefined) writeFileSync(this.file, scrub(this.project, this.batch));
    } catch (error) {
      throw atPath(error, dirname(this.temporary));
    }
    this.batch = '';
  }

  private close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }
}
