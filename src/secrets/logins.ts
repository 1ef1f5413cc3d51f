import { type Detector, detector } from './detector.ts';
import { isFilledIn, isPlaceholder, looksGenerated } from './shapes.ts';

const CREDENTIAL = String.raw` +(?<secret>[\w.~+/-]{7,}[\w~+/-]=*)`;
const PASSWORD = String.raw`(?<secret>[^\s"'\x60]{5,200}[^\s"'\x60.,;)])`;

const isGenerated = (secret: string): boolean =>
  !isPlaceholder(secret) && looksGenerated(secret) && !secret.startsWith('--');
const isLongAndGenerated = (secret: string): boolean => secret.length >= 16 && isGenerated(secret);

/** Commands whose `-p` takes a password. To most others it means a port or a parent folder. */
const PASSWORD_FLAG = String.raw`(?:(?:mysql|mariadb)\w{0,8} (?:[^\n|;&]{0,200}? )?-p(?!(?:rotocol|ort|assword)\b)|(?:sshpass|docker login) (?:[^\n|;&]{0,200}? )??-p ?)`;
/** A name and its value with only a word or a space between: in prose, a Dockerfile or `aws configure set`. */
const NAMED_KEY =
  '(?:(?:api[ _-]?key|access[ _]key|token|secret(?: key)?) is:?|(?:the|my|api) key:|_(?:access_key|api_key|token|secret|password))';

/** Credentials as they are handed to a server or a command, or written to a person. */
export const LOGIN_DETECTORS: Detector[] = [
  detector(
    'bearer-token',
    new RegExp(String.raw`authorization\\?["']?[:=] ?\\?["']?(?:bearer|basic|token)${CREDENTIAL}`, 'gi'),
    (secret) => !isPlaceholder(secret) && !/^[A-Z_]+$/.test(secret),
  ),
  detector(
    'bearer-token',
    new RegExp(`bearer${CREDENTIAL}`, 'gi'),
    (secret) => secret.length >= 12 && isGenerated(secret),
  ),
  detector('password', /:\/\/[^\s:/@"'`]{0,200}:(?<secret>[^\s/"'`]{1,200})(?=@[\w[])/g, isFilledIn),
  // A password with a slash in it, and a token in place of the user's name.
  detector('password', /:\/\/[\w.-]{0,80}:(?!\d{1,5}\/)(?<secret>[\w+/=]{8,200})(?=@[\w[])/g, isGenerated),
  detector('password', /:\/\/(?<secret>[\w-]{20,200})(?=@[\w[])/g, isGenerated),
  detector('password', new RegExp(`${PASSWORD_FLAG}["']?${PASSWORD}`, 'g'), isFilledIn),
  detector('password', /<(?:password|secret|token|apiKey)>(?<secret>[^\s<]{6,200})(?=<\/)/gi, isGenerated),
  detector('secret', new RegExp(String.raw`${NAMED_KEY} ["'\x60]?(?<secret>[\w+/-]{16,200}=*)`, 'gi'), isGenerated),
  detector(
    'secret',
    /(?:[?&](?:sig|X-Amz-Signature)=|"auth": ?"|[Cc]ookie: [\w.-]{1,40}=)(?<secret>[\w%+/.=-]+)/g,
    isLongAndGenerated,
  ),
  detector('password', new RegExp(String.raw`(?:password|passphrase) is:? +["'\x60]?${PASSWORD}`, 'gi'), isGenerated),
  detector('password', new RegExp(`--(?:password|token|api-key|secret) +["']?${PASSWORD}`, 'g'), isGenerated),
  detector(
    'password',
    new RegExp(String.raw`curl (?:[^\n]{0,200}? )?(?:-u|--user) +["']?[^\s:]{1,80}:${PASSWORD}`, 'g'),
    isFilledIn,
  ),
];
