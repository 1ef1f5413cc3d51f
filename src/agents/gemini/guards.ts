import { posix } from 'node:path';
import { dig, escapeRegExp } from '../../util/index.ts';
import { type Guards, ownSettings, sameNames, type ToolNames } from '../guards.ts';
import { ignoreFile } from '../permissions/ignore-file.ts';
import type { Decision, Permission, PermissionFile, Spelling, StatedPermission } from '../permissions/permission.ts';
import { DECISIONS } from '../permissions/permission.ts';
import { asObjects, type Json, jsonOf, stringOf } from '../reading/json.ts';
import { parseSettings } from '../reading/jsonc.ts';
import { filesInProject, readInProject } from '../reading/project-files.ts';
import { toolList } from '../subagents.ts';

const SETTINGS = '.gemini/settings.json';
const POLICIES = '.gemini/policies';
const SYNCED = `${POLICIES}/synced.toml`;
const SHELL = 'run_shell_command';
/** Only a deny outranks the user's own policies. */
const OUTCOMES = {
  deny: { decision: 'deny', priority: 999 },
  ask: { decision: 'ask_user', priority: 1 },
  allow: { decision: 'allow', priority: 0 },
};
const TOOLS_OF: Partial<Record<Permission['kind'], string[]>> = {
  command: [SHELL, 'ShellTool'],
  read: ['read_file'],
  edit: ['write_file', 'replace'],
  fetch: ['web_fetch'],
  webSearch: ['google_web_search'],
};

const tools: ToolNames = {
  read: 'read_file | read_many_files',
  search: 'grep_search glob list_directory | search_file_content',
  edit: 'write_file replace',
  shell: SHELL,
  fetch: 'web_fetch',
  webSearch: 'google_web_search',
};

const textsIn = (value: unknown): string[] => [value ?? []].flat().map(stringOf);

function toolRule(decision: Decision, tool: string, prefix?: string): Omit<StatedPermission, 'entry'> {
  const name = prefix ? `${tool}(${prefix})` : tool;
  const kind = (Object.keys(TOOLS_OF) as Permission['kind'][]).find((each) => TOOLS_OF[each]?.includes(tool));
  if (!kind || (prefix && kind !== 'command')) return { name, decision, kind: 'other', pattern: name };
  return {
    name,
    decision,
    kind,
    pattern: prefix ? `${prefix} *` : '*',
    force: kind === 'edit' ? 'partial' : undefined,
  };
}

function readPolicy(rule: Json): Omit<StatedPermission, 'entry'>[] {
  const decision = DECISIONS.find((each) => OUTCOMES[each].decision === rule.decision) ?? 'deny';
  const names = textsIn(rule.toolName ?? (rule.mcpName ? '*' : SHELL));
  const condition = ['argsPattern', 'commandRegex', 'modes', 'subagent', 'toolAnnotations', 'interactive'].find(
    (key) => key in rule,
  );
  if (condition) {
    const name = `${names.join(' ')}(${condition} ${jsonOf(rule[condition])})`;
    return [{ name, decision, kind: 'other', pattern: name }];
  }
  return names.flatMap((tool) => {
    const pattern = `${stringOf(rule.mcpName)}/${tool}`;
    if (rule.mcpName) return { name: pattern, decision, kind: 'mcp', pattern };
    return (rule.commandPrefix ? textsIn(rule.commandPrefix) : [undefined]).map((prefix) =>
      toolRule(decision, tool, prefix),
    );
  });
}

