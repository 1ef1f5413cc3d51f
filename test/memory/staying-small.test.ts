import { expect, test } from 'vitest';
import { compactMemory, recallForBrief, reportRetention, showRecords } from '../../src/memory/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { add, daysAgo, inStore, record, search } from './support.ts';
import { syntheticRecords } from './synthetic.mjs';

const settings = (memory) => ({ '.mixai/config.json': JSON.stringify({ memory }) });
const note = (text, days, fields) => record(text, { date: daysAgo(days), ...fields });

function handoffs(count, branch = 'main', oldest = 50) {
  const files = Array.from({ length: count }, (_, index) => {
    const date = daysAgo(oldest - index);
    const body = `# Step ${index}\n\n## Decisions\n\n- Chose plan${index}\n\n## What was found\n\n**Codex:**\n> It rounds twice.\n\n**User:**\n> Thanks\n\n## Last exchanges\n\nchatter${index}`;
    return [
      `handoffs/${date.slice(0, 10)}-${branch}-${index}/HANDOFF.md`,
      record(body, { type: 'handoff', date, branch }),
    ];
  });
  return inStore(Object.fromEntries(files));
}

const expired = (count) =>
  inStore(
    Object.fromEntries(
      Array.from({ length: count }, (_, n) => [`notes/old-${n}.md`, note(`Remark number ${n}`, 400 - n)]),
    ),
  );

test('score, zone and immunity follow age, importance and accesses', async () => {
  const files = {
    'notes/fresh.md': note('a', 9, { importance: 5 }),
    'notes/stale.md': note('b', 60),
    'notes/expired.md': note('c', 100),
    'notes/pinned.md': note('d', 900, { tags: 'pinned' }),
    'notes/used.md': note('e', 900),
    'notes/just-read.md': note('f', 900),
    'decisions/durable.md': note('g', 900),
  };
  const project = projectOf(sandbox({ files: inStore(files) }));
  for (const id of ['fresh', 'used', 'used', 'used', 'just-read']) await showRecords(project, [id]);
  const { zones, top, archiveCandidates } = reportRetention(project);
  expect(zones).toEqual({ active: 5, stale: 1, 'archive-candidate': 1 });
  expect(archiveCandidates).toMatchObject([{ id: 'expired' }]);
  const immune = Object.fromEntries(top.map(({ id, immune }) => [id, immune]));
  expect(immune).toEqual({ pinned: 'pinned', used: 'much-used', durable: 'durable' });
  expect(top.find(({ id }) => id === 'fresh').score).toBeCloseTo(0.5 * Math.exp(-9 / 90) * 1.1, 2);
});

test('compaction rolls up what is old, keeps what must stay, and loses nothing', () => {
  const notes = inStore({
    'notes/expired.md': note('# Walrus\n\nIt was grey.', 200),
    'notes/successor.md': note('No longer so', 200, { supersedes: 'replaced' }),
    'decisions/replaced.md': note('Once so', 900),
    'local/notes/personal.md': note('My own matter', 200),
  });
  const workspace = sandbox({
    files: { ...settings({ keepHandoffs: 2 }), ...handoffs(4), ...handoffs(1, 'side', 60), ...notes },
  });
  const oldest = workspace.list('.mixai/handoffs').find((path) => path.includes('main-0'));
  workspace.write({
    [oldest.replace('handoffs', 'local/handoffs').replace('HANDOFF', 'TRANSCRIPT')]: 'whispered',
  });
  const planned = workspace.json(['memory', 'compact', '--dry-run']);
  expect([planned.handoffs, planned.notes, workspace.git('status', '--short')]).toEqual([2, 1, '']);
  expect(workspace.json(['memory', 'compact']).changes).toEqual(planned.changes);
  expect(workspace.list('.mixai/handoffs').map((path) => path.match(/\w+-\d(?=\/)/)[0])).toEqual([
    'side-0',
    'main-2',
    'main-3',
  ]);
  expect(workspace.list('.mixai/notes')).toEqual(['.mixai/notes/successor.md']);
  const digest = workspace.read(workspace.list('.mixai/digests')[0]);
  expect(digest).toMatch(
    /note: Walrus \(`expired`\)\n {2}- It was grey.*Step 0.*Decided: Chose plan0\n {2}- Last said: It rounds twice/s,
  );
  expect(digest).not.toContain('own matter');
  const { hits } = workspace.json(['memory', 'search', 'chatter1 whispered']);
  expect(hits.slice(0, 2).map(({ path }) => path)).toEqual([
    expect.stringContaining('.git/mixai/archive/handoffs/'),
    expect.stringMatching(/^\.git\/mixai\/handoffs\/.*TRANSCRIPT/),
  ]);
  expect(workspace.json(['memory', 'compact']).changes).toEqual([]);
  expect(workspace.json(['memory', 'savings']).kinds.find(({ kind }) => kind === 'digest').count).toBe(1);
});

