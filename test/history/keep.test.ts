import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AGENTS, mayHaveRun } from '../../src/agents/index.ts';
import { conversationsEditing } from '../../src/history/edits.ts';
import { forgetConversations, lineHash, search, selectConversations } from '../../src/history/index.ts';
import { onFaultyDisk } from '../faults/support.ts';
import { conversation, inboxOf } from '../hooks/support.ts';
import { hostOf, projectOf, sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript, CodexTranscript, installCapture } from '../support/transcripts.mjs';

const FILES = { 'src/cart.js': 'export const total = 1;\n' };
const HISTORY = '.git/mixai/history';
const find = async (workspace, query, options, host) =>
  (await search(projectOf(workspace, host), { query }, options)).hits.map(({ preview }) => preview);
const keptText = (workspace) =>
  workspace
    .list('.git/mixai')
    .map((file) => workspace.read(file))
    .join('\n');
const stepsOf = (workspace) =>
  workspace
    .list(HISTORY)
    .flatMap((file) => (file.endsWith('.ndjson') ? workspace.read(file).split('\n').slice(1) : []));

test('only what is new is read, and a rewound turn leaves', async () => {
  const workspace = sandbox({ files: FILES });
  const chat = new ClaudeTranscript(workspace).user('Start the zoo').says('Begun with the aardvark.');
  chat.tool('Read', { file_path: 'big' }, 'x'.repeat(10_000)).call('Bash', { command: 'make badger' }, 'open').save();
  expect(await find(workspace, 'aardvark')).toHaveLength(1);
  chat.result('open', 'Exit code 2\nno rule', { failed: true }).says('Done.');
  const beforeCheetah = chat.leaf;
  chat.user('Add a cheetah').says('Added.');
  // A change to what has been read shows whether it is read again.
  chat.save((text) => text.replace('aardvark', 'antelope'));
  expect(await find(workspace, 'badger')).toEqual(['Ran `make badger`, which failed: no rule']);
  expect(await find(workspace, 'antelope')).toEqual([]);
  chat.leaf = beforeCheetah;
  chat.user('Add a dingo instead').says('Added.').save();
  expect(await find(workspace, 'cheetah dingo')).toEqual(['Add a dingo instead']);
  expect(stepsOf(workspace).join()).not.toContain('cheetah');
});

test.each(['claude', 'codex'])(
  'a capture of %s that is read as it grows is kept as if it were read whole',
  async (agent) => {
    const workspace = sandbox({ files: FILES });
    const path = installCapture(workspace, agent, 'compacted');
    const lines = readFileSync(path, 'utf8').split(/(?<=\n)/);
    await find(workspace, 'discount');
    const whole = stepsOf(workspace);
    rmSync(workspace.path(HISTORY), { recursive: true });
    workspace.write({ [path]: '' });
    for (let at = 0; at < lines.length; at += 7) {
      appendFileSync(path, lines.slice(at, at + 7).join(''));
      await find(workspace, 'discount');
    }
    expect(whole.length).toBeGreaterThan(5);
    expect(stepsOf(workspace)).toEqual(whole);
  },
);

test('the copy has no secret, private text, file content or bulk output', async () => {
  const workspace = sandbox({ files: FILES });
  const chat = new ClaudeTranscript(workspace)
    .user('Log in with Zk8vQ2xw91 <private>my salary</private>')
    .says('Trying.')
    .save();
  await find(workspace, 'log');
  chat.runs('cat .env', 'DB_PASSWORD=Zk8vQ2xw91\nlisting').tool('Read', { file_path: 'a' }, 'contents of a file');
  const edit = { old_string: 'const context = 1;', new_string: 'const context = 1;\n  const flamingo = 2;' };
  chat
    .tool('Edit', { file_path: workspace.path('src/cart.js'), ...edit })
    .says(`It is in ${workspace.path('.env')}.`)
    .save();
  await find(workspace, 'log');
  chat.user('Is Zk8vQ2xw91 right?').says('Yes.').save();
  expect(await find(workspace, 'right')).toEqual([expect.stringMatching(/^Is \[redacted \w+\] right/)]);
  expect(keptText(workspace)).not.toMatch(/Zk8vQ2xw91|salary|listing|contents of|flamingo/i);
  expect(stepsOf(workspace).join()).toContain('It is in .env.');
  const [{ edits }] = await conversationsEditing(projectOf(workspace), (path) => path === 'src/cart.js');
  expect(edits).toMatchObject([{ lines: [lineHash('const flamingo = 2;')] }]);
});

