import { PASSWORD_WORD } from '../keywords.ts';
import { isLocation, isPlaceholder } from '../shapes.ts';

/** What people say of a password, and what code declares one to be. */
const ORDINARY_WORDS = new Set(
  `a about above absent admin-only after again all already also always an and any anything are as at back bad bcrypt be before below
  blank blob bool both broken by bytes case char clear cleartext complex correct different either else empty encrypted enough env
  error fine first for forgotten from given gone good hash here hidden how if in incorrect input inside int into invalid is it its
  just kept known last later left like long longer lost made mandatory match may more must my never new next no not nothing now of off
  ok okay old on once one only open or other our out over plain plaintext present private prompt public random read reset right safe
  same secure see sent set short shorter should shown simple so something still str strong such text than that the their then there
  they this to too twice under unique unknown unset unsafe up use user valid value varchar via weak what when where which will with
  without written wrong yes you your
  confidential critical constant current equal essential external identical important insufficient internal irrelevant
  local necessary normal permanent redundant shared stale temporary trivial
  auth authentication box button change check column confirm dialog entry fallback file flag flow form format header history label length link
  login logic manager option page parameter policy recovery rules screen storage strength support test tests update variable works
  default username email keychain vault redis cookie database
  falsch korrekt leer abgelaufen erforderlich ungültig obligatoire invalide requis faux incorrecta correcta obligatoria requerida
  incorreta errada obrigatória errata sbagliata obbligatoria onjuist verplicht`.split(/\s+/),
);
const ENGLISH_ENDING = /(?:[^e]ed|ing|[^fi]ly|able|ible|[st]ion|ive|less|ful|ous|crypt)$/;
/** A variable or a label contains a word such as "password", in any language. */
const SECRET_NAME = new RegExp(
  `${PASSWORD_WORD}|(?<![a-z])(?:pass|secret|token|cred(?:ential)?s?|hash|env|config|field|input)(?![a-z])`,
  'i',
);

const namesSecret = (value: string): boolean => SECRET_NAME.test(value.replace(/(?<=[a-z])(?=[A-Z])/g, ' '));

/** A word with no digit or sign in it is a password only when it could be nothing else. */
export function isChosenWord(value: string): boolean {
  if (value.length < 4 || isPlaceholder(value) || isLocation(value)) return false;
  if (/^\d+$/.test(value)) return true;
  const parts = value.toLowerCase().split(/[-_]/);
  if (parts.length >= 4 && !value.includes('_')) return !parts.every((part) => ORDINARY_WORDS.has(part));
  if (/^[A-Z\d]+(?:_[A-Z\d]+)+$|^[A-Z]+-?\d+$/.test(value) || namesSecret(value)) return false;
  const isOrdinary = (part: string): boolean =>
    ORDINARY_WORDS.has(part) || (part.length < 14 && ENGLISH_ENDING.test(part));
  return parts.length > 2 ? !isOrdinary(parts.at(-1) ?? '') : !parts.some(isOrdinary);
}

/** The same test for weaker context, where a short word is more likely an ordinary one. */
export const isLongChosenWord = (value: string): boolean => value.length >= 6 && isChosenWord(value);

const LONG_WORD_ENDING =
  /(?:[st]ion|ment|it[yi]e?|ly|ing|ed|ble|ive|[ae]nce|[ae]nt|al|[eo]r|ic|ness|ure|i[sz]e|ate|y)s?$/;

/** Several words with no space between, which no dictionary has: `correcthorsebattery`. */
export function isRunOfWords(value: string): boolean {
  if (!/^[a-z]{13,}$/.test(value) || namesSecret(value)) return false;
  return value.length >= 18 || !LONG_WORD_ENDING.test(value);
}

/** Words in a row with none of the small words that a sentence has. */
export function isChosenPhrase(value: string): boolean {
  const words = value.split(' ');
  if (words.length === 1) return isChosenWord(value) && !/[(<{$]/.test(value);
  return (
    !isPlaceholder(value) &&
    !namesSecret(value) &&
    words.filter((word) => ORDINARY_WORDS.has(word.toLowerCase())).length * 3 < words.length
  );
}
