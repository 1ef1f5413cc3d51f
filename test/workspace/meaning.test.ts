import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { parseFrontMatter } from '../../src/markdown/index.ts';
import { fakeSecret } from '../support/secrets.ts';
import { scene, servers, skill } from './scene.ts';

const always = (body) => `---\nalwaysApply: true\n---\n${body}\n`;

test('links, imports and paths in a copy lead where they led, and samples stay as written', async () => {
  const samples =
    '`[x](./b.md)`, [web](https://a.example/b.md), [top](#b), [blank](url), @types/node\n\n```\n[x](./b.md)\n```';
  const { workspace, sync } = scene({
    '.gitignore': '.env\n',
    '.env': 'PRIVATE',
    'docs/my guide.md': '',
    'docs/api.md': '',
    'web/src/app.ts': '',
    'web/AGENTS.md': 'See [it](src/app.ts#L1), `src/app.ts` and @src/app.ts, but never @../.env',
    '.claude/rules/b.md': 'B.\n',
    '.claude/rules/a.md': `[g](../../docs/my%20guide.md "G") ![b](./b.md) @../../docs/api.md.\n\n[r]: <../../docs/my guide.md>\n\n${samples}\n`,
    '.cursor/rules/c.mdc': always('[api](mdc:docs/api.md) and @docs/api.md'),
    '.claude/commands/git/fix.md': '[api](../../../docs/api.md), @docs/api.md, ${CLAUDE_PROJECT_DIR}/docs/api.md\n',
    '.claude/skills/other/SKILL.md': skill('other'),
    '.claude/skills/s/SKILL.md': skill('s', '[n](ref/n.md) [o](../other/SKILL.md) `${CLAUDE_SKILL_DIR}/ref/n.md`'),
    '.claude/skills/s/ref/n.md': '[up](../SKILL.md) [b](../../../rules/b.md)\n',
  });
  await sync('claude,codex,gemini');
  const expected = {
    'AGENTS.md': `[g](docs/my%20guide.md "G") ![b](.claude/rules/b.md) @docs/api.md.\n\n[r]: <docs/my guide.md>\n\n${samples}`,
    '.claude/rules/web-agents-md.md':
      'See [it](../../web/src/app.ts#L1), `web/src/app.ts` and @../../web/src/app.ts, but never @.env',
    'GEMINI.md': '[api](docs/api.md) and @docs/api.md',
    '.gemini/commands/git-fix.toml': '[api](../../docs/api.md), @docs/api.md, ./docs/api.md',
    '.agents/skills/s/SKILL.md':
      '[n](ref/n.md) [o](../../../.claude/skills/other/SKILL.md) `.agents/skills/s/ref/n.md`',
    '.agents/skills/s/ref/n.md': '[up](../SKILL.md) [b](../../../../.claude/rules/b.md)',
  };
  for (const [file, text] of Object.entries(expected)) expect(workspace.read(file), file).toContain(text);
});

test('front matter that only its own agent takes is read, and a skill gets what the strictest needs', async () => {
  const { workspace, sync } = scene(
    {
      '.claude/commands/two.md':
        '---\ndescription: Old\ndescription: Fix: it\nargument-hint: [a] [b] | --c\n---\nFix.\n',
      '.cursor/rules/list.mdc': '---\nglobs: [*.ts, *.tsx]\n---\nTypes.\n',
      '.cursor/rules/quoted.mdc': '---\nglobs: "*.go", "*.mod"\n---\nGo.\n',
      '.claude/skills/bare/SKILL.md': '# Ship it\n\nTag.\n',
      '.claude/skills/Café PDF/SKILL.md': '\uFEFF---\nname: PDF tools\ndescription: Use: "this"\nand that\n---\nPDF.\n',
      '.claude/skills/部署/SKILL.md': `---\ndescription: ${'long '.repeat(300)}\nuser-invocable: false\n---\nDeploy.\n`,
    },
    { git: false },
  );
  const { paths, said } = await sync('codex,qwen');
  expect(said).not.toContain('left out');
  expect(workspace.read('.qwen/commands/two.md')).toContain('description: "Fix: it"');
  expect(workspace.read('AGENTS.md').match(/`.*`/g).sort()).toEqual(['`*.go, *.mod`', '`*.ts, *.tsx`']);
  const manifests = paths.filter((path) => path.endsWith('SKILL.md'));
  expect(manifests).toHaveLength(4);
  for (const path of manifests) {
    const { name, description } = parseFrontMatter(workspace.read(path)).data;
    expect(path).toBe(`.agents/skills/${name}/SKILL.md`);
    expect(`${name} ${description}`).toMatch(/^[a-z\d]+(?:-[a-z\d]+)* .{1,1024}$/);
  }
  expect(workspace.read('.agents/skills/cafe-pdf/SKILL.md')).toMatch(/^---\n.*\n.*Use: .*this.* and that/);
  expect(manifests.map((path) => workspace.read(path)).join()).toContain('user-invocable: false');
});

