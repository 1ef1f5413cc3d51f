import type { Place } from '../util/index.ts';
import { replaceSecrets, type Secret } from './detector.ts';
import { withoutPrivate } from './private-text.ts';
import { findSecrets } from './redact.ts';
import { isName, isRandom, looksLikePassword } from './shapes.ts';

/** The kinds of secret that are recognised by the name beside them. The others have a format of their own. */
const NAMED_KINDS = ['secret', 'password', 'bearer-token'];
const MADE_UP = /(?:^|[-_])(?:your|my|dummy|fake|mock|placeholder|invalid|expired)[-_]|x{8}|EXAMPLE(?:KEY)?$/i;
/** What tests and examples build their passwords from. */
const SAMPLE_WORDS =
  /p[a@][s$]{2}(?:w[o0]r?d)?|s[e3]cr[e3]t|token|key|api|test(?:ing)?|demo|example|sample|local|dev|admin|user|root|change_?me|super|secure|strong|wrong|valid|access|refresh|new|old|my|qwerty|abc(?:de?f?)?|xyz|foo|bar/gi;
const WORDS_AND_A_COUNT = /^[a-z_-]{1,24}123\d*!?$/i;
const NAMES_ITSELF =
  /^(?=.*(?:test|demo|example|sample|local|secret|token|password))[a-z][a-z\d]{0,11}(?:[-_](?:[a-z]+|[a-z\d]{1,4}))+$/;
const COMPUTED = /\$[({]/;
const LOCAL_HOST = /^@(?:localhost|127\.0\.0\.1)\b/;

/** False for a sample, a label or a name, which `scrub` still hides to be safe. */
export function isCertain(text: string, { kind, start, end }: Secret): boolean {
  const value = text.slice(start, end);
  if (kind === 'private-key') return true;
  if (MADE_UP.test(value)) return false;
  if (!NAMED_KINDS.includes(kind)) return !isName(value) || /\d{8}|[A-Za-z]{20}/.test(value);
  if (COMPUTED.test(value)) return false;
  if (isRandom(value)) return true;
  const isSample =
    !/[a-z]/i.test(value.replace(SAMPLE_WORDS, '')) || WORDS_AND_A_COUNT.test(value) || NAMES_ITSELF.test(value);
  return !isSample && !LOCAL_HOST.test(text.slice(end, end + 12)) && !/\s/.test(value) && looksLikePassword(value);
}

/** The secrets that are certain enough to justify changing an author's text, or keeping a file out of a patch. */
export function findCertainSecrets(text: string): Secret[] {
  return findSecrets(text).filter((secret) => isCertain(text, secret));
}

/** A text as it is stored when someone saves it on purpose: as typed, but for certain secrets and `<private>` text. */
export function savedForm(text: string): string {
  const visible = withoutPrivate(text);
  return replaceSecrets(visible, findCertainSecrets(visible));
}

/** Gives the `savedForm`, and tells the author of each change. */
export function prepareToSave({ host }: Pick<Place, 'host'>, text: string): string {
  const visible = withoutPrivate(text);
  if (visible !== text) host.warn('Text marked as private was not saved: "[private]" stands in its place.');
  const secrets = findCertainSecrets(visible);
  for (const { kind, start, end } of secrets) {
    // The message may be logged, so it gives the secret's length and none of its characters.
    host.warn(
      `Replaced a secret of ${end - start} characters with "[redacted ${kind}]". Save where it is kept, not its value.`,
    );
  }
  return replaceSecrets(visible, secrets);
}
