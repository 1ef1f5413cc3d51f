import { commandEntry, type Json, type McpDialect } from '../../../agents/index.ts';
import type { Project } from '../../../project/index.ts';
import { findSecrets } from '../../../secrets/index.ts';
import { escapeRegExp } from '../../../util/index.ts';
import { cannotCopy } from '../item.ts';
import { folder, mapTexts, type Server, VARIABLE, variable } from './server.ts';

/** What only one agent can fill in: a file's content, an editor's command or setting. */
const FOREIGN_REFERENCE = /\$?\{(?:file|command|config|workspaceFolder):[^}]{0,200}\}|\$\{workspaceFolderBasename\}/;
const WHOLE_VARIABLE = new RegExp(`^(Bearer )?${VARIABLE.source}$`);

/** A committed file holds no path of this machine, and a file of the user's belongs to no project. */
export function withFolders(server: Server, { root, host }: Project, isUserFile: boolean): Server {
  const under = (path: string): RegExp => new RegExp(`(?<![\\w./-])${escapeRegExp(path)}(?=$|[\\\\/])`, 'g');
  return mapTexts(server, (text) =>
    isUserFile
      ? text.replaceAll(folder('workspaceFolder'), () => root).replaceAll(folder('userHome'), () => host.home)
      : text.replace(under(root), () => folder('workspaceFolder')).replace(under(host.home), () => folder('userHome')),
  );
}

/** Agents start a project's servers in the project. */
export function withoutFolderNames(server: Server): Server {
  const plain = mapTexts(server, (text) =>
    text.replaceAll(folder('workspaceFolder'), '.').replaceAll(folder('userHome'), () => variable('HOME')),
  );
  return { ...plain, cwd: plain.cwd === '.' ? undefined : plain.cwd };
}

function spellVariables(text: string, { variables }: McpDialect, notes: string[]): string {
  const foreign = FOREIGN_REFERENCE.exec(text)?.[0];
  if (foreign) throw cannotCopy(`it cannot fill in ${foreign}.`, 'Use an environment variable instead.');
  return text.replace(VARIABLE, (_, name: string, fallback?: string) => {
    if (!variables && fallback === undefined)
      throw cannotCopy(`it cannot take ${name} from the environment in that place.`, 'Add the server there by hand.');
    if (!variables) {
      notes.push(`${name} cannot come from the environment there, so it has its default.`);
      return fallback ?? '';
    }
    if (fallback !== undefined && !variables.defaults)
      notes.push(`the default of ${name} did not carry over, so set it.`);
    const [before, after] = variables.around;
    return `${before}${name}${fallback !== undefined && variables.defaults ? `:-${fallback}` : ''}${after}`;
  });
}

/** Moves the values that come from the environment to the keys that name variables. */
function withForwards(server: Server, keys: McpDialect['forwards'], notes: string[]): { rest: Server; fields: Json } {
  if (!keys) return { rest: server, fields: {} };
  const rest = { ...server, env: { ...server.env }, headers: { ...server.headers } };
  const passed = Object.keys(server.env).filter((key) => (server.env[key] ?? '').search(VARIABLE) >= 0);
  for (const key of passed) {
    const value = server.env[key]?.replaceAll('${env:', '${');
    if (server.env[key] !== variable(key)) notes.push(`${key} can only be passed on as it is, so set it to ${value}.`);
    delete rest.env[key];
  }
  const fields: Json = { [keys.env]: passed };
  const named: Record<string, string> = {};
  for (const [key, value] of Object.entries(server.headers)) {
    const [, bearer, name] = WHOLE_VARIABLE.exec(value) ?? [];
    if (!name || (bearer && key.toLowerCase() !== 'authorization')) continue;
    if (bearer) fields[keys.bearer] = name;
    else named[key] = name;
    delete rest.headers[key];
  }
  return { rest, fields: { ...fields, [keys.headers]: named } };
}

function shapeOf({ transport, target: [first = '', ...args], env, headers, cwd }: Server, dialect: McpDialect): Json {
  if (transport === 'stdio') {
    if (cwd && !dialect.cwd)
      throw cannotCopy(
        'it cannot start a server in another folder.',
        'Name its files by their paths instead of "cwd".',
      );
    return { ...commandEntry(dialect, first, args), cwd, [dialect.env ?? 'env']: env };
  }
  const remote = dialect[transport];
  if (!remote) throw cannotCopy(`it cannot reach a server over ${transport.toUpperCase()}.`);
  return { type: remote.type, [remote.url]: first, [dialect.headers ?? 'headers']: headers };
}

const saysSomething = ([, value]: [string, unknown]): boolean =>
  value !== undefined && (typeof value !== 'object' || Object.keys(value ?? {}).length > 0);

/** Throws when the dialect cannot express what the server needs to work. */
export function writeServer(
  server: Server,
  dialect: McpDialect,
): { entry: Json; notes: string[]; isUnlimited: boolean } {
  if (server.isOff && !dialect.off) throw cannotCopy('the server is turned off, which its file cannot say.');
  const notes: string[] = [];
  const placed =
    dialect.variables?.folders && (dialect.cwd || server.cwd !== folder('workspaceFolder'))
      ? server
      : withoutFolderNames(server);
  const { rest, fields } = withForwards(placed, dialect.forwards, notes);
  const shape = shapeOf(
    mapTexts(rest, (text) => spellVariables(text, dialect, notes)),
    dialect,
  );
  const off = server.isOff && dialect.off ? [dialect.off] : [];
  const limits = (['only', 'except'] as const).flatMap((kind) =>
    server.tools[kind] ? [[dialect.tools?.[kind], server.tools[kind]] as const] : [],
  );
  const said = limits.filter(([key]) => key);
  const entry = Object.fromEntries([...Object.entries({ ...shape, ...fields }).filter(saysSomething), ...said, ...off]);
  const literals = mapTexts(placed, (text) => text.replace(VARIABLE, '$VAR'));
  if (findSecrets([literals.target.join(' '), literals.cwd].join('\n')).length > 0) {
    throw cannotCopy('it seems to hold a secret that cannot be made a variable.', 'Take it out, and sync again.');
  }
  return { entry, notes, isUnlimited: said.length < limits.length };
}