test('a deleted or emptied transcript is still found, and still gives a handoff', () => {
  const workspace = sandbox({ files: FILES });
  const chat = new ClaudeTranscript(workspace)
    .user('Add gift cards to the cart. Never touch the tax code.')
    .edits('src/cart.js');
  chat.plans({ 'Validate the card': 'pending' }).runs('npm test', 'Error: expected 5 to be 7', 1).hitsLimit().save();
  const [{ id }] = workspace.json(['memory', 'search', 'gift']).hits;
  chat.save(() => '');
  expect(workspace.json(['memory', 'search', 'gift']).hits).toMatchObject([{ id }]);
  rmSync(chat.path);
  expect(workspace.json(['memory', 'show', id])).not.toHaveProperty('resume');
  for (const choice of [['--from', 'claude', '--session', chat.id], []]) {
    const { path, ...handoff } = workspace.json(['export', ...choice]);
    expect(handoff).toMatchObject({ endedBy: 'usage_limit', openTodos: [{ text: 'Validate the card' }] });
    expect(workspace.read(path)).toMatch(/Add gift cards[\s\S]*expected 5 to be 7/);
    expect(workspace.read(path)).toContain('src/cart.js');
  }
});

test('forget takes a conversation out for good, and one setting removes them all', () => {
  const workspace = sandbox({ files: FILES });
  const chats = ['iguana', 'jackal', 'koala'].map((word) =>
    new ClaudeTranscript(workspace).user(`Feed the ${word}`).says('Fed.').save(),
  );
  const sessions = () => workspace.json(['memory', 'search', 'feed']).hits.map(({ session }) => session);
  const [{ id }] = workspace.json(['memory', 'search', 'iguana']).hits;
  expect(workspace.mixai(['memory', 'forget', id, chats[1].id]).stdout).toContain(
    '"Feed the iguana", "Feed the jackal" for good',
  );
  expect(keptText(workspace)).not.toMatch(/iguana|jackal/);
  chats[0].user('Feed it again').save();
  expect(sessions()).toEqual([chats[2].id]);
  expect(workspace.git('status', '--porcelain', '--ignored')).toBe('');
  expect(workspace.mixai(['uninstall', '--yes']).stdout).toContain(`past conversations stays in ${HISTORY}/`);

  workspace.json(['config', 'set', 'keep.history', 'false']);
  expect(workspace.exists(HISTORY)).toBe(false);
  expect(sessions()).toEqual([]);
  expect(keptText(workspace)).not.toContain('koala');
  workspace.json(['config', 'unset', 'keep.history']);
  expect(sessions()).toEqual([chats[2].id]);
});

test('forget takes the hooks’ log of a conversation too, so that no brief quotes it', async () => {
  const workspace = sandbox({ files: FILES });
  const chat = new ClaudeTranscript(workspace).user('Hide the okapi in the cart').says('It is hidden.').save();
  await conversation(workspace, { id: chat.id, path: chat.path }).reply('It is hidden.');
  expect(workspace.mixai(['brief']).stdout).toContain('okapi');
  workspace.json(['memory', 'forget', chat.id]);
  expect(workspace.mixai(['brief']).stdout).not.toContain('okapi');
  expect(keptText(workspace)).not.toContain('okapi');
});

const forget = async (workspace, { id }) => {
  const project = projectOf(workspace);
  await forgetConversations(project, (await selectConversations(project, [id])).conversations);
};

test('hooks keep nothing of a forgotten conversation that goes on', async () => {
  const workspace = sandbox({ files: FILES });
  const chat = new ClaudeTranscript(workspace).user('Hide the okapi in the cart').says('It is hidden.').save();
  const hooks = conversation(workspace, chat);
  await hooks.reply('It is hidden.');
  await forget(workspace, chat);
  await hooks.prompt('From now on, always keep the okapi out of the logs.');
  await hooks.fail('npm test', 'The okapi is loose');
  await hooks.reply('The okapi stays out.');
  expect(inboxOf(workspace)).toEqual([]);
  expect(keptText(workspace)).not.toContain('okapi');
});

