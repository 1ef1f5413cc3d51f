import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { brokenLink } from '../../checkers/broken-link.ts';
import { command } from '../../checkers/command.ts';
import { path } from '../../checkers/path.ts';
import { symbol } from '../../checkers/symbol.ts';
import { check, sampleProject } from './sample-project.ts';

test('a long page that does not cite this project needs more evidence, and an installed skill is not read', async () => {
  const advice = 'Keep each change small and clear.\n\n'.repeat(30);
  const rule = `${advice}Read [the plan](docs/plan.md). Helpers are in \`src/util.ts\`. Run \`npm run typecheck\`.\n\nStart at \`src/login.ts\`.\n`;
  const skill = `${advice}Call \`loadAll()\`.\n`;
  const own = '\nSee `src/load.ts` and `src/settings.ts`.\n';
  const workspace = sampleProject({
    '.cursor/rules/any.mdc': rule,
    '.cursor/rules/ours.mdc': rule + own,
    '.claude/skills/any/SKILL.md': skill,
    '.claude/skills/ours/SKILL.md': skill + own,
    '.claude/skills/bought/SKILL.md': skill + own,
    'skills-lock.json': JSON.stringify({ skills: { bought: { sourceType: 'github' }, ours: { sourceType: 'local' } } }),
    'cli/app_templates/AGENTS.md': 'Helpers are in `src/util.ts`.\n',
  });
  const found = async (options) =>
    (await check(workspace, options, [path, brokenLink, command, symbol])).issues
      .map(({ file, text }) => `${file} ${text}`)
      .sort();
  expect(await found({})).toEqual([
    '.claude/skills/ours/SKILL.md loadAll',
    '.cursor/rules/any.mdc src/login.ts',
    '.cursor/rules/ours.mdc docs/plan.md',
    '.cursor/rules/ours.mdc src/login.ts',
    '.cursor/rules/ours.mdc src/util.ts',
    '.cursor/rules/ours.mdc typecheck',
  ]);
  expect(await found({ strict: true })).toEqual(
    expect.arrayContaining(['.claude/skills/any/SKILL.md loadAll', '.cursor/rules/any.mdc docs/plan.md']),
  );
});

test("--fix mends the label of Cursor's link, and leaves a command whose package moved", async () => {
  const links = (name) =>
    `See [${name}](mdc:src/${name}).\n\nSee [src/${name}](mdc:src/${name}).\n\nSee [\`${name}\`](mdc:src/${name}).\n`;
  const run = '\n```sh\nnode spec/cart.js\n```\n';
  const cart = 'checkCart(1, 2, 3);\n';
  const workspace = sampleProject(
    { 'AGENTS.md': links('login.ts') + run, 'spec/cart.js': cart },
    { 'spec/cart.js': null, 'web/spec/cart.js': cart },
  );
  const { issues } = await check(workspace, { fix: true }, [path, brokenLink]);
  expect(workspace.read('AGENTS.md')).toBe(links('session.ts') + run);
  expect(issues.map(({ fix }) => fix)).toEqual(['web/spec/cart.js']);
});

const STALE_SKILL = { '.claude/skills/forms/SKILL.md': 'The form posts to `src/login.ts`.\n' };
const LOCK = JSON.stringify({ skills: { forms: { sourceType: 'github' } } });

test('with --since, pages that are left out do not lower the score of the base either', async () => {
  const workspace = sampleProject({
    ...STALE_SKILL,
    'skills-lock.json': LOCK,
    'web/AGENTS.md': 'Start at `src/login.ts`.\n',
    '.mixai/config.json': JSON.stringify({ check: { exclude: ['web'] } }),
  });
  expect((await check(workspace, { since: 'HEAD' })).since).toMatchObject({ scoreBefore: 100, scoreAfter: 100 });
});

test('a lock file that links to a file outside the project is not read', async () => {
  const workspace = sampleProject(STALE_SKILL);
  writeFileSync(join(workspace.base, 'outside.json'), LOCK);
  symlinkSync(join(workspace.base, 'outside.json'), join(workspace.root, 'skills-lock.json'));
  expect((await check(workspace)).issues).toMatchObject([{ text: 'src/login.ts' }]);
});
