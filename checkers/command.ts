import {
  at,
  borrowedPages,
  type Checker,
  type Finding,
  findLostArguments,
  findWrongManagers,
  folderOf,
  foldersUpFrom,
  joinPath,
  type Manifest,
  type ManifestKind,
  manifestKind,
  manifestsFor,
  nameOf,
  narrations,
  parseManifest,
  providersOf,
  type Question,
  type Repo,
  runsFromPageScope,
  type ScriptClaim,
} from '../src/drift/index.ts';
import { findLosses, type Holder, type Loss } from '../src/git/index.ts';
import { groupBy, lazy, only } from '../src/util/index.ts';
import { looksInvented } from '../src/wording/index.ts';

const NOUNS: Partial<Record<ManifestKind, string>> = {
  make: 'target',
  just: 'recipe',
  task: 'task',
  mise: 'task',
  rake: 'task',
  gradle: 'task',
};
/** For these manifests, what is not declared does not exist. Elsewhere a plugin or a dependency may provide it. */
const DECLARED_IN_FULL = /^(?:(?:npm|make|just|task|mise) script|npm package|cargo (?:package|binary))$/;
/** These are script names, since no dependency has a program with such a name. */
const USUAL_SCRIPT = /^(?:test|start|dev|build|lint|format|check|clean|type-?check|preview|e2e|coverage)$|:/;
const MAKEFILES = ['Makefile', 'makefile', 'GNUmakefile'];
const WRITE_MAKEFILES = ['Makefile.am', 'Makefile.in', 'Makefile.PL', 'configure', 'configure.ac', 'CMakeLists.txt'];
const STAND_IN = /^(?:script|command|target|task|crate|pkg|package|workspace|app|project|binary)$/;

/** A manifest version that cannot be parsed is taken to have every script that it mentions. */
const scriptHolder: Holder = (path, text) => {
  const manifest = lazy(() => parseManifest(path, text));
  return (name) => text.includes(name) && (manifest().scripts.has(name) || manifest().problem !== undefined);
};

/** The new script name that got the lost script's body in the same change, or else has that body now. */
function renamedTo(name: string, { path, oldText, newText }: Loss, now: Manifest | undefined): string | undefined {
  const { scripts } = parseManifest(path, oldText);
  const body = scripts.get(name)?.trim();
  if (!body || !now) return undefined;
  const twinIn = (later: Manifest): string | undefined =>
    only([...later.scripts].filter(([other, text]) => text.trim() === body && !scripts.has(other)))?.[0];
  return [twinIn(parseManifest(path, newText)), twinIn(now)].find(
    (twin) => twin && now.scripts.has(twin) && /^[\w:.-]+$/.test(twin),
  );
}

/** The file that provided the script, preferably in the page's own package. */
const PROVIDER: Question<ScriptClaim, string> = {
  key: ({ runner, text, part, folders, workspace, page }) => [
    'script',
    runner,
    text,
    part,
    folders,
    workspace,
    page.scope,
  ],
  words: ({ runner }) => (runner.startsWith('docker') ? [] : [runner]),
  async ask(tree, claim): Promise<string | undefined> {
    const manifests = manifestsFor(claim, await tree.manifests(), tree.files) ?? [];
    const providers = providersOf(claim, manifests, tree.files);
    return providers.find((path) => runsFromPageScope(claim, path)) ?? providers[0];
  },
};

interface Doubt {
  claim: ScriptClaim;
  manifests: Manifest[];
  /** The other packages that have a script of this name. */
  namesakes: string[];
}

/** True where a build system writes the Makefile that the command would read, with targets of its own. */
function hasGeneratedMakefile({ page }: ScriptClaim, repo: Repo): boolean {
  const folders = foldersUpFrom(page.scope);
  const has = (name: string): boolean => folders.some((folder) => repo.files.has(joinPath(folder, name)));
  return !MAKEFILES.some(has) && (WRITE_MAKEFILES.some(has) || repo.isHiddenFromGit('Makefile'));
}

