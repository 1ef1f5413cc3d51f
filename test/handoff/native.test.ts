import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Replay } from '../../src/handoff/native/replay.ts';
import { sandbox } from '../support/sandbox.ts';
import { API_KEY, PRIVATE_KEY, PRIVATE_KEY_BODY } from '../support/secrets.ts';
import { ClaudeTranscript, CodexTranscript } from '../support/transcripts.mjs';

const GOAL = 'Add discount codes to the cart. Never touch legacy.js.';

function limited() {
  const workspace = sandbox({ files: { 'a.js': '' } });
  const source = new ClaudeTranscript(workspace)
    .user(GOAL)
    .plans({ 'Document it': 'in_progress' })
    .edits('src/discount.js')
    .runs('cat .env', `KEY=${API_KEY}`)
    .says('The codes are in.')
    .user('/tmp is no place for them, so also log each use.')
    .runs('npm test', 'not ok 1 - rounds down', 1)
    .hitsLimit()
    .save();
  return { workspace, source };
}

const filesIn = (workspace, folder) => workspace.list(join(workspace.home, folder)).map((file) => workspace.path(file));
const recordsOf = (workspace, path) => workspace.read(path).trim().split('\n').map(JSON.parse);
const native = (workspace, to, ...flags) => workspace.json(['switch', to, '--native', '--no-launch', ...flags]);

/** What Codex's model would get from the one thread in its store. */
function codexMessages(workspace) {
  return recordsOf(workspace, filesIn(workspace, '.codex/sessions')[0])
    .filter(({ type }) => type === 'response_item')
    .map(({ payload }) => [payload.role, payload.content[0].text]);
}

