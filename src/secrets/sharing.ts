import type { Place } from '../util/index.ts';
import { mergeOverlaps, replaceSecrets, type Secret } from './detector.ts';
import { findUserName, PERSONAL_DETECTORS } from './personal.ts';
import { withoutPrivate } from './private-text.ts';
import { findSecrets } from './redact.ts';
import { KnownSecrets } from './repeats.ts';
import { withPortablePaths } from './scrub.ts';
import { COMMAND_DETECTORS } from './suspects/commands.ts';
import { LANGUAGE_DETECTORS } from './suspects/languages.ts';
import { findNearKeywords } from './suspects/nearby.ts';
import { PAIR_DETECTORS } from './suspects/pairs.ts';
import { PLAIN_WORD_DETECTORS } from './suspects/plain-words.ts';
import { findPasswordLikeWords, findRandomTokens } from './suspects/random.ts';

export interface MaskedValue {
  /** Counted from 1, in the masked text. */
  line: number;
  kind: string;
  original: string;
}

export interface MaskedText {
  text: string;
  masked: MaskedValue[];
}

/** These detectors find possible credentials. They are for sharing, where a false alarm is cheap to review. */
const SUSPECT_DETECTORS = [
  ...COMMAND_DETECTORS,
  ...PLAIN_WORD_DETECTORS,
  ...LANGUAGE_DETECTORS,
  ...PAIR_DETECTORS,
  findRandomTokens,
  findNearKeywords,
  findPasswordLikeWords,
];

function findCredentials(text: string): Secret[] {
  return [...findSecrets(text), ...SUSPECT_DETECTORS.flatMap((find) => find(text))];
}

/** True when sharing would mask a credential in the text. Addresses and personal numbers do not count. */
export function looksLikeCredential(text: string): boolean {
  return findCredentials(text).length > 0;
}

/**
 * Masks all that may be a credential or may belong to a person, and makes this machine's paths portable.
 * `keep` holds the `original` of each finding that the user wants left as it is.
 */
export function maskForSharing(project: Place, given: string, keep: readonly string[] = []): MaskedText {
  const text = withPortablePaths(project, withoutPrivate(given));
  const credentials = mergeOverlaps(findCredentials(text));
  const known = new KnownSecrets();
  known.learn(text, credentials);
  const findings = mergeOverlaps([
    ...credentials,
    ...known.findIn(text),
    ...PERSONAL_DETECTORS.flatMap((find) => find(text)),
    ...findUserName(text, project.host.home),
  ]).filter(({ start, end }) => !keep.includes(text.slice(start, end)));
  let line = 1;
  const masked = findings.map(({ kind, start, end }, index) => {
    line += text.slice(findings[index - 1]?.end ?? 0, start).split('\n').length - 1;
    return { line, kind, original: text.slice(start, end) };
  });
  return { text: replaceSecrets(text, findings), masked };
}
