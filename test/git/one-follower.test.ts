import { expect, test } from 'vitest';
import { DISCOUNT, driftOf, RATES, remember, shop } from '../anchors/support.ts';

const fixes = (workspace) => workspace.json(['check']).issues.map(({ file, checker, fix }) => [file, checker, fix]);

test('a renamed function is followed alike with an anchor and without, also into another file and on', () => {
  const page = 'Call `applyDiscount` for every cart.\n';
  const code = DISCOUNT.replace('  return', '  if (rate > 1) throw new RangeError(code);\n  return');
  const workspace = shop({ files: { 'AGENTS.md': page, 'web/AGENTS.md': page, 'src/discount.js': RATES + code } });
  workspace.json(['anchor', 'web/AGENTS.md', 'src/discount.js#applyDiscount']);
  workspace.commit('Anchor');
  const renamed = code.replace('applyDiscount(total, code', 'redeem(total, code, now');
  workspace.write({ 'src/discount.js': RATES, 'src/codes.js': renamed });
  workspace.commit('Rename');
  workspace.write({ 'src/codes.js': renamed.replace('redeem', 'redeemCode') });
  expect(fixes(workspace)).toEqual([
    ['AGENTS.md', 'symbol', 'redeemCode'],
    ['web/AGENTS.md', 'anchor', 'src/codes.js#redeemCode'],
  ]);
});

test('a name that no parser lists is followed by its line', () => {
  const code = (name) => `connect(process.env.${name}, { retries: 3 });\n`;
  const workspace = shop({ files: { 'AGENTS.md': 'Set `SHOP_HOST`.\n', 'src/db.js': code('SHOP_HOST') } });
  workspace.write({ 'src/db.js': code('SHOP_DB_HOST') });
  expect(fixes(workspace)).toEqual([['AGENTS.md', 'symbol', 'SHOP_DB_HOST']]);
});

test('a file that a branch deleted, and later put back elsewhere, has moved for paths, anchors and reviews', () => {
  const workspace = shop({ files: { 'AGENTS.md': 'See `src/discount.js`.\n' } });
  const { path } = remember(workspace, 'Rounding happens once', '--file', 'src/discount.js');
  workspace.commit('Remember');
  workspace.git('checkout', '-qb', 'refactor');
  workspace.write({ 'src/discount.js': null });
  workspace.commit('Take it out');
  workspace.write({ 'lib/prices.js': RATES + DISCOUNT });
  expect(workspace.json(['review']).changes).toEqual([
    { path: 'lib/prices.js', status: 'renamed', from: 'src/discount.js' },
  ]);
  workspace.commit('Put it back');
  workspace.git('checkout', '-q', '-');
  workspace.git('merge', '-q', '--no-ff', '-m', 'Merge', 'refactor');
  expect(driftOf(workspace)).toEqual([{ text: 'src/discount.js', status: 'moved', now: 'lib/prices.js' }]);
  expect(fixes(workspace)).toEqual([
    [path, 'anchor', 'lib/prices.js'],
    ['AGENTS.md', 'path', 'lib/prices.js'],
  ]);
});
