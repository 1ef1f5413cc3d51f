// Which conversation is handed over, and from where.
import { renameSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BranchHistory } from '../../src/git/index.ts';
import { exportConversation } from '../../src/handoff/index.ts';
import { conversation, shop, viaCli } from '../hooks/support.ts';
import { projectOf } from '../support/sandbox.ts';
import { ClaudeTranscript, CodexTranscript } from '../support/transcripts.mjs';

/** A conversation in Claude Code whose rows all have these fields. */
function claude(workspace, request, { cwd, ...fields } = {}) {
  const transcript = new ClaudeTranscript(workspace, { cwd }).user(request).says('Half done.');
  for (const row of transcript.rows) Object.assign(row, fields);
  return transcript.save();
}

/** Runs git as of a minute of 2026-04-01, which is what its reflog then says. */
function gitAt(workspace, minute, ...args) {
  const { status, stderr } = workspace.run('git', args, {
    env: { GIT_COMMITTER_DATE: atMinute(minute).toISOString() },
  });
  expect(status, stderr).toBe(0);
}

const atMinute = (minute) => new Date(Date.UTC(2026, 3, 1, 0, minute));
const exported = async (workspace, options) => (await exportConversation(projectOf(workspace), options)).result;

const rememberCents = (workspace) =>
  workspace.json(['memory', 'add', 'We always use integer cents', '--type', 'constraint']);

function addSubmodule(workspace) {
  // `git submodule` is a shell script, which needs the system's tools.
  const add = ['-c', 'protocol.file.allow=always', 'submodule', 'add', shop().root, 'lib'];
  expect(workspace.run('git', add, { env: { PATH: process.env.PATH } }).status).toBe(0);
  workspace.commit('Add the library');
  return workspace.path('lib');
}

