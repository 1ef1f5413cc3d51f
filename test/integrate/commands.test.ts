import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasForeignHooks } from '../../src/agents/foreign-hooks.ts';
import { AGENTS, agentsReceiving, requireAgent } from '../../src/agents/index.ts';
import { projectPlugin } from '../../src/agents/opencode/config.ts';
import { applySetup, planSetup } from '../../src/scaffold/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { CHECKOUT, CLI } from '../support/workspace.mjs';
import { integrate, readJson, snapshot, withMixai } from './support.ts';

const ENTRY = { command: 'mixai', args: ['mcp'] };
const only = (...ids) => ({ agents: ids.map(requireAgent) });
const pathsOf = ({ changes }) => changes.map(({ path }) => path).sort();

/** Every command for a POSIX shell in the project's hook files. */
function hookCommands(workspace) {
  const commands = [];
  for (const file of Object.keys(snapshot(workspace)).filter((path) => path.endsWith('.json'))) {
    JSON.parse(workspace.read(file), (key, value) => {
      if (['command', 'bash'].includes(key) && String(value).includes('mixai hook')) commands.push(value);
      return value;
    });
  }
  return commands;
}

test('for all agents it writes the same bytes as every other version, and nothing in the home folder', () => {
  const workspace = withMixai();
  const result = workspace.json(['integrate', '--yes', '--agent', 'all']);
  const files = snapshot(workspace);
  expect(pathsOf(result)).toEqual(Object.keys(files).sort());
  const settled = Object.entries(files).filter(([path]) => /\.(?:json|toml)$/.test(path));
  // Changing this file costs every user of Codex their approvals.
  const released = readFileSync(join(CHECKOUT, 'test/fixtures/integrate/registered.txt'), 'utf8');
  expect(settled.map(([path, text]) => `# ${path}\n${text}`).join('\n')).toBe(released);
  expect(JSON.stringify(files)).not.toMatch(/npx|\/tmp\/|"trust"|approval_mode/);
  expect(result.approvals.find(({ agent }) => agent === 'codex').text).toContain('approve the hooks');
  expect(result.warnings.join('\n').match(/(?<=--agent )\S+(?= --global)/g)).toEqual([
    'antigravity',
    'cline',
    'windsurf',
    'claude-desktop',
  ]);
});

test('without mixai every hook is silent, and with it each gets the payload', async () => {
  const workspace = sandbox();
  await integrate(workspace);
  const commands = hookCommands(workspace);
  const wanted = await Promise.all(
    AGENTS.map(async ({ registration, hooks }) =>
      (await registration()).plugin ? [] : ((await hooks?.())?.events ?? []),
    ),
  );
  expect(commands).toHaveLength(wanted.flat().length);
  const samples = commands.filter((command) => /hook \w+ (?:stop|AfterAgent|agentStop)\b/i.test(command));
  for (const command of commands)
    expect(workspace.run('/bin/sh', ['-c', command]), command).toEqual({ status: 0, stdout: '', stderr: '' });

  workspace.addProgram('mixai', 'process.stdin.pipe(process.stdout)');
  for (const command of samples) expect(workspace.run('/bin/sh', ['-c', command], { input: '{}' }).stdout).toBe('{}');
  const asCursorRunsIt = `${readJson(workspace, '.cursor/hooks.json').hooks.stop[0].command} <<'END'\n{}\nEND`;
  expect(workspace.run('/bin/sh', ['-c', asCursorRunsIt]).stdout).toBe('{}\n');
});

test('hooks that PowerShell would give to mixai.ps1 are brought up to date in place, and none is foreign', async () => {
  const workspace = sandbox();
  await integrate(workspace);
  const current = snapshot(workspace);
  const hasBareCall = (text) => /try \{ mixai hook|exit 0'; mixai hook/.test(text);
  const asReleased = (text) =>
    text
      .replace(/try \{ mixai\.cmd (hook [^}]+) \} catch \{ [^}]+ \}/g, 'mixai $1')
      .replace(/; (mixai hook [^;]+); exit 0'; [^"]+/g, "'; $1; exit 0");
  const files = Object.keys(current).filter((path) => hasBareCall(asReleased(current[path])));
  expect(files).toHaveLength(5);
  expect(Object.values(current).some(hasBareCall)).toBe(false);
  const isForeign = () => hasForeignHooks(readJson(workspace, '.github/hooks/mixai-vscode.json'));
  expect(isForeign()).toBe(false);

  for (const path of files) workspace.write({ [path]: asReleased(current[path]) });
  expect(isForeign()).toBe(false);
  await integrate(workspace);
  expect(snapshot(workspace)).toEqual(current);
});

