import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runWithAgent } from '../../src/run/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { appData, openInEditor } from '../support/stores.ts';
import { claudeTranscript, replyRow, userRow, withAgents } from './support.ts';

const jsonLines = (rows) => `${rows.map((row) => (typeof row === 'string' ? row : JSON.stringify(row))).join('\n')}\n`;
const spend = (workspace, ...flags) => workspace.json(['memory', 'spend', ...flags]);
const tokensBy = (workspace, grouping, ...flags) =>
  spend(workspace, '--group-by', grouping, ...flags).groups.map(({ key, totalTokens }) => [key, totalTokens]);

test('shows each call by agent and purpose, with bars, and says what is unknown', async () => {
  const workspace = withAgents();
  expect(workspace.mixai(['memory', 'spend']).stdout).toContain('no model call');
  workspace.json(['run', 'Go']);
  await runWithAgent(projectOf(workspace), { prompt: 'Mend', write: true, provider: 'codex', purpose: 'sync' });
  expect(workspace.mixai(['memory', 'spend']).stdout.split('\n')).toEqual([
    'Agent   Calls  Input  Output  Cache read  Cache write  Est. cost',
    'claude      1  7,000     350       2,100        1,400     $0.042  ████████████',
    'codex       1  2,800     200       1,200            0          ?  █████',
    'Total       2  9,800     550       3,300        1,400    $0.042+',
    '',
    expect.stringMatching(/^An estimate, .* list prices of 20\d\d-\d\d-\d\d\./),
    'No price, so left out: the cost of 1 call (model unknown).',
    "These are mixai's own calls. --sessions adds your conversations.",
    '',
  ]);
  expect(tokensBy(workspace, 'purpose')).toEqual([
    ['run', 10_850],
    ['sync', 4200],
  ]);
  expect(tokensBy(workspace, 'model')).toEqual([
    ['claude-opus-5-6', 10_850],
    ['unknown', 4200],
  ]);
  expect(tokensBy(workspace, 'branch')).toEqual([['main', 15_050]]);
  expect(workspace.mixai(['memory', 'spend', '--group-by', 'week']).status).toBe(2);
});

test('goes by the local day, keeps a call that never ended, and skips damaged lines', () => {
  const call = (id, date, rest) => ({ id, date, agent: 'claude', purpose: 'run', ...rest });
  const usage = [{ inputTokens: 10, outputTokens: 1 }];
  const workspace = sandbox();
  workspace.write({
    '.git/mixai/ledger/calls.jsonl': jsonLines([
      call('a', '2026-03-02T23:30:00Z'),
      call('a', '2026-03-02T23:30:00Z', { usage }),
      call('b', '2026-03-01T08:00:00Z'),
      '{"id":"torn',
      call('c', 'yesterday', { usage }),
      call('d', '2026-03-01T08:00:00Z', { usage: [null, { inputTokens: '7' }] }),
    ]),
  });
  const { groups, total } = workspace.json(['memory', 'spend', '--group-by', 'day'], { env: { TZ: 'Asia/Tokyo' } });
  expect(groups).toMatchObject([
    { key: '2026-03-01', totalTokens: null },
    { key: '2026-03-03', totalTokens: 11, cacheReadTokens: null },
  ]);
  expect(total).toMatchObject({ calls: 2, callsWithoutTokens: 1, costUsd: null });
});

test("--sessions counts each of Claude Code's replies once, across its rows, forks and subagents", () => {
  const workspace = sandbox();
  const first = [userRow('Add codes'), replyRow('a', '2026-03-01T10:00:00Z'), replyRow('a', '2026-03-01T10:00:01Z')];
  workspace.write({
    ...claudeTranscript(workspace, 'one', first),
    ...claudeTranscript(workspace, 'one/subagents/agent-1', [replyRow('b', '2026-03-01T11:00:00Z')]),
    ...claudeTranscript(workspace, 'fork', [...first, userRow('And tests'), replyRow('c', '2026-03-02T10:00:00Z')]),
  });
  expect([spend(workspace).total.calls, spend(workspace, '--sessions').total.calls]).toEqual([0, 3]);
  expect(tokensBy(workspace, 'day', '--sessions')).toEqual([
    ['2026-03-01', 3100],
    ['2026-03-02', 1550],
  ]);
});

