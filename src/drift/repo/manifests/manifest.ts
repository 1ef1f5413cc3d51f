import { folderOf, isForeign, nameOf } from '../../paths.ts';
import { MAX_SOURCE_BYTES, type Snapshot } from '../snapshot.ts';
import {
  readCargo,
  readGoMod,
  readPackageJson,
  readPyproject,
  readRequirements,
  readToolchainFile,
} from './packages.ts';
import { readJustfile, readMakefile, readTaskfile } from './tasks.ts';
import type { Declarations, Declared } from './values.ts';

export type ManifestKind = 'npm' | 'python' | 'cargo' | 'go' | 'toolchain' | 'make' | 'just' | 'task';

/** A file that declares scripts, dependencies or a toolchain. */
export interface Manifest extends Declarations {
  path: string;
  folder: string;
  kind: ManifestKind;
}

const READERS: [name: RegExp, ManifestKind, (text: string, name: string) => Declared][] = [
  [/^package\.json$/, 'npm', readPackageJson],
  [/^(?:pyproject\.toml|Pipfile)$/, 'python', readPyproject],
  [/^[\w.-]*requirements[\w.-]*\.(?:txt|in)$/, 'python', readRequirements],
  [/^Cargo\.toml$/, 'cargo', readCargo],
  [/^go\.mod$/, 'go', readGoMod],
  [
    /^(?:\.nvmrc|\.node-version|\.python-version|\.tool-versions|\.?mise\.toml|rust-toolchain(?:\.toml)?)$/,
    'toolchain',
    readToolchainFile,
  ],
  [/^(?:GNU)?[Mm]akefile(?:\.(?!am$|in$)\w+)?$|\.mk$/, 'make', readMakefile],
  [/^\.?justfile$|\.just$/i, 'just', readJustfile],
  [/^taskfile(?:\.dist)?\.ya?ml$/i, 'task', readTaskfile],
];

/** Rules out nearly every file in one test. */
const ANY_NAME = new RegExp(READERS.map(([name]) => name.source).join('|'), 'i');

function readerOf(path: string): (typeof READERS)[number] | undefined {
  const name = nameOf(path);
  return ANY_NAME.test(name) ? READERS.find(([pattern]) => pattern.test(name)) : undefined;
}

export const manifestKind = (path: string): ManifestKind | undefined =>
  isForeign(path) ? undefined : readerOf(path)?.[1];

/** A file that cannot be parsed declares nothing that we can see. */
export function parseManifest(path: string, text: string): Manifest {
  const [, kind = 'toolchain', read] = readerOf(path) ?? [];
  const empty = {
    path,
    folder: folderOf(path),
    kind,
    scripts: new Map(),
    hasHiddenScripts: false,
    dependencies: [],
    toolchains: [],
  };
  try {
    return { ...empty, ...read?.(text, nameOf(path)) };
  } catch {
    return { ...empty, hasHiddenScripts: true };
  }
}

export function readManifests(snapshot: Snapshot): Manifest[] {
  const paths = snapshot.files.filter(manifestKind);
  return snapshot
    .read(paths, MAX_SOURCE_BYTES)
    .flatMap((text, index) => (typeof text === 'string' ? parseManifest(paths[index] ?? '', text) : []));
}