test('the plain call that Windows needs stays when a teammate integrates elsewhere', async () => {
  const workspace = sandbox();
  await integrate(workspace, only('cursor'));
  await integrate(workspace, only('cursor'), { platform: 'win32' });
  expect(readJson(workspace, '.cursor/hooks.json').hooks.stop).toEqual([
    { command: 'mixai hook cursor stop', timeout: 15 },
  ]);
  expect((await integrate(workspace, only('cursor'))).edits).toEqual([]);
});

test('it asks first, shows a diff, finds the agents in use, and can be checked and undone', () => {
  const workspace = withMixai({ 'CLAUDE.md': 'Be brief.\n', '.gemini/settings.json': '{}\n' });
  expect(workspace.mixai(['integrate'])).toMatchObject({ status: 2, stderr: expect.stringContaining('Add --yes') });
  expect(workspace.mixai(['integrate', '--dry-run']).stdout).toContain('+++ b/.claude/settings.json');
  expect(workspace.mixai(['integrate', '--check']).status).toBe(1);
  expect(workspace.exists('.mixai')).toBe(false);

  expect(workspace.json(['integrate', '--yes']).agents).toEqual(['claude', 'gemini']);
  // The AGENTS.md that it has just written is no sign of Codex.
  expect(workspace.json(['integrate']).changes).toEqual([]);
  workspace.addProgram('codex', '');
  expect(workspace.mixai(['integrate', '--check']).status).toBe(0);
  const hooks = workspace.read('.claude/settings.json');
  workspace.write({ '.claude/settings.json': null });
  const check = workspace.mixai(['integrate', '--check']);
  expect(check).toMatchObject({ status: 1, stdout: expect.stringContaining('create  .claude/settings.json') });
  workspace.write({ '.claude/settings.json': hooks });

  workspace.json(['integrate', '--undo', '--yes']);
  expect(workspace.git('status', '--porcelain')).toBe('');
});

test('a file that cannot be edited is named and left alone, and the rest is done', async () => {
  const broken = {
    '.claude/settings.json': '{"hooks": {',
    '.gemini/settings.json': '{"hooks": {"AfterAgent": "lint"}}',
    '.codex/config.toml': '[mcp_servers',
    '.opencode/plugins/mixai.js': 'export default {};',
  };
  const workspace = withMixai(broken);
  mkdirSync(join(workspace.home, 'elsewhere'));
  symlinkSync(join(workspace.home, 'elsewhere'), workspace.path('.cursor'));
  const run = workspace.mixai(['integrate', '--yes', '--agent', 'claude,codex,gemini,opencode,cursor']);
  expect(run.status).toBe(1);
  for (const file of [...Object.keys(broken), '.cursor/hooks.json']) expect(run.stderr).toContain(file);
  expect(snapshot(workspace)).toMatchObject(broken);
  expect(workspace.list(workspace.home)).toEqual([]);
  expect(readJson(workspace, '.mcp.json')).toEqual({ mcpServers: { mixai: ENTRY } });
});

test('--global gives apps absolute paths, and only it touches the home folder', () => {
  const workspace = withMixai();
  const args = ['integrate', '--yes', '--agent', 'antigravity,windsurf,claude-desktop'];
  const { changes, warnings } = workspace.json([...args, '--global']);
  expect(changes.filter(({ path }) => path.startsWith('~/'))).toHaveLength(5);
  expect(warnings).toEqual([]);
  const { mcpServers } = readJson(workspace, '../home/.codeium/windsurf/mcp_config.json');
  expect(mcpServers.mixai).toEqual({ command: process.execPath, args: [CLI, 'mcp'] });
  workspace.json([...args, '--remove']);
  expect(Object.keys(snapshot(workspace))).toHaveLength(5);
  workspace.json([...args, '--remove', '--global']);
  expect(snapshot(workspace)).toEqual({});
  expect(workspace.mixai(args, { cwd: workspace.home })).toMatchObject({ status: 2, stdout: '' });
});