test("--sessions adds only what came after a run in that run's conversation", () => {
  const workspace = withAgents();
  const [{ session }] = workspace.json(['run', 'Go']).attempts;
  const ofRun = [userRow('Go'), replyRow('a', new Date(Date.now() - 60_000).toISOString())];
  workspace.write({
    ...claudeTranscript(workspace, 'fork', ofRun),
    ...claudeTranscript(workspace, session, [...ofRun, userRow('More'), replyRow('b')]),
  });
  expect(tokensBy(workspace, 'purpose', '--sessions')).toEqual([
    ['run', 10_850],
    ['session', 1550],
  ]);
});

test.each([
  ['usage records', true],
  ['the repeating counts of older versions', false],
])("--sessions reads Codex's %s", (_, hasRecords) => {
  const workspace = sandbox();
  const usage = { input_tokens: 1000, cached_input_tokens: 300, output_tokens: 50, total_tokens: 1050 };
  const reply = (number) => {
    const info = { last_token_usage: usage, total_token_usage: { total_tokens: 1050 * number } };
    const count = { type: 'event_msg', payload: { type: 'token_count', info } };
    return [
      ...(hasRecords ? [{ type: 'token_usage_record', payload: { response_id: `r${number}`, usage } }] : []),
      count,
      count,
    ];
  };
  workspace.write({
    [join(workspace.home, '.codex/sessions/2026/03/01/rollout-t1.jsonl')]: jsonLines([
      { type: 'session_meta', payload: { id: 't1', cwd: workspace.root } },
      { type: 'turn_context', payload: { model: 'gpt-5.5' } },
      { type: 'event_msg', payload: { type: 'user_message', message: 'Add codes' } },
      ...reply(1),
      ...reply(2),
    ]),
  });
  expect(spend(workspace, '--sessions', '--group-by', 'model').groups).toMatchObject([
    { key: 'gpt-5.5', calls: 2, inputTokens: 1400, cacheReadTokens: 600, outputTokens: 100 },
  ]);
});

test("a Codex fork's copy of earlier counts adds nothing, and an unrelated thread with equal counts does", () => {
  const workspace = sandbox();
  const save = (id, day, parent, inputs, source) => {
    let total = 0;
    const counts = inputs.map((input) => {
      total += input;
      const info = { last_token_usage: { input_tokens: input }, total_token_usage: { total_tokens: total } };
      return { type: 'event_msg', timestamp: `2026-03-0${day}T12:00:00Z`, payload: { type: 'token_count', info } };
    });
    workspace.write({
      [join(workspace.home, `.codex/sessions/rollout-${id}.jsonl`)]: jsonLines([
        { type: 'session_meta', payload: { id, cwd: workspace.root, forked_from_id: parent, source } },
        { type: 'event_msg', payload: { type: 'user_message', message: 'Add codes' } },
        ...counts,
      ]),
    });
  };
  save('parent', 1, undefined, [700]);
  save('fork', 2, 'parent', [700, 20]);
  save('fork-of-fork', 3, 'fork', [700, 20, 3]);
  save('unrelated', 4, undefined, [700]);
  save('orphan', 5, 'deleted', [50, 1]);
  save('other-orphan', 5, 'deleted', [50, 2]);
  const spawnedBy = (parent_thread_id) => ({ subagent: { thread_spawn: { parent_thread_id } } });
  save('subagent', 6, 'parent', [700, 9], spawnedBy('parent'));
  save('its-subagent', 7, undefined, [4], spawnedBy('subagent'));
  expect(tokensBy(workspace, 'day', '--sessions').map(([, tokens]) => tokens)).toEqual([700, 20, 3, 700, 53, 9, 4]);
});

test('a conversation whose transcript counts nothing is not taken for one call', () => {
  const workspace = sandbox();
  const storage = openInEditor(workspace, join(appData(workspace, 'Code'), 'User'), 'abc');
  workspace.write({ [join(storage, 'chatSessions/a.json')]: '{"requests": [{"message": {"text": "Add codes"}}]}' });
  expect(spend(workspace, '--sessions').total).toMatchObject({ calls: 0, conversationsWithoutTokens: 1 });
  expect(workspace.mixai(['memory', 'spend', '--sessions']).stdout).toMatch(/^vscode +\? +\?.*all of 1 conversation/ms);
});
