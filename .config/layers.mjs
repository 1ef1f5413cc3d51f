// Holds imports to the table of rooms in docs/architecture.md. Run it in the project's root.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const rows = readFileSync('docs/architecture.md', 'utf8').matchAll(/^\| (\d+) +\| `([a-z]+)` +\|/gm);
const layerOf = new Map([...rows].map(([, layer, room]) => [room, Number(layer)]));
const topLayer = Math.max(...layerOf.values());
const roomOf = (path) => /^src\/([^/]+)\//.exec(path)?.[1];

function problemWith(file, target) {
  const [from, to] = [roomOf(file), roomOf(target)];
  if (target.startsWith('checkers/')) return layerOf.get(from) < topLayer && `only layer ${topLayer} imports checkers`;
  if (!to || to === from) return false;
  if (!(layerOf.get(to) < layerOf.get(from))) return `${to} is not in a lower layer than ${from}`;
  return target !== `src/${to}/index.ts` && `another room is imported through its index.ts`;
}

const files = readdirSync('src', { recursive: true }).map((file) => `src/${file.replaceAll('\\', '/')}`);
const problems = files
  .filter((file) => /\.tsx?$/.test(file) && roomOf(file))
  .flatMap((file) => {
    if (!layerOf.has(roomOf(file))) return `${file}: the table has no row for ${roomOf(file)}`;
    return [...readFileSync(file, 'utf8').matchAll(/\b(?:from |import\(|import )'(\.\.?\/[^']+)'/g)].flatMap(
      ([, path]) => {
        const problem = problemWith(file, posix.join(posix.dirname(file), path));
        return problem ? `${file}: imports ${path}, but ${problem}` : [];
      },
    );
  });
if (problems.length > 0) {
  console.error(`${problems.join('\n')}\nSee "Rooms" in docs/architecture.md.`);
  process.exitCode = 1;
}