test("it replaces the original Mixai CLI's server, hooks and instructions", async () => {
  const command = (text) => ({ type: 'command', command: text });
  const old = { command: 'mixai', args: ['mcp', '--cwd', '/home/dev/shop', '--provider', 'claude'] };
  const block = (name) => `<!-- mixai:${name}:start -->\nOld text\n<!-- mixai:${name}:end -->\n`;
  const workspace = sandbox({
    files: {
      '.claude/settings.json': JSON.stringify({
        hooks: {
          Stop: [{ hooks: [command('mixai hook stop --provider claude'), command('say done')] }],
          PreCompact: [{ hooks: [{ ...command('mixai hook pre-compact --provider claude'), statusMessage: 'mixai' }] }],
        },
      }),
      '.mcp.json': JSON.stringify({ mcpServers: { 'mixai-memory': old } }),
      '.codex/config.toml':
        'model = "x"\n\n# mixai:integrate:start\n[mcp_servers.mixai-memory]\ncommand = "mixai"\n# mixai:integrate:end\n',
      '.cursor/hooks.json': '{"version":1,"hooks":{"stop":[{"command":"mixai hook stop --provider cursor"}]}}',
      '.cursor/rules/mixai-memory.mdc': 'Local memory managed by `mixai`.\n',
      'CLAUDE.local.md': `${block('integrate')}\n${block('handoff')}`,
      'AGENTS.md': `Use tabs.\n\n${block('integrate')}`,
    },
  });
  await integrate(workspace, only('claude', 'codex', 'cursor'));
  expect(JSON.stringify(snapshot(workspace))).not.toMatch(/mixai-memory|--provider|:start|Old text|CLAUDE\.local/);
  expect(readJson(workspace, '.claude/settings.json').hooks.Stop).toMatchObject([
    { hooks: [{ command: expect.stringContaining('mixai hook claude Stop') }, command('say done')] },
  ]);
  expect(workspace.read('.codex/config.toml')).toBe(
    'model = "x"\n\n[mcp_servers.mixai]\ncommand = "mixai"\nargs = ["mcp"]\n',
  );
  expect(workspace.read('AGENTS.md')).toContain('Use tabs.');
});

test("a server or hook that the user wrote is theirs, and a shared entry stays for the agent that's left", async () => {
  const own = {
    '.cursor/mcp.json': '{"mcpServers":{"mixai":{"command":"mixai","args":["mcp","--tools","all"]}}}',
    '.cursor/hooks.json': '{"version":1,"hooks":{"stop":[{"command":"mixai hook cursor stop | tee log"}]}}',
  };
  const workspace = sandbox({ files: own });
  await integrate(workspace, only('claude', 'cursor', 'copilot', 'vscode'));
  expect(workspace.exists('.vscode/mcp.json')).toBe(false);
  const { warnings } = await integrate(workspace, { ...only('claude', 'cursor'), remove: true });
  expect(warnings).toEqual([expect.stringContaining('.cursor/mcp.json has a command of your own')]);
  expect(readJson(workspace, '.mcp.json').mcpServers.mixai).toEqual(ENTRY);
  await integrate(workspace, { remove: true });
  expect(snapshot(workspace)).toEqual(own);
});

test('a clone, which lacks the notes of the first run, can remove it all', async () => {
  const workspace = sandbox();
  await integrate(workspace);
  workspace.write({ '.git/mixai': null });
  await integrate(workspace, { remove: true });
  expect(snapshot(workspace)).toEqual({});
});

test('hooks install, status and uninstall touch the hooks alone', () => {
  const workspace = withMixai({ '.cursor/hooks.json': '[' });
  const statuses = () =>
    Object.fromEntries(workspace.json(['hooks', 'status']).agents.map(({ id, status }) => [id, status]));
  expect(pathsOf(workspace.json(['hooks', 'install', '--agent', 'claude,codex']))).toEqual([
    '.claude/settings.json',
    '.codex/hooks.json',
  ]);
  workspace.write({ '.codex/hooks.json': workspace.read('.codex/hooks.json').replace('"Stop"', '"Gone"') });
  expect(statuses()).toMatchObject({
    claude: 'installed',
    codex: 'outdated',
    cursor: 'blocked',
    gemini: 'missing',
    'claude-desktop': 'unsupported',
  });
  workspace.json(['hooks', 'uninstall']);
  expect(workspace.git('status', '--porcelain')).toBe('');
});

