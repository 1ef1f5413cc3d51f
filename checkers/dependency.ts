import {
  AGREEING,
  agrees,
  at,
  type Checker,
  type Claim,
  DECLARING,
  type Declaration,
  datesAFeature,
  declarationsFor,
  declaredNames,
  extractions,
  type Finding,
  findLapsed,
  formerPackages,
  isBinding,
  isToolchain,
  isUnder,
  type LibraryClaim,
  LOCK_FILES,
  type Manifest,
  manifestKind,
  mayBeFeature,
  mentionsOf,
  ownVersionsIn,
  type Page,
  packageHolder,
  packageKey,
  passagesOf,
  quotedVersions,
  type Repo,
  tellsOfRelease,
  textAround,
  versionsIn,
  versionsInCode,
  whenClaimed,
} from '../src/drift/index.ts';
import { findLosses } from '../src/git/index.ts';
import { groupBy, unique } from '../src/util/index.ts';

/** Names that appear in a stack, and that no manifest is expected to have. */
const NOT_PACKAGES = new Set(
  `typescript javascript deno java kotlin swift ruby php html css sql bash git github gitlab docker kubernetes terraform linux nginx cargo pip uv
  poetry make postgresql postgres mysql mariadb sqlite redis mongodb elasticsearch kafka rabbitmq aws s3 gcp azure vercel netlify cloudflare heroku
  stripe sentry supabase firebase openai anthropic ollama graphql rest grpc oauth jwt json yaml markdown esm`.split(
    /\s+/,
  ),
);

const DECLARES_PACKAGES = /^(?:npm|python|cargo|go|composer|gem|maven|gradle|dotnet|cmake)$/;
/** The manifests of Java, .NET and C++ rarely have a library under the name that people use. */
const USES_COMMON_NAMES = /^(?:npm|python|cargo|go)$/;

