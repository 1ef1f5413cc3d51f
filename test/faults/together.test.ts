import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { withLock } from '../../src/project/index.ts';
import { ownerMark } from '../../src/util/owner.ts';
import { serve } from '../mcp/serve.ts';
import { inStore, record, search, settle } from '../memory/support.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';
import { everyHook } from './every-door.ts';
import { hookCall, onFaultyDisk } from './support.ts';

const CENTS = inStore({ 'decisions/cents.md': record('Keep prices in cents.') });

test('commands, hooks and servers at once on one store lose nothing and double nothing', async () => {
  const old = [1, 2, 3].map((day) => [`notes/2020-01-0${day}-old.md`, record(`Walrus ${day}`, { importance: 1 })]);
  const workspace = sandbox({ files: { ...CENTS, ...inStore(Object.fromEntries(old)) } });
  new ClaudeTranscript(workspace, { id: 'counting' }).user('Count the walruses.').hitsLimit().save();
  const servers = await Promise.all([serve(workspace), serve(workspace)]);
  const command = async (args, options) => {
    const { status, stdout, stderr } = await workspace.mixaiAsync([...args, '--json'], options);
    expect(status, stderr).toBe(0);
    expect(stderr).not.toMatch(/Skipped|mixai hook/);
    return stdout && JSON.parse(stdout);
  };
  const both = (act) => [0, 1].map(act);
  const prompts = ['Rename the cart.', 'Sort the basket.'];
  const [own, same, progress, exports] = await Promise.all(
    [
      [
        ...both((at) => command(['memory', 'add', `Walrus from command ${at}`])),
        ...both((at) => servers[at].call('memory_save', { text: `Walrus from server ${at}` })),
      ],
      [
        ...both(() => command(['memory', 'add', 'Walrus from all'])),
        ...both((at) => servers[at].call('memory_save', { text: 'Walrus from all' })),
      ],
      [
        ...both((at) => command(['task', 'progress', `Step of command ${at}`])),
        ...both((at) => servers[at].call('append_progress', { text: `Step of server ${at}` })),
      ],
      both(() => command(['export', '--session', 'counting'])),
      both(() => command(['memory', 'compact'])),
      both((at) => command(...hookCall(workspace, 'UserPromptSubmit', { prompt: prompts[at] }))),
      both((at) => servers[at].call('memory_search', { query: 'walrus' })),
    ].map((calls) => Promise.all(calls)),
  );
  const distinct = (answers) => [...new Set(answers.map(({ id }) => id))];
  expect([own, same, progress, exports].map((answers) => distinct(answers).length)).toEqual([4, 1, 1, 1]);
  expect(workspace.list('.mixai/notes').sort()).toEqual([...own, same[0]].map(({ path }) => path).sort());
  expect(workspace.list('.mixai/digests')).toHaveLength(1);
  expect(workspace.list('.git/mixai/archive')).toHaveLength(3);
  const steps = [...workspace.list('.mixai/tasks'), ...workspace.list('.git/mixai/tasks')].map((file) =>
    workspace.read(file),
  );
  expect(new Set(steps.join().match(/Step of \w+ \d/g)).size).toBe(4);
  for (const prompt of prompts) expect(workspace.read('.git/mixai/rolling/claude-one.jsonl')).toContain(prompt);
  const found = search(workspace, 'walrus from', '--limit', '20');
  expect(found).toEqual(expect.arrayContaining(distinct([...own, ...same])));
  for (const server of servers) {
    const { hits } = await server.call('memory_search', { query: 'walrus from', limit: 20 });
    expect(hits.map(({ id }) => id)).toEqual(found);
  }
  expect(workspace.list('.git/mixai/locks')).toEqual([]);
});

test('a lock is kept from others while its holder runs, and passes on as soon as it is killed', async () => {
  const workspace = sandbox({ files: CENTS });
  const holder = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
  onTestFinished(() => holder.kill());
  const ticket = `.git/mixai/locks/graph.${ownerMark().replace(String(process.pid), holder.pid)}`;
  workspace.write({ [ticket]: '' });
  // Older than a holder that cannot be seen may be, as after a long synchronous step.
  const then = new Date(Date.now() - 15_000);
  utimesSync(workspace.path(ticket), then, then);
  const events = [];
  const waiting = withLock(projectOf(workspace), 'graph', () => events.push('taken'));
  await withLock(projectOf(workspace), 'another', settle);
  events.push('killed');
  holder.kill('SIGKILL');
  await once(holder, 'exit');
  await waiting;
  expect(events).toEqual(['killed', 'taken']);
  expect(workspace.list('.git/mixai/locks')).toEqual([]);
});

test.each([-1, 1])("another machine's lock, an hour off the clock (%i), holds nothing up", (side) => {
  const workspace = sandbox({ files: CENTS });
  const ticket = '.git/mixai/locks/tasks.mixai-1-00000000-00000000';
  workspace.write({ [ticket]: '' });
  const then = new Date(Date.now() + side * 3_600_000);
  utimesSync(workspace.path(ticket), then, then);
  expect(workspace.json(['task', 'progress', 'Counted the walruses']).created).toBe(true);
  expect(workspace.list('.git/mixai/locks')).toEqual([]);
});

