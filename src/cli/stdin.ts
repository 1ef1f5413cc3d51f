import { decodeWhole, MAX_INPUT_MEBIBYTES, MEBIBYTE, UserError } from '../util/index.ts';

/** All that is piped in. Empty at a terminal, so that nothing waits for typing. */
export async function readPipedText(): Promise<string> {
  if (process.stdin.isTTY) return '';
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_INPUT_MEBIBYTES * MEBIBYTE)
      throw new UserError(`The piped text is larger than ${MAX_INPUT_MEBIBYTES} MiB.`, 'Pipe in a part of it.');
    chunks.push(chunk);
  }
  return decodeWhole('The piped text', Buffer.concat(chunks));
}

/** A command's words as one text. With none, or with `-` alone, what is piped in. */
export async function typedOrPiped(words: string[]): Promise<string> {
  const typed = words.join(' ');
  return words.length === 0 || typed === '-' ? readPipedText() : typed;
}
