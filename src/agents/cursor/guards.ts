import { borrowedHooks, claudeSubagents } from '../claude/guards.ts';
import type { Guards, HookFormat } from '../guards.ts';
import { ignoreFile } from '../permissions/ignore-file.ts';
import type { Spelling } from '../permissions/permission.ts';
import { plainPaths, type RuleDialect, ruleLists, spelled } from '../permissions/rule-lists.ts';
import { readOnlySwitch } from '../subagents.ts';

// https://cursor.com/docs/cli/reference/permissions
const dialect: RuleDialect = {
  command: {
    tool: /^Shell$/,
    read: (text) => (/^[^\s:]+:/.test(text) ? text.replace(':', ' ') : text.endsWith('*') ? text : `${text} *`),
    write(pattern): Spelling<string> {
      const [program, ...words] = pattern.replace(/ \*$/, '').split(' ');
      if (words.length === 0) return { ...spelled(`Shell(${program})`), isBroader: !pattern.endsWith('*') };
      const args = words.join(' ');
      return spelled(
        ...(pattern.endsWith(' *') ? [args, `${args} *`] : [args]).map((each) => `Shell(${program}:${each})`),
      );
    },
  },
  read: plainPaths('Read', /^Read$/),
  edit: plainPaths('Write', /^Write$/),
  fetch: { tool: /^WebFetch$/, write: (host) => spelled(`WebFetch(${host})`) },
  mcp: {
    tool: /^Mcp$/,
    read: (text) => text.replace(/\s*[:,]\s*/, '/'),
    write: (pattern) => spelled(`Mcp(${pattern === '*' ? '*:*' : pattern.replace('/', ':')})`),
  },
};

const cliRules = ruleLists('.cursor/cli.json', dialect, {
  decisions: ['deny', 'allow'],
  loss: 'only the CLI goes by it, and not the editor',
  isPartial: (text) => text.startsWith('Read'),
});

// https://cursor.com/docs/hooks
const hookFile: HookFormat = {
  path: '.cursor/hooks.json',
  key: ['hooks'],
  seed: { version: 1 },
  events: {
    sessionStart: 'SessionStart',
    sessionEnd: 'SessionEnd',
    beforeSubmitPrompt: 'UserPromptSubmit',
    preToolUse: 'PreToolUse',
    postToolUse: 'PostToolUse',
    postToolUseFailure: 'PostToolUseFailure',
    subagentStart: 'SubagentStart',
    subagentStop: 'SubagentStop',
    preCompact: 'PreCompact',
    stop: 'Stop',
    beforeShellExecution: ['PreToolUse', 'shell'],
    afterShellExecution: ['PostToolUse', 'shell'],
    beforeReadFile: ['PreToolUse', 'read'],
    afterFileEdit: ['PostToolUse', 'edit'],
  },
  tools: { read: 'Read', search: 'Grep', edit: 'Write', shell: 'Shell' },
  rootVariable: 'CURSOR_PROJECT_DIR',
};

export const guards: Guards = {
  subagents: [{ path: '.cursor/agents', extension: '.md', limits: readOnlySwitch('readonly', true) }, claudeSubagents],
  permissions: () => [ignoreFile('.cursorignore'), { ...cliRules, seed: { permissions: { allow: [], deny: [] } } }],
  hooks: () => [hookFile, ...borrowedHooks],
};
