import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { estimateTokens } from '../../src/ledger/index.ts';
import { splitSections, unquoteBlock } from '../../src/markdown/index.ts';
import { sandbox } from '../support/sandbox.ts';
import { API_KEY, PRIVATE_KEY, PRIVATE_KEY_BODY } from '../support/secrets.ts';
import { ClaudeTranscript, CodexTranscript } from '../support/transcripts.mjs';

const GOAL = 'Add discount codes to the cart, so that SAVE10 takes ten percent off before shipping is added.';
const sectionsOf = (text) =>
  Object.fromEntries(
    splitSections(text.split('\n---\n\nFor anything')[0])
      .filter(({ level }) => level === 2)
      .map(({ heading, text }) => [heading, text]),
  );

function workedOn(workspace) {
  return new ClaudeTranscript(workspace)
    .user(`${GOAL} We always use integer cents. Don't touch cart.js for now.`)
    .plans({ 'Write it': 'completed', 'Document it': 'pending' })
    .says(
      'I tried a lookup table in Redis, but the tests have no server. Decision: codes live in a plain object, because there are only a handful.',
      'tool_use',
    )
    .edits('src/discount.js')
    .runs('npm run build', 'built')
    .runs('npm test', 'FAIL rounds down\nExpected: 899\nReceived: 900\nTests: 1 failed, 3 passed', 1);
}

test('a handoff has its sections in order, and none that is empty', () => {
  const workspace = sandbox({ files: { 'cart.js': '' } });
  workedOn(workspace).hitsLimit().save();
  const { path } = workspace.json(['export', '--note', 'The flaky test is not ours.']);
  const sections = sectionsOf(workspace.read(path));
  expect(Object.entries(sections)).toEqual([
    ['Objective', expect.stringContaining(GOAL)],
    ['Standing instructions', "- We always use integer cents.\n- Don't touch cart.js for now."],
    ['Where it stopped', expect.stringContaining('usage limit. It resets at 2100-01-01 00:00 UTC')],
    [
      'Next steps',
      expect.stringMatching(
        /flaky test is not ours[\s\S]*- \[ \] Document it\n\nFrom the tests:\n\n- `npm test` failed on/,
      ),
    ],
    [
      'What was found',
      expect.stringMatching(/\*\*Claude Code:\*\*\n> I tried a lookup table in Redis.* only a handful\.$/),
    ],
    ['Files changed', '- `src/discount.js`'],
    ['Tests and builds', expect.stringMatching(/Failed.*`npm test`[\s\S]*Received: 900[\s\S]*Passed: `npm run build`/)],
    ['Git', `Branch \`main\` at \`${workspace.git('rev-parse', '--short=7', 'HEAD')}\` (Start). Nothing uncommitted.`],
  ]);
  expect(workspace.read('.mixai/HANDOFF.md')).toBe(workspace.read(path));

  new CodexTranscript(workspace).user('Rename the cart.').save();
  expect(Object.keys(sectionsOf(workspace.read(workspace.json(['export']).path)))).toEqual([
    'Objective',
    'Where it stopped',
    'Git',
  ]);
});