test('the hooks’ log of a fork, old or new, keeps only its own turns of a forgotten conversation', async () => {
  const workspace = sandbox({ files: FILES });
  const chat = new ClaudeTranscript(workspace).user('Hide the okapi').says('The okapi is hidden.').save();
  const forkWith = (request) => {
    const fork = Object.assign(new ClaudeTranscript(workspace), { rows: [...chat.rows], leaf: chat.leaf });
    return conversation(workspace, fork.user(request).says('Done.').save()).reply('Done.');
  };
  await forkWith('Feed the bison');
  await forget(workspace, chat);
  expect(keptText(workspace)).not.toContain('okapi');
  await forkWith('Feed the camel');
  expect(keptText(workspace)).not.toContain('okapi');
  expect(keptText(workspace)).toMatch(/(?=.*bison)(?=.*camel)/s);
});

test('a conversation that was briefed on a forgotten one does not pass its words on', async () => {
  const workspace = sandbox({ files: FILES });
  const chat = new ClaudeTranscript(workspace).user('Hide the okapi in the cart').says('It is hidden.').save();
  await conversation(workspace, chat).reply('It is hidden.');
  for (const id of ['second', 'third']) {
    const next = conversation(workspace, { id });
    expect(await next.start()).toContain('okapi');
    await next.prompt('continue');
  }
  await forget(workspace, chat);
  expect(keptText(workspace)).not.toContain('okapi');
});

test('the oldest conversations give way to the limits of size and age, and come back when those are raised', async () => {
  const workspace = sandbox({ files: FILES });
  for (const word of ['lemur', 'marmot']) {
    const chat = new CodexTranscript(workspace).user(`Study the ${word}`);
    for (let reply = 0; reply < 30; reply++) chat.says(`${reply} ${'fur '.repeat(5000)}`);
    chat.save();
  }
  const under = (keep) => {
    workspace.write({ '.git/mixai/gateway.config.json': JSON.stringify({ keep }) });
    return workspace.json(['memory', 'search', 'study']).hits.map(({ preview }) => preview);
  };
  expect(under({ historyMebibytes: 1, historyDays: 0 })).toEqual(['Study the marmot']);
  expect(keptText(workspace)).not.toContain('lemur');
  expect(under({ historyDays: 0 })).toHaveLength(2);
  expect(under({ historyDays: 1 })).toEqual([]);
  expect(keptText(workspace)).not.toMatch(/lemur|marmot/);
});

test('a search with a time limit answers from the newest, says what is left, and the next goes on', async () => {
  const workspace = sandbox({ files: FILES });
  for (let number = 1; number <= 203; number++)
    new ClaudeTranscript(workspace).user(`Count newt ${number}`).says('Counted.').save();
  const host = hostOf(workspace);
  expect(await find(workspace, 'newt', { seconds: 0 }, host)).toEqual(
    Array.from({ length: 10 }, (_, back) => `Count newt ${203 - back}`),
  );
  expect(host.warnings.at(-1)).toContain('Not yet indexed: up to 193 conversations');
  expect((await find(workspace, 'newt 193', { seconds: 0 }))[0]).toBe('Count newt 193');
});

test('a damaged transcript, database or copy costs only itself, and is named once', () => {
  const workspace = sandbox({ files: FILES });
  new ClaudeTranscript(workspace).user('Groom the otter').says('Groomed.').save();
  const damaged = new ClaudeTranscript(workspace).save(() => 'not json\n');
  workspace.write({
    [join(workspace.home, '.local/share/opencode/opencode.db')]: 'no database, though long enough for one',
  });
  const first = workspace.mixai(['memory', 'search', 'otter']);
  expect(first.stderr).toContain(damaged.path);
  expect(first.stderr).toContain('opencode.db');
  const files = workspace.list(HISTORY).filter((file) => !file.endsWith('told'));
  workspace.write(Object.fromEntries(files.map((file) => [file, 'spoilt'])));
  expect(workspace.mixai(['memory', 'search', 'otter'])).toEqual({ status: 0, stdout: first.stdout, stderr: '' });
  expect(first.stdout).toContain('Groom the otter');
});