function doubtsAbout(claim: ScriptClaim, repo: Repo): Doubt[] {
  const { page, offset, text, mayBeProgram, stance } = claim;
  const manifests = stance === 'absent' ? undefined : manifestsFor(claim, repo.manifests(), repo.files);
  if (!manifests || (claim.kind === 'make' && hasGeneratedMakefile(claim, repo))) return [];
  const namesakes = providersOf(claim, manifests, repo.files);
  // The text above a command may say in which package to run it.
  const isNamed = (path: string): boolean =>
    page.text.slice(Math.max(0, offset - 600), offset).includes(folderOf(path));
  if (namesakes.some((path) => runsFromPageScope(claim, path) || isNamed(path))) return [];
  const isProgram =
    mayBeProgram && repo.manifests().some(({ dependencies }) => dependencies.some(([other]) => nameOf(other) === text));
  return isProgram ? [] : [{ claim, manifests, namesakes }];
}

async function deadScripts(kind: ManifestKind, doubts: Doubt[], repo: Repo): Promise<Finding[]> {
  const claims = doubts.map(({ claim }) => claim);
  const [written, added] = await Promise.all([
    repo.past.whenWritten(claims, PROVIDER),
    repo.past.addedByBranch(claims, PROVIDER.words),
  ]);
  const isInFull = ({ part }: ScriptClaim): boolean => DECLARED_IN_FULL.test(`${kind} ${part ?? 'script'}`);
  const dead = doubts.filter(({ claim, namesakes }) => {
    const was = written.get(claim)?.fact;
    if (namesakes.length > 0) return was !== undefined && runsFromPageScope(claim, was);
    return was !== undefined || isInFull(claim);
  });
  const names = dead.flatMap(({ claim }) => (claim.part ? [] : claim.text));
  const deleted = names.length > 0 ? (await repo.history.deletions()).map(({ path }) => path) : [];
  const paths = [...repo.manifests().map(({ path }) => path), ...deleted].filter((path) => manifestKind(path) === kind);
  const losses = await findLosses(repo.history, names, paths, scriptHolder);
  const isNarrated = await narrations(repo.pageHistory);
  const isBorrowed = borrowedPages(repo);
  return dead.flatMap(({ claim, manifests, namesakes }): Finding | [] => {
    const { text, part, mayBeProgram, stance, page } = claim;
    const was = written.get(claim)?.fact;
    const broken = manifests.find(({ path, problem }) => problem && repo.read(path)?.includes(text));
    if (broken) {
      const message = `${broken.path} cannot be parsed, so "${text}" cannot be found: ${broken.problem}`;
      return { ...at(claim), code: 'BROKEN_MANIFEST', message };
    }
    const own = (!part && losses.get(text)) || [];
    const loss =
      own.find(({ path }) => (was ? path === was : manifests.some((one) => one.path === path))) ??
      own.find(({ deleted }) => deleted && claim.folders.length === 0);
    // A submodule may hold more packages.
    const isKnowable =
      manifests.length > 0 &&
      !(part && repo.files.has('.gitmodules')) &&
      !manifests.some(({ hasHiddenScripts, problem }) => (part ? problem : hasHiddenScripts));
    const isScript = !mayBeProgram || loss !== undefined || USUAL_SCRIPT.test(text) || added.has(claim);
    const isMeant = stance === 'asserted' && page.kind !== 'skill' && !looksInvented(text) && !STAND_IN.test(text);
    if ((!was && !isMeant) || (loss && isNarrated(claim, loss.commit))) return [];
    const home = manifests.find(({ path }) => path === loss?.path);
    const renamed = loss && renamedTo(text, loss, home);
    if (stance === 'denied' && !renamed) return [];
    // A plugin that was added when the task was removed may provide it now.
    const countIn = (version = ''): number => parseManifest(loss?.path ?? '', version).dependencies.length;
    const isTakenOver = /gradle|rake/.test(kind) && countIn(loss?.newText) > countIn(loss?.oldText);
    // So may an included file, or the program that the script only called.
    const isStillThere =
      !renamed &&
      ((/make|just|task/.test(kind) &&
        manifests.some(({ path, hasHiddenScripts }) => path === was && hasHiddenScripts)) ||
        (mayBeProgram && loss && parseManifest(loss.path, loss.oldText).scripts.get(text)?.split(' ')[0] === text));
    const since = loss && `${renamed ? `renamed to ${renamed}` : 'removed'} ${repo.when(loss.commit)}`;
    const place = (namesakes.length > 0 ? was : only(manifests)?.path) ?? 'this project';
    const formerly = was && `it was ${was === place ? 'there' : `in ${was}`} when this was written`;
    const evidence = [since ?? formerly, namesakes[0] && `${namesakes[0]} has one`].filter(Boolean);
    const message = `there is no ${part ?? NOUNS[kind] ?? 'script'} "${text}" in ${place}`;
    return {
      ...at(claim),
      code: 'DEAD_COMMAND',
      message: [message, evidence.join('; ')].filter(Boolean).join(': '),
      fix: namesakes.length > 0 ? undefined : renamed,
      // The job of a script that was put aside has most likely gone to another.
      isGuess: /legacy|deprecated|\bold\b/.test(renamed ?? ''),
      suspicious: isTakenOver || isStillThere || (!was && (!(isKnowable && isScript) || isBorrowed(page))),
    };
  });
}

