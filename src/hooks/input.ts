import { parseObject } from '../agents/index.ts';
import { decodeText, MAX_INPUT_MEBIBYTES, MEBIBYTE } from '../util/index.ts';

/** Reading stops after this much silence, since an agent that keeps the pipe open would otherwise wait forever. */
const SILENCE_MS = 2000;
/** After this many failed parses, it waits for the end of the input, since each parse starts from the first byte. */
const MAX_FAILED_PARSES = 16;
const CLOSES_OBJECT = /\}\s*$/;

/** The JSON object on stdin, as soon as it is whole. Undefined for anything else. One that is too large is refused. */
export function readPayload(): Promise<Record<string, unknown> | undefined> {
  const { stdin } = process;
  if (stdin.isTTY) return Promise.resolve(undefined);
  const chunks: Buffer[] = [];
  const parse = (): Record<string, unknown> | undefined => parseObject(decodeText(Buffer.concat(chunks)));
  let bytes = 0;
  let failedParses = 0;
  return new Promise((resolve, reject) => {
    const finish = (payload = parse()): void => {
      clearTimeout(timer);
      stdin.destroy();
      resolve(payload);
    };
    const timer = setTimeout(finish, SILENCE_MS);
    stdin.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_INPUT_MEBIBYTES * MEBIBYTE) {
        reject(new Error(`The payload is larger than ${MAX_INPUT_MEBIBYTES} MiB, and was passed over.`));
        return finish({});
      }
      chunks.push(chunk);
      timer.refresh();
      if (failedParses === MAX_FAILED_PARSES || !CLOSES_OBJECT.test(chunk.subarray(-4).toString())) return;
      const payload = parse();
      if (payload) finish(payload);
      else failedParses++;
    });
    stdin.on('end', finish).on('error', () => finish());
  });
}
