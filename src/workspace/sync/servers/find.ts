import { isAbsolute, resolve } from 'node:path';
import { asObject, type McpFile, parseSettings } from '../../../agents/index.ts';
import { shownPath } from '../../../edits/index.ts';
import { readText, unlessFailed } from '../../../util/index.ts';
import { canonicalJson } from '../../editing/syntax.ts';
import type { AgentFiles, LoadedPath } from '../agent-files.ts';
import { asciiName, type Copy, cannotCopy, type Item, type Reader, withSuffix } from '../item.ts';
import { entryTarget, entryWrite } from '../targets.ts';
import { readServer } from './read.ts';
import { withoutSecrets } from './secrets.ts';
import { withFolders, withoutFolderNames, writeServer } from './write.ts';

function filesOf(agentFiles: AgentFiles, { layout: { mcp }, isUser }: Reader): McpFile[] {
  return isUser ? [mcp.user(agentFiles.project.host)] : mcp.project((path) => agentFiles.exists(path));
}

/** The files in which an agent that loads a server turns it off. */
function switchedOffIn(agentFiles: AgentFiles, readers: Reader[], name: string): string[] {
  const { project } = agentFiles;
  const read = (path: string): unknown =>
    agentFiles.once(`settings in ${path}`, () =>
      parseSettings(unlessFailed(() => (isAbsolute(path) ? readText(path) : agentFiles.draft.text(path)))),
    );
  return readers.flatMap(({ layout, isUser }) =>
    (layout.mcp.switches?.(project.host, project.root) ?? [])
      .filter(({ path, isOff }) => (!isUser || isAbsolute(path)) && isOff(read(path), name))
      .map(({ path }) => path),
  );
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
  const offIn = switchedOffIn(agentFiles, readers, name);
  // One person's choice to disable a server must not change the copies that a team shares.
  const isPersonal = (path: string): boolean => !readers[0]?.isUser && (isAbsolute(path) || path.includes('.local.'));
  const isOff = read.server.isOff || !offIn.every(isPersonal);
  const found = withFolders({ ...read.server, isOff }, agentFiles.project, false);
  const { server, notes: secretNotes } = withoutSecrets(name, found);
  const copyFor = (reader: Reader, suffix?: string): Copy => {
    const [file] = filesOf(agentFiles, reader);
    if (!file) throw cannotCopy('it keeps nothing of this kind in a project.');
    const copyName = withSuffix(asciiName(name), suffix);
    const [personal] = isOff
      ? []
      : offIn.map((path) => shownPath(agentFiles.project, resolve(agentFiles.project.root, path)));
    if (personal && !entryTarget(agentFiles, file, copyName).hash())
      throw cannotCopy(`you turned it off in ${personal}.`);
    if (personal)
      agentFiles.warnings.add(`You turned the MCP server "${name}" off in ${personal}, but its copies are on.`);
    const written = writeServer(withFolders(server, agentFiles.project, reader.isUser), file.dialect);
    const isRelative = reader.isUser && server.target.some((part) => /^\.\.?(?:[\\/]|$)/.test(part));
    const notes = [
      ...secretNotes,
      ...read.notes,
      ...written.notes,
      ...(reader.isUser && !readers.some(({ isUser }) => isUser) ? ['it is now started in every project.'] : []),
      ...(isRelative ? ['it has a relative path, and may be started in any folder there.'] : []),
      ...(copyName === name ? [] : [`it is called "${copyName}" there.`]),
    ];
    return {
      ...entryWrite(agentFiles, file, copyName, written.entry),
      readers: agentFiles.readersOf(places, file.path),
      notes,
      ...(written.isUnlimited && {
        heldBack: 'It could do more there, where its list of tools cannot be said.',
        losses: ['it is not held to its list of tools'],
      }),
    };
  };
  // Not every file can name a transport, or turn a server off.
  const { target, env, headers, cwd } = withoutFolderNames(server);
  const meaning = canonicalJson({ target, env, headers, cwd });
  const source = entryTarget(agentFiles, format, name);
  return [{ kind: 'server', name, target: source, readers, meaning, place: source.path, isOff, copyFor }];
}

export function findServers(agentFiles: AgentFiles): Item[] {
  const places = agentFiles.places((reader) => filesOf(agentFiles, reader));
  return places.flatMap((place) => {
    const { path, key } = place.format;
    const entries = agentFiles.attempt(place.path, () => asObject(agentFiles.draft.value(path, key))) ?? {};
    return Object.entries(entries).flatMap(([name, entry]) => serverItem(agentFiles, places, place, name, entry));
  });
}
