import { type Detector, detector } from '../detector.ts';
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
/** A variable or a label has the thing's name in it, in any language. */
const THE_THING = new RegExp(
  `${PASSWORD_WORD}|(?<![a-z])(?:pass|secret|token|cred(?:ential)?s?|hash|env|config|field|input)(?![a-z])`,
  'i',
);

const namesTheThing = (value: string): boolean => THE_THING.test(value.replace(/(?<=[a-z])(?=[A-Z])/g, ' '));

/** A word with no digit or sign in it is a password only when it could be nothing else. */
export function isChosenWord(value: string): boolean {
  if (value.length < 4 || isPlaceholder(value) || isLocation(value)) return false;
  if (/^\d+$/.test(value)) return true;
  const parts = value.toLowerCase().split(/[-_]/);
  if (parts.length >= 4 && !value.includes('_')) return !parts.every((part) => ORDINARY_WORDS.has(part));
  if (/^[A-Z\d]+(?:_[A-Z\d]+)+$|^[A-Z]+-?\d+$/.test(value) || namesTheThing(value)) return false;
  const isOrdinary = (part: string): boolean =>
    ORDINARY_WORDS.has(part) || (part.length < 14 && ENGLISH_ENDING.test(part));
  return parts.length > 2 ? !isOrdinary(parts.at(-1) ?? '') : !parts.some(isOrdinary);
}

const LONG_WORD_ENDING =
  /(?:[st]ion|ment|it[yi]e?|ly|ing|ed|ble|ive|[ae]nce|[ae]nt|al|[eo]r|ic|ness|ure|i[sz]e|ate|y)s?$/;

/** Several words with no space between, which no dictionary has: `correcthorsebattery`. */
export function isRunOfWords(value: string): boolean {
  if (!/^[a-z]{13,}$/.test(value) || namesTheThing(value)) return false;
  return value.length >= 18 || !LONG_WORD_ENDING.test(value);
}