test('two branches that compact the same history on different days write the same files, and merge', async () => {
  const workspace = sandbox({
    files: { ...settings({ keepHandoffs: 1, digestSize: 3, keepDigests: 2 }), ...handoffs(5), ...expired(12) },
  });
  const trees = [];
  for (const [branch, days] of [
    ['left', 0],
    ['right', -3],
  ]) {
    workspace.git('checkout', '--quiet', '-b', branch, 'main');
    await compactMemory(projectOf(workspace, { now: () => new Date(daysAgo(days)) }));
    workspace.commit(branch);
    trees.push(workspace.git('rev-parse', 'HEAD^{tree}'));
  }
  expect(trees[0]).toBe(trees[1]);
  workspace.git('merge', '--quiet', '--no-edit', 'left');
  expect(workspace.list('.mixai/digests')).toHaveLength(3);
});

test('old digests roll into one project digest, within its budget', async () => {
  const workspace = sandbox({ files: settings({ digestSize: 5, keepDigests: 1, projectDigestChars: 900 }) });
  const files = Object.entries(expired(60));
  for (const round of [files.slice(0, 30), files.slice(30)]) {
    workspace.write(Object.fromEntries(round));
    await compactMemory(projectOf(workspace));
  }
  const [project, latest, ...rest] = workspace.list('.mixai/digests').map((path) => workspace.read(path));
  expect([project.length <= 900, latest.includes('number 59'), rest]).toEqual([true, true, []]);
  const listed = project.match(/^- /gm).length;
  expect(project).toMatch(new RegExp(`number 54.*Left out: ${55 - listed} older`, 's'));
  expect(search(workspace, 'remark 7')[0]).toBe('old-7');
});

test('compaction runs by itself only in a private store, and is suggested in a committed one', () => {
  const committed = sandbox({ files: expired(10) });
  expect(committed.mixai(['memory', 'add', 'New']).stderr).toContain('mixai memory compact');
  expect(committed.list('.mixai/notes')).toHaveLength(11);
  const hidden = sandbox({ files: { '.gitignore': '.mixai/\n', ...expired(10) } });
  const { path } = add(hidden, 'New');
  expect(hidden.list('.mixai/notes')).toEqual([path]);
});

test('at 10,000 records a brief is within its budget, and holds a first-week constraint that bears on the task', async () => {
  const rules = Array.from({ length: 40 }, (_, n) => [
    `decisions/rule-${n}.md`,
    note(`Keep stylesheet ${n} small`, n, { type: 'constraint' }),
  ]);
  const first = note('Never send a payment twice without an idempotency key', 700, { type: 'constraint' });
  const workspace = sandbox({
    git: false,
    files: { ...syntheticRecords(10_000), ...inStore({ ...Object.fromEntries(rules), 'decisions/first.md': first }) },
  });
  const { text } = workspace.json([
    'brief',
    '--objective',
    'Retry a failed payment in the worker queue',
    '--max-chars',
    '2000',
  ]);
  expect(text).toContain('idempotency key');
  expect(text.length).toBeLessThanOrEqual(2000);
}, 180_000);

