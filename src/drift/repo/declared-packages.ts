import type { Holder } from '../../git/index.ts';
import { lazy, unique } from '../../util/index.ts';
import type { LibraryClaim } from '../claims/claim.ts';
import { packageKey } from '../versions.ts';
import { type Manifest, parseManifest } from './manifests/manifest.ts';
import type { Question } from './past.ts';
import type { Repo } from './repo.ts';

const SAMPLES = 3;

/** Each way that prose may name a declared package: `@scope/ui` also as its scope or its own name. */
const aliasesOf = (name: string): string[] =>
  (/^@?[\w-]+\//.test(name) ? [name, ...name.replace('@', '').split('/')] : [name]).map(packageKey);

const namesIn = ({ name = '', dependencies }: Manifest): string[] => [
  name,
  ...dependencies.map(([dependency]) => dependency),
];

/** Every name under which the manifests have a package, their own included. */
export const declaredNames = (manifests: Manifest[]): Set<string> =>
  new Set(manifests.flatMap(namesIn).flatMap(aliasesOf));

export const packageHolder: Holder = (path, text) => {
  const lowerCase = text.toLowerCase();
  const keys = lazy(() => new Set(parseManifest(path, text).dependencies.map(([name]) => packageKey(name))));
  return (name) => lowerCase.includes(name.toLowerCase()) && keys().has(packageKey(name));
};

/** The packages that a manifest had at one of a few moments when pages were edited. Only those are looked for in prose. */
export async function formerPackages(repo: Repo): Promise<string[]> {
  const edits = [...(await repo.pageHistory.edits()).values()].flat().sort((a, b) => a.commit.time - b.commit.time);
  const commits = unique(edits.map(({ commit }) => commit.id));
  const samples = commits.filter(
    (_, index) => index === commits.length - 1 || index % Math.ceil(commits.length / SAMPLES) === 0,
  );
  const found = await repo.history.cached(`packages at ${samples}`, async () => {
    const manifests = await Promise.all(samples.map(async (id) => (await repo.past.trees.at(id)).manifests()));
    return unique(unique(manifests.flat()).flatMap(({ dependencies }) => dependencies.map(([name]) => name)));
  });
  return found ?? [];
}

/** The manifest that has a claim's package. */
export const DECLARING: Question<LibraryClaim, string> = {
  key: ({ name }) => ['package', name],
  ask: async (tree, { name }) =>
    (await tree.manifests()).find(({ dependencies }) =>
      dependencies.some(([other]) =>
        name.endsWith('/*') ? other.startsWith(name.slice(0, -1)) : packageKey(other) === packageKey(name),
      ),
    )?.path,
};
