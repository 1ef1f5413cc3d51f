import { expect, test } from 'vitest';
import { command } from '../../checkers/command.ts';
import { count } from '../../checkers/count.ts';
import { dependency } from '../../checkers/dependency.ts';
import { value } from '../../checkers/value.ts';
import { check, sampleProject, textsOf } from './sample-project.ts';

/** The page is written while the files are `files(0)`, and checked once they are `files(1)`. */
async function findings(lines, files) {
  const workspace = sampleProject({ 'AGENTS.md': `${lines.join('\n\n')}\n`, ...files(0) }, files(1));
  const { issues } = await check(workspace, {}, [command, dependency, value, count]);
  return issues.map(({ text, message, fix }) => ({ text, fix, message: message.replace(/ in \w{7}, \d March/, '') }));
}
const texts = async (lines, files) => (await findings(lines, files)).map(({ text }) => text);
const run = (...commands) => commands.map((line) => `Run \`${line}\`.`);
const json = JSON.stringify;

test('each runner is asked for what a command names, and not for what a plugin or a dependency provides', async () => {
  const files = (now) => {
    const name = (old) => (now ? 'other' : old);
    return {
      'Cargo.toml': `[package]\nname = "shop"\n[features]\n${name('tls')} = []\n`,
      'src/bin/seed.rs': now ? null : 'fn main() {}\n',
      'src/bin/serve.rs': 'fn main() {}\n',
      'crates/a/Cargo.toml': `[package]\nname = "${name('shop-db')}"\n`,
      'lib/tasks/shop.rake': `namespace :shop do\n  task :${name('reindex')} do\n  end\n  task warm: :environment\nend\n`,
      'settings.gradle.kts': `include(":app", ":${name('legacy')}")\n`,
      'build.gradle.kts': `tasks.register<Zip>("${name('bundleDocs')}")\n`,
      'composer.json': json({ scripts: { [name('analyse')]: ['phpstan', `${now}`] } }),
      'mise.toml': `[tasks.${name('sweep')}]\nrun = "${now}"\n`,
      'mise-tasks/db/reset': '#!/bin/sh\n',
      'pyproject.toml': `[project]\nname = "shop"\ndependencies = ["pytest"]\n[project.scripts]\n${name('shopd')} = "a:b"\n[project.optional-dependencies]\n${name('gpu')} = []\n`,
      'compose.yml': `services:\n  ${name('cache')}:\n    image: redis:7\n  db:\n    image: postgres:16\n`,
      'pom.xml': '<project><artifactId>parent</artifactId></project>',
      'billing/pom.xml': now ? null : '<project><artifactId>billing</artifactId></project>',
      Makefile: `BIN ?= $(shell pwd)/bin\n$(BIN):\n\tmkdir $@\nimage:\n${now ? '' : 'race:\n'}`,
    };
  };
  const dead = {
    seed: 'cargo run --bin seed',
    'shop-db': 'cargo test -p shop-db',
    tls: 'cargo build --features default,tls',
    'shop:reindex': 'bundle exec rake shop:reindex[all]',
    bundleDocs: './gradlew :app:bundleDocs',
    legacy: './gradlew :legacy:test',
    analyse: 'composer analyse',
    sweep: 'mise run sweep',
    shopd: 'uv run shopd',
    gpu: 'uv sync --extra gpu',
    cache: 'docker compose up -d cache',
    billing: 'mvn -pl billing test',
    e2e: 'make e2e',
    race: 'make -j 4 image race',
  };
  const alive = run(
    ...['cargo run --bin serve', 'cargo run --bin shop', 'cargo install -p ripgrep', 'bin/rails shop:warm'],
    ...['rake db:migrate', './gradlew :app:assembleDebug', 'composer dump-autoload', 'mise run db:reset'],
    ...[
      'make image whatever',
      'mise tasks',
      'mise trust',
      'uv run pytest',
      'uv run python',
      'docker compose logs db',
      'cargo test -p <crate>',
    ],
  );
  expect(await texts([...run(...Object.values(dead)), ...alive], files)).toEqual(Object.keys(dead));
});