describe('the default source', () => {
  test("is this branch's, and a later one of another branch is named", () => {
    const workspace = shop();
    workspace.git('branch', 'typo');
    const own = claude(workspace, 'Add refunds', { gitBranch: 'main' });
    const other = new CodexTranscript(workspace, { meta: { git: { branch: 'typo' } } }).user('Fix the typo').save();
    const { stdout, stderr } = workspace.mixai(['export', '--json']);
    expect(JSON.parse(stdout).session).toBe(own.id);
    expect(stderr).toContain(`on the branch typo). To take it, add --session ${other.id}`);
    expect(workspace.json(['sessions']).sessions.map(({ branch }) => branch)).toEqual(['typo', undefined]);
  });

  test.each([
    ['a greeting', (chat) => chat.user('hi').runs('git status').says('Hello! How can I help?'), false],
    ['a sum', (chat) => chat.user('what is 2+2').says('4'), false],
    ['an offhand answer', (chat) => chat.user('Which port does Postgres use?').says('5432.').user('thanks'), false],
    ['"continue" and a limit', (chat) => chat.user('continue').hitsLimit(), false],
    ['"continue" and an edit', (chat) => chat.user('continue').edits('src/b.js'), true],
    ['a request with no edits', (chat) => chat.user('hi').says('Hello!').user('Add gift cards').hitsLimit(), true],
    ['a polite request', (chat) => chat.user('Can you add gift cards?').says('For which shop?'), true],
    ['an open question', (chat) => chat.user('Why does checkout fail for guests?').hitsLimit(), true],
    ['research', (chat) => chat.user('Why does checkout fail for guests?').runs('cat a.js').says('No id.'), true],
  ])('is the latest real work, where a later conversation holds %s', async (_, write, isWork) => {
    const workspace = shop();
    const earlier = claude(workspace, 'Add refunds to the shop');
    const later = write(new ClaudeTranscript(workspace)).save();
    expect((await exported(workspace)).session).toBe(isWork ? later.id : earlier.id);
  });

  test("goes by the last message, not by the file's time or by a visit", async () => {
    const workspace = shop();
    const [older, thread] = [claude(workspace, 'Older'), new CodexTranscript(workspace).user('Old').says('Done.')];
    const latest = claude(workspace, 'Latest');
    older.userRow('<command-name>/exit</command-name>').userRow('<local-command-stdout>Bye</local-command-stdout>');
    older.rows.push({ type: 'api-request-blob', text: 'x'.repeat(300_000) });
    thread.event('token_count').event('thread_name_updated');
    for (const { path } of [older.save(), thread.save()]) utimesSync(path, new Date(), new Date());
    expect((await exported(workspace)).session).toBe(latest.id);
  });

  test("is never another branch's or worktree's unasked, and is never stamped with this branch", async () => {
    const workspace = shop();
    workspace.git('branch', 'payments');
    workspace.write({ 'src/unrelated.js': 'x\n' });
    const { id } = claude(workspace, 'Add refunds', { gitBranch: 'payments' });
    const refused = workspace.mixai(['switch', 'codex', '--no-launch']);
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining(`add --session ${id}`) });
    await expect(exported(workspace, { confirm: async () => false })).rejects.toThrow('on the branch payments');

    const { path, patch } = await exported(workspace, { confirm: async () => true });
    expect(workspace.read(path)).toContain('branch: payments');
    expect(patch).toBeUndefined();
    expect(workspace.mixai(['brief']).stdout).not.toContain('Add refunds');

    workspace.git('worktree', 'add', '--quiet', '../search');
    claude(workspace, 'Add search', { cwd: join(workspace.base, 'search') });
    await expect(exported(workspace)).rejects.toThrow('in the worktree ../search');
  });

  test('may be of a branch that does not exist here', async () => {
    const workspace = shop();
    const { id } = claude(workspace, 'Add refunds', { gitBranch: 'merged-and-deleted' });
    expect((await exported(workspace)).session).toBe(id);
  });

  test('is told by the reflog for an agent that names no branch, or only the first', async () => {
    const workspace = shop();
    workspace.git('branch', 'payments');
    gitAt(workspace, 10, 'checkout', 'payments');
    gitAt(workspace, 30, 'checkout', 'main');
    const thread = new CodexTranscript(workspace, { meta: { git: { branch: 'main' } } }).user('Add refunds');
    thread.rows.at(-1).timestamp = atMinute(20).toISOString();
    thread.save();
    claude(workspace, 'Add tax', { timestamp: atMinute(21).toISOString() });
    expect(workspace.json(['sessions']).sessions.map(({ branch }) => branch)).toEqual(['payments', 'payments']);
  });

  test('is not that of a repository, a submodule or a worktree inside this folder, while it has its own', async () => {
    const workspace = shop({ '.gitignore': 'vendor\ntrees\n' });
    const own = claude(workspace, 'Add refunds');
    workspace.git('init', '--quiet', 'vendor');
    workspace.git('worktree', 'add', '--quiet', 'trees/search');
    claude(workspace, 'In a worktree', { cwd: workspace.path('trees/search') });
    claude(workspace, 'In a submodule', { cwd: addSubmodule(workspace) });
    claude(workspace, 'In another repository', { cwd: workspace.path('vendor/src') });
    expect((await exported(workspace)).session).toBe(own.id);
    expect(workspace.json(['sessions']).sessions.map(({ title }) => title)).not.toContain('In another repository');
  });

  test('is an import of Codex only once work has gone on in it', async () => {
    const workspace = shop();
    const own = claude(workspace, 'Add refunds');
    const imported = new CodexTranscript(workspace).event('task_started', { turn_id: 'external-import-turn-1' });
    imported.event('user_message', { message: 'Last year' }).save();
    expect((await exported(workspace)).session).toBe(own.id);
    imported.event('task_started', { turn_id: 'a' }).event('user_message', { message: 'And now the tax' }).save();
    expect((await exported(workspace)).session).toBe(imported.id);
  });
});

test('conversations that open with one line are told apart, in the list and in the handoff', async () => {
  const workspace = shop();
  const tasks = ['Round the cart total down', 'Retry failed card payments'];
  for (const task of tasks) claude(workspace, `Please resolve the issue that is described below.\n\n${task}.`);
  expect(workspace.json(['sessions']).sessions.map(({ title }) => title)).toEqual(tasks.toReversed());
  expect((await exported(workspace)).title).toBe(tasks[1]);
});

