import { borrowedHooks, COMMON_EVENTS, claudeDialect } from '../claude/guards.ts';
import { type Guards, type HookFormat, sameNames, type ToolNames } from '../guards.ts';
import { ignoreFile } from '../permissions/ignore-file.ts';
import { asPrefix, mapSpelling } from '../permissions/permission.ts';
import { doubleUnderscores, plainPaths, type RuleDialect, ruleLists, spelled } from '../permissions/rule-lists.ts';
import { toolList } from '../subagents.ts';

const tools: ToolNames = { read: 'read', search: 'grep glob', edit: 'edit | write', shell: 'exec' };

// https://docs.devin.ai/cli/reference/permissions
const dialect: RuleDialect = {
  command: {
    tool: /^exec$/i,
    read: (words) => `${words} *`,
    write: (pattern) =>
      pattern === '*' ? spelled('exec') : mapSpelling(asPrefix(pattern), (words) => `Exec(${words})`),
  },
  read: plainPaths('Read', /^read$/i),
  edit: plainPaths('Write', /^(?:Write|edit)$/),
  fetch: { ...claudeDialect.fetch, tool: /^Fetch$/, write: (host) => spelled(`Fetch(domain:${host})`) },
  mcp: doubleUnderscores,
};

const devinHooks: HookFormat = {
  path: '.devin/hooks.v1.json',
  key: [],
  events: sameNames(...COMMON_EVENTS, 'SessionEnd', 'PermissionRequest'),
  tools,
  isGrouped: () => true,
  rootVariable: 'DEVIN_PROJECT_DIR',
  note: 'only Devin runs it, and not Cascade.',
};

const cascadeHooks: HookFormat = {
  path: '.windsurf/hooks.json',
  key: ['hooks'],
  isReadOnly: true,
  events: {
    pre_user_prompt: 'UserPromptSubmit',
    post_cascade_response: 'Stop',
    pre_read_code: ['PreToolUse', 'read'],
    post_read_code: ['PostToolUse', 'read'],
    pre_write_code: ['PreToolUse', 'edit'],
    post_write_code: ['PostToolUse', 'edit'],
    pre_run_command: ['PreToolUse', 'shell'],
    post_run_command: ['PostToolUse', 'shell'],
  },
  tools: {},
};

export const guards: Guards = {
  subagents: [
    { path: '.devin/agents', extension: '.md', suffix: '/AGENT.md', limits: toolList(tools, { key: 'allowed-tools' }) },
  ],
  permissions: () => [
    ...['.codeiumignore', '.windsurfignore', '.devinignore'].map((path) => ignoreFile(path)),
    ruleLists('.devin/config.json', dialect, {
      loss: 'only Devin goes by it, and not Cascade',
      isPartial: (text) => /^read/i.test(text),
    }),
  ],
  hooks: () => [
    devinHooks,
    { ...devinHooks, path: '.devin/config.json', key: ['hooks'], isAlternative: true },
    cascadeHooks,
    ...borrowedHooks,
  ],
};
