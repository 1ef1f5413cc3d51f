import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../support/workspace.mjs';
import { discountsBranch } from './scenario.ts';
import { claude, edit, exportOf, finishedWork, GOAL, shop, shopOnBranch } from './support.ts';

const AGREES = { unmentioned: [], unchanged: [], failed: [] };
const ids = ({ handoffs }) => handoffs.map(({ id }) => id);

test("two agents' handoffs are told as one story, with each way in which they disagree with the diff", () => {
  const { workspace, first, second, rounding, postgres, object } = discountsBranch();
  const review = workspace.json(['review']);
  expect(review).toMatchObject({
    branch: 'discounts',
    base: { ref: 'main', commit: workspace.git('rev-parse', 'main') },
    needsAttention: true,
    objectives: [GOAL],
    agents: ['claude', 'codex'],
    handoffs: [
      { id: first.id, by: 'claude', endedBy: 'usage_limit' },
      { id: second.id, by: 'codex', endedBy: 'completed' },
    ],
    open: ['Reject expired codes'],
    disagreements: {
      unmentioned: [
        { path: 'src/format.js', status: 'renamed', from: 'src/money.js' },
        { path: 'src/tax.js', status: 'modified' },
      ],
      unchanged: [{ path: 'src/checkout.js', exists: true }],
      failed: [{ command: 'npm run lint', exitCode: 1, by: 'codex', handoff: second.id }],
      outdated: { command: 'npm test', changedSince: ['src/format.js', 'src/tax.js'] },
    },
    decisions: {
      added: [{ id: object.id }],
      superseded: [{ id: postgres.id, by: { id: object.id } }],
      deleted: [],
      touched: [{ id: rounding.id, drift: [{ text: 'src/cart.js#total', status: 'changed' }] }],
    },
    notes: [],
  });
  workspace.git('switch', '--quiet', '--detach');
  const check = workspace.json(['check', '--since', 'main']);
  expect(check.issues).toContainEqual(expect.objectContaining({ text: 'src/money.js', fix: 'src/format.js' }));
  const { scoreBefore, scoreAfter } = check.since;
  expect(review.drift).toEqual({ passed: false, scoreBefore, scoreAfter, issues: check.issues, questions: [] });
  expect(workspace.mixai(['review'])).toMatchObject({ status: 1, stderr: '' });
  expect(workspace.git('status', '--porcelain')).toBe('');
});

test("a fresh clone of GitHub's detached merge commit gives the same report, whatever the base has gained", () => {
  const { workspace } = discountsBranch();
  const local = workspace.mixai(['review', '--since', 'main']).stdout;
  workspace.git('branch', '--move', 'main', 'release');
  workspace.git('switch', '--quiet', 'release');
  finishedWork(workspace, { 'src/other.js': 'export {};\n' });
  workspace.commit("Someone else's work");
  const cwd = join(workspace.base, 'runner');
  workspace.git('clone', '--quiet', '.', cwd);
  workspace.git('-C', cwd, 'switch', '--quiet', '--detach', 'origin/release');
  workspace.git('-C', cwd, 'merge', '--quiet', '--no-ff', '--no-edit', 'origin/discounts');
  const env = { GITHUB_BASE_REF: 'release', GITHUB_HEAD_REF: 'discounts' };
  expect(workspace.mixai(['review'], { cwd, env }).stdout).toBe(local.replace('`main`', '`origin/release`'));
});

test('the team guide shows the real report', () => {
  const undated = (text) => text.replace(/\d{4}-\d\d-\d\d(?: \d\d:\d\d|-[\w-]+)|in [\da-f]{7}, \d+ \w+/g, '…');
  const quoted = discountsBranch()
    .workspace.mixai(['review'])
    .stdout.trimEnd()
    .replace(/^/gm, '> ')
    .replace(/ $/gm, '');
  expect(undated(readFileSync(join(CHECKOUT, 'docs/team.md'), 'utf8'))).toContain(undated(quoted));
});