export const command: Checker = {
  id: 'command',
  severity: 'error',
  why: 'An agent that is told to run a script which is gone cannot test its work, or guesses how.',
  codes: {
    DEAD_COMMAND: 'A script, task, package or target that a command names does not exist',
    DEAD_ARGUMENT: "A subcommand or flag of the project's own program is gone",
    WRONG_PACKAGE_MANAGER: "The command's package manager has given way to another (a warning)",
    BROKEN_MANIFEST: 'The manifest that a command needs cannot be parsed',
  },
  samples: {
    pass: [
      'Run `pnpm install`, then `pnpm run build`.',
      'Run `cd web && pnpm dev`.',
      'Run `pnpm --filter @shop/web dev`.',
      'Run `pnpm tsc`.',
      { 'tests/init/CLAUDE.md': 'Run `npm run deploy`.' },
      { 'AGENTS.md': 'Run `make release`.', Makefile: 'ifdef CI\n    release: image\n\techo done\nendif\n' },
      { 'AGENTS.md': 'Run `./gradlew spotlessApply`.', 'build.gradle': 'tasks.register("docs")' },
    ],
    fail: [
      'Run `npm run deploy`.',
      'Run `pnpm lint`.',
      'Run `cd web && npm run build`.',
      'Run `cd web && pnpm test`.',
      'Run `pnpm --filter @shop/admin dev`.',
      'Run `make release`.',
    ],
  },
  async *check({ pages, repo }): AsyncIterable<Finding> {
    const doubts = pages.flatMap((page) => page.claims.scripts).flatMap((claim) => doubtsAbout(claim, repo));
    const byKind = [...groupBy(doubts, ({ claim }) => claim.kind)];
    const [scripts, lostArguments, wrongManagers] = await Promise.all([
      Promise.all(byKind.map(([kind, group]) => deadScripts(kind, group, repo))),
      findLostArguments(repo, pages),
      findWrongManagers(repo, pages),
    ]);
    yield* scripts.flat();
    for (const [claim, { fact, commit }] of lostArguments) {
      const message = `there is no ${claim.isFlag ? `flag --${claim.text}` : `subcommand "${claim.text}"`}: ${fact} had it ${repo.when(commit)}`;
      yield { ...at(claim), code: 'DEAD_ARGUMENT', message };
    }
    // One change of manager is one finding on a page, however many commands it has.
    for (const [[claim, manager, lock] = []] of groupBy(
      wrongManagers,
      ([{ page, text }]) => `${page.path} ${text}`,
    ).values()) {
      if (!claim) continue;
      const message = `the project now uses ${manager}, not ${claim.text}: ${lock} has replaced its lock file`;
      yield { ...at(claim), code: 'WRONG_PACKAGE_MANAGER', severity: 'warning', message };
    }
  },
};
