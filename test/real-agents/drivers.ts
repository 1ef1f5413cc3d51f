// How to set up and script each real agent, so that one test can run them all.
import { join } from 'node:path';
import { releaseFolder } from './releases.mjs';

const codeMode = (source) => ({ name: 'exec', input: `text(await tools.${source});` });

function configureOpenCode(workspace, url, id = 'opencode', settings = {}) {
  for (const feature of ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS', 'FFF'])
    workspace.env[`${id.toUpperCase()}_DISABLE_${feature}`] = '1';
  workspace.env.npm_config_offline = 'true';
  const mock = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${url}/v1`, apiKey: 'dummy-key' },
    models: { demo: { limit: { context: 128_000, output: 8000 } } },
  };
  const config = { autoupdate: false, model: 'mock/demo', enabled_providers: ['mock'], provider: { mock } };
  workspace.write({ [join(workspace.home, `.config/${id}/${id}.json`)]: JSON.stringify({ ...config, ...settings }) });
}

export const DRIVERS = {
  claude: {
    api: 'anthropic',
    configure(workspace, url) {
      // An OAuth token, not a key, makes it treat a 429 as a subscription's limit.
      Object.assign(workspace.env, {
        ANTHROPIC_BASE_URL: url,
        CLAUDE_CODE_OAUTH_TOKEN: 'dummy-token',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
        DISABLE_AUTOUPDATER: '1',
      });
      const state = { hasCompletedOnboarding: true, projects: { [workspace.root]: { hasTrustDialogAccepted: true } } };
      workspace.write({ [join(workspace.home, '.claude.json')]: JSON.stringify(state) });
    },
    /** Flags for a run with no terminal that may edit and run commands. */
    headless: ['-p', '--permission-mode', 'acceptEdits', '--allowedTools=Bash'],
    promptOnStdin: [],
    /** Arguments that go on in a conversation, with the prompt on stdin. */
    resume: (id) => ['-p', '--resume', id],
    write: (workspace, file, content) => ({ name: 'Write', input: { file_path: workspace.path(file), content } }),
    shell: (command) => ({ name: 'Bash', input: { command } }),
    todo: (text) => ({ name: 'TaskCreate', input: { subject: text, description: text } }),
  },
  codex: {
    api: 'responses',
    configure(workspace, url) {
      workspace.env.MOCK_API_KEY = 'dummy-key';
      const config = `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
# It would start a turn without a server that is slow to start, as on a busy machine.
mcp_optional_startup_grace_ms = 30000
features = { apps = false, plugins = false, daemon_updates = false }
tools.update_plan.enabled = true

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"

[projects.${JSON.stringify(workspace.root)}]
trust_level = "trusted"
`;
      workspace.write({ [join(workspace.home, '.codex/config.toml')]: config });
    },
    headless: ['exec', '-s', 'workspace-write'],
    /** Flags that stand in for the user's approval of a project's hooks. */
    trustingHooks: ['--dangerously-bypass-hook-trust'],
    /** Flags for a run in a terminal. */
    terminal: ['--no-daemon'],
    promptOnStdin: ['-'],
    resume: (id) => ['exec', 'resume', id, '-'],
    write(_workspace, file, content) {
      const patch = `*** Begin Patch\n*** Add File: ${file}\n${content.trimEnd().replace(/^/gm, '+')}\n*** End Patch`;
      return codeMode(`apply_patch(${JSON.stringify(patch)})`);
    },
    shell: (cmd) => codeMode(`exec_command(${JSON.stringify({ cmd, login: false, yield_time_ms: 30_000 })})`),
    todo: (step) => codeMode(`update_plan({ plan: [{ step: ${JSON.stringify(step)}, status: "pending" }] })`),
  },
  gemini: {
    api: 'gemini',
    configure(workspace, url) {
      // Without a model, a routing call comes before each turn.
      Object.assign(workspace.env, {
        GEMINI_API_KEY: 'dummy-key',
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_MODEL: 'gemini-2.5-pro',
      });
      const settings = {
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      };
      workspace.write({
        [join(workspace.home, '.gemini/settings.json')]: JSON.stringify(settings),
        [join(workspace.home, '.gemini/trustedFolders.json')]: JSON.stringify({ [workspace.root]: 'TRUST_FOLDER' }),
      });
    },
    headless: ['--approval-mode', 'yolo'],
    /** It takes no opening prompt with a conversation that it imports. */
    waitsAfterImport: { ready: 'Type your message', promptFlag: '-p' },
    promptOnStdin: [],
    resume: (id) => ['--resume', id],
    write: (_workspace, file, content) => ({ name: 'write_file', input: { file_path: file, content } }),
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    todo: (description) => ({ name: 'write_todos', input: { todos: [{ description, status: 'pending' }] } }),
  },
  copilot: {
    api: 'chat',
    configure(workspace, url) {
      Object.assign(workspace.env, {
        COPILOT_OFFLINE: 'true',
        COPILOT_AUTO_UPDATE: 'false',
        COPILOT_MODEL: 'demo',
        // It would unpack itself into each new home, which takes seconds.
        COPILOT_PKG_CACHE_HOME: join(releaseFolder('copilot'), 'unpacked'),
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: 'dummy-key',
      });
      const config = { trustedFolders: [workspace.root] };
      workspace.write({ [join(workspace.home, '.copilot/config.json')]: JSON.stringify(config) });
    },
    headless: ['--allow-all-tools'],
    promptOnStdin: [],
    resume: (id) => [`--resume=${id}`],
    write: (workspace, file, content) => ({
      name: 'create',
      input: { path: workspace.path(file), file_text: content },
    }),
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    todo: (text) => ({
      name: 'sql',
      input: { description: 'Plan', query: `INSERT INTO todos (id, title) VALUES (hex(randomblob(4)), '${text}')` },
    }),
  },
  qwen: {
    api: 'chat',
    configure(workspace, url) {
      Object.assign(workspace.env, { OPENAI_API_KEY: 'dummy-key', OPENAI_BASE_URL: `${url}/v1`, OPENAI_MODEL: 'demo' });
      const settings = {
        security: { auth: { selectedType: 'openai' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
        // Each would call the model again after a turn.
        memory: { enableManagedAutoMemory: false },
        ui: { enableFollowupSuggestions: false },
      };
      workspace.write({ [join(workspace.home, '.qwen/settings.json')]: JSON.stringify(settings) });
    },
    /** It has no read-only run, and takes a handoff only in a terminal, so the tests of every agent leave it out. */
    isTestedApart: true,
    headless: ['--approval-mode=yolo'],
    promptOnStdin: [],
    write: (workspace, file, content) => ({ name: 'write_file', input: { file_path: workspace.path(file), content } }),
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
  },
  pi: {
    api: 'chat',
    configure(workspace, url) {
      workspace.env.PI_OFFLINE = '1';
      const mock = { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'dummy-key', models: [{ id: 'demo' }] };
      // Its own waits before it gives up add up to 14 seconds.
      const retry = { baseDelayMs: 50 };
      const settings = { defaultProvider: 'mock', defaultModel: 'demo', defaultProjectTrust: 'always', retry };
      workspace.write({
        [join(workspace.home, '.pi/agent/models.json')]: JSON.stringify({ providers: { mock } }),
        [join(workspace.home, '.pi/agent/settings.json')]: JSON.stringify(settings),
      });
    },
    headless: ['-p'],
    promptOnStdin: [],
    resume: (id) => ['-p', '--session', id],
    write: (_workspace, path, content) => ({ name: 'write', input: { path, content } }),
    shell: (command) => ({ name: 'bash', input: { command } }),
  },
  opencode: {
    api: 'chat',
    configure: configureOpenCode,
    // Its background service would outlive the test.
    headless: ['run', '--standalone'],
    terminal: ['--standalone'],
    promptOnStdin: [],
    resume: (id) => ['run', '--standalone', '--session', id],
    write: (_workspace, path, content) => ({ name: 'write', input: { path, content } }),
    shell: (command) => ({ name: 'shell', input: { command } }),
  },
  opencode1: {
    api: 'chat',
    configure: configureOpenCode,
    headless: ['run'],
    promptOnStdin: [],
    resume: (id) => ['run', '--session', id],
    write: (workspace, file, content) => ({ name: 'write', input: { filePath: workspace.path(file), content } }),
    shell: (command) => ({ name: 'bash', input: { command } }),
    todo: (content) => ({ name: 'todowrite', input: { todos: [{ content, status: 'pending', priority: 'medium' }] } }),
  },
};

DRIVERS.kilo = {
  ...DRIVERS.opencode1,
  isTestedApart: true,
  configure(workspace, url) {
    // It would wait for its telemetry before it exits.
    workspace.env.KILO_TELEMETRY_LEVEL = 'off';
    // When a snapshot is slow, as on a busy machine, it stops to ask.
    configureOpenCode(workspace, url, 'kilo', { snapshot: false });
  },
};

DRIVERS.cline = {
  api: 'chat',
  isTestedApart: true,
  configure(workspace, url) {
    Object.assign(workspace.env, {
      CLINE_NO_AUTO_UPDATE: '1',
      // Its hub, a daemon, would outlive the test.
      CLINE_SESSION_BACKEND_MODE: 'local',
      CLINE_SANDBOX: '1',
      CLINE_SANDBOX_DATA_DIR: join(workspace.home, '.cline/data'),
      CLINE_PLUGIN_IMPORT_TIMEOUT_MS: '60000',
    });
    const provider = 'openai-compatible';
    const settings = { provider, apiKey: 'dummy-key', model: 'demo', baseUrl: `${url}/v1` };
    const providers = { [provider]: { settings, updatedAt: new Date().toISOString(), tokenSource: 'manual' } };
    const saved = JSON.stringify({ version: 1, lastUsedProvider: provider, providers });
    workspace.write({ [join(workspace.home, '.cline/data/settings/providers.json')]: saved });
  },
  headless: ['--act', '--json'],
  write: (workspace, file, new_text) => ({ name: 'editor', input: { path: workspace.path(file), new_text } }),
  shell: (command) => ({ name: 'run_commands', input: { commands: [command] } }),
};

/** The agents that go through every test of `run` and every round trip. */
export const IN_EVERY_TEST = Object.keys(DRIVERS).filter((name) => !DRIVERS[name].isTestedApart);
