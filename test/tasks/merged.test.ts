import { describe, expect, test } from 'vitest';
import { buildBrief, exportConversation } from '../../src/handoff/index.ts';
import { searchMemory } from '../../src/memory/index.ts';
import { continueWork, listTasks, showTask, startTask, updateTask } from '../../src/tasks/index.ts';
import { conversation } from '../hooks/support.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';

const RETRY = (retries, delay = 1) =>
  `export const retries = ${retries};\n${'// more\n'.repeat(3)}export const delay = ${delay};\n`;
const scopeOf = (project) => ({ host: project.host, project });
const statuses = (project) => listTasks(scopeOf(project)).tasks.map(({ status }) => status);

/** A private task and a private handoff on the branch `retries`, with their change not yet committed. */
async function workOnBranch({ startsOnMain = false } = {}) {
  const workspace = sandbox({ files: { 'src/retry.js': RETRY(9) } });
  const project = projectOf(workspace);
  if (!startsOnMain) workspace.git('checkout', '-qb', 'retries');
  workspace.write({ 'src/retry.js': RETRY(2) });
  new ClaudeTranscript(workspace)
    .user('Stop retrying dead links. Never touch legacy.js.')
    .edits('src/retry.js')
    .says('Done.')
    .save();
  await exportConversation(project, {});
  const task = startTask(project, { goal: 'Cap the retries', files: ['src/retry.js'], isFromAgent: true });
  if (startsOnMain) workspace.git('checkout', '-qb', 'retries');
  const git = (line) => line.split('; ').map((command) => workspace.git(...command.split(' ')));
  return { workspace, project, git, task };
}

const SQUASH = 'merge -q --squash retries; commit -qm Squash';

describe('work is finished after', () => {
  test.for([
    ['a merge commit', 'merge -q --no-ff --no-edit retries'],
    ['a rebase and a fast-forward', 'rebase -q main retries; checkout -q main; merge -q retries'],
    ['a squash', SQUASH],
    ['a squash, and the deletion of the branch', `${SQUASH}; branch -qD retries`],
    ['a squash, back on the branch', `${SQUASH}; checkout -q retries`],
    ['a squash, on a new branch of the same name', `${SQUASH}; branch -qD retries; checkout -qb retries`],
    ['a squash whose reflogs are gone', `${SQUASH}; branch -qD retries; reflog expire --expire=now --all`],
    ['a squash of work that began on main', SQUASH, true],
    ['a squash of work that began on main, and the deletion of its branch', `${SQUASH}; branch -qD retries`, true],
  ])('%s, though main changed the same file', async ([, merge, startsOnMain]) => {
    const { workspace, project, git } = await workOnBranch({ startsOnMain });
    git('commit -qam Retry; checkout -q main');
    workspace.write({ 'src/retry.js': RETRY(9, 5) });
    git('commit -qam Wait');
    expect(statuses(project)).toEqual(['active']);
    git(merge);
    workspace.write({ 'src/retry.js': RETRY(3, 5) });
    if (workspace.git('branch', '--show-current') === 'main') git('commit -qam Later');

    expect(listTasks(scopeOf(project)).tasks).toMatchObject([{ status: 'completed', merged: true }]);
    for (const request of ['', 'dead links'])
      expect(await continueWork(scopeOf(project), { request })).toMatchObject({ found: false, candidates: [] });
    expect((await buildBrief(project)).text).not.toMatch(/dead links|legacy/);
    expect((await searchMemory(project, { query: 'dead links', type: 'handoff' })).hits).toHaveLength(1);
  });
});

describe('work stays open', () => {
  test.for([
    [
      'on a branch with no commit, which main has passed',
      'stash -q; checkout -q main; commit -q --allow-empty -m On; checkout -q retries; merge -q main',
    ],
    ['on a branch that was deleted unmerged', 'commit -qam Retry; checkout -q main; branch -qD retries'],
    ['when the merge left its changes uncommitted', 'commit -q --allow-empty -m Other; fetch -q . retries:main'],
  ])('%s', async ([, commands]) => {
    const { project, git } = await workOnBranch();
    git(commands);
    expect(statuses(project)).toEqual(['active']);
    expect(await continueWork(scopeOf(project), { request: 'dead links' })).toMatchObject({
      found: true,
      kind: 'handoff',
    });
  });

  test('while the branch has a commit that the squash lacks, and when it goes on after the merge', async () => {
    const { workspace, project, git, task } = await workOnBranch();
    git('commit -qam Retry');
    workspace.write({ 'src/more.js': 'export const more = 1;\n' });
    workspace.commit('More');
    git('checkout -q main; merge -q --squash retries~1; commit -qm Half');
    expect(statuses(project)).toEqual(['active']);
    git(`${SQUASH}; checkout -q retries`);
    workspace.write({ 'src/next.js': 'export const next = 1;\n' });
    workspace.commit('Other work', new Date(Date.now() + 60_000).toISOString());
    expect(statuses(project)).toEqual(['completed']);
    updateTask(project, task.id, { text: 'One more thing' });
    expect(statuses(project)).toEqual(['active']);
  });
});

test("a worktree's task is seen from the others, and ends with the squash though nothing is left of its branch", async () => {
  const workspace = sandbox({ files: { 'src/retry.js': RETRY(9) } });
  const [project, cwd] = [projectOf(workspace), workspace.path('../retries')];
  workspace.git('worktree', 'add', '-qb', 'retries', cwd);
  const other = projectOf(workspace, { cwd });
  const { id } = startTask(other, { goal: 'Stop retrying dead links' });
  startTask(other, { goal: 'Log each failure', isFromAgent: true });
  expect(await showTask(project, id)).toMatchObject({ branch: 'retries', worktree: cwd, status: 'active' });
  expect(await continueWork(scopeOf(project), { request: 'dead links' })).toMatchObject({ id, project: cwd });
  expect(() => updateTask(project, id, { text: 'Done' })).toThrow('in another worktree');

  workspace.git('-C', cwd, 'add', '--all');
  workspace.git('-C', cwd, 'commit', '-qm', 'Retry');
  await conversation(workspace, { cwd }).reply('Committed.');
  expect(statuses(project)).toEqual(['active', 'active']);
  for (const command of [...SQUASH.split('; '), `worktree remove ${cwd}`, 'branch -qD retries'])
    workspace.git(...command.split(' '));
  expect(statuses(project)).toEqual(['completed', 'completed']);
});

test('a shared task stays open when only its own file has reached the trunk', () => {
  const workspace = sandbox({ files: { 'src/retry.js': RETRY(9) } });
  const project = projectOf(workspace);
  workspace.git('checkout', '-qb', 'retries');
  startTask(project, { goal: 'Stop retrying dead links' });
  workspace.commit('Plan');
  workspace.write({ 'src/retry.js': RETRY(2) });
  workspace.commit('Retry');
  workspace.git('checkout', '-q', 'main');
  workspace.git('checkout', 'retries', '--', '.mixai');
  workspace.commit('Share the plan');
  expect(statuses(project)).toEqual(['active']);
  workspace.git('merge', '-q', '--squash', 'retries');
  workspace.commit('Squash');
  expect(statuses(project)).toEqual(['completed']);
});