test('a placeholder is copied, and a secret is not', async () => {
  const texts = {
    sample: 'STRIPE_SECRET=sk_live_abc123\npostgres://app:password123@localhost/db\nKEY=AKIAIOSFODNN7EXAMPLE',
    taught:
      'API_KEY = "sk-1234567890abcdef"\nsk-ant-api03-abc123def456\nBearer eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9...',
    real: `STRIPE_SECRET=${fakeSecret('sk_live_', 24)}`,
    named: `DB_PASSWORD=${fakeSecret('', 24)}`,
  };
  const files = Object.entries(texts).map(([name, text]) => [`.claude/skills/${name}/SKILL.md`, skill(name, text)]);
  const { paths, said } = await scene(Object.fromEntries(files), { git: false }).sync('codex');
  expect(paths).toEqual(['.agents/skills/sample/SKILL.md', '.agents/skills/taught/SKILL.md']);
  expect(said.match(/seems to hold a secret/g)).toHaveLength(2);
});

test('things whose names would be one get a copy each, and keep it when another arrives', async () => {
  const { workspace, sync } = scene(
    {
      '.cursor/mcp.json': servers({ 'Shop DB': { command: 'a' }, 'Shop.DB': { command: 'b' }, 数据: { command: 'c' } }),
      '.claude/commands/a/b.md': 'One.\n',
      '.claude/commands/ship.md': 'Two.\n',
      '.claude/skills/ship/SKILL.md': skill('ship', 'Three.'),
      '.claude/rules/c#.md': 'Four.\n',
      '.claude/rules/c++.md': 'Five.\n',
    },
    { git: false },
  );
  expect((await sync('codex')).conflicts).toEqual([]);
  workspace.write({ '.claude/commands/a-b.md': 'Six.\n' });
  expect(await sync()).toMatchObject({ conflicts: [], paths: [expect.stringMatching(/skills\/a-b-\w{6}\/SKILL/)] });
  expect(
    Object.keys(parseToml(workspace.read('.codex/config.toml')).mcp_servers)
      .sort()
      .join(),
  ).toMatch(/^(?:(?:Shop-DB(?:-\w{6})?|\w{6}),?){3}$/);
  expect(workspace.read('.agents/skills/ship-workflow/SKILL.md')).toContain('Two.');
  expect(workspace.read('AGENTS.md').match(/Four|Five/g)).toHaveLength(2);
  expect((await sync()).changes).toEqual([]);
});

