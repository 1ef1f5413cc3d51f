import type { Folder } from './layout.ts';
import type { PermissionFile } from './permissions/permission.ts';
import type { Json } from './reading/json.ts';

/** What an agent's tools do, in terms that fit every agent. */
export const TOOLS = ['read', 'search', 'edit', 'shell', 'fetch', 'webSearch'] as const;
export type Tool = (typeof TOOLS)[number];

/** An agent's names for its tools. Those after a `|` in an entry are understood, and never written. */
export type ToolNames = Partial<Record<Tool, string>>;

/** What a subagent may use. */
export interface SubagentLimits {
  /** Undefined means every tool that the main agent has. */
  tools?: Tool[];
  /** True when a switch keeps it from writing, rather than a list of tools. */
  isReadOnly?: boolean;
  /** Tools that it has, and that only its own agent knows. */
  ownTools?: string[];
  /** Restrictions that only the subagent's own agent can express. */
  ownLimits?: string[];
}

export interface WrittenLimits {
  fields: Json;
  /** The tools that the written fields allow; undefined when the fields cannot enforce the limits. */
  granted?: Tool[];
}

export interface SubagentFolder extends Folder {
  /** What follows the name in the path of a new file, if that is more than the extension. */
  suffix?: string;
  /** For TOML: the key of the instructions. */
  bodyKey?: string;
  /** What every file needs beside a name and a description. */
  fields?: Json;
  /** The names of built-in agents, which a file would replace. */
  reserved?: string[];
  /** What the user should know of a new one. */
  note?: string;
  /** Says why a file is not an active subagent. */
  whyInactive?(data: Json): string | undefined;
  limits?: {
    /** The fields that `read` understands, in lower case. */
    keys: string[];
    read(data: Json): SubagentLimits;
    write(limits: SubagentLimits & { tools: Tool[] }): WrittenLimits;
  };
}

/** A JSON file with a list of command hooks for each event. */
export interface HookFormat {
  path: string;
  key: string[];
  /** What a new file starts with. */
  seed?: Json;
  isReadOnly?: boolean;
  /** Copies go here when the project keeps its hooks here, and none in the usual file. */
  isAlternative?: boolean;
  /** Each of its events, as Claude Code's name for it and the tool to which it is confined. The first fit is written. */
  events: Record<string, string | [event: string, tool: Tool]>;
  tools: ToolNames;
  /** True for an event whose items are `{matcher, hooks: [handler]}`. */
  isGrouped?(event: string): boolean;
  /** True when events of Claude Code's names also have its input, output and matchers. */
  isLikeClaude?: boolean;
  /** A `timeout` of this or more is in milliseconds, and not in seconds. */
  millisecondsFrom?: number;
  /** The variable that holds the project's root. */
  rootVariable?: string;
  /** What the user should know of a hook there. */
  note?: string;
}

/** A setting that no other agent can use: a member of a settings file, or each file of a folder. */
export interface OwnSetting {
  kind: 'subagent' | 'permission' | 'hook';
  path: string;
  key?: string[];
}

/** An agent's subagents, permissions, ignores and hooks. It loads every entry; a copy goes to the first that fits. */
export interface Guards {
  subagents?: SubagentFolder[];
  permissions?(root: string): PermissionFile[];
  /** What to do about a rule that none of the agent's files can express. */
  permissionHint?: string;
  hooks?(root: string): HookFormat[];
  ownSettings?: OwnSetting[];
}

export const sameNames = (...events: string[]): Record<string, string> =>
  Object.fromEntries(events.map((event) => [event, event]));

export const ownSettings = (kind: OwnSetting['kind'], path: string, ...keys: string[]): OwnSetting[] =>
  keys.map((key) => ({ kind, path, key: key.split('/') }));

/** The names to write for these tools. */
export const namesOfTools = (names: ToolNames, tools: readonly Tool[]): string[] =>
  tools.flatMap((tool) => names[tool]?.split('|')[0]?.match(/\S+/g) ?? []);

export const toolsNamed = (names: ToolNames, name: string): Tool[] =>
  TOOLS.filter((tool) =>
    names[tool]
      ?.toLowerCase()
      .split(/[\s|]+/)
      .includes(name.toLowerCase()),
  );