test('damage to every cache and journal changes no answer', async () => {
  const workspace = sandbox({ files: CENTS });
  await settle();
  for (const call of everyHook(workspace).slice(0, 2)) workspace.mixai(...call);
  const expected = workspace.json(['memory', 'search', 'cents']);
  const damages = [
    (bytes) => bytes.subarray(0, bytes.length >> 1),
    (bytes) => bytes.map((byte, at) => (at % 7 ? byte : byte ^ 0x55)),
    () => 'null\n[]\n{"steps":7,"told":{},"date":[],"id":{},"transcript":1,"to":"x"}\n',
  ];
  for (const damage of damages) {
    const files = workspace.list('.git/mixai').filter((file) => !file.endsWith('.md'));
    expect(files.join()).toMatch(/cache.*rolling/);
    for (const file of files) writeFileSync(workspace.path(file), damage(readFileSync(workspace.path(file))));
    expect(workspace.json(['memory', 'search', 'cents'])).toEqual(expected);
    const started = workspace.mixai(...hookCall(workspace, 'SessionStart', { source: 'compact' }));
    expect(started.stdout).toContain('in cents');
    expect(workspace.git('status', '--porcelain')).toBe('');
  }
});

test('a line that a full disk cut short does not take the next one with it', () => {
  const workspace = sandbox({ files: CENTS });
  const prompt = (text) => hookCall(workspace, 'UserPromptSubmit', { prompt: text });
  workspace.write({ '.git/mixai/rolling/claude-one.jsonl': '{"agent":"claude","steps":[{"kind":"us' });
  expect(onFaultyDisk(workspace, 'full:1', ...prompt('Rename the cart.')).status).toBe(0);
  workspace.mixai(...prompt('Sort the basket.'));
  expect(workspace.json(['export']).userTurns).toEqual(['Sort the basket.']);
});

const conflict = (ours, theirs) => `<<<<<<< HEAD\n${ours}\n=======\n${theirs}\n>>>>>>> other\n`;

test('a merge conflict costs at most its own file, is named with its line, and is never rewritten', async () => {
  const conflicted = inStore({
    'decisions/head.md': `---\n${conflict('importance: 3', 'importance: 9')}---\nWalrus one.\n`,
    'decisions/body.md': `# Walrus two\n\n${conflict('It is grey.', 'It is brown.')}`,
    'tasks/job/2026-01-02-step.md': `## Current step\n\n${conflict('Weigh it', 'Measure it')}`,
    'tasks/job/2026-01-03-done.md': `---\n${conflict('status: paused', 'status: completed')}---\n`,
    'entities/walrus/2026-01-02-more.md': `# Walrus\n\n${conflict('- Grey', '- Brown')}`,
  });
  const whole = { 'tasks/job/TASK.md': '# Count them\n', 'entities/walrus/ENTITY.md': '# Walrus\n\n- Large\n' };
  const workspace = sandbox({ files: { ...CENTS, ...conflicted, ...inStore(whole) } });
  const server = await serve(workspace);
  expect((await server.ask('memory_search', { query: 'cents' })).text).toMatch(
    /in cents[\s\S]*head\.md: line 2: .*merge conflict/,
  );
  expect((await server.call('read_graph')).entities).toMatchObject([{ name: 'Walrus', observations: ['Large'] }]);
  expect((await server.ask('get_session', { session_id: 'job' })).text).toMatch(
    /Count them.*Weigh it.*Measure it.*done\.md: line 2/s,
  );
  await server.call('append_progress', { session_id: 'job', text: 'Counted two.' });
  await server.call('delete_observations', { deletions: [{ entityName: 'Walrus', observations: ['Grey'] }] });
  expect(workspace.mixai(['memory', 'edit', 'head', '--tag', 'x']).status).toBe(2);
  const { issues } = workspace.json(['check', '--fix']);
  const reported = issues.filter(({ code }) => code === 'CONFLICT_MARKER').map(({ file }) => file);
  expect(reported.sort()).toEqual(['.mixai/decisions/body.md', '.mixai/decisions/head.md']);
  for (const [file, text] of Object.entries(conflicted)) expect(workspace.read(file)).toBe(text);

  const settings = `{\n${conflict('"brief": {"maxChars": 900}', '"brief": {"maxChars": 800}')}}\n`;
  workspace.write({ '.mixai/config.json': settings });
  const named = /config\.json has a merge conflict at line 2\.\sResolve it/;
  expect(await server.refusal('memory_search', { query: 'cents' })).toMatch(named);
  expect(workspace.mixai(['config', 'set', 'brief.maxChars', '700']).stderr).toMatch(named);
  expect(workspace.mixai(...hookCall(workspace, 'SessionStart'))).toMatchObject({ status: 0, stdout: '' });
  expect(workspace.read('.mixai/config.json')).toBe(settings);
});