test('setup offers it, and doctor checks it', () => {
  const workspace = withMixai({ 'README.md': '# Shop\n' });
  const line = () => workspace.json(['doctor']).concerns.find(({ id }) => id === 'integration');
  const setup = ['setup', '--yes', '--agent', 'claude'];
  expect(workspace.mixai(setup).stdout).toMatch(/mixai integrate +Add hooks/);
  expect(line()).toMatchObject({ status: 'info', fix: 'mixai integrate' });
  expect(workspace.mixai([...setup, '--integrate']).stdout).toContain('Left for you to approve');
  expect(line()).toMatchObject({ status: 'ok', message: 'hooks and MCP server for claude' });
  workspace.write({ '.mcp.json': null });
  expect(line()).toMatchObject({ status: 'warn', fix: 'mixai integrate --agent claude' });
});

test('a plugin with the first line of the first release is renewed', async () => {
  const [workspace, path] = [sandbox(), '.opencode/plugins/mixai.js'];
  await integrate(workspace, only('opencode'));
  const current = workspace.read(path);
  workspace.write({ [path]: current.replace(/which .*/, 'which replaces any edit.').replace(/.*\n$/, '') });
  expect(projectPlugin(workspace.root)).toBeUndefined();
  await integrate(workspace, only('opencode'));
  expect(workspace.read(path)).toBe(current);
});

test("only mixai's own text passes for its plugin in a read-only run of OpenCode", async () => {
  const workspace = sandbox();
  await integrate(workspace, only('opencode'));
  expect(projectPlugin(workspace.root)).toBeUndefined();
  workspace.write({ '.opencode/plugins/mixai.js': `${workspace.read('.opencode/plugins/mixai.js')}more();` });
  expect(projectPlugin(workspace.root)).toBe(workspace.path('.opencode/plugins'));
});

test('a configuration that is too deep to read may name a plugin of OpenCode', () => {
  const config = `{"plugin": ["./lint.js"], "notes": ${'['.repeat(101)}${']'.repeat(101)}}`;
  const workspace = sandbox({ git: false, files: { 'opencode.json': config } });
  expect(projectPlugin(workspace.root)).toBe(workspace.path('opencode.json'));
});

test.each([
  [{}],
  [{ 'AGENTS.md': 'Use tabs.\n' }],
  [{ 'CLAUDE.md': 'Be brief.\n' }],
  [{ 'AGENTS.md': 'Use tabs.\n', 'CLAUDE.md': 'Be brief.\n' }],
])('with %j, setup and integrate can come in either order, and removal leaves the anchor', async (files) => {
  const options = only('claude', 'codex', 'gemini');
  for (const isSetupFirst of [true, false]) {
    const workspace = sandbox({ git: false, files });
    const project = projectOf(workspace);
    const setUp = async () => applySetup(project, await planSetup(project, options));
    if (isSetupFirst) await setUp();
    await integrate(workspace, options);
    await setUp();
    expect((await integrate(workspace, options)).edits).toEqual([]);
    expect((await planSetup(project, options)).edits).toEqual([]);
    await integrate(workspace, { remove: true });
    expect(agentsReceiving(project, 'memory')).toEqual([]);
    const ids = agentsReceiving(project, 'anchor').map(({ id }) => id);
    expect(ids, `setup first: ${isSetupFirst}`).toEqual(expect.arrayContaining(['claude', 'codex', 'gemini']));
  }
});

test("--check fails when a merge has broken all of one agent's files", () => {
  const workspace = withMixai();
  workspace.json(['integrate', '--yes', '--agent', 'claude,codex']);
  for (const file of ['.claude/settings.json', '.mcp.json'])
    workspace.write({ [file]: `<<<<<<< ours\n${workspace.read(file)}` });
  const check = workspace.mixai(['integrate', '--check']);
  expect(check).toMatchObject({ status: 1, stderr: expect.stringContaining('.claude/settings.json does not parse') });
});

test('it names the files that git will not take to other clones', async () => {
  const workspace = withMixai({ '.gitignore': '.claude/\n' });
  expect((await integrate(workspace, only('claude', 'codex'))).warnings).toEqual([
    expect.stringMatching(/^git ignores \.claude\/settings\.json, so other clones/),
  ]);
  expect((await integrate(workspace, only('claude', 'codex'))).warnings).toEqual([]);
});
