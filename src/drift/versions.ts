import type { LibraryClaim } from './claims/claim.ts';

const TOOLCHAINS = new Set('node python go rust pnpm yarn npm bun php ruby java dotnet cmake c++ gradle'.split(' '));
/** The other names that a page, an image or a manifest has for a package. */
const ALIASES = new Map(
  Object.entries({
    node: ['nodejs'],
    go: ['golang'],
    java: ['jdk', 'openjdk', 'eclipse-temurin', 'amazoncorretto'],
    dotnet: ['-net', 'dotnet/sdk', 'dotnet/aspnet', 'dotnet/runtime'],
    postgresql: ['postgres'],
    tailwindcss: ['tailwind', 'tailwind-css'],
    'react-router': ['react-router-dom'],
    'tanstack-query': ['react-query', '@tanstack/react-query', '@tanstack/vue-query', '@tanstack/svelte-query'],
    'redux-toolkit': ['@reduxjs/toolkit'],
    laravel: ['laravel/framework'],
    symfony: ['symfony/framework-bundle'],
    'spring-boot': ['spring-boot-starter-parent', 'spring-boot-dependencies', 'springframework-boot'],
  }).flatMap(([key, names]) => names.map((name) => [name, key])),
);
const GO_MODULE = /^[\w.-]+\.\w+\/(?:.*?\/)??([^/]+)(?:\/v\d+)?$/;

export const isToolchain = (key: string): boolean => TOOLCHAINS.has(key);

/** One spelling for a package: `Next.js` and `next`, `Tailwind_CSS` and `tailwind-css`, `twig/twig` and `twig`, a Go module and its last part. */
export function packageKey(name: string): string {
  const lowerCase = name.toLowerCase();
  const lastPart = lowerCase.replace(GO_MODULE, '$1');
  // `cloud.example.com/go` is not Go.
  const bare = isToolchain(lastPart) ? lowerCase : lastPart;
  const key = bare
    .replace(/^([\w-]+)\/\1$/, '$1')
    .replace(/\.js$/, '')
    .replace(/[_. ]/g, '-');
  return ALIASES.get(key) ?? key;
}

/** A version's major and minor numbers. Only history makes a patch release worth a finding. */
const numbersIn = (version: string): number[] =>
  (/\d+(?:\.\d+)?/.exec(version)?.[0] ?? '').split('.').filter(Boolean).map(Number);

/** Compares as far as both go, so that 4 equals 4.2. */
function compare(a: number[], b: number[]): number {
  return a.map((part, index) => part - (b[index] ?? part)).find((difference) => difference !== 0) ?? 0;
}

export const isSameVersion = (a: string, b: string): boolean => compare(numbersIn(a), numbersIn(b)) === 0;

/** True when a version is given to the patch, and the range starts at a later patch of the same release. */
export function isEarlierPatch(
  { version = '', orLater }: Pick<LibraryClaim, 'version' | 'orLater'>,
  range: string,
): boolean {
  const [, release, patch] = /^[\^~=>v ]*(\d+\.\d+\.)(\d+)[^|]*$/.exec(range) ?? [];
  return (
    !orLater &&
    release !== undefined &&
    version.startsWith(release) &&
    Number(version.slice(release.length)) < Number(patch)
  );
}

/** "4" is partly below `<4.2`, and "4.2" is not. */
function isAboveCeiling(claimed: number[], range: string): boolean {
  const [, operator, ceiling] = /(<=?| - )\s*v?(\d[\d.]*)/.exec(range) ?? [];
  if (!ceiling) return false;
  const order = compare(claimed, numbersIn(ceiling));
  const finerParts = ceiling.split('.').slice(claimed.length);
  return order > 0 || (order === 0 && operator === '<' && !finerParts.some(Number));
}

/** Whether a declared range agrees with the claim. A range that names no version, such as `workspace:*`, does. */
export function agrees(
  { version = '', orLater, name }: Pick<LibraryClaim, 'version' | 'orLater' | 'name'>,
  range: string,
): boolean {
  const claimed = numbersIn(version);
  return range.split('||').some((alternative) => {
    if (isAboveCeiling(claimed, alternative)) return false;
    const [, operator = '', lowest] = /(?:^|,)\s*(?:(\^|~[=>]?|>=?|={1,2})\s*)?v?(\d[\d.]*)/.exec(alternative) ?? [];
    if (!lowest) return true;
    const floor = numbersIn(lowest);
    const order = compare(claimed, floor);
    if (order === 0) return true;
    // "React 18+" stays true on React 19, but "Node 18+" is false once the project needs 20.
    if (order < 0) return orLater && !(isToolchain(packageKey(name)) && operator !== '');
    if (operator.startsWith('>') || alternative.includes(' - ')) return true;
    return ['^', '~=', '~>'].includes(operator) && claimed[0] === floor[0] && floor[0] !== 0;
  });
}
