import { inlineCode, inlineText } from '../../markdown/index.ts';
import { bulletList, clip, groupBy, joinParagraphs, limitList } from '../../util/index.ts';
import { frameworkRank } from './frameworks.ts';
import type { Scan, ScannedPackage } from './scan.ts';
import type { ToolKind } from './tooling.ts';
import type { Dependency, Purpose } from './types.ts';

const MAX_LINES = 30;
const MAX_COMMANDS = 200;
const MAX_DESCRIPTION_CHARS = 100;

const PURPOSES: Record<Purpose, string> = {
  install: 'Install',
  run: 'Run',
  build: 'Build',
  test: 'Test',
  lint: 'Lint',
  typecheck: 'Types',
  format: 'Format',
};
const TOOL_KINDS: Record<ToolKind, string> = {
  testRunner: 'Tests',
  buildTool: 'Build',
  linter: 'Lint',
  formatter: 'Format',
  typeChecker: 'Types',
};

const ENTRY_KINDS = { program: 'a program', library: 'the main module' };

const codeList = (items: string[]): string => items.map(inlineCode).join(', ');

const bullets = (items: string[], limit = MAX_LINES): string =>
  bulletList(limitList(items, limit, () => 'Others: `mixai scan --json` lists all'));

const section = (heading: string, body: string): string => body && `## ${heading}\n\n${body}`;

/** Whole sentences of a description, as many as fit. */
export function shortDescription(description: string | undefined, maxChars = MAX_DESCRIPTION_CHARS): string {
  const text = description ?? '';
  const sentences = text.length > maxChars ? /^.*[.!?](?= )/.exec(text.slice(0, maxChars + 1))?.[0] : undefined;
  return inlineText(sentences ?? clip(text, maxChars));
}

/** One line for each purpose. */
export function commandLines({ commands }: Scan, purposes: Purpose[], perPurpose = MAX_LINES): string {
  return bullets(
    purposes.flatMap((purpose) => {
      const lines = commands.filter((one) => one.purpose === purpose).map(({ command }) => command);
      return lines.length > 0 ? `${PURPOSES[purpose]}: ${codeList(lines.slice(0, perPurpose))}` : [];
    }),
  );
}

/** The most widely used first. A version is given only where every package agrees on it. */
function libraries({ packages, workspaces }: Scan, kind: 'framework' | 'runtime' | 'dev'): string[] {
  const all = [...packages, ...workspaces];
  const own = new Set(all.map(({ name }) => name));
  const uses = all.flatMap(({ dependencies }) => dependencies).filter(({ name }) => !own.has(name));
  const ofNode = new Set(all.flatMap(({ ecosystem, dependencies }) => (ecosystem === 'node' ? dependencies : [])));
  const line = (name: string, declared: Dependency[]): string => {
    const versions = new Set(declared.flatMap(({ version }) => version ?? []));
    return versions.size === 1 ? `${inlineCode(name)} ${[...versions].join()}` : inlineCode(name);
  };
  const kindOf = (name: string, declared: Dependency[]): typeof kind => {
    const isDev = declared.every(({ dev }) => dev);
    // A Node project that is bundled often declares its framework for development only.
    const isUsed = !isDev || ofNode.has(declared[0] as Dependency);
    return frameworkRank(name) >= 0 && isUsed ? 'framework' : isDev ? 'dev' : 'runtime';
  };
  return [...groupBy(uses, ({ name }) => name)]
    .filter(([name, declared]) => kindOf(name, declared) === kind)
    .sort(
      ([first, a], [second, b]) =>
        (kind === 'framework' && frameworkRank(first) - frameworkRank(second)) || b.length - a.length,
    )
    .map(([name, declared]) => line(name, declared));
}

function packageLine({ folder, name, description }: ScannedPackage): string {
  const label = name && name !== folder ? ` (${inlineCode(name)})` : '';
  return `${inlineCode(`${folder}/`)}${label}${description ? `: ${shortDescription(description)}` : ''}`;
}

function architecture({ entryPoints, folders, packages, workspaces }: Scan): string {
  const nested = [...packages, ...workspaces].filter(({ folder }) => folder !== '');
  // A workspace member's library is left out, since its folder is enough to find it.
  const entries = entryPoints
    .filter(({ path, type }) => type === 'program' || !nested.some(({ folder }) => path.startsWith(`${folder}/`)))
    .map(
      ({ path, type, name }) => `${inlineCode(path)}: ${name ? `the ${inlineText(name)} command` : ENTRY_KINDS[type]}`,
    );
  const map = folders.map(({ path, role, languages }) => {
    const about = [role, ...languages].filter(Boolean).join(', ');
    return `${inlineCode(`${path}/`)}${about && `: ${about}`}`;
  });
  return joinParagraphs([
    section('Entry points', bullets(entries)),
    section('Folders', bullets(map)),
    section('Packages', bullets(nested.map(packageLine))),
  ]);
}

function stack(scan: Scan): string {
  const tools = Object.entries(scan.tooling).flatMap(([kind, names]) =>
    names.length > 0 ? `${TOOL_KINDS[kind as ToolKind]}: ${names.map(inlineText).join(', ')}` : [],
  );
  const platform = [
    ...(scan.languages.length > 0 ? [`Written in ${scan.languages.join(', ')}`] : []),
    ...scan.packages.map(({ manifest, packageManager }) => `Packages: ${packageManager}, from ${inlineCode(manifest)}`),
    ...scan.toolchains.map(
      ({ name, version, source }) => `${inlineText(`${name} ${version}`)}, in ${inlineCode(source)}`,
    ),
  ];
  return joinParagraphs([
    section('Platform', bullets(platform)),
    section('Tools', bullets(tools)),
    section('Frameworks', bullets(libraries(scan, 'framework'))),
    section('Libraries', bullets(libraries(scan, 'runtime'))),
    section('Development and optional libraries', bullets(libraries(scan, 'dev'))),
  ]);
}

function setup(scan: Scan): string {
  const { commands, environment, ci } = scan;
  const variables = environment ? `${inlineCode(environment.file)} lists ${codeList(environment.variables)}.` : '';
  const others = commands.filter(({ purpose }) => !purpose).map(({ command }) => inlineCode(command));
  return joinParagraphs([
    section('Commands', commandLines(scan, Object.keys(PURPOSES) as Purpose[])),
    section('Other commands', bullets(others, MAX_COMMANDS)),
    section('Environment', variables),
    section('CI', bullets(ci.map(inlineCode))),
  ]);
}

/** A scan as markdown, by the page that each part belongs on. */
export function factsByPage(scan: Scan): Record<'architecture' | 'stack' | 'setup', string> {
  return { architecture: architecture(scan), stack: stack(scan), setup: setup(scan) };
}

export function renderScan(scan: Scan): string {
  const { stack, setup, architecture } = factsByPage(scan);
  return joinParagraphs([`# ${inlineText(scan.name)}`, inlineText(scan.description ?? ''), stack, setup, architecture]);
}
