// Any text at all, made of the pieces that our parsers look for.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGENTS } from '../../src/agents/index.ts';
import { findSpans, stripComments } from '../../src/code/lexer/index.ts';
import { parsePage } from '../../src/drift/pages/page.ts';
import { checkKey, mayWriteFiles, onlyInspects } from '../../src/handoff/extract/commands.ts';
import { parseDate, parseFrontMatter, updateFrontMatter } from '../../src/markdown/index.ts';
import { findSecrets, redact } from '../../src/secrets/index.ts';
import { UserError } from '../../src/util/index.ts';
import { findLasting } from '../../src/wording/index.ts';
import { parseRule, renderRule } from '../../src/workspace/sync/rules/format.ts';

const RUNS = Number(process.env.FUZZ_RUNS ?? 25) * 12;

const MARKS = [...' \n\n\t\\"\'`()[]{}<>|;,.:=#*-/$@!&%', '\u00a0', '\u2028', '\0', '\ud800', 'é', '中', 'a', '7'];

const textOf = (words, marks = MARKS) =>
  fc
    .array(fc.oneof({ arbitrary: fc.constantFrom(...words), weight: 2 }, fc.constantFrom(...marks)), {
      maxLength: 40,
      size: 'max',
    })
    .map((pieces) => pieces.join(''));

const holds = (seed, ...rest) => fc.assert(fc.property(...rest), { seed, numRuns: RUNS });

const SHELL = [
  'npm run build',
  'cd web',
  ' && ',
  'make ',
  '-C ',
  '--filter=',
  'constructor ',
  'cat src/a.ts',
  ' <<EOF',
];
const YAML = ['\ntype: ', '\nTags: ', '\nedges:', '\n  - ', 'target: ', '\n    Why: ', 'note', 'a, b', '__proto__: '];

test('a claim stands where it says', () => {
  const pieces = [
    ...['`src/a.ts`', '`applyCode()`', '[a](docs/b.md#c)', '](%', 'src/b.ts', '**React** 18', '@docs/a.md', '├── a/'],
    ...['\n\n', '\n- ', '\n  - ', '\n> ', '\n1. ', '\n## Stack\n', '\n```sh\n', '\n```\n', '\n|-|-|\n', '<!--', '-->'],
    ...SHELL,
  ];
  let count = 0;
  holds(41, textOf(pieces), (text) => {
    const { passages, ...claims } = parsePage({ path: 'AGENTS.md', kind: 'instructions' }, text).claims;
    for (const claim of Object.values(claims).flat()) {
      count++;
      expect(text.slice(claim.offset, claim.offset + claim.text.length)).toBe(claim.text);
      expect(['asserted', 'tentative', 'denied', 'absent']).toContain(claim.stance);
    }
  });
  expect(count).toBeGreaterThan(RUNS / 4);
});

test('any command line is judged', () => {
  holds(
    42,
    textOf([...SHELL, 'npm test', 'A=b ', 'sudo ', 'docker compose run ', '-e ', ' 2>&1', 'sed -i ']),
    (line) => {
      expect(checkKey(line) ?? '').toBeTypeOf('string');
      expect([onlyInspects(line), mayWriteFiles(line)]).toEqual([expect.any(Boolean), expect.any(Boolean)]);
    },
  );
});

test('front matter is read or its damage is placed, and an update keeps the rest', () => {
  holds(43, textOf(YAML), (yaml) => {
    const text = `---\nby: ana${yaml}\n---\nBody\n`;
    const { data, body, problem } = parseFrontMatter(text);
    if (problem) {
      expect(data).toEqual({});
      expect(problem.line).toBeLessThanOrEqual(text.split('\n').length);
      return;
    }
    const updated = parseFrontMatter(updateFrontMatter(text, { title: 'New' }));
    expect([updated.problem, updated.body, updated.data.title]).toEqual([undefined, body, 'New']);
    expect(Object.keys(updated.data)).toEqual([...Object.keys(data), 'title']);
  });
});

