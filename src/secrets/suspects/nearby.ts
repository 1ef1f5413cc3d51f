import type { Secret } from '../detector.ts';
import { KEY_WORD, LOGIN_WORD, PASSWORD_WORD } from '../keywords.ts';
import { choppiness, isHash, looksLikePassword } from '../shapes.ts';
import { isRunOfWords } from './chosen-words.ts';
import { followsNameOfHash, KNOWN_ID } from './random.ts';

const KEYWORD = new RegExp(`(?<password>${PASSWORD_WORD})|(?<login>${LOGIN_WORD})|${KEY_WORD}`, 'gi');
/** How far after a keyword its value may start, and the rest of that word. */
const REACH = /^.{0,70}\S{0,200}/;
const CHARS_BEFORE = 60;
/** A value in quotes, or a run of characters that no code or sentence would split. */
const WORD =
  /(?<=(["'`]))[^\s"'`]{6,200}(?=\1)|(?<==)[A-Z2-7]{16,}(?=&)|[^\s"'`,;=|<>→“”‘’«»\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]{6,}/g;
/** A slash is more often a path's, so it needs a capital or a sign after it. */
const USER_OF_PAIR = /^[A-Za-z][a-z_-]{0,30}(?::(?=[^/\\]+$)|\/(?=[^/]*[A-Z!][^/]*$))/;
const OPENING_SIGNS = /^(?:[:([{]|\*\*)+/;
const CLOSING_SIGNS = /(?:[.:?)\]}\\]|\*\*){1,8}$/;
/** The value is on the next line after a colon or an open bracket, and in a list of names and values. */
const NEXT_LINE = /(?:(?<=[:=(,]|\bis)\s{1,80}(?:[>\s]*```\w*\s+)?|[\s>+"<,-]{1,80}(?=value\b))/iy;
const NAMED_AFTER = /^["'`]? (?:is|as) (?:the|my|our|your|an?) /;
/** Matches a value such as `Marigold-2291`, which other detectors take for a name. */
const WORD_AND_NUMBER = /^[A-Z][a-z]{3,}[-_.]\d{2,}$/;
/** The seed of an authenticator app. */
const BASE32 = /^[A-Z2-7]{16,}$/;

interface Word {
  value: string;
  start: number;
}

/** The words in a stretch of text. Of a pair such as `admin:hunter2` or `admin/Hunter2`, only the second half counts. */
function wordsIn(text: string, from: number, to: number): Word[] {
  return [...text.slice(from, to).matchAll(WORD)].map(({ 0: word, index }) => {
    const opening = OPENING_SIGNS.exec(word)?.[0] ?? '';
    const skipped = opening.length + (USER_OF_PAIR.exec(word.slice(opening.length))?.[0].length ?? 0);
    return { value: word.slice(skipped).replace(CLOSING_SIGNS, ''), start: from + index + skipped };
  });
}

function endOfReach(text: string, from: number): number {
  const onLine = (start: number): number => start + (REACH.exec(text.slice(start, start + 300))?.[0].length ?? 0);
  const end = onLine(from);
  NEXT_LINE.lastIndex = end;
  return /[\r\n]/.test(text.charAt(end)) && NEXT_LINE.test(text) ? onLine(NEXT_LINE.lastIndex) : end;
}

function startOfReach(text: string, to: number): number {
  const before = text.slice(Math.max(0, to - CHARS_BEFORE - 60), to);
  const line = before.slice(before.lastIndexOf('\n') + 1);
  return to - line.length + (line.length > CHARS_BEFORE ? line.lastIndexOf(' ', line.length - CHARS_BEFORE) + 1 : 0);
}

/** Beside a word as common as "user", any digit in a name is not enough. */
function hasPasswordStyle(value: string, isQuoted: boolean): boolean {
  if (/[!@#$%^&*]/.test(value)) return /\d/.test(value);
  if (/[A-Z]/.test(value) && /[A-Za-z][013457][a-z]/.test(value)) return true;
  const isWordAndNumber = /^[A-Z]?[a-z]{4,}\d{2,}$|^[A-Z][a-z]{2,}(?:\d+|-)[A-Z][a-z]{2,}(?:-\d+)?$/.test(value);
  return (
    isWordAndNumber || (isQuoted && /^[a-z]{6,}\d$/i.test(value)) || (/[A-Z]/.test(value) && choppiness(value) >= 0.3)
  );
}

function isSuspect(text: string, { value, start }: Word, distance: number, groups: Record<string, string>): boolean {
  if (isHash(value)) {
    if (groups.password && distance >= 0 && distance <= 4 && /\d/.test(value)) return true;
    const isNamedAfter = distance < 0 && NAMED_AFTER.test(text.slice(start + value.length, start + value.length + 20));
    const isAnnounced = (isNamedAfter || (distance <= 30 && distance >= 0)) && !followsNameOfHash(text, start);
    return value.length >= 20 && isAnnounced && (!groups.login || /secret|cred|auth/i.test(groups.login));
  }
  if (BASE32.test(value) && distance >= 0 && distance <= 20) return true;
  if (groups.password && (isRunOfWords(value) || WORD_AND_NUMBER.test(value))) return true;
  if (!looksLikePassword(value) || KNOWN_ID.test(value)) return false;
  if (groups.password) return true;
  if (groups.login && hasPasswordStyle(value, /["']/.test(text.charAt(start - 1)))) return true;
  return value.length >= 12 && /\d/.test(value) && choppiness(value) >= 0.2;
}

/** Words that look like credentials, near a word that announces one. It needs no grammar, so it fits any format. */
export function findNearKeywords(text: string): Secret[] {
  return [...text.matchAll(KEYWORD)].flatMap(({ 0: keyword, index, groups = {} }) => {
    const end = index + keyword.length;
    // The rest of the keyword's own word, as in `password_v2`, is no value.
    const from = end + (/^[\w-]{0,40}/.exec(text.slice(end, end + 40))?.[0].length ?? 0) * Number(/\w$/.test(keyword));
    const before = wordsIn(text, startOfReach(text, index), index).filter(
      ({ value, start }) => !/^\S*$/.test(text.slice(start + value.length, index)),
    );
    return [...before, ...wordsIn(text, from, endOfReach(text, from))]
      .filter((word) => isSuspect(text, word, word.start - end, groups))
      .map(({ value, start }) => ({
        kind: groups.password || groups.login ? 'password' : 'token',
        start,
        end: start + value.length,
      }));
  });
}
