import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { type BuiltinSqlite, builtinSqlite } from '../../util/index.ts';

/** A part's key is its number, or the term whose postings it holds. A term has no tab or line break. */
export type PartKey = number | string;

/** A way to keep parts in one file, so that each can be read without the rest. */
export interface PartFormat {
  name: string;
  write(path: string, parts: [PartKey, string][]): void;
  read(path: string, key: PartKey): Buffer | undefined;
}

function sqliteFormat({ DatabaseSync }: BuiltinSqlite): PartFormat {
  return {
    name: 'sqlite',
    write(path, parts): void {
      const database = new DatabaseSync(path);
      try {
        database.exec('PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN');
        database.exec('CREATE TABLE parts (key PRIMARY KEY, content BLOB)');
        const insert = database.prepare('INSERT INTO parts VALUES (?, ?)');
        for (const [key, content] of parts) insert.run(key, Buffer.from(content));
        database.exec('COMMIT');
      } finally {
        database.close();
      }
    },
    read(path, key): Buffer | undefined {
      const database = new DatabaseSync(path, { readOnly: true });
      try {
        const bytes = database.prepare('SELECT content FROM parts WHERE key = ?').get(key)?.content;
        return bytes instanceof Uint8Array ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) : undefined;
      } finally {
        database.close();
      }
    },
  };
}

const OFFSET_BYTES = 4;
const TERM_SLOTS = 256;

/** Terms share the first slots by their hash, one to a line. Each numbered part has a slot of its own. */
const slotOf = (key: PartKey): number => (typeof key === 'number' ? TERM_SLOTS + key : crc32(key) % TERM_SLOTS);

/** For Node 20, which has no `node:sqlite`: a table of offsets, then the slots. */
const flatFormat: PartFormat = {
  name: 'flat',
  write(path, parts): void {
    const texts = new Array<string>(TERM_SLOTS).fill('\n');
    for (const [key, content] of parts) {
      if (typeof key === 'number') texts[slotOf(key)] = content;
      else texts[slotOf(key)] += `${key}\t${content}\n`;
    }
    const slots = texts.map((text) => Buffer.from(text));
    const table = Buffer.alloc((slots.length + 1) * OFFSET_BYTES);
    let offset = table.length;
    for (let index = 0; index <= slots.length; index++) {
      table.writeUInt32LE(offset, index * OFFSET_BYTES);
      offset += slots[index]?.length ?? 0;
    }
    writeFileSync(path, Buffer.concat([table, ...slots]));
  },
  read(path, key): Buffer | undefined {
    const descriptor = openSync(path, 'r');
    const readAt = (offset: number, length: number): Buffer => {
      const bytes = Buffer.allocUnsafe(length);
      return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
    };
    try {
      const bounds = readAt(slotOf(key) * OFFSET_BYTES, 2 * OFFSET_BYTES);
      const slot = readAt(bounds.readUInt32LE(0), bounds.readUInt32LE(OFFSET_BYTES) - bounds.readUInt32LE(0));
      if (typeof key === 'number') return slot;
      const line = slot.indexOf(`\n${key}\t`);
      return line < 0 ? undefined : slot.subarray(slot.indexOf('\t', line) + 1, slot.indexOf('\n', line + 1));
    } finally {
      closeSync(descriptor);
    }
  },
};

export function partFormat(): PartFormat {
  const sqlite = builtinSqlite();
  return sqlite ? sqliteFormat(sqlite) : flatFormat;
}
