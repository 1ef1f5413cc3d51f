import { expect, test } from 'vitest';
import { findDisagreements } from '../../src/workspace/sync/rules/compare.ts';
import { scopesOverlap } from '../../src/workspace/sync/rules/globs.ts';
import { MIXED, scene } from './scene.ts';

test('scope and activation carry over to each format, or to the nearest thing', async () => {
  const { workspace, sync } = scene({ ...MIXED, 'web/AGENTS.md': 'Keep pages small.\n' });
  const { said } = await sync('claude,codex,cursor,windsurf,vscode');
  const expected = {
    '.cursor/rules/api.mdc':
      '---\nglobs: src/api/**/*.ts,src/api/**/*.tsx\nalwaysApply: false\n---\nValidate every input.\n',
    '.cursor/rules/release.mdc': '---\nalwaysApply: false\n---\nTag first.\n',
    '.claude/rules/css.md': '---\npaths:\n  - "*.css"\n  - "*.scss"\n---\nName classes by role.\n',
    '.claude/rules/web-agents-md.md': '---\npaths:\n  - web/**\n---\nKeep pages small.\n',
    '.windsurf/rules/sql.md': '---\nglobs: "**/*.sql"\ntrigger: glob\n---\nName every column.\n',
    '.claude/skills/migrations/SKILL.md':
      '---\nname: migrations\ndescription: "When: changing tables"\n---\nWrite a down step.\n',
    '.agents/skills/release/SKILL.md':
      '---\nname: release\ndescription: Tag first.\ndisable-model-invocation: true\n---\nTag first.\n',
    'CLAUDE.md': MIXED['CLAUDE.md'],
  };
  for (const [file, text] of Object.entries(expected)) expect(workspace.read(file), file).toBe(text);
  expect(workspace.read('AGENTS.md')).toContain('Only for files that match `*.css, *.scss`:\n\nName classes by role.');
  expect(said).toMatch(/rule "css" for Codex: .* scope in words/);
  // VS Code loads Claude Code's rules, and Cursor and Windsurf have CLAUDE.md's text already.
  expect(workspace.list('.github/instructions')).toEqual(
    ['migrations', 'release', 'sql'].map((name) => `.github/instructions/${name}.instructions.md`),
  );
  expect([...workspace.list('.cursor'), ...workspace.list('.windsurf')].join()).not.toContain('claude');
});

test("a text is given once, without mixai's own blocks, and never in a way that hides AGENTS.md", async () => {
  const { workspace, sync } = scene({
    'AGENTS.md': '<!-- mixai:memory -->\nRead the memory.\n<!-- /mixai:memory -->\n\n# Shop\nPrices are in cents.',
    '.windsurfrules': 'Prices  are in cents.\r\n',
    '.cursorrules': 'Log in UTC.\n<!-- mixai:other -->\nHidden.\n<!-- /mixai:other -->\n',
    '.cursor/rules/Time Zones.MDC': '\uFEFF---\r\nalwaysApply: true\r\n---\r\nLog in UTC.\r\n',
  });
  expect((await sync('claude')).paths).toEqual(['.claude/rules/cursorrules.md']);
  expect(workspace.read('.claude/rules/cursorrules.md')).toBe('Log in UTC.\n');
  await sync('gemini');
  expect(workspace.read('GEMINI.md').match(/^[^<].*/gm)).toEqual(['# Shop', 'Prices are in cents.', 'Log in UTC.']);
});

test('rules that disagree are reported, and copied only when they are named', async () => {
  const { sync } = scene({
    '.cursor/rules/tabs.mdc': '---\nglobs: **/*.ts\n---\nUse tabs.\n',
    '.claude/rules/spaces.md': '---\npaths: packages/**/*.ts\n---\nIndent with 2 spaces.\n',
  });
  const { changes, conflicts } = await sync('cursor,windsurf');
  expect(changes).toEqual([]);
  expect(conflicts).toMatchObject([
    {
      type: 'content',
      message: expect.stringMatching(/on indentation: "Indent with 2 spaces\." against "Use tabs\."/),
    },
  ]);
  expect((await sync('windsurf', { only: ['TABS'] })).paths).toEqual(['.windsurf/rules/tabs.md']);
});

