import { estimateTokenCount } from 'tokenx';

/** An estimate: each vendor's tokenizer differs by a few percent. */
export function estimateTokens(text: string): number {
  return estimateTokenCount(text);
}

/** This ratio serves for a text that is too long to count, such as a whole transcript. */
export const CHARS_PER_TOKEN = 4;