test('where the git folder is read-only, new conversations are searched and shown, and nothing is written', () => {
  const workspace = sandbox({ files: FILES });
  const sandboxed = (...args) =>
    JSON.parse(onFaultyDisk(workspace, 'read-only-git', ['--json', 'memory', ...args]).stdout);
  new CodexTranscript(workspace).user('Wash the panda').says('Washed.').save();
  expect(sandboxed('search', 'panda').hits).toHaveLength(1);
  workspace.json(['memory', 'search', 'panda']);
  new CodexTranscript(workspace).user('Dry the panda').says('It is dry.').save();
  const { hits } = sandboxed('search', 'dry panda');
  expect(hits).toHaveLength(2);
  expect(sandboxed('show', hits[0].id).body).toContain('It is dry.');
  expect(workspace.git('status', '--porcelain', '--ignored')).toBe('');
});

test('searches that start together all answer', async () => {
  const workspace = sandbox({ files: FILES });
  for (let number = 0; number < 8; number++)
    new ClaudeTranscript(workspace).user(`Count quail ${number}`).says('Counted.').save();
  const runs = await Promise.all([1, 2, 3].map(() => workspace.mixaiAsync(['--json', 'memory', 'search', 'quail'])));
  expect(runs.map(({ stdout }) => JSON.parse(stdout).hits.length)).toEqual([8, 8, 8]);
});

test.each(['linux', 'darwin', 'win32'])('on %s, an agent is searched wherever its reader looks', async (platform) => {
  const workspace = sandbox({ git: false });
  let count = 0;
  for (const agent of AGENTS) {
    const { locations } = await agent.transcripts();
    const hostIn = (home, env = {}) => hostOf(workspace, { platform, home: workspace.path(home), env });
    // This notes each variable that the reader asks for, so that a new one cannot be missed.
    const variables = new Set();
    locations(hostIn('none', new Proxy({}, { get: (_, name) => void variables.add(name) })));
    expect(mayHaveRun(hostIn('none'), agent)).toBe(false);
    for (const variable of ['NONE', ...variables]) {
      const hostAt = (home) => hostIn(home, { [variable]: workspace.path(`${home}/moved`) });
      for (const index of locations(hostAt('none')).keys()) {
        const host = hostAt(`home-${count++}`);
        const location = locations(host)[index];
        workspace.write({ [location]: '' });
        expect(mayHaveRun(host, agent), `${location} by ${variable}`).toBe(true);
      }
    }
  }
});

test('a huge conversation keeps its opening and its end, within a bounded copy', async () => {
  const workspace = sandbox({ files: FILES });
  const chat = new CodexTranscript(workspace).user('Begin with the raccoon');
  for (let reply = 0; reply < 300; reply++) chat.says(`${reply} ${'.'.repeat(20_000)}`);
  chat.user('End with the raven').says('Ended.').save();
  expect([...(await find(workspace, 'raccoon')), ...(await find(workspace, 'raven'))]).toHaveLength(2);
  const kept = stepsOf(workspace).join();
  expect(kept.length).toBeLessThan(5_100_000);
  expect(kept).toContain('Part of this conversation was not kept.');
});

test.each([
  ['cut in the middle of a line', (text) => text.slice(0, text.indexOf('tapir'))],
  ['cut at the end of a line', (text) => text.slice(0, text.lastIndexOf('\n', text.indexOf('tapir')) + 1)],
  ['overwritten in part', (text) => text.replace(/^.*tapir.*$/gm, (line) => '\0'.repeat(line.length))],
])('a transcript that is %s takes nothing from the copy, even when it goes on', async (_, spoil) => {
  const workspace = sandbox({ files: FILES });
  for (const Transcript of [ClaudeTranscript, CodexTranscript]) {
    rmSync(workspace.path(HISTORY), { recursive: true, force: true });
    const chat = new Transcript(workspace).user('Open the zoo').says('Open.').user('Go on').says('The tapir is in.');
    const whole = chat.save().text();
    await find(workspace, 'tapir');
    chat.save(spoil);
    expect(await find(workspace, 'tapir')).toEqual(['The tapir is in.']);
    // A secret makes the next read a whole one.
    chat.user('Add an urchin, with DB_PASSWORD=Zk8vQ2xw91').says('Added.');
    chat.save((text) => `${spoil(whole)}\n${text.slice(whole.length)}`);
    expect(await find(workspace, 'urchin')).toHaveLength(1);
    expect(
      stepsOf(workspace)
        .join()
        .match(/Open the zoo|tapir|urchin/g),
    ).toEqual(['Open the zoo', 'tapir', 'urchin']);
    rmSync(chat.path);
  }
});

