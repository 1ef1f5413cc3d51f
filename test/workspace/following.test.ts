import { createHash } from 'node:crypto';
import { chmodSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGENTS, requireAgent } from '../../src/agents/index.ts';
import { applySync, planSync } from '../../src/workspace/index.ts';
import { projectOf } from '../support/sandbox.ts';
import { API_KEY } from '../support/secrets.ts';
import { MIXED, scene, servers, skill } from './scene.ts';

const IDS = AGENTS.map(({ id }) => id);
const status = (workspace) => workspace.git('status', '--porcelain');

test.each([
  ['claude', /^(?:CLAUDE|\.claude|\.mcp)/],
  ['cursor', /^\.cursor/],
  ['windsurf', /^\.windsurf/],
  ['codex', /^\.codex/],
  ['vscode', /^\.github/],
])('a sync from %s to any other agent and back changes nothing', async (home, own) => {
  const files = Object.fromEntries(Object.entries(MIXED).filter(([path]) => own.test(path)));
  for (const other of IDS.filter((id) => id !== home)) {
    const { sync } = scene(files, { git: false });
    await sync(other);
    expect(await sync(home), other).toMatchObject({ changes: [], conflicts: [] });
    expect((await sync(other)).changes, other).toEqual([]);
  }
});

test('whatever there is and was synced before, a repeat changes nothing, and copies go with their sources', async () => {
  const targets = fc.subarray(IDS, { minLength: 1 }).map((ids) => ids.join());
  const property = fc.asyncProperty(fc.subarray(Object.keys(MIXED)), targets, targets, async (paths, first, second) => {
    const { workspace, sync } = scene(Object.fromEntries(paths.map((path) => [path, MIXED[path]])), { git: false });
    await sync(first);
    await sync(second);
    expect(await sync(second)).toMatchObject({ changes: [], conflicts: [] });
    workspace.write(Object.fromEntries(paths.map((path) => [path, null])));
    await sync(IDS.join());
    expect(workspace.list('.').filter((path) => !path.startsWith('.mixai/local/'))).toEqual([]);
  });
  await fc.assert(property, { seed: 8, numRuns: 12 });
});

test('a failure at any write leaves every file as it was', async () => {
  const { workspace } = scene({ ...MIXED, blocker: '' });
  const project = projectOf(workspace);
  const planned = await planSync(project, { to: [requireAgent('cursor')] });
  const impossible = { path: workspace.path('blocker/inside'), after: Buffer.from('x') };
  expect(planned.edits.length).toBeGreaterThan(10);
  for (const index of planned.edits.keys()) {
    expect(() => applySync(project, { ...planned, edits: planned.edits.toSpliced(index, 1, impossible) })).toThrow();
    expect(status(workspace)).toBe('');
  }
  expect(workspace.list('.git/mixai/backups')).toEqual([]);
});

test('copies follow an edit, a rename and a deletion, in a clone with other line endings', async () => {
  const { workspace, sync, json } = scene(MIXED);
  workspace.write({ '.claude/skills/deploy/logo.png': Buffer.from([0x89, 0, 13, 10, 0xff]) });
  chmodSync(workspace.path('.claude/skills/deploy/scripts/run.sh'), 0o755);
  await sync('cursor');
  expect(statSync(workspace.path('.cursor/skills/deploy/scripts/run.sh')).mode & 0o111).toBe(0o111);
  expect([...readFileSync(workspace.path('.cursor/skills/deploy/logo.png'))]).toEqual([0x89, 0, 13, 10, 0xff]);
  workspace.commit('Sync');
  workspace.git('clone', '--quiet', '--config', 'core.autocrlf=true', '.', '../clone');
  workspace.root = join(workspace.base, 'clone');
  expect(await sync()).toMatchObject({ changes: [], conflicts: [] });

  workspace.git('mv', '.claude/rules/api.md', '.claude/rules/inputs.md');
  chmodSync(workspace.path('.claude/skills/deploy/scripts/run.sh'), 0o644);
  workspace.write({
    '.mcp.json': servers({ store: { command: 'db-server' } }),
    '.claude/skills/deploy/logo.png': null,
    '.claude/commands/fix.md': 'Fix it well.\n',
    '.windsurf/workflows/triage.md': null,
  });
  const { changes } = await sync('cursor');
  expect(
    changes
      .filter(({ path }) => path.startsWith('.cursor'))
      .map(({ action, path }) => `${action} ${path.slice(8)}`)
      .sort(),
  ).toEqual([
    'create rules/inputs.mdc',
    'delete commands/triage.md',
    'delete rules/api.mdc',
    'delete skills/deploy/logo.png',
    'update commands/fix.md',
    'update mcp.json',
    'update skills/deploy/scripts/run.sh',
  ]);
  expect(Object.keys(json('.cursor/mcp.json').mcpServers).sort()).toEqual(['docs', 'logs', 'store']);
});

