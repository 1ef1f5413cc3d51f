// The commands that read a whole repository. Its files, pages, drift and history all grow with the scale.
// It has 30 generated packages of 200 files, each with an AGENTS.md and drift that `check` must find.
import { setTimeout } from 'node:timers/promises';
import { inWorkspace, timed } from './measure.mjs';

export const isScaled = true;

const FILES_PER_PACKAGE = 200;
const PACKAGES = 30;
const EDITS_PER_PACKAGE = 10;
const START_SECONDS = Math.floor(Date.now() / 1000) - 7 * 24 * 3600;

const upTo = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const pathOf = (pack, file) => `packages/p${pack}/src/part${file % 10}/unit${file}.ts`;
const nameOf = (pack, file, index) => `totalOf${pack}x${file}x${index}`;
const codeOf = (pack, file, rate = 0) =>
  upTo(
    8,
    (index) =>
      `// Sums the items.\nexport function ${nameOf(pack, file, index)}(items: Item[]): number {\n  return roundCents${pack}(items.length * ${rate + index});\n}\n`,
  ).join('\n');
const pageOf = (pack) =>
  `# Package ${pack}\n\nRun \`npm run test\`.\n\n${upTo(20, (file) => `- Totals are in \`${pathOf(pack, file)}\`. Call \`${nameOf(pack, file, 0)}\`.\n`).join('')}`;

/** The input of `git fast-import`. In each package, one cited file is renamed and one cited function removed. */
function historyOf(packages) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const put = (path, text) => `M 644 inline ${path}\n${data(text)}`;
  const births = upTo(packages, (pack) => [
    put(`packages/p${pack}/package.json`, JSON.stringify({ name: `p${pack}`, scripts: { test: 'node --test' } })),
    put(`packages/p${pack}/AGENTS.md`, pageOf(pack)),
    ...upTo(FILES_PER_PACKAGE - 2, (file) => put(pathOf(pack, file), codeOf(pack, file))),
  ]);
  const changes = upTo(packages, (pack) => [
    ...upTo(EDITS_PER_PACKAGE, (edit) => [put(pathOf(pack, 10 + edit), codeOf(pack, 10 + edit, 1))]),
    [`R ${pathOf(pack, 0)} packages/p${pack}/src/moved.ts\n`],
    [put(pathOf(pack, 1), codeOf(pack, 1).split('\n\n').slice(1).join('\n\n'))],
  ]);
  const root = put('package.json', JSON.stringify({ name: 'shop', workspaces: ['packages/*'] }));
  return [[root, ...births.flat()], ...changes.flat()]
    .map((edits, index) => {
      const committer = `committer Dev <dev@example.com> ${START_SECONDS + index * 60} +0000`;
      return `commit refs/heads/main\n${committer}\n${data(`Change ${index}`)}${edits.join('')}`;
    })
    .join('');
}

export default (_, scale) =>
  inWorkspace({}, async function* (workspace) {
    const packages = PACKAGES * scale;
    workspace.run('git', ['fast-import', '--quiet'], { input: historyOf(packages) });
    workspace.git('reset', '--quiet', '--hard');
    // Git reads a file again for as long as the index is no newer than it.
    await setTimeout(1100);
    workspace.git('update-index', '--force-write-index');
    const codes = workspace.json(['check']).issues.map(({ code }) => code);
    for (const code of ['MISSING_PATH', 'MISSING_SYMBOL']) {
      const count = codes.filter((one) => one === code).length;
      if (count !== packages) throw new Error(`check found ${count} of the ${packages} cases of ${code}.`);
    }
    const runs = scale > 1 ? 1 : 3;
    const measure = (name, args, options) => timed(workspace, `${name}, 6,000 files`, args, { runs, ...options });
    const before = () => workspace.write({ '.git/mixai/cache': null });
    yield* measure('`check`', ['check'], { memory: true, before });
    yield* measure('`check --since`', ['check', '--since', 'HEAD~20'], { memory: true, before });
    yield* measure('`code refs`', ['code', 'refs', 'roundCents7'], { memory: true });
    const undo = (round) => round > 0 && workspace.json(['setup', '--undo']);
    yield* measure('`setup --yes`', ['setup', '--yes', '--agent', 'claude,codex'], { memory: true, before: undo });
  });
