import { expect, test } from 'vitest';
import { includes } from '../../src/agents/index.ts';
import { scanWorkspace } from '../../src/workspace/index.ts';
import { projectOf } from '../support/sandbox.ts';
import { API_KEY } from '../support/secrets.ts';
import { reasonsOf, scene } from './scene.ts';

const CLAUDE = '.claude/settings.json';
const rules = (permissions) => JSON.stringify({ permissions });
const ALL = 'claude,codex,cursor,antigravity,gemini,copilot,opencode,kilo,cline,pi,qwen,windsurf,vscode';

test.each([
  ['command', 'git *', 'git push *', true],
  ['command', 'git *', 'git', true],
  ['command', 'git *', 'gitk *', false],
  ['command', 'git push', 'git push *', false],
  ['command', '* --force', 'git push --force', true],
  ['command', `${'*a'.repeat(20)}b`, 'a'.repeat(60), false],
  ['read', '**/.env', 'a/b/.env', true],
  ['read', '.env', '**/.env', false],
  ['read', '*/x', '**/x', false],
  ['read', 'secrets', 'secrets/**/*.pem', true],
  ['read', '**/*.pem', '~/key.pem', false],
  ['read', '*.pem', 'a/b.pem', false],
])('a rule for the %s %s takes in %s: %s', (kind, wide, narrow, expected) => {
  expect(includes({ kind, pattern: wide }, { kind, pattern: narrow })).toBe(expected);
});

test('each deny rule reaches each agent in its own form, or is listed with the reason', async () => {
  const deny = ['Bash(git push:*)', 'Bash(git * --force)', 'Read(./.env)', 'Edit(/db/**)', 'mcp__db__drop', 'Agent(x)'];
  const { workspace, sync, json } = scene({
    [CLAUDE]: rules({
      deny: [...deny, 'WebFetch(domain:a.example)'],
      ask: ['Bash(npm publish *)'],
      defaultMode: 'auto',
    }),
  });
  const result = await sync(ALL);
  expect(workspace.read('.codex/rules/synced.rules')).toBe(
    'prefix_rule(pattern = ["git", "push"], decision = "forbidden")\nprefix_rule(pattern = ["npm", "publish"], decision = "prompt")\n',
  );
  expect(workspace.read('.gemini/policies/synced.toml')).toContain(
    '\n[[rule]]\ntoolName = "run_shell_command"\ncommandRegex = "git .* --force\\""\ndecision = "deny"\npriority = 999\n',
  );
  // Naming a policy would otherwise turn the user's own off.
  expect(json('.gemini/settings.json').policyPaths).toEqual(['.gemini/policies/synced.toml', '~/.gemini/policies']);
  for (const file of ['.geminiignore', '.cursorignore', '.codeiumignore', '.clineignore'])
    expect(workspace.read(file)).toBe('.env\n');
  for (const file of ['opencode.json', 'kilo.json'])
    expect(json(file).permission).toEqual({
      bash: { 'git push *': 'deny', 'git * --force': 'deny', 'npm publish *': 'ask' },
      read: { '.env': 'deny', '.env/*': 'deny', '*/.env': 'deny', '*/.env/*': 'deny' },
      edit: { 'db/*': 'deny' },
      db_drop: 'deny',
    });
  expect(json('.qwen/settings.json').permissions.deny).toEqual(
    expect.arrayContaining(['Bash(git push *)', 'Read(**/.env)', 'Edit(/db/**)', 'mcp__db__drop']),
  );
  expect(json('.cursor/cli.json').permissions).toMatchObject({
    allow: [],
    deny: expect.arrayContaining(['Shell(git:push *)']),
  });
  expect(json('.devin/config.json').permissions.deny).toContain('Exec(git push)');
  expect(json('.github/copilot/settings.json')).toEqual({ deniedUrls: ['a.example'] });

  const { items, leftBehind } = await scanWorkspace(projectOf(workspace));
  for (const agent of ALL.split(',').slice(1)) {
    const copies = workspace
      .git('ls-files', '--others', '.mixai/synced')
      .trim()
      .split('\n')
      .map((file) => workspace.read(file))
      .join('');
    for (const name of [...deny, 'permissions.defaultMode']) {
      const isCopied = copies
        .split('\n')
        .some((line) => line.includes(JSON.stringify(name)) && line.includes(`"agent":"${agent}"`));
      expect(isCopied || reasonsOf(result, name, agent) !== '', `${name} for ${agent}`).toBe(true);
    }
  }
  expect(reasonsOf(result, 'Bash(git push:*)', 'copilot')).toContain('--deny-tool');
  expect(reasonsOf(result, 'Read(./.env)', 'gemini')).toContain('stops no shell command');
  expect(reasonsOf({ leftBehind }, 'Bash(git * --force)', 'codex')).toContain('first words');
  expect(items).toContainEqual(
    expect.objectContaining({ name: 'git push', agents: ['codex'], decision: 'deny', copyOf: CLAUDE }),
  );
  // What was weakened is told again, and no copy is taken for a source.
  expect(await sync(ALL)).toMatchObject({ changes: [], conflicts: [], leftBehind: result.leftBehind });
});

