import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

test('a handoff is chosen as a record is: in any letter case, and by its whole id first', () => {
  const handoffs = ['2026-01-01-cart', '2026-01-01-cart-tax'].map((id) => [
    `.mixai/handoffs/${id}/HANDOFF.md`,
    `# ${id}\n`,
  ]);
  const workspace = sandbox({ files: Object.fromEntries(handoffs) });
  expect(workspace.json(['handoffs', '2026-01-01-cart']).id).toBe('2026-01-01-cart');
  expect(workspace.json(['handoffs', 'TAX']).id).toBe('2026-01-01-cart-tax');
});

test("a file that is left out of the patch is listed by its name in the project, without git's escapes", () => {
  const name = 'a b/say "hi".js';
  const workspace = sandbox({ files: { 'app/.mixai/ROUTER.md': '# Router\n', [`app/${name}`]: '' } });
  workspace.write({ [`app/${name}`]: `const token = 'ghp_${'a1B2'.repeat(9)}';\n` });
  const { path } = workspace.json(['export', '--note', 'Finish the greeting'], { cwd: 'app' });
  expect(workspace.read(`app/${path}`)).toContain(`- \`${name}\`: holds a secret`);
});