test('a rewound turn and a secret that is known late leave an index that other conversations share', async () => {
  const workspace = sandbox({ files: FILES });
  for (const number of [1, 2, 3]) new ClaudeTranscript(workspace).user(`Count ${number}`).says('Counted.').save();
  const rewound = new ClaudeTranscript(workspace).user('Start').says('Started.');
  const { leaf } = rewound;
  rewound.user('Add a vulture').says('Added.').save();
  const secret = new CodexTranscript(workspace).user('Log in with zkvqxwplmt91').says('Trying.').save();
  await find(workspace, 'count');
  rewound.leaf = leaf;
  rewound.user('Add a wombat').says('Added.').save();
  secret.user('So DB_PASSWORD=zkvqxwplmt91').says('Yes.').save();
  expect(await find(workspace, 'count')).toHaveLength(3);
  expect(keptText(workspace).match(/vultur|zkvqxwplmt/g)).toBeNull();
});

test('a secret from deep in a file of secrets, read or written, is masked where it is repeated', async () => {
  const workspace = sandbox({ files: FILES });
  const settings = `${'# A setting that is explained at length\n'.repeat(60)}DB_PASSWORD=`;
  new ClaudeTranscript(workspace)
    .user('Mend the login')
    .runs('cat .env.local', `${settings}Zk8vQ2xw91`)
    .tool('Read', { file_path: workspace.path('config/secrets.yml') }, `${settings}Pq4rT7mn22`)
    .tool('Write', { file_path: workspace.path('.env'), content: `${settings}Hb6yW3cd58` })
    .says('The yak tried Zk8vQ2xw91, Pq4rT7mn22 and Hb6yW3cd58.')
    .save();
  expect(await find(workspace, 'yak')).toHaveLength(1);
  expect(keptText(workspace).match(/Zk8vQ2xw91|Pq4rT7mn22|Hb6yW3cd58/gi)).toBeNull();
});

test('what was forgotten does not come back through a fork, old or new, or stay in another index', async () => {
  const workspace = sandbox({ files: FILES });
  const chat = new ClaudeTranscript(workspace).user('Hide the zebra').says('The zebra is hidden.').save();
  const forkWith = (request) =>
    Object.assign(new ClaudeTranscript(workspace), { rows: [...chat.rows], leaf: chat.leaf })
      .user(request)
      .says('Done.')
      .save();
  const old = forkWith('Feed the bison');
  await find(workspace, 'zebra');
  chat.user('Move the zebra').says('Moved.').save();
  workspace.write({ [`${HISTORY}/index-of-another-node/part`]: 'zebra' });
  expect(workspace.mixai(['memory', 'forget', chat.id]).stdout).toMatch(/claude-\w+ is of the same origin/);
  expect(keptText(workspace)).not.toContain('zebra');
  forkWith('Feed the camel');
  old.user('Feed it again').says('Done.').save();
  expect(await find(workspace, 'zebra')).toEqual([]);
  expect((await find(workspace, 'bison camel')).sort()).toEqual(['Feed the bison', 'Feed the camel']);
  expect(keptText(workspace)).not.toContain('zebra');
});

test('an edit in a removed worktree inside the project is an edit of the project’s file', async () => {
  const workspace = sandbox({ files: FILES });
  const cwd = workspace.path('.claude/worktrees/bright-fox');
  const chat = new ClaudeTranscript(workspace, { cwd })
    .user('Round the total')
    .edits('src/cart.js')
    .says('Done.')
    .save();
  const found = await conversationsEditing(projectOf(workspace), (path) => path === 'src/cart.js');
  expect(found).toMatchObject([{ session: chat.id }]);
});

test('each of many damaged transcripts is named once', async () => {
  const workspace = sandbox({ files: FILES });
  const paths = Array.from({ length: 7 }, () => new ClaudeTranscript(workspace).save(() => 'not json\n').path);
  const host = hostOf(workspace);
  for (let search = 0; search < 3; search++) await find(workspace, 'dodo', {}, host);
  expect(paths.map((path) => host.warnings.filter((warning) => warning.includes(path)).length)).toEqual(
    paths.map(() => 1),
  );
});
