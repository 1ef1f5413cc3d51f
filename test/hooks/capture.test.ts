import { expect, test } from 'vitest';
import { findLasting } from '../../src/wording/index.ts';
import { API_KEY } from '../support/secrets.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';
import { conversation, inboxOf, settings, shop } from './support.ts';

const DECISION = 'We decided to store sessions in Redis instead of Postgres, because they expire.';
const GOTCHA = 'Watch out: the tax service rounds each line and not the total.';

// The cases that the patterns were tuned on. Those that score them are in fixtures/capture/.
test.each([
  ['decision', 'assistant', DECISION],
  ['decision', 'user', '我们决定用 SQLite 存本地缓存，因为不需要额外的服务。'],
  ['constraint', 'user', 'Always run the formatter before you commit.'],
  [
    'problem-solution',
    'assistant',
    'The crash was caused by a null `owner` on imported rows. The loader now skips them.',
  ],
  ['problem-solution', 'assistant', 'I fixed the double charge by checking the intent status before capturing.'],
  ['problem-solution', 'user', 'Uploads timed out on the VPN all week. Lowering the MTU to 1400 fixed it.'],
  ['problem-solution', 'assistant', '登录失败的原因是时钟不同步，启用 NTP 后就解决了。'],
  ['gotcha', 'user', GOTCHA],
  ['gotcha', 'assistant', 'The codegen must run before `tsc`, otherwise the client types are missing.'],
  ['gotcha', 'assistant', '注意：删除租户不会级联删除它的 API 密钥。'],
  ['discovery', 'assistant', 'It turns out the CDN caches 404 responses for ten minutes.'],
  ['discovery', 'assistant', '调试后发现网关会去掉 Authorization 请求头。'],
  ['what-changed', 'assistant', 'I raised the worker timeout to 90 seconds in `queue.yml`.'],
  ['what-changed', 'assistant', '已把日志级别的配置从 debug 改为 info。'],
  ['what-changed', 'assistant', 'Implemented cursor pagination for the invoices API, keyed on `(created_at, id)`.'],
  ['what-changed', 'assistant', '实现了基于角色的权限检查，所有管理接口都会经过它。'],
  [undefined, 'user', 'Raise the worker timeout to 90 seconds in queue.yml.'],
  [undefined, 'user', 'Set the port to 8080 in the config and restart it.'],
  [undefined, 'user', 'The problem is that the page goes blank after I log in.'],
  [undefined, 'user', 'Was the crash caused by the null owner on imported rows?'],
  [undefined, 'assistant', 'The slowdown is probably caused by the missing index on `events`.'],
  [undefined, 'assistant', 'The run failed because I had the wrong path in the command.'],
  [undefined, 'assistant', "I'll raise the worker timeout to 90 seconds in the config."],
  [undefined, 'assistant', 'Proposed steps:\n- Set the timeout to 90 seconds in the worker config'],
  [undefined, 'assistant', 'Turns out your editor had not saved the file before the run.'],
  [undefined, 'assistant', 'I disabled the linter config for now so that the build goes through.'],
  [undefined, 'assistant', 'Fixed by reverting.'],
  [undefined, 'assistant', 'Implemented the refund endpoint for card payments in `src/refund.js`.'],
  [undefined, 'assistant', "I've added a new migration for the orders table, and its tests."],
  [undefined, 'assistant', '已实现基于角色的权限检查和相关测试。'],
  [undefined, 'assistant', 'I chose the release skill over a manual tag, because it checks the log.'],
  [undefined, 'assistant', 'A web search is the right fit because the question is about another library.'],
  [undefined, 'assistant', "I'll use the review workflow instead of reading each file, because the change is large."],
  [undefined, 'assistant', "I'm using the testing skill because this is a bug fix, not a feature."],
  [undefined, 'assistant', 'The problem is that the handler reads the cart before the lock is taken.'],
  [undefined, 'assistant', 'Both merge conflicts were resolved by taking the version on the branch.'],
  [undefined, 'assistant', 'Changes:\n- Replaced the inline check in `total` with `isEmpty`.'],
  [undefined, 'assistant', 'Cleanup:\n- Used `MAX_ITEMS` instead of a literal since it exists'],
  [undefined, 'user', '```\nRoot cause: the pool was exhausted by long running reports\n```'],
  [undefined, 'assistant', '我会把日志级别的配置从 debug 改为 info。'],
  [undefined, 'user', '请实现基于角色的权限检查，所有管理接口都要经过它。'],
])('%s, from the %s: %s', (type, speaker, message) => {
  expect(findLasting(message, speaker).map((found) => found.type)).toEqual(type ? [type] : []);
});

test('a cause and its fix make one record', () => {
  const message =
    'The root cause was a stale lock file in the cache folder. I fixed it by clearing the lock at start-up.';
  expect(findLasting(`I looked at the logs.\n\n${message} All tests pass.`, 'assistant')).toMatchObject([
    { text: message },
  ]);
});

