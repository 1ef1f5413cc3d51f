import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '../support/workspace.mjs';

/** Counts the held-out messages that `findLasting` captures, those that it should, and those that are both. */
export function scoreCapture(findLasting) {
  const lines = readFileSync(join(CHECKOUT, 'test/fixtures/capture/held-out.tsv'), 'utf8').match(/^[^#\n].*/gm);
  const score = { right: 0, captured: 0, wanted: 0 };
  for (const [label, speaker, message] of lines.map((line) => line.split('\t'))) {
    const found = findLasting(message.replaceAll('\\n', '\n'), speaker === 'user' ? 'user' : 'assistant');
    if (label !== 'none') score.wanted++;
    if (found.length > 0) score.captured++;
    if (found.length > 0 && label !== 'none') score.right++;
  }
  return score;
}
