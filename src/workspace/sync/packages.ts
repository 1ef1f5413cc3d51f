import { posix } from 'node:path';
import { gitList } from '../../git/index.ts';
import { escapeRegExp, unique } from '../../util/index.ts';
import type { AgentFiles, LoadedPath } from './agent-files.ts';
import type { Reader } from './item.ts';

/** Agents' files in these folders are third-party code or examples. */
const FOREIGN_FOLDER = /(?:^|\/)(?:\.[^/]+|node_modules|vendor|third_party|fixtures|testdata|templates)\//;
const SAMPLE_FOLDER = /(?:^|\/)_*(?:examples?|samples?|template|tests?|fixtures?)_*\//;

/** The files below the root that git lists and that have one of these names, or are in a folder of such a name. */
function listBelowRoot({ project }: AgentFiles, names: string[]): string[] {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--'];
  return (project.repository && gitList(project, [...args, ...names.map((name) => `*/${name}`)])) ?? [];
}

export const nestedFiles = (agentFiles: AgentFiles, names: string[]): string[] =>
  listBelowRoot(agentFiles, names).filter((path) => !FOREIGN_FOLDER.test(path));

/** The subfolders that have any of these files or folders, other than examples and other people's code. */
export function foldersWith(agentFiles: AgentFiles, names: string[]): string[] {
  const before = new RegExp(`^.+?(?=/(?:${names.map(escapeRegExp).join('|')})(?:/|$))`);
  const paths = listBelowRoot(agentFiles, [...names, ...names.map((name) => `${name}/*`)]);
  return unique(paths.flatMap((path) => before.exec(path)?.[0] ?? [])).filter(
    (scope) => !FOREIGN_FOLDER.test(`${scope}/`) && !SAMPLE_FOLDER.test(`${scope}/`),
  );
}

/** The subfolders that have rules or skills of their own, as a monorepo's packages do. */
export function packagesOf(agentFiles: AgentFiles): string[] {
  return agentFiles.once('packages', () => {
    const folders = unique(
      agentFiles.readers.flatMap(({ layout }) => [
        ...(layout.skills ?? []),
        ...(layout.rules?.folders.map(({ path }) => path) ?? []),
      ]),
    );
    return foldersWith(agentFiles, folders);
  });
}

/** The places in a package, or without one, at the root. */
export function placesIn<T extends { path: string }>(
  agentFiles: AgentFiles,
  scope: string | undefined,
  formatsOf: (reader: Reader) => T[] | undefined,
): LoadedPath<T>[] {
  return agentFiles.places((reader) =>
    (formatsOf(reader) ?? []).map((format) => ({ ...format, path: posix.join(scope ?? '', format.path) })),
  );
}
