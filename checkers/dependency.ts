import {
  agrees,
  at,
  type Checker,
  type Finding,
  isToolchain,
  type LibraryClaim,
  type Manifest,
  manifestKind,
  nameOf,
  packageKey,
  parseManifest,
  type Repo,
} from '../src/drift/index.ts';
import { findLosses, type Holder, timeOf } from '../src/git/index.ts';
import { groupBy, lazy, unique } from '../src/util/index.ts';

/** Listed in a stack, and rightly in no manifest. */
const NOT_PACKAGES = new Set(
  `typescript javascript deno java kotlin swift ruby php html css sql bash git github gitlab docker kubernetes terraform linux nginx cargo pip uv
  poetry make postgresql postgres mysql mariadb sqlite redis mongodb elasticsearch kafka rabbitmq aws s3 gcp azure vercel netlify cloudflare heroku
  stripe sentry supabase firebase openai anthropic ollama graphql rest grpc oauth jwt json yaml markdown esm`.split(
    /\s+/,
  ),
);

const declaresPackages = (path: string): boolean => /^(?:npm|python|cargo|go)$/.test(manifestKind(path) ?? '');

/** Each way that prose may name a declared package: `@scope/ui` also as its scope or its own name. */
const aliasesOf = (name: string): string[] =>
  (name.startsWith('@') ? [name, nameOf(name), name.slice(1).split('/')[0] ?? ''] : [name]).map(packageKey);

const namesIn = ({ name = '', dependencies }: Manifest): string[] => [
  name,
  ...dependencies.map(([dependency]) => dependency),
];

const packageHolder: Holder = (path, text) => {
  const lowerCase = text.toLowerCase();
  const keys = lazy(() => new Set(parseManifest(path, text).dependencies.map(([name]) => packageKey(name))));
  return (name) => lowerCase.includes(name.toLowerCase()) && keys().has(packageKey(name));
};

function* wrongVersions(claims: LibraryClaim[], manifests: Manifest[]): Iterable<Finding> {
  const declarations = manifests.flatMap(({ path, dependencies, toolchains }) =>
    [...dependencies, ...toolchains].map(([name, range]) => ({ key: packageKey(name), range, path })),
  );
  const byKey = groupBy(
    declarations.filter(({ range }) => /^[^:/\d]*\d[^/]*$/.test(range)),
    ({ key }) => key,
  );
  for (const claim of claims) {
    const key = packageKey(claim.name);
    const declared = byKey.get(key) ?? [];
    const [first] = declared.toSorted((a, b) => a.path.length - b.path.length);
    if (!first || !claim.version || claim.stance !== 'asserted' || claim.page.kind === 'skill') continue;
    if (declared.some(({ range }) => agrees(claim, range))) continue;
    // Outside a list of the stack, "Go 1.22 added…" tells of the language, not of the project.
    const suspicious = !claim.inStack && !claim.isRequirement;
    yield {
      ...at(claim),
      code: 'VERSION_MISMATCH',
      message: `${first.path} has ${claim.name} ${first.range}, not ${claim.version}${claim.orLater ? '+' : ''}`,
      suspicious,
    };
  }
}

async function* missingPackages(claims: LibraryClaim[], repo: Repo): AsyncIterable<Finding> {
  const declared = new Set(repo.manifests().flatMap(namesIn).flatMap(aliasesOf));
  const undeclared = claims.filter(
    ({ name }) =>
      !declared.has(packageKey(name)) && !isToolchain(packageKey(name)) && !NOT_PACKAGES.has(packageKey(name)),
  );
  // Outside a stack, "step 2" is no library, and "UUID v4" is a standard.
  const meant = undeclared.filter(
    ({ inStack, name, version }) => inStack || name.startsWith('@') || (version && /^\p{Lu}.*\p{Ll}/u.test(name)),
  );
  const paths = repo
    .manifests()
    .map(({ path }) => path)
    .filter(declaresPackages);
  if (meant.length === 0 || paths.length === 0) return;
  const searched = ({ name }: LibraryClaim): string => name.replace(/\.js$/i, '');
  const origins = await repo.pageHistory.origins(meant);
  const writtenAt = (claim: LibraryClaim): number => origins.get(claim)?.time ?? 0;
  const since = meant.reduce((earliest, claim) => Math.min(earliest, writtenAt(claim)), Number.POSITIVE_INFINITY);
  const losses = await findLosses(repo.history, unique(meant.map(searched)), paths, packageHolder, since);
  const spellings = (claim: LibraryClaim): string[] => [
    searched(claim),
    searched(claim).toLowerCase(),
    searched(claim).toUpperCase(),
    claim.name.replaceAll('-', '_'),
  ];
  const imports = ({ name }: LibraryClaim): string[] => [`import('${name}')`, `import("${name}")`];
  const dropped = meant.filter((claim) => losses.get(searched(claim))?.length);
  const inCode = await repo.code.find(
    [...meant.filter(({ listed }) => listed).flatMap(spellings), ...dropped.flatMap(imports)],
    'source',
  );
  for (const claim of meant) {
    const loss = losses.get(searched(claim))?.find((one) => timeOf(one) >= writtenAt(claim));
    const isListed =
      claim.listed &&
      claim.stance === 'asserted' &&
      claim.page.kind !== 'skill' &&
      repo.files.endingWith(claim.name).length === 0;
    if (!loss && !isListed) continue;
    // A service, a tool or a library that comes with the language is in no manifest either, but the code names it.
    // One that left the manifest and is still loaded on demand has become optional.
    const suspicious = (loss ? imports(claim) : spellings(claim)).some((spelling) => inCode.has(spelling));
    const evidence = loss ? `: removed from ${loss.path} ${repo.when(loss.commit)}` : '';
    yield {
      ...at(claim),
      code: 'DEPENDENCY_MISSING',
      message: `${claim.name} is in no manifest${evidence}`,
      suspicious,
    };
  }
}

export const dependency: Checker = {
  id: 'dependency',
  severity: 'warning',
  why: 'An agent writes code for the library and the version that it is told of.',
  codes: {
    DEPENDENCY_MISSING: 'A library is in no package.json, pyproject.toml, requirements file, Cargo.toml or go.mod',
    VERSION_MISMATCH: 'No manifest agrees with the version given for a library or a toolchain',
  },
  samples: {
    pass: [
      '## Stack\n- **Express 5** and **React 19**\n- **PostgreSQL 16**',
      '## Stack\n- `fastify`, not `moment`',
      'It needs Node 22 or later.',
      'Dates follow MOMENT v2.',
      '## Libraries\nDo not format dates with `moment`.',
      { 'AGENTS.md': '## Libraries\n- `moment`', 'src/dates.ts': "await import('moment');" },
    ],
    fail: [
      '## Stack\n- **Express 4**',
      '## Libraries\n- `moment` for dates',
      'It needs Node 18 or later.',
      '- **Runtime:** Node 18+',
    ],
  },
  async *check({ pages, repo }): AsyncIterable<Finding> {
    const claims = pages
      .flatMap((page) => page.claims.libraries)
      .filter(({ stance }) => stance === 'asserted' || stance === 'tentative');
    if (claims.length === 0) return;
    yield* wrongVersions(claims, repo.manifests());
    yield* missingPackages(claims, repo);
  },
};
