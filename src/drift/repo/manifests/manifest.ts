import { errorMessage } from '../../../util/index.ts';
import { folderOf, isForeign, nameOf } from '../../paths.ts';
import { MAX_SOURCE_BYTES, type Snapshot } from '../snapshot.ts';
import { readDockerfile, readJobs, readToolVersions, readVersionFile } from './environments.ts';
import * as packages from './packages.ts';
import { readJustfile, readMakefile, readMise, readRakefile, readTaskfile } from './tasks.ts';
import type { Declarations, Declared } from './values.ts';

/** Each kind of manifest: how its path ends, and what reads it. An `environment` is where the project is built or run. */
const READERS = [
  [/package\.json/, 'npm', packages.readPackageJson],
  [/pyproject\.toml|Pipfile/, 'python', packages.readPyproject],
  [/(?:[\w.-]*requirements[\w.-]*|requirements\/[\w.-]+)\.(?:txt|in)/, 'python', packages.readRequirements],
  [/Cargo\.toml/, 'cargo', packages.readCargo],
  [/go\.mod/, 'go', packages.readGoMod],
  [/composer\.json/, 'composer', packages.readComposer],
  [/Gemfile|[\w.-]+\.gemspec/, 'gem', packages.readGemfile],
  [/pom\.xml/, 'maven', packages.readPom],
  [/[\w.-]+\.gradle(?:\.kts)?|gradle-wrapper\.properties/, 'gradle', packages.readGradle],
  [/\w+\.versions\.toml/, 'gradle', packages.readGradleCatalog],
  [/[\w.-]+\.[cf]sproj|Directory\.(?:Build|Packages)\.props/, 'dotnet', packages.readDotnet],
  [/CMakeLists\.txt|[\w.-]+\.cmake/, 'cmake', packages.readCMake],
  [/CMakePresets\.json/, 'cmake', packages.readCMakePresets],
  [/\.nvmrc|\.(?:node|python|ruby|java)-version|rust-toolchain(?:\.toml)?/, 'toolchain', readVersionFile],
  [/\.tool-versions/, 'toolchain', readToolVersions],
  [/\.?mise(?:\.\w+|\/config)?\.toml/, 'mise', readMise],
  [/(?:\w+\.)?Dockerfile(?:\.\w+)?/, 'environment', readDockerfile],
  [/(?:(?:docker-)?compose(?:[.-][\w.-]+)?|\.github\/workflows\/[\w.-]+)\.ya?ml/, 'environment', readJobs],
  [/(?:GNU)?[Mm]akefile(?:\.(?!am$|in$)\w+)?|[^/]*\.mk/, 'make', readMakefile],
  [/\.?[Jj]ustfile|JUSTFILE|[^/]*\.just/, 'just', readJustfile],
  [/[Tt]askfile(?:\.dist)?\.ya?ml/, 'task', readTaskfile],
  [/Rakefile|[\w.-]+\.rake/, 'rake', readRakefile],
] as const satisfies [RegExp, string, (text: string, name: string) => Declared][];

export type ManifestKind = (typeof READERS)[number][1];

/** A file that declares scripts, dependencies or a toolchain. */
export interface Manifest extends Declarations {
  path: string;
  folder: string;
  kind: ManifestKind;
  /** Why the file cannot be parsed. Then nothing is known of what it declares. */
  problem?: string;
}

/** One group for each reader, so that one test rules out nearly every file. */
const ANY_NAME = new RegExp(`^(?:${READERS.map(([name]) => `(${name.source})`).join('|')})$`);
/** Only in these folders does more than a file's name matter. */
const MANIFEST_FOLDER = /(?<=^|\/)(?:\.github\/workflows|requirements|\.?mise)\/[^/]+$/;
/** Most files are source, whose names need no closer look. */
const SOURCE = /\.(?:[jt]sx?|py|go|rs|rb|java|cs|md|png|svg)$/;

function readerOf(path: string): (typeof READERS)[number] | undefined {
  if (SOURCE.test(path.slice(-5))) return undefined;
  const groups = ANY_NAME.exec(nameOf(path)) ?? ANY_NAME.exec(MANIFEST_FOLDER.exec(path)?.[0] ?? '');
  return groups ? READERS[groups.slice(1).findIndex(Boolean)] : undefined;
}

export function manifestKind(path: string): ManifestKind | undefined {
  const kind = readerOf(path)?.[1];
  return kind && !isForeign(path) ? kind : undefined;
}

export function parseManifest(path: string, text: string): Manifest {
  const [, kind = 'toolchain', read] = readerOf(path) ?? [];
  const empty = {
    path,
    folder: folderOf(path),
    kind,
    scripts: new Map(),
    parts: {},
    hasHiddenScripts: false,
    dependencies: [],
    toolchains: [],
  };
  try {
    return { ...empty, ...read?.(text, nameOf(path)) };
  } catch (error) {
    return { ...empty, hasHiddenScripts: true, problem: errorMessage(error).split('\n')[0] };
  }
}

export function readManifests(snapshot: Snapshot): Manifest[] {
  const paths = snapshot.files.filter(manifestKind);
  return snapshot
    .read(paths, MAX_SOURCE_BYTES)
    .flatMap((text, index) => (typeof text === 'string' ? parseManifest(paths[index] ?? '', text) : []));
}