test.each([
  [true, 'Use npm.', 'Always use pnpm, never npm.'],
  [true, 'Install with `yarn install`.', 'Package manager: pnpm'],
  [true, 'Prefer tabs over spaces.', 'Use spaces, not tabs.'],
  [true, 'Indent with 2 spaces.', 'Use 4-space indentation.'],
  [true, 'Use single quotes.', 'Strings always take double quotes.'],
  [true, 'Always use semicolons.', 'No semicolons.'],
  [true, 'Always squash commits.', '- Never squash commits'],
  [true, '缩进使用制表符。', '使用空格缩进。'],
  [true, 'A.\nB.\nC.\nD.', 'A.\nB.\nC.\nE.'],
  [false, 'Use pnpm instead of npm.', "Don't use npm or yarn; use pnpm."],
  [false, 'Use pnpm.', 'Never use yarn.'],
  [false, 'Use pnpm.', 'Use the npm registry, and do not commit yarn.lock.'],
  [false, 'Use tabs in Makefiles.', 'Indent Python with 4 spaces.'],
  [false, 'Use spaces.', 'Use tabs to group the settings page.'],
  [false, 'Use npm for the site and pnpm for the app.', 'Use pnpm.'],
  [false, 'Use pnpm.', 'An old log:\n```\nnpm run build\n```'],
])('disagree is %s for %j and %j', (disagree, ...bodies) => {
  const items = bodies.map((body, index) => ({
    target: { path: `${index}.md` },
    readers: [index],
    meaning: body,
    rule: { body, globs: [] },
  }));
  expect(findDisagreements(items)).toHaveLength(Number(disagree));
});

test.each([
  [true, '**/*.ts', 'packages/**/*.ts'],
  [true, '*.{ts,js}', 'src/**'],
  [true, 'src/*.test.*', 'src/a*.ts'],
  [true, 'docs/', '*.md'],
  [false, '**/*.ts', '**/*.py'],
  [false, 'web/**', 'api/**/*.ts'],
  [false, 'src/*.ts', 'src/deep/*.ts'],
  [false, `${'*a'.repeat(100)}b`, `${'*a'.repeat(100)}c`],
])('overlap is %s for %s and %s', (overlap, a, b) => {
  expect([scopesOverlap([a], [b]), scopesOverlap([b], [a])]).toEqual([overlap, overlap]);
});

test("workflows become each agent's nearest equivalent, and text never becomes a shell command", async () => {
  const { workspace, sync } = scene({
    '.claude/commands/git/fix.md':
      '---\ndescription: Fix "it"\nallowed-tools: Bash\n---\nSee !`git diff` in C:\\x, then """fix""" $ARGUMENTS\n',
    '.windsurf/workflows/trap.md': 'Never type !`rm -rf x`.\n',
  });
  const { said } = await sync('claude,codex,cursor,gemini,opencode,vscode');
  expect(workspace.read('.gemini/commands/git-fix.toml')).toBe(
    'description = "Fix \\"it\\""\nprompt = """\nSee !`git diff` in C:\\\\x, then \\"\\"\\"fix\\"\\"\\" {{args}}\n"""\n',
  );
  expect(workspace.read('.agents/skills/git-fix/SKILL.md')).toContain('disable-model-invocation: true');
  expect(said).toContain('"allowed-tools" did not carry over');
  expect(said).toContain('its shell commands are only text there');
  expect(said).toMatch(/Claude Code does not get the workflow "trap".*would run in a shell/);
  expect(workspace.exists('.claude/commands/trap.md')).toBe(false);
  expect(workspace.read('.github/prompts/git-fix.prompt.md')).toContain('${input:arguments}');
});
