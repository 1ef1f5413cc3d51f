import { replaceRanges } from '../util/index.ts';

export interface Secret {
  kind: string;
  start: number;
  end: number;
}

export type Detector = (text: string) => Secret[];

/**
 * Finds the matches that `confirm` accepts. The secret is the group `secret`, which ends the
 * match. Start a pattern with literal text: that is what lets the engine skip through a transcript.
 */
export function detector(kind: string, pattern: RegExp, confirm = (_secret: string): boolean => true): Detector {
  return (text) => {
    const found: Secret[] = [];
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const secret = match.groups?.secret ?? match[0];
      const start = pattern.lastIndex - secret.length;
      if (confirm(secret)) found.push({ kind, start, end: pattern.lastIndex });
      // A harmless value can hold the start of another match.
      else if (start > match.index) pattern.lastIndex = start;
    }
    return found;
  };
}

/** Sorts findings and merges overlaps. Where two start together, the earlier in the list gives the kind. */
export function mergeOverlaps(secrets: Secret[]): Secret[] {
  const merged: Secret[] = [];
  for (const secret of secrets.sort((a, b) => a.start - b.start)) {
    const previous = merged.at(-1);
    if (previous && secret.start < previous.end) previous.end = Math.max(previous.end, secret.end);
    else merged.push(secret);
  }
  return merged;
}

/** Puts `[redacted KIND]` in place of each finding. They must be in order and not overlap. */
export function replaceSecrets(text: string, secrets: Secret[]): string {
  return replaceRanges(text, secrets, ({ kind }) => `[redacted ${kind}]`);
}
