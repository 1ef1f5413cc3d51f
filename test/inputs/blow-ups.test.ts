// Inputs on which a pattern that backtracks, or a loop within a loop, takes far more than linear time. None is timed:
// the cap only ends a run that has blown up.
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { waitInMessage } from '../../src/agents/reading/reset-time.ts';
import { parsePage } from '../../src/drift/pages/page.ts';
import { agrees } from '../../src/drift/versions.ts';
import { checkKey } from '../../src/handoff/extract/commands.ts';
import { escapeHtml, parseFrontMatter, unescapeHtml } from '../../src/markdown/index.ts';
import { maskForSharing, redact } from '../../src/secrets/index.ts';
import { parseEntry } from '../../src/tasks/format.ts';
import { nextStepsIn } from '../../src/wording/index.ts';
import { expandBraces } from '../../src/workspace/sync/rules/globs.ts';
import { sandbox } from '../support/sandbox.ts';

const finished = (work) => runInNewContext('work()', { work }, { timeout: 100_000 });

const pumped = (unit, chars = 1_000_000) => unit.repeat(Math.ceil(chars / unit.length));

const claimsIn = (text) => parsePage({ path: 'AGENTS.md', kind: 'instructions' }, text).claims;

test.each(['key=', 'token=', 'TOKEN=$', 'secret="', 'aghp_', '-eyJ', '://a:', 'PASSWORD=(a'])(
  'a secret is found after %s over and over',
  (unit) => {
    const redacted = finished(() =>
      redact(`${pumped(unit, unit === 'aghp_' ? 3_000_000 : 300_000)}\nDB_PASSWORD=hunter2`),
    );
    expect(redacted.slice(-30)).toBe('\nDB_PASSWORD=[redacted secret]');
  },
);

test.each(['a', 'Abc', 'password ', '/user:', '1 ', 'a:'])('a password is masked after %j over and over', (unit) => {
  const project = { root: '/srv/shop', host: { home: '/home/ana' } };
  const { text } = finished(() => maskForSharing(project, `${pumped(unit, 100_000)}X\nLog in with Summer2026!`));
  expect(text.slice(-32)).toBe('\nLog in with [redacted password]');
});

test('a row of words that end in -ly does not deny a claim', () => {
  const [claim] = finished(() => claimsIn(`No${' _aly'.repeat(38)} x \`src/a.ts\``).paths.map(({ stance }) => stance));
  expect(claim).toBe('tentative');
});

test('a row of flags is no test run', () => {
  expect(finished(() => checkKey(`docker compose run${' -e -y'.repeat(60)}\t`))).toBeUndefined();
});

test('a long block of code is read to its end', () => {
  const { scripts } = finished(() =>
    claimsIn(`\`\`\`sh\n${pumped('cd aaaaaaaaaaaaaaaaaaaa\n', 400_000)}npm run x\n\`\`\``),
  );
  expect(scripts.map(({ text, folders }) => [text, folders[0].length < 1000])).toEqual([['x', true]]);
  const { names } = finished(() =>
    claimsIn(`\`\`\`js\n${pumped(`${' '.repeat(20)}\n`, 3_000_000)}applyCode()\n\`\`\``),
  );
  expect(names.map(({ text }) => text)).toEqual(['applyCode']);
});

test('a task keeps any number of headings of its own', () => {
  const { nextSteps } = finished(() => parseEntry(`# A\n${pumped('## B\nc\n', 2_000_000)}## Next steps\n- Ship`, true));
  expect(nextSteps).toEqual(['Ship']);
});

test('a page with a vast tree and many lost headings is checked', () => {
  const numbered = (line) => Array.from({ length: 10_000 }, (_, index) => line(index)).join('\n');
  const page = `\`\`\`\n${numbered((index) => `src/g${index}/`)}\n\`\`\`\n${numbered((index) => `# h${index}\n[a](#h-${index})`)}`;
  const workspace = sandbox({ files: { 'AGENTS.md': `${page}\n\n[Gone](gone.md)\n` } });
  const { issues } = workspace.json(['check'], { timeout: 100_000 });
  expect(issues.map(({ code }) => code).sort()).toEqual(['BROKEN_LINK', 'OVER_LOAD_BUDGET']);
});

test('front matter is found after any white space, and read with any number of keys', () => {
  expect(finished(() => parseFrontMatter(`---${pumped(' ')}!`)).bodyLine).toBe(1);
  expect(finished(() => parseFrontMatter(`${pumped('\n')}---!`)).bodyLine).toBe(1);
  expect(finished(() => parseFrontMatter(`---\nA: b${pumped('\n', 250_000)}---\n`)).data).toEqual({ a: 'b' });
  const keys = Array.from({ length: 20_000 }, (_, index) => `K${index}: v\n`).join('');
  expect(finished(() => parseFrontMatter(`---\n${keys}k0: w\n---\n`)).problem).toMatchObject({ line: 20_002 });
});

test.each([
  ['backticks', () => unescapeHtml(escapeHtml(`${pumped('`')}<a`)).slice(-3), '`<a'],
  ['digits', () => waitInMessage(`retry in 2s ${pumped('1')}`), 2000],
  ['spaces', () => agrees({ name: 'react', version: '18' }, `${pumped(' ')}x`), true],
  ['commas', () => expandBraces(`{${pumped(',')}`).length, 1],
  ['letters', () => nextStepsIn(`I have not ${pumped('a')}`, true), []],
])('a long run of %s is read once', (_, work, expected) => {
  expect(finished(work)).toEqual(expected);
});
