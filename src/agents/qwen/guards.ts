import { claudeDialect, claudeHooks } from '../claude/guards.ts';
import { type Guards, ownSettings, type ToolNames } from '../guards.ts';
import { ignoreFile } from '../permissions/ignore-file.ts';
import type { PermissionFile } from '../permissions/permission.ts';
import {
  type RuleDialect,
  type RuleSyntax,
  rooted,
  ruleLists,
  spelled,
  withContents,
} from '../permissions/rule-lists.ts';
import { toolList } from '../subagents.ts';
import { settingsFile } from './layout.ts';

const tools: ToolNames = {
  read: 'read_file | read_many_files Read ReadFile',
  search: 'grep_search glob | list_directory Grep',
  edit: 'edit write_file | Write WriteFile',
  shell: 'run_shell_command | Bash Shell',
  fetch: 'web_fetch | WebFetch',
  webSearch: 'web_search | WebSearch',
};

/** Unlike Claude Code's, a relative path counts from the root. */
const paths = (name: string, tool: RegExp): RuleSyntax => ({
  tool,
  read: (path) => path.replace(/^\.?\//, '').replace(/\/$/, '/**'),
  write: (glob) => spelled(...(glob === '*' ? [name] : withContents(glob).map((each) => `${name}(${rooted(each)})`))),
});

// https://qwenlm.github.io/qwen-code-docs/en/users/configuration/settings
const dialect: RuleDialect = {
  ...claudeDialect,
  command: {
    tool: /^(?:Bash|Shell|run_shell_command)$/,
    read: (text) => (text.includes('*') ? claudeDialect.command.read(text) : `${text} *`),
    write: (pattern) => ({ ...claudeDialect.command.write(pattern), isBroader: !pattern.includes('*') }),
  },
  read: paths('Read', /^(?:Read|ReadFile|read_file)$/),
  edit: paths('Edit', /^(?:Edit|EditFile|edit|Write|WriteFile|write_file)$/),
};

// In Qwen Code, a path does not cover what is below it.
export const settingsRules = (path: string): PermissionFile =>
  ruleLists(path, dialect, { isPartial: (text) => /^(?:Read|Edit)\(.*(?<!\*\*)\)$|^(?:write|read_?file)/i.test(text) });

export const guards: Guards = {
  subagents: [{ path: '.qwen/agents', extension: '.md', reserved: ['general-purpose'], limits: toolList(tools) }],
  permissions: () => [
    settingsRules(settingsFile.path),
    ...['.qwenignore', '.agentignore', '.aiignore'].map((path) => ignoreFile(path)),
  ],
  hooks: () => [
    {
      ...claudeHooks,
      path: settingsFile.path,
      tools,
      millisecondsFrom: 1000,
      rootVariable: 'QWEN_PROJECT_DIR',
    },
  ],
  ownSettings: ownSettings('permission', settingsFile.path, 'tools/approvalMode', 'tools/core', 'tools/exclude'),
};
