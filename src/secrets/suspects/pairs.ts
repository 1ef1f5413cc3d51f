import type { Detector } from '../detector.ts';
import { isLocation, isPlaceholder, looksGenerated } from '../shapes.ts';
import { isChosenPhrase, isLongChosenWord } from './chosen-words.ts';
import { BARE, CLAUSE_END, password } from './plain-words.ts';

const EMAIL = String.raw`@[\w-]{1,60}\.[a-z.]{2,30}`;
const LOGIN_CALL = String.raw`(?:log_?in|sign_?in\w{0,24}|auth\w{0,16}|credentials?|connect(?:ion)?|bind(?:_s)?|jwt\.(?:sign|verify|encode|decode)|hmac|driver|pdo|mysqli)(?: ?[=:] ?)?[([]`;
const LITERAL = String.raw`["'](?<secret>[^\n"']{5,100})(?=["'] ?[,)\]])`;

const isLiteralPassword = (value: string): boolean =>
  isChosenPhrase(value) && !isLocation(value) && !isPlaceholder(value) && !/@\w+\.\w|^[HRE]S\d{3}$|^sha\d/.test(value);

/** Finds unlabelled passwords that follow a user name, in prose, a setting or a call. */
export const PAIR_DETECTORS: Detector[] = [
  password(
    String.raw`(?:(?<![\w/.-])(?:admin(?:istrator)?|root|sa|postgres|guest|demo)|${EMAIL}) / ${BARE}${CLAUSE_END}`,
    isLongChosenWord,
  ),
  password(
    String.raw`(?:(?:log|sign)[ -]?in|creds|credentials|account)[^\n]{0,60}?(?:${EMAIL}|\b(?:as|with) \w{2,30}) (?:and|with|/) ${BARE}${CLAUSE_END}`,
    (value) => isLongChosenWord(value) && looksGenerated(value),
  ),
  password(
    String.raw`(?:(?<!o)auth|login|creds|credentials|userpwd)(?:["']? ?[=:] ?| is | are )["']?[\w.@-]{2,60}[:/]${BARE}(?![\w/.:(-])`,
    isLongChosenWord,
  ),
  password(
    String.raw`[(,] ?["'](?:root|admin|sa|postgres|[\w.+-]{1,60}${EMAIL})["'], ?${LITERAL}`,
    (value) => isLongChosenWord(value) && isLiteralPassword(value) && !value.includes(' '),
  ),
  // This takes the call's last string, since the user and the host come before the password.
  password(String.raw`${LOGIN_CALL}(?:[^\n(),]{1,100}, ?){1,3}${LITERAL}(?!["'], ?["'])`, isLiteralPassword),
  password(
    String.raw`(?:(?:bcrypt|argon2)\.\w{1,16}\(b?|password_hash\(|password["'\]/i]{1,4}\)\.(?:fill|type|send_?keys)\(|(?:secret|signing)_?key["']?\]? ?(?:=|:|\?\?|\|\|) ?b?|secret["']?\]? ?(?:=|\?\?|\|\|) ?)["'](?<secret>[^\n"']{5,100})(?=["'])`,
    isLiteralPassword,
  ),
];
