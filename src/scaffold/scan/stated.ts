import { AGENTS } from '../../agents/index.ts';
import { textOf, valuesOf } from '../../drift/index.ts';
import { withoutBlocks } from '../../edits/index.ts';
import { markFencedLines, parseYamlFile } from '../../markdown/index.ts';
import { dig, groupBy, unique, uniqueBy } from '../../util/index.ts';
import { purposeOfScript } from './commands.ts';
import type { Folder, ProjectCommand, Purpose } from './types.ts';

const INSTRUCTIONS = unique(['AGENTS.md', ...AGENTS.flatMap(({ instructions }) => instructions?.files ?? [])]);
const PER_PURPOSE = 2;

/** An optional folder and settings, then plain words: nothing that a shell would expand, pipe or chain. */
const PLAIN = /^(?:cd ([\w./-]+) && )?((?:[A-Z_]+=[\w.-]+ )*)([\w./][\w ./:=,+-]{2,100})$/;
const WRAPPER = /^(?:(?:uv|poetry|pdm|pipenv|hatch) run(?: --[\w-]+)*|python3? -m|bundle exec|npx|pnpm exec|bunx) /;
const SCRIPT = /^(?:(npm|pnpm|yarn|bun)(?: run)?|(make|just|task|mise run)) ([\w:-]+)$/;
const TOOLS: [Purpose, RegExp][] = [
  [
    'test',
    /^(?:(?:go|cargo|dotnet|mix|swift|flutter|deno|bun|mvn|\.\/mvnw|\.\/gradlew|(?:bin\/)?rails|manage\.py) test|cargo nextest run|pytest|unittest|tox|nox|rspec|gotestsum|vitest run|jest)(?= |$)/,
  ],
  [
    'lint',
    /^(?:go vet|golangci-lint run|cargo clippy|ruff check|flake8|eslint(?= )|biome (?:check|lint)|rubocop|pre-commit run --all-files)(?= |$)/,
  ],
  ['typecheck', /^(?:mypy|pyright|tsc --noEmit)(?= |$)/],
  ['format', /^(?:cargo fmt|ruff format|(?:black|gofumpt|gofmt)(?= )|mix format|dotnet format)(?= |$)(?!.*--check)/],
  ['build', /^(?:go|cargo|dotnet|swift|\.\/gradlew) build(?= |$)/],
];
/** These run a part of the tests, rewrite what they expect, or never end. */
const SPECIAL_RUN = /(?:^| )--?(?:run|k|t|p|m|u|test|lib|bin|doc|package|filter|update\S*|watch|bench\S*|fix|no-run)\b/;
const WARNED_OF = /\b(?:never|not|don['’]?t|avoid|instead of|rather than|deprecated)\b/i;

/** The command, if it is one that checks or builds the whole project and all that it names exists. */
function recognize(root: Folder, line: string, known: ProjectCommand[]): ProjectCommand | undefined {
  const command = line
    .slice(0, 300)
    .replace(/^\s*\$ /, '')
    .replace(/\s+#.*/, '')
    .trim();
  const [, folder = '', , words = ''] = PLAIN.exec(command) ?? [];
  const [, manager, runner, name = ''] = SCRIPT.exec(words) ?? [];
  const script = `${folder && `cd ${folder} && `}${runner ?? `${manager} run`} ${name}`;
  if (name && words !== 'bun test') {
    const purpose = purposeOfScript(name) ?? purposeOfScript(name.replace(/:(?:all|ci|unit)$/, ''));
    return purpose && known.some((one) => one.command === script) ? { command: script, purpose } : undefined;
  }
  const file = `./${words.replace(/^(?:(?:ba)?sh )?(?:\.\/)?/, '')}`;
  const own = known.find((one) => !folder && one.command === file);
  if (own) return own;
  const bare = words.replace(WRAPPER, '').replace(/^python3? /, '');
  const [purpose, tool] = TOOLS.find(([, pattern]) => pattern.test(bare)) ?? [];
  const args = tool ? bare.replace(tool, '') : '';
  const isFolder = (path: string): boolean => {
    const start = `${folder}/${path}/`
      .replace(/(?:^|\/)\.{1,3}(?=\/)/g, '')
      .replace(/\/+/g, '/')
      .replace(/^\//, '');
    return root.files().some((file) => file.startsWith(start));
  };
  // A word after a long option may be that option's value.
  const operands = args.replace(/ (?:--[\w-]+|-[DnW]|-tags|-timeout) [^\s-][^\s/]*(?= |$)| -\S*/g, '').split(' ');
  return purpose && !SPECIAL_RUN.test(args) && operands.every(isFolder) ? { command, purpose } : undefined;
}

/** The code spans and the lines of code blocks, but for those that the text warns against. */
function codeIn(markdown: string): string[] {
  let lead = '';
  return [...markFencedLines(withoutBlocks(markdown))].flatMap(({ line, fenced }) => {
    if (fenced) return WARNED_OF.test(lead) || WARNED_OF.test(line) ? [] : line;
    if (line.trim()) lead = line.trim().endsWith(':') ? line : '';
    return [...line.slice(0, 1000).matchAll(/`([^`]+)`/g)].flatMap(({ 1: code = '', index }) =>
      WARNED_OF.test(line.slice(0, index).split(/[.;] /).at(-1) ?? '') ? [] : code,
    );
  });
}

/** What the jobs of GitHub Actions or GitLab CI run, as it would be typed at the root. */
function linesOfCi(text: string): string[] {
  const yaml = parseYamlFile(text);

  const folderOf = (owner: unknown): unknown => dig(owner, 'defaults', 'run', 'working-directory');
  return valuesOf(dig(yaml, 'jobs') ?? yaml).flatMap((job) =>
    valuesOf(dig(job, 'steps') ?? dig(job, 'script')).flatMap((step) => {
      const folder = textOf(dig(step, 'working-directory') ?? folderOf(job) ?? folderOf(yaml)).replace(/^\.\/?/, '');
      const script = textOf(dig(step, 'run') ?? step).replace(/\s*\\\n\s*/g, ' ');
      return /^\s*cd \S+$/m.test(script)
        ? []
        : script.split('\n').map((line) => (folder ? `cd ${folder} && ${line.trim()}` : line));
    }),
  );
}

/** The commands that the project's instructions and guides give, and those that its CI runs. */
export function statedCommands(
  root: Folder,
  { documents, ci }: Record<'documents' | 'ci', string[]>,
  known: ProjectCommand[],
): Record<'written' | 'inCi', ProjectCommand[]> {
  const from = (files: string[], linesOf: (text: string) => string[], limit: number): ProjectCommand[] => {
    const found = files.flatMap((source) =>
      linesOf(root.read(source) ?? '').flatMap((line) => {
        const command = recognize(root, line, known);
        return command ? { ...command, source } : [];
      }),
    );
    const distinct = uniqueBy(found, ({ command }) => command);
    return [...groupBy(distinct, ({ purpose }) => purpose).values()].flatMap((same) => same.slice(0, limit));
  };
  const isReadme = (path: string): number => Number(/^readme/i.test(path));
  const guides = documents.filter((path) => /\.md$/i.test(path)).sort((a, b) => isReadme(a) - isReadme(b));
  const checks = ci.filter((path) => /\.ya?ml$/.test(path) && !/release|publish|deploy|nightly|bench|docs/i.test(path));
  const written = from([...INSTRUCTIONS, ...guides], codeIn, PER_PURPOSE);
  const isUntold = ({ purpose }: ProjectCommand): boolean => !written.some((one) => one.purpose === purpose);
  return { written, inCi: from(checks, linesOfCi, 1).filter(isUntold) };
}
