import { expect, test } from 'vitest';
import { CHECKERS } from '../../checkers/index.ts';
import { checkDrift } from '../../src/drift/index.ts';
import { anchorPage, saveRecord, searchMemory, showRecords } from '../../src/memory/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';

const code = (name) => `export async function ${name}(url) {
  const agent = pickProxy(url);
  if (isPrivate(url)) throw new Error('private address');
  return request(url, { agent, timeout: 5000 });
}\n`;

test('--fix follows a rename only where the words do not keep the old name', async () => {
  const workspace = sandbox({ files: { 'src/net.js': code('loadViaProxy') } });
  const project = projectOf(workspace);
  const save = async (type, text) =>
    (await saveRecord(project, { type, text, files: ['src/net.js#loadViaProxy'] })).path;
  const marked = [
    await save('constraint', 'Load URLs only through loadViaProxy.'),
    await save('gotcha', 'Await `loadViaProxy(url)`, or errors are lost'),
  ];
  await save('constraint', 'Workers call `loadViaProxy`');
  await save('gotcha', 'The proxy drops idle sockets');
  workspace.commit('Remember');
  workspace.write({ 'src/net.js': code('safeLoad') });
  workspace.commit('Rename');
  const { issues } = await checkDrift(project, CHECKERS, { fix: true });
  expect(issues.map(({ file, message }) => [file, /still say loadViaProxy/.test(message)])).toEqual(
    marked.map((path) => [path, true]),
  );
  expect((await searchMemory(project, { query: 'load urls' })).hits[0].drift).toMatchObject([{ status: 'moved' }]);
  for (const path of marked)
    workspace.write({ [path]: workspace.read(path).replace(/(?<!#)loadViaProxy/g, 'safeLoad') });
  expect((await checkDrift(project, CHECKERS, { fix: true })).issues).toEqual([]);
});

test('a record notices when a value that it quotes leaves its file, until it is confirmed', async () => {
  const config = (mode, port, region, wait) =>
    `db:\n  journal_mode: ${mode} # not DELETE\n  port: ${port}\nregion: ${region}\nwait_ms: ${wait}\n`;
  const workspace = sandbox({ files: { 'app.yml': config('DELETE', 5432, 'north-1', 1500) } });
  const project = projectOf(workspace);
  const ids = [];
  for (const text of [
    'The default is journal_mode=DELETE',
    'The database port is 5432',
    'We host in `north-1`',
    'We wait 1500 ms',
    'Never set journal_mode=OFF',
  ])
    ids.push((await saveRecord(project, { text, type: 'gotcha', files: ['app.yml'] })).id);
  const lost = async () => (await checkDrift(project, CHECKERS)).issues.map(({ text }) => text).sort();
  workspace.write({ 'app.yml': `name: shop\n${config('"DELETE"', 5432, 'north-1', '1_500')}` });
  expect(await lost()).toEqual([]);
  workspace.write({ 'app.yml': config('WAL', 54321, 'north-2', 900) });
  expect(await lost()).toEqual(['1500', 'journal_mode=DELETE', 'north-1', 'port=5432']);
  const drift = [{ message: '`port=5432` is no longer in `app.yml`' }];
  expect((await searchMemory(project, { query: 'database port' })).hits[0].drift).toMatchObject(drift);
  expect((await showRecords(project, [ids[1]]))[0].drift).toMatchObject(drift);
  await anchorPage(project, ids[1], []);
  expect(await lost()).not.toContain('port=5432');
});

test('a value with a unit or with hyphens is a quote too', async () => {
  const workspace = sandbox({ files: { 'app.yml': 'timeout: 30s\nregion: eu-west-1\nmax_mb: 25\n' } });
  const project = projectOf(workspace);
  for (const text of ['Requests time out after 30s', 'We run in eu-west-1', 'Uploads are capped at 25MB'])
    await saveRecord(project, { text, type: 'gotcha', files: ['app.yml'] });
  workspace.write({ 'app.yml': 'timeout: 5s\nregion: us-east-1\nmax_mb: 50\n' });
  const { issues } = await checkDrift(project, CHECKERS);
  expect(issues.map(({ text }) => text).sort()).toEqual(['25', '30s', 'eu-west-1']);
});
