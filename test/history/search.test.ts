import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectMcp } from '../support/mcp.mjs';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript, CodexTranscript, claudeFolder } from '../support/transcripts.mjs';

const FILES = { 'src/queue.js': 'export const retry = 1;\n', 'src/cart.js': 'export const total = 1;\n' };
const hitsOf = (workspace, query, ...flags) => workspace.json(['memory', 'search', query, ...flags]).hits;

test('conversations of every agent and worktree, and notes, are found with no set-up; another project’s are not', () => {
  const workspace = sandbox({ files: FILES });
  const [worktree, blog] = ['side', 'blog'].map((name) => join(workspace.base, name));
  workspace.git('worktree', 'add', '--quiet', '-b', 'side', worktree);
  workspace.git('init', '--quiet', blog);
  const claude = new ClaudeTranscript(workspace).user('Why is the retry queue slow?');
  claude.row({
    type: 'assistant',
    gitBranch: 'main',
    message: { content: [{ type: 'text', text: 'Pelican locks it.' }] },
  });
  claude.save();
  const codex = new CodexTranscript(workspace, { cwd: worktree })
    .user('Feed the pelican')
    .edits('src/cart.js')
    .says('Fed.')
    .save();
  const other = new ClaudeTranscript(workspace, { cwd: blog }).user('Draw a pelican').says('Drawn.').save();
  workspace.write({
    [join(claudeFolder(workspace, workspace.root), 'memory/birds.md')]: '# Birds\n\nA pelican sleeps.\n',
  });

  const first = workspace.mixai(['memory', 'search', 'pelican']);
  expect(first.stderr).toMatch(/kept in \.git\/mixai\/history\/.*keep\.history false/);
  expect(first.stdout).toMatch(
    /\(transcript, 2026-03-01, claude, on main, not reviewed.*\n {2}Why is the retry queue slow\? › Claude Code\n {2}Pelican locks it\./,
  );
  const again = workspace.mixai(['--json', 'memory', 'search', 'pelican']);
  expect(again.stderr).toBe('');
  const { hits } = JSON.parse(again.stdout);
  expect(hits.map(({ type, agent, session }) => [type, agent, session]).sort()).toEqual([
    ['agent-note', 'claude', undefined],
    ['transcript', 'claude', claude.id],
    ['transcript', 'codex', codex.id],
  ]);
  expect(workspace.git('status', '--porcelain', '--ignored')).toBe('');
  expect(hitsOf(workspace, 'pelican', '--file', 'src/cart.js')).toMatchObject([{ session: codex.id, section: 'User' }]);
  expect(workspace.json(['memory', 'search', 'pelcian', '--agent', 'codex'])).toMatchObject({
    fuzzy: true,
    hits: [{ agent: 'codex' }],
  });
  expect(hitsOf(workspace, 'draw', '--all-projects')).toMatchObject([{ session: other.id, project: blog }]);
  rmSync(other.path);
  expect(hitsOf(workspace, 'draw', '--all-projects')).toMatchObject([{ session: other.id }]);
});

test('a record comes before a chat that says as much, and after one that answers better', () => {
  const workspace = sandbox({ files: FILES });
  workspace.json(['memory', 'add', 'Drop the retry queue, because it hid outages', '--type', 'decision']);
  for (const day of ['Monday', 'Tuesday'])
    new ClaudeTranscript(workspace).user(`Drop the retry queue on ${day}`).says('The queue is dropped.').save();
  const best = new CodexTranscript(workspace)
    .user('Look at the queue')
    .says('The queue starves on kafka rebalances.')
    .save();
  expect(hitsOf(workspace, 'why did we drop the retry queue?')[0].type).toBe('decision');
  expect(hitsOf(workspace, 'queue kafka rebalance').slice(0, 2)).toMatchObject([
    { session: best.id },
    { type: 'decision' },
  ]);
});

test('one conversation takes one place, however often it is exported, forked or handed over', () => {
  const workspace = sandbox({ files: FILES });
  const chat = new ClaudeTranscript(workspace)
    .user('Move the walrus to the cart')
    .edits('src/cart.js')
    .says('The walrus moved.')
    .save();
  const { id } = workspace.json(['export']);
  chat.user('Now feed the walrus').says('The walrus is fed.').save();
  workspace.json(['export']);
  const opening = `[mixai handoff ${id}]\n[with its conversation]\n# Move the walrus\n[end of mixai handoff]`;
  const copy = new CodexTranscript(workspace).user(opening).says('I have read the handoff.');
  copy.user('[earlier] Move the walrus to the cart').says('The walrus moved.').user('Paint the narwhal');
  copy.runs('mixai memory search walrus', 'The walrus moved.').says('Painted.').save();
  expect(hitsOf(workspace, 'walrus').map(({ session }) => session)).toEqual([chat.id]);
  expect(hitsOf(workspace, 'narwhal')).toMatchObject([{ session: copy.id, title: 'Paint the narwhal' }]);
  const fork = new ClaudeTranscript(workspace);
  fork.rows = chat.rows;
  fork.save();
  expect(hitsOf(workspace, 'fed', '--type', 'transcript').filter((hit) => hit.id.startsWith('claude-'))).toHaveLength(
    1,
  );
});

test('a hit says how the code has moved on, and opens with its turns and the commands to go on', () => {
  const workspace = sandbox();
  workspace.write(FILES);
  workspace.commit('Start', '2026-02-01T00:00:00Z');
  const chat = new ClaudeTranscript(workspace).user('Tidy the basket').edits('src/cart.js');
  chat.runs('npm test', 'TypeError: ocelot is not a function', 1).says('It is in src/queue.js too.').save();
  workspace.write({ 'src/cart.js': 'export const total = 2;\n' });
  workspace.commit('The work of the conversation', '2026-03-02T00:00:00Z');
  expect(hitsOf(workspace, 'ocelot')[0]).not.toHaveProperty('drift');
  workspace.write({ 'src/cart.js': 'export const total = 3;\n', 'src/queue.js': null });
  workspace.commit('Later', '2026-04-01T00:00:00Z');
  const [hit] = hitsOf(workspace, 'ocelot');
  expect(hit.drift).toMatchObject([{ status: 'changed', message: 'src/cart.js has changed in 1 later commit' }]);
  expect(hitsOf(workspace, 'queue')[0].drift[0]).toMatchObject({ text: 'src/queue.js', status: 'gone' });

  const { stdout } = workspace.mixai(['memory', 'show', hit.id]);
  expect(stdout).toMatch(/## User \(#1\)\n\nTidy the basket\n[\s\S]*ocelot is not a function\n\n## Claude Code \(#3\)/);
  expect(stdout).toContain(`To resume it: claude --resume ${chat.id}\n`);
  expect(stdout).toContain(`mixai switch AGENT --from claude --session ${chat.id}\n`);
  expect(workspace.mixai(['memory', 'show', hit.id.replace(/#.*/, '#9')]).stderr).toContain('from 1 to 3');
  workspace.json(['memory', 'add', 'Baskets are tidy now']);
  expect(workspace.json(['memory', 'timeline', hit.id])).toMatchObject({
    before: [],
    anchor: { id: hit.id },
    after: [{ type: 'note' }],
  });
});

test('through MCP, the question that is being asked comes last, and no argument reaches another project', async () => {
  const workspace = sandbox({ files: FILES });
  const answer = new CodexTranscript(workspace)
    .user('Simplify the workers')
    .says('The retry queue hid outages.')
    .save();
  const asking = new ClaudeTranscript(workspace)
    .user('Why did we drop the retry queue?')
    .call('mcp__mixai__memory_search', {}, 'a');
  asking.save((text) => text.replace(/2026-03-01T[\d:.]+Z/g, new Date().toISOString()));
  workspace.git('init', '--quiet', join(workspace.base, 'blog'));
  new ClaudeTranscript(workspace, { cwd: join(workspace.base, 'blog') })
    .user('Drop the retry queue')
    .says('Done.')
    .save();
  const { client, call, ask } = await connectMcp(workspace, { name: 'claude-code' });
  const { hits } = await call('memory_search', { query: 'why did we drop the retry queue?', allProjects: true });
  expect(hits.map(({ session }) => session)).toEqual([answer.id, asking.id]);
  expect((await ask('memory_get', { ids: [hits[0].id] })).text).toContain(`codex resume ${answer.id}\n`);
  await client.close();
});

test('another project’s bad settings cost only that project, and what is said of one names it', () => {
  const workspace = sandbox({ files: FILES });
  const [blog, wiki] = ['blog', 'wiki'].map((name) => join(workspace.base, name));
  for (const cwd of [blog, wiki]) {
    workspace.git('init', '--quiet', cwd);
    new ClaudeTranscript(workspace, { cwd }).user('Draw a gecko').says('Drawn.').save();
  }
  workspace.write({ [join(wiki, '.mixai/gateway.config.json')]: '{bad' });
  const { stdout, stderr } = workspace.mixai(['--json', 'memory', 'search', 'gecko', '--all-projects']);
  expect(JSON.parse(stdout).hits).toMatchObject([{ project: blog }]);
  expect(stderr).toContain(`Skipped the project in ${wiki}`);
  expect(stderr).toContain(`In ${blog}: A redacted copy`);
});

test('a note whose front matter is not YAML is found, checked without its private text, and imported once', () => {
  const workspace = sandbox({ files: FILES });
  const path = join(claudeFolder(workspace, workspace.root), 'memory/deploy.md');
  const note = '---\ndescription: Deploy: use the ferret\n---\nSee `src/nothing.js` <private>ocelot</private>\n';
  workspace.write({ [path]: note });
  expect(hitsOf(workspace, 'ferret')).toMatchObject([{ type: 'agent-note' }]);
  expect(workspace.mixai(['check', path]).stdout).toContain('See `src/nothing.js` [private]');
  workspace.json(['import', 'claude-memory']);
  expect(workspace.mixai(['import', 'claude-memory']).stderr).not.toContain('reject');
  workspace.write({ [path]: `${note}Then wait.\n` });
  expect(workspace.json(['import', 'claude-memory']).skipped).toMatchObject([
    { reason: expect.stringContaining('earlier version') },
  ]);
});

test('the proposals that were drawn from a forgotten conversation go with it', () => {
  const workspace = sandbox({ files: FILES });
  const [, chat] = ['heron', 'quokka'].map((word) => {
    const one = new ClaudeTranscript(workspace).user(`We decided to always use ${word} for the queue.`);
    one.edits('src/queue.js').says('Done.').save();
    workspace.json(['export']);
    return one;
  });
  const waiting = () => workspace.json(['memory', 'review']).inbox.map(({ title }) => /heron|quokka/.exec(title)[0]);
  expect(waiting().sort()).toEqual(['heron', 'quokka']);
  workspace.json(['memory', 'forget', chat.id]);
  expect(waiting()).toEqual(['heron']);
  expect(hitsOf(workspace, 'quokka')).toEqual([]);
});
