import { type Detector, detector, type Secret } from './detector.ts';
import { choppiness, isHash, looksLikePassword } from './shapes.ts';

const KEYWORD = /passw|passphrase|\bpwd?\b|secret|token|\bkey\b|credential|\blog ?in\b|identified by|密码| -[pPa] /gi;
const WORD = /[^\s"'`,;=\u3000-\u9fff]+/g;

function findNearKeywords(text: string): Secret[] {
  return [...text.matchAll(KEYWORD)].flatMap(({ 0: keyword, index }) => {
    const from = index + keyword.length;
    const window = /^.{0,80}\S{0,200}(?:\s+value: \S+)?/.exec(text.slice(from, from + 400))?.[0] ?? '';
    return [...window.matchAll(WORD)]
      .map((word) => ({ value: word[0].replace(/[.)]+$/, ''), start: from + word.index }))
      .filter(({ value }) => looksLikePassword(value) && !isHash(value))
      .map(({ value, start }) => ({ kind: 'password', start, end: start + value.length }));
  });
}

/** What may be a credential. These are for text that is about to be shared, where a false alarm costs a glance. */
export const SUSPECT_DETECTORS: Detector[] = [
  findNearKeywords,
  detector(
    'token',
    /[\w+-]{14,}=*/g,
    (value) => /[a-z]/.test(value) && /[A-Z]/.test(value) && choppiness(value) >= 0.3,
  ),
];
