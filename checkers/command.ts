import {
  at,
  type Checker,
  type Finding,
  isUnder,
  joinPath,
  type Manifest,
  type ManifestKind,
  manifestKind,
  nameOf,
  parseManifest,
  type Repo,
  type Runner,
  type ScriptClaim,
} from '../src/drift/index.ts';
import { findLosses, type Holder, type Loss } from '../src/git/index.ts';
import { groupBy, lazy, only } from '../src/util/index.ts';
import { looksInvented } from '../src/wording/index.ts';

const KINDS: Record<Runner, ManifestKind> = {
  npm: 'npm',
  pnpm: 'npm',
  yarn: 'npm',
  bun: 'npm',
  make: 'make',
  just: 'just',
  task: 'task',
};
const NOUNS: Partial<Record<ManifestKind, string>> = { npm: 'script', make: 'target', just: 'recipe', task: 'task' };

function hasScript({ scripts }: Manifest, name: string): boolean {
  const fits = (pattern: string): boolean => {
    const parts = pattern.split('%');
    return parts.length > 1 && name.startsWith(parts[0] ?? '') && name.endsWith(parts.at(-1) ?? '');
  };
  return scripts.has(name) || [...scripts.keys()].some(fits);
}

/** The manifests that the command may mean. Undefined when it runs somewhere that this project does not have. */
function manifestsFor({ runner, workspace, folders, page }: ScriptClaim, repo: Repo): Manifest[] | undefined {
  const all = repo.manifests().filter(({ kind }) => kind === KINDS[runner]);
  if (workspace !== undefined) {
    if (/[*!{[]|\.\.\./.test(workspace)) return all;
    const named = all.filter(({ name = '', folder }) =>
      [name, nameOf(name), folder].includes(workspace.replace(/^\.\//, '')),
    );
    return named.length > 0 ? named : undefined;
  }
  // Without a `cd`, the text around a command may put it in any package.
  if (folders.length === 0) return all;
  const places = folders
    .flatMap((folder) => [joinPath(page.scope, folder), folder, ...repo.files.endingWith(folder)])
    .filter((place) => repo.files.isFolder(place));
  if (!places.some((place) => place !== '' && place !== page.scope) && !folders.every((folder) => folder === ''))
    return undefined;
  const nearest = (place: string): Manifest[] => {
    const above = all.filter(({ folder }) => isUnder(folder, place));
    const deepest = Math.max(...above.map(({ folder }) => folder.length));
    // Yarn runs a script with a colon in its name from any workspace.
    return runner === 'yarn' ? above : above.filter(({ folder }) => folder.length === deepest);
  };
  return places.flatMap(nearest);
}

const scriptHolder: Holder = (path, text) => {
  const manifest = lazy(() => parseManifest(path, text));
  return (name) => text.includes(name) && manifest().scripts.has(name);
};

/** The script that took the lost one's body in the same change, or else has it now, under a name that is new. */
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

export const command: Checker = {
  id: 'command',
  severity: 'error',
  why: 'An agent that is told to run a script which is gone cannot test its work, or guesses how.',
  codes: { DEAD_COMMAND: 'A script of npm, pnpm, yarn or bun, or a target of make, just or task, does not exist' },
  samples: {
    pass: [
      'Run `pnpm install`, then `pnpm run build`.',
      'Run `cd web && pnpm dev`.',
      'Run `pnpm --filter @shop/web dev`.',
      'Run `pnpm tsc`.',
    ],
    fail: ['Run `npm run deploy`.', 'Run `pnpm lint`.', 'Run `cd web && npm run build`.', 'Run `make release`.'],
  },
  async *check({ pages, repo }): AsyncIterable<Finding> {
    const dead = pages
      .flatMap((page) => page.claims.scripts)
      .filter(({ stance }) => stance !== 'absent')
      .flatMap((claim) => {
        const manifests = manifestsFor(claim, repo);
        return manifests && !manifests.some((manifest) => hasScript(manifest, claim.text)) ? { claim, manifests } : [];
      });
    const isDependency = (name: string): boolean =>
      repo.manifests().some(({ dependencies }) => dependencies.some(([other]) => nameOf(other) === name));
    for (const [kind, group] of groupBy(dead, ({ claim }) => KINDS[claim.runner])) {
      const deleted = (await repo.history.deletions()).map(({ path }) => path);
      const paths = [...repo.files.files, ...deleted].filter((path) => manifestKind(path) === kind);
      const [losses, origins] = await Promise.all([
        findLosses(
          repo.history,
          group.map(({ claim }) => claim.text),
          paths,
          scriptHolder,
        ),
        repo.pageHistory.origins(group.map(({ claim }) => claim)),
      ]);
      for (const { claim, manifests } of group) {
        const { text, mayBeProgram, stance, page } = claim;
        if (mayBeProgram && isDependency(text)) continue;
        const own = losses.get(text) ?? [];
        const loss = own.find(({ path }) => manifests.some((manifest) => manifest.path === path)) ?? own[0];
        const wasThere =
          loss !== undefined && (loss.commit?.time ?? Number.POSITIVE_INFINITY) >= (origins.get(claim)?.time ?? 0);
        const isKnowable = manifests.length > 0 && !manifests.some(({ hasHiddenScripts }) => hasHiddenScripts);
        const isScript = !mayBeProgram || loss !== undefined || text.includes(':');
        const isMeant =
          stance === 'asserted' &&
          page.kind !== 'skill' &&
          !looksInvented(text) &&
          !/^(?:script|command|target|task)$/.test(text);
        if (!wasThere && !isMeant) continue;
        const home = manifests.find(({ path }) => path === loss?.path);
        const fix = loss && renamedTo(text, loss, home);
        if (stance === 'denied' && !fix) continue;
        const evidence = loss ? `: ${fix ? `renamed to ${fix}` : 'removed'} ${repo.when(loss.commit)}` : '';
        const message = `there is no ${NOUNS[kind]} "${text}" in ${only(manifests)?.path ?? 'this project'}${evidence}`;
        yield { ...at(claim), code: 'DEAD_COMMAND', message, fix, suspicious: !wasThere && !(isKnowable && isScript) };
      }
    }
  },
};
