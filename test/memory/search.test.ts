import { readFileSync, symlinkSync } from 'node:fs';
import MiniSearch from 'minisearch';
import { expect, test } from 'vitest';
import { estimateTokens } from '../../src/ledger/index.ts';
import { withCatalog } from '../../src/memory/catalog/open.ts';
import { INDEX_OPTIONS } from '../../src/memory/catalog/text-index.ts';
import { saveRecords, searchMemory } from '../../src/memory/index.ts';
import { matchPassages } from '../../src/memory/search/match.ts';
import { parseQuery } from '../../src/memory/search/query.ts';
import { topicTerms } from '../../src/memory/search/tokenize.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { daysAgo, idsOf, inStore, record, search } from './support.ts';
import { syntheticRecords, syntheticTranscript } from './synthetic.mjs';

function storeOf(files) {
  const workspace = sandbox({ git: false, files: inStore(files, { git: false }) });
  return { workspace, find: (query, filters) => searchMemory(projectOf(workspace), { query, ...filters }) };
}

test.each([
  ['The request was hanging', 'hang'],
  ['We chose SQLite', 'why did we choose it?'],
  ['Call `applyDiscount()` first', 'discount'],
  ['Call `applyDiscount()` first', 'apply_discount'],
  ['Set MAX_RETRY_COUNT=3', 'maxretrycount'],
  ['parseHTTPResponse throws', 'http'],
  ['See src/billing/tax.ts', 'tax.ts'],
  ['See src/billing/tax.ts', 'src\\billing\\tax.ts'],
  ['Le café est fermé', 'CAFE'],
  ['Die Straße', 'strasse'],
  ['Мы выбрали базу', 'БАЗУ'],
  ['我们决定使用数据库连接池来提高性能', '连接池'],
  ['キャッシュを無効にする', '無効'],
  ['데이터베이스를 선택했다', '데이터베이스'],
  ['เราเลือกฐานข้อมูลนี้', 'ฐานข้อมูล'],
  ['Written in C++', 'c++'],
  ['The database is shared', 'db'],
  ['It ran out of memory', 'OOM'],
  ['Killed by the OOM reaper', 'out of memory'],
  ['Open a pull request', 'PRs'],
  ['The login page', 'how do I sign in?'],
  ['The timeout is 30s', 'time out'],
  ['A rollback keeps the schema', 'roll back'],
  ['The web socket reconnects', 'websockets'],
  ['Set up a laptop', 'setup'],
  ['Hashed with argon2id', 'argon2'],
  ['Uses OAuth2', 'oauth'],
  ['error TS2345', '2345'],
  ['Миграции запускаются', 'миграциями'],
  ['To be or not to be', 'not to be'],
  ['The constructor and __proto__', 'constructor'],
])('"%s" is found by "%s"', async (text, query) => {
  const { find } = storeOf({ 'notes/wanted.md': text, 'notes/other.md': 'Something else, in C' });
  expect(await find(query)).toMatchObject({ hits: [{ id: 'wanted' }], fuzzy: false });
});

test('each model-written developer question finds its record in the first three', async () => {
  const pairs = JSON.parse(readFileSync('test/fixtures/memory/developer-questions.json', 'utf8'));
  const { find } = storeOf(Object.fromEntries(pairs.map(({ record }, index) => [`notes/${index}.md`, record])));
  for (const [index, { question }] of pairs.entries()) {
    expect(idsOf(await find(question, { limit: 3 })), question).toContain(String(index));
  }
});

test('near spellings count only when nothing matches exactly', async () => {
  const { find } = storeOf({
    'notes/a.md': 'kubernetes authentication',
    'notes/b.md': 'cache',
    'notes/c.md': 'cachet',
  });
  for (const query of ['kuberntes', 'authentcation', 'kuber']) {
    expect(await find(query)).toMatchObject({ hits: [{ id: 'a' }], fuzzy: true });
  }
  expect(idsOf(await find('cache'))).toEqual(['b']);
  expect(idsOf(await find('zebra'))).toEqual([]);
});

test('a whole identifier or phrase outranks its scattered words', async () => {
  const { find } = storeOf({
    'notes/a.md': 'connection pool limits drain',
    'notes/z.md': 'connection limits drain pool',
    'notes/b.md': 'getUser fails',
    'notes/y.md': 'get user fails',
  });
  expect(idsOf(await find('connection pool'))).toEqual(['a', 'z']);
  expect(idsOf(await find('getUser'))).toEqual(['b', 'y']);
});

