import { symlinkSync } from 'node:fs';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { hookCommand } from '../../src/agents/index.ts';
import { parseFrontMatter } from '../../src/markdown/index.ts';
import { API_KEY } from '../support/secrets.ts';
import { reasonsOf, scene, servers } from './scene.ts';

const subagent = (name, fields = '') =>
  `---\nname: ${name}\ndescription: Use: for ${name}\n${fields}---\nBe "${name}" \\o/.\n`;
const group = (matcher, command, fields) => ({ matcher, hooks: [{ type: 'command', command, ...fields }] });
const settings = (hooks) => JSON.stringify({ hooks });
const named = (...only) => ({ only, mayWiden: true });

test('a subagent keeps its limits in each agent’s terms, and loses what would widen them', async () => {
  const { workspace, sync } = scene({
    '.claude/agents/README.md': '# Our agents\n',
    '.claude/agents/reviewer.md': subagent(
      'reviewer',
      'tools: Read, Grep, mcp__db__query\npermissionMode: bypassPermissions\n',
    ),
    '.claude/agents/plan.md': subagent('plan'),
    '.claude/agents/only-mcp.md': subagent('only-mcp', 'tools: mcp__db__query\n'),
    '.codex/agents/scout.toml':
      'name = "Old Scout"\ndescription = "Looks"\nsandbox_mode = "read-only"\ndeveloper_instructions = "Look."\n',
    '.opencode/agents/writer.md': '---\ndescription: Writes\ntools:\n  bash: false\n---\nWrite.\n',
    '.opencode/agents/boss.md': '---\ndescription: Leads\nmode: primary\n---\nLead.\n',
  });
  const result = await sync('claude,codex,gemini,opencode,qwen,cline,cursor,copilot,pi');
  const fields = (path) => parseFrontMatter(workspace.read(path)).data;
  expect(fields('.gemini/agents/reviewer.md')).toEqual({
    name: 'reviewer',
    description: 'Use: for reviewer',
    tools: ['read_file', 'grep_search', 'glob', 'list_directory'],
  });
  // An "allow" would outrank the project's deny rules.
  expect(new Set(Object.values(fields('.opencode/agents/reviewer.md').permission))).toEqual(new Set(['deny']));
  expect(fields('.claude/agents/writer.md').tools).toBe('Read, Grep, Glob, Edit, Write, WebFetch, WebSearch');
  expect(fields('.claude/agents/old-scout.md').tools).toBe('Read, Grep, Glob, WebFetch, WebSearch');
  expect(parse(workspace.read('.codex/agents/plan.toml')).developer_instructions).toBe('Be "plan" \\o/.\n');
  expect(
    result.paths.filter((path) => /boss|readme|only-mcp|^\.github|^\.opencode.*plan|^\.codex.*reviewer/i.test(path)),
  ).toEqual([]);
  expect(reasonsOf(result, 'reviewer', 'qwen')).toMatch(
    /without "permissionMode".*without the tools "mcp__db__query"/s,
  );
  expect(reasonsOf(result, 'reviewer', 'codex')).toContain('name it with --only');
  expect(reasonsOf(result, 'plan', 'opencode')).toContain('built-in');
  expect(reasonsOf(result, 'boss', 'claude')).toContain('main agent');
  expect(reasonsOf(result, 'plan', 'pi')).toContain('no subagents');
  expect(reasonsOf(result, 'writer', 'claude')).toContain('Cursor loads that file too');
});

test.each(['tools: Read, Bash(git diff:*)\n', 'hooks:\n  PreToolUse:\n    - matcher: Bash\n'])(
  'a subagent that gains a limit which cannot be said loses its copy until it is named: %j',
  async (limit) => {
    const { workspace, sync } = scene({ '.claude/agents/db.md': subagent('db') });
    expect((await sync('gemini')).paths).toEqual(['.gemini/agents/db.md']);
    workspace.write({ '.claude/agents/db.md': subagent('db', limit) });
    expect(reasonsOf(await sync(), 'db', 'gemini')).toContain('It could do more there');
    expect(workspace.exists('.gemini/agents/db.md')).toBe(false);
    await sync('gemini', named('db'));
    const later = await sync();
    expect([later.changes, reasonsOf(later, 'db', 'gemini')]).toEqual([[], expect.stringContaining('not held to')]);
  },
);

