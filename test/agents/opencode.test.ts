// The fixtures are the conversation tables and the output of the real OpenCode 1.19.5 and 2.2.5, with a mock model.
import { copyFileSync, readFileSync, renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addAgent, captured, starts } from '../run/support.ts';
import { createDatabase } from '../support/database.ts';
import { sandbox } from '../support/sandbox.ts';
import { exported, insertRows, listOn, sessionIds } from '../support/stores.ts';
import { CHECKOUT } from '../support/workspace.mjs';

const PROMPTS = [
  'Fix the cart total so it multiplies price by quantity, then add discount codes.',
  'Good. Do not add any dependencies. Now add SAVE10 in a new file.',
  'What is left to do?',
];
const WORKED = { 1: 'ses_d53a2257bffe7hK0drlnUfA0BC', 2: 'ses_demo0001' };
const LIMITED = { 1: 'ses_d539a76ffffeEyVogidzmw4D8j', 2: 'ses_demo0002' };

const databaseOf = (workspace) => join(workspace.home, '.local/share/opencode/opencode.db');
const change = (workspace, sql) => createDatabase(databaseOf(workspace), `PRAGMA foreign_keys = OFF; ${sql}`);

function addStore(workspace, version) {
  const dump = readFileSync(join(CHECKOUT, `test/fixtures/opencode/v${version}.sql`), 'utf8');
  const sql = dump
    .replaceAll('/home/dev/demo-shop', workspace.root)
    .replace(/^CREATE (?:UNIQUE )?(?:TABLE|INDEX)/gm, '$& IF NOT EXISTS');
  change(workspace, `PRAGMA journal_mode = WAL; ${sql}`);
}

function withStore(...versions) {
  const workspace = sandbox();
  for (const version of versions) addStore(workspace, version);
  return workspace;
}

test.each([
  [1, [{ text: 'Write tests for discounts', status: 'in_progress' }], '2026-12-25T08:51:27.988Z'],
  [2, [], '2026-12-25T08:54:47.509Z'],
])('version %i gives prompts, edits, checks, limits and tokens', (version, openTodos, resetsAt) => {
  const workspace = withStore(version);
  const result = exported(workspace, '--session', WORKED[version]);
  expect(result).toMatchObject({
    userTurns: PROMPTS,
    filesTouched: ['src/cart.js', 'src/discount.js'],
    openTodos,
    endedBy: 'completed',
  });
  expect(result.handoff).toMatch(/Passed.*node test\/cart\.test\.js/);
  expect(result.handoff).not.toContain('MARK_');
  expect(exported(workspace, '--session', LIMITED[version])).toMatchObject({ endedBy: 'usage_limit', resetsAt });
  expect(workspace.json(['memory', 'spend', '--sessions']).total.inputTokens).toBe(version === 1 ? 21_100 : 12_000);
  expect(workspace.list(workspace.env.TMPDIR)).toEqual([]);
});

test('a session that version 2 copied is listed once, and read from the copy that was used last', () => {
  const workspace = withStore(1, 2);
  const note = '[Attachment unavailable after migration: a.png]\n';
  change(
    workspace,
    `UPDATE session_v2 SET id = '${WORKED[1]}' WHERE id = '${WORKED[2]}';
    UPDATE session_message SET session_id = '${WORKED[1]}' WHERE session_id = '${WORKED[2]}';
    UPDATE session_message SET data = json_set(data, '$.text', '${note}"Say \\"when\\" now"') WHERE seq = 76;`,
  );
  expect(sessionIds(workspace)).toEqual([LIMITED[1], WORKED[1], LIMITED[2]]);
  expect(exported(workspace, '--session', WORKED[1]).userTurns.at(-1)).toBe('Say "when" now');
  change(workspace, 'UPDATE session SET time_updated = time_updated + 1000000');
  expect(exported(workspace, '--session', WORKED[1]).userTurns).toEqual(PROMPTS);
});

test("a subagent gives only its edits, an undone turn nothing, and a clone's sessions are its own", () => {
  const workspace = withStore(1);
  change(
    workspace,
    `UPDATE session SET parent_id = '${WORKED[1]}' WHERE id = '${LIMITED[1]}';
    UPDATE session SET revert = '{"messageID":"msg_2ac5e54b20015xbQMxyB5gu2Ig"}' WHERE id = '${WORKED[1]}';`,
  );
  expect(sessionIds(workspace)).toEqual([WORKED[1]]);
  expect(exported(workspace)).toMatchObject({
    userTurns: PROMPTS.slice(0, 1),
    filesTouched: ['src/cart.js', 'src/shipping.js'],
    endedBy: 'completed',
  });
  change(workspace, `UPDATE session SET directory = directory || '-clone'`);
  expect(sessionIds(workspace)).toEqual([]);
});

