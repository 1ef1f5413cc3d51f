import { unique } from '../../util/index.ts';
import type { ScriptClaim } from '../claims/claim.ts';
import { folderOf, isUnder, joinPath, nameOf } from '../paths.ts';
import type { Manifest } from './manifests/manifest.ts';
import type { Part } from './manifests/values.ts';
import type { PathIndex } from './path-index.ts';

/** The folders in which Cargo takes a file for a target. */
const CARGO_FOLDERS: Partial<Record<Part, string>> = {
  binary: 'src/bin',
  example: 'examples',
  test: 'tests',
  bench: 'benches',
};
const MISE_TASK = /(?:^|\/)\.?mise[/-]tasks\/(.+?)(?:\/_default)?(?:\.\w+)?$/;

/** The manifests that the command may mean. Undefined when it runs somewhere that this project does not have. */
export function manifestsFor(claim: ScriptClaim, manifests: Manifest[], files: PathIndex): Manifest[] | undefined {
  const { runner, kind, part, workspace, folders, page } = claim;
  const all = manifests.filter((manifest) => manifest.kind === kind);
  // These tools read many files, wherever they are started.
  if (part || /^(?:gradle|rake|mise)$/.test(kind)) return all;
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
    .flatMap((folder) => [joinPath(page.scope, folder), folder, ...files.endingWith(folder)])
    .filter((place) => files.isFolder(place));
  if (!places.some((place) => place !== '' && place !== page.scope) && !folders.every((folder) => folder === ''))
    return undefined;
  const nearest = (place: string): Manifest[] => {
    const above = all.filter(({ folder }) => isUnder(folder, place));
    const deepest = Math.max(...above.map(({ folder }) => folder.length));
    // Yarn runs a script with a colon in its name from any workspace.
    return runner === 'yarn' ? above : above.filter(({ folder }) => folder.length === deepest);
  };
  return unique(places.flatMap(nearest));
}

function hasScript({ scripts }: Manifest, name: string): boolean {
  const fits = (pattern: string): boolean => {
    const parts = pattern.split('%');
    return parts.length > 1 && name.startsWith(parts[0] ?? '') && name.endsWith(parts.at(-1) ?? '');
  };
  return scripts.has(name) || [...scripts.keys()].some(fits);
}

function declares(manifest: Manifest, { text, part, kind }: ScriptClaim): boolean {
  const { name = '', folder, parts, dependencies } = manifest;
  // Python's tools treat `a_b` and `A-B` as the same name.
  const fold = (one: string): string => (kind === 'python' ? one.toLowerCase().replaceAll('_', '-') : one);
  const isAmong = (names: string[] = []): boolean => names.map(fold).includes(fold(text));
  const isDependency = (): boolean => isAmong(dependencies.map(([dependency]) => dependency));
  if (!part) return hasScript(manifest, text) || (kind === 'python' && (isAmong(parts.binary) || isDependency()));
  if (part !== 'package') return isAmong(parts[part]);
  // npm also takes a path for a package, and Gradle and Maven the name of its folder.
  const folders = kind === 'cargo' ? [] : kind === 'npm' ? [folder] : [nameOf(folder)];
  return isAmong([name, nameOf(name), ...folders, ...(parts.package ?? [])]) || (kind === 'cargo' && isDependency());
}

/** The files that give a command the script or the part that it names. */
export function providersOf(claim: ScriptClaim, manifests: Manifest[], files: PathIndex): string[] {
  const { text, kind, part } = claim;
  const declaring = manifests.filter((manifest) => declares(manifest, claim)).map(({ path }) => path);
  if (declaring.length > 0) return declaring;
  if (kind === 'mise') return files.files.filter((path) => MISE_TASK.exec(path)?.[1]?.replaceAll('/', ':') === text);
  const folder = kind === 'cargo' && part && CARGO_FOLDERS[part];
  const implied = folder ? [`${folder}/${text}.rs`, `${folder}/${text}/main.rs`] : [];
  return implied.flatMap((tail) => files.endingWith(tail));
}

/** True when a command that names no folder would find the script from the page's own. */
export const runsFromPageScope = ({ page, folders, workspace, part, kind }: ScriptClaim, provider: string): boolean =>
  part !== undefined ||
  workspace !== undefined ||
  folders.length > 0 ||
  !/^(?:npm|composer)$/.test(kind) ||
  isUnder(folderOf(provider), page.scope);
