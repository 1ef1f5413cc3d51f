import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

test('a task is started, advanced, shown, finished and deleted', () => {
  const workspace = sandbox({ files: { 'src/auth.ts': '' } });
  const { id, path } = workspace.json(['task', 'start', 'Add sign-in', '--next', 'Write it', '--agent', 'claude']);
  expect(path).toBe(`.mixai/tasks/${id}/TASK.md`);
  workspace.json(['task', 'progress', 'Wrote it', '--file', 'auth.ts', '--step', 'Test', '--agent', 'codex'], {
    cwd: 'src',
  });
  workspace.json(['task', 'progress', id.slice(-4), '-', '--next', 'Ship', '--note', 'Slow CI'], { input: 'Piped' });
  workspace.json(['task', 'update', '--status', 'Blocked', '--goal', 'Add sign-in with GitHub', '--step', '']);
  const task = workspace.json(['task', 'show']);
  expect(task).toMatchObject({ id, title: 'Add sign-in with GitHub', status: 'blocked', nextSteps: ['Ship'] });
  expect([task.files, task.notes, task.currentStep]).toEqual([['src/auth.ts'], ['Slow CI'], undefined]);
  expect(workspace.mixai(['task', 'show', '--limit', '3']).stdout).toMatch(
    /1 earlier left out.*\n.*codex: Wrote it\n.*Piped\n.*\(now blocked\)/,
  );
  expect(workspace.json(['memory', 'search', 'slow CI']).hits[0].id).toContain(id);
  expect(workspace.mixai(['continue']).stdout).toContain('- [ ] Ship');
  expect(workspace.json(['switch', 'codex', '--task', id, '--no-launch']).launch.args.at(-1)).toContain(
    'Codex: Wrote it',
  );

  workspace.json(['task', 'done', '--text', 'Shipped']);
  expect(workspace.json(['task', 'list', '--status', 'done', 'github']).tasks).toMatchObject([
    { id, status: 'completed' },
  ]);
  expect(workspace.mixai(['continue'])).toMatchObject({ status: 1, stdout: expect.stringContaining('no open task') });
  expect(workspace.mixai(['task', 'delete', id])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--yes'),
  });
  workspace.json(['task', 'delete', id, '--yes']);
  expect(workspace.json(['task', 'list'])).toEqual({ tasks: [], total: 0 });
});

test('progress on two branches merges, and all of it is kept', () => {
  const workspace = sandbox();
  const { id } = workspace.json(['task', 'start', 'Add sign-in']);
  workspace.commit('Start');
  for (const branch of ['left', 'right']) {
    workspace.git('switch', '--quiet', '--create', branch, 'main');
    workspace.json(['task', 'progress', '--task', id, `From ${branch}`, '--file', `${branch}.ts`]);
    // Having been worked on here, it is this branch's task.
    workspace.json(['task', 'update', '--next', `After ${branch}`]);
    workspace.commit(branch);
  }
  workspace.git('merge', '--quiet', '--no-edit', 'left');
  const task = workspace.json(['task', 'show', id]);
  expect(task.timeline.flatMap(({ text }) => text ?? [])).toEqual(['From left', 'From right']);
  expect([task.files, task.nextSteps]).toEqual([['left.ts', 'right.ts'], ['After right']]);

  workspace.git('switch', '--quiet', '--create', 'onward');
  expect(workspace.json(['task', 'progress', 'Going on'])).toMatchObject({ id, created: false });

  // A branch with a start point is for new work, even from the same commit.
  workspace.git('switch', '--quiet', '--create', 'other', 'onward');
  expect(workspace.json(['task', 'progress', 'Something else'])).toMatchObject({
    created: true,
    title: 'Something else',
  });
});

test.each([
  [['task', 'start', ' '], 'A task needs a goal'],
  [['task', 'start', 'x', '--status', 'later'], 'Use one of: active, paused, blocked, completed'],
  [['task', 'progress'], 'There is no progress to add'],
  [['task', 'progress', '2026-01-01-gone-abcd', 'x'], 'No task of this project has the id'],
  [['task', 'update'], 'There is nothing to change'],
  [['task', 'done'], 'This branch has no open task'],
  [['task', 'delete', '..', '--yes'], 'No task of this project has the id'],
  [['export', '--task', 'x', '--from', 'claude'], '--task cannot go with'],
])('%j is refused, and writes nothing', (args, message) => {
  const workspace = sandbox();
  expect(workspace.mixai(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(workspace.exists('.mixai')).toBe(false);
});

test("the brief names this branch's task, within its budget", () => {
  const workspace = sandbox();
  const { id } = workspace.json(['task', 'start', 'Add sign-in']);
  const brief = (budget) =>
    workspace.json(['brief', '--objective', 'Sign in. '.repeat(50), '--max-chars', `${budget}`]);
  expect(brief(200)).toMatchObject({
    text: expect.stringMatching(/open task.*Add sign-in$/),
    openTask: { session_id: id },
  });
  for (const budget of [60, 200]) expect(brief(budget).text.length).toBeLessThanOrEqual(budget);
});