test("CMake's presets, Python's task runners and Turborepo's filters are read as their tools read them", async () => {
  const files = (now) => {
    const name = (old) => (now ? `${old}2` : old);
    const presets = (...names) => names.map((one) => ({ name: one }));
    return {
      'CMakePresets.json': json({
        configurePresets: presets('debug', name('asan')),
        buildPresets: presets(name('nightly')),
      }),
      'CMakeLists.txt': `project(shop)\nadd_executable(shop main.c)\nadd_custom_target(${name('manual')})\n`,
      'pyproject.toml': [
        '[tool.poetry]\nname = "shop"\n[tool.poetry.dependencies]\npytest = "*"',
        `[tool.poetry.scripts]\nserve = "a:b"\n${name('restock')} = "a:c"`,
        `[tool.poetry.extras]\npdf = []\n${name('cuda')} = []\n${name('mysql')} = []`,
        `[tool.poetry.group.docs.dependencies]\n[tool.poetry.group.${name('typing')}.dependencies]`,
        `[tool.pdm.scripts]\nfmt = "black"\n${name('audit-all')} = "a"\n${name('cover')} = { cmd = "b" }`,
        `[tool.poe.tasks]\nunit = "pytest"\n${name('smoke')} = "c"\n[tool.poe.tasks.${name('soak')}]\nshell = "d"\n`,
      ].join('\n'),
      'apps/web/package.json': json({ name: '@shop/web' }),
      'apps/a/package.json': json({ name: name('@shop/admin') }),
      'apps/b/package.json': json({ name: name('kiosk') }),
      'apps/c/package.json': json({ name: name('mailer') }),
    };
  };
  const dead = {
    asan: 'cmake --preset asan',
    nightly: 'cmake --build --preset=nightly',
    manual: 'cmake --build build --target manual',
    restock: 'poetry run restock --all',
    cuda: 'poetry install --extras cuda',
    mysql: 'poetry install -E pdf -E mysql',
    typing: 'poetry install --with docs,typing',
    'audit-all': 'pdm run audit-all',
    cover: 'pdm cover',
    smoke: 'poe smoke --fast',
    soak: 'poe soak',
    '@shop/admin': 'turbo run build --filter=@shop/admin',
    kiosk: 'pnpm turbo build --filter kiosk...',
    mailer: 'npx turbo run test -F mailer',
  };
  const alive = run(
    ...['cmake --preset debug', 'cmake --preset my-own', 'cmake --build build --target shop'],
    ...['cmake --build build --target install', 'poetry run serve --with typing', 'poetry run pytest', 'poetry lock'],
    ...['poetry run python', 'poetry install --with dev', 'pdm fmt', 'pdm run pytest', 'pdm sync', 'poe unit smoke'],
    ...['turbo run lint --filter=@shop/web', 'turbo run build --filter=./apps/*', 'turbo prune', 'turbo run deploy'],
  );
  expect(await texts([...run(...Object.values(dead)), ...alive], files)).toEqual(Object.keys(dead));
});

test("the project's own subcommands and flags are followed, and the values given to them are not", async () => {
  const files = (now) => ({
    'tool/package.json': json({ name: 'shopctl', bin: 'cli.js' }),
    'tool/cli.js': `program.command('list').option('--json');\nprogram.command('${now ? 'pull' : 'sync'}').option('-f, --${now ? 'yes' : 'force'}');\n${now ? '' : "log('widgets');"}`,
    'src/queue.ts': "export const mode = 'sync';\n",
    'Cargo.toml': '[package]\nname = "shop"\n',
    'src/main.rs': `match command {\n  Commands::${now ? 'Step' : 'RunHook'} => {}\n}\n`,
    'train.py': `parser.add_argument("--${now ? 'steps' : 'max-epochs'}")\n`,
    'tool/cli.py': now ? '' : 'app.add_typer(notes, name="notes")\ndef a(skip_cache: bool = typer.Option(False)):\n',
    'cmd/shopd/main.go': now ? '' : 'a := &cli.Command{\n\tName: "backup",\n}\nB string `long:"db-file"`\n',
  });
  const lines = run('shopctl sync --force', 'shopctl list widgets --json', 'git push --force', 'cargo run -- run-hook');
  const more = run('python train.py --max-epochs 3', 'node dist/cli.js notes --skip-cache', 'shopd backup --db-file a');
  expect(await texts([...lines, ...more], files)).toEqual([
    'sync',
    'force',
    'run-hook',
    'max-epochs',
    ...['notes', 'skip-cache', 'backup', 'db-file'],
  ]);
});

test('a namesake in another package does not hide a dead script, and a filter leaves no program to fall back on', async () => {
  const files = (now) => ({
    'package.json': json({ scripts: now ? {} : { dev: 'vite' }, dependencies: { vite: '1' } }),
  });
  const lines = run('pnpm dev', 'pnpm --filter @shop/web vite', 'pnpm --filter @shop/web exec vite', 'pnpm vite');
  expect((await findings(lines, files)).map(({ message }) => message)).toEqual([
    'there is no script "dev" in package.json: removed; web/package.json has one',
    'there is no script "vite" in web/package.json',
  ]);
});