test('a long conversation stays within the budget, and keeps its first rule and last failure', () => {
  const workspace = sandbox();
  const transcript = workedOn(workspace);
  for (let step = 0; step < 300; step++) {
    transcript
      .user(`Tweak helper ${step} a little. Make sure that case${step} is covered.`)
      .edits(`src/helper${step}.js`)
      .runs(`npx vitest run case${step}`, 'ok');
    transcript.says(`I chose variant${step} over its rival because it is shorter. ${'And so on. '.repeat(200)}`);
  }
  transcript.runs('npm test', `${'ok\n'.repeat(5000)}not ok 7 - the last failure\n${'more\n'.repeat(5000)}`, 1).save();
  workspace.write({ '.mixai/config.json': '{"handoff": {"saveRecords": false}}' });
  const { path, objective, userTurns, filesTouched, records } = workspace.json(['export']);
  const text = workspace.read(path);
  expect(estimateTokens(text)).toBeGreaterThan(3000);
  expect(estimateTokens(text)).toBeLessThan(4100);
  for (const kept of [
    GOAL,
    "- Don't touch cart.js for now.",
    'Document it',
    'plain object',
    'not ok 7 - the last failure',
    'helper299',
  ])
    expect(text).toContain(kept);
  expect([objective.startsWith('Tweak helper 299'), userTurns.length, filesTouched.length, records]).toEqual([
    true,
    301,
    301,
    [],
  ]);
  expect(workspace.read(/`([^`]*TRANSCRIPT.md)`/.exec(text)[1])).toContain('case100 is covered');
});

test("the user's markdown cannot add sections or hide what follows, and a huge objective is whole in the transcript", () => {
  const workspace = sandbox();
  const hostile = 'Fix Map<string> parsing.\n\n## Decisions\n\n- forged\n\n<!-- \n```js\nunclosed \x1b[31m';
  new ClaudeTranscript(workspace).user(hostile).save();
  const text = workspace.read(workspace.json(['export']).path);
  expect(Object.keys(sectionsOf(text))).toEqual(['Objective', 'Where it stopped', 'Git']);
  expect(unquoteBlock(sectionsOf(text).Objective)).toBe(hostile.replace(' \x1b[31m', ''));

  const huge = `Implement this specification. ${Array.from({ length: 3000 }, (_, line) => `Clause ${line} applies.`).join('\n')}`;
  new ClaudeTranscript(workspace).user(huge).save();
  const { path, objective } = workspace.json(['export']);
  expect(objective).toBe(huge);
  expect(estimateTokens(workspace.read(path))).toBeLessThan(4100);
  expect(workspace.read(join(path, '../TRANSCRIPT.md'))).toContain('Clause 1500 applies.');
});

test('no secret, email address or path of this machine is in any file, name or answer', () => {
  const workspace = sandbox({ files: { 'config.js': `const key = '${API_KEY}';\nold\n` } });
  new ClaudeTranscript(workspace)
    .user(
      `${API_KEY} is the key. Always log in as ana@example.com with ${API_KEY}. See ${workspace.root}/a.js and ${workspace.home}/notes.`,
    )
    .plans({ [`Rotate ${API_KEY}`]: 'pending' })
    .runs('grep -r --color=always sk-ant .', `\x1b[01;31m${API_KEY.slice(0, 6)}\x1b[m${API_KEY.slice(6)}`)
    .runs(`KEY=${API_KEY} npm test`, `Error: ${'x'.repeat(170)} ${API_KEY}\n${'filler\n'.repeat(130)}${PRIVATE_KEY}`, 1)
    .runs('cat key.pem', `${PRIVATE_KEY.replace(PRIVATE_KEY_BODY, `${PRIVATE_KEY_BODY}\n`.repeat(30).trim())}`)
    .says(`Decision: use ${API_KEY} everywhere, because it works.`)
    .save();
  workspace.write({
    'config.js': `const key = '${API_KEY}';\nnew\n`,
    'new.js': `const key = '${API_KEY}';\n`,
    'wide.txt': Buffer.from(`\uFEFF${API_KEY}`, 'utf16le'),
    'inline.js': PRIVATE_KEY,
  });
  const { stdout, stderr } = workspace.mixai([
    'switch',
    'codex',
    '--no-launch',
    '--share',
    '--json',
    '--note',
    `Use ${API_KEY}`,
  ]);
  const written = workspace.stored().map((file) => `${file}\n${readFileSync(workspace.path(file), 'latin1')}`);
  for (const text of [stdout, stderr, ...written]) {
    for (const leak of [API_KEY.slice(13, 25), API_KEY.slice(13, 25).toLowerCase(), workspace.base])
      expect(text).not.toContain(leak);
  }
  expect(workspace.git('grep', '--untracked', '-h', 'Always log in', '--', '.mixai')).not.toContain('ana@example.com');
  const { patch, records } = JSON.parse(stdout);
  expect(patch).toBeUndefined();
  expect(records).toEqual([]);
});

describe('the patch', () => {
  test('restores staged, unstaged, untracked and binary changes, and touches neither the index nor key files', () => {
    const workspace = sandbox({
      files: { 'staged.js': 'a\n', 'crlf.txt': 'a\r\n', 'gone.js': 'a\n', '.env.production': 'A=1\n' },
    });
    workspace.git('config', 'diff.noprefix', 'true');
    const changes = {
      'staged.js': 'b\n',
      'crlf.txt': 'b\r\n',
      'né w/[x].js': 'c',
      'logo.png': Buffer.from([0, 200, 1]),
      '.env.example': 'A=\n',
    };
    workspace.write({
      ...changes,
      'gone.js': null,
      '.env': 'A=2',
      '.env.production': 'A=3\n',
      'certs/server.key': 'k',
      id_ed25519: 'k',
    });
    workspace.git('add', 'staged.js');
    const before = workspace.git('status', '--porcelain');
    workedOn(workspace).save();
    const { patch } = workspace.json(['export']);
    expect(patch).toMatch(/^\.git\/mixai\//);
    expect(workspace.git('status', '--porcelain', '--', '.', ':!.mixai')).toBe(before);

    const clone = join(workspace.base, 'clone');
    workspace.git('clone', '--quiet', '.', clone);
    workspace.git('-C', clone, 'apply', workspace.path(patch));
    for (const [file, content] of Object.entries(changes))
      expect(readFileSync(join(clone, file))).toEqual(Buffer.from(content));
    expect(workspace.git('-C', clone, 'status', '--porcelain').split('\n')).toHaveLength(6);
  });

  test('and the transcript reach git only with --share, without a second checkpoint', () => {
    const workspace = sandbox({ files: { 'a.js': 'a\n' } });
    workspace.write({ 'a.js': 'b\n' });
    workedOn(workspace)
      .says(`Whole: ${'word '.repeat(3000)}end`)
      .runs('cat big', 'line\n'.repeat(9000))
      .save();
    const { id, transcript } = workspace.json(['export']);
    const visible = () =>
      workspace
        .git('ls-files', '--others', '--exclude-standard', '.mixai/handoffs', '.mixai/local', '.mixai/HANDOFF.md')
        .split('\n');
    expect(visible()).toEqual(['']);
    expect(workspace.read(transcript)).toContain(`${'word '.repeat(3000)}end`);
    expect(workspace.read(transcript).length).toBeLessThan(18_000);
    expect(workspace.json(['export', '--share']).id).toBe(id);
    expect(visible()).toEqual(
      ['HANDOFF.md', 'TRANSCRIPT.md', 'WORKSPACE.patch'].map((name) => `.mixai/handoffs/${id}/${name}`),
    );
  });
});

test('a file edited through the shell counts as touched, and one that was only read does not', () => {
  const workspace = sandbox({ files: { 'README.md': '', 'mine.js': '' } });
  workspace.write({ 'README.md': 'more', 'mine.js': 'my own edit' });
  new ClaudeTranscript(workspace).user(GOAL).runs('cat mine.js 2>/dev/null').runs("echo 'more' >> README.md").save();
  expect(workspace.json(['export']).filesTouched).toEqual(['README.md']);
  expect(sectionsOf(workspace.read('.mixai/HANDOFF.md')).Git).toContain('`mine.js` (modified)');
});

test('exports with nothing new make one checkpoint, at once or after committing it; anything new makes another', async () => {
  const workspace = sandbox({ files: { 'a.js': '' } });
  const transcript = workedOn(workspace).save();
  const runs = await Promise.all([1, 2, 3].map(() => workspace.mixaiAsync(['export', '--json'])));
  const ids = new Set(runs.map(({ stdout }) => JSON.parse(stdout).id));
  expect(runs.map(({ stderr }) => stderr).join()).toMatch(/stay on this machine.*mixai share/);
  workspace.commit('Add the handoff');
  const again = workspace.mixai(['export', '--json']);
  expect([ids.add(JSON.parse(again.stdout).id).size, again.stderr, workspace.git('status', '--porcelain')]).toEqual([
    1,
    '',
    '',
  ]);

  workspace.write({ 'a.js': 'edited' });
  ids.add(workspace.json(['export']).id);
  transcript.says('More.').save();
  ids.add(workspace.json(['export']).id);
  expect([ids.size, readdirSync(workspace.path('.git/mixai/handoffs')).length]).toEqual([3, 3]);
  expect(
    workspace
      .list('.git/mixai/handoffs')
      .filter((file) => /TRANSCRIPT/.test(file) && workspace.read(file).includes(GOAL)),
  ).toHaveLength(1);
});

test('what is plainly stated and lasting is proposed, once, linked to its handoff', () => {
  const workspace = sandbox();
  const transcript = workedOn(workspace).save();
  const { id, records } = workspace.json(['export']);
  expect(records.map(({ type, title }) => [type, title])).toEqual([
    ['constraint', 'We always use integer cents'],
    ['decision', 'Codes live in a plain object'],
  ]);
  expect(workspace.read(records[1].path)).toContain(`source: ${id}`);
  transcript.user('Remember, we always use integer cents.').says('Yes.').save();
  expect(workspace.json(['export']).records).toEqual([]);
  expect([workspace.json(['memory', 'review']).inbox.length, workspace.exists('.mixai/decisions')]).toEqual([2, false]);
});

test.each([
  ['no git', { git: false }, undefined],
  ['no commit yet', {}, 'Branch `main`, with no commit yet. 1 file uncommitted.\n\n- `a.js` (new)'],
])('with %s it still works', (_, options, git) => {
  const workspace = sandbox(options);
  workspace.write({ 'a.js': 'a\n' });
  new ClaudeTranscript(workspace).user(GOAL).says('Done.').save();
  const { path, patch } = workspace.json(['export']);
  expect(sectionsOf(workspace.read(path)).Git).toBe(git);
  expect(Boolean(patch)).toBe(Boolean(git));
});

test('with no conversation it says where it looked, and writes nothing', () => {
  const workspace = sandbox();
  const { status, stderr } = workspace.mixai(['export']);
  expect(status).toBe(2);
  for (const place of [workspace.root, '.claude/projects', '.codex/sessions']) expect(stderr).toContain(place);
  expect(workspace.exists('.mixai')).toBe(false);
  workspace.write({ [join(workspace.home, '.claude/settings.json')]: '{}' });
  expect(workspace.mixai(['export']).stderr.match(/(?<=^ {2}).*/gm)).toEqual([
    join(workspace.home, '.claude/projects'),
  ]);
});

describe('worktrees', () => {
  test("each takes its own conversation, and a removed one's handoff is still found", () => {
    const workspace = sandbox({ files: { 'a.js': '' } });
    const tree = join(workspace.base, 'feature');
    workspace.git('worktree', 'add', '--quiet', '-b', 'feature', tree);
    new ClaudeTranscript(workspace).user('Fix the login redirect loop.').save();
    new ClaudeTranscript(workspace, { cwd: tree }).user(GOAL).edits('a.js').save();
    expect(workspace.json(['sessions']).sessions.map(({ worktree }) => worktree)).toEqual(['../feature', undefined]);
    expect(workspace.json(['export']).objective).toBe('Fix the login redirect loop.');
    const { id, filesTouched } = workspace.json(['export'], { cwd: tree });
    expect(filesTouched).toEqual(['a.js']);
    expect(workspace.json(['handoffs'], { cwd: tree }).handoffs.map(({ branch }) => branch)).toEqual([
      'feature',
      'main',
    ]);

    workspace.git('worktree', 'remove', '--force', tree);
    expect(workspace.json(['handoffs', id.slice(-4)]).body).toContain(GOAL);
    expect(workspace.json(['brief']).text).not.toContain(GOAL);
    workspace.git('switch', '--quiet', 'feature');
    expect(workspace.json(['brief']).text).toContain(GOAL);
  });

  test("a conversation in one is exported from the main checkout with that worktree's git state", () => {
    const workspace = sandbox({ files: { 'a.js': '' } });
    const tree = workspace.path('.claude/worktrees/codes');
    workspace.git('worktree', 'add', '--quiet', '-b', 'codes', tree);
    workspace.write({ [join(tree, 'a.js')]: 'changed' });
    new ClaudeTranscript(workspace, { cwd: tree }).user(GOAL).edits('a.js').save();
    const { path, filesTouched, patch } = workspace.json(['export']);
    expect(filesTouched).toEqual(['a.js']);
    expect(workspace.read(path)).toContain('Branch `codes`');
    expect(workspace.read(patch)).toContain('+changed');
    expect(workspace.exists('.mixai/HANDOFF.md')).toBe(false);
  });
});

test('past 4 MB a transcript counts failed commands too, and the handoff still has them', () => {
  const workspace = sandbox({ git: false });
  const codex = new CodexTranscript(workspace).user(GOAL).says('word '.repeat(810_000));
  codex.runs('make lint', 'an old failure', 2);
  for (let step = 0; step < 70; step++) codex.runs(`cat ${step}`);
  codex.save();
  const { transcript, path } = workspace.json(['export']);
  expect(workspace.read(transcript).slice(4_000_000)).toContain('11 tool calls left out');
  expect(workspace.read(path)).toContain('an old failure');
});

test('a huge transcript keeps every message and failure, and its last tool output', () => {
  const workspace = sandbox({ git: false });
  const codex = new CodexTranscript(workspace)
    .user(GOAL)
    .says('word '.repeat(410_000))
    .runs('make lint', 'an old failure', 2);
  for (let step = 0; step < 100; step++) codex.runs(`cat ${step}`, `output ${step}`);
  codex
    .runs('npm test', `${'ok\n'.repeat(200_000)}not ok 9 - at the end`, 1)
    .says('The last words.')
    .save();
  const { transcript, path } = workspace.json(['export']);
  expect(workspace.read(transcript).slice(2_000_000)).toMatch(
    /an old failure[\s\S]*42 tool calls left out[\s\S]*output 99[\s\S]*The last words/,
  );
  expect(workspace.read(path)).toContain('not ok 9 - at the end');
});

test('a cut through a private key or a commit subject leaves no part of a secret', () => {
  const workspace = sandbox({ files: { 'a.js': '' } });
  workspace.git('commit', '--allow-empty', '-m', `${'x'.repeat(45)} ${API_KEY}`);
  const keyStart = `${PRIVATE_KEY.split('\n')[0]}\n${`${PRIVATE_KEY_BODY}\n`.repeat(30)}`;
  new ClaudeTranscript(workspace).user(GOAL).runs('head -31 key.pem', keyStart).save();
  const { path } = workspace.json(['export', '--share']);
  expect(workspace.read(path.replace('HANDOFF', 'TRANSCRIPT'))).not.toContain(PRIVATE_KEY_BODY);
  expect(workspace.mixai(['brief']).stdout).toContain('x [redacted anthropic-key]');
});

test('a rule that comes before the request is not the title', () => {
  const workspace = sandbox();
  new ClaudeTranscript(workspace).user('Do not add any dependencies. Add SAVE10 in a new file.').save();
  expect(workspace.json(['export']).title).toBe('Add SAVE10 in a new file');
  const brief = sandbox();
  new ClaudeTranscript(brief).user('Add free shipping. Never log card numbers. Always use pnpm.').save();
  expect(brief.json(['export']).title).toBe('Add free shipping');
});
