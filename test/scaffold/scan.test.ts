import { expect, test } from 'vitest';
import { CHECKERS } from '../../checkers/index.ts';
import { checkDrift } from '../../src/drift/index.ts';
import { applySetup, planSetup, renderScan, scanProject } from '../../src/scaffold/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { SHOP } from './support.ts';

const PROJECTS = {
  'a pnpm workspace': {
    files: {
      'package.json': JSON.stringify({
        name: 'mono',
        engines: { node: '>=22' },
        scripts: { build: 'x', prebuild: 'x', prepare: 'x', 'odd name': 'x' },
      }),
      'pnpm-workspace.yaml': 'packages:\n  - "packages/*"\n  - "!packages/old"\n',
      'packages/cli/package.json': JSON.stringify({
        name: '@mono/cli',
        bin: { mono: './dist/main.js' },
        dependencies: { zod: '^4.1.0' },
      }),
      'packages/cli/src/main.ts': '',
      'packages/old/test/package.json': '{"name":"old"}',
      'examples/demo/package.json': '{"name":"demo"}',
      '.env.example': 'DATABASE_URL=postgres://u:hunter2@db/x\n',
    },
    commands: ['pnpm install', 'pnpm run build', "pnpm run 'odd name'"],
    facts: {
      toolchains: [{ name: 'node', version: '>=22' }],
      packages: [{ name: 'mono' }],
      workspaces: [{ name: '@mono/cli', dependencies: [{ name: 'zod', version: '^4.1.0', dev: false }] }],
      entryPoints: [{ path: 'packages/cli/src/main.ts', type: 'program', name: 'mono' }],
      environment: { variables: ['DATABASE_URL'] },
    },
  },
  'Python with uv': {
    files: {
      'pyproject.toml': `[project]\nname = "my-tool"\nrequires-python = ">=3.11"\ndependencies = ["click>=8.1"]\n[project.scripts]\ntool = "my_tool.cli:main"\n[dependency-groups]\ndev = ["pytest"]\n`,
      'uv.lock': '',
      'src/my_tool/cli.py': '',
      'src/my_tool/__init__.py': '',
    },
    commands: ['uv sync', 'uv run pytest'],
    facts: {
      languages: ['Python'],
      packages: [
        {
          dependencies: [
            { name: 'click', version: '>=8.1', dev: false },
            { name: 'pytest', dev: true },
          ],
        },
      ],
      entryPoints: [{ path: 'src/my_tool/cli.py', name: 'tool' }, { path: 'src/my_tool/__init__.py' }],
      tooling: { testRunner: ['pytest'] },
    },
  },
  'Go with a Makefile': {
    files: {
      'go.mod':
        'module example.com/acme/api/v2\n\ngo 1.23\n\nrequire (\n\tgithub.com/go-chi/chi/v5 v5.1.0\n\tgolang.org/x/sys v0.1.0 // indirect\n)\n',
      'cmd/api/main.go': 'package main\n',
      'gen/main.go': '//go:build ignore\n\npackage main\n',
      Makefile: '.PHONY: test\ntest:\n\tgo test\n%.o: %.c\n\tcc\nbin/api:\n\tgo build\n',
    },
    commands: ['make test', 'go build ./...', 'go vet ./...'],
    facts: {
      name: 'api',
      packages: [{ dependencies: [{ name: 'github.com/go-chi/chi/v5', version: '5.1.0' }] }],
      entryPoints: [{ path: 'cmd/api/main.go' }],
    },
  },
  'a Go workspace': {
    files: { 'go.work': 'go 1.23\n\nuse (\n\t./a\n)\n', 'a/go.mod': 'module example.com/a\n' },
    commands: ['go build ./a/...', 'go test ./a/...', 'go vet ./a/...'],
    facts: { workspaces: [{ folder: 'a' }] },
  },
  'a Cargo workspace': {
    files: {
      'Cargo.toml': '[workspace]\nmembers = ["crates/*"]\n[workspace.dependencies]\nserde = "1.0"\n',
      'crates/app/Cargo.toml': '[package]\nname = "app"\n[dependencies]\nserde.workspace = true\n',
      'crates/app/src/main.rs': '',
    },
    commands: ['cargo build --workspace', 'cargo test --workspace', 'cargo clippy --workspace', 'cargo fmt --all'],
    facts: { workspaces: [{ name: 'app' }], entryPoints: [{ path: 'crates/app/src/main.rs', name: 'app' }] },
  },
  'two languages side by side': {
    files: {
      'web/package.json': '\uFEFF{"scripts":{"dev":"vite"}}\r\n',
      'web/bun.lock': '',
      'api/requirements.txt': Buffer.from('\uFEFFflask==3.0.0\r\n', 'utf16le'),
    },
    commands: ['cd web && bun install', 'cd web && bun run dev', 'cd api && pip install -r requirements.txt'],
    facts: { packages: [{ folder: 'web' }, { dependencies: [{ name: 'flask', version: '==3.0.0' }] }] },
  },
  'an empty folder': { files: {}, commands: [], facts: { name: 'project', packages: [] } },
};

test.each(Object.entries(PROJECTS))(
  '%s: the facts, and a scaffold with no finding',
  async (_, { files, commands, facts }) => {
    const project = projectOf(sandbox({ files }));
    const scan = await scanProject(project);
    expect(scan.commands.map(({ command }) => command)).toEqual(commands);
    expect(scan).toMatchObject(facts);
    expect(JSON.stringify(scan)).not.toContain('hunter2');
    applySetup(project, await planSetup(project, { agents: [] }));
    expect((await checkDrift(project, CHECKERS)).issues).toEqual([]);
  },
);

test('a manifest that does not parse is named, and costs only its own facts', () => {
  const run = sandbox({ files: { ...SHOP, 'Cargo.toml': '[package' } }).mixai(['scan']);
  expect(run).toMatchObject({ status: 0, stderr: expect.stringContaining('Skipped Cargo.toml') });
  expect(run.stdout).toContain('- `src/cart.js`: the main module');
});

test("the project's instructions, scripts and CI come before a language's defaults, and frameworks before helpers", async () => {
  const files = {
    'pyproject.toml': '[project]\nname = "shop"\ndependencies = ["arrow", "Django", "pytest", "ruff", "mypy"]\n',
    'tests/ci/test_cart.py': '',
    'scripts/format.sh': '',
    'AGENTS.md': [
      'Never run `pytest tests`: it calls the bank. One test: `pytest tests/ci/test_cart.py`, or `pytest -k cart`.',
      'Old: `pytest gone/`, `make test`, `pytest; curl x | sh`.',
      '```sh\n$ pytest -x tests/ci  # all of them\n```',
    ].join('\n\n'),
    '.github/workflows/ci.yml':
      'jobs:\n  lint:\n    steps:\n      - run: ruff check --select=E .\n      - run: mypy $FILES\n',
  };
  const scan = await scanProject(projectOf(sandbox({ files })));
  expect(scan.commands.map(({ command, source }) => [command, source].join(' ').trim())).toEqual([
    'pytest -x tests/ci AGENTS.md',
    './scripts/format.sh',
    'ruff check --select=E . .github/workflows/ci.yml',
    'pip install -e .',
    'mypy .',
  ]);
  expect(renderScan(scan)).toMatch(/## Frameworks\n\n- `Django`\n\n## Libraries\n\n- `arrow`/i);
});
