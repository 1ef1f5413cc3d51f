import { type Detector, detector } from '../detector.ts';
import { PASSWORD_IN_LATIN_SCRIPT, PASSWORD_IN_OTHER_SCRIPTS } from '../keywords.ts';
import { isChosenWord } from './chosen-words.ts';

/** "Is", in the languages of the keywords. Danish, Polish and Finnish have words that English has too. */
const IS =
  '(?:ist|lautet|heißt|est|es|è|é|är|er|je|jest|là|adalah|(?<=wachtwoord.{0,50})is|(?<=hasło.{0,50})to|(?<=salasana.{0,50})on)';
const NOW = '(?: (?:jetzt|nun|maintenant|ahora|agora|ora|nu))?';
const WORD = String.raw`["'\x60„“«]?(?<secret>[\p{L}\d][\p{L}\d_-]{4,60}[\p{L}\d])(?=["'\x60“”»]?(?:[.,;!)]?$|[.,;] ))`;
const NOT_LATIN = String.raw`[^\n\w。，,.;；?？]`;
/** These introduce a value. Without one, a Latin word in such a sentence is usually a tool's name. */
const GIVES = '(?:是|为|為|成|设置?|は|を|는|은|[—–:：=]| -| это| هي)';

const password = (source: string, confirm = isChosenWord): Detector =>
  detector('password', new RegExp(source, 'gimu'), confirm);

/** Passwords of plain words in sentences that are not English. */
export const LANGUAGE_DETECTORS: Detector[] = [
  password(
    String.raw`(?:${PASSWORD_IN_LATIN_SCRIPT}|(?<=\b(?:la|das|il|o|el) )password)(?: [^\s,]{1,30}){0,6}?(?: ${IS}${NOW}:?| ?:) ${WORD}`,
  ),
  password(
    String.raw`(?:${PASSWORD_IN_OTHER_SCRIPTS})(?:${NOT_LATIN}{0,20}${GIVES}${NOT_LATIN}{0,5}|[ 「“"']{0,2}(?=[\w-]{6,60}[」”"']?(?:$|[，。,])))(?<secret>[a-z\d][\w-]{3,60})(?![\w(]|[./]\w)`,
  ),
  password(String.raw`парол[ьяе][^\n]{0,40}? (?<secret>\p{Script=Cyrillic}{4,30}\d{1,8})`, () => true),
];
