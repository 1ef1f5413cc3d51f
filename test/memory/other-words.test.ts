import { expect, test } from 'vitest';
import { renderSearch, searchMemory } from '../../src/memory/index.ts';
import { serve } from '../mcp/serve.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { daysAgo, idsOf, inStore, record } from './support.ts';

const finder = (workspace) => (query, filters) => searchMemory(projectOf(workspace), { query, ...filters });

test('what setup writes for every project is no hit, and a filled section ranks below a record', async () => {
  const workspace = sandbox({ files: { 'README.md': '# Shop\n' } });
  workspace.json(['setup', '--yes', '--agent', 'codex']);
  workspace.json(['pattern', 'add', 'refunds']);
  const find = finder(workspace);
  for (const query of ['newcomer', 'outside services', 'gotchas', 'branches never conflict']) {
    expect([query, idsOf(await find(query))]).toEqual([query, []]);
  }
  const page = '.mixai/context/architecture.md';
  workspace.write({
    [page]: workspace.read(page).replace('## Outside services\n', '$&\nMail goes by Postfix.\n'),
    '.mixai/notes/relay.md': 'Our Postfix relay drops attachments above ten megabytes, and tells nobody.',
  });
  expect(idsOf(await find('outside services'))).toEqual(['context/architecture']);
  expect(idsOf(await find('postfix'))).toEqual(['relay', 'context/architecture']);
});

test('a related word finds a record after the word itself, and a loose match says that it is one', async () => {
  const files = { 'notes/purge.md': 'Thumbnails are purged', 'notes/erase.md': 'Drafts are erased by a cron job' };
  const find = finder(sandbox({ files: inStore(files) }));
  const close = await find('erase');
  expect(close.hits).toMatchObject([
    { id: 'erase', weak: undefined },
    { id: 'purge', weak: true },
  ]);
  expect(renderSearch(close)).not.toContain('Nothing matches closely');
  expect(renderSearch(await find('which job pays the highest salary in Lisbon?'))).toMatch(/^Nothing matches closely/);
});

test('a phrase has related words, and a record gains little by repeating one subject in other words', async () => {
  const files = {
    'notes/revert.md': 'Argo reverts it',
    'notes/both.md': 'Erase stale thumbnails from the bucket on Mondays',
    'notes/repeats.md': 'Erase, purge, wipe, destroy, remove',
    'notes/other.md': 'Thumbnails are square',
  };
  const find = finder(sandbox({ files: inStore(files) }));
  expect(idsOf(await find('rolled back'))).toEqual(['revert']);
  expect(idsOf(await find('erase thumbnails'))[0]).toBe('both');
});

test('the words of the cited definition order records that match alike', async () => {
  const cites = (symbol) => record('The ceiling is forty', { files: `[src/a.ts#${symbol}]` });
  const workspace = sandbox({ files: inStore({ 'notes/one.md': cites('first'), 'notes/two.md': cites('other') }) });
  workspace.write({
    'src/a.ts':
      '// Counts the parrots.\nexport function first() {}\n\nexport function other() {\n  return walruses;\n}\n',
  });
  expect(idsOf(await finder(workspace)('ceiling for parrots'))).toEqual(['one', 'two']);
  expect(idsOf(await finder(workspace)('ceiling for walruses'))).toEqual(['two', 'one']);
});

test('memory_save takes the questions that a record answers, and memory_search several phrasings', async () => {
  const workspace = sandbox({ files: inStore({ 'notes/tls.md': 'Certbot runs on the bastion' }) });
  const { call, ask } = await serve(workspace);
  const questions = ['Why, oh why, is the laptop fan loud?'];
  const { id } = await call('memory_save', { text: 'The watcher polls node_modules.', questions });
  expect(idsOf(await call('memory_search', { query: 'loud fan' }))).toEqual([id]);
  expect((await ask('memory_get', { ids: [id] })).text).toContain(questions[0]);
  expect(idsOf(await call('memory_search', { query: 'padlock' }))).toEqual([]);
  for (const input of [{ query: 'padlock', phrasings: ['certbot'] }, { queries: ['padlock', 'certbot'] }]) {
    expect(idsOf(await call('memory_search', input))).toEqual(['tls']);
  }
  expect(idsOf(workspace.json(['memory', 'search', 'padlock', '--or', 'certbot']))).toEqual(['tls']);
});

test('a filter matches however its value is commonly typed', async () => {
  const fields = {
    type: 'constraint',
    by: 'claude',
    tags: '[rate-limit, api]',
    files: '[src/api/Pool.ts]',
    date: daysAgo(0),
  };
  const files = {
    'decisions/new.md': record('Zebra', fields),
    'notes/old.md': record('Zebra', { date: '2020-05-31' }),
  };
  const find = finder(sandbox({ files: inStore(files) }));
  const typed = {
    type: ['Rules', 'constraints, entities', 'gotcha|Constraint'],
    agent: ['Claude Code', 'claude-code', 'CLAUDE'],
    tags: [['#api'], ['Rate Limit'], ['rate_limit, API']],
    file: ['pool.ts', './src/api/', 'src/api/**', '`src/api/Pool.ts:12`', 'src\\api\\Pool.ts#L3-L9', 'api'],
    since: ['yesterday', '3 days ago', 'last week', 'past 2 months', '2021', '2020-06'],
  };
  for (const [name, values] of Object.entries(typed)) {
    for (const value of values)
      expect([value, idsOf(await find('zebra', { [name]: value }))]).toEqual([value, ['new']]);
  }
  expect(idsOf(await find('zebra', { until: '2020-05' }))).toEqual(['old']);
  for (const filters of [{ tags: ['api, web'] }, { file: 'src/ap' }, { agent: 'codex' }]) {
    expect(idsOf(await find('zebra', filters))).toEqual([]);
  }
});