function conditionsOf({ kind, pattern }: Permission): Json | undefined {
  if (kind === 'mcp') {
    const [mcpName, toolName = '*'] = pattern.split('/');
    return /\w\*|\*\w/.test(pattern) ? undefined : { mcpName, toolName };
  }
  if (kind !== 'command') return pattern === '*' && kind in TOOLS_OF ? { toolName: TOOLS_OF[kind] } : undefined;
  if (pattern === '*') return { toolName: SHELL };
  if (/^[^*]+ \*$/.test(pattern)) return { toolName: SHELL, commandPrefix: pattern.slice(0, -2) };
  // The expression is matched against the command as a JSON string, after its opening quote.
  const parts = JSON.stringify(pattern.replace(/ \*$/, '')).slice(1, -1).split(/\*+/).map(escapeRegExp);
  return { toolName: SHELL, commandRegex: parts.join('.*') + (pattern.endsWith(' *') ? '[ "]' : '"') };
}

// https://geminicli.com/docs/reference/policy-engine
export const policyFile = (path: string, isLoaded = true): PermissionFile => ({
  path,
  read: ({ data }) =>
    asObjects(data().rule).flatMap((item) =>
      readPolicy(item).map((rule) => ({
        ...rule,
        entry: { list: ['rule'], item },
        ...(!isLoaded && { force: 'none' }),
      })),
    ),
});

/** Gemini CLI now ignores a command in brackets here, which older versions denied. */
export const settingsRules = (path: string): PermissionFile => ({
  path,
  read: ({ data }) =>
    (['exclude', 'allowed'] as const).flatMap((list) =>
      textsIn(dig(data(), 'tools', list)).map((item) => {
        const [, tool = item, prefix] = /^(\w+)\((.+)\)$/.exec(item) ?? [];
        const rule = toolRule(list === 'exclude' ? 'deny' : 'allow', tool, prefix);
        return {
          ...rule,
          entry: { list: ['tools', list], item },
          ...(prefix && list === 'exclude' && { force: 'none' }),
        };
      }),
    ),
});

/** Gemini CLI loads a project's policy only if the settings list it, and then the user's only if they list it too. */
function permissions(root: string): PermissionFile[] {
  const listed = textsIn(parseSettings(readInProject(root, SETTINGS)).policyPaths).map((path) => posix.join(path, '.'));
  const isLoaded = (path: string): boolean => listed.includes(path) || listed.includes(POLICIES);
  const others = filesInProject(root, POLICIES, '.toml').filter((path) => path !== SYNCED);
  const synced: PermissionFile = {
    ...policyFile(SYNCED, isLoaded(SYNCED)),
    listedIn: { path: SETTINGS, key: ['policyPaths'], others: ['~/.gemini/policies'] },
    write(rule): Spelling | undefined {
      const conditions = conditionsOf(rule);
      return conditions && { entries: [{ list: ['rule'], item: { ...conditions, ...OUTCOMES[rule.decision] } }] };
    },
  };
  const policies = [synced, ...others.map((path) => policyFile(path, isLoaded(path)))];
  return [...policies, settingsRules(SETTINGS), ignoreFile('.geminiignore')];
}

export const guards: Guards = {
  subagents: [
    {
      path: '.gemini/agents',
      extension: '.md',
      note: 'enable it when Gemini CLI starts. Until then it is skipped in silence.',
      whyInactive: ({ kind }) => (kind === 'remote' ? 'It is a remote agent.' : undefined),
      limits: toolList(tools),
    },
  ],
  permissions,
  hooks: () => [
    {
      path: SETTINGS,
      key: ['hooks'],
      events: {
        ...sameNames('SessionStart', 'SessionEnd', 'Notification'),
        BeforeAgent: 'UserPromptSubmit',
        AfterAgent: 'Stop',
        BeforeTool: 'PreToolUse',
        AfterTool: 'PostToolUse',
      },
      tools,
      isGrouped: () => true,
      millisecondsFrom: 0,
      rootVariable: 'GEMINI_PROJECT_DIR',
    },
  ],
  ownSettings: ownSettings(
    'permission',
    SETTINGS,
    'general/defaultApprovalMode',
    'tools/core',
    'tools/confirmationRequired',
    'tools/sandbox',
    'mcp/excluded',
  ),
};