test("the agent that switch starts is given the project's constraints", () => {
  const workspace = shop();
  rememberCents(workspace);
  claude(workspace, 'Add refunds');
  expect(workspace.json(['switch', 'codex', '--no-launch']).launch.args.at(-1)).toContain('integer cents');
});

describe('a conversation that moved', () => {
  test.each(['claude', 'codex'])('in %s is handed over from the worktree where it is now', async (agent) => {
    const workspace = shop();
    workspace.git('worktree', 'add', '--quiet', '../codes');
    const tree = join(workspace.base, 'codes');
    workspace.write({ '../codes/src/codes.js': 'export const codes = {};\n' });
    if (agent === 'codex') new CodexTranscript(workspace).user('Add codes').row('turn_context', { cwd: tree }).save();
    else {
      const transcript = new ClaudeTranscript(workspace).user('Add codes');
      transcript.rows.push({ type: 'relocated', relocatedCwd: tree });
      transcript.save();
    }
    const { workplace, handoff, result } = await exportConversation(projectOf(workspace));
    expect([workplace.root, handoff.branch]).toEqual([tree, 'codes']);
    expect(workspace.read(result.patch)).toContain('+export const codes');
  });

  test("into a submodule stays on the parent's branch, and its hooks keep to the parent's memory", async () => {
    const workspace = shop();
    rememberCents(workspace);
    const cwd = addSubmodule(workspace);
    workspace.git('checkout', '--quiet', '-b', 'library');
    const transcript = new ClaudeTranscript(workspace).user('Fix the library').says('Looking.');
    Object.assign(transcript.rows.at(-1), {
      cwd,
      gitBranch: 'main',
      timestamp: new Date(Date.now() + 2000).toISOString(),
    });
    transcript.save();
    expect((await exportConversation(projectOf(workspace))).handoff.branch).toBe('library');
    expect(await conversation(workspace, { cwd }).start()).toContain('integer cents');
    expect(workspace.exists('.git/modules/lib/mixai')).toBe(false);
  });

  test('--session finds it after its folder was renamed, or in a parent folder, but not by a short guess', async () => {
    const workspace = shop();
    const before = `${workspace.root}-old`;
    renameSync(workspace.root, before);
    const renamed = new CodexTranscript(workspace, { cwd: before }).user('Add codes').edits('src/cart.js').save();
    renameSync(before, workspace.root);
    const above = claude(workspace, 'Add tax', { cwd: dirname(workspace.root) });
    expect((await exported(workspace, { session: renamed.id })).filesTouched).toEqual(['src/cart.js']);
    expect((await exported(workspace, { session: above.id.slice(0, 8) })).objective).toBe('Add tax');
    await expect(exported(workspace, { session: above.id.slice(0, 2) })).rejects.toThrow('has the id');
    await expect(exported(workspace)).rejects.toThrow('No conversation was found');
  });
});

