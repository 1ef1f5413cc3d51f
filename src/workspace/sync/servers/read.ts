import { asObject, asString, type Json, type McpDialect } from '../../../agents/index.ts';
import { lostFields } from '../prose.ts';
import { folder, mapTexts, type Server, variable, variableName } from './server.ts';

const ADDRESS_KEYS = ['httpUrl', 'serverUrl', 'url'];
// Agents share files, so each spelling of a limit counts in all of them.
const ONLY_KEYS = ['includeTools', 'enabled_tools', 'tools'];
const EXCEPT_KEYS = ['excludeTools', 'disabled_tools', 'disabledTools'];
const COMMON_KEYS = ['type', 'transport', 'command', 'args', 'cwd', 'disabled', 'enabled', ...ADDRESS_KEYS];

const textsIn = (value: unknown): string[] =>
  [value].flat().flatMap((item) => (['string', 'number', 'boolean'].includes(typeof item) ? String(item) : []));

function textRecord(value: unknown): Record<string, string> {
  return Object.fromEntries(
    Object.entries(asObject(value)).flatMap(([key, item]) => textsIn(item).map((text) => [key, text])),
  );
}

function withReferences(text: string, { variables }: McpDialect, notes: string[]): string {
  if (!variables) return text;
  // In a script, the shell fills in the form without braces.
  const names = ['workspaceRoot', ...(variables.project ?? [])].join('|');
  const project = new RegExp(
    `\\$(?:\\{(?:env:)?(?:${names})(?::-(?:\\$\\{\\w+\\}|[^}]){0,200})?\\}|(?:${names})\\b)`,
    'g',
  );
  const placed = text.replace(project, () => folder('workspaceFolder'));
  const braced = variables.bare ? placed.replace(/\$([A-Za-z_]\w*)/g, (_, name) => variable(name)) : placed;
  return braced
    .replace(/(?<!\$)\{env:(\w+)\}/g, (_, name) => variable(name))
    .replace(/\$\{(?:pathSeparator|\/)\}/g, '/')
    .replace(/\$\{(?!workspaceFolder|userHome)(\w+)(?::-([^}]{0,500}))?\}/g, (_, name, fallback) =>
      variable(name, fallback),
    )
    .replace(/\$\{input:([^}]{1,200})\}/g, (_, id) => {
      notes.push(`nothing asks for "${id}" there, so set ${variableName(id)} in the environment.`);
      return variable(variableName(id));
    });
}

function transportOf(entry: Json, { sse }: McpDialect, address: string): Server['transport'] {
  const type = asString(entry.type ?? entry.transport)?.toLowerCase();
  if (type === 'sse') return 'sse';
  // Where a file does not say, the client tries both, and the address is the only hint.
  const isStated = type?.includes('http') || entry.httpUrl !== undefined || !sse;
  return !isStated && /\/sse\/?(?:\?|$)/.test(address) ? 'sse' : 'http';
}

function forwarded(entry: Json, { forwards }: McpDialect): Pick<Server, 'env' | 'headers'> {
  if (!forwards) return { env: {}, headers: {} };
  const token = asString(entry[forwards.bearer]);
  const headers = Object.entries(textRecord(entry[forwards.headers])).map(([key, name]) => [key, variable(name)]);
  return {
    env: Object.fromEntries(textsIn(entry[forwards.env]).map((name) => [name, variable(name)])),
    headers: Object.fromEntries([...headers, ...(token ? [['Authorization', `Bearer ${variable(token)}`]] : [])]),
  };
}

function toolsOf(entry: Json): Server['tools'] {
  const [only, except] = [ONLY_KEYS, EXCEPT_KEYS].map((keys) => {
    const list = keys.map((key) => entry[key]).find(Array.isArray);
    return list && textsIn(list);
  });
  return { only: only?.includes('*') ? undefined : only, except: except?.length ? except : undefined };
}

/** Undefined for an entry that names neither a program nor an address. */
export function readServer(entry: Json, dialect: McpDialect): { server: Server; notes: string[] } | undefined {
  const address = ADDRESS_KEYS.flatMap((key) => asString(entry[key]) ?? [])[0];
  const command = entry.command === '' ? [] : textsIn(entry.command);
  if (command.length === 0 && !address) return undefined;
  const isLocal = command.length > 0;
  const { env = 'env', headers = 'headers' } = dialect;
  const passed = forwarded(entry, dialect);
  const server: Server = {
    transport: isLocal ? 'stdio' : transportOf(entry, dialect, address ?? ''),
    target: isLocal ? [...command, ...textsIn(entry.args)] : [address ?? ''],
    cwd: isLocal ? asString(entry.cwd) : undefined,
    env: isLocal ? { ...passed.env, ...textRecord(entry[env]) } : {},
    headers: isLocal ? {} : { ...textRecord(entry[headers]), ...passed.headers },
    isOff: entry.disabled === true || entry.enabled === false,
    tools: toolsOf(entry),
  };
  const ownKeys = [isLocal ? env : headers, ...Object.values(dialect.forwards ?? {})];
  const known = [...COMMON_KEYS, ...ONLY_KEYS, ...EXCEPT_KEYS, ...ownKeys];
  const notes = lostFields(Object.keys(entry).filter((key) => !known.includes(key)));
  return { server: mapTexts(server, (text) => withReferences(text, dialect, notes)), notes };
}
