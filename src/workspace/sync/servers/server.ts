/** An MCP server in no agent's dialect. Its texts may hold `variable()` and `folder()` references. */
export interface Server {
  transport: 'stdio' | 'http' | 'sse';
  /** The program and its arguments, or for a remote server, only its address. */
  target: string[];
  cwd?: string;
  env: Record<string, string>;
  headers: Record<string, string>;
  isOff: boolean;
  /** The only tools of the server that the agent may use, and those that it may not. */
  tools: { only?: string[]; except?: string[] };
}

export type FolderName = 'workspaceFolder' | 'userHome';

export const variable = (name: string, fallback?: string): string =>
  `\${env:${name}${fallback === undefined ? '' : `:-${fallback}`}}`;

export const folder = (name: FolderName): string => `\${${name}}`;

export const VARIABLE = /\$\{env:(\w+)(?::-([^}]{0,500}))?\}/g;

/** A name that a shell accepts, from any words. */
export function variableName(...words: string[]): string {
  const name =
    words
      .join('_')
      .replace(/([a-z])([A-Z])/g, '$1_$2')
      .toUpperCase()
      .match(/[A-Z\d]+/g)
      ?.join('_') ?? '';
  return /^[A-Z]/.test(name) ? name : `MCP_${name}`;
}

export function mapValues(
  record: Record<string, string>,
  change: (value: string, key: string) => string,
): Record<string, string> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}

export function mapTexts(server: Server, change: (text: string) => string): Server {
  return {
    ...server,
    target: server.target.map((text) => change(text)),
    cwd: server.cwd && change(server.cwd),
    env: mapValues(server.env, change),
    headers: mapValues(server.headers, change),
  };
}
