import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withoutPrivate } from '../../src/secrets/index.ts';
import { conversation, shop } from '../hooks/support.ts';
import { serve } from '../mcp/serve.ts';
import { starts, withAgents } from '../run/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';

const HIDDEN = /quillfeather/i;
const hidden = '<private>Never tell Quillfeather.\nQuillfeather pays late.</private>';

/** The files in the project, its git folder and the home folder that have the hidden word in their name or bytes. */
function leaks(workspace, except = '') {
  const files = workspace.list('..').filter((file) => workspace.path(file) !== except);
  expect(files.length).toBeGreaterThan(5);
  return files.filter((file) => HIDDEN.test(file + workspace.read(file)));
}

test.each([
  ['a <private>x</private> b <PRIVATE>y\n\nz</Private> c', 'a [private] b [private] c'],
  ['a <private>x <private>y</private> z</private> b', 'a [private] b'],
  ['a <private reason="client">x</private > b', 'a [private] b'],
  ['a <private>never closed\nmore', 'a [private]'],
  ['a<private>never closed', 'a[private]'],
  ['the start was cut off</private> b', '[private] b'],
  ['{"text":"a <private>x<\\/private> b"}', '{"text":"a [private] b"}'],
  ['echo "<private>x</private>" `<private>y</private>`', 'echo "[private]" `[private]`'],
  ['Use `<private>`, as in <private>x</private>.', 'Use `<private>`, as in [private].'],
])('%j hides its private text', (text, expected) => {
  expect(withoutPrivate(text)).toBe(expected);
});

test.each([
  'Text between `<private>` and `</private>` is hidden.',
  'Add support for the <private> tag, then test it.',
  'if (text.includes("<private>")) return text.split(\'</private>\');',
  '{"code":"text.indexOf(\\"<private>\\") + 1"}',
  'text.replace(/<private>[\\s\\S]*?<\\/private>/gi, "") + rest',
  'fn sign(key: &PKey<Private>) -> Vec<u8>',
  '<PrivateRoute><private-note>Hello</private-note></PrivateRoute>',
])('%j only mentions the tag', (text) => {
  expect(withoutPrivate(text)).toBe(text);
});

test('no part of a conversation passes it on, in a handoff, a listing, a replay or a search', () => {
  const workspace = sandbox({ files: { 'a.js': '' } });
  const { path } = new ClaudeTranscript(workspace)
    .user(`${hidden} Fix the invoice page. Keep the layout.`)
    .plans({ [`Ask ${hidden}`]: 'pending' })
    .runs(`echo '${hidden}'`, `Error: <private>${'Quillfeather is long.\n'.repeat(3000)}</private> failed`, 1)
    .tool('WebFetch', { prompt: hidden }, hidden)
    .says(`Decision: bill monthly, because ${hidden}`)
    .compacts(`So far: ${hidden}`)
    .user('Go on. <PRIVATE>Always copy Quillfeather')
    .hitsLimit()
    .save();
  const shown = [
    ['export', '--share'],
    ['switch', 'codex', '--native', '--no-launch'],
    ['sessions'],
    ['continue'],
    ['memory', 'search', 'invoice'],
  ].map((args) => JSON.stringify(workspace.json(args)));
  expect(shown.filter((text) => HIDDEN.test(text) || !text.includes('invoice'))).toEqual([]);
  expect(workspace.list(join(workspace.home, '.codex/sessions'))).toHaveLength(1);
  expect(leaks(workspace, path)).toEqual([]);
});

test('hooks keep none of it, from a payload or from the transcript', async () => {
  const workspace = shop();
  const { id, path } = new ClaudeTranscript(workspace).user(`Fix the invoice page. ${hidden}`).says(hidden).save();
  const chat = conversation(workspace, { id, path });
  await chat.prompt(`Keep the layout. ${hidden}`);
  await chat.event('PreCompact');
  expect(await chat.start('compact')).toContain('invoice page');
  expect(leaks(workspace, path)).toEqual([]);
});

test('MCP tools keep none of it', async () => {
  const workspace = sandbox();
  const { call } = await serve(workspace);
  const { title } = await call('memory_save', { text: `${hidden} Bill monthly`, tags: [hidden] });
  expect(title).toBe('[private] Bill monthly');
  expect(leaks(workspace)).toEqual([]);
});

test('run gives none of it to the agent', () => {
  const workspace = withAgents();
  workspace.json(['run', `Fix the invoice page. ${hidden} Keep the layout.`]);
  expect(starts(workspace)[0].prompt).toContain('Fix the invoice page. [private] Keep the layout.');
  expect(leaks(workspace)).toEqual([]);
});

test('what someone wrote in a record by hand stays in that file, and reaches no answer or index', async () => {
  const path = '.mixai/notes/billing.md';
  const workspace = sandbox();
  workspace.write({ [path]: `# Billing\n\nBill monthly. ${hidden}\n` });
  const { ask } = await serve(workspace);
  const { text } = await ask('memory_read_file', { path });
  for (const answer of [text, workspace.mixai(['memory', 'search', 'monthly']).stdout]) {
    expect(answer).toContain('Bill monthly. [private]');
  }
  expect(leaks(workspace)).toEqual([path]);
});
