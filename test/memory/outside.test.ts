import { expect, test } from 'vitest';
import { browseMemory, forgetRecords, planForgetting, saveRecord, searchMemory } from '../../src/memory/index.ts';
import { conversation, shop } from '../hooks/support.ts';
import { connectMcp } from '../support/mcp.mjs';
import { projectOf, sandbox } from '../support/sandbox.ts';

const titles = (project) => browseMemory(project, {}).records.map(({ title }) => title);

function withWorktree(workspace, branch) {
  const cwd = workspace.path('../other');
  workspace.git('worktree', 'add', '--quiet', '-b', branch, cwd);
  return projectOf(workspace, { cwd });
}

test('a personal record is saved from any folder, holds in every project, and touches no repository', async () => {
  const workspace = shop();
  const { id, path } = workspace.json(['memory', 'add', 'Answer in British English', '--personal'], { cwd: '../home' });
  expect(workspace.list('../home')).toEqual([`../home/${path}`]);

  expect(workspace.json(['memory', 'search', 'british']).hits).toMatchObject([
    { id, type: 'preference', place: 'personal' },
  ]);
  expect(await conversation(workspace).start()).toContain("preference (the user's own): Answer in British English");
  expect(workspace.json(['memory', 'edit', id, '--type', 'gotcha']).path).toContain('mixai/personal/notes/');
  workspace.json(['memory', 'forget', id, '--yes']);
  expect(titles(projectOf(workspace))).toEqual([]);
  workspace.json(['memory', 'forget', '--undo']);
  expect(titles(projectOf(workspace))).toEqual(['Answer in British English']);
  expect(workspace.git('status', '--porcelain')).toBe('');
});

test("a text that one project has is still saved as personal, and cites no project's file", async () => {
  const project = projectOf(sandbox());
  const record = { text: 'Prefer small commits', type: 'preference' };
  await saveRecord(project, record);
  expect(await saveRecord(project, { ...record, place: 'personal' })).toMatchObject({ duplicate: false });
  expect(await saveRecord(project, { ...record, place: 'personal' })).toMatchObject({ duplicate: true });
  await expect(saveRecord(project, { ...record, place: 'personal', files: ['a.js'] })).rejects.toThrow('cites no file');
});

test("a running server finds another worktree's new record under its branch, and only once after the merge", async () => {
  const workspace = shop();
  const other = withWorktree(workspace, 'feat/paging');
  const client = await connectMcp(workspace);
  const hits = async () => (await client.call('memory_search', { query: 'cursor parameter' })).hits;
  expect(await hits()).toEqual([]);

  workspace.write({ '../other/src/page.js': 'export const cursor = 0;\n' });
  const { id } = await saveRecord(other, {
    text: 'The cursor parameter is ignored at zero',
    type: 'gotcha',
    files: ['src/page.js'],
  });
  const [hit] = await hits();
  expect(hit).toMatchObject({ id, place: 'worktree', branch: 'feat/paging' });
  expect(hit.drift).toBeUndefined();
  expect(workspace.mixai(['memory', 'show', hit.path]).stdout).toContain('on the branch feat/paging');
  expect(workspace.mixai(['memory', 'forget', id, '--yes']).stderr).toContain('in another worktree');
  expect(await conversation(workspace).prompt('Why is the cursor parameter ignored?')).toContain(
    '(on the branch feat/paging',
  );

  workspace.git('-C', other.root, 'add', '--all');
  workspace.git('-C', other.root, 'commit', '--quiet', '--message', 'Page');
  workspace.git('merge', '--quiet', 'feat/paging');
  expect((await hits()).map(({ place }) => place)).toEqual(['shared']);
});

test('another worktree neither brings back what was forgotten here, nor supersedes what holds here', async () => {
  const workspace = shop();
  const project = projectOf(workspace);
  const wrong = await saveRecord(project, { text: 'The queue drops jobs at midnight', type: 'gotcha' });
  const size = await saveRecord(project, { text: 'Pages hold fifty rows', type: 'decision' });
  workspace.commit('Remember');
  await saveRecord(withWorktree(workspace, 'small'), { text: 'Pages hold ten rows', supersedes: size.id });
  forgetRecords(project, planForgetting(project, [wrong.id]));

  expect(titles(project)).toEqual(['Pages hold ten rows', 'Pages hold fifty rows']);
  workspace.commit('Forget');
  expect((await searchMemory(project, { query: 'midnight' })).hits).toEqual([]);
});

test.each(['local', 'personal'])('a shared record supersedes a %s one without naming it', async (place) => {
  const workspace = shop();
  const project = projectOf(workspace);
  const current = () =>
    browseMemory(project, {}).records.flatMap(({ title, supersededBy }) => (supersededBy ? [] : title));
  const first = await saveRecord(project, { text: 'Zebra deal: page size is 50', place });
  const second = await saveRecord(project, { text: 'Zebra deal: ship on Monday', place });
  const shared = await saveRecord(project, { text: 'Page size is 10', supersedes: first.id });
  await saveRecord(project, { text: 'Page size is 10', supersedes: second.id });
  expect(workspace.read(shared.path)).not.toMatch(/zebra/i);
  expect([...shared.similar, ...shared.nearest]).toEqual([]);
  expect(current()).toEqual(['Page size is 10']);
});