test("a package manager is wrong once its lock file has given way, but not as advice for the project's users", async () => {
  const files = (now) => ({ 'yarn.lock': now ? null : '' });
  const lines = run('yarn install', 'yarn add shop', 'npm install -g shop', 'pnpm install');
  expect(await findings(lines, files)).toEqual([
    { text: 'yarn', message: 'the project now uses pnpm, not yarn: pnpm-lock.yaml has replaced its lock file' },
  ]);
});

test('a manifest that cannot be parsed is named, and has lost neither scripts nor libraries', async () => {
  const files = (now) => ({
    'package.json': `{"scripts":{"build":"tsc"},"dependencies":{"left-pad":"1"${now ? ',' : ''}}}`,
  });
  const found = await findings([...run('npm run build'), '## Stack', '- `left-pad`'], files);
  expect(found.map(({ message }) => message)).toEqual([expect.stringMatching(/^package.json cannot be parsed/)]);
});

test('a version that a manifest bore out is reported wherever it stands, unless it tells of that release', async () => {
  const files = (now) => ({
    'composer.json': json({ require: { php: `^8.${1 + 2 * now}`, 'laravel/framework': `^${10 + now}.0` } }),
    Gemfile: `gem 'rails', '~> ${7 + now}.0'\n`,
    'build.gradle': `plugins { id 'org.springframework.boot' version '${2 + now}.1.0' }\nsourceCompatibility = '${17 + 4 * now}'\n`,
    'pom.xml': `<project><properties><v>${5 + now}.1</v></properties><dependency><artifactId>hibernate</artifactId><version>\${v}</version></dependency></project>`,
    'Shop.csproj': `<TargetFramework>net${8 + now}.0</TargetFramework>`,
    'CMakeLists.txt': `project(shop VERSION 2.${4 + now}.0)\nset(CMAKE_CXX_STANDARD ${17 + 3 * now})\n`,
    Dockerfile: `ARG V=3.${11 + now}\nFROM python:\${V}-slim\n`,
    '.github/workflows/ci.yml': `go-version: '1.${21 + now}'\nimage: postgres:${15 + now}\n`,
  });
  const stale = ['PHP 8.1', 'Laravel 10', 'Rails 7.0', 'Java 17', 'Hibernate 5', '.NET 8', 'C++17', 'Python 3.11'];
  const lines = [
    'Shop is a store (v2.4.x).',
    '> **Status**: stable\n> **Version**: 2.4.0',
    ...stale.map((name) => `Server: ${name}.`),
    'Server: Spring Boot 2.1.',
    '| Part | Version |\n| - | - |\n| Go | 1.21 |',
    '```\n[ PostgreSQL 15 ] <- [ API ]\n```',
    'Rails 7.0 added encryption. Coupons came in v2.4.0. The old server had Java 8.',
  ];
  expect(await texts(lines, files)).toEqual(['v2.4.x', '2.4.0', ...stale, 'Boot 2.1', 'Go | 1.21', 'PostgreSQL 15']);
});

test('a version is read as a file spells it, to the patch where it was exact, and as a least version', async () => {
  const files = (now) => ({
    'api/package.json': json({ dependencies: { sdk: `1.0.${3 + now}`, '@tanstack/react-query': `^${4 + now}.0.0` } }),
    'composer.json': json({ require: { php: `^8.${2 + now}`, 'livewire/livewire': `^${3 + now}.0` } }),
    'build.gradle': `def v = '${1 + now}.14.0'\nimplementation "dev.acme:chains:$v"\n`,
    'Shop.csproj': `<TargetFramework>net${8 + now}.0</TargetFramework>`,
    Dockerfile: `FROM golang:1.${22 + now}-alpine\n`,
    'go.mod': 'go 1.20\n',
  });
  const lines = [
    'Keep `"sdk": "1.0.3"` exact.',
    'Data: TanStack Query v4. Pages: Livewire 3.',
    '- **Backend**: PHP 8.2+',
    '- Chains version: 1.14.0',
    'Run `dotnet test -f net8.0`.',
    'It is built on `golang:1.22-alpine`.',
    'Use readonly classes (PHP 8.2+). It needs sdk 1.0.1. Try `golang:1.19` too.',
  ];
  expect(await texts(lines, files)).toEqual([
    ...['"sdk": "1.0.3"', 'Query v4', 'Livewire 3', 'PHP 8.2+', 'Chains version: 1.14.0', 'net8.0', 'golang:1.22'],
  ]);
});

