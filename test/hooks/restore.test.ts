import { appendFileSync, rmSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript, CodexTranscript, installCapture } from '../support/transcripts.mjs';
import { conversation, send, settings, shop } from './support.ts';

const REQUEST = 'Add discount codes to the cart. Never touch legacy.js.';

function atWork(workspace) {
  const transcript = new ClaudeTranscript(workspace)
    .user(REQUEST)
    .plans({ 'Write applyDiscount': 'completed', 'Document the codes': 'pending' })
    .edits('src/discount.js')
    .runs('npm test', 'not ok 2 - SAVE10', 1)
    .says('Decision: keep the codes in a plain object, because there are few.')
    .save();
  return { transcript, chat: conversation(workspace, { id: transcript.id, path: transcript.path }) };
}

function expectWork(text) {
  for (const fact of [REQUEST, 'Document the codes', 'src/discount.js', 'npm test', 'in a plain object'])
    expect(text).toContain(fact);
}

test('the work comes back after a compaction, a clear, and in the next agent, with no handoff', async () => {
  const workspace = shop();
  const { chat } = atWork(workspace);
  await chat.event('PreCompact');
  const other = conversation(workspace, { id: 'other', agent: 'codex' });
  expectWork(await other.start());
  expectWork(await conversation(workspace, { id: 'fresh' }).start('clear'));
  await other.prompt('Translate the landing page into French.');
  expectWork(await chat.start('compact'));
  expect(workspace.json(['brief']).text).toContain('into French');
  workspace.git('switch', '--quiet', '--create', 'elsewhere', 'main');
  expect(await conversation(workspace, { id: 'third' }).start()).not.toMatch(/discount|French/);
});

test('two hooks that run at once give the brief once', async () => {
  const { chat } = atWork(shop());
  await chat.event('PreCompact');
  const contexts = await Promise.all([chat.prompt('Carry on.'), chat.prompt('And be quick.')]);
  expect(contexts.filter((context) => context?.includes(REQUEST))).toHaveLength(1);
});

test('a turn that crashed is read from its transcript by the next agent, which can go on from "continue"', async () => {
  const workspace = shop();
  const { chat, transcript } = atWork(workspace);
  await chat.reply();
  transcript.user('Also cap discount codes at 50%.').edits('src/cap.js').save();
  const next = conversation(workspace, { id: 'next', agent: 'codex' });
  expect(await next.start()).toContain('src/cap.js');
  await next.prompt('continue');
  expect(await next.start('compact')).toContain(REQUEST);
});

test('a handoff stands until there is newer work', async () => {
  const workspace = shop();
  const { chat } = atWork(workspace);
  await chat.reply();
  const { path } = workspace.json(['export', '--note', 'Start with the rounding']);
  await chat.reply('The handoff is saved.');
  const next = conversation(workspace, { id: 'next' });
  expect(await next.start()).toContain('Start with the rounding');
  await next.prompt('Translate the landing page into French.');
  const later = await conversation(workspace, { id: 'later' }).start();
  expect(later).toContain('into French');
  expect(later).toContain('`.mixai/HANDOFF.md`: It is older than the work above');
  expect(workspace.read('.mixai/HANDOFF.md')).toBe(workspace.read(path));
});