test('decisions whose code was moved, changed or removed are told apart, and reformatting is none of these', () => {
  const workspace = shop();
  const decide = (title, file) => workspace.json(['memory', 'add', '--type', 'decision', title, '--file', file]);
  decide('Never round', 'src/cart.js#total');
  decide('Two decimals', 'src/money.js#format');
  decide('One step', 'src/checkout.js#checkout');
  workspace.commit('Decide');
  workspace.git('switch', '--quiet', '--create', 'discounts');
  const touched = () =>
    workspace.json(['review']).decisions.touched.map(({ title, drift }) => [title, drift[0].status]);
  const cart = workspace.read('src/cart.js');
  workspace.write({ 'src/cart.js': cart.replace('return', '// Adds up.\n\t\treturn') });
  expect(touched()).toEqual([]);
  workspace.git('mv', 'src/money.js', 'src/format.js');
  workspace.write({ 'src/cart.js': cart.replace(', 0)', ', 1)'), 'src/checkout.js': 'export const STEPS = [];\n' });
  workspace.commit('Rework');
  expect(Object.fromEntries(touched())).toEqual({
    'Never round': 'changed',
    'Two decimals': 'moved',
    'One step': 'gone',
  });
});

test("one change is told once: a file's move stands for its definitions, and a touched decision for its drift", () => {
  const workspace = shop();
  const decide = (...args) => workspace.json(['memory', 'add', '--type', 'decision', ...args]);
  decide('Never round', '--file', 'src/cart.js#total');
  decide('One step', '--file', 'src/checkout.js', '--file', 'src/checkout.js#checkout');
  workspace.commit('Decide');
  workspace.git('switch', '--quiet', '--create', 'discounts');
  workspace.write({ 'src/cart.js': workspace.read('src/cart.js').replace(', 0)', ', 1)') });
  workspace.git('mv', 'src/checkout.js', 'src/pay.js');
  workspace.json(['check', '--fix']);
  const { stdout } = workspace.mixai(['review']);
  expect(stdout).toContain('1 thing needs attention');
  expect(stdout).toContain('“One step”: `src/checkout.js` has moved to `src/pay.js`\n');
  expect(stdout).toContain('Drift score 100 → 97.');
});

test('a command that was not found is a setback in the handoff, and no failed run', () => {
  const workspace = shopOnBranch();
  const work = edit(claude(workspace), { 'src/discount.js': '' }).runs('pnpm test', 'pnpm: command not found', 127);
  const { path } = exportOf(work.runs('node --test').says('Done.'));
  expect(workspace.read(path)).toContain('`pnpm test` failed with exit code 127');
  expect(workspace.json(['review']).needsAttention).toBe(false);
});

test('with nothing to say, it is one line', () => {
  const workspace = shopOnBranch();
  workspace.write({ 'src/tax.js': 'export const RATE = 0;\n' });
  workspace.commit('By hand');
  expect(workspace.mixai(['review', '--check'])).toEqual({
    status: 0,
    stdout: 'mixai review: nothing to report on `discounts` since `main`.\n',
    stderr: '',
  });
});

test('lock files, generated code, memory, prose and a merge from the base raise nothing', () => {
  const workspace = shopOnBranch({ '.gitattributes': 'gen/** linguist-generated\n', '.gitignore': '.env\n' });
  const { id } = finishedWork(workspace, { 'src/discount.js': '1\n', 'NOTES.md': 'One.\n', '.env': 'A=1\n' });
  workspace.commit('Discounts');
  workspace.git('switch', '--quiet', 'main');
  finishedWork(workspace, { 'src/tax.js': '2\n' });
  workspace.commit('Tax');
  workspace.git('switch', '--quiet', 'discounts');
  workspace.git('merge', '--quiet', '--no-edit', 'main');
  workspace.write({ 'pnpm-lock.yaml': '', 'go.sum': '', 'api/Cargo.lock': '', 'gen/型.ts': '', 'NOTES.md': 'Two.\n' });
  workspace.json(['log', 'Locked the versions']);
  workspace.commit('Lock');
  const review = workspace.json(['review']);
  expect(ids(review)).toEqual([id]);
  expect(review.disagreements).toEqual(AGREES);
  expect(review.changes.map(({ path }) => path)).toEqual(['NOTES.md', 'src/discount.js']);
  const { status, stdout } = workspace.mixai(['review', '--check']);
  expect([status, stdout.split('\n')[0]]).toEqual([0, '### mixai review: nothing needs attention']);
});

