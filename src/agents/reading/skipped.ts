import { errorMessage, type Host, plural, UserError } from '../../util/index.ts';
import type { EmitEvent } from '../conversation.ts';
import { type Json, jsonOf, parseObject } from './json.ts';

const MAX_NAMED = 5;

/** Collects what a reader skipped in one transcript, to warn the user once. */
export class SkippedRecords {
  private damagedLines = 0;
  private firstDamagedLine = 0;
  private plainMessages = 0;
  private readonly unknownKinds = new Set<string>();

  constructor(
    private readonly host: Host,
    private readonly path: string,
  ) {}

  parse(line: string, lineNumber: number): Json | undefined {
    const record = parseObject(line);
    if (!record && line.trim() && this.damagedLines++ === 0) this.firstDamagedLine = lineNumber;
    return record;
  }

  unknown(kind: unknown): void {
    if (this.unknownKinds.size < MAX_NAMED) this.unknownKinds.add(jsonOf(kind).slice(0, 40));
  }

  /** Counts a message that was taken from a record that is not understood. */
  tookPlainMessage(): void {
    this.plainMessages++;
  }

  report(emit?: EmitEvent): void {
    if (this.plainMessages > 0) {
      emit?.({ kind: 'unknown-format' });
      const taken = plural(this.plainMessages, 'plain message');
      this.host.warn(`Part of ${this.path} is in an unknown format. Of that part, only ${taken} could be used.`);
    }
    if (this.damagedLines > 0) {
      const where = `${this.damagedLines > 1 ? 'from ' : ''}line ${this.firstDamagedLine}`;
      this.host.warn(`Skipped ${plural(this.damagedLines, 'torn or damaged line')} of ${this.path} (${where}).`);
    }
    if (this.unknownKinds.size > 0) {
      this.host.warn(`Skipped records of an unknown kind in ${this.path}: ${[...this.unknownKinds].join(', ')}.`);
    }
  }
}

/** Reads one file of many. If that fails, it warns, and the others are still read. */
export function skipIfUnreadable<T>(host: Host, path: string, read: () => T | undefined): T | undefined {
  try {
    return read();
  } catch (error) {
    host.warn(`Skipped ${path}: ${error instanceof UserError ? error.problem : `${errorMessage(error)}.`}`);
    return undefined;
  }
}
