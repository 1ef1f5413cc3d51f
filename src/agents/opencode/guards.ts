import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isObject, unique } from '../../util/index.ts';
import {
  type Guards,
  namesOfTools,
  type OwnSetting,
  ownSettings,
  type SubagentFolder,
  type SubagentLimits,
  TOOLS,
  type ToolNames,
  toolsNamed,
  type WrittenLimits,
} from '../guards.ts';
import {
  DECISIONS,
  isOutsideProject,
  type Permission,
  type PermissionFile,
  type Spelling,
  type StatedPermission,
} from '../permissions/permission.ts';
import { asObject, asObjects, type Json, stringOf } from '../reading/json.ts';
import type { Variant } from './variant.ts';

const KEYS = { command: 'bash', read: 'read', edit: 'edit', fetch: 'webfetch', webSearch: 'websearch' } as const;
const KINDS = Object.keys(KEYS) as (keyof typeof KEYS)[];
const tools: ToolNames = {
  read: 'read',
  search: 'grep glob | list',
  edit: 'edit | write patch',
  shell: 'bash | shell',
  fetch: 'webfetch',
  webSearch: 'websearch',
};

/** A tool maps to an effect, or to patterns with one each. */
function flatten(permission: unknown): { action: string; resource: string; effect: unknown }[] {
  const entriesOf = (value: unknown): [string, unknown][] => Object.entries(isObject(value) ? value : { '*': value });
  return entriesOf(permission).flatMap(([action, value]) =>
    entriesOf(value).map(([resource, effect]) => ({ action, resource, effect })),
  );
}

const memberOf = (action: string, resource: string): string[] =>
  /^(?:bash|read|edit)$/.test(action) || resource !== '*' ? ['permission', action, resource] : ['permission', action];

