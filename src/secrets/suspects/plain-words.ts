import { type Detector, detector } from '../detector.ts';
import { PASSWORD_WORD } from '../keywords.ts';
import { isChosenPhrase, isChosenWord, isLongChosenWord } from './chosen-words.ts';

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

export const password = (source: string, confirm = isChosenWord): Detector =>
  detector('password', new RegExp(source, 'gim'), confirm);

/** Passwords of letters alone or digits alone, which only their place in a sentence or a setting gives away. */
export const PLAIN_WORD_DETECTORS: Detector[] = [
  password(String.raw`${NAME}${ON_NEXT_LINE}(?<secret>[^\s"'\x60]{4,200})`),
  // Google's app passwords are four groups of four letters.
  password(String.raw`${NAME}[^\n]{1,30}?\b(?<secret>[a-z]{4}(?: [a-z]{4}){3})\b`, isChosenPhrase),
  password(`${NAME}${OF_WHAT}(?:${IS}|: )${BARE}${CLAUSE_END}`),
  password(String.raw`${NAME}${ASSIGNED}${BARE}(?=[ \t]*(?:$|#)|\\n|[;&]\w|\. |\.$| \w+[=:])`),
  password(
    String.raw`(?<![\w./-])["'\x60]?${BARE}(?=["'\x60]? (?:as (?:the|a|my|your|its)|for the|is (?:the|my|our))(?: \w{1,20})? ${NAME}(?:[.,;]|$| (?:for|and|on|to|of)\b))`,
    isLongChosenWord,
  ),
  password(
    String.raw`(?:(?:new|temp(?:orary)?|default|initial|with|wifi|root|admin) (?:password|pw)|password[^\n.]{0,30}, (?:just )?(?:type|enter|use|try|it's)) ${BARE}${CLAUSE_END}`,
    isLongChosenWord,
  ),
  // A setting whose name and value have only a space between, as in a Dockerfile, redis.conf or a router.
  password(
    String.raw`(?:[a-z][_.](?:pass(?:w(?:or)?d)?|pwd?|secret)["']?|masterauth|enable secret|(?:wpa|ascii)[ -](?:psk|passphrase)|(?: --?[a-z][\w-]{0,20}| wifi| set| username) [^\n.,]{0,60}password)(?: [057])?[ \t]{1,20}["']?${BARE}(?=["']?;?[ \t]*(?:$|\x60| --?[a-z]))`,
  ),
  // An argument, a form's field, or a shell's default. In code, a call's `password=word` passes a variable.
  password(String.raw`${NAME}(?:=|:-)${BARE}(?=["'\x60}]| [^\s=])`),
  // A line of .netrc, and an XML element.
  password(String.raw`^[ \t>]*password ${BARE}$(?<=\b(?:login|machine) [^]{1,200})`),
  password(String.raw`(?:<\w{0,20}password|password["'])>(?<secret>[^<\n]{4,200})(?=</)`, isChosenPhrase),
  password(
    String.raw`(?:${NAME}(?:${OF_WHAT}${IS}|${ASSIGNED}|["'], ?|["']? value=|\(| )|identified (?:with \w{1,40} )?by |password for \S{1,80} ?= ?)${QUOTED}`,
    isChosenPhrase,
  ),
  password(
    String.raw`(?:(?:login|user(?:name)?|as) \S{1,40} (?:and |with )?(?:the )?password|requirepass) ${BARE}(?![\w(])`,
  ),
  password(
    String.raw`(?:(?:log|sign) ?in (?:as|with|is)|login:|cred(?:ential)?s(?: are|:)) [\w.@+-]{2,60}(?: / |:)${BARE}${CLAUSE_END}`,
  ),
  password(
    `pass(?:phrase|word)${OF_WHAT}(?:${IS}|${ASSIGNED})(?<secret>[a-z]{3,12}(?: [a-z]{3,12}){3,7})(?=[.,]|$)`,
    isChosenPhrase,
  ),
  password(
    String.raw`(?:mnemonic|(?:seed|recovery) (?:phrase|words))[^\n]{0,20}?[\s"'\x60:=](?<secret>(?!is )[a-z]{3,8}(?: [a-z]{3,8}){11,23})\b`,
    isChosenPhrase,
  ),
  password(
    String.raw`(?<![a-z])(?:pin(?: code)?(?! (?:19|20)\d\d )|otp|(?:2fa|mfa|totp|verification|backup|recovery|access|door|security|one-time) codes?)${OF_WHAT}(?:${IS}| are |${ASSIGNED}| )["'\x60]?(?<secret>\d{3,8}(?:[ -]\d{3,6}){1,3}|\d{4,10}|(?=\S*\d)[a-z\d]{4,6}(?:-[a-z\d]{4,6})+)(?![\w-]|\.\d)`,
    () => true,
  ),
];