async function wrongVersions(claims: LibraryClaim[], repo: Repo): Promise<Finding[]> {
  const declaredFor = (claim: LibraryClaim): Declaration[] => declarationsFor(claim, repo.manifests());
  const stated = claims.filter(
    (claim) => claim.version && claim.page.kind !== 'skill' && declaredFor(claim).length > 0,
  );
  const agreeing = await Promise.all(stated.map((claim) => AGREEING.ask(repo.past.trees.today, claim)));
  const wrong = stated.filter((claim, index) => !agreeing[index] && claim.stance === 'asserted');
  const [written, added] = await Promise.all([whenClaimed(repo, wrong, AGREEING), repo.past.addedByBranch(wrong)]);
  return wrong.flatMap((claim) => {
    const was = written.get(claim)?.fact;
    const all = declaredFor(claim);
    const shown = all.find(({ manifest }) => manifest.path === was) ?? all.find(isBinding) ?? all[0];
    if (!shown) return [];
    // A line that also gives today's version mentions the other one on purpose.
    const today = /\d+\.[\d.]*\d/.exec(shown.range)?.[0];
    const line = textAround(claim.page, claim.offset);
    if (today && versionsIn(line, 0).some(({ name, version }) => version === today && name.endsWith(claim.name)))
      return [];
    // Outside a list of the stack, "Go 1.22 added…" tells of the language, not of the project.
    const isOfProject = (claim.inStack || claim.isRequirement) && !claim.isAside;
    const isSince = /\b(?:since|before|until|prior to) [*`]*$/i.test(
      claim.page.text.slice(Math.max(0, claim.offset - 20), claim.offset),
    );
    const isOfRelease = isSince || (!isOfProject && tellsOfRelease(claim, shown.manifest.path));
    const isShown =
      was === shown.manifest.path
        ? !isOfRelease
        : isBinding(shown) &&
          !all.some(({ range }) => !claim.orLater && agrees(claim, range)) &&
          (isOfProject || (added.has(claim) && !isOfRelease));
    const name = packageKey(shown.name) === packageKey(claim.name) ? claim.name : claim.longName;
    const message = `${shown.manifest.path} has ${name} ${shown.range}, not ${claim.version}${claim.orLater ? '+' : ''}`;
    return { ...at(claim), code: 'VERSION_MISMATCH', message, suspicious: !isShown || datesAFeature(claim) };
  });
}

/** Finds pages that still give an old version number for the project itself. */
async function oldOwnVersions(pages: Page[], repo: Repo): Promise<Finding[]> {
  const nearest = (manifests: Manifest[], { page }: Claim): Manifest[] =>
    manifests.filter(({ version, folder }) => version && (isUnder(folder, page.scope) || isUnder(page.scope, folder)));
  const lapsed = await findLapsed(repo, passagesOf(pages).flatMap(ownVersionsIn), {
    key: ({ text, page }) => ['own version', text, page.scope],
    async ask(tree, claim) {
      const stated = `${claim.text.replace(/^v|\.x$/g, '')}.`;
      return nearest(await tree.manifests(), claim).find(({ version }) => `${version}.`.startsWith(stated))?.path;
    },
  });
  return [...lapsed].flatMap(([claim, { fact }]) => {
    const version = repo.manifests().find(({ path }) => path === fact)?.version;
    return version
      ? { ...at(claim), code: 'VERSION_MISMATCH', message: `${fact} has version ${version}, not ${claim.text}` }
      : [];
  });
}

/** True when the line has the tool, or any tool, downloaded for each run. A plain `npx tool` may mean a declared one. */
function isRunOnDemand({ page, offset, name }: LibraryClaim): boolean {
  const runs = textAround(page, offset).matchAll(/\b(?:npx (?:-y|--yes)|dlx|uvx|pipx run) (<|@?[\w./-]+)/g);
  return [...runs].some(([, tool]) => tool === '<' || tool === name.toLowerCase());
}

async function missingPackages(claims: LibraryClaim[], pages: Page[], repo: Repo): Promise<Finding[]> {
  const manifests = repo.manifests().filter(({ kind }) => DECLARES_PACKAGES.test(kind));
  if (manifests.length === 0) return [];
  const declared = declaredNames(repo.manifests());
  const unparsed = manifests.flatMap(({ path, problem }) => (problem ? (repo.read(path)?.toLowerCase() ?? []) : []));
  const searched = (name: string): string => name.replace(/\.js$|\/\*$/i, '');
  const isUndeclared = (name: string): boolean => {
    const key = packageKey(name.replace(/^@(.*)\/\*$/, '$1'));
    return (
      !declared.has(key) && !isToolchain(key) && !NOT_PACKAGES.has(key) && !unparsed.some((text) => text.includes(key))
    );
  };
  // Outside a stack, "step 2" is no library, and "UUID v4" is a standard.
  const stated = claims.filter(
    ({ inStack, name, version }) =>
      (inStack || name.startsWith('@') || (version && /^\p{Lu}.*\p{Ll}/u.test(name))) && isUndeclared(name),
  );
  // An example or a sibling package may once have depended on the project's own package.
  const isOwn = (name: string): boolean => repo.files.endingWith(`${name.replaceAll('-', '_')}/__init__.py`).length > 0;
  const former = (await formerPackages(repo)).filter((name) => isUndeclared(name) && !isOwn(name));
  const mentioned = new Set(
    mentionsOf(former, passagesOf(pages)).filter(
      ({ page, offset }) => !stated.some((one) => one.page === page && one.offset === offset),
    ),
  );
  const meant = [...stated, ...mentioned].filter((claim) => !isRunOnDemand(claim));
  const written = await whenClaimed(repo, meant, DECLARING);
  // A name in capitals, such as HKDF-SHA256, is a standard.
  // In "**Linter**: oxlint", the bold word is a role, and the library follows.
  const isRole = ({ page, offset, text }: LibraryClaim): boolean => {
    const [, next] =
      /^[*:\s`–—-]+([@\w/-]+)/.exec(
        page.text
          .slice(offset + text.length)
          .slice(0, 80)
          .split('\n')[0] ?? '',
      ) ?? [];
    return /^[A-Z]\w*\//.test(text) || (next !== undefined && !isUndeclared(next));
  };
  const isListed = ({ listed, stance, page, name }: LibraryClaim): boolean =>
    listed &&
    /[a-z]/.test(name) &&
    stance === 'asserted' &&
    page.kind !== 'skill' &&
    repo.files.endingWith(name).length === 0;
  const suspects = meant.filter((claim) => {
    const then = written.get(claim);
    // Prose that was added when a library was removed usually says why it was removed.
    return then
      ? !(then.isEarlier && mentioned.has(claim) && !claim.isRequirement)
      : isListed(claim) && !isRole(claim) && !mayBeFeature(claim);
  });
  // A table, or a list with several such entries, is one of services and tools too.
  const neverDeclared = groupBy(
    suspects.filter((claim) => !written.has(claim)),
    ({ page }) => page,
  );
  // A service, a tool or a library that comes with the language is in no manifest either, but the code names it.
  // One that left the manifest and is still loaded on demand has become optional.
  const signsOfUse = (claim: LibraryClaim): string[] => {
    const name = searched(claim.name);
    if (USES_COMMON_NAMES.test(manifestKind(written.get(claim)?.fact ?? '') ?? '') && !mentioned.has(claim))
      return [`import('${name}')`, `import("${name}")`, `"${name}": "`];
    return [claim.text, name, name.toLowerCase(), name.toUpperCase(), name.replaceAll('-', '_')];
  };
  const dropped = [...written];
  const since = Math.min(...dropped.map(([, { commit }]) => (commit?.time ?? Number.POSITIVE_INFINITY) - 1000));
  const [isExtracted, inCode, losses] = await Promise.all([
    extractions(repo.pageHistory),
    repo.code.find(suspects.flatMap(signsOfUse), 'source'),
    findLosses(
      repo.history,
      unique(dropped.map(([{ name }]) => searched(name))),
      unique(dropped.map(([, { fact }]) => fact)),
      packageHolder,
      since,
    ),
  ]);
  const isUnproven = ({ page, name, offset }: LibraryClaim): boolean =>
    page.text[page.text.lastIndexOf('\n', offset) + 1] === '|' ||
    // A dotted name is more often a member or a file than a package.
    /\.(?!js$)[^/]*$/.test(name) ||
    neverDeclared.get(page)?.length !== 1 ||
    !manifests.every(({ kind }) => USES_COMMON_NAMES.test(kind)) ||
    // The library may be a transitive dependency.
    [...LOCK_FILES.values(), ['Cargo.lock']].flat().some((lock) => repo.read(lock)?.includes(name.toLowerCase()));
  return suspects.map((claim) => {
    const was = written.get(claim)?.fact;
    const loss = losses.get(searched(claim.name))?.find(({ path }) => path === was);
    const evidence = was ? `: removed from ${was}${loss ? ` ${repo.when(loss.commit)}` : ''}` : '';
    const suspicious =
      signsOfUse(claim).some((sign) => inCode.has(sign)) ||
      (was ? isExtracted(claim.page, loss?.commit) : isUnproven(claim));
    return {
      ...at(claim),
      code: 'DEPENDENCY_MISSING',
      message: `${claim.name} is in no manifest${evidence}`,
      suspicious,
    };
  });
}

export const dependency: Checker = {
  id: 'dependency',
  severity: 'warning',
  why: 'An agent writes code for the library and the version that it is told of.',
  codes: {
    DEPENDENCY_MISSING: 'A library is in no manifest',
    VERSION_MISMATCH: 'No manifest agrees with the version given for a library, a toolchain or the project',
  },
  samples: {
    pass: [
      '## Stack\n- **Express 5** and **React 19**\n- **PostgreSQL 16**',
      '## Stack\n- `fastify`, not `moment`',
      'It needs Node 22 or later.',
      'Dates follow MOMENT v2.',
      'It builds the old importer, which requires Node 18.',
      '## Shared Moment Pattern',
      '## Requirements\n### Accounts\n- **Login**: works',
      'It follows Express 016.',
      { 'AGENTS.md': '## Libraries\n- `moment`', 'imports.json': '{ "moment": "npm:moment" }' },
      '## Stack\n- **Server**: fastify with hooks',
      '## Stack\n- **Linter/Formatter**: whichever you like',
      "## Dependencies\nA consumer's React 18 breaks it, as verified against express@4.0.0.",
      '## Stack\nUse Express 5.1.0. Express 4 is kept for one plugin.',
      'Use Node 18 top-level imports.',
      '## Standard library\n- Call other services with `fetch` (Node 18+)',
      '## Standard library\n- Timers are stable in Node 16\n- Workers came with Node 12\n\n### Node 18 test runner',
      'Use `Intl` for dates (Moment is being phased out).',
      '## Stack\n- **Fastify:** a framework for building APIs with Node 14+',
      '## Requirements\n1. **Configuration**\n   - Settings live in one file',
      '## Libraries\n- `host.id` - the current process',
      '## Stack\n- **HKDF-SHA256** for keys',
      '## Libraries\nDo not format dates with `moment`.',
      '## Libraries\n- `moment` is run with `npx -y <pkg>@<version>`',
      { 'AGENTS.md': '## Libraries\n- `moment`', 'src/dates.ts': "await import('moment');" },
    ],
    fail: [
      '## Stack\n- **Express 4**',
      '## Libraries\n- `moment` for dates',
      '## Libraries\n- `moment` for dates, with locales from `npx -y cldr@2`',
      'It needs Node 18 or later.',
      '- **Runtime:** Node 18+',
      '## Stack\n- Web server (Node 18)',
      '## Stack\n- Server: Node 18\n\nTimers are stable in Node 16, and workers came with Node 12.',
      'Use Node 18 for the build.',
    ],
  },
  async *check({ pages, repo }): AsyncIterable<Finding> {
    const claims = pages
      .flatMap((page) => page.claims.libraries)
      .filter(({ stance }) => stance === 'asserted' || stance === 'tentative');
    const inCode = passagesOf(pages).flatMap((passage) => [...versionsInCode(passage), ...quotedVersions(passage)]);
    const found = await Promise.all([
      wrongVersions([...claims, ...inCode], repo),
      oldOwnVersions(pages, repo),
      missingPackages(claims, pages, repo),
    ]);
    yield* found.flat();
  },
};