test('every agent is a source, and an ignore becomes a rule against reading', async () => {
  const { sync, json, workspace } = scene({
    '.codex/rules/team.rules': `# prefix_rule(pattern=["no"], decision="forbidden")\nprefix_rule(\n  pattern = ['git', ["rebase", "reset"]], # "x"\n  justification = "See (docs)",\n  decision = "forbidden",\n)\nprefix_rule(pattern=WORDS, decision="forbidden")\nprefix_rule(pattern=["ls"])\n`,
    '.gemini/policies/team.toml':
      '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = ["rm", "dd"]\ndecision = "deny"\n',
    'opencode.jsonc': '{"permission": {"webfetch": "deny", "edit": {"*.lock": "deny"}}}',
    '.qwen/settings.json': rules({ deny: ['Read(./keys/**)', 'Bash(sudo)'] }),
    '.cursor/cli.json': rules({ allow: [], deny: ['Shell(curl:-X*)'] }),
    '.cursorignore': '\uFEFF# Secrets\r\n*.pem  \r\n/dump.sql\r\nvault/\r\n\r\n!public.pem\r\n',
  });
  const result = await sync('claude,gemini');
  expect(json(CLAUDE).permissions.deny.toSorted()).toEqual([
    ...['curl -X*', 'dd *', 'git rebase *', 'git reset *', 'rm *', 'sudo *'].map((command) => `Bash(${command})`),
    'Edit(**/*.lock)',
    ...['**/*.pem', '**/vault/**', '/dump.sql', '/keys/**'].map((path) => `Read(${path})`),
    'WebFetch',
  ]);
  expect(Object.keys(json(CLAUDE).permissions)).toEqual(['deny']);
  expect(workspace.read('.geminiignore')).toBe('*.pem\n/dump.sql\nvault/\n/keys/**\n');
  expect(result.leftBehind.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['ls', '!public.pem', expect.stringContaining('WORDS')]),
  );
});

test('what widens is copied only when the user names it exactly, and never past a deny', async () => {
  const allow = ['Bash(git push origin *)', 'Bash(git *)', 'Bash(make)', `Bash(curl -H ${API_KEY})`];
  const { workspace, sync, json } = scene({
    [CLAUDE]: rules({ allow, deny: ['Bash(git push *)'] }),
    '.cursorignore': '.env*\n!.env.example\n',
    'kilo.json': JSON.stringify({ permission: { edit: { '*': 'deny', 'docs/*': 'allow' } } }),
  });
  const to = 'claude,codex,gemini,opencode';
  const first = await sync(to);
  expect(json('opencode.json').permission.bash).toEqual({ 'git push *': 'deny' });
  expect(reasonsOf(first, 'edit', 'claude')).toContain('everything but its exceptions');
  expect(JSON.stringify([first, await scanWorkspace(projectOf(workspace))])).not.toContain(API_KEY);
  const only = [...allow, '!.env.example'];
  expect((await sync(to, { only })).paths).toEqual([]);
  await expect(sync(to, { only: ['bash git'], mayWiden: true })).rejects.toThrow('is called "bash git"');

  const named = await sync(to, { only, mayWiden: true });
  expect(Object.entries(json('opencode.json').permission.bash)).toEqual([
    ['git *', 'allow'],
    ['git push *', 'deny'],
    ['make', 'allow'],
  ]);
  expect(workspace.read('.geminiignore')).toBe('.env*\n!.env.example\n');
  expect(json(CLAUDE).permissions.allow).toEqual(allow);
  expect(reasonsOf(named, allow[0], 'opencode')).toContain('Bash(git push *) in .claude/settings.json denies it');
  // Codex would allow every command that starts so.
  expect(workspace.read('.codex/rules/synced.rules')).not.toContain('make');
  expect((await sync(to)).changes).toEqual([]);
});

