import fc from 'fast-check';
import { remark } from 'remark';
import { expect, test } from 'vitest';
import { markFencedLines, splitSections } from '../../src/markdown/index.ts';

const line = fc
  .tuple(
    fc.array(fc.constantFrom('> ', '>', '- ', '1. ', '  ', '   ', '-\t'), { maxLength: 2 }),
    fc.constantFrom('```', '```sh', '````', '~~~', '``` a `b`', 'text', 'text', '# Title', '* * *', ''),
  )
  .map(([marks, rest]) => (rest ? marks.join('') + rest : ''));

function codeNodes(node) {
  return node.type === 'code' ? [node] : (node.children ?? []).flatMap(codeNodes);
}

test('the scanner marks the lines that remark takes for fenced code', () => {
  let compared = 0;
  const property = fc.property(fc.array(line, { minLength: 2, maxLength: 7 }), (lines) => {
    const text = lines.join('\n');
    const blocks = codeNodes(remark().parse(`${text}\n`)).map(({ position }) => position);
    // The scanner takes a fence that is indented too far for one, where remark sees indented code or a paragraph.
    fc.pre(!/(?: {4}|\t +)[>\d. \t-]*[`~]/.test(text));
    const fences = blocks.filter(({ start }) => /^[`~]{3}/.test(text.slice(start.offset)));
    const isFenced = (offset) => fences.some(({ start, end }) => start.offset <= offset && offset < end.offset);
    let lineEnd = -1;
    for (const { line, fenced } of markFencedLines(text)) {
      lineEnd += line.length + 1;
      if (line) expect(fenced, line).toBe(isFenced(lineEnd - 1));
    }
    if (fences.length > 0) compared++;
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 25) * 20 });
  expect(compared).toBeGreaterThan(200);
});

test.each([
  '- ```sh\n  # no\n  ```',
  '- a\n  ```sh\n  # no',
  '> ```\n> # no',
  '    ```\n    # no',
  '```\r\n# no\r\n```\r',
])('%j hides no later section', (block) => {
  expect(splitSections(`# One\n${block}\n# Two`).map(({ heading }) => heading)).toEqual(['One', 'Two']);
});