test('names in any script, with spaces or renamed since, are matched as whole paths', () => {
  const workspace = shopOnBranch();
  const names = [
    'src/価格.js',
    'src/prix réduit.js',
    'src/скидка [id].js',
    'lib/a.tsx',
    'lib/old.js',
    'lib/scratch.js',
  ];
  const transcript = edit(claude(workspace), Object.fromEntries(names.map((name) => [name, `// ${name}\n`])));
  exportOf(transcript.says('我还修改了lib/said.js文件。'));
  workspace.commit('Discounts');
  workspace.git('mv', 'lib/old.js', 'lib/new.js');
  workspace.git('mv', 'src/prix réduit.js', 'src/prix réduit.js'.normalize('NFD'));
  workspace.write({ 'lib/scratch.js': null, 'lib/said.js': '1', 'lib/a.ts': '2', 'a.tsx': '3', '格.js': '4' });
  workspace.commit('Rename');
  const { unmentioned, unchanged } = workspace.json(['review']).disagreements;
  expect(unmentioned.map(({ path }) => path)).toEqual(['a.tsx', 'lib/a.ts', '格.js']);
  expect(unchanged).toEqual([]);
});

test('a file that was left out of the commit is reported, and fails only --check', () => {
  const workspace = shopOnBranch();
  finishedWork(workspace, { 'src/discount.js': '1\n', 'src/forgotten.js': '2\n' });
  workspace.write({ 'src/forgotten.js': null });
  workspace.commit('Discounts');
  const { status, stdout } = workspace.mixai(['review']);
  expect(status).toBe(0);
  expect(stdout).toContain('- `src/forgotten.js`, which does not exist');
  expect(workspace.mixai(['review', '--check']).status).toBe(1);
});

test('committing the tested work does not outdate the run, and a later edit does, also after a rebase', () => {
  const workspace = shopOnBranch();
  workspace.write({ 'src/cart.js': '1\n' });
  workspace.commit('Before the handoff', '2020-01-01T00:00:00Z');
  finishedWork(workspace, { 'src/cart.js': '2\n', 'src/discount.js': '2\n' });
  const outdated = () => workspace.json(['review']).disagreements.outdated?.changedSince;
  expect(outdated()).toBeUndefined();
  workspace.commit('The tested work', '2090-01-01T00:00:00Z');
  expect(outdated()).toBeUndefined();
  workspace.write({ 'src/discount.js': '3\n' });
  expect(outdated()).toEqual(['src/discount.js']);
  workspace.commit('One more edit', '2090-01-02T00:00:00Z');
  workspace.git('switch', '--quiet', 'main');
  workspace.commit('The base moves on');
  workspace.git('rebase', '--quiet', 'main', 'discounts');
  expect(outdated()).toEqual(['src/discount.js']);
});

test('an edit that is committed together with the tested work outdates the run', () => {
  const workspace = shopOnBranch();
  finishedWork(workspace, { 'src/cart.js': '1\n', 'src/discount.js': '1\n' });
  workspace.write({ 'src/discount.js': '2\n' });
  workspace.commit('Both');
  expect(workspace.json(['review']).disagreements.outdated.changedSince).toEqual(['src/discount.js']);
});

test("the base's change to a tested file is no edit of the branch's", () => {
  const lines = (first, last) => ({ 'src/long.js': [first, 2, 3, 4, 5, last, ''].join('\n') });
  const workspace = shopOnBranch(lines(1, 6));
  finishedWork(workspace, lines('ours', 6));
  workspace.commit('Ours');
  workspace.git('switch', '--quiet', 'main');
  workspace.write(lines(1, 'theirs'));
  workspace.commit('Theirs');
  workspace.git('switch', '--quiet', 'discounts');
  workspace.git('merge', '--quiet', '--no-edit', 'main');
  expect(workspace.json(['review']).disagreements).toEqual(AGREES);
});

test("an edit after the run in the agent's own turn outdates it, though a linter passed later", () => {
  const workspace = shopOnBranch();
  exportOf(edit(claude(workspace).runs('pytest'), { 'cart.py': '1\n' }).runs('ruff check .').says('Done.'));
  expect(workspace.json(['review']).disagreements.outdated).toMatchObject({ command: 'pytest', changedSince: [] });
});