test('the word that was asked for outranks several words of its long form', async () => {
  const { find } = storeOf({
    'notes/a.md': 'The web widget sends its token as JSON',
    'notes/z.md': 'Staff sessions are kept in Redis, never a JWT',
    'notes/b.md': 'A token bucket limits the web API',
    'notes/c.md': 'Logs are JSON',
  });
  expect(idsOf(await find('jwt')).slice(0, 2)).toEqual(['z', 'a']);
});

test('scores are those of a MiniSearch index that holds everything', () => {
  const texts = Object.values(syntheticRecords(600)).map((text) => text.split('\n').at(-2));
  const { workspace } = storeOf(Object.fromEntries(texts.map((text, id) => [`notes/${id}.md`, text])));
  const whole = new MiniSearch(INDEX_OPTIONS);
  whole.addAll(texts.map((text, id) => ({ id, text })));
  for (const query of ['payment', 'retry worker queue', 'schema lock kalo']) {
    const expected = whole.search(topicTerms(query).join(' ')).map((hit) => hit.score / Math.sqrt(hit.terms.length));
    const ours = withCatalog(projectOf(workspace), (catalog) => matchPassages(catalog, parseQuery(query), () => 1));
    const top = (scores) =>
      scores
        .sort((a, b) => b - a)
        .slice(0, 10)
        .map((score) => score.toFixed(6));
    expect(top(ours.map(({ score }) => score))).toEqual(top(expected));
  }
});

test('every kind is searched, the reviewed before the passing, and nothing else is', async () => {
  const said = 'Use optimistic locking';
  const { workspace, find } = storeOf({
    'decisions/decision.md': record(said, { date: daysAgo(900) }),
    'notes/note.md': said,
    'context/page.md': said,
    'tasks/task/TASK.md': said,
    'entities/entity/ENTITY.md': said,
    'handoffs/handoff/HANDOFF.md': said,
    'digests/digest.md': said,
    'local/inbox/captured.md': said,
    'local/handoffs/handoff/TRANSCRIPT.md': said,
    ...Object.fromEntries(
      [
        'HANDOFF.md',
        'CURRENT.md',
        'checkpoints/a/HANDOFF.md',
        'current/a.md',
        'local/backups/a.md',
        '../outside/a.md',
      ].map((path) => [path, said]),
    ),
  });
  symlinkSync('../outside', workspace.path('.mixai/patterns'));
  symlinkSync('../../outside/a.md', workspace.path('.mixai/notes/link.md'));
  const ids = idsOf(await find('locking', { limit: 20 }));
  expect([ids[0], ids.at(-1)]).toEqual(['decision', 'handoff/TRANSCRIPT#1']);
  expect(ids.slice(1, -1).sort()).toEqual(['captured', 'context/page', 'digest', 'entity', 'handoff', 'note', 'task']);
});

test('retention breaks a tie, and never buries a better match', async () => {
  const { find } = storeOf({
    'notes/a-fresh.md': record('flaky login test', { date: daysAgo(1), importance: 4 }),
    'notes/b-vital.md': record('flaky login spec', { date: daysAgo(2), importance: 10 }),
    'notes/c-old.md': record('flaky login timeout', { date: daysAgo(900), importance: 1 }),
  });
  expect(idsOf(await find('flaky login'))).toEqual(['b-vital', 'a-fresh', 'c-old']);
  expect(idsOf(await find('flaky login timeout'))[0]).toBe('c-old');
});

test.each([
  [['--type', 'gotcha'], ['b']],
  [
    ['--type', 'decision,page'],
    ['a', 'context/c'],
  ],
  [['--tag', 'API'], ['a']],
  [['--file', 'src/api'], ['a']],
  [['--file', 'pool.ts'], ['b']],
  [['--agent', 'codex'], ['b']],
  [['--since', '7d'], ['b']],
  [['--until', '2026-03-01'], ['a']],
  [['--min-importance', '9'], ['b']],
])('%j narrows a search', (flags, expected) => {
  const { workspace } = storeOf({
    'decisions/a.md': record('retry', {
      date: '2026-03-01T15:00:00Z',
      tags: '[api]',
      files: 'src/api/x.ts#f',
      by: 'claude',
    }),
    'notes/b.md': record('retry in src/db/pool.ts', { type: 'gotcha', date: daysAgo(1), by: 'codex', importance: 9 }),
    'context/c.md': 'retry',
  });
  expect(search(workspace, 'retry', ...flags).sort()).toEqual(expected);
});