test("a server that any agent's settings turn off stays off, and its project folder becomes the target's", async () => {
  const entry = (name) => ({ [name]: { command: name } });
  const graph = { command: 'sh', args: ['${CLAUDE_PROJECT_DIR:-.}/g.sh', '-c', 'cd $CLAUDE_PROJECT_DIR && x'] };
  const { workspace, sync, json } = scene(
    {
      '.mcp.json': servers({ graph, ...entry('team'), ...entry('local'), ...entry('home'), ...entry('later') }),
      '.claude/settings.json': '{"disabledMcpjsonServers":["team"]}',
      '.claude/settings.local.json': '{"disabledMcpjsonServers":["local"]}',
      '.gemini/settings.json': JSON.stringify({ mcp: { excluded: ['gem'] }, mcpServers: entry('gem') }),
      '.qwen/settings.json': JSON.stringify({ mcp: { allowed: ['other'] }, mcpServers: entry('qw') }),
      'opencode.json': JSON.stringify({ tools: { 'oc*': false }, mcp: { oc: { type: 'local', command: ['oc'] } } }),
    },
    { git: false },
  );
  const claudeState = { projects: { [workspace.root]: { disabledMcpServers: ['home'] } } };
  workspace.write({ [join(workspace.home, '.claude.json')]: JSON.stringify(claudeState) });
  const { said } = await sync('codex,cursor');
  expect(said).toMatch(/"home".*you turned it off in ~\/\.claude\.json/);
  expect(json('.cursor/mcp.json').mcpServers).toEqual({
    graph: { command: 'sh', args: ['${workspaceFolder}/g.sh', '-c', 'cd ${workspaceFolder} && x'] },
    ...entry('later'),
  });
  workspace.write({ '.claude/settings.json': '{"disabledMcpjsonServers":["team","later"]}' });
  await sync();
  expect(Object.keys(json('.cursor/mcp.json').mcpServers)).toEqual(['graph']);
  const inCodex = Object.entries(parseToml(workspace.read('.codex/config.toml')).mcp_servers);
  expect(inCodex.map(([name, { enabled = true }]) => `${name} ${enabled}`).sort()).toEqual([
    'gem false',
    'graph true',
    'later false',
    'oc false',
    'qw false',
    'team false',
  ]);
});

test("a package's rules and skills keep their scope, and links that git checked out as text are links", async () => {
  const { workspace, sync } = scene({
    'web/.claude/skills/ui/SKILL.md': skill('ui', 'Web.'),
    'api/.claude/skills/ui/SKILL.md': skill('ui', 'API.'),
    'web/.cursor/rules/all.mdc': always('All.'),
    'web/.cursor/rules/some.mdc': '---\nglobs: *.css,src/**\n---\nSome.\n',
    'examples/x/.claude/skills/no/SKILL.md': skill('no'),
    'docs/shared.md': 'Shared.\n',
    'skills/kit/SKILL.md': skill('kit'),
    '.claude/rules/.keep': '',
  });
  const links = { '.claude/rules/shared.md': '../../docs/shared.md', '.claude/skills': '../skills' };
  for (const [link, target] of Object.entries(links)) symlinkSync(target, workspace.path(link));
  workspace.commit('Link');
  workspace.git('config', 'core.symlinks', 'false');
  for (const link of Object.keys(links)) rmSync(workspace.path(link));
  workspace.git('checkout', '.');
  const { paths, conflicts } = await sync('cursor,windsurf');
  expect(conflicts).toEqual([]);
  expect(paths.filter((path) => path.includes('.cursor'))).toEqual([
    '.cursor/rules/shared.mdc',
    '.cursor/skills/kit/SKILL.md',
    'api/.cursor/skills/ui/SKILL.md',
    'web/.cursor/skills/ui/SKILL.md',
  ]);
  expect(workspace.read('.cursor/rules/shared.mdc')).toBe(always('Shared.'));
  expect(workspace.read('.windsurf/rules/web-all.md')).toContain('globs: web/**\n');
  expect(workspace.read('.windsurf/rules/web-some.md')).toContain('globs: web/**/*.css,web/src/**\n');
  expect((await sync()).changes).toEqual([]);
});

test('a rule that an agent would cut off becomes a pointer, and a check reports a fault once, at its source', async () => {
  const { workspace, sync } = scene({
    '.cursor/rules/long.mdc': always('Keep every step small.\n'.repeat(2000)),
    '.cursor/rules/short.mdc': always(`See [the notes](gone.md).\n\n${'Say why.\n'.repeat(100)}`),
  });
  await sync('codex,gemini,windsurf');
  for (const file of ['AGENTS.md', '.windsurf/rules/long.md'])
    expect(workspace.read(file)).toContain('Read `.cursor/rules/long.mdc` before you start');
  expect(workspace.read('AGENTS.md')).toContain('Say why.');
  expect(workspace.read('GEMINI.md')).toContain('Keep every step small.');
  expect(workspace.json(['check']).issues.map(({ file }) => file)).toEqual(['.cursor/rules/short.mdc']);
});