test('export falls back on the rolling checkpoint, which has no secret and each step once', async () => {
  const workspace = shop();
  const secret = `ghp_${'a1B2c3D4e'.repeat(4)}`;
  const { chat, transcript } = atWork(workspace);
  await chat.reply();
  await chat.prompt(`Push with ${secret}`);
  transcript.user(`Push with ${secret}`).hitsLimit().save();
  await Promise.all([chat.event('SessionEnd'), chat.event('SessionEnd')]);
  rmSync(transcript.path);
  expect(workspace.json(['export'])).toMatchObject({
    session: transcript.id,
    userTurns: [REQUEST, expect.stringMatching(/^Push with \[redacted/)],
    filesTouched: ['src/discount.js'],
    openTodos: [{ text: 'Document the codes' }],
    failingChecks: ['npm test'],
    endedBy: 'usage_limit',
  });
  for (const file of workspace.stored()) expect(workspace.read(file)).not.toContain(secret);
});

test('only what is new is read, a half-written line waits, and a cut transcript is read again', async () => {
  const workspace = shop();
  const { chat, transcript } = atWork(workspace);
  await chat.reply();
  const read = transcript.text().length;
  const rewritten = (text) => text.replace('discount codes', 'DISCOUNT CODES');
  transcript.user('Round down, 向下取整.').save((text) => rewritten(text).slice(0, read + 150));
  await chat.event('PreCompact');
  transcript.save(rewritten);
  expect(await chat.start('compact')).toContain(REQUEST);
  rmSync(transcript.path);
  expect(workspace.json(['export']).userTurns).toEqual([REQUEST, 'Round down, 向下取整.']);

  new ClaudeTranscript(workspace, { id: transcript.id }).user('Start over with vouchers.').save();
  expect(await chat.start('compact')).toMatch(/## Objective\s+Start over with vouchers/);
});

test('a long conversation keeps a small checkpoint, with its first request, its rules and its last work', async () => {
  const workspace = shop();
  const { chat, transcript } = atWork(workspace);
  for (let round = 0; round < 6; round++) {
    transcript.rows = [];
    if (round === 2) transcript.user('Do not add any dependencies to the discount work.');
    for (let step = 0; step < 60; step++) transcript.says(`Step ${step}. ${'Looked at the totals. '.repeat(60)}`);
    transcript.edits(`src/part${round}.js`).runs('cat big.log', 'x'.repeat(round === 0 ? 5e6 : 10));
    appendFileSync(transcript.path, transcript.text());
    await chat.reply();
  }
  const [journal] = workspace.list('.git/mixai/rolling');
  expect(statSync(workspace.path(journal)).size).toBeLessThan(270_000);
  const brief = await chat.start('compact');
  expectWork(brief);
  expect(brief).toMatch(/Do not add any dependencies[\s\S]*part5\.js/);
});

test.each([
  ['codex', 'Stop', 'Add discount codes'],
  ['copilot', 'agentStop', 'Fix the cart total'],
])('a real transcript of %s is followed', async (agent, name, request) => {
  const workspace = shop();
  const path = installCapture(workspace, agent, 'compacted');
  await send(workspace, agent, { session_id: 'one', transcript_path: path }, { name });
  expect(await conversation(workspace).start()).toMatch(new RegExp(`${request}[^]*Files changed[^]*src/cart.js`));
});

test('a checkpoint that came through git is not used', async () => {
  const workspace = shop();
  await atWork(workspace).chat.reply();
  const [journal] = workspace.list('.git/mixai/rolling');
  workspace.write({ [journal.replace('.git/mixai', '.mixai/local')]: workspace.read(journal), [journal]: null });
  workspace.git('add', '--force', '.mixai/local/rolling');
  expect(await conversation(workspace, { id: 'next' }).start()).not.toContain('discount');
});

test('the brief fits the agent’s cap in bytes, with the work first', async () => {
  const records = Array.from({ length: 90 }, (_, n) => [
    `.mixai/decisions/${n}.md`,
    `# ${n} ${'价格以分为单位保存'.repeat(20)}\n`,
  ]);
  const workspace = shop({ ...Object.fromEntries(records), ...settings({}, { brief: { maxChars: 50_000 } }) });
  await atWork(workspace).chat.reply();
  const brief = await conversation(workspace, { id: 'next', agent: 'codex' }).start();
  expect(Buffer.byteLength(brief)).toBeLessThanOrEqual(10_000);
  expect(brief).toMatch(/Add discount codes[\s\S]*价格[\s\S]*More: /);
});

test('Gemini CLI gets its brief with the first prompt, and again after a compression that was asked for', async () => {
  const chat = conversation(shop(), { agent: 'gemini' });
  const prompt = async () => (await chat.event('BeforeAgent', { prompt: REQUEST })).context;
  expect(await chat.start()).toBeUndefined();
  expect(await prompt()).toContain('## Git');
  await chat.event('PreCompress', { trigger: 'auto' });
  expect(await prompt()).toBeUndefined();
  await chat.event('PreCompress', { trigger: 'manual' });
  expect(await prompt()).toContain(REQUEST);
});

test('a conversation that switch starts gets no brief beside its handoff, and any other does', async () => {
  const workspace = shop();
  atWork(workspace);
  workspace.addProgram('codex', '');
  const { launch } = workspace.json(['switch', 'codex']);
  const started = conversation(workspace, { agent: 'codex' });
  expect([await started.start(), await started.prompt(launch.args.at(-1))]).toEqual([undefined, undefined]);
  expect(await started.start('compact')).toContain(REQUEST);

  workspace.json(['switch', 'codex']);
  const unrelated = conversation(workspace, { agent: 'codex', id: 'two' });
  expect([await unrelated.start(), await unrelated.prompt('Hello')]).toEqual([
    undefined,
    expect.stringContaining(REQUEST),
  ]);
});

const MEMORY = {
  '.mixai/decisions/codes.md': '# Keep discount codes in a plain object\n\nThere are only a handful.\n',
  '.mixai/decisions/retry.md': '# Webhook retries use exponential backoff\n',
  '.mixai/decisions/old.md': '---\nstatus: superseded\n---\n# Webhook retries are linear\n',
  '.mixai/notes/fen.md': '# 微信支付回调的金额单位是分\n',
  '.mixai/notes/ci.md': '# The test suite needs Docker\n\nRun the build first.\n',
  '.git/mixai/inbox/guess.md': '# Discount codes may be case sensitive\n',
};

test('a prompt gets the records that clearly bear on it, and usually none', async () => {
  const workspace = sandbox({ files: MEMORY });
  const cases = {
    'Should we move the discount codes to Postgres?': ['codes'],
    'Change the retry policy for the payment webhook': ['retry'],
    '为什么支付回调的金额不对？': ['fen'],
    'run the tests and fix the build': [],
    'Add a plain footer to the landing page': [],
    'Why is this object undefined?': [],
    帮我改一下首页的颜色: [],
    continue: [],
  };
  for (const [prompt, ids] of Object.entries(cases)) {
    const context = await conversation(workspace, { id: `n${prompt.length}` }).prompt(prompt);
    expect([prompt, context?.match(/(?<=\[)\w+(?=\]$)/gm) ?? []]).toEqual([prompt, ids]);
  }
});

test('a record is given once in a conversation, counting its brief', async () => {
  const workspace = sandbox({ files: MEMORY });
  const [chat, briefed] = [conversation(workspace), conversation(workspace, { id: 'two' })];
  expect(await chat.prompt('List the discount codes')).toContain('[codes]');
  expect(await chat.prompt('Sort the discount codes')).toBeUndefined();
  expect(await briefed.start()).toContain('[codes]');
  expect(await briefed.prompt('List the discount codes')).toBeUndefined();
});

test('at a limit the user is told which agents are ready, and none is started to find out', async () => {
  const workspace = shop();
  workspace.addProgram('codex', `require('fs').writeFileSync(${JSON.stringify(workspace.path('started'))}, '')`);
  const { chat, transcript } = atWork(workspace);
  expect((await chat.reply()).notice).toBeUndefined();
  transcript.user('Go on').hitsLimit().save();
  const told = /^mixai: Claude Code is at its usage limit until .* Ready: Codex\. .*mixai switch codex --from claude$/;
  expect((await chat.event('StopFailure', { error: 'rate_limit' })).notice).toMatch(told);
  expect((await chat.event('UserPromptSubmit', { prompt: 'Please' })).notice).toMatch(told);
  expect(workspace.exists('started')).toBe(false);
});

test('near a limit the user is told once', async () => {
  const workspace = shop();
  const transcript = new CodexTranscript(workspace).user(REQUEST).save();
  const chat = conversation(workspace, { agent: 'codex', path: transcript.path });
  const noticeAt = async (used_percent) => {
    const payload = { type: 'token_count', rate_limits: { primary: { used_percent, resets_at: 4102444800 } } };
    appendFileSync(transcript.path, `${JSON.stringify({ type: 'event_msg', payload })}\n`);
    return (await chat.reply('Done.')).notice;
  };
  expect([await noticeAt(50), await noticeAt(93), await noticeAt(95)]).toEqual([
    undefined,
    expect.stringMatching(/Codex has used 93% .* No other agent is ready/),
    undefined,
  ]);
});