test('a hit costs 50 to 100 tokens, and --max-tokens trims the answer', () => {
  const workspace = sandbox({ git: false, files: syntheticRecords(40) });
  const whole = workspace.mixai(['memory', 'search', 'payment']).stdout;
  expect(estimateTokens(whole) / 10).toSatisfy((tokens) => tokens >= 50 && tokens <= 100);
  const trimmed = workspace.mixai(['memory', 'search', 'payment', '--max-tokens', '250']).stdout;
  expect(estimateTokens(trimmed.trim())).toSatisfy((tokens) => tokens > 140 && tokens <= 250);
  expect(trimmed).toMatch(/\d more hits did not fit/);
  const { kinds, estimated } = workspace.json(['memory', 'savings']);
  const delivered = estimateTokens(whole.trim()) + estimateTokens(trimmed.trim());
  expect({ estimated, ...kinds.find(({ kind }) => kind === 'search') }).toMatchObject({
    estimated: true,
    count: 2,
    deliveredTokens: delivered,
  });
});

test('a hit shows the section and the words that matched, in any script', async () => {
  const { find } = storeOf({
    'context/setup.md': record(
      `# Setup\n\nIntro\n\n## Ports\n\n${'Filler words go here. '.repeat(30)}The proxy listens on 8443.`,
      { a: 'b' },
    ),
    'notes/zh.md': `${'这是一段很长的说明文字'.repeat(20)}连接池${'后面还有很多内容'.repeat(20)}`,
  });
  expect((await find('proxy')).hits).toMatchObject([
    { section: 'Ports', line: 8, preview: expect.stringContaining('proxy listens on 8443') },
  ]);
  expect((await find('连接池')).hits[0].preview).toContain('连接池');
});

test('a long transcript is found and shown by passage, once however often it was exported', () => {
  const before = syntheticTranscript(600_000);
  const transcript = `${before}## User\n\nThe walrus cache must go.\n\n${before}`;
  const { workspace } = storeOf({
    'local/handoffs/one/TRANSCRIPT.md': transcript,
    'handoffs/two/TRANSCRIPT.md': transcript,
  });
  const { hits } = workspace.json(['memory', 'search', 'walrus']);
  expect(hits).toMatchObject([{ type: 'transcript', section: 'User', line: before.split('\n').length }]);
  expect(workspace.json(['memory', 'show', hits[0].id]).body).toBe('The walrus cache must go.');
});

test('the timeline gives the neighbours in the order they were saved', async () => {
  const workspace = sandbox();
  const saved = await saveRecords(
    projectOf(workspace),
    [...'zyxwvu'].map((text) => ({ text })),
  );
  const { before, anchor, after } = workspace.json(['memory', 'timeline', saved[3].id, '--before', '2']);
  expect([before, [anchor], after].map((hits) => hits.map(({ title }) => title).join(''))).toEqual(['yx', 'w', 'vu']);
});

test('reading changes nothing in git, and starts no store', () => {
  const empty = sandbox();
  expect(search(empty, 'anything')).toEqual([]);
  expect(empty.exists('.mixai')).toBe(false);
  const workspace = sandbox({
    files: inStore({ 'notes/a.md': 'walrus', 'notes/b.md': record('Old', { supersedes: 'c' }), 'notes/c.md': 'Older' }),
  });
  for (const args of [['search', 'walrus'], ['show', 'a'], ['retention'], ['reindex']])
    workspace.json(['memory', ...args]);
  expect(workspace.json(['memory', 'stats'])).toMatchObject({ records: 2, superseded: 1, types: { note: 2 } });
  expect(workspace.git('status', '--short')).toBe('');
});

test('a preview leaves out what setup left to be filled in', async () => {
  const { find } = storeOf({ 'context/stack.md': '# Stack\n\nWalruses. <!-- fill: the rest -->\n' });
  expect((await find('walruses')).hits[0].preview).toBe('Walruses.');
});

test("a preview has the words, without markdown's marks or a handoff's stock line", async () => {
  const { find } = storeOf({
    'handoffs/2026-03-01-a/HANDOFF.md': [
      '---\ntype: handoff\n---\n# Zoo\n\n## What was found\n',
      'Excerpts from the conversation, in order. A later one overrules an earlier one.\n',
      '**User:**\n> ## Plan\n>\n> Feed the **walruses** in `src/**/a/**`\n> ```js\n> f(**a, b > 1)\n> ```\n',
    ].join('\n'),
  });
  expect((await find('walruses')).hits[0].preview).toBe('User: Plan: Feed the walruses in `src/**/a/**` f(**a, b > 1)');
});
