import { parse as parseToml } from 'smol-toml';
import { entriesOf, keysOf, textOf, valuesOf } from '../../drift/index.ts';
import { dig } from '../../util/index.ts';
import type {
  Dependency,
  EcosystemReader,
  EntryPoint,
  Folder,
  PackageFacts,
  ProjectCommand,
  Purpose,
} from './types.ts';
import { workspaceGlobs } from './workspace.ts';

const MANAGERS = [
  { name: 'uv', lock: 'uv.lock', install: 'uv sync' },
  { name: 'poetry', lock: 'poetry.lock', install: 'poetry install' },
  { name: 'pdm', lock: 'pdm.lock', install: 'pdm install' },
  { name: 'pipenv', lock: 'Pipfile', install: 'pipenv install --dev' },
];

const TOOLS: [tool: string, command: string, Purpose][] = [
  ['pytest', 'pytest', 'test'],
  ['ruff', 'ruff check .', 'lint'],
  ['flake8', 'flake8', 'lint'],
  ['mypy', 'mypy .', 'typecheck'],
  ['pyright', 'pyright', 'typecheck'],
  ['black', 'black .', 'format'],
];
const DEV_REQUIREMENTS = [
  'requirements-dev.txt',
  'dev-requirements.txt',
  'requirements_dev.txt',
  'requirements-test.txt',
];
const USUAL_PROGRAMS = ['manage.py', 'main.py', 'app.py'];

const normalized = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '_');

function dependenciesOf(folder: Folder, toml: unknown): Dependency[] {
  const namesIn = (lines: unknown): string[] =>
    valuesOf(lines)
      .map(textOf)
      .map((line) => /^[\w.-]*/.exec(line.trim())?.[0] ?? '');

  const runtime = new Set([
    ...namesIn(dig(toml, 'project', 'dependencies')),
    ...keysOf(dig(toml, 'tool', 'poetry', 'dependencies')),
    ...keysOf(parseToml(folder.read('Pipfile') ?? '').packages),
  ]);
  return ['pyproject.toml', 'Pipfile', 'requirements.txt', ...DEV_REQUIREMENTS].flatMap((file) =>
    (folder.manifest(file)?.dependencies ?? []).map(([name, version]) => ({
      name,
      version,
      dev: file !== 'requirements.txt' && !runtime.has(name),
    })),
  );
}

function entryPointsOf(folder: Folder, toml: unknown, name: string): EntryPoint[] {
  const fileOf = (module: string, endings: string[]): string =>
    ['src/', '']
      .flatMap((start) => endings.map((ending) => start + module.replaceAll('.', '/') + ending))
      .find(folder.has) ?? '';
  const scripts = entriesOf(dig(toml, 'project', 'scripts') ?? dig(toml, 'tool', 'poetry', 'scripts'));
  return [
    ...scripts.map(([command, target]): EntryPoint => {
      const module = textOf(target).split(':')[0] ?? '';
      return { path: fileOf(module, ['.py', '/__init__.py']), type: 'program', name: command };
    }),
    { path: fileOf(normalized(name), ['/__main__.py']), type: 'program' },
    { path: fileOf(normalized(name), ['/__init__.py']), type: 'library' },
    ...USUAL_PROGRAMS.map((path): EntryPoint => ({ path, type: 'program' })),
  ];
}

function pipInstalls(folder: Folder, toml: unknown): string[] {
  const isInstallable = folder.has('setup.py') || dig(toml, 'project') !== undefined;
  const lists = ['requirements.txt', ...DEV_REQUIREMENTS].filter(folder.has);
  return [...(isInstallable ? ['pip install -e .'] : []), ...lists.map((file) => `pip install -r ${file}`)];
}

export const python: EcosystemReader = {
  manifests: ['pyproject.toml', 'setup.py', 'Pipfile', 'requirements.txt'],
  read(folder): PackageFacts {
    const toml = parseToml(folder.read('pyproject.toml') ?? '');
    const about = (key: string): string => textOf(dig(toml, 'project', key) ?? dig(toml, 'tool', 'poetry', key));
    const manager =
      MANAGERS.find(({ lock }) => folder.inherits(lock)) ?? MANAGERS.find(({ name }) => dig(toml, 'tool', name));
    const dependencies = dependenciesOf(folder, toml);
    const used = TOOLS.filter(([tool]) => dependencies.some(({ name }) => normalized(name) === tool));
    const installs = manager ? [manager.install] : pipInstalls(folder, toml);
    const commands: ProjectCommand[] = [
      ...installs.map((command): ProjectCommand => ({ command, purpose: 'install' })),
      ...used.map(([tool, command, purpose]) => {
        // An argument would override the files that the tool's settings name.
        const line = dig(toml, 'tool', tool, 'files') ? tool : command;
        return { command: manager ? `${manager.name} run ${line}` : line, purpose };
      }),
    ];

    return {
      ecosystem: 'python',
      name: about('name'),
      version: about('version'),
      description: about('description'),
      packageManager: manager?.name ?? 'pip',
      dependencies,
      commands,
      entryPoints: entryPointsOf(folder, toml, about('name')),
      members: workspaceGlobs(dig(toml, 'tool', 'uv', 'workspace')),
    };
  },
};
