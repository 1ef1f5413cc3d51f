import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asInstruction, findLasting, stanceAt } from '../../src/wording/index.ts';
import { anyOf } from '../../src/wording/rules.ts';
import { CHECKOUT } from '../support/workspace.mjs';
import { scoreCapture } from './held-out.mjs';

const ROOM = join(CHECKOUT, 'src/wording');

/** Every pattern in or under an exported value, with its dotted name. */
function rulesIn(name, value) {
  if (value instanceof RegExp) return [[name, { test: (text) => text.search(value) >= 0 }]];
  if (value?.rules) return Object.entries(value.rules).map(([key, source]) => [`${name}.${key}`, anyOf(source)]);
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, inner]) => rulesIn(`${name}.${key}`, inner));
}

const rules = new Map();
for (const file of readdirSync(ROOM).filter((name) => name !== 'index.ts'))
  for (const [name, rule] of rulesIn(file.replace('.ts', ''), await import(join(ROOM, file)))) rules.set(name, rule);

const samples = readFileSync(join(CHECKOUT, 'test/wording/samples.txt'), 'utf8')
  .split(/^\[(?=[a-z-]+\]$)/m)
  .slice(1)
  .flatMap((section) => {
    const [file, ...lines] = section.trim().split(/\r?\n/);
    return lines.map((line) => `${file.slice(0, -1)}.${line}`.split(/ {2}(?=[+-] )/));
  });

test('every rule has samples, and every sample has a rule', () => {
  expect(samples.map(([name]) => name).sort()).toEqual([...rules.keys()].sort());
  for (const file of readdirSync(ROOM))
    expect(readFileSync(join(ROOM, file), 'utf8')).not.toMatch(/^const \w+ = (?:defineRules|anyOf)\(/m);
});

test.each(samples)('%s', (name, ...marked) => {
  expect(new Set(marked.map(([sign]) => sign))).toEqual(new Set(['+', '-']));
  // The words before a name end with a space.
  const end = /_BEFORE|REFUSED/.test(name) ? ' ' : '';
  const texts = marked.map((sample) => sample.slice(2));
  expect(texts.map((text) => `${rules.get(name).test(text + end) ? '+' : '-'} ${text}`)).toEqual(marked);
});

test.each(samples.filter(([name]) => name.includes('.BINDS.')))(
  '%s decides how long its samples bind',
  (name, ...marked) => {
    for (const sample of marked.filter(([sign]) => sign === '+'))
      expect(asInstruction({ text: sample.slice(2) })?.binds, sample).toBe(name.split('.')[2]);
  },
);

test('the cue that spares GONE_AFTER lets each of its samples through', () => {
  const passing = samples.filter(([name]) => name.includes('.GONE_AFTER.')).flatMap(([, ...marked]) => marked);
  const texts = passing.filter(([sign]) => sign === '+').map((sample) => sample.slice(2));
  expect(texts.filter((text) => rules.get('stance.MAY_BE_GONE.cue').test(text))).toEqual(texts);
});

function stanceOfName(sentence) {
  const start = sentence.indexOf('`x`');
  const prose = sentence.replace(/`[^`]*`/g, (span) => '`'.repeat(span.length));
  return stanceAt(prose, start, start + 3);
}

test.each([
  'The job in `x` purges deleted users.',
  '`x` purges rows that were deleted.',
  '`x` ensures sessions are removed at logout.',
  '`x` lists accounts that are no longer active.',
  '`x` replaces tokens in a page.',
  '`x` handles legacy invoices.',
  '`x` reports moved and renamed files.',
  '`x` retries dropped connections.',
  '`x` shows previously seen orders.',
  'In `x`, expired carts are deleted nightly.',
  'Deleted users are purged in `x`.',
  'The job that purges deleted users lives in `x`.',
  'When an order is removed, `x` sends a refund.',
  'Old rows are purged in `x`.',
  'Remove stale rows via `x`.',
  'The build fails without `x`.',
  'The parser was removed. `x` does its job.',
  '`y` was replaced by `x`.',
  'Replace it with `x`.',
])('an ordinary word does not excuse the name in %j', (sentence) => {
  expect(stanceOfName(sentence)).toBe('asserted');
});

test.each([
  '`x` was deleted.',
  '`x` and `y` have been removed.',
  'The `x` helper script is gone.',
  'The old parser in `x` was replaced by `y`.',
  '`x` (the first parser) is obsolete.',
  '`x` is not used any more.',
  '`x` moved to `y`.',
  'Some call `x` which does not exist.',
  'We removed `y`, `z` and `x`.',
  'It was moved from `x` to `y`.',
  'The code used to live in `x`.',
  '| `x` | Removed in 2.0 |',
])('%j says that the name is gone', (sentence) => {
  expect(stanceOfName(sentence)).toBe('absent');
});

test('capture keeps its scores on messages that the rules were not tuned on', () => {
  const { right, captured, wanted } = scoreCapture(findLasting);
  expect(right / captured).toBeGreaterThanOrEqual(0.92);
  expect(right / wanted).toBeGreaterThanOrEqual(0.72);
});