test('the target gets the handoff, then each turn with its tools as text, redacted, and the source stays as it was', () => {
  const { workspace, source } = limited();
  workspace.write({
    [join(workspace.home, '.codex/config.toml')]: 'profile = "work"\n[profiles.work]\nmodel_provider = "azure"\n',
  });
  const result = native(workspace, 'codex', '--', '-m', 'fast');
  expect(result.native).toEqual({ resumed: true, session: expect.any(String), turns: 2, folded: 0, leftOut: 0 });
  expect(result.launch.args).toEqual([
    '-m',
    'fast',
    'resume',
    result.native.session,
    expect.stringContaining('Carry on'),
  ]);
  expect(codexMessages(workspace)).toEqual([
    ['user', expect.stringContaining(workspace.read(result.path).split('\n---\n')[1].trim())],
    ['assistant', 'I have read the handoff. The conversation follows.'],
    ['user', `[earlier] ${GOAL}`],
    [
      'assistant',
      expect.stringMatching(/Edited `src\/discount\.js`\n\nRan `cat \.env`[\s\S]*\[redacted[\s\S]*The codes are in\.$/),
    ],
    ['user', '[earlier] /tmp is no place for them, so also log each use.'],
    ['assistant', 'Ran `npm test`, which failed with exit code 1\n\n```text\nnot ok 1 - rounds down\n```'],
  ]);
  const [path] = filesIn(workspace, '.codex/sessions');
  expect(recordsOf(workspace, path)[0].payload).toMatchObject({ cwd: workspace.root, model_provider: 'azure' });
  expect(workspace.read(path)).not.toContain(API_KEY);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(workspace.read(source.path)).toBe(source.text());
});

test('two native hops keep the objective and the rule, and nest or double nothing', () => {
  const { workspace, source } = limited();
  const first = native(workspace, 'codex');
  const { native: second, ...checkpoint } = native(workspace, 'claude');
  const { objective, userTurns, openTodos, filesTouched, failingChecks } = first;
  expect(checkpoint).toMatchObject({
    from: 'codex',
    objective,
    userTurns,
    openTodos,
    filesTouched,
    failingChecks,
    records: [],
  });
  const rows = recordsOf(
    workspace,
    filesIn(workspace, '.claude').find((path) => path.includes(second.session)),
  );
  expect(rows.map(({ parentUuid }) => parentUuid)).toEqual([null, ...rows.slice(0, -1).map(({ uuid }) => uuid)]);
  const [opening, ...replayed] = rows.map(({ message: { role, content } }) => [role, content[0].text ?? content]);
  expect(replayed).toEqual(codexMessages(workspace).slice(1));
  expect(opening[1].match(/\[mixai handoff|- Never touch legacy|> \/tmp is no place/g)).toHaveLength(3);
  expect(workspace.read(source.path)).toBe(source.text());
  // The imported replies are no sign that the limit has passed.
  expect(workspace.json(['status']).agents[0].limitedUntil).toBeDefined();
});

test('what the user says after rewinding into the replay counts as new', () => {
  const workspace = sandbox();
  new CodexTranscript(workspace).user(GOAL).says('Done.').user('Also log it.').says('Logged.').save();
  native(workspace, 'claude');
  const [path] = filesIn(workspace, '.claude');
  const later = new ClaudeTranscript(workspace);
  later.leaf = recordsOf(workspace, path)[3].uuid;
  appendFileSync(path, later.user('Do not add any dependencies.').edits('b.js').text());
  const result = workspace.json(['export', '--from', 'claude']);
  expect(result).toMatchObject({
    objective: GOAL,
    userTurns: [GOAL, 'Do not add any dependencies.'],
    filesTouched: ['b.js'],
  });
  expect(workspace.read(result.path)).toContain('- Do not add any dependencies.');
});

test('a long conversation is folded to its budget: the newest whole, the older short, the oldest counted', () => {
  const workspace = sandbox({ files: { '.mixai/config.json': '{"handoff":{"nativeMaxTokens":1000}}' } });
  const source = new ClaudeTranscript(workspace).user(GOAL).says('Started.');
  for (let turn = 0; turn < 50; turn++)
    source.user(`Also do ${turn}.`).runs(`cat ${turn}`, 'line\n'.repeat(90)).says(`Did ${turn}.`);
  source.save();
  const { turns, folded, leftOut } = native(workspace, 'codex').native;
  expect([turns + leftOut, folded > 0, turns > folded]).toEqual([51, true, true]);
  const [opening, acknowledgement, ...texts] = codexMessages(workspace).map(([, text]) => text);
  expect(opening).toContain(GOAL);
  expect(acknowledgement).toContain(`without its first ${leftOut} turns`);
  expect(texts[1]).toMatch(/^\[1 step left out\.\]\n\nDid \d+\.$/);
  expect(texts.at(-1)).toMatch(/^Ran `cat 49`[\s\S]*Did 49\.$/);
  expect(texts.join('').length).toBeLessThanOrEqual(4000);
});

test('any conversation replays in turn, within its budget, with no part of a secret', () => {
  const text = fc
    .tuple(fc.nat(400), fc.constantFrom('', PRIVATE_KEY), fc.nat(400))
    .map(([before, secret, after]) => `${'word\n'.repeat(before)}${secret}${'\nword'.repeat(after)}`);
  const event = fc.record({ kind: fc.constantFrom('user', 'assistant', 'summary'), text });
  const holds = (events) => {
    const replay = new Replay(1000);
    for (const each of events) replay.add(each);
    const messages = replay.messages('opening');
    expect(messages.map(({ role }) => role).join()).toMatch(/^user,assistant(?:,user,assistant)*$/);
    expect(messages.filter((message) => !message.text.trim())).toEqual([]);
    const whole = messages.map((message) => message.text).join('');
    expect(whole.length).toBeLessThan(4200);
    // A whole key is left for the redaction that follows.
    expect(whole.replaceAll(PRIVATE_KEY, '')).not.toContain(PRIVATE_KEY_BODY);
    expect(replay.size.turns + replay.size.leftOut).toBe(
      events.filter((each) => each.kind === 'user' && each.text).length,
    );
  };
  fc.assert(fc.property(fc.array(event, { maxLength: 40, size: 'max' }), holds), { seed: 1, numRuns: 60 });
});

test('Gemini CLI is given a file to import and no prompt, and the user is told to type', () => {
  const { workspace } = limited();
  const { stdout, stderr } = workspace.mixai(['switch', 'gemini', '--native', '--no-launch', '--json']);
  const [flag, file, ...rest] = JSON.parse(stdout).launch.args;
  expect([flag, rest]).toEqual(['--session-file', []]);
  expect(
    recordsOf(workspace, file)
      .map(({ type }) => type)
      .join(),
  ).toBe(',user,gemini,user,gemini,user,gemini');
  expect(stderr).toContain('type "continue"');
  expect(workspace.git('status', '--porcelain', '--untracked-files=all')).not.toContain('gemini');
});

describe('on any doubt the target gets the checkpoint, and the user the reason', () => {
  const home = (files) => (workspace) =>
    workspace.write(
      Object.fromEntries(Object.entries(files).map(([file, text]) => [join(workspace.home, file), text])),
    );
  const copilot = (source) => (workspace) => workspace.addProgram('copilot', source);

  test.each([
    ['no way to take in a conversation', ['cursor'], () => {}],
    ['can carry only a prompt', ['codex', '--surface', 'desktop'], () => {}],
    ['is not valid TOML', ['codex'], home({ '.codex/config.toml': `token = "${API_KEY}` })],
    ['Cannot use', ['codex'], home({ '.codex/sessions': 'a file' })],
    ['with -i it would answer', ['gemini', '--', '-i', 'go'], () => {}],
    ['which is not on PATH', ['copilot'], () => {}],
    ['import failed ("unknown command")', ['copilot'], copilot("console.error('unknown command'); process.exit(2);")],
    ['named no conversation', ['copilot'], copilot('')],
    ['did not read back', ['copilot'], copilot('console.log(\'{"sessionId":"lost"}\');')],
  ])('%s', (reason, args, prepare) => {
    const { workspace } = limited();
    prepare(workspace);
    const { status, stdout, stderr } = workspace.mixai(['switch', '--native', '--no-launch', '--json', ...args]);
    const result = JSON.parse(stdout);
    expect([status, result.native]).toEqual([0, { resumed: false, reason: expect.stringContaining(reason) }]);
    expect(stderr).toContain('gets the checkpoint');
    expect(stdout + stderr).not.toContain(API_KEY);
    expect(result.launch.args.join(' ')).toContain(result.id);
  });

  test.each([
    ['codex', 'resume'],
    ['gemini', '--session-file'],
  ])('%s, if it refuses the conversation, is started again with the checkpoint', (to, flag) => {
    const { workspace } = limited();
    workspace.addProgram(to, `if (process.argv.includes('${flag}')) process.exit(1); console.log(process.argv[2]);`);
    const { status, stdout, stderr } = workspace.mixai(['switch', to, '--native']);
    expect([status, stderr]).toEqual([0, expect.stringContaining('did not open the conversation (exit code 1)')]);
    expect(stdout).toContain(`> ${GOAL}`);
    expect(filesIn(workspace, `.${to}`)).toEqual([]);
  });

  test('an agent that fails after it took the prompt is not', () => {
    const { workspace } = limited();
    workspace.addProgram(
      'codex',
      `const fs = require('fs'), folder = process.env.HOME + '/.codex/sessions/';
      const file = fs.readdirSync(folder, { recursive: true }).find((name) => name.endsWith('.jsonl'));
      const payload = { type: 'user_message', message: process.argv.at(-1) };
      fs.appendFileSync(folder + file, JSON.stringify({ type: 'event_msg', payload }) + '\\n');
      process.exit(1);`,
    );
    const { status, stderr } = workspace.mixai(['switch', 'codex', '--native']);
    expect([status, stderr.match(/Starting Codex/g).length]).toEqual([1, 1]);
    expect(workspace.json(['export', '--from', 'codex']).userTurns).toHaveLength(2);
  });
});

test('--native never goes into an existing conversation', () => {
  const { status, stderr } = limited().workspace.mixai(['switch', 'codex', '--native', '--to-session', 'abc']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('--to-session cannot go with --native')]);
});