test('a failure is over once another conversation sees the tests pass', () => {
  const workspace = shopOnBranch();
  exportOf(edit(claude(workspace), { 'src/discount.js': '1\n' }).runs('npm run test', '1 failed', 1).hitsLimit());
  expect(workspace.json(['review']).disagreements.failed).toMatchObject([{ command: 'npm run test' }]);
  finishedWork(workspace, { 'src/discount.js': '2\n' });
  expect(workspace.json(['review']).disagreements).toEqual(AGREES);
});

test('files that a conversation changed for a pull request that is merged are not claimed again', () => {
  const workspace = shop();
  const transcript = edit(claude(workspace), { 'src/tax.js': '1\n' }).says('Done.');
  exportOf(transcript);
  workspace.commit('The first pull request');
  workspace.git('switch', '--quiet', '--create', 'more');
  const { filesTouched } = exportOf(edit(transcript.user('Now the cart.'), { 'src/cart.js': '1\n' }).says('Done.'));
  expect(filesTouched).toEqual(['src/cart.js', 'src/tax.js']);
  expect(workspace.json(['review']).disagreements).toEqual(AGREES);
});

test('files that a handoff had no room to name are not called unmentioned', () => {
  const workspace = shopOnBranch();
  const files = Array.from({ length: 400 }, (_, index) => [`src/pages/a-long-name-for-page-${index}.js`, `${index}`]);
  finishedWork(workspace, Object.fromEntries(files));
  workspace.commit('Many pages');
  const { disagreements, notes } = workspace.json(['review']);
  expect(disagreements).toEqual(AGREES);
  expect(notes).toEqual([expect.stringMatching(/count \d+ changed files that they had no room to name/)]);
});

test.each([
  ['uncommitted', {}],
  ['ignored', { '.gitignore': '.mixai/\n' }],
])('%s handoffs count on their own branch only, as does work that began on the base', (_, files) => {
  const workspace = shop(files);
  const begun = finishedWork(workspace, { 'src/begun.js': '1\n' });
  workspace.git('switch', '--quiet', '--create', 'discounts');
  const own = finishedWork(workspace);
  expect(workspace.json(['review'])).toMatchObject({
    handoffs: [{ id: begun.id }, { id: own.id }],
    disagreements: AGREES,
    notes: ['It includes uncommitted changes to 2 files.'],
  });
  workspace.write({ 'src/begun.js': null, 'src/discount.js': null });
  workspace.git('switch', '--quiet', '--create', 'unrelated');
  expect(ids(workspace.json(['review']))).toEqual([]);
});

test('a project in a folder of a monorepo sees only its own files', () => {
  const workspace = shopOnBranch({ 'web/.mixai/decisions/old.md': '# Use tabs\n', 'web/app.js': '' });
  const handoff = '# By hand\r\n\r\n## Objective\r\n\r\nStyle it.\r\n\r\n## Files changed\r\n\r\n- `app.js`\r\n';
  workspace.write({ 'web/.mixai/handoffs/mine/HANDOFF.md': `\uFEFF${handoff}`, 'web/.mixai/decisions/old.md': null });
  workspace.write({ 'web/app.js': '1', 'web/extra.js': '2', 'src/tax.js': '3' });
  workspace.commit('Both');
  expect(workspace.json(['review'], { cwd: 'web' })).toMatchObject({
    objectives: ['Style it.'],
    disagreements: { unmentioned: [{ path: 'extra.js' }], unchanged: [] },
    decisions: { deleted: [{ title: 'Use tabs' }] },
  });
});

test('a handwritten handoff without a date is given none, and outdates no run', () => {
  const workspace = shopOnBranch();
  const handoff = '## Objective\n\nChange `src/tax.js`.\n\n## Tests and builds\n\n- Passed: `npm test`.\n';
  workspace.write({ '.mixai/handoffs/mine/HANDOFF.md': handoff, 'src/tax.js': '1' });
  workspace.commit('By hand');
  const { status, stdout } = workspace.mixai(['review', '--check']);
  expect(status).toBe(0);
  expect(stdout).toContain('\n- A person wrote a handoff.');
});

