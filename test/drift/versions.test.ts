import { expect, test } from 'vitest';
import { agrees } from '../../src/drift/versions.ts';

test.each([
  ['19', '>=18 <20', true],
  ['20', '>=18 <20', false],
  ['20', '>=18.0.0 <20.0.0', false],
  ['20', '>=18 <20.2', true],
  ['20.2', '>=18 <20.2', false],
  ['20.2', '>=18 <20.2.5', true],
  ['20', '>=18 <=20', true],
  ['21', '>=18 <=20', false],
  ['20', '<20', false],
  ['20', '>=18 <20 || >=20.5', true],
  ['3.13', '<3.13,>=3.9', false],
  ['3', '>=3.9,<3.13', true],
  ['19', '18 - 20', true],
  ['21', '18 - 20', false],
])('version %s against %s: %s', (version, range, isInside) => {
  expect(agrees({ name: 'node', version }, range)).toBe(isInside);
});