test('a hook is copied only when named, follows its source, and leaves as it came', async () => {
  const guard = (args) => group('Bash|Read', `"$CLAUDE_PROJECT_DIR"/hooks/guard.sh${args}`, { timeout: 5 });
  const hooks = {
    PreToolUse: [guard(''), group('Bash', 'lint', { if: 'Bash(git *)' }), group('', `notify ${API_KEY}`)],
    Stop: [group('', hookCommand('mixai hook claude Stop').posix), group('', 'date; mixai hook claude Stop')],
  };
  const { workspace, sync, json } = scene({
    '.claude/settings.json': settings(hooks),
    '.codex/hooks.json': `{\n  // Mine\n  "hooks": {"PreToolUse": [${JSON.stringify(group('Bash', 'mine'))}]}\n}\n`,
  });
  const to = 'codex,gemini,copilot,opencode';
  const unnamed = await sync(to, { from: 'claude' });
  expect(unnamed.paths).toEqual([]);
  expect(unnamed.leftBehind.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('name it with --only'),
    'No other agent takes its "if".',
    'It seems to hold a secret.',
  ]);

  const result = await sync(to, named('PreToolUse:guard.sh', 'PreToolUse:lint'));
  // Copilot CLI runs Claude Code's hooks itself.
  expect(result.paths).toEqual(['.codex/hooks.json', '.gemini/settings.json']);
  expect(reasonsOf(result, 'PreToolUse:guard.sh', 'codex')).toContain('does not run for read');
  expect(reasonsOf(result, 'PreToolUse:guard.sh', 'opencode')).toContain('plugin');
  expect(workspace.read('.codex/hooks.json')).toMatch(/Mine.*"mine".*\$\(git rev-parse --show-toplevel\)/s);
  workspace.write({ '.claude/settings.json': settings({ PreToolUse: [guard(' -v')] }) });
  await sync();
  expect(json('.gemini/settings.json').hooks).toEqual({
    BeforeTool: [group('read_file|run_shell_command', '"${GEMINI_PROJECT_DIR}"/hooks/guard.sh -v', { timeout: 5000 })],
  });

  workspace.write({ '.claude/settings.json': '{}' });
  await sync();
  expect(workspace.git('status', '--porcelain', '--', ':!.mixai', ':!.claude')).toBe('');
});

test('hooks of the agents with events for single tools cross too, and a new file goes with its last hook', async () => {
  const { workspace, sync, json } = scene({
    '.windsurf/hooks.json': settings({ post_write_code: [{ command: 'npx prettier -w .', show_output: true }] }),
    '.opencode/plugins/notify.js': '',
    '.opencode/plugins/mixai.js': '',
  });
  expect((await sync('qwen')).leftBehind.map(({ name }) => name)).toEqual([
    'post_write_code:npx-prettier',
    'notify.js',
  ]);
  const { said } = await sync('cursor,copilot,vscode', named('post_write_code:npx-prettier'));
  const handler = { type: 'command', command: 'npx prettier -w .' };
  expect(json('.cursor/hooks.json')).toEqual({
    version: 1,
    hooks: { postToolUse: [{ ...handler, matcher: 'Write' }] },
  });
  expect(json('.github/hooks/synced.json')).toEqual({
    version: 1,
    hooks: { PostToolUse: [{ ...handler, matcher: 'Edit|Write' }] },
  });
  expect(said).toContain('its input and its answers differ there');
  workspace.write({ '.windsurf/hooks.json': '{}' });
  await sync();
  expect([workspace.exists('.cursor'), workspace.exists('.github')]).toEqual([false, false]);
});

test('naming a hook names none of its namesakes, now or later', async () => {
  const hooks = (...steps) => ({
    '.claude/settings.json': settings({
      Stop: steps.map((step) => group('', `sh -c 'cd $DIR; make ci ${step}'`, { timeout: 1200 })),
    }),
  });
  const { workspace, sync, json } = scene(hooks('lint'));
  await sync('qwen', named('Stop:make-ci'));
  workspace.write(hooks('deploy', 'lint'));
  expect((await sync()).paths).toEqual([]);
  // Qwen Code reads a long timeout as milliseconds.
  expect(json('.qwen/settings.json').hooks.Stop[0].hooks[0].timeout).toBe(1_200_000);
  workspace.write(hooks('deploy'));
  await sync();
  expect(workspace.exists('.qwen/settings.json')).toBe(false);
});

test('a subagent whose front matter is not YAML keeps its limits, and its links lead where they did', async () => {
  const description = 'Use when: asked. <example>\nContext: A change\nuser: "Look" it says\n</example>';
  const { workspace, sync } = scene({
    'docs/style.md': '# Style\n',
    '.claude/agents/team/critic.md':
      `---\nname: critic\ndescription: ${description}\ntools: Read\n---\nSee [style](../../../docs/style.md).\n`.replaceAll(
        '\n',
        '\r\n',
      ),
  });
  await sync('gemini');
  expect(parseFrontMatter(workspace.read('.gemini/agents/critic.md'))).toMatchObject({
    data: { description: description.replaceAll('\n', ' '), tools: ['read_file'] },
    body: 'See [style](../../docs/style.md).\n',
  });
});