test('a damaged handoff costs only itself, and a link out of the project is not read', () => {
  const workspace = shopOnBranch();
  const { id } = finishedWork(workspace);
  const outside = join(workspace.base, 'outside.md');
  workspace.write({ [outside]: '## Objective\n\nPrivate.\n', '.mixai/handoffs/bad/HANDOFF.md': '---\nby: [\n---\n' });
  symlinkSync(outside, workspace.path(`.mixai/handoffs/${id}/FULL.md`));
  workspace.commit('Discounts');
  const { status, stdout, stderr } = workspace.mixai(['review', '--json']);
  expect([status, JSON.parse(stdout).objectives]).toEqual([0, [GOAL]]);
  expect(stderr).toMatch(/Skipped .*bad\/HANDOFF\.md[\s\S]*Skipped the FULL\.md/);
});

test('a decision that the branch withdraws by its status is superseded, and one withdrawn before is not', () => {
  const record = (status, title) => `---\nstatus: ${status}\n---\n# ${title}\n`;
  const workspace = shopOnBranch({
    '.mixai/decisions/tabs.md': record('accepted', 'Use tabs'),
    '.mixai/decisions/soap.md': record('deprecated', 'Use SOAP'),
  });
  workspace.write({
    '.mixai/decisions/tabs.md': record('deprecated', 'Use tabs'),
    '.mixai/decisions/soap.md': record('deprecated', 'Use SOAP 1.2'),
  });
  expect(workspace.json(['review']).decisions.superseded).toMatchObject([{ id: 'tabs', status: 'deprecated' }]);
});

test("the base is the remote's default branch, the nearer one in a fork, or GitLab's", () => {
  const workspace = shop();
  const old = workspace.git('rev-parse', 'HEAD');
  workspace.git('update-ref', 'refs/remotes/origin/stable', old);
  workspace.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/stable');
  const newer = workspace.commit('Upstream moves on');
  const base = (env) => workspace.json(['review'], { env }).base;
  expect(base()).toEqual({ ref: 'origin/stable', commit: old });
  workspace.git('update-ref', 'refs/remotes/upstream/main', newer);
  expect(base()).toEqual({ ref: 'upstream/main', commit: newer });
  expect(base({ CI_MERGE_REQUEST_TARGET_BRANCH_SHA: '', CI_MERGE_REQUEST_DIFF_BASE_SHA: old }).commit).toBe(old);
});

test('what cannot be compared exits 2, with the next step', () => {
  const workspace = shopOnBranch();
  workspace.commit('Work');
  const refusal = (args, options) => {
    const { status, stdout, stderr } = workspace.mixai(['review', ...args], options);
    expect([status, stdout]).toEqual([2, '']);
    return stderr;
  };
  expect(refusal(['--since', 'nowhere'])).toContain('Git does not know "nowhere"');
  expect(refusal(['--since=--output=x'])).toContain('Git does not know');
  expect(refusal([], { cwd: workspace.bin })).toContain('needs a git repository');
  const cwd = join(workspace.base, 'shallow');
  workspace.git('clone', '--quiet', '--depth=1', '--no-single-branch', `file://${workspace.root}`, cwd);
  expect(refusal(['--since', 'origin/main'], { cwd })).toMatch(/shallow[\s\S]*fetch-depth: 0/);
  workspace.git('branch', '--delete', 'main');
  expect(refusal([])).toContain('--since BRANCH');
});

test('checkpoints of one piece of work repeat themselves neither in search nor in a digest, which review names', () => {
  const workspace = shopOnBranch({ '.mixai/config.json': '{ "memory": { "keepHandoffs": 1, "compactAfter": 2 } }' });
  const work = claude(workspace).says('I chose a walrus over a seal, because it is larger.');
  for (const note of ['One', 'Two', 'Three']) exportOf(work, '--note', note);
  const { hits } = workspace.json(['memory', 'search', 'walrus', '--type', 'handoff']);
  expect(hits).toHaveLength(1);
  workspace.json(['memory', 'compact']);
  const digest = workspace.read(workspace.list('.mixai/digests')[0]);
  expect([digest.match(/^- /gm).length, digest.match(/walrus/g).length]).toEqual([2, 1]);
  expect(workspace.json(['review']).notes).toEqual([expect.stringContaining('adds a digest')]);
});
