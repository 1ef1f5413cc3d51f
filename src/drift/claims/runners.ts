import type { ManifestKind } from '../repo/manifests/manifest.ts';
import type { Part } from '../repo/manifests/values.ts';

/** How a program's command line names things that the project declares. */
export interface Runner {
  kind: ManifestKind;
  /** What each flag's value is. */
  flags?: Record<string, Part | 'folder'>;
  /** Whether `run` comes before a script. Where it is optional, a name without it may be a dependency's program. */
  run?: 'needed' | 'optional';
  /** The words that are the program's own commands, unless `run` comes first. */
  builtIns?: RegExp;
  /** True when the flags after a script's name are that script's. */
  passesFlagsOn?: boolean;
  hasNoScripts?: boolean;
  /** True when it runs each of several names in turn. */
  takesSeveral?: boolean;
  /** The program's subcommands that take the name of a service. */
  services?: RegExp;
  /** The program works on this project only when its arguments match this. */
  only?: RegExp;
}

const anyOf = (list: string): RegExp => new RegExp(`^(?:${list.split(/\s+/).join('|')})$`);

const SHARED = `add audit bin cache config create dedupe dlx exec help i info init install licenses link list login logout ls outdated
  pack patch patch-commit publish rebuild remove rm un uninstall unlink up update upgrade version view why x whoami`;
const FILTERS = { '--filter': 'package', '-F': 'package', '--workspace': 'package', workspace: 'package' } as const;
const LIKE_YARN = {
  kind: 'npm',
  run: 'optional',
  passesFlagsOn: true,
  flags: { ...FILTERS, '--cwd': 'folder' },
} as const;
const GRADLE: Runner = { kind: 'gradle', takesSeveral: true, flags: { '-p': 'folder' } };
const MAVEN: Runner = { kind: 'maven', hasNoScripts: true, flags: { '-pl': 'package', '--projects': 'package' } };
const COMPOSE: Runner = {
  kind: 'environment',
  hasNoScripts: true,
  services: anyOf('up exec run logs restart build start stop'),
};

export const RUNNERS = new Map(
  Object.entries<Runner>({
    npm: {
      kind: 'npm',
      run: 'needed',
      builtIns: /^(?!(?:test|start)$)/,
      flags: { '--workspace': 'package', '-w': 'package', '--prefix': 'folder', '-C': 'folder' },
    },
    pnpm: {
      ...LIKE_YARN,
      flags: { ...FILTERS, '--dir': 'folder', '-C': 'folder' },
      builtIns: anyOf(
        `${SHARED} approve-builds deploy doctor env fetch import install-test it prune recursive root self-update setup store`,
      ),
    },
    yarn: {
      ...LIKE_YARN,
      builtIns: anyOf(
        `${SHARED} check constraints explain global import node npm plugin search set stage unplug upgrade-interactive workspaces`,
      ),
    },
    bun: { ...LIKE_YARN, builtIns: anyOf(`${SHARED} build ci pm repl test`) },
    turbo: { kind: 'npm', hasNoScripts: true, flags: FILTERS },
    make: { kind: 'make', takesSeveral: true, flags: { '-C': 'folder', '--directory': 'folder' } },
    just: { kind: 'just', passesFlagsOn: true, flags: { '-d': 'folder', '--working-directory': 'folder' } },
    task: { kind: 'task', passesFlagsOn: true, flags: { '-d': 'folder', '--dir': 'folder' } },
    mise: {
      kind: 'mise',
      run: 'optional',
      passesFlagsOn: true,
      builtIns: anyOf(`${SHARED} doctor env fmt generate run set sync tasks trust use watch`),
    },
    composer: { kind: 'composer', run: 'optional', passesFlagsOn: true, builtIns: anyOf(`${SHARED} require validate`) },
    rake: { kind: 'rake', takesSeveral: true },
    rails: { kind: 'rake' },
    gradle: GRADLE,
    gradlew: GRADLE,
    mvn: MAVEN,
    mvnw: MAVEN,
    cargo: {
      kind: 'cargo',
      hasNoScripts: true,
      only: /^(?:\+\S+ )?(?:run|build|test|check|clippy|bench|doc|nextest|insta|llvm-cov)\b/,
      flags: {
        '-p': 'package',
        '--package': 'package',
        '--bin': 'binary',
        '--example': 'example',
        '--test': 'test',
        '--bench': 'bench',
        '--features': 'feature',
      },
    },
    uv: {
      kind: 'python',
      run: 'optional',
      builtIns: /^/,
      passesFlagsOn: true,
      only: /^(?:run|sync|build)\b/,
      flags: { '--package': 'package', '--extra': 'extra', '--group': 'group', '--directory': 'folder' },
    },
    poetry: {
      kind: 'python',
      run: 'optional',
      builtIns: /^/,
      passesFlagsOn: true,
      flags: { '--with': 'group', '--extras': 'extra', '-E': 'extra' },
    },
    pdm: { kind: 'python', run: 'optional', builtIns: anyOf(`${SHARED} build lock sync`), passesFlagsOn: true },
    poe: { kind: 'python', passesFlagsOn: true },
    cmake: { kind: 'cmake', hasNoScripts: true, flags: { '--preset': 'preset', '--target': 'target' } },
    'docker-compose': COMPOSE,
  }),
);

/** The lock files that show which package manager a folder uses. */
export const LOCK_FILES = new Map([
  ['npm', ['package-lock.json']],
  ['pnpm', ['pnpm-lock.yaml']],
  ['yarn', ['yarn.lock']],
  ['bun', ['bun.lock', 'bun.lockb']],
  ['uv', ['uv.lock']],
  ['poetry', ['poetry.lock']],
  ['pdm', ['pdm.lock']],
]);
