import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { serve } from './serve.ts';

const KEY = ['sk-ant-api03', 'Zq7Lm2Xv9Rt4Bn6Kc1Wd8Hy3Jf5Gs0Pa'].join('-');
const CART = 'export function total(items) {\n  return items.length;\n}\nexport const none = total([]);\n';

test('save, search, timeline and get give what the commands give', async () => {
  const workspace = sandbox({ files: { 'src/cart.js': CART } });
  const { call, ask } = await serve(workspace, { name: 'claude-code' });
  const old = await call('memory_save', { text: 'Totals are floats', type: 'decision' });
  const saved = await call('memory_save', {
    text: 'Totals are integer cents, because floats drift',
    type: 'decision',
    files: ['src/cart.js'],
    facts: ['Rounding happens once'],
    tags: ['money'],
    importance: 9,
    supersedes: [old.id],
  });
  const search = await ask('memory_search', { query: 'totals' });
  expect(search.data.hits).toMatchObject([{ id: saved.id, by: 'claude' }]);
  expect(search.data).toEqual(workspace.json(['memory', 'search', 'totals']));
  expect(`${search.text}\n`).toBe(workspace.mixai(['memory', 'search', 'totals']).stdout);
  expect((await call('memory_search', { query: 'totals', type: 'gotcha' })).hits).toEqual([]);

  const { records } = await call('memory_get', { ids: [saved.id.slice(-4)] });
  expect(records).toEqual([workspace.json(['memory', 'show', saved.id])]);
  expect(records[0]).toMatchObject({ tags: ['money'], importance: 9, facts: ['Rounding happens once'] });
  expect(await call('memory_timeline', { id: saved.id })).toEqual(workspace.json(['memory', 'timeline', saved.id]));
  expect((await call('context_brief', { objective: 'fix totals' })).text).toContain('integer cents');
});

test('edits, pulls, deletions and settings show without a restart', async () => {
  const workspace = sandbox({ files: { '.mixai/notes/queue.md': '# The queue is Redis\n' } });
  const { call, refusal } = await serve(workspace);
  const titles = async () => (await call('memory_search', { query: 'queue' })).hits.map(({ title }) => title).sort();
  expect(await titles()).toEqual(['The queue is Redis']);
  for (const broker of ['Kafka', 'Nats1', 'Nats2', 'Pulsr']) {
    workspace.write({ '.mixai/notes/queue.md': `# The queue is ${broker}\n` });
    expect(await titles()).toEqual([`The queue is ${broker}`]);
  }
  workspace.commit('Change the queue');
  workspace.git('switch', '--quiet', '--create', 'theirs');
  workspace.write({ '.mixai/decisions/deep/retry.md': '# The queue retries twice\n', '.mixai/notes': null });
  workspace.commit('Retry');
  expect(await titles()).toEqual(['The queue retries twice']);
  workspace.git('switch', '--quiet', 'main');
  expect(await titles()).toEqual(['The queue is Pulsr']);
  workspace.git('merge', '--quiet', 'theirs');
  expect(await titles()).toEqual(['The queue retries twice']);
  workspace.write({ '.mixai/decisions/deep/retry.md': '# The queue retries never\n' });
  expect(await titles()).toEqual(['The queue retries never']);
  workspace.write({ '.mixai': null });
  expect(await titles()).toEqual([]);
  workspace.write({ '.mixai/notes/back.md': '# The queue is back\n' });
  expect(await titles()).toEqual(['The queue is back']);
  workspace.write({ '.mixai/config.json': '{"format": 1,, }' });
  expect(await refusal('memory_search', { query: 'queue' })).toContain('config.json is not valid JSON: line 1');
});

test('twenty parallel saves on each of three servers lose nothing, and each server sees them all', async () => {
  const workspace = sandbox();
  const servers = await Promise.all([serve(workspace), serve(workspace), serve(workspace)]);
  const saves = servers.flatMap(({ call }, server) =>
    Array.from({ length: 20 }, (_, n) => call('memory_save', { title: 'Same title', text: `shard s${server}n${n}` })),
  );
  expect(new Set((await Promise.all(saves)).map(({ id }) => id)).size).toBe(60);
  expect(new Set(workspace.list('.mixai/notes').map((file) => /shard \w+/.exec(workspace.read(file))[0])).size).toBe(
    60,
  );
  for (const { call } of servers) expect((await call('store_info')).counts.records).toBe(60);
});

