import { expect, test } from 'vitest';
import { asUserError } from '../../src/util/index.ts';
import { sandbox } from '../support/sandbox.ts';

test('a folder that may not be made is blamed on the read-only one above it', () => {
  const workspace = sandbox({ git: false });
  const refused = Object.assign(new Error(), {
    code: 'EACCES',
    syscall: 'mkdir',
    path: workspace.path('.mixai/local'),
  });
  expect(asUserError(refused).problem).toBe(`Cannot use ${workspace.root}: permission denied.`);
});