test('a limit that version 2 is still waiting out shows in the handoff and in status', () => {
  const workspace = withStore(2);
  const now = Date.now();
  const error = { type: 'provider.rate-limit', message: 'Slow down.', status: 429, retryAfterMs: 7_200_000 };
  const waiting = { time: { created: now }, content: [], retry: { attempt: 2, at: now + 900_000, error } };
  change(workspace, insertRows('session_message', [['msg_w', WORKED[2], 'assistant', 99, now, now, waiting]]));
  const resetsAt = new Date(now + 7_200_000).toISOString();
  expect(exported(workspace)).toMatchObject({ endedBy: 'usage_limit', resetsAt });
  expect(workspace.json(['status']).agents.find(({ id }) => id === 'opencode').limitedUntil).toBe(resetsAt);
});

test('only a session of version 2 is opened with a prompt', () => {
  const workspace = withStore(1, 2);
  const switchTo = (id) => ['switch', 'opencode', '--from', 'opencode', '--to-session', id, '--no-launch'];
  expect(workspace.json(switchTo(WORKED[2])).launch.args.slice(0, 3)).toEqual(['--session', WORKED[2], '--prompt']);
  expect(workspace.mixai(switchTo(WORKED[1])).status).toBe(2);
});

test('the database is in the same place on every system, unless a variable moves it', async () => {
  const workspace = withStore(2);
  for (const platform of ['darwin', 'win32']) expect(await listOn(workspace, 'opencode', { platform })).toHaveLength(2);
  for (const env of [{ XDG_DATA_HOME: join(workspace.home, '.local/share') }, { OPENCODE_DB: databaseOf(workspace) }])
    expect(await listOn(workspace, 'opencode', { home: workspace.base, env })).toHaveLength(2);
});

test("another channel's database is read too, and a copy of one adds nothing", () => {
  const workspace = withStore(1);
  const beside = (name) => join(databaseOf(workspace), '..', name);
  renameSync(databaseOf(workspace), beside('opencode-stable.db'));
  expect(exported(workspace, '--session', WORKED[1]).userTurns).toEqual(PROMPTS);
  const spent = () => workspace.json(['memory', 'spend', '--sessions']).total;
  const alone = spent();
  expect(alone.totalTokens).toBeGreaterThan(0);
  copyFileSync(beside('opencode-stable.db'), beside('opencode-copy.db'));
  expect(spent()).toEqual(alone);

  addStore(workspace, 2);
  workspace.write({ [beside('opencode-torn.db')]: 'not a database' });
  utimesSync(beside('opencode-torn.db'), 1, 1);
  expect(sessionIds(workspace)).toEqual([WORKED[1], WORKED[2], LIMITED[1], LIMITED[2]].sort());
  expect(exported(workspace, '--session', WORKED[1]).userTurns).toEqual(PROMPTS);
});

test('a run gives the last text, and knows the rate limit of either version', () => {
  const workspace = sandbox();
  addAgent(workspace, 'opencode', { events: captured('opencode', 'v2-completed') });
  expect(workspace.json(['run', 'Fix the total']).text).toMatch(/^The total now counts/);
  expect(starts(workspace)[0].args).toEqual(expect.arrayContaining(['--agent', 'mixai-read-only', '--pure']));
  for (const capture of ['v1-rate-limit', 'v2-rate-limit']) {
    addAgent(workspace, 'opencode', { events: captured('opencode', capture), exit: 1 });
    expect(workspace.json(['run', '--provider', 'opencode', 'Fix it']).attempts).toMatchObject([
      { outcome: 'usage_limit' },
    ]);
  }
});

test.each([
  ['.opencode/plugins/helper.js', ''],
  ['opencode.jsonc', '{ /* ours */ "plugins": ["./helper.js"], }'],
])('version 1 gets no read-only run where %s would run a plugin', (file, content) => {
  const workspace = sandbox({ files: { [file]: content } });
  addAgent(workspace, 'opencode');
  expect(workspace.mixai(['run', 'Explain it']).stderr).toContain(
    `plugins in ${workspace.path(file.replace('/helper.js', ''))}`,
  );
  expect(starts(workspace)).toEqual([]);
});
