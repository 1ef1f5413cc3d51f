import type { Manifest } from '../../drift/index.ts';

export type Ecosystem = 'node' | 'python' | 'go' | 'rust';

export type Purpose = 'install' | 'run' | 'build' | 'test' | 'lint' | 'typecheck' | 'format';

export interface ProjectCommand {
  command: string;
  purpose?: Purpose;
  /** The instruction file or the CI file that gives the command. */
  source?: string;
}

export interface Dependency {
  name: string;
  /** The version as declared, if the manifest gives one. */
  version?: string;
  /** True for a development or optional dependency. */
  dev: boolean;
}

export interface EntryPoint {
  path: string;
  type: 'program' | 'library';
  /** The command that a program is installed as. */
  name?: string;
}

/** One manifest's facts. Paths are from the project's root. */
export interface Package {
  ecosystem: Ecosystem;
  manifest: string;
  folder: string;
  name?: string;
  version?: string;
  description?: string;
  packageManager: string;
  dependencies: Dependency[];
  /** The commands as they are typed in `folder`. */
  commands: ProjectCommand[];
  entryPoints: EntryPoint[];
  /** Globs of its workspace's folders, from `folder`. One that starts with `!` excludes. */
  members: string[];
}

export type PackageFacts = Omit<Package, 'manifest' | 'folder'>;

/** The project's files, as a reader of one folder sees them. */
export interface Folder {
  path: string;
  /** Every file under the folder, relative to it. */
  files(): string[];
  has(file: string): boolean;
  /** True when the file is in this folder or any above it. */
  inherits(file: string): boolean;
  read(file: string): string | undefined;
  /** What the drift check sees in a manifest here. */
  manifest(file: string): Manifest | undefined;
}

export interface EcosystemReader {
  /** A folder with any of these is a package. */
  manifests: string[];
  /** Throws when the manifest does not parse. Entry points are relative to the folder, and need not exist. */
  read(folder: Folder, manifest: string): PackageFacts;
}