test('memory_read_file reads the store in parts, and nothing else', async () => {
  const long = Array.from({ length: 9000 }, (_, n) => `line ${n}`).join('\n');
  const workspace = sandbox({
    files: { '.mixai/ROUTER.md': `# Router\r\nkey ${KEY}\r\n`, '.mixai/context/long.md': long, 'private.md': 'hidden' },
  });
  workspace.write({ '.mixai/gateway.config.json': '{}', '.git/mixai/backups/a/1.json': '[]' });
  symlinkSync(workspace.path('private.md'), workspace.path('.mixai/link.md'));
  symlinkSync(workspace.root, workspace.path('.mixai/up'));
  const { call, refusal, ask } = await serve(workspace);
  for (const file of ['ROUTER.md', '.mixai/ROUTER.md', '.mixai\\ROUTER.md', workspace.path('.mixai/ROUTER.md')]) {
    expect(await call('memory_read_file', { file })).toEqual({
      path: '.mixai/ROUTER.md',
      text: expect.stringMatching(/^# Router\nkey \[redacted/),
    });
  }
  expect((await call('memory_read_file', { file: 'context' })).text).toBe('long.md');
  expect((await call('memory_read_file', { file: '.' })).text).toContain('ROUTER.md');
  for (const file of [
    '../private.md',
    'link.md',
    'up/private.md',
    workspace.path('private.md'),
    '.mixai/../private.md',
  ]) {
    expect(await refusal('memory_read_file', { file })).toContain('leads outside');
  }
  for (const file of ['gateway.config.json', 'local/backups/a/1.json']) {
    expect(await refusal('memory_read_file', { file })).toContain('is not memory');
  }
  expect(await refusal('memory_read_file', { file: 'nope.md' })).toContain('has no nope.md');

  let text = '';
  for (let offset = 0; offset !== undefined; ) {
    const part = await call('memory_read_file', { file: 'context/long.md', offset });
    expect(part.text.length).toBeLessThanOrEqual(32_000);
    [text, offset] = [text + part.text, part.nextOffset];
  }
  expect(text).toBe(long);
  const both = await ask('memory_get', { ids: ['context/long', 'ROUTER'] });
  expect(both.text.length).toBeLessThan(34_000);
  expect(both.text).toContain('Read .mixai/context/long.md with memory_read_file');
  expect(JSON.stringify(both)).not.toContain(KEY);
  expect(both.data.notices.join()).toContain('link.md: it is a symbolic link');
});

test('the code tools and the drift check answer from the project root, and stay inside it', async () => {
  const workspace = sandbox({ files: { 'src/cart.js': CART, 'AGENTS.md': 'Totals are in `src/cart.js`.\n' } });
  const outside = join(workspace.base, 'outside');
  workspace.write({ [join(outside, 'other.js')]: CART, [join(outside, 'page.md')]: 'See `src/hidden.js`.\n' });
  symlinkSync(outside, workspace.path('linked'));
  const { call, refusal, ask } = await serve(workspace, { cwd: 'src' });
  expect(await call('code_outline', { path: 'src/cart.js' })).toEqual(
    workspace.json(['code', 'outline', 'src/cart.js']),
  );
  const references = await call('code_find_references', { symbol: 'total' });
  expect(references).toMatchObject({ definitions: [{ path: 'src/cart.js', line: 1 }], uses: [{ line: 4 }] });
  for (const folder of ['../outside', 'linked', outside]) {
    expect(await refusal('code_outline', { path: `${folder}/other.js` })).toContain('outside');
    expect(await refusal('code_find_references', { symbol: 'total', paths: [folder] })).toContain('outside');
    expect(await refusal('drift_check', { files: [`${folder}/page.md`] })).not.toContain('hidden.js');
  }

  expect(await call('drift_check')).toMatchObject({ score: 100, issues: [] });
  workspace.git('mv', 'src/cart.js', 'src/basket.js');
  const { data, text } = await ask('drift_check');
  expect(data.issues).toEqual(workspace.json(['check']).issues);
  expect(text).toContain('AGENTS.md:1');
  const links = Array.from({ length: 60 }, (_, n) => `- [Page ${n}](docs/page-${n}.md)`);
  workspace.write({ 'AGENTS.md': links.join('\n') });
  const many = await call('drift_check');
  expect([many.issues.length, many.omitted]).toEqual([40, 20]);
});

test('arguments are read generously, and what cannot be used is named', async () => {
  const { call, refusal } = await serve(sandbox());
  const saved = await call('memory_save', {
    text: 'Use pnpm',
    tags: 'tools',
    importance: '7',
    title: null,
    colour: 'red',
  });
  expect(saved.notices).toEqual(['Ignored, since memory_save does not take them: colour.']);
  expect((await call('memory_get', { id: saved.id })).records).toMatchObject([{ tags: ['tools'], importance: 7 }]);
  expect((await call('memory_search', { query: 'pnpm', max_tokens: 500, type: '' })).hits).toHaveLength(1);
  expect(await refusal('memory_search', {})).toMatch(
    /^"query" is missing\. memory_search takes: query, phrasings, limit/,
  );
  expect(await refusal('memory_search', { query: 'pnpm', limit: -1 })).toContain('"limit" is wrong');
  expect(await refusal('memory_save', { text: 'x', type: 'wish' })).toContain('Use one of: decision');
  expect(await refusal('memory_get', { ids: [] })).toContain('Give from 1 to 50');
  expect(await refusal('memory_get', { ids: ['nope'] })).toContain('No record has the id "nope"');
});

test('the upkeep tools give what the commands give', async () => {
  const workspace = sandbox({ files: { '.mixai/ROUTER.md': '---\nlast_updated: 2020-01-01\n---\n# Router\n' } });
  const { call, ask } = await serve(workspace, { args: ['--tools', 'upkeep'], name: 'opencode' });
  await call('memory_log', { text: 'The queue may overflow', type: 'risk' });
  await call('memory_log', { kind: 'todo', summary: 'Add a limit' });
  const risks = await call('memory_events', { type: 'risk' });
  expect(risks.events).toMatchObject([{ title: 'The queue may overflow', by: 'opencode' }]);
  expect(risks).toEqual(workspace.json(['timeline', '--type', 'risk']));
  expect(`${(await ask('memory_retention')).text}\n`).toBe(workspace.mixai(['memory', 'retention']).stdout);
  expect(await call('heartbeat')).toMatchObject({ ok: false, staleFiles: [{ file: '.mixai/ROUTER.md' }] });
});
