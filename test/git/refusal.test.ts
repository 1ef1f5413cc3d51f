import { expect, test } from 'vitest';
import { driftOf, remember, shop } from '../anchors/support.ts';

const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' };

test("in a checkout that git distrusts, commands give git's reason and its cure", () => {
  const workspace = shop({ files: { 'AGENTS.md': 'Totals are in `src/cart.js`.\n' } });
  const said = (status, ...args) => {
    const result = workspace.mixai(args, { env });
    expect(result.status, args.join(' ')).toBe(status);
    expect(result.stdout + result.stderr).toMatch(/dubious ownership.*git config --global --add safe\.directory /s);
  };
  said(0, 'check');
  said(2, 'check', '--since', 'main');
  said(2, 'review');
  said(1, 'doctor');
  said(0, 'export', '--objective', 'Round the totals');
});

test('what was not known while git refused is not remembered', () => {
  const workspace = shop();
  remember(workspace, 'Rounding is in the cart', '--file', 'src/cart.js');
  workspace.write({ 'src/cart.js': null, 'lib/basket.js': 'export const cart = [];\nlet size;\n' });
  workspace.commit('Move');
  expect(workspace.json(['memory', 'search', 'rounding'], { env }).hits[0].drift).toMatchObject([{ status: 'gone' }]);
  expect(driftOf(workspace)).toEqual([{ text: 'src/cart.js', status: 'moved', now: 'lib/basket.js' }]);
});
