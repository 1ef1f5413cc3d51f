import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pricer } from '../../src/ledger/index.ts';
import { spendRows } from '../../src/run/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { claudeTranscript, userRow } from './support.ts';

const costOf = (model, rest, own = {}) => pricer(own)({ model, inputTokens: 10_000, outputTokens: 1000, ...rest });

test.each([
  ['claude-sonnet-4-5-20250929', {}, 0.045],
  ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', {}, 0.045],
  ['claude-3-5-sonnet-v2@20241022', {}, 0.045],
  ['openrouter/anthropic/claude-sonnet-4.5', {}, 0.045],
  ['global.anthropic.claude-opus-4-6-v1[1m]', {}, 0.075],
  ['claude-opus-4-20250514', {}, 0.225],
  ['gpt-4o-2024-08-06', {}, 0.035],
  ['gpt-4o-2024-05-13', {}, 0.065],
  ['MiniMax-M2.5', {}, 0.0042],
  ['claude-opus-4-6', { cacheReadTokens: 100_000, cacheWriteTokens: 3000, cacheWrite1hTokens: 1000 }, 0.1475],
  ['gpt-5.5', { cacheReadTokens: 262_000 }, 0.211],
  ['gpt-5.5', { cacheReadTokens: 263_000 }, 0.408],
  ['gpt-5.5', { cacheReadTokens: 263_000, isSum: true }, 0.2115],
  ['gpt-5.5', { tier: 'fast' }, 0.2],
  ['gpt-5.5', { costUsd: 7 }, 7],
  // Claude Code reported these two costs itself.
  ['claude-opus-5-6', { inputTokens: 2000, outputTokens: 100, cacheReadTokens: 600, cacheWriteTokens: 400 }, 0.01212],
  [
    'claude-sonnet-5-6',
    { inputTokens: 4000, outputTokens: 200, cacheReadTokens: 1200, cacheWriteTokens: 800 },
    0.01212,
  ],
])('%s with %j costs $%d', (model, rest, cost) => {
  expect(costOf(model, rest)).toBeCloseTo(cost, 8);
});

test('a model or a tier that is only like a listed one has no price', () => {
  const models = [
    'claude-opus-4-9',
    'claude-opus',
    'gpt-5.3-codex-spark',
    'z-ai/glm-4.6:free',
    'constructor',
    undefined,
  ];
  expect(models.filter((model) => costOf(model) !== undefined)).toEqual([]);
  expect([costOf('gpt-5.5', { tier: 'flex' }), costOf('gpt-5-codex', { tier: 'fast' })]).toEqual([
    undefined,
    undefined,
  ]);
});

test("the user's price outranks the list and the agent, and a rate that it lacks is not made up", () => {
  expect(costOf('gpt-5.5-2026-04-23', { costUsd: 7 }, { 'gpt-5.5': { input: 1 } })).toBeCloseTo(0.04, 8);
  const own = { ours: { input: 1, output: 2 } };
  expect([costOf('ours', {}, own), costOf('ours', { cacheReadTokens: 1 }, own)]).toEqual([0.012, undefined]);
});

test('conversations are priced by call and branch, and a model with no price shows until it is given one', async () => {
  const workspace = sandbox();
  const timestamp = '2026-03-01T12:00:00Z';
  const reply = (id, model, gitBranch, usage) => {
    const message = { id, model, content: [], usage: { input_tokens: 100_000, output_tokens: 0, ...usage } };
    return { type: 'assistant', timestamp, gitBranch, message };
  };
  const hour = { cache_creation_input_tokens: 50_000, cache_creation: { ephemeral_1h_input_tokens: 50_000 } };
  const advice = { type: 'advisor_message', model: 'claude-opus-4-1', input_tokens: 100_000 };
  const progress = { type: 'progress', gitBranch: 'codes', data: { message: reply('e', 'claude-haiku-4-5') } };
  workspace.write({
    ...claudeTranscript(workspace, 'one', [
      userRow('Add codes'),
      reply('a', 'claude-opus-4-6', 'main', { ...hour, output_tokens: 4000 }),
      reply('b', 'claude-haiku-4-5', 'codes', { iterations: [{ type: 'message' }, advice] }),
      reply('c', 'ours-1.5', 'codes'),
      progress,
    ]),
    ...claudeTranscript(workspace, 'one/subagents/workflows/w1/agent-1', [
      reply('a', 'claude-opus-4-6', 'main'),
      reply('d', 'claude-opus-5', 'codes', { speed: 'fast' }),
    ]),
  });
  const byBranch = ['memory', 'spend', '--sessions', '--group-by', 'branch'];
  expect(workspace.json(byBranch).groups).toMatchObject([
    { key: 'codes', calls: 5, costUsd: null, estimatedCostUsd: 2.7, callsWithoutEstimate: 1 },
    { key: 'main', calls: 1, costUsd: null, estimatedCostUsd: 1.1, unpricedModels: [] },
  ]);
  expect(workspace.mixai(byBranch).stdout).toMatch(/^Total .* \$3\.80\+$.*1 call \(model ours-1\.5\)/ms);
  workspace.json(['config', 'set', 'prices.ours-1.5.input', '2']);
  const { rows, total } = await spendRows(projectOf(workspace));
  expect(total).toMatchObject({ estimatedCostUsd: 4, callsWithoutEstimate: 0, callsWithoutCost: 6 });
  expect(rows.filter(({ model }) => model === 'claude-haiku-4-5')).toMatchObject([
    { agent: 'claude', branch: 'codes', calls: 2, totalTokens: 200_000, estimatedCostUsd: 0.2 },
  ]);
  workspace.json(['config', 'unset', 'prices.ours-1.5']);
  expect(workspace.json(byBranch).total.unpricedModels).toEqual(['ours-1.5']);
});

test("a Codex thread's calls follow a checkout and its service tier, after it moved to another folder too", async () => {
  const workspace = sandbox({ files: { 'src/a.js': '' } });
  const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();
  const usage = { input_tokens: 100_000, output_tokens: 0 };
  const call = (id, timestamp) => ({ type: 'token_usage_record', timestamp, payload: { response_id: id, usage } });
  workspace.run('git', ['checkout', '-qb', 'codes'], { env: { GIT_COMMITTER_DATE: inHours(2) } });
  const rows = [
    { type: 'session_meta', timestamp: inHours(1), payload: { id: 't', cwd: workspace.root, git: { branch: 'main' } } },
    { type: 'turn_context', payload: { model: 'gpt-5.5', cwd: workspace.path('src') } },
    { type: 'event_msg', payload: { type: 'user_message', message: 'Add codes' } },
    call('a', inHours(1)),
    { type: 'event_msg', payload: { type: 'thread_settings_applied', thread_settings: { service_tier: 'priority' } } },
    call('b', inHours(3)),
  ];
  workspace.write({
    [join(workspace.home, '.codex/sessions/rollout-t.jsonl')]: `${rows.map((row) => JSON.stringify(row)).join('\n')}\n`,
  });
  expect((await spendRows(projectOf(workspace))).rows).toMatchObject([
    { branch: 'main', estimatedCostUsd: 0.5 },
    { branch: 'codes', estimatedCostUsd: 1.25 },
  ]);
});
