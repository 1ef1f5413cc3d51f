import { groupBy } from '../../util/index.ts';
import type { LibraryClaim } from '../claims/claim.ts';
import { isUnder } from '../paths.ts';
import { agrees, isEarlierPatch, packageKey } from '../versions.ts';
import type { Manifest } from './manifests/manifest.ts';
import type { Question } from './past.ts';

export interface Declaration {
  name: string;
  range: string;
  manifest: Manifest;
}

/** The versions that the manifests give for a library. A page in a package uses that package's version, if any. */
export function declarationsFor({ name, longName, page, isImage }: LibraryClaim, manifests: Manifest[]): Declaration[] {
  const byKey = versionsByKey(manifests);
  const named = (longName && byKey.get(packageKey(longName))) || (byKey.get(packageKey(name)) ?? []);
  const all = isImage ? named.filter((one) => !isBinding(one)) : named;
  const own = all.filter(({ manifest }) => isUnder(page.scope, manifest.folder));
  return (own.length > 0 ? own : all).toSorted((a, b) => a.manifest.path.length - b.manifest.path.length);
}

const indexes = new WeakMap<Manifest[], Map<string, Declaration[]>>();

function versionsByKey(manifests: Manifest[]): Map<string, Declaration[]> {
  const index =
    indexes.get(manifests) ??
    groupBy(
      manifests
        .flatMap((manifest) =>
          [...manifest.dependencies, ...manifest.toolchains].map(([name, range]) => ({ name, range, manifest })),
        )
        .filter(({ range }) => /^[^:/\d$]*\d[^/]*$/.test(range)),
      ({ name }) => packageKey(name),
    );
  indexes.set(manifests, index);
  return index;
}

/** An image or a workflow shows one version that is used, and not which are allowed. */
export const isBinding = ({ manifest }: Declaration): boolean => manifest.kind !== 'environment';

/** The manifest that agrees with a claim's version. */
export const AGREEING: Question<LibraryClaim, string> = {
  key: ({ name, longName, version, orLater, isImage, page }) => [
    'version',
    name,
    longName,
    version,
    orLater,
    isImage,
    page.scope,
  ],
  async ask(tree, claim): Promise<string | undefined> {
    const all = declarationsFor(claim, await tree.manifests());
    const deciding = claim.orLater && all.some(isBinding) ? all.filter(isBinding) : all;
    return deciding.find(({ range }) => agrees(claim, range) && !isEarlierPatch(claim, range))?.manifest.path;
  },
};
