import { unique } from '../../../util/index.ts';

const INNERMOST_BRACES = /\{([^{},]*,[^{}]*)\}/;
const MAX_EXPANSIONS = 64;
const MAX_COMPARED_CHARS = 300;

/** Splits at the commas that are not inside braces. */
export function splitGlobs(list: string): string[] {
  const globs = [''];
  let depth = 0;
  for (const char of list) {
    depth += Number(char === '{') - Number(char === '}');
    if (char === ',' && depth <= 0) globs.push('');
    else globs[globs.length - 1] += char;
  }
  return globs.map((glob) => glob.trim().replace(/^(["'])(.*)\1$/, '$2')).filter(Boolean);
}

/** Makes two globs of `*.{ts,tsx}`, since a list with commas would cut it in half. One with too many stays whole. */
export function expandBraces(glob: string): string[] {
  let globs = [glob];
  while (globs.some((each) => INNERMOST_BRACES.test(each))) {
    globs = globs.flatMap((each) => {
      const choices = INNERMOST_BRACES.exec(each)?.[1]?.split(',') ?? [''];
      return choices.map((choice) => each.replace(INNERMOST_BRACES, () => choice));
    });
    if (globs.length > MAX_EXPANSIONS) return [glob];
  }
  return unique(globs);
}

/** Whether two patterns match a common sequence, where `any` stands for any number of elements. */
function intersect(a: string[], b: string[], any: string, match: (x: string, y: string) => boolean): boolean {
  const seen = new Set<number>();
  const from = (i: number, j: number): boolean => {
    const [x, y] = [a[i], b[j]];
    if (x === undefined && y === undefined) return true;
    if (seen.has(i * (b.length + 1) + j)) return false;
    seen.add(i * (b.length + 1) + j);
    if (x === any || y === any) return (x !== undefined && from(i + 1, j)) || (y !== undefined && from(i, j + 1));
    return x !== undefined && y !== undefined && match(x, y) && from(i + 1, j + 1);
  };
  return from(0, 0);
}

function segmentsOf(glob: string): string[] {
  const plain = glob
    .slice(0, MAX_COMPARED_CHARS)
    .replace(/^\.?\//, '')
    .replace(/\[[^\]]*\]/g, '?');
  return (plain.includes('/') ? plain.replace(/\/$/, '/**') : `**/${plain}`).replace(/\*\*$/, '**/*').split('/');
}

const namesIntersect = (x: string, y: string): boolean =>
  intersect([...x], [...y], '*', (p, q) => p === q || p === '?' || q === '?');

/** Whether some file could match both lists. An empty list matches every file. */
export function scopesOverlap(first: string[], second: string[]): boolean {
  const [a = [], b = []] = [first, second].map((globs) =>
    globs
      .filter((glob) => !glob.startsWith('!'))
      .flatMap(expandBraces)
      .slice(0, MAX_EXPANSIONS)
      .map(segmentsOf),
  );
  return a.length === 0 || b.length === 0 || a.some((x) => b.some((y) => intersect(x, y, '**', namesIntersect)));
}