test('a capture is searchable at once, and reaches git only when accepted', async () => {
  const workspace = shop();
  await conversation(workspace).prompt(`${DECISION}\n\n${GOTCHA}`);
  const [decision, gotcha] = ['Redis', 'tax'].map((word) => workspace.json(['memory', 'search', word]).hits[0]);
  expect(workspace.mixai(['memory', 'review']).stdout).toMatch(
    /Said by the user on \S+ in Claude Code conversation one:[\s\S]*has 2 proposals/,
  );
  expect(workspace.git('status', '--porcelain')).toBe('');

  const path = `.mixai/decisions/${decision.id}.md`;
  const review = workspace.json(['memory', 'review', '--accept', decision.id.slice(-4), '--reject', gotcha.id]);
  expect(review).toMatchObject({ accepted: [{ path }], rejected: [{ id: gotcha.id }], inbox: [] });
  expect(workspace.git('status', '--porcelain', '-uall')).toMatch(/^(?![\s\S]*forgotten)[\s\S]*decisions\//);
  expect(workspace.mixai(['memory', 'review', '--accept', decision.id])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is not in the inbox'),
  });

  const later = new Date(Date.now() + 3_600_000);
  await conversation(workspace, { id: 'two', now: () => later }).prompt(`${DECISION}\n\n${GOTCHA}`);
  expect(inboxOf(workspace)).toEqual([]);
});

test('export does not propose again what a hook has captured', async () => {
  const workspace = shop();
  const { id, path } = new ClaudeTranscript(workspace).user('Add sessions.').says(DECISION).save();
  await conversation(workspace, { id, path }).reply(DECISION);
  expect(inboxOf(workspace)).toHaveLength(1);
  expect(workspace.json(['export']).records).toEqual([]);
  expect(inboxOf(workspace)).toMatchObject([{ by: 'claude', source: `claude:${id}` }]);
});

test('an error is captured with what fixed it, and looking around is noise', async () => {
  const workspace = shop();
  const chat = conversation(workspace);
  await chat.fail('cat src/tax.js', 'cat: src/tax.js: No such file or directory');
  await chat.fail('cd api && npm test', 'TypeError: rate is not a function');
  await chat.pass('ls -la');
  await chat.edit('src/tax.js');
  await chat.pass('cat src/tax.js');
  expect(inboxOf(workspace)).toEqual([]);
  await chat.pass('cd api && npm test');
  expect(inboxOf(workspace)).toMatchObject([
    {
      type: 'problem-solution',
      title: '`cd api && npm test` failed: TypeError: rate is not a function',
      body: expect.stringContaining('succeeded after editing `src/tax.js`. '),
      files: ['src/tax.js'],
    },
  ]);
});

test('a change to a configuration file is captured with its request, but never one to .env', async () => {
  const workspace = shop({ 'tsconfig.json': '{\n  "strict": false\n}\n', '.env': 'MODE=a\n' });
  const chat = conversation(workspace);
  await chat.prompt('Catch nulls at compile time');
  workspace.write({ 'tsconfig.json': '{\n  "strict": true\n}\n', '.env': 'MODE=b\n', 'src/cart.js': '' });
  for (const file of ['tsconfig.json', '.env', 'src/cart.js']) await chat.edit(file);
  await chat.reply('Done.');
  expect(inboxOf(workspace)).toMatchObject([
    { title: 'Changed tsconfig.json: "strict": true', body: expect.stringContaining('Catch nulls') },
  ]);
});

test('clipping a long request or changed line leaves no part of a key', async () => {
  const workspace = shop({ 'tsconfig.json': '{}\n' });
  const chat = conversation(workspace);
  const padded = (length) => `${'_'.repeat(length)}:${API_KEY}`;
  await chat.prompt([120, 20, 20, 20].map(padded).join(':'));
  workspace.write({ 'tsconfig.json': `${padded(38)}\n` });
  await chat.edit('tsconfig.json');
  await chat.reply('Done.');
  expect(inboxOf(workspace)).toHaveLength(1);
  expect(JSON.stringify(inboxOf(workspace))).not.toContain('sk-ant');
});

test('the cooldown is a setting', async () => {
  const workspace = shop(settings({ cooldownSeconds: 600 }));
  const counts = [];
  for (const minutes of [0, 9, 11]) {
    const chat = conversation(workspace, { now: () => new Date(Date.now() + minutes * 60_000) });
    await chat.fail('npm test', `Error: case ${minutes}`);
    await chat.edit('src/cart.js');
    await chat.pass('npm test');
    counts.push(inboxOf(workspace).length);
  }
  expect(counts).toEqual([1, 1, 2]);
});

test('processes that capture the same at once make one record', async () => {
  const workspace = shop();
  const sendFrom = (session_id) =>
    workspace.mixaiAsync(['hook', 'claude', 'Stop'], {
      input: JSON.stringify({ session_id, last_assistant_message: DECISION }),
    });
  await Promise.all(['a', 'b', 'c', 'd'].map(sendFrom));
  expect(inboxOf(workspace)).toHaveLength(1);
});
