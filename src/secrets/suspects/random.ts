import type { Secret } from '../detector.ts';
import { choppiness, isHash, isLocation, looksGenerated, looksLikePassword } from '../shapes.ts';

const RUN = /[\w+/~-]{16,}={0,2}/g;
const WORD = /(?<![^\s"'`(=:,\u3000-\u9fff])[A-Za-z][\w!@#$%^&*+-]{7,39}(?![^\s"'`),;.\u3000-\u9fff]|\.\w)/g;
/** The ids of agents' calls and messages, ULIDs, and the checksums in lock files. */
export const KNOWN_ID =
  /^(?:(?:toolu|srvtoolu|call|msg|req|resp|ses|prt|chatcmpl|sha\d+)[_-]|01[\dA-HJKMNP-TV-Z]{24}$)/;
const NAME_OF_HASH =
  /(?:commit|sha-?\d*|md5|hash|checksum|digest|etag|trace|integrity|h1|base64|(?:cache|idempotency)\W?_?key)\W{0,4}$/i;
const NAME_OF_ID = /(?:(?:^|[\W_])(?:id|ID)|[a-z]I[dD])\W{0,4}$/;
/** SHA-256 is as long as what `openssl rand -hex 32` makes, so only a word or a file beside it tells a checksum. */
const COMMIT_CHARS = 40;
const FILE_AFTER_CHECKSUM = /^ [ *]\S/;

/** True when the word before a value says that it is an id or a hash, and so no secret. */
export function followsNameOfHash(text: string, start: number): boolean {
  const before = text.slice(Math.max(0, start - 24), start);
  return NAME_OF_HASH.test(before) || NAME_OF_ID.test(before);
}

function isRandomPiece(piece: string): boolean {
  if (isHash(piece))
    return piece.length >= 32 && piece.length !== COMMIT_CHARS && /\d/.test(piece) && /[a-f]/i.test(piece);
  if (piece.length < 16 || KNOWN_ID.test(piece)) return false;
  // No language has so few vowels.
  if (/^[a-z]{20,}$/.test(piece)) return (piece.match(/[aeiouy]/g)?.length ?? 0) < piece.length * 0.27;
  const hasBothCases = /[a-z]/.test(piece) && /[A-Z]/.test(piece);
  return choppiness(piece) >= (hasBothCases ? 0.26 : 0.2) && (hasBothCases || !/^[\da-f]+$/i.test(piece));
}

/** A token may have dashes and slashes of its own. Among names, as in a path, only the random pieces are masked. */
function randomPartsOf(run: string, start: number): Secret[] {
  const pieces = [...run.matchAll(/[A-Za-z\d]+/g)];
  const isWord = (piece: string): boolean =>
    isHash(piece) || /^(?:[A-Z]{3,}|[A-Z]?[a-z]{3,}(?:[A-Z][a-z]{3,})*)\d?$|^\d+$/.test(piece);
  const noisy = pieces.filter(([piece]) => !isWord(piece) || isRandomPiece(piece));
  const joined = noisy.map(([piece]) => piece).join('');
  const isToken =
    pieces.some(([piece]) => isRandomPiece(piece)) ||
    (joined.length >= 20 &&
      /[a-z]/.test(joined) &&
      /[A-Z]/.test(joined) &&
      choppiness(joined) >= 0.35 &&
      joined.length > run.length * 0.7);
  const [first, last] = [noisy[0], noisy.at(-1)];
  if (!isToken || !first || !last) return [];
  if (!run.includes('/')) return [{ kind: 'token', start, end: start + run.length }];
  const end = last === pieces.at(-1) ? run.length : last.index + last[0].length;
  return [{ kind: 'token', start: start + first.index, end: start + end }];
}

/** High-entropy tokens, wherever they stand. Commits, checksums, UUIDs and the names of files stay. */
export function findRandomTokens(text: string): Secret[] {
  return [...text.matchAll(RUN)].flatMap(({ 0: run, index }) => {
    const before = text.slice(Math.max(0, index - 200), index);
    const after = text.slice(index + run.length, index + run.length + 8);
    const isInUrl = /:\/\/\S*$/.test(before + run.slice(0, 2));
    const isFile =
      isLocation(run) ||
      (/^\w{0,8}\/?[\da-f]+\/?$/.test(run) && run.includes('/')) ||
      /^\.[a-z]{1,5}\b/.test(after) ||
      (isHash(run) && FILE_AFTER_CHECKSUM.test(after)) ||
      /(?:^|\s)\.{1,2}$/.test(before);
    if (KNOWN_ID.test(run) || followsNameOfHash(text, index) || (isFile && !isInUrl)) return [];
    return randomPartsOf(run, index);
  });
}

/** Words that only a password looks like: digits in place of letters, a word with a number and a sign, or a jumble. */
export function findPasswordLikeWords(text: string): Secret[] {
  return [...text.matchAll(WORD)].flatMap(({ 0: word, index }) => {
    if (!/[a-z].*[a-z]/.test(word) || !looksGenerated(word) || KNOWN_ID.test(word) || !looksLikePassword(word))
      return [];
    const hasSign = (/[!$%^&*]|[@#]\D/.test(word) && /[a-z]{2}/.test(word)) || /^[A-Z][a-z]+[@#]\d{4,}$/.test(word);
    const isLeet = /[A-Z]/.test(word) && /[A-Za-z][013457]{1,2}[a-z](?:[a-z]|\d)/.test(word);
    const isShortToken = word.length >= 10 && /[A-Z]/.test(word) && choppiness(word) >= 0.4;
    return hasSign || isLeet || (isShortToken && !followsNameOfHash(text, index))
      ? { kind: 'password', start: index, end: index + word.length }
      : [];
  });
}
