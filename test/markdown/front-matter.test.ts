import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  parseDate,
  parseFrontMatter,
  quoteBlock,
  splitSections,
  stringifyFrontMatter,
  unquoteBlock,
  updateFrontMatter,
} from '../../src/markdown/index.ts';

test.each(['js', 'javascript', ' js', 'JS', 'json', 'coffee'])('front matter marked "%s" is not run', (language) => {
  const { data, problem } = parseFrontMatter(`---${language}\n{ ran: (globalThis.ran = true) }\n---\nBody`);
  expect([data, globalThis.ran]).toEqual([{}, undefined]);
  expect(problem.message).toMatch(/only YAML/);
});

test('a body that looks like front matter is neither run nor swallowed when written', () => {
  const body = '---js\n{ ran: (globalThis.ran = true) }\n---\nBody\n';
  for (const data of [{}, { type: 'note' }])
    expect(parseFrontMatter(stringifyFrontMatter(data, body))).toMatchObject({ data, body });
  expect(globalThis.ran).toBeUndefined();
});

test.each([
  ['---\ntype: note\na: &a [x]\nb: [*a, *a]\n---\n', 4],
  ['---\ntype: note\ntype: risk\n---\n', 3],
  ['---\ntype: note\nType: risk\n---\n', 3],
  ['---\ntype: note\nno colon\nby: ana\n---\n', 3],
  ['---\ntype: note\n----x\nby: ana\n---\n', 3],
  ['\n---\ntype: note\nBody with no closing fence', 2],
  ['---\ntype: note\n----x\nBody', 1],
])('damage in %j is named with its line', (text, line) => {
  expect(parseFrontMatter(text)).toMatchObject({ data: {}, problem: { line } });
});

test.each([
  '---\ntype: note\n---\nBody\n',
  '\uFEFF---\r\ntype: note\r\n---\r\nBody\r\n',
  '\n\n--- \nType: note\n---  \nBody\n',
])('%j reads like a clean file', (text) => {
  const { data, body, problem } = parseFrontMatter(text);
  expect([data, body, problem]).toEqual([{ type: 'note' }, 'Body\n', undefined]);
});

test('values stay as written, and a page may open with a rule', () => {
  expect(parseFrontMatter('---\ncommit: 1234e56\nat: 12:30\ndate: 2026-01-02\n---\n').data).toEqual({
    commit: '1234e56',
    at: '12:30',
    date: '2026-01-02',
  });
  const page = '---\nJust some words.\n---\nMore';
  expect(parseFrontMatter(page)).toEqual({ data: {}, body: page, bodyLine: 1 });
});

test('an update keeps other keys, comments and line endings', () => {
  const updated = updateFrontMatter('---\r\n# why\r\nTitle: Old\r\ncommit: 0123456\r\ntags: [a]\r\n---\r\nBody\r\n', {
    title: 'New',
    tags: [],
  });
  expect(updated).toMatch(/^---\r\n# why\r\nTitle: New\r\ncommit: .+\r\n---\r\nBody\r\n$/);
  expect(parseFrontMatter(updated).data).toEqual({ title: 'New', commit: '0123456' });
});

const awkwardText = fc
  .array(
    fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom('---', '## Decisions', '```', '````js', '<!--', '> ', '- x', ': ', '#'),
    ),
    { minLength: 1 },
  )
  .map((lines) => lines.join('\n').trim())
  .filter(Boolean);

test('any value and body survive writing and reading', () => {
  fc.assert(
    fc.property(awkwardText, awkwardText, (title, body) => {
      expect(parseFrontMatter(stringifyFrontMatter({ title }, `${body}\n`))).toMatchObject({
        data: { title },
        body: `${body}\n`,
      });
    }),
    { seed: 11, numRuns: 300 },
  );
});

test('quoted text stays inside its section, and reads back whole', () => {
  fc.assert(
    fc.property(awkwardText, (text) => {
      const sections = splitSections(`## One\n\n${quoteBlock(text)}\n\n## Two\n\nEnd`);
      expect(sections.map(({ heading }) => heading)).toEqual(['One', 'Two']);
      expect(unquoteBlock(sections[0].text)).toBe(text);
    }),
    { seed: 12, numRuns: 300 },
  );
});

test('dates are read in the usual spellings, and an ambiguous one is not guessed', () => {
  for (const text of [
    '2026-03-01',
    '2026/3/1',
    '2026-03-01 00:00',
    '2026-03-01T01:00:00+01:00',
    '1 March 2026',
    'Mar 1st, 2026',
  ]) {
    expect(parseDate(text)?.toISOString(), text).toBe('2026-03-01T00:00:00.000Z');
  }
  for (const text of ['01/03/2026', '[YYYY-MM-DD]', '2026-13-01']) expect(parseDate(text)).toBeUndefined();
});

test('a key in camel case is lowered', () => {
  for (const value of ['true', "'true'"])
    expect(parseFrontMatter(`---\nalwaysApply: ${value}\n---\n`).data).toEqual({ alwaysapply: 'true' });
});

test('only keys are lowered, a missing value is empty, and a control character costs only itself', () => {
  const yaml = 'Tags:\nEdges:\n  - { Target: A.md, why: }\nTitle: "Use: This"\nby: A\x1bB\nn: 0123\nok: true';
  expect(parseFrontMatter(`---\n${yaml}\n---\n`).data).toEqual({
    tags: '',
    edges: [{ target: 'A.md', why: '' }],
    title: 'Use: This',
    by: 'A\ufffdB',
    n: '0123',
    ok: 'true',
  });
});

test('front matter that is read only by leniency is not edited', () => {
  const text = '---\ntags: [a,\nb]\n---\n';
  expect(parseFrontMatter(text).data).toEqual({ tags: ['a', 'b'] });
  expect(() => updateFrontMatter(text, { title: 'New' })).toThrow(/not valid YAML, so it was not changed/);
});