describe('work follows its branch', () => {
  test('through the next checkout -b and a rename, but not to a branch from elsewhere or from later on', () => {
    const workspace = shop();
    gitAt(workspace, 10, 'checkout', '-b', 'cart');
    gitAt(workspace, 20, 'branch', '-m', 'feature/cart');
    gitAt(workspace, 30, 'checkout', '-b', 'typo', 'main');
    gitAt(workspace, 40, 'checkout', 'main');
    gitAt(workspace, 50, 'switch', '-c', 'tax');
    const history = new BranchHistory(projectOf(workspace));
    const follow = (branch, minute) => history.follow({ branch, date: atMinute(minute) });
    expect(follow('main', 5)).toEqual(['main', 'cart', 'feature/cart']);
    expect(follow('feature/cart', 25)).toEqual(['feature/cart']);
    expect(follow('main', 45)).toEqual(['main', 'tax']);
    expect(follow('main', 55)).toEqual(['main']);
  });

  test.each(['checkout --quiet -b cart', 'branch -m cart'])(
    'as a conversation, handoff and task: git %s',
    async (command) => {
      const workspace = shop();
      const { id } = claude(workspace, 'Add refunds', { gitBranch: 'main' });
      await exported(workspace);
      workspace.json(['task', 'start', 'Ship the ledger']);
      workspace.git(...command.split(' '));
      const brief = viaCli(workspace, ['claude'], { hook_event_name: 'SessionStart' }).hookSpecificOutput
        .additionalContext;
      for (const work of ['Add refunds', 'Ship the ledger']) expect(brief).toContain(work);
      const { result, handoff } = await exportConversation(projectOf(workspace));
      expect([result.session, handoff.branch]).toEqual([id, 'cart']);
    },
  );

  test('as a rolling checkpoint, and a resumed conversation gets its own', async () => {
    const workspace = shop();
    const [first, second] = ['first', 'second'].map((id) => conversation(workspace, { id }));
    await first.prompt('Add card refunds to the cart.');
    await second.prompt('Rewrite the README.');
    workspace.git('checkout', '--quiet', '-b', 'docs');
    expect(await conversation(workspace, { id: 'third' }).start()).toContain('Rewrite the README');
    const resumed = await first.start('resume');
    expect(resumed).toContain('card refunds');
    expect(resumed).not.toContain('README');
  });
});

test.each(['claude', 'codex'])(
  'a turn that %s rewound after a hook had read it is gone from the brief',
  async (agent) => {
    const workspace = shop();
    const transcript = new (agent === 'claude' ? ClaudeTranscript : CodexTranscript)(workspace);
    const chat = conversation(workspace, { agent, id: transcript.id, path: transcript.path });
    const { leaf } = transcript.user('Add card refunds to the cart.').says('Half done.');
    transcript.user('Now rewrite the whole cart in Rust. Never use JavaScript again.').says('Started.').save();
    await chat.reply();
    expect(await chat.start('compact')).toContain('Rust');
    if (agent === 'claude') transcript.leaf = leaf;
    else transcript.event('thread_rolled_back', { num_turns: 1 });
    transcript.user('go on').says('Going on.').save();
    const brief = await chat.start('compact');
    expect(brief).toContain('card refunds');
    expect(brief).not.toMatch(/Rust|JavaScript/);
  },
);

describe('a limit with no reset time', () => {
  const ago = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();
  const statusOf = (workspace, agent) => workspace.json(['status']).agents.find(({ id }) => id === agent);
  const LIMITS = {
    claude: (workspace) => new ClaudeTranscript(workspace).user('Add refunds').fails('rate_limit'),
    codex: (workspace) =>
      new CodexTranscript(workspace)
        .user('Add refunds')
        .event('task_complete', { error: { codex_error_info: 'usage_limit_exceeded' } }),
  };

  test.each(Object.keys(LIMITS))('keeps %s from being ready, until the cooldown or its next reply', (agent) => {
    const workspace = shop();
    workspace.addProgram(agent, '');
    const transcript = LIMITS[agent](workspace);
    const endAt = (minutes) => {
      transcript.rows.at(-1).timestamp = ago(minutes);
      transcript.save();
      return statusOf(workspace, agent);
    };
    expect(endAt(600)).toMatchObject({ ready: true });
    expect(endAt(2)).toMatchObject({ ready: false, limitIsEstimate: true });
    transcript.says('Back again.');
    if (agent === 'codex') transcript.rows.pop();
    expect(endAt(1)).toMatchObject({ ready: true });
  });

  test("that only a hook told of keeps the agent out of another's advice, and switch warns of it", async () => {
    const workspace = shop();
    for (const agent of ['claude', 'codex']) workspace.addProgram(agent, '');
    await conversation(workspace).event('StopFailure', { error: 'rate_limit' });
    const thread = LIMITS.codex(workspace);
    thread.rows.at(-1).timestamp = ago(0);
    const codex = conversation(workspace, { agent: 'codex', path: thread.save().path });
    expect((await codex.event('SessionEnd')).notice).toContain('No other agent is ready');
    expect(workspace.mixai(['switch', 'claude', '--no-launch']).stderr).toContain('Claude Code is limited until about');
  });
});