test('a date is valid or none, and a moment reads back from how JavaScript writes it', () => {
  holds(45, textOf(['2026', '03', '31', '99', 'T', 'Z', 'march', 'pm', '+'], [...'-/.: ']), (text) => {
    expect(parseDate(text)?.getTime() ?? 0).not.toBeNaN();
  });
  holds(46, fc.integer({ min: 0, max: 2 ** 31 - 1 }), (seconds) => {
    const date = new Date(seconds * 1000);
    for (const text of [date.toISOString(), date.toUTCString(), date.toString()]) expect(parseDate(text)).toEqual(date);
  });
});

test('a rule of any agent is read or refused, and keeps its text when it is written', async () => {
  const layouts = await Promise.all(AGENTS.map((agent) => agent.layout()));
  const formats = layouts.flatMap(({ rules }) => rules?.folders ?? []);
  const fields = ['\nglobs: ', '\npaths:\n  - ', '\napplyTo: ', '\nalwaysApply: true', '\ndescription: ', '*.{ts,tsx}'];
  holds(47, textOf(fields), fc.constantFrom(...formats), (yaml, format) => {
    try {
      const rule = parseRule('a.md', `---\nname: a${yaml}\n---\nUse tabs.\n`, format);
      expect(renderRule(rule, format)).toContain('Use tabs.');
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  });
});

test('secrets lie in order within the text, and a second redaction finds none that the first left whole', () => {
  const pieces = ['DB_PASSWORD=', '\nAPI_KEY=', 'token: ', 'Zq8xK2mP9vLw4Rt7Yb3N', 'Bearer ', '://a:', '\\n', 'ghp_'];
  holds(48, textOf(pieces), (text) => {
    const edges = [0, ...findSecrets(text).flatMap(({ start, end }) => [start, end]), text.length];
    expect(edges).toEqual(edges.toSorted((a, b) => a - b));
    const once = redact(text);
    expect(redact(once)).toBe(once);
  });
});

test("a statement is made of its message's words", () => {
  const pieces = [
    'Never use ',
    'We decided to use ',
    'the cache ',
    'because ',
    'It turns out that ',
    '. ',
    '\n- ',
    '```',
  ];
  holds(49, textOf(pieces), fc.constantFrom('user', 'assistant'), (message, speaker) => {
    for (const { text } of findLasting(message, speaker))
      for (const word of text.replace(/^Decision: /, '').match(/[a-z]{4,}/gi) ?? [])
        expect(message.toLowerCase()).toContain(word.toLowerCase());
  });
});

test('the lexer marks spans in order, and blanking keeps every line where it was', () => {
  const extensions =
    `js css scss html php rb sh astro xml md json c cs java kt groovy swift go rs zig py pl ex jl ps1 bat
    vb f90 lua sql hs ml lisp erl tf nix graphql toml yaml ini`.split(/\s+/);
  const pieces = [
    ...['/*', '*/', '//', '"', '`', '${', '$(', '}', '"""', '<<A\n', '\nA\n', 'r#"', '"#', 'R"(', ')"', '[[', ']]'],
    ...['<script>', '</script>', '<?php ', '?>', '<!--', '-->', '= /', ': |\n', '\n  ', '\r\n', '(*', '{-', '---\n'],
  ];
  holds(50, textOf(pieces), (text) => {
    for (const extension of extensions) {
      const spans = findSpans(`a.${extension}`, text);
      const edges = [0, ...spans.flatMap(({ start, end }) => [start, end]), text.length];
      const isOrdered = edges.every((edge, index) => edge >= (edges[index - 1] ?? 0));
      const shape = (code) => code.replace(/[^\r\n]/g, ' ');
      if (!isOrdered || shape(stripComments(`a.${extension}`, text)) !== shape(text)) expect.fail(extension);
    }
  });
});
