import { parse as parseToml } from 'smol-toml';
import { entriesOf, textOf, valuesOf } from '../../drift/index.ts';
import { dig } from '../../util/index.ts';
import type { Dependency, EcosystemReader, EntryPoint, Folder, PackageFacts } from './types.ts';
import { workspaceGlobs } from './workspace.ts';

function dependenciesOf(toml: unknown): Dependency[] {
  const owners = [toml, ...valuesOf(dig(toml, 'target'))];
  return ['dependencies', 'dev-dependencies', 'build-dependencies'].flatMap((group) =>
    [...owners, dig(toml, 'workspace')]
      .flatMap((owner) => entriesOf(dig(owner, group)))
      .map(([name, spec]) => ({
        name,
        // To Cargo, "1.2" means ^1.2.
        version: (textOf(spec) || textOf(dig(spec, 'version'))).replace(/^(?=\d)/, '^'),
        dev: group !== 'dependencies' || dig(spec, 'optional') === true,
      })),
  );
}

function entryPointsOf(folder: Folder, toml: unknown, name: string): EntryPoint[] {
  const declared = valuesOf(dig(toml, 'bin')).map((bin): EntryPoint => {
    const binName = textOf(dig(bin, 'name'));
    const usual = [`src/bin/${binName}.rs`, 'src/main.rs'].find(folder.has);
    return { path: textOf(dig(bin, 'path')) || usual || '', type: 'program', name: binName };
  });
  const found = folder.files().flatMap((path): EntryPoint[] => {
    const binName = path === 'src/main.rs' ? name : /^src\/bin\/([^/]+?)(?:\/main)?\.rs$/.exec(path)?.[1];
    return binName ? [{ path, type: 'program', name: binName }] : [];
  });
  return [...declared, ...found, { path: textOf(dig(toml, 'lib', 'path')) || 'src/lib.rs', type: 'library' }];
}

export const rust: EcosystemReader = {
  manifests: ['Cargo.toml'],
  read(folder, manifest): PackageFacts {
    const toml = parseToml(folder.read(manifest) ?? '');
    const about = (key: string): string =>
      textOf(dig(toml, ...(dig(toml, 'package', key, 'workspace') ? ['workspace'] : []), 'package', key));
    const all = valuesOf(dig(toml, 'workspace', 'members')).length > 0 ? ' --workspace' : '';
    return {
      ecosystem: 'rust',
      name: about('name'),
      version: about('version'),
      description: about('description'),
      packageManager: 'cargo',
      dependencies: dependenciesOf(toml),
      commands: [
        { command: `cargo build${all}`, purpose: 'build' },
        { command: `cargo test${all}`, purpose: 'test' },
        { command: `cargo clippy${all}`, purpose: 'lint' },
        { command: `cargo fmt${all && ' --all'}`, purpose: 'format' },
      ],
      entryPoints: entryPointsOf(folder, toml, about('name')),
      members: workspaceGlobs(dig(toml, 'workspace')),
    };
  },
};
