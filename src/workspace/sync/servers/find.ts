import { asObject, type McpFile } from '../../../agents/index.ts';
import { canonicalJson } from '../../editing/syntax.ts';
import type { AgentFiles, LoadedPath } from '../agent-files.ts';
import { type Copy, cannotCopy, type Item, type Reader } from '../item.ts';
import { entryTarget, entryWrite } from '../targets.ts';
import { readServer } from './read.ts';
import { withoutSecrets } from './secrets.ts';
import { withFolders, withoutFolderNames, writeServer } from './write.ts';

const PORTABLE_NAME = /^[\w-]+$/;

function filesOf(agentFiles: AgentFiles, { layout: { mcp }, isUser }: Reader): McpFile[] {
  return isUser ? [mcp.user(agentFiles.project.host)] : mcp.project((path) => agentFiles.exists(path));
}

function serverItem(
  agentFiles: AgentFiles,
  places: LoadedPath<McpFile>[],
  { format, readers }: LoadedPath<McpFile>,
  name: string,
  entry: unknown,
): Item[] {
  const read = readServer(asObject(entry), format.dialect);
  if (!read) {
    agentFiles.warnings.add(
      `"${name}" in ${agentFiles.realName(format.path)} has no command or address, so it was left out.`,
    );
    return [];
  }
  const { server, notes: secretNotes } = withoutSecrets(name, withFolders(read.server, agentFiles.project, false));
  const copyFor = (reader: Reader): Copy => {
    const [file] = filesOf(agentFiles, reader);
    if (!file) throw cannotCopy('it keeps nothing of this kind in a project.');
    const written = writeServer(withFolders(server, agentFiles.project, reader.isUser), file.dialect);
    const isRelative = reader.isUser && server.target.some((part) => /^\.\.?(?:[\\/]|$)/.test(part));
    const notes = [
      ...secretNotes,
      ...read.notes,
      ...written.notes,
      ...(reader.isUser && !readers.some(({ isUser }) => isUser) ? ['it is now started in every project.'] : []),
      ...(isRelative ? ['it has a relative path, and may be started in any folder there.'] : []),
      ...(PORTABLE_NAME.test(name) ? [] : ['some agents take only letters, digits, "_" and "-" in a name.']),
    ];
    return {
      ...entryWrite(agentFiles, file, name, written.entry),
      readers: agentFiles.readersOf(places, file.path),
      notes,
    };
  };
  // Not every file can name a transport, or turn a server off.
  const { target, env, headers, cwd } = withoutFolderNames(server);
  const meaning = canonicalJson({ target, env, headers, cwd });
  return [{ kind: 'server', name, target: entryTarget(agentFiles, format, name), readers, meaning, copyFor }];
}

export function findServers(agentFiles: AgentFiles): Item[] {
  const places = agentFiles.places((reader) => filesOf(agentFiles, reader));
  return places.flatMap((place) => {
    const { path, key } = place.format;
    const entries = agentFiles.attempt(place.path, () => asObject(agentFiles.draft.value(path, key))) ?? {};
    return Object.entries(entries).flatMap(([name, entry]) => serverItem(agentFiles, places, place, name, entry));
  });
}
