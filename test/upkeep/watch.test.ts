import { chmodSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SHOP } from '../scaffold/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { CLI, systemProgram } from '../support/workspace.mjs';

const HOOK = '.git/hooks/post-commit';
const DRIFTED = { ...SHOP, 'AGENTS.md': 'Run `npm run deploy`.\n' };
const REPORT = 'mixai: drift score 90/100 (1 error). Run: mixai check\n';

const commit = (workspace, cwd) =>
  workspace.run('git', ['commit', '--quiet', '--allow-empty', '--message', 'x'], { cwd }).stderr;

function addHook(workspace, path, text) {
  workspace.write({ [path]: text });
  chmodSync(workspace.path(path), 0o755);
}

test('it is silent when all is well, speaks on drift, and goes without a trace', () => {
  const workspace = sandbox({ files: { ...SHOP, 'AGENTS.md': 'Run `npm test`.\n' } });
  expect(workspace.json(['watch']).changes).toEqual([{ path: HOOK, action: 'create' }]);
  expect(workspace.json(['watch']).changes).toEqual([]);
  expect(commit(workspace)).toBe('');
  workspace.write(DRIFTED);
  expect(commit(workspace)).toBe(REPORT);
  workspace.json(['watch', '--uninstall']);
  expect(workspace.exists(HOOK)).toBe(false);
});

test.each([
  ['a shell hook that exits', '#!/bin/sh\necho theirs\nexit 3'],
  ['a hook in another language', `#!${process.execPath}\nconsole.log('theirs'); process.exitCode = 3;\n`],
])('%s still runs, keeps its exit code, and is restored', (_, theirs) => {
  const workspace = sandbox({ files: DRIFTED });
  addHook(workspace, HOOK, theirs);
  workspace.json(['watch']);
  expect(commit(workspace)).toBe(`${REPORT}theirs\n`);
  expect(workspace.run(workspace.path(HOOK), []).status).toBe(3);
  workspace.json(['watch', '--uninstall']);
  expect(workspace.read(HOOK)).toBe(theirs);
  expect(workspace.exists('.git/hooks.before-mixai')).toBe(false);
});

test('a hook that is a link to a tracked script is not written through', () => {
  const workspace = sandbox({ files: DRIFTED });
  addHook(workspace, 'hook.sh', '#!/bin/sh\necho theirs\n');
  workspace.commit('Add a hook');
  symlinkSync('../../hook.sh', workspace.path(HOOK));
  workspace.json(['watch']);
  expect(commit(workspace)).toBe(`${REPORT}theirs\n`);
  expect(workspace.git('status', '--porcelain')).toBe('');
  workspace.json(['watch', '--uninstall']);
  expect(readlinkSync(workspace.path(HOOK))).toBe('../../hook.sh');
});

test("with Husky's layout it edits the team's file, which names no path and does without mixai", () => {
  const workspace = sandbox({ files: { ...DRIFTED, '.husky/_/h': '', '.husky/post-commit': 'echo theirs\n' } });
  addHook(workspace, '.husky/_/post-commit', `#!/bin/sh\n${systemProgram('sh')} -e .husky/post-commit\n`);
  workspace.git('config', 'core.hooksPath', '.husky/_');
  expect(workspace.json(['watch']).path).toBe('.husky/post-commit');
  expect(workspace.read('.husky/post-commit')).not.toContain(CLI);
  expect(commit(workspace)).toBe('theirs\n');
  expect(workspace.mixai(['watch']).stderr).toContain('looks for mixai on PATH');
  symlinkSync(CLI, join(workspace.bin, 'mixai'));
  expect(workspace.mixai(['watch']).stderr).toBe('');
  expect(commit(workspace)).toBe(`${REPORT}theirs\n`);
});

test('in a worktree, and for one project of a monorepo', () => {
  const workspace = sandbox({
    files: { "it's/package.json": '{}', "it's/.mixai/ROUTER.md": 'Run `npm run deploy`.\n' },
  });
  workspace.git('worktree', 'add', '--quiet', '../other');
  workspace.json(['watch'], { cwd: "../other/it's" });
  expect(commit(workspace, '../other')).toBe(REPORT);
  workspace.git('rm', '-r', '--quiet', "it's");
  expect(commit(workspace)).toBe('');
});

test('it refuses a shared hooks folder, a hook that is off, and no git', () => {
  const workspace = sandbox({ files: DRIFTED });
  workspace.write({ [HOOK]: '#!/bin/sh\n' });
  expect(workspace.mixai(['watch']).stderr).toContain('not executable');
  workspace.git('config', '--global', 'core.hooksPath', join(workspace.home, 'hooks'));
  expect(workspace.mixai(['watch']).stderr).toContain('--global');
  workspace.json(['watch', '--global']);
  expect(commit(workspace)).toBe('');
  workspace.write({ '.mixai/config.json': '{}' });
  expect(commit(workspace)).toBe(REPORT);
  expect(sandbox({ git: false }).mixai(['watch']).stderr).toContain('needs a git repository');
});