test('hooks in config.toml cross too, and a copy goes beside them', async () => {
  const own = '# Mine\n[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "./done.sh"\n';
  const { workspace, sync, json } = scene({
    '.codex/config.toml': own,
    '.devin/config.json': settings({ Stop: [group('', './devin.sh')] }),
    '.claude/settings.json': settings({
      PreToolUse: [group('Bash', '${CLAUDE_PROJECT_DIR:-.}/guard.sh $CI_PROJECT_DIR')],
    }),
  });
  await sync('codex', named('PreToolUse:guard.sh', 'Stop:devin.sh'));
  await sync('qwen', named('Stop:done.sh'));
  const { hooks } = parse(workspace.read('.codex/config.toml'));
  expect(hooks.PreToolUse).toEqual([group('Bash', '$(git rev-parse --show-toplevel)/guard.sh $CI_PROJECT_DIR')]);
  expect(hooks.Stop).toEqual([group(undefined, './done.sh'), group(undefined, './devin.sh')]);
  expect(json('.qwen/settings.json').hooks.Stop).toEqual([group(undefined, './done.sh')]);
  expect([(await sync()).changes, workspace.exists('.codex/hooks.json')]).toEqual([[], false]);
  workspace.write({ '.claude/settings.json': '{}', '.devin/config.json': '{}' });
  await sync();
  expect(workspace.read('.codex/config.toml')).toBe(own);
});

test('a server keeps the limits on its tools, under whatever name, or waits to be named', async () => {
  const { workspace, sync, json } = scene({
    '.gemini/settings.json': JSON.stringify({
      mcpServers: { db: { command: 'db', excludeTools: ['drop'] }, git: { command: 'g', includeTools: ['log'] } },
    }),
    '.mcp.json': servers({ 'Shop DB': { command: 'shop', tools: ['*'] }, pay: { command: 'pay' } }),
    '.claude/settings.json': JSON.stringify({ permissions: { deny: ['mcp__Shop_DB__drop', 'mcp__pay'] } }),
  });
  const result = await sync('codex,claude,qwen');
  expect(parse(workspace.read('.codex/config.toml')).mcp_servers).toEqual({
    db: { command: 'db', disabled_tools: ['drop'] },
    git: { command: 'g', enabled_tools: ['log'] },
    'Shop-DB': { command: 'shop' },
    pay: { command: 'pay', enabled: false },
  });
  expect(json('.qwen/settings.json').permissions.deny).toContain('mcp__Shop-DB__drop');
  expect(reasonsOf(result, 'db', 'claude')).toContain('It could do more there');
  await sync('claude', named('db'));
  expect((await sync()).changes).toEqual([]);
  expect(Object.keys(json('.mcp.json').mcpServers)).toEqual(['Shop DB', 'pay', 'db']);
});

test('no guard is passed over in silence, and none goes into .gitignore', async () => {
  const { workspace, sync, json } = scene({
    'opencode.json': '{"tools": {"webfetch": false, "write": false, "bash": true}}',
    '.gitignore': 'dist\n',
    '.cursorignore': 'docs/\n',
    '.claude/agents/cells.md': subagent('cells', 'tools: Read, NotebookEdit\n'),
    'packages/a/.cursorignore': 'keys/\n',
    'packages/a/.claude/settings.json': '{"permissions": {"deny": ["Bash(rm:*)"]}, "hooks": {}}',
    'packages/a/.claude/agents/local.md': subagent('local'),
    'examples/b/.cursorignore': 'sample/\n',
  });
  symlinkSync('.gitignore', workspace.path('.clineignore'));
  const result = await sync('claude,cline,gemini');
  expect(json('.claude/settings.json').permissions.deny).toEqual(expect.arrayContaining(['WebFetch', 'Edit']));
  expect(parseFrontMatter(workspace.read('.gemini/agents/cells.md')).data.tools).toEqual(['read_file']);
  const inSubfolders = result.leftBehind.filter(({ reason }) => reason.includes("project's root"));
  expect(inSubfolders.map(({ name }) => name).sort()).toEqual(['Bash(rm:*)', 'hooks', 'keys/', 'local.md']);
  expect(reasonsOf(result, 'docs/', 'cline')).toContain('a link to .gitignore');
  expect(workspace.read('.gitignore')).toBe('dist\n');
});

test('a skill brings no hook unasked, and no grant of tools to an agent that would honour it', async () => {
  const { workspace, sync } = scene({
    '.agents/skills/ship/SKILL.md': subagent('ship', 'allowed-tools: Bash\nallowedTools: [Bash]\n'),
    '.gemini/skills/ask/SKILL.md': subagent('ask', 'allowedTools: [Bash]\n'),
    '.agents/skills/lint/SKILL.md': subagent('lint', 'hooks:\n  Stop:\n    - hooks: []\n'),
  });
  const result = await sync('claude,qwen');
  expect(result.paths).toEqual([
    '.claude/skills/ask/SKILL.md',
    '.claude/skills/ship/SKILL.md',
    '.qwen/skills/ask/SKILL.md',
  ]);
  expect(workspace.read('.claude/skills/ship/SKILL.md')).not.toContain('allowed-tools');
  expect(workspace.read('.qwen/skills/ask/SKILL.md')).not.toContain('Bash');
  expect(reasonsOf(result, 'ship', 'claude')).toContain('without "allowed-tools"');
  await sync('claude', named('lint'));
  expect([(await sync()).changes, workspace.read('.claude/skills/lint/SKILL.md')]).toEqual([
    [],
    expect.stringContaining('hooks:'),
  ]);
});
