import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { looksLikeCredential, maskForSharing, savedForm } from '../../src/secrets/index.ts';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';

const project = { root: '/home/ana/shop', host: { home: '/home/ana' } };

/** One sample a line, with `\n` for a line break. Every value is made up. */
const samples = (name) =>
  readFileSync(new URL(`../fixtures/secrets/${name}.txt`, import.meta.url), 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.replaceAll('\\n', '\n'));

test.each(samples('masked'))('%j loses what is between its marks', (sample) => {
  const { masked } = maskForSharing(project, sample.replace(/[«»]/g, ''));
  const [, secret] = /«(.*)»/.exec(sample);
  expect(masked).toContainEqual(expect.objectContaining({ original: expect.stringContaining(secret) }));
});

test.each(samples('harmless'))('%j is saved and shared as it is', (text) => {
  expect(maskForSharing(project, text)).toEqual({ text, masked: [] });
  expect(looksLikeCredential(text)).toBe(false);
  expect(savedForm(text)).toBe(text);
});

test('each finding has its line and original, a repeat is masked too, and a chosen one is kept', () => {
  const text = 'Mail ana@acme.io\n\nThe password is rainbow2024.\nTry rainbow2024 in /home/ana/shop/a.js';
  expect(maskForSharing(project, text).masked).toEqual([
    { line: 1, kind: 'email', original: 'ana@acme.io' },
    { line: 3, kind: 'password', original: 'rainbow2024' },
    { line: 4, kind: 'password', original: 'rainbow2024' },
  ]);
  expect(maskForSharing(project, text, ['ana@acme.io']).text).toBe(
    'Mail ana@acme.io\n\nThe password is [redacted password].\nTry [redacted password] in a.js',
  );
});

test('an address or a phone number is no credential', () => {
  expect(looksLikeCredential('Page ana@acme.io on +46 70 555 0134')).toBe(false);
  expect(looksLikeCredential('Log in as admin / Tr0ub4dor-staging')).toBe(true);
});

test('a password that one message names is not shared where another has it bare, before or after', () => {
  const workspace = sandbox();
  const transcript = new ClaudeTranscript(workspace).user('Fix the login. Try correct_horse_battery9 first.');
  for (let step = 0; step < 30; step++) transcript.says(`Step ${step}. ${'Reading on. '.repeat(120)}`);
  transcript.user('The db password is correct_horse_battery9').says('I tried correct_horse_battery9.').save();
  workspace.json(['export', '--share']);
  workspace.git('add', '--all');
  const staged = workspace.git('diff', '--cached');
  expect(staged).toContain('Step 29');
  expect(staged).not.toMatch(/horse/);
});
