import { chmodSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { applyPlan, applyUndoablePlan, describePlan, diffPlan, planText, undoLastPlan } from '../../src/edits/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';

function scene() {
  const workspace = sandbox({
    files: { 'run.sh': 'one\r\n', 'old.sh': 'gone\n', 'wide.md': Buffer.from('\uFEFFone', 'utf16le') },
  });
  for (const file of ['run.sh', 'old.sh']) chmodSync(workspace.path(file), 0o755);
  workspace.commit('Modes');
  const project = projectOf(workspace);
  const plan = [
    ...planText(project, 'run.sh', (text) => `${text}two\r\n`),
    ...planText(project, 'wide.md', (text) => text.replace('one', 'två')),
    ...planText(project, 'old.sh', () => undefined),
    ...planText(project, 'deep/er/new.md', () => 'new\n'),
  ];
  return { workspace, project, plan };
}

test('a plan is previewed, applied with encodings and modes kept, and undone to the byte', async () => {
  const { workspace, project, plan } = scene();
  expect(describePlan(project, plan).map(({ action }) => action)).toEqual(['update', 'update', 'delete', 'create']);
  expect(await diffPlan(project, plan)).toContain('--- /dev/null\n+++ b/deep/er/new.md');
  expect(workspace.git('status', '--porcelain')).toBe('');

  applyUndoablePlan(project, 'edits', plan);
  expect(workspace.read('run.sh')).toBe('one\r\ntwo\r\n');
  expect(statSync(workspace.path('run.sh')).mode & 0o777).toBe(0o755);
  expect(readFileSync(workspace.path('wide.md'))).toEqual(Buffer.from('\uFEFFtvå', 'utf16le'));
  expect(planText(project, 'deep/er/new.md', () => 'new\n')).toEqual([]);

  expect(undoLastPlan(project, 'edits')).toHaveLength(4);
  expect(workspace.git('status', '--porcelain')).toBe('');
  expect(workspace.exists('deep')).toBe(false);
  expect(undoLastPlan(project, 'edits')).toBeUndefined();
});

test('a write that fails takes back those before it', () => {
  const { workspace, project, plan } = scene();
  const impossible = planText(project, 'run.sh/inside-a-file', () => 'x');
  expect(() => applyUndoablePlan(project, 'edits', [...plan, ...impossible])).toThrow();
  expect(workspace.git('status', '--porcelain')).toBe('');
  expect(undoLastPlan(project, 'edits')).toBeUndefined();
});

test("neither applying nor undoing overwrites someone's edit", () => {
  const { workspace, project, plan } = scene();
  workspace.write({ 'old.sh': 'edited\n' });
  expect(() => applyPlan(project, plan)).toThrow(/old\.sh changed/);
  expect(workspace.read('run.sh')).toBe('one\r\n');

  workspace.write({ 'old.sh': 'gone\n' });
  applyUndoablePlan(project, 'edits', plan);
  workspace.write({ 'run.sh': 'mine\n' });
  expect(() => undoLastPlan(project, 'edits')).toThrow(/run\.sh was edited/);
  expect(workspace.exists('deep/er/new.md')).toBe(true);
});

test('a plan stays in the project, and a backup that came through git is not trusted', () => {
  const { workspace, project, plan } = scene();
  symlinkSync(workspace.home, workspace.path('link'));
  for (const path of ['link/x', '../x', '.git/hooks/pre-commit'])
    expect(() => planText(project, path, () => 'x')).toThrow(/leads outside/);
  applyUndoablePlan(project, 'edits', plan);
  const backup = '.git/mixai/backups/edits/1.json';
  workspace.write({ '.mixai/local/backups/edits/1.json': workspace.read(backup), [backup]: null });
  workspace.git('add', '--force', '.mixai/local');
  expect(undoLastPlan(projectOf(workspace), 'edits')).toBeUndefined();
});