test('an edited copy is neither overwritten nor deleted, nor taken for a source', async () => {
  const { workspace, sync } = scene(MIXED);
  await sync('cursor');
  const edits = {
    '.cursor/rules/api.mdc': 'Mine.\n',
    '.cursor/skills/deploy/notes.md': 'Mine.\n',
    '.cursor/mcp.json': workspace.read('.cursor/mcp.json').replace('--safe', '--mine'),
  };
  workspace.write({ ...edits, '.claude/rules/api.md': 'New.\n', '.claude/skills': null, '.mcp.json': '{}' });
  const { paths, conflicts } = await sync('cursor');
  expect(paths).toEqual([]);
  expect(conflicts.map(({ type }) => type)).toEqual(['edited', 'edited', 'edited']);
  await sync('claude');
  expect(workspace.exists('.claude/skills/deploy')).toBe(false);
});

test('a file that does not parse is named and left alone, and its copies stay', async () => {
  const { workspace, sync } = scene(MIXED);
  await sync('cursor');
  workspace.write({ '.mcp.json': '{ "mcpServers": ', '.claude/rules/api.md': '---\npaths: [\n' });
  const { changes, said } = await sync('cursor');
  expect(changes).toEqual([]);
  expect(said).toMatch(/\.mcp\.json does not parse.*\n\.claude\/rules\/api\.md:1/);
  expect((await sync('claude')).paths).not.toContain('.mcp.json');
});

test('two branches that each sync merge, with nothing left to sync', async () => {
  const { workspace, sync } = scene({ '.claude/rules/first.md': 'First.\n' });
  for (const name of ['one', 'two']) {
    workspace.git('checkout', '--quiet', '-b', name, 'main');
    workspace.write({ [`.claude/rules/${name}.md`]: `Rule ${name}.\n` });
    await sync('cursor');
    workspace.commit(name);
  }
  workspace.git('merge', '--quiet', '--no-edit', 'one');
  expect((await sync('cursor')).changes).toEqual([]);
});

test('links, secrets and planted records in a repository lead nowhere', async () => {
  const { workspace, sync } = scene({
    '.gitignore': '.env\n',
    '.env': 'PRIVATE',
    'main.js': 'code',
    '.claude/skills/a/SKILL.md': skill('a'),
    '.claude/skills/a/.env': 'PRIVATE',
    '.claude/skills/leaky/SKILL.md': skill('leaky', `Use ${API_KEY}`),
    '.claude/rules/ok.md': 'Fine.\n',
    '../home/private.md': 'PRIVATE',
  });
  const links = {
    '.claude/skills/a/key': '.env',
    '.claude/rules/env.md': '.env',
    '.claude/rules/home.md': '../home/private.md',
    '.claude/skills/home': '../home',
    '.cursorrules': '.env',
    '.windsurf': '../home',
  };
  for (const [link, target] of Object.entries(links)) symlinkSync(workspace.path(target), workspace.path(link));
  const hash = (text) => createHash('sha256').update(text).digest('hex');
  const planted = {
    kind: 'rule',
    name: 'main',
    agent: 'cursor',
    source: { path: 'gone.md' },
    copy: { path: 'main.js' },
    digest: hash('code').slice(0, 16),
  };
  workspace.write({ [`.mixai/synced/main-${hash('main.js').slice(0, 8)}.json`]: JSON.stringify(planted) });

  const { paths, changes, said } = await sync('cursor,windsurf');
  expect(paths).toEqual(['.cursor/rules/ok.mdc', '.cursor/skills/a/SKILL.md']);
  expect(changes).toContainEqual({ path: expect.stringContaining('synced/main-'), action: 'delete' });
  expect(workspace.list(workspace.home)).toEqual(['../home/private.md']);
  expect(said).toMatch(/leaky\/SKILL\.md:5 seems to hold a secret/);
  expect(said).toMatch(/Windsurf does not get the rule "ok".*leads outside/);
});

test('folders and files that are links to each other are one', async () => {
  const { workspace, sync } = scene({
    'AGENTS.md': 'One text.\n',
    '.agents/skills/a/SKILL.md': skill('a'),
    '.claude/keep': '',
  });
  symlinkSync('../.agents/skills', workspace.path('.claude/skills'));
  symlinkSync('AGENTS.md', workspace.path('CLAUDE.md'));
  expect(await sync('claude,codex')).toMatchObject({ changes: [], conflicts: [], warnings: [] });
});

test('an instruction file with broken markers is named and left alone, and its copies stay', async () => {
  const { workspace, sync } = scene({
    'AGENTS.md': 'Mine.\n',
    '.cursor/rules/a.mdc': '---\nalwaysApply: true\n---\nA.\n',
  });
  await sync('codex,gemini');
  workspace.write({ 'AGENTS.md': workspace.read('AGENTS.md').replace('<!-- /mixai:rule:a -->', '') });
  const { changes, said } = await sync('codex,gemini');
  expect(changes).toEqual([]);
  expect(said).toContain('mixai:rule:a in AGENTS.md do not pair up');
});
