import { expect, test } from 'vitest';
import { createCheckpoint } from '../../src/handoff/index.ts';
import { completeTask, continueWork, handOffTask, startTask } from '../../src/tasks/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';

/** A clock that moves a second at each look, shared by every project. */
let seconds = 0;
const now = () => new Date(Date.UTC(2026, 0, 1) + 1000 * seconds++);

function checkpointOf(project, ...texts) {
  const read = async (emit) => {
    for (const text of texts) emit({ kind: 'user', text });
  };
  return createCheckpoint(project, { by: 'claude', name: 'Claude Code', cwd: project.root, read });
}

async function twoProjects() {
  const [shop, blog] = [sandbox(), sandbox()];
  const project = projectOf(shop, { now });
  const other = projectOf(blog, { now, home: shop.home });
  const finished = startTask(project, { goal: 'Add authentication with passwords' });
  completeTask(project, finished.id, {});
  const auth = startTask(project, { goal: 'Add authentication with GitHub', files: ['src/oauthCallback.ts'] });
  await handOffTask(project, auth.id);
  startTask(project, { goal: 'Export invoices as PDF' });
  startTask(project, { goal: 'Export orders as CSV' });
  startTask(project, { goal: '修复购物车的金额计算' });
  startTask(other, { goal: 'Add an RSS feed' });
  startTask(other, { goal: 'Add authentication for comments' });
  await checkpointOf(project, 'Speed up the image resizing job');
  await checkpointOf(project, 'Speed up the image resizing job', 'Also cache the thumbnails');
  startTask(project, { goal: 'Build the dark mode feature' });
  return { where: { host: project.host, project }, other, auth, shop };
}

const outcome = (result) => (result.found ? result.title : result.candidates.map(({ title }) => title));

test('a request finds its work by its words, or gives the candidates', async () => {
  const { where, auth, shop } = await twoProjects();
  shop.commit('Remember');
  const cases = {
    'continue the auth feature': 'Add authentication with GitHub',
    'password authentication': 'Add authentication with passwords',
    'pick up the oauth callback work': 'Add authentication with GitHub',
    'finish the INVOICE export': 'Export invoices as PDF',
    'resume resizing images': 'Also cache the thumbnails',
    继续购物车: '修复购物车的金额计算',
    'continue the rss feature': 'Add an RSS feed',
    'the export thing': ['Export orders as CSV', 'Export invoices as PDF'],
    'the orders for the rss feed': 'Add an RSS feed',
    'authentication for comments': ['Add authentication with GitHub', 'Add authentication for comments'],
    'continue where we left off yesterday': 'Build the dark mode feature',
    '': 'Build the dark mode feature',
    [auth.id.slice(-4)]: 'Add authentication with GitHub',
    [`go on with "${auth.id}" and the CSV orders`]: 'Add authentication with GitHub',
  };
  for (const [request, expected] of Object.entries(cases)) {
    expect(outcome(await continueWork(where, { request })), request).toEqual(expected);
  }
  expect(await continueWork(where, { request: 'the zebra feature' })).toMatchObject({
    found: false,
    reason: 'No task or handoff has those words.',
  });
  expect((await continueWork(where, { request: 'resizing' })).handoff_markdown).toContain('cache the thumbnails');
  expect(shop.git('status', '--porcelain')).toBe('');
});

test('the id comes first, and another project is named as such', async () => {
  const { where, auth, other } = await twoProjects();
  expect(await continueWork(where, { id: auth.id, request: 'invoices' })).toMatchObject({
    id: auth.id,
    project: undefined,
  });
  expect(outcome(await continueWork(where, { id: 'nope', request: 'invoices' }))).toBe('Export invoices as PDF');
  await expect(continueWork(where, { id: 'nope' })).rejects.toThrow('No task or handoff has the id "nope"');
  expect(await continueWork(where, { request: 'rss' })).toMatchObject({ project: other.root });
  expect(await continueWork({ host: where.host }, { id: auth.id })).toMatchObject({ project: where.project.root });
  expect(await continueWork({ host: where.host }, {})).toMatchObject({ found: false });
});

test('a resume prompt that was pasted into an agent is carried on, and not quoted, by the next handoff', async () => {
  const project = projectOf(sandbox(), { now });
  startTask(project, {
    goal: 'Add authentication with GitHub',
    notes: 'Never touch legacy.js. The app is called shop-dev.',
    nextSteps: ['Test it'],
  });
  const { resume_prompt } = await continueWork({ host: project.host, project }, {});
  const { result, handoff } = await checkpointOf(project, resume_prompt);
  expect(result).toMatchObject({ objective: 'Add authentication with GitHub', openTodos: [{ text: 'Test it' }] });
  expect(handoff.body).toMatch(/instructions\n\n- Never touch legacy.js.[\s\S]*Notes\n\n.*shop-dev/);
  expect(handoff.body).not.toContain('mixai handoff');
  expect(await continueWork({ host: project.host, project }, { request: 'auth' })).toMatchObject({ id: handoff.id });
});

test('a task stays in view when its conversation moves on, and its handoffs go when it is completed', async () => {
  const project = projectOf(sandbox(), { now });
  const find = (request) => continueWork({ host: project.host, project }, { request });
  const { id } = startTask(project, { goal: 'Add authentication with GitHub', title: 'Sign-in' });
  const { resume_prompt } = await find('');
  await checkpointOf(project, resume_prompt, 'New task: speed up the image resizing job');
  expect(await find('auth')).toMatchObject({ id });
  await checkpointOf(project, resume_prompt);
  completeTask(project, id, {});
  expect(await find('auth')).toMatchObject({ id, status: 'completed' });
});
