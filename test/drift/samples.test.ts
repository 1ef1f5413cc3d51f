import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CHECKERS } from '../../checkers/index.ts';
import { CHECKOUT } from '../support/workspace.mjs';
import { check, sampleProject } from './sample-project.ts';

const manual = readFileSync(join(CHECKOUT, 'docs/drift.md'), 'utf8').replace(/\s+/g, ' ');

describe.each(CHECKERS)('$id', (checker) => {
  test.each(checker.samples.pass.map((sample, index) => [index, sample]))('passes sample %i', async (_, sample) => {
    expect((await check(sampleProject(sample), {}, [checker])).issues).toEqual([]);
  });

  test.each(checker.samples.fail.map((sample, index) => [index, sample]))('fails sample %i', async (_, sample) => {
    const { issues } = await check(sampleProject(sample), {}, [checker]);
    expect(issues).toHaveLength(1);
    expect(checker.codes).toHaveProperty(issues[0].code);
  });

  test('is in the manual in its own words', () => {
    expect(manual).toContain(`**\`${checker.id}\`** (${checker.severity}). ${checker.why}`);
    for (const [code, meaning] of Object.entries(checker.codes)) expect(manual).toContain(`- \`${code}\`: ${meaning} `);
  });
});
