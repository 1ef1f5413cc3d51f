import { join, posix } from 'node:path';
import type { OwnSetting } from '../../../agents/index.ts';
import { listFolder, unique } from '../../../util/index.ts';
import type { AgentFiles } from '../agent-files.ts';
import { cannotCopy, type Item, type Kind, type Reader } from '../item.ts';
import { foldersWith } from '../packages.ts';
import { rulesIn } from './entries.ts';
import { findHooks } from './hooks.ts';
import { findPermissions } from './permissions.ts';
import { findSubagents } from './subagents.ts';

const REASONS: Record<OwnSetting['kind'], string> = {
  subagent: 'Only a subagent with a file of its own is copied.',
  permission: 'It is a mode or a sandbox, which means something else to each agent.',
  hook: 'It is written for one agent.',
};
const IN_SUBFOLDER = "Only those at the project's root are copied.";

/** Items that are never copied are still found, so that they can be listed as left behind. */
function neverCopied(
  agentFiles: AgentFiles,
  reader: Reader,
  { kind, path }: { kind: Kind; path: string },
  reason: string,
  names: () => string[],
): Item[] {
  return (agentFiles.attempt(path, names) ?? []).map((name) => ({
    kind,
    name,
    target: { path: agentFiles.realName(path), entry: name, hash: () => undefined, clear: () => undefined },
    readers: [reader],
    meaning: path,
    place: path,
    unportable: reason,
    covers: () => false,
    copyFor(): never {
      throw cannotCopy(reason);
    },
  }));
}

function namesOf(agentFiles: AgentFiles, { path, key }: Omit<OwnSetting, 'kind'>): string[] {
  if (key) return agentFiles.draft.value(path, key) === undefined ? [] : [key.join('.') || 'hooks'];
  return listFolder(join(agentFiles.project.root, agentFiles.realName(path)))
    .map(({ name }) => name)
    .filter((name) => !/^(?:\.|mixai\.)/.test(name));
}

const findOwnSettings = (agentFiles: AgentFiles): Item[] =>
  agentFiles.readers.flatMap((reader) =>
    (reader.guards.ownSettings ?? []).flatMap((setting) =>
      neverCopied(agentFiles, reader, setting, REASONS[setting.kind], () => namesOf(agentFiles, setting)),
    ),
  );

/** A package's own guards hold only for an agent that is started there. */
function findInSubfolders(agentFiles: AgentFiles): Item[] {
  const { root } = agentFiles.project;
  const places = agentFiles.readers.flatMap((reader) => {
    const { subagents = [], permissions, hooks } = reader.guards;
    const all: { kind: Kind; path: string; names(path: string): string[] }[] = [
      ...subagents.map(({ path }) => ({
        kind: 'subagent' as const,
        path,
        names: (at: string) => namesOf(agentFiles, { path: at }),
      })),
      ...(hooks?.(root) ?? []).map(({ path, key }) => ({
        kind: 'hook' as const,
        path,
        names: (at: string) => namesOf(agentFiles, { path: at, key }),
      })),
      ...(permissions?.(root) ?? []).map((file) => ({
        kind: file.isIgnoreFile ? ('ignore' as const) : ('permission' as const),
        path: file.path,
        names: (at: string) => rulesIn(agentFiles, { ...file, path: at }).map(({ name }) => name),
      })),
    ];
    return all.map((place) => ({ ...place, reader }));
  });
  return foldersWith(agentFiles, unique(places.map(({ path }) => path))).flatMap((folder) =>
    places.flatMap(({ kind, path: below, names, reader }) => {
      const path = posix.join(folder, below);
      return agentFiles.exists(path)
        ? neverCopied(agentFiles, reader, { kind, path }, IN_SUBFOLDER, () => names(path))
        : [];
    }),
  );
}

export const findGuards = (agentFiles: AgentFiles, servers: Item[]): Item[] =>
  [findSubagents, findPermissions, findHooks, findOwnSettings, findInSubfolders].flatMap((find) =>
    find(agentFiles, servers),
  );
