import { expect, test } from 'vitest';
import { serve } from '../mcp/serve.ts';
import { sandbox } from '../support/sandbox.ts';
import { API_KEY } from '../support/secrets.ts';

const typed = (workspace) =>
  `Mail security@acme.io, restart worker@emails.service, read ${workspace.home}/notes and set DB_PASSWORD=postgres`;
const stored = (workspace) =>
  workspace
    .list('.mixai')
    .map((file) => `${file}\n${workspace.read(file)}`)
    .join('\n');
const REPLACED = /Replaced a secret of 53 characters with "\[redacted anthropic-key\]"/;

test.each([
  ['memory add', (text) => ['memory', 'add', text]],
  ['log', (text) => ['log', text]],
  ['task start', (text) => ['task', 'start', text]],
  [
    'import',
    (text, workspace) => {
      workspace.write({ '../adr/0001-mail.md': `# 1. Mail\n\n## Status\n\nAccepted\n\n## Decision\n\n${text}\n` });
      return ['import', 'adr', '../adr'];
    },
  ],
])('%s stores its text as typed, but for a certain secret, which it reports', (_, command) => {
  const workspace = sandbox();
  const { status, stderr } = workspace.mixai(command(`${typed(workspace)} with ${API_KEY}`, workspace));
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringMatching(REPLACED) });
  expect(stored(workspace)).toContain(`${typed(workspace)} with [redacted anthropic-key]`);
  expect(stored(workspace) + stderr).not.toMatch(/Zq7Lm2/i);
});

test("the graph's tools report a replacement after the answer that the official server gives", async () => {
  const workspace = sandbox();
  const { client } = await serve(workspace, { args: ['--tools', 'graph'] });
  // An observation with a password in it would go to the inbox instead.
  const text = typed(workspace).replace(' and set DB_PASSWORD=postgres', '');
  const entities = [{ name: 'Mail', entityType: 'service', observations: [text, API_KEY] }];
  const { content } = await client.callTool({ name: 'create_entities', arguments: { entities } });
  expect(JSON.parse(content[0].text)[0].observations).toEqual([text, '[redacted anthropic-key]']);
  expect(content[1].text).toMatch(REPLACED);
  expect(stored(workspace)).toContain(text);
});

test.each([
  ['no front matter', ''],
  ['front matter', '---\ntags: [a]\n---\n'],
])('memory edit --tag changes no byte of the body of a record with %s', (_, head) => {
  const body = `\n# Deploys\r\n\nRun \`ssh deploy@prod.acme.io\`,  \rwith ${API_KEY} <private>x</private>\n\n\n  `;
  const workspace = sandbox({ files: { '.mixai/notes/deploys.md': head + body } });
  expect(workspace.json(['memory', 'edit', 'deploys', '--tag', 'ops']).tags).toContain('ops');
  expect(workspace.read('.mixai/notes/deploys.md').replace(/^---.*?\n---\r?\n/s, '')).toBe(body);
});

test('check fails only on what saving would have replaced', () => {
  const workspace = sandbox({
    files: { 'AGENTS.md': `Set DB_PASSWORD=postgres, or \`password: "Password123"\`.\n\nUse ${API_KEY}\n` },
  });
  const found = workspace.json(['check']).issues.filter(({ checker }) => checker === 'secret');
  expect(found).toMatchObject([{ line: 3, severity: 'error' }]);
});

test('an imported checkpoint is evidence, and loses likely secrets and private text', () => {
  const workspace = sandbox();
  const folder = '../old/.mixai/checkpoints/2026-03-01T08-00-00';
  const text = `Fix billing with ${API_KEY} and DB_PASSWORD=swordfish for <private>Quillfeather</private>`;
  workspace.write({ [`${folder}/HANDOFF.md`]: text, [`${folder}/TRANSCRIPT.md`]: text });
  const copies = workspace.json(['import', 'mixai', '../old']).changes.map(({ path }) => workspace.read(path));
  const clean = 'Fix billing with [redacted anthropic-key] and DB_PASSWORD=[redacted secret] for [private]';
  expect(copies).toEqual([expect.stringContaining(clean), clean]);
});

test('a review, which may be posted, shows no address that a record keeps', () => {
  const workspace = sandbox({ files: { 'a.js': '' } });
  workspace.git('switch', '--quiet', '--create', 'mail');
  workspace.json(['memory', 'add', 'Reports go to security@acme.io', '--type', 'decision']);
  workspace.commit('Decide');
  expect(JSON.stringify(workspace.json(['review']))).toContain('Reports go to [redacted email]');
});
