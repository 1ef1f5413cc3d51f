import {
  type Guards,
  type HookFormat,
  ownSettings,
  type SubagentFolder,
  sameNames,
  type ToolNames,
} from '../guards.ts';
import { globOfLine } from '../permissions/ignore-file.ts';
import { isOutsideProject, type PermissionFile } from '../permissions/permission.ts';
import {
  doubleUnderscores,
  type RuleDialect,
  type RuleSyntax,
  rooted,
  ruleLists,
  spelled,
} from '../permissions/rule-lists.ts';
import { toolList } from '../subagents.ts';

const SETTINGS = ['.claude/settings.json', '.claude/settings.local.json'];

const claudeTools: ToolNames = {
  read: 'Read',
  search: 'Grep Glob | LS',
  edit: 'Edit Write | MultiEdit',
  shell: 'Bash',
  fetch: 'WebFetch',
  webSearch: 'WebSearch',
};

const call = (tool: string, pattern: string, argument = pattern): ReturnType<typeof spelled> =>
  spelled(pattern === '*' ? tool : `${tool}(${argument})`);

/** A relative path is matched as in `.gitignore`, except that `folder/**` matches at any depth too. */
function globOf(path: string): string {
  if (path.startsWith('//')) return path.slice(1);
  if (!path.startsWith('/') && isOutsideProject(path)) return path;
  return globOfLine(path.replace(/^\.\//, '').replace(/^([^/]+\/)\*\*$/, '$1'));
}

const paths = (name: string, tool: RegExp): RuleSyntax => ({
  tool,
  read: globOf,
  write: (glob) => call(name, glob, rooted(glob)),
});

// https://code.claude.com/docs/en/permissions
export const claudeDialect = {
  command: { tool: /^Bash$/, read: (text) => text.replace(/:\*$/, ' *'), write: (pattern) => call('Bash', pattern) },
  read: paths('Read', /^Read$/),
  edit: paths('Edit', /^(?:Edit|Write|MultiEdit)$/),
  fetch: {
    tool: /^WebFetch$/,
    read: (text) => text.replace(/^domain:/, ''),
    write: (host) => call('WebFetch', host, `domain:${host}`),
  },
  webSearch: { tool: /^WebSearch$/, write: () => spelled('WebSearch') },
  mcp: doubleUnderscores,
} satisfies RuleDialect;

// Only a rule that is spelled `Edit` holds for every tool that writes.
export const settingsRules = (path: string): PermissionFile =>
  ruleLists(path, claudeDialect, { isPartial: (text) => /^(?:Write|MultiEdit)\b/.test(text) });

export const claudeSubagents: SubagentFolder = {
  path: '.claude/agents',
  extension: '.md',
  reserved: ['general-purpose'],
  limits: toolList(claudeTools, { hasCommas: true }),
};

export const COMMON_EVENTS = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'];
export const LATER_EVENTS = ['SessionEnd', 'PreCompact', 'SubagentStart', 'SubagentStop', 'PermissionRequest'];

export const claudeHooks: HookFormat = {
  path: '.claude/settings.json',
  key: ['hooks'],
  events: sameNames(...COMMON_EVENTS, ...LATER_EVENTS, 'PostCompact', 'PostToolUseFailure', 'Notification'),
  tools: claudeTools,
  isGrouped: () => true,
  isLikeClaude: true,
  rootVariable: 'CLAUDE_PROJECT_DIR',
};

/** Some other agents run Claude Code's hooks too. */
export const borrowedHooks = SETTINGS.map((path) => ({ ...claudeHooks, path, isReadOnly: true }));

export const guards: Guards = {
  subagents: [claudeSubagents],
  permissions: () => SETTINGS.map(settingsRules),
  hooks: () => SETTINGS.map((path) => ({ ...claudeHooks, path })),
  ownSettings: SETTINGS.flatMap((path) =>
    ownSettings(
      'permission',
      path,
      'permissions/defaultMode',
      'permissions/additionalDirectories',
      'permissions/disableBypassPermissionsMode',
      'sandbox',
    ),
  ),
};
