import { findAssignments } from './assignments.ts';
import { type Detector, mergeOverlaps, replaceSecrets, type Secret } from './detector.ts';
import { LOGIN_DETECTORS } from './logins.ts';
import { findPrivateKeys } from './private-keys.ts';
import type { KnownSecrets } from './repeats.ts';
import { findTokens } from './tokens.ts';

/** When two detectors find the same text, the earlier one gives its kind. */
const DETECTORS: Detector[] = [findPrivateKeys, findTokens, ...LOGIN_DETECTORS, findAssignments];

/** The credentials in a text, in order and without overlaps. Hashes, UUIDs and placeholders do not count. */
export function findSecrets(text: string): Secret[] {
  return mergeOverlaps(DETECTORS.flatMap((find) => find(text)));
}

/** Replaces each credential with `[redacted KIND]`. A second pass changes nothing. */
export function redact(text: string): string {
  return replaceSecrets(text, findSecrets(text));
}

/** Like `redact`, and also replaces bare repeats of what this call and earlier ones have found. */
export function redactWithRepeats(text: string, known: KnownSecrets): string {
  const found = findSecrets(text);
  known.learn(text, found);
  return replaceSecrets(text, mergeOverlaps([...found, ...known.findIn(text)]));
}
