import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addProgress, handOffTask, listTasks, selectTask, startTask, updateTask } from '../../src/tasks/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';

const HANDWRITTEN = `---
Status: In progress
files: src/größe.ts, src/b.ts
---
# Größen prüfen

Check every size.

### Background

It broke twice.

## Next Steps:

1. [x] List them
2. [ ] Convert them
   to metres
* 測試
`;

test.each([
  ['clean', HANDWRITTEN],
  ['CRLF with a BOM', `\uFEFF${HANDWRITTEN.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\uFEFF${HANDWRITTEN}`, 'utf16le')],
])('a handwritten task is read: %s', (_, content) => {
  const workspace = sandbox({ git: false, files: { '.mixai/tasks/my sizes/task.md': content } });
  expect(selectTask(projectOf(workspace), 'MY SIZES')).toMatchObject({
    title: 'Größen prüfen',
    goal: 'Check every size.\n\n### Background\n\nIt broke twice.',
    status: 'active',
    files: ['src/größe.ts', 'src/b.ts'],
    nextSteps: ['Convert them to metres', '測試'],
  });
});

test('whatever is said comes back as it was said', () => {
  const project = projectOf(sandbox({ git: false }));
  const piece = fc.constantFrom(
    'a',
    'é本',
    '## Next steps',
    '# T',
    '```',
    '```text',
    '~~~',
    '---',
    'status: done',
    '<b>',
    '- x',
    '> q',
    '`',
    '1.',
  );
  const joined = (gap) => fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(gap));
  const [text, lines] = [joined('\n'), fc.uniqueArray(joined(' '), { maxLength: 3 })];
  const change = fc.record({ goal: text, title: joined(' '), currentStep: text, nextSteps: lines, decisions: lines });
  fc.assert(
    fc.property(change, change, text, (first, second, said) => {
      const { id } = startTask(project, first);
      expect(selectTask(project, id)).toMatchObject({ ...first, status: 'active' });
      updateTask(project, id, { ...second, text: said, notes: said });
      const task = selectTask(project, id);
      const decisions = [...new Set([...first.decisions, ...second.decisions])];
      expect(task).toMatchObject({ ...second, decisions, notes: [said], status: 'active' });
      expect(task.timeline[1].text).toBe(said);
    }),
    { seed: 1, numRuns: 80 },
  );
});

test('a secret reaches no file and no file name, and a path of this machine stays only where it was typed', async () => {
  const workspace = sandbox();
  const project = projectOf(workspace);
  const key = ['ghp', 'Zq7Lm2Xv9Rt4Bn6Kc1Wd8Hy3Jf5Gs0PaQw12'].join('_');
  const said = `${key} in ${workspace.path('a.ts')}`;
  const change = { goal: said, text: said, notes: said, currentStep: said, nextSteps: [said], decisions: [said] };
  const { id } = await addProgress(project, undefined, { ...change, files: [workspace.path('a.ts')] });
  await handOffTask(project, id, said);
  const stored = workspace.stored().map((file) => `${file}\n${workspace.read(file)}`.toLowerCase());
  expect(stored.filter((text) => text.includes('zq7lm2xv'))).toEqual([]);
  const originals = workspace.stored().filter((file) => !file.startsWith('.git/mixai/cache/'));
  const withPath = originals.filter((file) => workspace.read(file).includes(workspace.root));
  expect(withPath).toEqual(workspace.list(`.mixai/tasks/${id}`));
  expect(selectTask(project, id)).toMatchObject({
    goal: said.replace(key, '[redacted github-token]'),
    files: ['a.ts'],
  });
});

test('a damaged entry costs only itself, links are not followed, and progress outlives its TASK.md', async () => {
  const workspace = sandbox();
  const project = projectOf(workspace);
  const { id, path } = await addProgress(project, undefined, { goal: 'Add sizes', text: 'Kept' });
  const outside = join(workspace.base, 'outside');
  workspace.write({
    [`.mixai/tasks/${id}/bad.md`]: '---\nby: a\nfiles: [\n---\n',
    [join(outside, 'TASK.md')]: '# Outside\n',
  });
  symlinkSync(outside, workspace.path('.mixai/tasks/linked'));
  symlinkSync(join(outside, 'TASK.md'), workspace.path(`.mixai/tasks/${id}/linked.md`));
  workspace.write({ [path]: null });
  expect(listTasks({ host: project.host, project }).tasks).toMatchObject([{ id }]);
  expect(selectTask(project, id).timeline.flatMap(({ text }) => text ?? [])).toEqual(['Kept']);
  expect(project.host.warnings[0]).toMatch(/^Skipped .*bad\.md: line \d/);
});

test('a later change counts even when the clock is behind', () => {
  const workspace = sandbox();
  const { id } = startTask(projectOf(workspace, { now: () => new Date('2031-01-01') }), { goal: 'Add sizes' });
  for (const status of ['paused', 'blocked', 'active', 'paused']) {
    expect(updateTask(projectOf(workspace), id, { status }).status).toBe(status);
  }
});

test('a long task gives a handoff within the budget, with the latest progress, and a changed step gives a new one', async () => {
  const project = projectOf(sandbox());
  const { id } = startTask(project, { goal: 'Convert every module', nextSteps: ['Module A'] });
  for (let n = 0; n < 40; n++)
    updateTask(project, id, { text: `Converted module ${n}. ${'It went well. '.repeat(30)}` });
  const first = await handOffTask(project, id);
  expect(first.tokens).toBeLessThanOrEqual(4000);
  expect(first.handoff_markdown).toMatch(/Converted module 39\..*\n\n…and \d+ more: `mixai task show /);
  expect(await handOffTask(project, id)).toMatchObject({ id: first.id, created: false });
  updateTask(project, id, { nextSteps: ['Module B'] });
  expect(await handOffTask(project, id)).toMatchObject({ created: true, openTodos: [{ text: 'Module B' }] });
});

test('steps that are merged into a completed task reopen it, and a remark does not', () => {
  const workspace = sandbox();
  const change = (id, given) => {
    updateTask(projectOf(workspace), id, given);
    workspace.commit('Record');
  };
  const { id } = startTask(projectOf(workspace), { goal: 'Add sign-in' });
  workspace.commit('Start');
  workspace.git('checkout', '--quiet', '-b', 'done');
  change(id, { status: 'completed' });
  change(id, { text: 'Released it' });
  expect(selectTask(projectOf(workspace), id).status).toBe('completed');
  workspace.git('checkout', '--quiet', '-');
  change(id, { text: 'Found a gap', nextSteps: ['Expire tokens'] });
  workspace.git('merge', '--quiet', '--no-edit', 'done');
  expect(selectTask(projectOf(workspace), id)).toMatchObject({ status: 'active', nextSteps: ['Expire tokens'] });
});
