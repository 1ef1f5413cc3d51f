import { escapeRegExp, sum } from '../util/index.ts';
import { type Detector, detector, type Secret } from './detector.ts';
import { findEmails } from './emails.ts';

const digitsOf = (text: string): string => text.replace(/\D/g, '');

function passesLuhn(number: string): boolean {
  const digits = [...digitsOf(number)].reverse().map(Number);
  return sum(digits.map((digit, at) => (at % 2 ? ((digit * 2) % 10) + (digit > 4 ? 1 : 0) : digit))) % 10 === 0;
}

function passesIbanCheck(iban: string): boolean {
  const compact = iban.replaceAll(' ', '');
  const digits = [...compact.slice(4), ...compact.slice(0, 4)].map((sign) => Number.parseInt(sign, 36)).join('');
  return BigInt(digits) % 97n === 1n;
}

/** A number that is no part of a longer word, a version or a path. */
const alone = (pattern: string): RegExp => new RegExp(String.raw`(?<![\w./-])(?:${pattern})(?![\w/]|[.-]\w)`, 'g');

/** A number of any form, when the words before it say what it is. */
function labelled(kind: string, labels: string, minDigits: number): Detector {
  const lead = String.raw`(?:[ _-]?(?:number|num|no|nr|id|code)\b\.?)?(?: (?:is|was|at|on|me|him|her|them))*["'\x60*]*[ \t:=#|：是]{1,6}["'\x60]?`;
  const number = String.raw`(?<secret>(?:[A-Z]{1,5} ?)?[+(]{0,2}\d(?:[\dA-Z]|[ ().-]{1,2}(?=\d)){2,32})`;
  const pattern = new RegExp(`(?<![a-z])(?:${labels})${lead}${number}`, 'gi');
  return detector(kind, pattern, (value) => digitsOf(value).length >= minDigits);
}

/** Numbers and addresses that belong to a person. */
export const PERSONAL_DETECTORS: Detector[] = [
  findEmails,
  detector('bank-account', alone(String.raw`[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?`), passesIbanCheck),
  detector('bank-account', alone(String.raw`[A-Z]{2}\d\d(?: [A-Z\d]{4})(?: \d{4}){2,6}(?: \d{1,3})?`)),
  detector('card', alone(String.raw`[2-6]\d{3}([ -])(?:\d{4}\1\d{4}\1\d{4}(?:\1\d{3})?|\d{6}\1\d{4,5})`)),
  detector('card', alone(String.raw`[3-6]\d{12,18}|2[2-7]\d{14}`), passesLuhn),
  // The forms of the United States, Sweden and Denmark, Britain, Brazil, Spain, China and India.
  detector(
    'identity-number',
    alone(String.raw`\d{3}([ -])\d\d\1\d{4}|(?:19|20)?\d\d[01]\d[0-3]\d[-+]\d{4}|[0-3]\d[01]\d{3}-\d{4}`),
  ),
  detector('identity-number', alone(String.raw`[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]|\d{3}\.\d{3}\.\d{3}-\d\d|\d{8}[A-Z]`)),
  detector('identity-number', alone(String.raw`\d{6}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dX]|[2-9]\d{3} \d{4} \d{4}`)),
  detector(
    'phone',
    alone(String.raw`\+[1-9](?:[ ().-]{0,2}\d){7,14}`),
    (number) => !/^\+\d+\.\d+$|^\+\d{4}-\d\d-/.test(number),
  ),
  detector('phone', alone(String.raw`(?:1-)?(?:\(\d{2,4}\) ?\d{3,5}[ .-]?\d{4}|\d{3}([.-])\d{3}\1\d{4})`)),
  detector(
    'phone',
    alone(String.raw`0[1-9]\d{0,3}[ -]\d{2,8}(?:[ -]\d{2,4}){0,3}`),
    (number) => /^\d{10,11}$/.test(digitsOf(number)) && !/-(?:19|20)\d\d /.test(number),
  ),
  labelled('phone', 'phone|telephone|tel|mobile|cell|fax|whatsapp|msisdn|call|reach|手机号?|电话|電話', 7),
  labelled('card', 'card|cc|pan|visa|mastercard|amex', 12),
  labelled('card', 'cvv2?|cvc', 3),
  labelled('bank-account', 'iban|account|acct|routing|sort[ _-]?code|aba|bsb', 6),
  labelled(
    'identity-number',
    "ssn|social security|passport|national[ _-]?(?:id|insurance)|nino|nhs|tax[ _-]?id|tin|ein|sin|bsn|dni|cpf|steuer-?id|aadhaar|personnummer|driver'?s?[ _-]licen[cs]e|id card",
    4,
  ),
];

/** Agents name a project's folder after its path, with dashes for slashes: `-Users-NAME-shop`. */
export function findUserName(text: string, home: string): Secret[] {
  const dashed = (path: string): string => escapeRegExp(path.replace(/[^A-Za-z0-9]/g, '-'));
  const [, parent = '', name = ''] = /^(.*[\\/])([^\\/]+)[\\/]?$/.exec(home) ?? [];
  const own = name ? `${dashed(name)}(?![A-Za-z0-9])|` : '';
  const patterns = [
    String.raw`(?<![\w-])(?:[A-Za-z]-|-mnt-[a-z])?--?(?:Users|home)-(?<secret>${own}[A-Za-z0-9_.]+(?=-))`,
  ];
  if (name && parent.length > 1) patterns.push(`${dashed(parent.slice(1))}(?<secret>${dashed(name)})(?![A-Za-z0-9])`);
  // Another machine's home folder, which does not become `~`.
  patterns.push(
    String.raw`(?:(?<![\w.~/-])(?:/mnt/[a-z])?/(?:Users|home)/|[A-Za-z]:[\\/]+Users[\\/]+)(?<secret>\w[\w.-]*)(?=[\\/])`,
  );
  const isPerson = (user: string): boolean => !/^(?:user|runner|node|ubuntu|app|Shared|Public|linuxbrew)$/.test(user);
  return patterns.flatMap((pattern) => detector('user-name', new RegExp(pattern, 'g'), isPerson)(text));
}