test('a library that was dropped is found in prose and in commands, but not as a plain word', async () => {
  const files = (now) => ({
    'api/package.json': json({ dependencies: now ? {} : { jest: '1', 'left-pad': '1', open: '1', redux: '1' } }),
    'ui/package.json': json({ dependencies: now ? {} : { 'framer-motion': '1', axios: '1' } }),
    'composer.json': json({ require: now ? {} : { 'phpunit/phpunit': '1' } }),
    'go.mod': now ? '' : 'require github.com/gorilla/mux v1.8.0\n',
    'requirements.txt': now ? '' : 'mypy\n',
  });
  const lines = [
    ...run('npx jest cart', 'mypy shop', 'vendor/bin/phpunit'),
    'Animate with Framer Motion, and route with gorilla/mux.',
    '- **HTTP**: axios',
    'Pad with left-pad. State is in Redux.',
    'Open the page, and open a shell.',
  ];
  expect(await texts(lines, files)).toEqual([
    'jest',
    'mypy',
    'phpunit',
    'Framer Motion',
    'gorilla/mux',
    'axios',
    'left-pad',
    'Redux',
  ]);
});

test('a changed value is offered and never written', async () => {
  const files = (now) => ({
    'src/config.ts': [
      `const staleTime = ${now ? 5 : 30} * 1000;`,
      `const model = process.env.SHOP_MODEL ?? '${now ? 'large-2' : 'small'}';`,
      `option('--batch-size', {\n  type: 'number',\n  default: ${now ? 64 : 16},\n});`,
      `const PAGE_SIZE = ${now ? 40 : 25};`,
      `const RETRY_DELAY = ${now ? '2_000' : '2000'};`,
      `git(\`config \${'shop.${now ? 'state' : 'status'}'}\`);`,
    ].join('\n'),
    Makefile: `race:\n\tgo test -race ${now ? '' : '-count=3'}\n`,
  });
  const lines = [
    'Queries have a 30s stale time.',
    '`SHOP_MODEL` defaults to `small`.',
    '`RETRY_DELAY` is 2 seconds.',
    '`--batch-size` (default: 16)',
    '`PAGE_SIZE` goes from 25 to 40.',
    'The mark is in `shop.status`.',
    '```sh\nmake race  # go test -race -count=3\n```',
  ];
  expect(await findings(lines, files)).toEqual([
    { text: '30s', message: 'stale time is now 5 * 1000 in src/config.ts, not 30s' },
    { text: 'small', message: 'SHOP_MODEL is now large-2 in src/config.ts, not small' },
    { text: '16', message: '--batch-size is now 64 in src/config.ts, not 16' },
    { text: 'shop.status', message: 'the value is now shop.state in src/config.ts, not shop.status' },
    { text: '-count=3', message: '"race" in Makefile no longer passes -count=3' },
  ]);
});

test('a note is reported once the setting that it quotes has changed', async () => {
  const note = '---\ntype: gotcha\nanchors: [src/db.js]\n---\n# The default is journal_mode=DELETE\n';
  const files = (now) => ({
    '.mixai/notes/db.md': note,
    'src/db.js': `pragma('journal_mode=${now ? 'WAL' : 'DELETE'}');\n`,
  });
  expect(await texts(['Hello.'], files)).toEqual(['DELETE']);
});

test('counts and lists follow numbered files, headings and enumerations, and not a helper that joins a folder', async () => {
  const numbered = (last, name) => Array.from({ length: last }, (_, index) => name(index + 1));
  const files = (now) => ({
    ...Object.fromEntries(numbered(6 + now, (n) => [`db/migrations/${n}.sql`, `${n}`])),
    'docs/rules.md': numbered(3 + now, (n) => `## Rule ${n}\n`).join(''),
    ...Object.fromEntries(
      ['ups', 'dhl', 'post', ...(now ? ['utils'] : [])].map((name) => [`src/carriers/${name}.ts`, name]),
    ),
    'src/roles.py': `class Role(Enum):\n    ADMIN = 1\n    CLERK = 2\n${now ? '' : '    GUEST = 3\n'}`,
  });
  const lines = [
    'It loads migrations 1-6.',
    'Follow the 3 rules in [the guide](docs/rules.md).',
    'There are 3 carriers in `src/carriers/`: ups, dhl, post.',
    'A `Role` is `admin`, `clerk` or `guest`.',
  ];
  expect(await texts(lines, files)).toEqual(['migrations 1-6', '3 rules', 'guest']);
});

test('a line that a revert brought back is as old as it was', async () => {
  const page = { 'AGENTS.md': 'There are 3 locales in `src/locales/`.\n' };
  const workspace = sampleProject(page);
  workspace.write({ 'AGENTS.md': 'Oops.\n' });
  workspace.commit('Break the page', '2026-03-05T12:00:00Z');
  workspace.write(page);
  workspace.commit('Revert', '2026-03-05T13:00:00Z');
  expect(textsOf(await check(workspace, {}, [count]))).toEqual(['3 locales']);
});
