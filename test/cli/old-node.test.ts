import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { CLI } from '../support/workspace.mjs';

test('a Node that cannot run mixai is named, and never blocks a hook', () => {
  const workspace = sandbox({ git: false, files: { 'old.cjs': 'delete process.getBuiltinModule;' } });
  const run = (...args) => workspace.run(process.execPath, ['--require', './old.cjs', CLI, ...args]);
  const stderr = expect.stringMatching(/^mixai: Node [\d.]+ cannot run mixai\.\nPut Node 20\.19\+, .* on PATH\.\n$/);
  expect(run('check')).toEqual({ status: 2, stdout: '', stderr });
  expect(run('hook', 'claude', 'Stop')).toEqual({ status: 0, stdout: '', stderr });
});
