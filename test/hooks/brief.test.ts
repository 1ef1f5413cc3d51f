import { expect, test } from 'vitest';
import { buildBrief } from '../../src/handoff/index.ts';
import { projectOf } from '../support/sandbox.ts';
import { conversation, shop } from './support.ts';

const record = (type, date, text, more = '') => `---\ntype: ${type}\ndate: ${date}\n${more}---\n${text}\n`;
const today = new Date().toISOString().slice(0, 10);
const many = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, n) => make(n)));
const LABELS = many(70, (n) => [
  `.mixai/decisions/label-${n}.md`,
  record('decision', today, `Label the button of panel ${n} in sentence case, as the panels beside it do`),
]);
const memoryOf = (text) => text.match(/(?<=\[)[\w-]+(?=\]$)/gm);

test('pinned records and constraints come first, then what bears on the task and on the changed files', async () => {
  const workspace = shop({
    ...LABELS,
    ...many(30, (n) => [
      `.mixai/decisions/rule-${n}.md`,
      record('constraint', '2020-01-01', `Queue ${n} is never drained by hand`),
    ]),
    '.mixai/notes/replay.md': record('gotcha', '2020-01-01', 'Workers replay old jobs', 'tags: [pinned]\n'),
    '.mixai/notes/cents.md': record('gotcha', '2020-01-01', 'Totals are in cents', 'files: [src/cart.js]\n'),
  });
  workspace.write({ 'src/cart.js': 'export const total = 1;\n' });
  const ids = memoryOf((await buildBrief(projectOf(workspace), { objective: 'Rename the button of panel 7' })).text);
  expect(ids[0]).toBe('replay');
  expect(ids.slice(1, 31).every((id) => id.startsWith('rule-'))).toBe(true);
  expect(ids.slice(31, 33)).toEqual(['label-7', 'cents']);
});

test('with no work in hand, or a trivial task, the brief is short and says that there is more', async () => {
  const workspace = shop({ ...LABELS, '.mixai/decisions/logs.md': record('constraint', today, 'Never log bodies') });
  for (const text of [
    await conversation(workspace).start(),
    (await buildBrief(projectOf(workspace), { objective: 'Say hi' })).text,
  ]) {
    expect(text.length).toBeLessThan(1500);
    expect(memoryOf(text)[0]).toBe('logs');
    expect(text).toContain('mixai search');
  }
});

test('an agent is told once that a live conversation in another worktree has changed its file', async () => {
  const workspace = shop({ 'src/tax.js': '', 'src/fees.js': '' });
  workspace.git('worktree', 'add', '-qb', 'paging', '../paging');
  const there = conversation(workspace, { id: 'there', cwd: workspace.path('../paging') });
  const told = async (id, file, host) => (await conversation(workspace, { id, ...host }).edit(file)).context;

  expect(await told('here', 'src/cart.js')).toBeUndefined();
  expect(await told('beside', 'src/cart.js')).toBeUndefined();
  expect((await there.edit('../paging/src/cart.js')).context).toContain('`../project`, on the branch `main`');
  await there.edit('../paging/src/fees.js');
  expect(await told('here', 'src/cart.js')).toMatch(
    /Claude Code .* on the branch `paging`, and has changed `src\/cart.js`/,
  );
  expect(await told('here', 'src/cart.js')).toBeUndefined();
  expect(await told('here', 'src/tax.js')).toBeUndefined();

  expect(await told('later', 'src/fees.js', { now: () => new Date(Date.now() + 2 * 3600_000) })).toBeUndefined();
  await there.event('SessionEnd', {});
  expect(await told('here', 'src/fees.js')).toBeUndefined();
});

test('constraints that do not fit whole are given by title, and the brief says when some are still left out', async () => {
  const reason = 'The workers replay whatever is taken out by hand, and customers are then charged twice. '.repeat(3);
  const rules = (count) =>
    many(count, (n) => [
      `.mixai/decisions/rule-${n}.md`,
      record('constraint', today, `# Never drain queue ${n}\n\n${reason}`),
    ]);
  const workspace = shop({
    ...LABELS,
    ...rules(40),
    '.mixai/notes/eval.md': record('note', '2020-01-01', 'No eval', 'forbid: eval(\n'),
  });
  const { text } = await buildBrief(projectOf(workspace));
  expect(memoryOf(text).filter((id) => /^(?:rule-|eval)/.test(id))).toHaveLength(41);
  expect(text).not.toContain('Not all constraints');
  workspace.write(rules(200));
  expect((await buildBrief(projectOf(workspace))).text).toContain('Not all constraints fit');
});
