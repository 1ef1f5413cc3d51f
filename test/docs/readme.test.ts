import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import packageJson from '../../package.json' with { type: 'json' };
import { claudeTranscript, replyRow, starts, userRow, withAgents } from '../run/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { CHECKOUT, CLI } from '../support/workspace.mjs';

const readme = readFileSync(join(CHECKOUT, 'README.md'), 'utf8');
const blocks = (language) =>
  [...readme.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'))].map(([, text]) => text);

/** Without what differs from run to run: dates, times, ids' ends and commits. */
const timeless = (text) =>
  text
    .replace(/\d{4}-\d\d-\d\d([\w-]+)-\w{4}\b/g, 'DAY$1')
    .replace(/until .*/, 'until TIME')
    .replace(/in [\da-f]{7}, \d+ \w+/g, 'in COMMIT')
    .replace(/about \d+ tokens/, 'about N tokens');

test("the README's output is the demo's, which is what `npm start` runs", () => {
  expect(packageJson.scripts.start).toBe('node dist/bin/mixai.js demo');
  const printed = timeless(sandbox({ git: false }).mixai(['demo']).stdout)
    .split('\n')
    .map((line) => line.trim());
  const shown = timeless(blocks('text')[0])
    .split('\n')
    .map((line) => line.trim());
  expect(shown.length).toBeGreaterThan(10);
  expect(shown.filter((line) => line !== '…' && !printed.includes(line))).toEqual([]);
});

test("the README's commands run, in their order, in a project of one's own", () => {
  const workspace = withAgents();
  workspace.addProgram('mixai', `process.argv[1] = ${JSON.stringify(CLI)}; require(process.argv[1]);`);
  workspace.git('switch', '--quiet', '--create', 'discounts');
  workspace.write(
    claudeTranscript(workspace, 'one', [userRow('Add discount codes. We always use integer cents.'), replyRow('a')]),
  );
  workspace.write({ 'src/cart.js': '// A line\n'.repeat(50) });
  const lines = blocks('sh').flatMap((block) => block.match(/^mixai .*/gm) ?? []);
  const outputs = lines.map((line) => {
    // In a terminal, these ask first.
    const { status, stdout, stderr } = workspace.run('/bin/sh', [
      '-c',
      line.replace(/^mixai (?:setup|share)/, '$& --yes').replace(/^mixai view/, '$& --no-open'),
    ]);
    // The relay needs a terminal, which it has in the tests of the real agents.
    if (line.startsWith('mixai relay')) expect(stderr).toContain('mixai run');
    else expect(status, `${line}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  });
  expect(outputs[lines.findIndex((line) => line.startsWith('mixai search'))]).toContain('We always use integer cents');
  expect(starts(workspace).map(({ prompt, args }) => prompt + args)).toEqual([
    expect.stringContaining('Add discount codes'),
  ]);
});
