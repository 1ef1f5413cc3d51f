import { expect, test } from 'vitest';
import { serve } from '../mcp/serve.ts';
import { restoreFixture } from '../privacy/support.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';
import { callEveryTool, everyCommand, everyHook } from './every-door.ts';
import { IS_THOROUGH, snapshot } from './support.ts';

/**
 * A project as the first release left it, without caches. Every later release must open it, so never edit or remake it:
 * add to it, or put another format's beside it.
 */
function formatOne() {
  const workspace = restoreFixture('format-1');
  const read = (...args) => {
    const { status, stdout, stderr } = workspace.mixai([...args, '--json']);
    expect({ status, stderr }, args.join(' ')).toEqual({ status: 0, stderr: '' });
    return JSON.parse(stdout);
  };
  return { workspace, read };
}

test('every kind of memory in a format-1 store is read, and none is rewritten', async () => {
  const { workspace, read } = formatOne();
  const { call } = await serve(workspace);
  const found = async (query) => (await call('memory_search', { query })).hits;
  expect(read('memory', 'stats')).toMatchObject({
    kinds: { record: 7, handoff: 2, transcript: 3, digest: 2, page: 10, task: 1, entity: 2 },
    types: { constraint: 2, decision: 1, gotcha: 1, preference: 1, risk: 1 },
    superseded: 1,
    archived: 2,
    damaged: [],
  });
  expect(read('memory', 'show', 'edvs')).toMatchObject({
    type: 'decision',
    title: 'Keep discount codes in a plain object',
    body: 'There are only a handful, so a table is not worth a migration.',
    by: 'claude',
    facts: ['There are five codes'],
    tags: ['pricing'],
    importance: 9,
    supersedes: ['2026-12-25-keep-discount-codes-in-postgres-fx5a'],
  });
  expect(await found('commit messages')).toContainEqual(expect.objectContaining({ place: 'local' }));
  expect((await found('fax')).map(({ type }) => type).sort()).toEqual(['digest', 'note']);
  const inTranscripts = await call('memory_search', { query: 'marzipan', type: 'transcript' });
  expect(inTranscripts.hits).toMatchObject([{ type: 'transcript' }]);
  expect(read('memory', 'review').inbox).toMatchObject([{ body: 'Never use floats for money.' }]);
  expect(read('handoffs').handoffs).toMatchObject([
    { title: expect.stringMatching(/^Add free shipping/), by: 'claude', branch: 'main', fork: false },
    { title: expect.stringMatching(/^Rename the receipt/), fork: true },
  ]);
  expect(await call('get_latest_session')).toMatchObject({
    goal: 'Add gift cards',
    currentStep: 'Validate the balance',
    nextSteps: ['Write the schema'],
    decisions: ['Cards never expire'],
  });
  expect(await call('read_graph')).toEqual({
    entities: [
      { name: 'Checkout', entityType: 'module', observations: ['Takes the payment'] },
      { name: 'Cart', entityType: 'module', observations: [] },
    ],
    relations: [
      { from: 'Checkout', to: 'Cart', relationType: 'reads' },
      { from: 'Shop', to: 'Bank', relationType: 'pays' },
      { from: '2026-12-25-checkout-rounds-twice-x8mu', to: 'Checkout', relationType: 'warns_about' },
    ],
  });
  expect(read('route', 'voucher').pages.map(({ path }) => path)).toContain('.mixai/patterns/add-a-code.md');
  // The baseline accepts it.
  expect((await call('drift_check')).issues.map(({ text }) => text)).not.toContain('src/gone.js');
  expect(workspace.git('status', '--porcelain')).toBe('');

  // The same code must give the same anchor for ever, or every record would be reported as changed.
  const drift = async (query, type) => (await found(query)).find((hit) => hit.type === type).drift;
  const both = async () => [await drift('handful', 'decision'), await drift('marzipan', 'handoff')];
  expect(await both()).toEqual([undefined, undefined]);
  workspace.write({
    'src/discount.js': workspace.read('src/discount.js').replace('0.9', '0.8'),
    'src/cart.js': null,
  });
  expect(await both()).toMatchObject([[{ status: 'changed' }], [{ status: 'gone' }]]);
});

