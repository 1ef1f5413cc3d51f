import { basename } from 'node:path';
import { isUnder, manifestKind, nameOf, workingTree } from '../../drift/index.ts';
import { type Project, projectPath } from '../../project/index.ts';
import { scrubDeep } from '../../secrets/index.ts';
import { unique, uniqueBy } from '../../util/index.ts';
import { isPlainName, taskCommands } from './commands.ts';
import { type FolderSummary, folderMap, languagesOf } from './layout.ts';
import { findPackages, folderViews } from './packages.ts';
import { statedCommands } from './stated.ts';
import { findTooling, type ToolKind } from './tooling.ts';
import type { EntryPoint, Folder, Package, ProjectCommand } from './types.ts';

export type ScannedPackage = Omit<Package, 'members' | 'entryPoints'>;

/** What a project's files state about it. Nothing here is a guess. */
export interface Scan {
  name: string;
  description?: string;
  languages: string[];
  toolchains: { name: string; version: string; source: string }[];
  /** The packages that are built by themselves, the root's first. */
  packages: ScannedPackage[];
  /** The members of their workspaces. */
  workspaces: ScannedPackage[];
  /** The commands as they are typed at the root, the project's own choice first. */
  commands: ProjectCommand[];
  entryPoints: EntryPoint[];
  folders: FolderSummary[];
  tooling: Record<ToolKind, string[]>;
  /** The names, never the values, in an example of `.env`. */
  environment?: { file: string; variables: string[] };
  /** The readme, and guides for contributors. */
  documents: string[];
  ci: string[];
}

const DOCUMENT =
  /^(?:(?:docs?|\.github)\/(?!readme))?(?:readme|contributing|architecture|development)(?:\.(?:md|rst|txt))?$/i;
const CI = /^(?:\.github\/workflows\/[^/]+\.ya?ml|\.gitlab-ci\.yml|\.circleci\/config\.yml|Jenkinsfile)$/;

const CHECKS: ProjectCommand['purpose'][] = ['test', 'lint', 'typecheck', 'format'];

function commandsAtRoot({ folder, commands }: Package): ProjectCommand[] {
  if (folder === '') return commands;
  return isPlainName(folder) ? commands.map((one) => ({ ...one, command: `cd ${folder} && ${one.command}` })) : [];
}

/** What the project tells people to run, then its scripts, then its CI, and last a language's defaults. The root's come first. */
function orderedCommands(
  root: Folder,
  tops: Package[],
  sources: Record<'documents' | 'ci', string[]>,
): ProjectCommand[] {
  const own = taskCommands(root);
  const scripts = [...own, ...tops.filter(({ ecosystem }) => ecosystem === 'node').flatMap(commandsAtRoot)];
  const defaults = tops.filter(({ ecosystem }) => ecosystem !== 'node').flatMap(commandsAtRoot);
  const { written: mentioned, inCi } = statedCommands(root, sources, scripts);
  // A text that only names a tool, as in "run `cargo clippy`", says less than the usual command does.
  const written = mentioned.filter(({ command }) => !defaults.some((one) => one.command.startsWith(`${command} `)));
  const stated = [...written, ...inCi];
  // The project's own way to run a tool replaces the usual one.
  const toolOf = ({ command }: ProjectCommand): string =>
    command.replace(/\b[A-Z_]+=\S+ /g, '').replace(/ (?:[-.]|\S*\/)[^&]*$/, '');
  // A script of the project's for a purpose, such as `script/lint` or `make test`, replaces the language's default.
  const isReplaced = (one: ProjectCommand): boolean =>
    stated.some((other) => toolOf(other) === toolOf(one)) ||
    (CHECKS.includes(one.purpose) &&
      !one.command.startsWith('cd ') &&
      own.some(({ purpose }) => purpose === one.purpose));
  const usual = defaults.filter((one) => !isReplaced(one));
  const isBelow = ({ command }: ProjectCommand): number => Number(command.startsWith('cd '));
  return uniqueBy([...written, ...scripts, ...inCi, ...usual], ({ command }) => command).sort(
    (a, b) => isBelow(a) - isBelow(b),
  );
}

function toolchainsOf(root: Folder, tops: Package[]): Scan['toolchains'] {
  const pins = root.files().filter((path) => !path.includes('/') && manifestKind(path) === 'toolchain');
  return [...tops.map(({ manifest }) => manifest), ...pins].flatMap((source) => {
    const stated = (root.manifest(source)?.toolchains ?? []).filter(([name, version]) => name && /\d/.test(version));
    // A go.mod also names the toolchain that it prefers, after the version that it needs.
    return uniqueBy(stated, ([name]) => name).map(([name, version]) => ({ name, version, source }));
  });
}

function environmentOf(root: Folder): Scan['environment'] {
  const file = ['.env.example', '.env.sample', '.env.template'].find(root.has);
  const variables = unique(root.read(file ?? '')?.match(/(?<=^(?:export )?)[A-Z][A-Z\d_]*(?==)/gm) ?? []);
  return file && variables.length > 0 ? { file, variables } : undefined;
}

export async function scanProject(project: Project): Promise<Scan> {
  const tree = await workingTree(project);
  const store = projectPath(project, project.store);
  const snapshot = { ...tree, files: tree.files.filter((path) => !isUnder(store, path)).sort() };
  const root = folderViews(project, snapshot)('');
  const { tops, members } = findPackages(project, snapshot);
  const all = [...tops, ...members];
  const main = tops.find(({ folder, name }) => folder === '' && name);
  const published = ({ members: _, entryPoints: __, ...rest }: Package): ScannedPackage => rest;
  const documents = snapshot.files.filter((path) => DOCUMENT.test(path));
  const ci = snapshot.files.filter((path) => CI.test(path));
  const scan: Scan = {
    name:
      main?.ecosystem === 'go'
        ? nameOf((main.name ?? '').replace(/\/v\d+$/, ''))
        : (main?.name ?? basename(project.root)),
    description: main?.description,
    languages: languagesOf(snapshot.files),
    toolchains: toolchainsOf(root, tops),
    packages: tops.map(published),
    workspaces: members.map(published),
    commands: orderedCommands(root, tops, { documents, ci }),
    entryPoints: all.flatMap(({ entryPoints }) => entryPoints),
    folders: folderMap(snapshot.files),
    tooling: findTooling(all, snapshot.files),
    environment: environmentOf(root),
    documents,
    ci,
  };
  // The scan is scrubbed because its words go into pages and prompts.
  return scrubDeep(project, scan);
}
