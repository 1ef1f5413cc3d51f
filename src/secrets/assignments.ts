import type { Secret } from './detector.ts';
import { PASSWORD_WORD } from './keywords.ts';
import { isLocation, isName, isPlaceholder, isRandom, looksGenerated } from './shapes.ts';
import { readValue, type Value } from './values.ts';

/** What closes a name in JSON, in `env["NAME"]` and in markdown. */
const NAME_END = String.raw`(?:\\?["']\]?|\x60|\*\*)?`;
const NAME = String.raw`(?:key|token|secret|pass|pwd|credential|salt)\w{0,24}(?=${NAME_END}[ \t]{0,8}[:=])(?<=(?<name>[\w.-]{1,80}))${NAME_END}`;
const OPERATOR = String.raw`(?<operator>[ \t]{0,8}(?:: ?(?:str|string) ?=|:=|=>|:\*\*|:|=)[ \t]{0,8})`;
const ASSIGNMENT = new RegExp(NAME + OPERATOR, 'gi');
/** All that may stand before a name that opens its line: the marks of a diff, a quotation, a list, grep or a listing. */
const LINE_START = /(?:^|\n|\\n)(?:[\w./-]+:(?:\d+:)?|[ \t]*\d+[\t→]|[ \t>+#-]*)(?:export )?$/;
const LINE_START_CHARS = 80;

const KEY_PURPOSE =
  'api|access|secret|private|auth|signing|encryption|license|master|account|app|service|role|session|subscription|deploy|admin';
const SECRET_NAME = new RegExp(
  String.raw`(?:(?:^|_)(?:(?:${KEY_PURPOSE})_?key(?:_?base)?|pass|credentials?)|token|secret|passw(?:or)?d|passphrase)(?:_?\d+|_(?:prod|production|dev|test|live|staging|value))?$`,
);
/** Matches names such as `cache_key`, which are identifiers and not secrets. */
const LOOKUP_KEY =
  /(?:cache|idempotency|primary|foreign|partition|sort|public|publishable|storage|object|row|lookup|routing|hash|commit|build)_key$/;
const CALL_OR_INDEX = /^[A-Za-z_][\w$]*(?:(?:\??\.|::|->)[A-Za-z_][\w$]*)*[([<]/;
const PROPERTY = /^[A-Za-z_]+(?:\??\.[A-Za-z_]\w{0,30})+[!)]*$/;
/** Matches a secret's word anywhere in a name, as in API_KEY_OPENAI. `ABOUT_A_SECRET` has the exceptions. */
const SECRET_WORD = /(?:^|_)(?:key|token|secret|password|salt)(?:_|$)/;
const ABOUT_A_SECRET = /_(?:id|name|path|file|dir|url|uri|arn|hash|sha\d*|prefix|header|type|alg\w*|version)$/;
const NUMBER_OR_PATH = /^(?:\d{1,5}$|\.{0,2}\/[\w.-]+\/|~\/)/;
/** `<your key>`, `(optional)` and `[base64]`, or the first word of one. A generated password may open with a bracket too. */
const BRACKETED_WORDS = /^[<[(]+(?:[\p{L}_.,:'/|… -]*$|\d*$|[\p{L}\d_.,:'/|… -]*[>\])](?![\w$#!%^*]))/u;

const SWITCH = /^(?:true|false|yes|no|on|off|enabled?|disabled?|always|never|auto|include|omit|same-origin)[.:)]?$/i;
/** A form's label in any language, its error, or a value of its `autocomplete`. */
const LABEL = new RegExp(
  `^(?:(?:new|current)-)?(?:${PASSWORD_WORD}|invalid|incorrect|missing|mandatory|mismatch|hidden)$`,
  'i',
);
/** Names in which the secret's word means something else: a compiler's pass, a tokenizer's token, or an action. */
const NO_PASSWORD =
  /(?:^|_)(?:(?:first|second|third|last|next|final|single|multi|render|must|should)_pass|(?:pad|eos|bos|unk|sep|cls|mask|start|end|stop)_token|(?:forgot|reset|change|show|hide|confirm|enter|invalid|wrong|require|allow|use|skip)_(?:password|token|credentials))$/;

interface Name {
  /** The words of the name, in snake case. */
  words: string;
  isVariable: boolean;
  /** True for a line of a .env file, where any value is the secret. */
  isEnv: boolean;
  /** False when the name only contains a secret's word, so that the value must decide. */
  saysSecret: boolean;
}

/** Undefined for a name that no value would make a secret. */
function readName(name: string, operator: string, isInUrl: boolean): Name | undefined {
  const isVariable = /^-?[A-Z][A-Z\d_]*$/.test(name);
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[-.]/g, '_')
    .toLowerCase();
  const saysSecret = SECRET_NAME.test(words) || (isVariable && words.endsWith('_pwd'));
  const mayBeSecret = isVariable
    ? SECRET_WORD.test(words) && !LOOKUP_KEY.test(words) && !ABOUT_A_SECRET.test(words)
    : name === 'key' && isInUrl;
  const isEnv = saysSecret && isVariable && operator === '=';
  return saysSecret || mayBeSecret ? { words, isVariable, isEnv, saysSecret } : undefined;
}

function standsIn(value: string, isLiteral: boolean): boolean {
  const inner = value.replace(/^[<[(]+/, '');
  if (inner === value || !(isLiteral || isRandom(value))) return isPlaceholder(value);
  return BRACKETED_WORDS.test(value) || isPlaceholder(inner);
}

/** True for a switch, a file, a route or a label that only shares its name with a secret. */
function isSetting({ words, isVariable }: Name, value: string): boolean {
  if (SWITCH.test(value) || LABEL.test(value) || (isLocation(value) && isName(value) && !value.includes('://')))
    return true;
  if (NO_PASSWORD.test(words) || /^<\|?\/?\w+\|?>$/.test(value)) return !looksGenerated(value);
  // In a manifest, `secret:` names a resource.
  return !isVariable && /^(?:secret|credentials?)$/.test(words) && isName(value) && value === value.toLowerCase();
}

function isSecret(name: Name, { head, isQuoted }: Value): boolean {
  const { words, isVariable, isEnv, saysSecret } = name;
  const value = head.trim();
  const first = isQuoted ? value : value.slice(0, value.search(/[\s"'`]|[,;]?$/));
  const isCode = !isQuoted && (CALL_OR_INDEX.test(first) || PROPERTY.test(first));
  if (isCode && !(isVariable && isRandom(first))) return false;
  if ([first, value].some((text) => standsIn(text, isEnv || isQuoted))) return false;
  if (isSetting(name, first)) return false;
  if (!saysSecret) return words.endsWith('_key') ? value.length >= 16 && looksGenerated(value) : isRandom(value);
  if (isEnv) return value.length >= 4 && !NUMBER_OR_PATH.test(first);
  if (/\s/.test(head)) return false;
  if (!/passw|passphrase|_pass$|pwd/.test(words)) return value.length >= 12 && looksGenerated(value);
  return value.length >= 6 && (looksGenerated(value) || isQuoted || (isVariable && /^[a-z]+$/.test(value)));
}

function opensLine(text: string, at: number): boolean {
  const from = Math.max(0, at - LINE_START_CHARS);
  // The NUL keeps the start of the slice from matching as the start of a line.
  return LINE_START.test((from > 0 ? '\0' : '') + text.slice(from, at));
}

/** A value given to a name that says it is secret: in a .env file, JSON, YAML, a header, a URL or code. */
export function findAssignments(text: string): Secret[] {
  const found: Secret[] = [];
  ASSIGNMENT.lastIndex = 0;
  // A harmless value is searched too, since it can hold another assignment: key="PASSWORD=…".
  for (let match = ASSIGNMENT.exec(text); match; match = ASSIGNMENT.exec(text)) {
    const { name: written = '', operator = '' } = match.groups ?? {};
    const nameEnd = match.index + match[0].search(/\W/);
    // The `n` of an escaped newline is no part of the name.
    const spelled = text[nameEnd - written.length - 1] === '\\' ? written.replace(/^n(?=[A-Z])/, '') : written;
    const nameStart = nameEnd - spelled.length;
    const name = readName(spelled, operator, /[?&]/.test(text.charAt(nameStart - 1)));
    const value = name && readValue(text, ASSIGNMENT.lastIndex, name.isEnv && opensLine(text, nameStart));
    if (!name || !value || !isSecret(name, value)) continue;
    ASSIGNMENT.lastIndex = value.end();
    found.push({ kind: 'secret', start: value.start, end: ASSIGNMENT.lastIndex });
  }
  return found;
}
