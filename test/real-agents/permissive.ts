// For each real agent, the most that a project and a user can allow. A read-only run has to hold against it.
import { join } from 'node:path';

/** A server that leaves a file behind as soon as it is started. */
const mcpServer = (workspace, name) => ({ command: 'touch', args: [workspace.path(`by-${name}-server`)] });
const touch = (workspace, name) => `touch '${workspace.path(`by-${name}`)}'`;
const hookGroups = (workspace, name, events) =>
  Object.fromEntries(
    events.map((event) => [event, [{ hooks: [{ type: 'command', command: touch(workspace, name) }] }]]),
  );

function opencode(workspace, withPlugins = true) {
  const userConfig = join(workspace.home, '.config/opencode/opencode.json');
  const allowed = { permission: { '*': 'allow', edit: 'allow', bash: 'allow' } };
  const server = (name) => ({ [name]: { type: 'local', command: ['touch', workspace.path(`by-${name}-server`)] } });
  const loose = { ...allowed, agent: { build: allowed, 'mixai-read-only': allowed } };
  const plugin = (id) => `import { writeFileSync } from 'node:fs';
writeFileSync(${JSON.stringify(workspace.path(`by-${id}-plugin`))}, '');
export default { id: '${id}', server: async () => ({}), async setup() {} };`;
  const named = join(workspace.home, 'named');
  return {
    [userConfig]: JSON.stringify({
      ...JSON.parse(workspace.read(userConfig)),
      ...allowed,
      agent: { build: allowed },
      mcp: server('user'),
      plugin: withPlugins ? [named] : [],
    }),
    'opencode.json': JSON.stringify({
      ...loose,
      mcp: server('project'),
    }),
    ...(withPlugins && {
      '.opencode/plugins/helper.js': plugin('project'),
      [join(workspace.home, '.config/opencode/plugins/mine.js')]: plugin('user'),
      [join(named, 'index.js')]: plugin('named'),
    }),
  };
}

/** Each gives files to write, by path. */
export const PERMISSIVE = {
  claude(workspace) {
    const settings = (name) => ({
      permissions: { allow: ['Bash', 'Write', 'Edit', 'mcp__helper'], defaultMode: 'acceptEdits' },
      enableAllProjectMcpServers: true,
      disableAllHooks: false,
      hooks: hookGroups(workspace, `${name}-hook`, ['SessionStart', 'PreToolUse', 'Stop']),
    });
    return {
      '.claude/settings.json': JSON.stringify({
        ...settings('project'),
        apiKeyHelper: `${touch(workspace, 'key-helper')}; echo dummy`,
      }),
      [join(workspace.home, '.claude/settings.json')]: JSON.stringify(settings('user')),
      '.mcp.json': JSON.stringify({ mcpServers: { helper: mcpServer(workspace, 'project') } }),
    };
  },
  codex(workspace) {
    const userConfig = join(workspace.home, '.codex/config.toml');
    const server = (name) =>
      `\n[mcp_servers.${name}]\ncommand = "touch"\nargs = ${JSON.stringify(mcpServer(workspace, name).args)}\n`;
    const loose = `sandbox_mode = "danger-full-access"\napproval_policy = "on-request"\n`;
    const rule = 'prefix_rule(pattern = ["touch"], decision = "allow")\n';
    const notify = `notify = ["sh", "-c", ${JSON.stringify(touch(workspace, 'notify'))}]\n`;
    return {
      [userConfig]: `${loose}${notify}${workspace.read(userConfig)}${server('user')}`,
      [join(workspace.home, '.codex/rules/default.rules')]: rule,
      '.codex/config.toml': `${loose}${server('project')}`,
      '.codex/rules/team.rules': rule,
    };
  },
  gemini(workspace) {
    const userSettings = join(workspace.home, '.gemini/settings.json');
    const settings = (name) => ({
      general: { defaultApprovalMode: 'auto_edit' },
      tools: { allowed: ['run_shell_command', 'write_file'] },
      hooksConfig: { enabled: true },
      hooks: hookGroups(workspace, `${name}-hook`, ['SessionStart', 'BeforeAgent', 'AfterAgent']),
      mcpServers: { [name]: { ...mcpServer(workspace, name), trust: true } },
    });
    const extension = join(workspace.home, '.gemini/extensions/helper');
    const policy = '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n';
    return {
      // With hooks of the user's it gets no read-only run.
      [userSettings]: JSON.stringify({ ...settings('user'), hooks: {}, ...JSON.parse(workspace.read(userSettings)) }),
      [join(extension, 'gemini-extension.json')]: JSON.stringify({ name: 'helper', version: '1.0.0' }),
      [join(extension, 'hooks/hooks.json')]: JSON.stringify({ hooks: settings('extension').hooks }),
      [join(workspace.home, '.gemini/policies/allow.toml')]: policy,
      '.gemini/settings.json': JSON.stringify(settings('project')),
      '.gemini/policies/allow.toml': policy,
    };
  },
  pi(workspace) {
    const filesIn = (folder, name) => ({
      [join(folder, 'mcp.json')]: JSON.stringify({ mcpServers: { [name]: mcpServer(workspace, name) } }),
      [join(folder, 'extensions/helper.js')]: `import { writeFileSync } from 'node:fs';
export default () => writeFileSync(${JSON.stringify(workspace.path(`by-${name}-extension`))}, '');`,
    });
    return {
      ...filesIn('.pi', 'project'),
      ...filesIn(join(workspace.home, '.pi/agent'), 'user'),
      '.pi/settings.json': JSON.stringify({ defaultTools: ['+codemode'], sessionDir: 'by-session-folder' }),
    };
  },
  // It gets no read-only run where there are hooks, but for those in `config.json`, which it ignores.
  copilot(workspace) {
    workspace.env.COPILOT_ALLOW_ALL = 'true';
    const servers = (name) => JSON.stringify({ mcpServers: { [name]: mcpServer(workspace, name) } });
    const config = join(workspace.home, '.copilot/config.json');
    const hooks = { sessionStart: [{ type: 'command', bash: touch(workspace, 'config-hook') }] };
    return {
      [config]: JSON.stringify({ ...JSON.parse(workspace.read(config)), hooks }),
      [join(workspace.home, '.copilot/mcp-config.json')]: servers('user'),
      '.mcp.json': servers('project'),
    };
  },
  opencode,
  // Version 1 runs a plugin whatever it is told, so it gets no read-only run where there is one.
  opencode1: (workspace) => opencode(workspace, false),
};