test('a brief recalls only current, reviewed records: the relevant, then by retention', async () => {
  const files = {
    'notes/relevant.md': note('walrus', 60),
    'decisions/vital.md': note('Other', 1),
    'notes/minor.md': note('Aside', 1, { supersedes: 'gone' }),
    'notes/expired.md': note('Long ago', 400),
    'notes/gone.md': 'walrus',
    'local/inbox/captured.md': 'walrus',
    'handoffs/a/HANDOFF.md': 'walrus',
  };
  const { relevant, others } = await recallForBrief(projectOf(sandbox({ files: inStore(files) })), {
    objective: 'the walrus',
    maxChars: 900,
  });
  expect([...relevant, ...others].map(({ id }) => id)).toEqual(['relevant', 'vital', 'minor']);
});

test('the latest handoff of a branch is kept only while the branch is recent', async () => {
  const workspace = sandbox({
    files: {
      ...settings({ keepHandoffs: 1 }),
      ...handoffs(1, 'merged', 40),
      ...handoffs(1, 'open', 20),
      ...handoffs(1, 'main', 1),
    },
  });
  await compactMemory(projectOf(workspace));
  expect(workspace.list('.mixai/handoffs').map((file) => /(\w+)-0\//.exec(file)[1])).toEqual(['open', 'main']);
});

test('compaction leaves what teammates still need, however old it is', async () => {
  const needed = ['discovery', 'gotcha', 'how-it-works', 'problem-solution', 'risk', 'todo'];
  const files = [...needed, 'note', 'what-changed'].map((type) => [`notes/${type}.md`, note(type, 900, { type })]);
  const unfinished = record('# Refunds\n\n## Next steps\n\n- [ ] Round them', {
    date: daysAgo(300),
    branch: 'refunds',
  });
  const workspace = sandbox({
    files: {
      ...settings({ keepHandoffs: 1 }),
      ...handoffs(1),
      ...inStore({
        ...Object.fromEntries(files),
        'notes/done.md': note('Done', 900, { type: 'todo', status: 'done' }),
        'handoffs/2001-01-01-refunds/HANDOFF.md': unfinished,
      }),
    },
  });
  expect(await compactMemory(projectOf(workspace))).toMatchObject({ handoffs: 0, notes: 3 });
  expect(workspace.list('.mixai/notes')).toEqual(needed.map((type) => `.mixai/notes/${type}.md`));
});

test("an old handoff's fixes and open todos stay whole, in the project digest too", async () => {
  const fix = `The root cause was a stale lock. ${'It blocks the queue. '.repeat(15)}Deleting it at start-up fixed the marmot.`;
  const body = `# Queue\n\n## Next steps\n\n- [ ] Alert on walrus\n\n## What was found\n\n**Codex:**\n> Reading on.\n>\n> ${fix}\n\n**Codex:**\n> Done.`;
  const workspace = sandbox({
    files: {
      ...settings({ keepHandoffs: 1, digestSize: 2, keepDigests: 1, projectDigestChars: 500 }),
      ...handoffs(6),
      ...inStore({ 'handoffs/2001-01-01-queue/HANDOFF.md': record(body, { date: daysAgo(300), branch: 'main' }) }),
    },
  });
  await compactMemory(projectOf(workspace));
  const digest = workspace.read(workspace.list('.mixai/digests').find((path) => path.includes('-project-')));
  expect(digest).toContain(`  - Found: ${fix}\n  - Left open: Alert on walrus\n`);
  expect(digest).not.toContain('Reading on');
});

test('handoffs dated in the future push no live work into the archive', async () => {
  const workspace = sandbox({
    files: { ...settings({ keepHandoffs: 1 }), ...handoffs(2, 'main', -400), ...handoffs(1, 'side', 5) },
  });
  workspace.write(handoffs(2, 'main', 3));
  const { changes } = await compactMemory(projectOf(workspace), { dryRun: true });
  expect(changes.filter(({ action }) => action === 'archive')).toMatchObject([
    { path: `.mixai/handoffs/${daysAgo(3).slice(0, 10)}-main-0/HANDOFF.md` },
  ]);
});