test('the user’s own order goes on counting, and an exception to a deny is told', async () => {
  const { workspace, sync, json } = scene({
    [CLAUDE]: rules({ deny: ['Bash(git push *)', 'Bash(rm *)', 'Read(*.pem)', 'Edit(/db/**)'] }),
    'opencode.json': JSON.stringify({
      permission: { bash: { '*': 'allow', 'git push origin dev': 'allow', 'rm *': 'ask' } },
    }),
    'kilo.json': JSON.stringify({ permission: { edit: 'ask', '*': 'allow' } }),
    '.geminiignore': 'dist/\n# Safe to show\n!public.pem\n',
  });
  const result = await sync('opencode,kilo,gemini', { from: 'claude' });
  expect(Object.keys(json('opencode.json').permission.bash)).toEqual([
    '*',
    'git push *',
    'git push origin dev',
    'rm *',
  ]);
  expect(workspace.read('.geminiignore')).toBe('dist/\n*.pem\n# Safe to show\n!public.pem\n');
  expect(reasonsOf(result, 'Bash(git push *)', 'opencode')).toContain('exception for bash(git push origin dev)');
  expect(reasonsOf(result, 'Bash(rm *)', 'opencode')).toContain('says "ask" to the same');
  expect(reasonsOf(result, 'Edit(/db/**)', 'kilo')).toContain('exception for *');
  expect(reasonsOf(result, 'Read(*.pem)', 'gemini')).toContain('exception for !public.pem');
});

test.each([
  ['new files', {}],
  [
    'files as people save them',
    {
      'opencode.jsonc': '{\r\n\t// Mine\r\n\t"permission": "ask",\r\n}\r\n',
      'kilo.json':
        '{\n  "permission": {\n    "bash": {\n      // Mine\n      "git push origin dev": "allow"\n    }\n  }\n}',
      '.geminiignore': '',
      '.cursorignore': '\uFEFF# Mine\r\n!a.pem',
      '.clineignore': '# Mine',
      '.cursor/cli.json': '{"permissions": {"allow": [], "deny": []}}',
      '.gemini/settings.json': '{ "policyPaths": ["~/.gemini/policies"] }',
      '.qwen/settings.json': '{"permissions": {}}',
    },
  ],
])('copies in %s leave with their source, and give the bytes back', async (_, files) => {
  const { workspace, sync } = scene({ ...files, [CLAUDE]: '{}' });
  workspace.write({ [CLAUDE]: rules({ deny: ['Bash(git push *)', 'Bash(rm *)', 'Read(*.pem)', 'Edit(/db/**)'] }) });
  expect((await sync(ALL, { from: 'claude' })).paths.length).toBeGreaterThan(10);
  workspace.write({ [CLAUDE]: '{"permissions": ' });
  expect((await sync()).changes).toEqual([]);
  workspace.write({ [CLAUDE]: '{}' });
  await sync(ALL, { from: 'claude' });
  expect(workspace.git('status', '--porcelain', '--untracked-files=all', '--', ':!.mixai/.gitignore')).toBe('');
});

test('a file that is broken or generated gets no rule, and the reason is listed', async () => {
  const { sync } = scene({
    [CLAUDE]: rules({ deny: ['Bash(rm *)', 'Read(.env)'] }),
    '.gemini/settings.json': '{"tools": ',
    '.geminiignore': '# This file is auto-generated by scripts/ignore.sh. DO NOT EDIT.\ndist/\n',
  });
  const result = await sync('gemini');
  expect(result.paths).toEqual([]);
  expect(reasonsOf(result, 'Bash(rm *)', 'gemini')).toContain('.gemini/settings.json does not parse');
  expect(reasonsOf(result, 'Read(.env)', 'gemini')).toMatch(/^\.geminiignore.*generated.*$/);
});

test('a default that was named as "ask" does not follow its source to "allow"', async () => {
  const { workspace, sync, json } = scene({ 'opencode.json': '{"permission": {"bash": "ask"}}' });
  await sync('claude', { only: ['bash'], mayWiden: true });
  expect(json(CLAUDE).permissions).toEqual({ ask: ['Bash'] });
  workspace.write({ 'opencode.json': '{"permission": {"bash": "allow"}}' });
  await sync();
  expect(workspace.exists(CLAUDE)).toBe(false);
});
