import { entriesOf, textOf } from '../../drift/index.ts';
import { parseYamlFile } from '../../markdown/index.ts';
import { dig } from '../../util/index.ts';
import { scriptCommand } from './commands.ts';
import type { Dependency, EcosystemReader, EntryPoint, Folder, PackageFacts } from './types.ts';

const MANAGERS_BY_FILE = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};
const LIFECYCLE =
  /^(?:(?:pre|post)?(?:install|uninstall|prepare)|(?:pre|post)(?:pack|publish|version)|prepublishOnly)$/;
/** What `npm init` leaves as the test script. */
const NO_TESTS = /no test specified/;
/** A key such as `//` or `--- Tests ---` is a comment. */
const QUOTABLE = /^[\p{L}\p{N}_@.][^'\n]{0,80}$/u;
const BUILD_FOLDER = /^(?:dist|build|lib|out)\/(?:(?:esm|cjs)\/)?/;
const SOURCE_EXTENSIONS = ['.ts', '.tsx', '.mts', '.js', '.jsx', '.mjs', '.cjs'];

function managerOf(folder: Folder, json: unknown): string {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(textOf(dig(json, 'packageManager')))?.[1];
  if (declared || folder.has('package-lock.json')) return declared ?? 'npm';
  return Object.entries(MANAGERS_BY_FILE).find(([file]) => folder.inherits(file))?.[1] ?? 'npm';
}

/** A manifest names built files, which git seldom has. Their source is what an agent should open. */
function sourceOf(folder: Folder, declared: string): string | undefined {
  const path = declared.replace(/^\.\//, '');
  const stem = path.replace(/(?:\.d)?\.[cm]?[jt]sx?$/, '');
  const withExtensions = (base: string): string[] => SOURCE_EXTENSIONS.map((extension) => base + extension);
  const sources = BUILD_FOLDER.test(stem) ? withExtensions(stem.replace(BUILD_FOLDER, 'src/')) : [];
  return [...sources, path, ...withExtensions(stem), ...withExtensions(`${stem}/index`)].find(folder.has);
}

function firstTarget(exports: unknown): string {
  if (typeof exports === 'string') return exports;
  const conditions = entriesOf(exports).filter(([key]) => key === '.' || !key.startsWith('.'));
  return conditions.map(([, value]) => firstTarget(value)).find(Boolean) ?? '';
}

function entryPointsOf(folder: Folder, json: unknown): EntryPoint[] {
  const bin = dig(json, 'bin');
  const bins = typeof bin === 'string' ? [[textOf(dig(json, 'name')).replace(/^.*\//, ''), bin]] : entriesOf(bin);
  const started = /^(?:node|tsx|ts-node|bun) (?:--\S+ )*([\w./-]+)$/.exec(textOf(dig(json, 'scripts', 'start')))?.[1];
  const main = firstTarget(dig(json, 'exports')) || textOf(dig(json, 'main'));
  const declared: EntryPoint[] = [
    ...bins.map(([name, path]): EntryPoint => ({ path: textOf(path), type: 'program', name })),
    { path: started ?? '', type: 'program' },
    { path: main || 'index.js', type: 'library' },
  ];
  return declared.map((entry) => ({ ...entry, path: (entry.path && sourceOf(folder, entry.path)) || '' }));
}

function dependenciesOf(json: unknown): Dependency[] {
  return ['dependencies', 'peerDependencies', 'optionalDependencies', 'devDependencies'].flatMap((group) =>
    entriesOf(dig(json, group)).map(([name, range]) => ({
      name,
      version: textOf(range),
      dev: /^dev|^opt/.test(group),
    })),
  );
}

export const node: EcosystemReader = {
  manifests: ['package.json'],
  read(folder, manifest): PackageFacts {
    const json: unknown = JSON.parse(folder.read(manifest) ?? '');
    const manager = managerOf(folder, json);
    const scripts = new Map(entriesOf(dig(json, 'scripts')));
    const typed = [...scripts.keys()].filter((name) => {
      const isTwin = /^(?:pre|post)/.test(name) && scripts.has(name.replace(/^(?:pre|post)/, ''));
      return QUOTABLE.test(name) && !isTwin && !LIFECYCLE.test(name);
    });
    const pnpm = parseYamlFile(folder.read('pnpm-workspace.yaml') ?? '');
    const members = dig(pnpm, 'packages') ?? dig(json, 'workspaces', 'packages') ?? dig(json, 'workspaces');
    return {
      ecosystem: 'node',
      name: textOf(dig(json, 'name')),
      version: textOf(dig(json, 'version')),
      description: textOf(dig(json, 'description')),
      packageManager: manager,
      dependencies: dependenciesOf(json),
      commands: [
        { command: `${manager} install`, purpose: 'install' },
        // Always with `run`: `bun test` and `pnpm deploy` are not the scripts of those names.
        ...typed.map((name) =>
          NO_TESTS.test(textOf(scripts.get(name)))
            ? { command: `${manager} run ${name}` }
            : scriptCommand(`${manager} run`, name),
        ),
      ],
      entryPoints: entryPointsOf(folder, json),
      members: Array.isArray(members) ? members.map(textOf) : [],
    };
  },
};