test("so are its settings, and the machine's own data: books, a rolling checkpoint, patches and what can be undone", () => {
  const { workspace, read } = formatOne();
  const set = read('config', 'list').settings.filter(({ isSet }) => isSet);
  expect(Object.fromEntries(set.map(({ key, value }) => [key, value]))).toEqual({
    'brief.maxChars': 5000,
    'handoff.maxTokens': 500,
    'memory.digestSize': 1,
    'memory.keepDigests': 1,
    'providers.codex.model': 'small',
  });
  expect(read('memory', 'spend').total).toMatchObject({ calls: 1, totalTokens: 127, costUsd: 0.01 });
  expect(read('memory', 'savings').kinds).toContainEqual(expect.objectContaining({ kind: 'handoff', count: 2 }));
  expect(read('memory', 'retention').top).toContainEqual(expect.objectContaining({ type: 'decision', accesses: 1 }));

  workspace.write({ 'src/cart.js': 'export const total = 0;\n' });
  workspace.commit('Before the work');
  workspace.json(['continue', 'g48s', '--apply']);
  expect(workspace.read('src/cart.js')).toBe('export const total = 1;\n');
  expect(workspace.json(['export', '--session', 'two']).userTurns).toEqual([
    'Translate the receipt. Never use floats for money.',
  ]);

  // The tombstone keeps a forgotten rule from coming back.
  new ClaudeTranscript(workspace, { id: 'again' }).user('Tidy the cart. Always use pnpm. Never skip the tests.').save();
  expect(workspace.json(['export', '--session', 'again']).records).toMatchObject([{ title: 'Never skip the tests' }]);
  expect(read('memory', 'forget', '--undo').restored).toEqual([expect.stringContaining('always-use-pnpm')]);
  workspace.write({ '.claude/commands/fix.md': 'Mend issue $ARGUMENTS.\n' });
  expect(read('workspace', 'sync', '--dry-run').changes).toContainEqual({
    path: '.gemini/commands/fix.toml',
    action: 'update',
  });
  read('workspace', 'undo', '--yes');
  expect(workspace.exists('.gemini')).toBe(false);
  read('integrate', '--undo', '--yes');
  expect(workspace.read('.mcp.json')).toBe('{\n  "mcpServers": {}\n}\n');
});

test('a newer format is refused by commands and tools, hooks stay silent, and nothing is written', async () => {
  const { workspace } = formatOne();
  const server = await serve(workspace);
  await server.call('memory_search', { query: 'codes' });
  workspace.write({ '.mixai/config.json': '{"format": 2, "brief": "a value of another shape"}' });
  const before = snapshot(workspace.root);
  const refusal = /config\.json says this memory has format 2; this mixai reads format 1\.\sUpdate mixai\./;
  const given = { record: 'edvs', task: 'kh4a', handoff: 'g48s', file: 'src/cart.js', page: 'ROUTER.md' };
  // Other commands open the project as `export` does.
  const commands = everyCommand(given).filter(([name]) => IS_THOROUGH || /^(?:export|doctor|config)$/.test(name));
  for (const args of commands.filter((words) => words.join(' ') !== 'config schema')) {
    const { status, stdout, stderr } = workspace.mixai(args);
    expect.soft(status, args.join(' ')).toBe(args[0] === 'doctor' ? 1 : 2);
    expect.soft(`${stdout}${stderr}`, args.join(' ')).toMatch(args[0] === 'doctor' ? /format 2/ : refusal);
  }
  for (const [name, { isError, content }] of Object.entries(await callEveryTool(server, given)))
    expect.soft([isError, content[0].text], name).toEqual([true, expect.stringMatching(refusal)]);
  for (const call of everyHook(workspace))
    expect(workspace.mixai(...call)).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(snapshot(workspace.root)).toEqual(before);
});
