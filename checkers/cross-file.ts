import {
  agrees,
  at,
  type Checker,
  type Finding,
  isSameVersion,
  LOCK_FILES,
  type Page,
  packageKey,
  type Repo,
} from '../src/drift/index.ts';
import { groupBy } from '../src/util/index.ts';

function* versionConflicts(pages: Page[], repo: Repo): Iterable<Finding> {
  const claims = pages
    .flatMap((page) => page.claims.libraries)
    .filter(
      ({ version, inStack, isAside, stance, orLater }) =>
        version && inStack && !isAside && !orLater && stance === 'asserted',
    );
  for (const [key, group] of groupBy(claims, ({ name }) => packageKey(name))) {
    const ranges = repo
      .manifests()
      .flatMap(({ dependencies, toolchains }) => [...dependencies, ...toolchains])
      .filter(([name]) => packageKey(name) === key);
    const isBorneOut = (claim: (typeof group)[number]): boolean => ranges.some(([, range]) => agrees(claim, range));
    const trusted = group.find(isBorneOut) ?? group[0];
    if (!trusted || !(ranges.length > 0 || group.some(({ listed }) => listed))) continue;
    for (const claim of group) {
      if (claim.page === trusted.page || isBorneOut(claim) || isSameVersion(claim.version ?? '', trusted.version ?? ''))
        continue;
      const message = `${claim.name} is ${claim.version} here, but ${trusted.version} in ${trusted.page.path}`;
      yield { ...at(claim), code: 'CROSS_FILE_CONFLICT', message };
    }
  }
}

function* managerConflicts(pages: Page[], repo: Repo): Iterable<Finding> {
  const claims = pages
    .flatMap((page) => page.claims.scripts)
    .filter(
      ({ runner, kind, part, stance }) => kind === 'npm' && LOCK_FILES.has(runner) && !part && stance === 'asserted',
    );
  const reported = new Set<string>();
  for (const group of groupBy(
    claims,
    ({ text, folders, workspace }) => `${text} ${folders[0]} ${workspace}`,
  ).values()) {
    const trusted =
      group.find(({ runner }) => LOCK_FILES.get(runner)?.some((file) => repo.files.has(file))) ?? group[0];
    for (const claim of group) {
      // A page that gives both is offering a choice.
      const givesBoth = claim.page.claims.scripts.some(({ runner }) => runner === trusted?.runner);
      const key = `${claim.page.path} ${claim.runner}`;
      if (!trusted || givesBoth || reported.has(key)) continue;
      reported.add(key);
      const message = `"${claim.text}" is run with ${claim.runner} here, but with ${trusted.runner} in ${trusted.page.path}`;
      yield { ...at(claim), code: 'CROSS_FILE_CONFLICT', severity: 'warning', message };
    }
  }
}

export const crossFile: Checker = {
  id: 'cross-file',
  severity: 'error',
  why: 'When two pages disagree, what an agent does depends on which one it happened to load.',
  codes: {
    CROSS_FILE_CONFLICT:
      'Two pages give different versions of a library, or (a warning) run one script with different package managers',
  },
  samples: {
    pass: [{ 'AGENTS.md': '## Stack\n- **Redis 7**', 'GEMINI.md': '## Stack\n- **Redis 7.2**' }],
    fail: [
      { 'AGENTS.md': '## Stack\n- **Redis 7**', 'GEMINI.md': '## Stack\n- **Redis 6**' },
      { 'AGENTS.md': 'Run `pnpm build`.', 'GEMINI.md': 'Run `yarn build`.' },
    ],
  },
  *check({ pages, repo }): Iterable<Finding> {
    const living = pages.filter(({ kind }) => kind === 'scaffold' || kind === 'instructions' || kind === 'document');
    // The packages of a monorepo may differ.
    for (const neighbours of groupBy(living, ({ scope }) => scope).values()) {
      yield* versionConflicts(neighbours, repo);
      yield* managerConflicts(neighbours, repo);
    }
  },
};
