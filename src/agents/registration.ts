import type { Host } from '../util/index.ts';
import type { WantedHook } from './hooks.ts';
import type { Header } from './layout.ts';
import type { Json } from './reading/json.ts';

/** One call of `mixai hook`, for each kind of shell. Each does nothing, in silence, where mixai is not installed. */
export interface HookCommand {
  posix: string;
  powershell: string;
  /** This form suits an agent that gives one string to a POSIX shell, or on Windows to PowerShell. */
  either: string;
}

/** A JSON or TOML file of the project with a list of hooks for each event. */
export interface HookFile {
  path: string;
  /** The key path of the object that holds the lists. */
  key: string[];
  /** Another file from which the agent loads the same lists. `isPersonal` says that it is not committed. */
  alternative?: { path: string; key: string[]; isPersonal?: boolean };
  header?: Header;
  /** True when each item of a list is `{matcher, hooks: [handler]}`, and not a handler itself. */
  isGrouped?: boolean;
  /** Which of the agent's events go here; by default all. */
  takes?(hook: WantedHook): boolean;
  /** True when the agent has no field for Windows, where only a plain call works. That call then replaces `posix`. */
  needsPlainCallOnWindows?: boolean;
  /** Never change what this gives: an agent may ask for approval again, and teammates' versions would undo each other. */
  handler(command: HookCommand, hook: WantedHook): Json;
}

/** A file of the project that is all mixai's, for an agent with no command hooks. */
export interface Plugin {
  path: string;
  template: string;
  values?: Record<string, string>;
}

/** How mixai is made known to an agent. Its MCP files are in its layout. */
export interface Registration {
  hookFiles?: HookFile[];
  plugin?: Plugin;
  /** The agent's instructions for all projects, where it needs a server for all projects. */
  userInstructions?(host: Host): string;
  /** Where the original Mixai CLI put its instruction: in marked blocks, or in a rule file of its own. */
  predecessor?: { blocksIn?: string; rule?: string };
  /** What the user must still approve, in one sentence each. */
  approvals: { hooks?: string; server?: string };
}

export const HOOK_TIMEOUT_SECONDS = 15;

const GUARD = 'command -v mixai >/dev/null || exit 0';
/** To PowerShell, `set` hides errors and the `eval` after it is unknown. To a POSIX shell, `set` only sets $1 and $2. */
const QUIET = 'set ErrorActionPreference SilentlyContinue';

/** `call` must come last in `posix`, because Cursor appends the payload as a here-document. */
export function hookCommand(call: string): HookCommand {
  const posix = `${GUARD}; ${call}`;
  // PowerShell takes a bare `mixai` for npm's mixai.ps1, which Windows' default execution policy refuses.
  const callAs = (extension: string): string => call.replace(' ', `.${extension} `);
  const powershell = `try { try { ${callAs('cmd')} } catch { ${callAs('exe')} } } catch {}; exit 0`;
  return { posix, powershell, either: `${QUIET}; eval '${posix}; exit 0'; ${powershell}` };
}

/** Projects still hold these forms, which `integrate` brings up to date. */
const earlierCommands = (call: string): string[] => [
  `try { ${call} } catch {}; exit 0`,
  `${QUIET}; eval '${GUARD}'; ${call}; exit 0`,
];

/** This pattern also matches the original Mixai CLI's `mixai hook stop --provider claude`. */
const CALL = /mixai(?:\.cmd)? hook(?: [a-z-][\w-]{0,60}){1,3}/i;

/** A command that does more than call mixai belongs to the user. */
export function callsOnlyMixai(command: string): boolean {
  const call = CALL.exec(command)?.[0].replace('.cmd', '');
  return call !== undefined && [call, ...Object.values(hookCommand(call)), ...earlierCommands(call)].includes(command);
}

/** Claude Code's form of handler, which several agents share. */
export function commandHandler({ posix }: HookCommand): Json {
  return { type: 'command', command: posix, timeout: HOOK_TIMEOUT_SECONDS };
}

/** The last line of a plugin. It distinguishes a version that another mixai wrote from one that the user edited. */
export const CHECKSUM_LINE = /(?<=\n)\/\/ mixai:checksum (\w+)\n?$/;
/** The first line of a plugin, in each wording that a release has written. */
export const PLUGIN_HEADER =
  /^\/\/ Written by "mixai integrate", which (?:replaces any edit|stops updating this file once you edit it)\./;

/** A plugin's text without the two lines that mark it as mixai's. */
export const pluginCode = (text: string): string => text.replace(PLUGIN_HEADER, '').replace(CHECKSUM_LINE, '');
