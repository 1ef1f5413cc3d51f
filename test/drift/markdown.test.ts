import { expect, test } from 'vitest';
import { fragmentsIn, parsePage } from '../../src/drift/pages/page.ts';
import { parseBlocks } from '../../src/markdown/index.ts';
import { sandbox } from '../support/sandbox.ts';

const spansIn = (text) =>
  parseBlocks(text).blocks.flatMap(({ spans }) => spans.map(({ start, end }) => text.slice(start, end)));

test.each([
  ['a fence left open in a quote', '> ```sh\n> `in`\n\n`a`', ['a']],
  ['a fence left open in a list item', '- ```sh\n  `in`\n- `a`\n\n`b`', ['a', 'b']],
  ['a fence shown in a fence', '```py\n    ```\n    `in`\n    ```\n```\n`a`', ['a']],
  ['code spans', 'A `` b ` c `` and \\`not, `d\ne`', ['b ` c', 'd\ne']],
  [
    'links',
    '[`a`](<y z.md> "t") [![i](i.png)](b.md) \\[no](no.md)\n\n[r]: r.md',
    ['a', 'y z.md', 'i.png', 'b.md', 'r.md'],
  ],
  ['a table', '| `h` | b |\n| --- | --- |\n| `t` | [l](l.md) |', ['h', 't', 'l.md']],
  ['tags', '<example>\n`a`\n```\n\n`in`\n```\n</example>\n<img src="i.png"> `b`', ['a', 'i.png', 'b']],
  ['a footnote', '[^1]: `a`', ['a']],
  ['comments', '<!--\n`in`\n\n```\n--> `a`\n\n`b` <!-- `in` --> `<!--` `c` -->', ['a', 'b', '<!--', 'c']],
  ['a comment that outlasts its list item', '- <!-- x\n\n`in`\n\n-->\n\n`a`', ['a']],
  ['a comment that never ends', '<!-- x\n\n`a`', ['a']],
  ['a byte order mark', '\ufeff# `a`', ['a']],
])('code spans and links are found around %s', (_, text, expected) => {
  expect(spansIn(text)).toEqual(expected);
});

test('a block knows the list item or the header that it stands under', () => {
  const text = '- <!-- c --> a\n  - b\n\n  ```SH\n  c\n  ```\n\n| d |\n| - |\n| e |';
  expect(
    parseBlocks(text).blocks.map((one) => [
      text.slice(one.start, one.end).trim(),
      one.parent,
      one.opensItem,
      one.language,
    ]),
  ).toEqual([
    ['a', undefined, true, undefined],
    ['b', 0, true, undefined],
    ['c', 0, false, 'sh'],
    ['| d |', undefined, false, undefined],
    ['| e |', 3, false, undefined],
  ]);
});

test('24 levels of lists are parsed, and the line of the 25th is named', () => {
  const lines = Array.from({ length: 25 }, (_, depth) => `${'  '.repeat(depth)}- a\n`);
  const problemIn = (text) => parsePage({ path: 'AGENTS.md', kind: 'instructions' }, text).unreadable;
  const allowed = lines.slice(0, 24).join('');
  expect(problemIn(allowed)).toBeUndefined();
  expect(problemIn(lines.join(''))).toEqual({ offset: allowed.length, message: expect.stringMatching(/too deeply/) });
});

test('fragments are made as GitHub makes them', () => {
  const page = '# Set-up & `run_all`\n## Größe\nGröße\n---\n## [Link](x.md) _now_ ##\n<a id="Own"></a>\n```\n# no\n```';
  expect([...fragmentsIn(page, parseBlocks)]).toEqual(['set-up--run_all', 'größe', 'größe-1', 'link-now', 'own']);
});

test('a page is parsed once for each text, and a damaged cache changes no answer', () => {
  const cache = '.git/mixai/cache/pages-1.jsonl';
  const page = '# Tests\n\n> ```sh\n> ls\n\nSee [the guide](docs/gone.md).\n';
  const workspace = sandbox({ files: { 'AGENTS.md': page, '.mixai/notes/a.md': '# A\n' } });
  const linesAfter = (files) => {
    workspace.write(files);
    return workspace.json(['check']).issues.map(({ line }) => line);
  };
  expect(linesAfter({})).toEqual([6]);
  const first = workspace.read(cache);
  expect(linesAfter({ 'a.ts': '1;\n' })).toEqual([6]);
  expect(workspace.read(cache)).toBe(first);
  expect(linesAfter({ 'AGENTS.md': `\n${page}` })).toEqual([7]);
  expect(linesAfter({ 'AGENTS.md': page, [cache]: first.replace('"blocks"', '"clocks"') })).toEqual([6]);
  expect(linesAfter({ 'b.ts': '1;\n', [cache]: first.replace('"link"', '"lint"') })).toEqual([6]);
});
