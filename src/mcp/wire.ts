import { errorMessage, MEBIBYTE, nestingProblem } from '../util/index.ts';

const MAX_MEGABYTES = 32;
const NEWLINE = 10;

const EDGE_BYTES = 200;
/** Clients write the id among the first members, or the last. */
const ID = /^\{[^{[]*?"id": ?(\d+|"[\w.:-]*")|"id": ?(\d+|"[\w.:-]*")[^{}[\]]*\}\s*$/;

/** A message's JSON, or why there is none. */
export interface Incoming {
  value?: unknown;
  problem?: string;
}

/** Go writes an empty map as `null`, and Lua as `[]`. */
function withoutEmptyParams(key: string, value: unknown): unknown {
  const isEmpty = value === null || (Array.isArray(value) && value.length === 0);
  return isEmpty && (key === 'params' || key === 'arguments') ? undefined : value;
}

/** The error carries the request's id, if its start or end shows one, or the client would wait for an answer. */
function refusal(problem: string, start: string, end: string): Incoming[] {
  const [, first, last] = ID.exec(`${start.slice(0, EDGE_BYTES)}{${end.slice(-EDGE_BYTES)}`) ?? [];
  const id = first ?? last;
  return [{ problem, value: { id: id?.startsWith('"') ? id.slice(1, -1) : id && Number(id) } }];
}

function parseLine(line: string): Incoming[] {
  if (!line) return [];
  const tooDeep = nestingProblem(line);
  if (tooDeep) return refusal(`This message cannot be read: ${tooDeep}.`, line, line);
  try {
    const value: unknown = JSON.parse(line, withoutEmptyParams);
    // Older versions of the protocol allow a batch. Its requests are answered one by one.
    return Array.isArray(value) && value.length > 0 ? value.map((one: unknown) => ({ value: one })) : [{ value }];
  } catch (error) {
    return [{ problem: `This is not JSON: ${errorMessage(error)}` }];
  }
}

/** Reads one message per line. `readline` would also split at U+2028, which JSON strings may hold. */
export async function* readMessages(input: AsyncIterable<Buffer>): AsyncGenerator<Incoming> {
  let pieces: Buffer[] = [];
  let bytes = 0;
  let end = '';
  const isTooLong = (): boolean => bytes > MAX_MEGABYTES * MEBIBYTE;
  const add = (piece: Buffer): void => {
    bytes += piece.length;
    end = end.slice(-EDGE_BYTES) + piece.subarray(-EDGE_BYTES).toString();
    if (piece.length > 0 && !isTooLong()) pieces.push(piece);
  };
  const finish = (): Incoming[] => {
    const messages = isTooLong()
      ? refusal(`A message may have at most ${MAX_MEGABYTES} MB.`, String(pieces[0]), end)
      : parseLine(Buffer.concat(pieces).toString().trim());
    [pieces, bytes] = [[], 0];
    return messages;
  };
  for await (const chunk of input) {
    let start = 0;
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, at));
      yield* finish();
      start = at + 1;
    }
    add(chunk.subarray(start));
  }
  yield* finish();
}

export function writeMessage(message: object): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}
