import { unique } from '../../util/index.ts';
import { borrowedHooks, COMMON_EVENTS, claudeSubagents, LATER_EVENTS } from '../claude/guards.ts';
import { type Guards, type HookFormat, sameNames } from '../guards.ts';
import type { PermissionFile } from '../permissions/permission.ts';
import { stringOf } from '../reading/json.ts';
import { filesInProject } from '../reading/project-files.ts';
import { toolList } from '../subagents.ts';

const deniedUrls: PermissionFile = {
  path: '.github/copilot/settings.json',
  read: ({ data }) =>
    [data().deniedUrls ?? []].flat().map((item) => {
      const name = stringOf(item);
      const host = /^(?:https?:\/\/)?([^/]+)\/?$/.exec(name)?.[1];
      return {
        name,
        entry: { list: ['deniedUrls'], item },
        decision: 'deny',
        kind: host ? 'fetch' : 'other',
        pattern: host ?? name,
      };
    }),
  write: ({ decision, kind, pattern }) =>
    decision === 'deny' && kind === 'fetch' && pattern !== '*'
      ? { entries: [{ list: ['deniedUrls'], item: pattern }] }
      : undefined,
};

// An event that is named in PascalCase gets Claude Code's input format and tool names.
const hookFile = (path: string): HookFormat => ({
  path,
  key: ['hooks'],
  seed: { version: 1 },
  events: {
    ...sameNames(...COMMON_EVENTS, ...LATER_EVENTS, 'PostToolUseFailure'),
    sessionStart: 'SessionStart',
    sessionEnd: 'SessionEnd',
    userPromptSubmitted: 'UserPromptSubmit',
    preToolUse: 'PreToolUse',
    postToolUse: 'PostToolUse',
    postToolUseFailure: 'PostToolUseFailure',
    preCompact: 'PreCompact',
    agentStop: 'Stop',
    subagentStop: 'SubagentStop',
  },
  tools: {
    read: 'Read | view',
    search: 'Grep Glob',
    edit: 'Edit Write | create',
    shell: 'Bash',
    fetch: 'WebFetch | web_fetch',
  },
  isLikeClaude: true,
});

// https://docs.github.com/en/copilot/reference/custom-agents-configuration
export const guards = {
  subagents: [
    {
      path: '.github/agents',
      extension: '.md',
      suffix: '.agent.md',
      limits: toolList({
        read: 'read | view read/readFile',
        search: 'search | grep glob codebase search/codebase',
        edit: 'edit | write create editFiles edit/editFiles',
        shell: 'execute | shell bash runCommands',
        fetch: 'web | fetch web/fetch',
        webSearch: 'web',
      }),
    },
    claudeSubagents,
  ],
  permissions: () => [deniedUrls],
  permissionHint: 'A project can only deny it hosts: start it with --deny-tool.',
  hooks: (root) => [
    ...unique(['.github/hooks/synced.json', ...filesInProject(root, '.github/hooks', '.json')]).map(hookFile),
    ...borrowedHooks,
  ],
} satisfies Guards;
