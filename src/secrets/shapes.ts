/** This file classifies a value by its shape alone, without its context. Every detector uses these tests. */

const VARIABLE = /^(?:\$(?:[A-Z_][A-Z\d_]*|[a-z_]+|\d)\b|\$[({]|#\{[\w.]+\}|%\w+%|%[(s]|\{(?!\s*\\?"))|\$\{/;
const STAND_IN = /^(?:[<[(]|\*{3}|\.\.\.|…|x{3}|your[-_ ]|(?:my|the|some)[-_ ][a-z_ -]*$)|[-_]here$|\.\.\.$/i;
const GENERIC_WORD =
  /^(?:true|false|null|nil|none|undefined|required|optional|string|number|boolean|password|secret|token|pass|changeme|placeholder|example)$/i;

/** A variable, or what documentation writes where a secret would go. */
export function isPlaceholder(value: string): boolean {
  return VARIABLE.test(value) || STAND_IN.test(value) || GENERIC_WORD.test(value);
}

export const isFilledIn = (value: string): boolean => !isPlaceholder(value);

/** Technical terms that have a digit in them, which would otherwise make a word look generated. */
const TERM =
  /(?<![a-z])(?:sha-?(?:1|2|3|224|256|384|512)|md5|base-?(?:16|32|58|62|64)(?:url)?|b64|utf-?(?:8|16|32)|aes-?\d{3}|rsa-?\d{4}|[hre]s(?:256|384|512)|ed25519|x\.?509|pkcs#?\d+|pbkdf2|argon2(?:id|i|d)?|oauth-?[12]|auth0|fido2|[23]fa|i18n|l10n|a11y|k8s|e2e|ec2|s3|ipv[46]|http[23]|u?int(?:8|16|32|64)|x86|(?:arm|amd)64|(?:python|sqlite|node|java|php|ios|win|es|html|tls|ssl)v?\d{1,2}(?:\.\d{1,2})?|h26[45]|(?<=-)(?:eu|us|ap)\d|1password|v\d{1,2}|\d{1,4}[-+]?(?:bits?|bytes?|chars?|characters?|digits?|days?|hours?|minutes?))(?![a-z\d])/gi;

/** `parseBase64Url` becomes `parse-Base64-Url`. */
const splitCamelCase = (value: string): string => value.replace(/(?<=[a-z]{2}|[A-Za-z]\d{1,3})(?=[A-Z][a-z\d])/g, '-');

const withoutTerms = (value: string): string => splitCamelCase(value).replace(TERM, 'term');

/** True for letters mixed with digits, as in generated credentials. Terms such as `SHA-256` do not count. */
export function looksGenerated(value: string): boolean {
  return /\d/.test(value) && /[a-z]/i.test(value) && /\d/.test(withoutTerms(value));
}

/** True for a long value in which digits and letters alternate often, unlike any name in code. */
export function isRandom(value: string): boolean {
  return value.length >= 16 && (value.match(/\d[A-Za-z]/g)?.length ?? 0) >= 3;
}

const FILE_NAME =
  /^[\w@.~/\\*-]*\.(?:[cm]?[jt]sx?|json[cl5]?|ya?ml|toml|ini|conf|cfg|env|md|txt|log|csv|xml|html?|s?css|vue|py|rb|go|rs|java|kt|swift|php|cs|cpp|[ch]|sh|sql|lock|patch|png|jpe?g|svg|pdf|zip|gz|pem|key|crt|p12|pfx|jks|db|com|org|net|io|dev)(?:[:#][\w:.-]*)?$/;
const PATH_OR_URL =
  /^(?:[a-z][a-z\d+]*:\/\/|(?:~|\.{1,2})?\/[a-z_.][\w.-]*(?:\/|$)|[A-Za-z]:\\|@?[a-z.][a-z\d_.-]*(?:\/[a-z_.[*][\w.@[\]*-]*)+\/?$)/;

/** A file, a folder, a route, a media type or an address. */
export function isLocation(value: string): boolean {
  if (value.length > 300) return false;
  const folders = value.match(/(?<=^|[\\/])\.?[A-Z]?[a-z]{3,}(?=[\\/])/g)?.length ?? 0;
  return folders >= 2 || FILE_NAME.test(value) || PATH_OR_URL.test(value);
}

/** Whole words and whole numbers, joined as the names of resources, classes and settings are: `shop-tls-2026`. */
export function isName(value: string): boolean {
  const parts = withoutTerms(value).split(/[-_.:/]+/);
  return parts.length > 1 && parts.every((part) => /^(?:[A-Z]?[a-z]*|[A-Z]+|\d+)$/.test(part));
}

/** A commit, a checksum or a UUID. Only a name beside it can make one a secret. */
export function isHash(value: string): boolean {
  return /^(?:[\da-f]{7,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i.test(value);
}

const CODE =
  /^[!&*@]?[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)*(?:[([<{]|\?$)|^[A-Za-z_$]+(?:(?:[?!]?\.|::|->)[A-Za-z_]\w*)+!?$|^[&*@!#]+[A-Za-z_][A-Za-z_/-]*$|\]\(|_\*$|@[a-z][\w.-]*[:/]|=>|&&|\|\||\*\*|^--?[a-z]|\w@[\w-]+\.\w|@[\^~]?\d{1,3}(?:\.|$)/;
const MEASURE =
  /^[#~^v+-]?\d[\d.,:_TZ+-]*(?:[a-z]{1,3}|[KMGT]i?B?|%)?$|^0x[\da-f]{1,8}$|^#[\da-f]{3,8}$|^[A-Z]{1,8}-?\d{1,5}$|^\d+-\d+[A-Z]$/;

/** A commit as git names it: `a1b2c3d^`, a range, or the end of a branch's or an action's name. */
const REVISION =
  /^(?:[\w./-]+[/@])?[\da-f]{7,40}(?:[~^]\d*|\.{2,3}(?:[\da-f]{7,40}|HEAD))$|^[a-z./-]+[/@][\da-f]{7,40}$/;

/** What password managers make: `Maple-River-4821`. */
const GENERATED_PHRASE = /^(?:[A-Z][a-z]{2,}[-_.]){2,}\d{2,}$/;

/** What a person might choose or be given as a password: letters with digits or signs, and no piece of code. */
export function looksLikePassword(value: string): boolean {
  if (value.length < 6 || value.length > 200 || !/\p{L}/u.test(value)) return false;
  if (!looksGenerated(value) && !/[!@#$%^&*]/.test(value)) return false;
  if (GENERATED_PHRASE.test(value)) return true;
  if ([MEASURE, CODE, REVISION].some((pattern) => pattern.test(value))) return false;
  return !(isPlaceholder(value) || isLocation(value) || isName(value));
}

/**
 * The share of a text's neighbouring characters that change between lower case, upper case and digits. A capital that
 * starts a word does not count. Names in code stay under a quarter, and random text is near a half.
 */
export function choppiness(value: string): number {
  const changes = value.match(/[a-z](?=[A-Z](?![a-z]{2})|\d)|[A-Z](?=\d|[a-z](?![a-z]))|\d(?=[A-Za-z])/g);
  return (changes?.length ?? 0) / value.length;
}