/** Words in a row with none of the small words that a sentence has. */
export function isChosenPhrase(value: string): boolean {
  const words = value.split(' ');
  if (words.length === 1) return isChosenWord(value) && !/[(<{$]/.test(value);
  return (
    !isPlaceholder(value) &&
    !namesTheThing(value) &&
    words.filter((word) => ORDINARY_WORDS.has(word.toLowerCase())).length * 3 < words.length
  );
}

/** A bare `pass` needs a user before it, since test runners print `PASS: name`. */
const NAME = String.raw`(?:${PASSWORD_WORD}|pass(?=["']? ?[:=])(?<=\b(?:user|login)[^]{0,60}[^a-z]pass)|(?<=(?:client|jwt|session|app|api|webhook|signing|shared)[ _-]?|\{ )secret)(?<!(?:forgot|reset|change|show|hide|confirm|enter)[_ ]?\w{4,8}|(?:first|second|third|last|next|final|single|multi|render)_pass|/passwd)`;
const OF_WHAT = String.raw`(?: (?:for|of|to|on|in|at|I|we|you|they|there|here)(?: [\w.@'-]{1,40}){0,5}?| \([^()\n]{1,40}\))?`;
const IS = `(?:(?:'s| (?:is|was|to|should be|will be|becomes|remains))(?: now| still| just| simply| literally| set to)?:? | ?(?:->|→|—) ?)`;
const ASSIGNED = String.raw`(?:\\?["']\]?|\*\*|\x60)?[ \t]{0,8}(?::\*\*|:=|=>|[:=]|\?\?|\|\|)[ \t]{0,8}`;
export const BARE = String.raw`(?<secret>[A-Za-z\d][\w-]{2,60}[A-Za-z\d])`;
const QUOTED = String.raw`\\?["'\x60“](?<secret>[^\n"'\x60”\\]{4,80})(?=\\?["'\x60”])`;
export const CLAUSE_END = String.raw`(?=[.!,;)]?(?:[ \t]*(?:$|#)|\\n)|[.,;] | (?:and|but|if|so|for|on|now|until|btw|-|—|\()|[^\x00-\x7f])`;

/** This matches a value in a list of names and values, in a Terraform variable, or in a YAML block. */
const ON_NEXT_LINE = String.raw`(?:["']?(?:,| \{)?\r?\n[\s>+]{0,40}"?(?:value|default)"? ?[:=] ?["']?|: [|>]-?\r?\n[\s>+]{1,40})`;

export const pattern = (source: string): RegExp => new RegExp(source, 'gim');

/** Passwords of letters alone or digits alone, which only their place in a sentence or a setting gives away. */
export const PLAIN_WORD_DETECTORS: Detector[] = [
  detector('password', pattern(String.raw`${NAME}${ON_NEXT_LINE}(?<secret>[^\s"'\x60]{4,200})`), isChosenWord),
  // Google's app passwords are four groups of four letters.
  detector('password', pattern(String.raw`${NAME}[^\n]{1,30}?\b(?<secret>[a-z]{4}(?: [a-z]{4}){3})\b`), isChosenPhrase),
  detector('password', pattern(`${NAME}${OF_WHAT}(?:${IS}|: )${BARE}${CLAUSE_END}`), isChosenWord),
  detector(
    'password',
    pattern(String.raw`${NAME}${ASSIGNED}${BARE}(?=[ \t]*(?:$|#)|\\n|[;&]\w|\. |\.$| \w+[=:])`),
    isChosenWord,
  ),
  detector(
    'password',
    pattern(
      String.raw`(?<![\w./-])["'\x60]?${BARE}(?=["'\x60]? (?:as (?:the|a|my|your|its)|for the|is (?:the|my|our))(?: \w{1,20})? ${NAME}(?:[.,;]|$| (?:for|and|on|to|of)\b))`,
    ),
    (value) => value.length >= 6 && isChosenWord(value),
  ),
  detector(
    'password',
    pattern(
      String.raw`(?:(?:new|temp(?:orary)?|default|initial|with|wifi|root|admin) (?:password|pw)|password[^\n.]{0,30}, (?:just )?(?:type|enter|use|try|it's)) ${BARE}${CLAUSE_END}`,
    ),
    (value) => value.length >= 6 && isChosenWord(value),
  ),
  // A setting whose name and value have only a space between, as in a Dockerfile, redis.conf or a router.
  detector(
    'password',
    pattern(
      String.raw`(?:[a-z][_.](?:pass(?:w(?:or)?d)?|pwd?|secret)["']?|masterauth|enable secret|(?:wpa|ascii)[ -](?:psk|passphrase)|(?: --?[a-z][\w-]{0,20}| wifi| set| username) [^\n.,]{0,60}password)(?: [057])?[ \t]{1,20}["']?${BARE}(?=["']?;?[ \t]*(?:$|\x60| --?[a-z]))`,
    ),
    isChosenWord,
  ),
  // An argument, a form's field, or a shell's default. In code, a call's `password=word` passes a variable.
  detector('password', pattern(String.raw`${NAME}(?:=|:-)${BARE}(?=["'\x60}]| [^\s=])`), isChosenWord),
  // A line of .netrc, and an XML element.
  detector('password', pattern(String.raw`^[ \t>]*password ${BARE}$(?<=\b(?:login|machine) [^]{1,200})`), isChosenWord),
  detector(
    'password',
    pattern(String.raw`(?:<\w{0,20}password|password["'])>(?<secret>[^<\n]{4,200})(?=</)`),
    isChosenPhrase,
  ),
  detector(
    'password',
    pattern(
      String.raw`(?:${NAME}(?:${OF_WHAT}${IS}|${ASSIGNED}|["'], ?|["']? value=|\(| )|identified (?:with \w{1,40} )?by |password for \S{1,80} ?= ?)${QUOTED}`,
    ),
    isChosenPhrase,
  ),
  detector(
    'password',
    pattern(
      String.raw`(?:(?:login|user(?:name)?|as) \S{1,40} (?:and |with )?(?:the )?password|requirepass) ${BARE}(?![\w(])`,
    ),
    isChosenWord,
  ),
  detector(
    'password',
    pattern(
      String.raw`(?:(?:log|sign) ?in (?:as|with|is)|login:|cred(?:ential)?s(?: are|:)) [\w.@+-]{2,60}(?: / |:)${BARE}${CLAUSE_END}`,
    ),
    isChosenWord,
  ),
  detector(
    'password',
    pattern(`pass(?:phrase|word)${OF_WHAT}(?:${IS}|${ASSIGNED})(?<secret>[a-z]{3,12}(?: [a-z]{3,12}){3,7})(?=[.,]|$)`),
    isChosenPhrase,
  ),
  detector(
    'password',
    pattern(
      String.raw`(?:mnemonic|(?:seed|recovery) (?:phrase|words))[^\n]{0,20}?[\s"'\x60:=](?<secret>(?!is )[a-z]{3,8}(?: [a-z]{3,8}){11,23})\b`,
    ),
    isChosenPhrase,
  ),
  detector(
    'password',
    pattern(
      String.raw`(?<![a-z])(?:pin(?: code)?(?! (?:19|20)\d\d )|otp|(?:2fa|mfa|totp|verification|backup|recovery|access|door|security|one-time) codes?)${OF_WHAT}(?:${IS}| are |${ASSIGNED}| )["'\x60]?(?<secret>\d{3,8}(?:[ -]\d{3,6}){1,3}|\d{4,10}|(?=\S*\d)[a-z\d]{4,6}(?:-[a-z\d]{4,6})+)(?![\w-]|\.\d)`,
    ),
  ),
];
