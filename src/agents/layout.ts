import { dig, type Host } from '../util/index.ts';

/** The fields by which an entry shows that it is reached over the network. */
export interface RemoteShape {
  type?: string;
  /** The key of its address. */
  url: string;
}

/** How a file writes an MCP server. An omitted field is unsupported, except for the two keys that have a default. */
export interface McpDialect {
  /** The `type` of a server that is started as a program, where one is needed. */
  localType?: string;
  /** True when the program and its arguments are one list. */
  commandIsList?: boolean;
  /** The key of the environment, by default `env`. */
  env?: string;
  cwd?: boolean;
  http?: RemoteShape;
  sse?: RemoteShape;
  /** The key of the headers, by default `headers`. */
  headers?: string;
  variables?: {
    /** What stands before and after the name of an environment variable. */
    around: [string, string];
    /** `:-text` after the name gives a default. */
    defaults?: boolean;
    /** `$NAME` is expanded too. */
    bare?: boolean;
    /** True when the agent expands `${workspaceFolder}` and `${userHome}`. */
    folders?: boolean;
    /** The agent's own variables for the project's folder. */
    project?: string[];
  };
  /** For a file with no variables: the keys that name variables to pass on, to send as headers, and as a token. */
  forwards?: { env: string; headers: string; bearer: string };
  /** The field that turns a server off. */
  off?: [key: string, value: boolean];
  /** The fields that list the only tools of a server that the agent may use, and those that it may not. */
  tools?: { only?: string; except?: string };
}

/** A member at the top of a file that the agent requires, or else would add itself. */
export type Header = [name: string, value: string | number];

/** A file of MCP servers: TOML if its name says so, else JSON, with or without comments. */
export interface McpFile {
  /** Relative to the project's root, or absolute for a file of the user's. */
  path: string;
  /** The key path of the object that holds the servers by name. */
  key: string[];
  dialect: McpDialect;
  header?: Header;
}

/** A JSON file that turns servers off, apart from their entries. */
export interface McpSwitch {
  /** Relative to the project's root, or absolute for a file of the user's. */
  path: string;
  isOff(settings: unknown, server: string): boolean;
}

/** True when the list at `key` names the server. Undefined when there is no list. */
export function listsServer(settings: unknown, key: string[], server: string): boolean | undefined {
  const list = dig(settings, ...key);
  if (!Array.isArray(list)) return undefined;
  return list.some((item) => String(dig(item, 'serverName') ?? item).toLowerCase() === server.toLowerCase());
}

export interface McpConfig {
  /** Every file of a project that it loads. Write to the first. */
  project(exists: (path: string) => boolean): McpFile[];
  /** The agent's file for all of a user's projects. */
  user(host: Host): McpFile;
  /** Why the project's file may not be enough, in a sentence. */
  needsUserFile?: string;
  switches?(host: Host, root: string): McpSwitch[];
}

/** When a rule reaches the model: always, with matching files, when the model asks for it, or when the user does. */
export type Activation = 'always' | 'files' | 'described' | 'manual';

/** A folder of a project with one file for each rule or command, subfolders included. */
export interface Folder {
  path: string;
  extension: string;
  /** The most that the agent reads of one file. */
  maxChars?: number;
}

export interface RuleFolder extends Folder {
  /** The front matter for each activation. A rule here cannot have an activation that is not listed. */
  activations: Partial<Record<Activation, Record<string, string | boolean>>>;
  /** Where this folder exists, the agent may load no other, so it is the one to write to. */
  hidesOthers?: boolean;
  /** The key of a rule's globs, and their form: a list, or commas in a string that is valid YAML, or is never quoted. */
  globs: { key: string; form: 'list' | 'commas' | 'unquoted' };
}

export interface CommandFolder extends Folder {
  /** True when the folder's files take no front matter. */
  isPlain?: boolean;
  /** True when the format is retired, or is another agent's. */
  isReadOnly?: boolean;
  /** Stands for what the user typed after the command. */
  argumentsMark?: string;
  /** Matches the text that the agent would run in a shell. */
  shellSyntax?: RegExp;
}

/** Where and how an agent keeps its set-up. It loads every entry of a list, and mixai writes to the first. */
export interface AgentLayout {
  mcp: McpConfig;
  /** An agent with no folder for rules gets them in its instruction file. */
  rules?: { folders: RuleFolder[]; legacyFile?: string; maxInstructionBytes?: number };
  /** Folders that hold one folder for each skill. */
  skills?: string[];
  /** The field by which a skill lets it use tools without asking. */
  skillGrant?: string;
  /** Without a folder, its commands are skills. */
  commands?: CommandFolder[];
}

/** The entry of a server that is started as a program. */
export function commandEntry(dialect: McpDialect, command: string, args: string[]): Record<string, unknown> {
  const type = dialect.localType ? { type: dialect.localType } : {};
  if (dialect.commandIsList) return { ...type, command: [command, ...args] };
  return { ...type, command, ...(args.length > 0 ? { args } : {}) };
}