/** OpenCode's `*` also matches a slash. */
function globOf(resource: string): string {
  const glob = resource
    .replace(/^\.\//, '')
    .replace(/(?<=^|\/)\*+([^/]*)/g, (_, rest) => (rest ? `**/*${rest}` : '**'));
  return /^[*/]*$/.test(glob) ? '*' : glob.replace(/(?:\*\*\/){2,}/g, '**/');
}

export function readRules({ tools: switches, permission, permissions: list }: Json): StatedPermission[] {
  // `tools` is the older way to deny a whole tool. Version 2 also takes a list.
  const switchedOff = Object.entries(asObject(switches)).flatMap(([tool, isOn]) =>
    isOn === false
      ? { tool, action: toolsNamed(tools, tool).includes('edit') ? 'edit' : tool, resource: '*', effect: 'deny' }
      : [],
  );
  const rules: Json[] = [...switchedOff, ...flatten(permission), ...asObjects(list)];
  return rules.flatMap((rule): StatedPermission[] => {
    const [action, resource] = [stringOf(rule.action), stringOf(rule.resource)];
    const decision = DECISIONS.find((each) => each === rule.effect);
    if (!decision) return [];
    const name = resource === '*' ? action : `${action}(${resource})`;
    const member = rule.tool ? ['tools', stringOf(rule.tool)] : memberOf(action, resource);
    const stated = { name, decision, entry: { member, decision } };
    const kinds = KINDS.filter((kind) => ['*', KEYS[kind]].includes(action === 'shell' ? 'bash' : action));
    if (kinds.length === 0) return [{ ...stated, kind: 'other', pattern: name }];
    return kinds.map((kind) =>
      (kind === 'read' || kind === 'edit') && resource !== '*'
        ? { ...stated, kind, pattern: globOf(resource), force: 'partial' }
        : { ...stated, kind, pattern: resource },
    );
  });
}

/** OpenCode has no `**`, so a folder at any depth is written both with and without a slash before it. */
function wildcardsOf(glob: string): string[] {
  const forms = glob
    .replace(/\[[^\]]*\]/g, '?')
    .split(/(?<=^|\/)\*\*\//)
    .reduce<string[]>(
      (starts, part, index) =>
        starts.flatMap((start) =>
          index === 0 || part.startsWith('*') ? start + part : [start + part, `${start}*/${part}`],
        ),
      [''],
    );
  return unique(
    forms.flatMap((form) => (form.endsWith('*') ? form : [form, `${form}/*`])).map((form) => form.replace(/\*+/g, '*')),
  );
}

function spell({ decision, kind, pattern }: Permission): Spelling | undefined {
  const entries = (action: string, resources: string[]): Spelling['entries'] =>
    resources.map((resource) => ({ member: memberOf(action, resource), decision }));
  if (kind === 'other') return undefined;
  if (kind === 'mcp') return { entries: entries(pattern === '*' ? '*_*' : pattern.replace('/', '_'), ['*']) };
  if (kind === 'command' || pattern === '*') return { entries: entries(KEYS[kind], [pattern]) };
  if ((kind !== 'read' && kind !== 'edit') || isOutsideProject(pattern) || /[{\\]|(?:\*\*.*){5}/.test(pattern))
    return undefined;
  return {
    entries: entries(kind, wildcardsOf(pattern)),
    loss:
      kind === 'read' && decision !== 'allow'
        ? 'it stops only the read tool there, not a search or a shell command'
        : undefined,
    isBroader: /\[|(?<!\*)\*(?!\*)/.test(pattern.replace(/^\*\*\/\*/, '').replace(/\*$/, '')),
  };
}

// https://opencode.ai/docs/permissions
const configRules = (path: string): PermissionFile => ({
  path,
  lastWins: true,
  read: ({ data }) => readRules(data()),
  write: spell,
});

function readLimits({ tools: switches, permission }: Json): SubagentLimits {
  const effects = Object.entries(asObject(switches)).map(([name, isOn]) => [name, isOn === 'false' ? 'deny' : 'allow']);
  const rules = [...flatten(Object.fromEntries(effects)), ...flatten(permission)].filter(({ effect }) => effect);
  if (rules.every(({ effect }) => effect === 'allow')) return {};
  const applied = TOOLS.map((tool) =>
    rules.filter(({ action }) => action === '*' || toolsNamed(tools, action).includes(tool)),
  );
  // A rule for everything replaces those before it.
  const inForce = applied.map((own) => {
    const lastGeneral = own.findLastIndex(({ resource }) => resource === '*');
    return own.slice(Math.max(0, lastGeneral));
  });
  const isOff = (own: typeof rules): boolean =>
    own[0]?.resource === '*' && own.every(({ effect }) => effect === 'deny');
  return {
    tools: TOOLS.filter((_, index) => !isOff(inForce[index] ?? [])),
    ownLimits: inForce
      .flatMap((own) => (isOff(own) ? [] : own.filter(({ effect }) => effect !== 'allow')))
      .map(({ action, resource, effect }) => `${effect} ${action}(${resource})`),
  };
}

const subagentFolder = (path: string): SubagentFolder => ({
  path,
  extension: '.md',
  fields: { mode: 'subagent' },
  reserved: ['build', 'code', 'plan', 'ask', 'debug', 'general', 'explore', 'title', 'summary', 'compaction'],
  whyInactive: ({ mode, disable }) =>
    disable === 'true' ? 'It is turned off.' : mode === 'primary' ? 'It is a main agent, and no subagent.' : undefined,
  limits: {
    keys: ['tools', 'permission'],
    read: readLimits,
    // An "allow" here would outrank the project's deny rules. `*_*` stands for the tools of MCP servers.
    write({ tools: granted }): WrittenLimits {
      const lacking = TOOLS.filter((tool) => !granted.includes(tool));
      const denied = [...namesOfTools(tools, lacking), 'task', '*_*'];
      return { fields: { permission: Object.fromEntries(denied.map((name) => [name, 'deny'])) }, granted };
    },
  },
});

/** Kilo loads `opencode.json` too, but its own file can undo what that one says, so it gets rules of its own. */
export function guardsOf({ id, folders }: Variant, ...otherFiles: PermissionFile[]): Guards {
  const configs = [...folders.map((folder) => `${folder}/`), ''].flatMap((start) => [
    `${start}${id}.jsonc`,
    `${start}${id}.json`,
  ]);
  const inFolders = (...names: string[]): string[] =>
    folders.flatMap((folder) => names.map((name) => `${folder}/${name}`));
  return {
    subagents: inFolders('agents', 'agent').map(subagentFolder),
    permissions: (root) => [
      ...configs.filter((path) => path === `${id}.json` || existsSync(join(root, path))).map(configRules),
      ...otherFiles,
    ],
    ownSettings: [
      ...configs.flatMap((path) => ownSettings('subagent', path, 'agent')),
      ...inFolders('plugins', 'plugin').map((path): OwnSetting => ({ kind: 'hook', path })),
    ],
  };
}
