import { parse as parseToml } from 'smol-toml';
import { dig } from '../../../util/index.ts';
import {
  capturesIn,
  type Declared,
  entriesOf,
  keysOf,
  type Pairs,
  pairsIn,
  scriptsIn,
  textOf,
  versionsOf,
} from './values.ts';

/** A table of `name = "1.0"` or `name = { version = "1.0" }`. */
const rangesIn = (table: unknown): Pairs =>
  entriesOf(table).map(([name, spec]) => [name, textOf(spec) || textOf(dig(spec, 'version'))]);

export function readPackageJson(text: string): Declared {
  const json: unknown = JSON.parse(text);
  const groups = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
  const [, manager = '', version = ''] = /^(\w+)@([\d.]+)/.exec(textOf(dig(json, 'packageManager'))) ?? [];
  const [name, bin] = [textOf(dig(json, 'name')), dig(json, 'bin')];
  return {
    name,
    version: textOf(dig(json, 'version')),
    parts: { binary: typeof bin === 'string' ? [name.replace(/.*\//, '')] : keysOf(bin) },
    scripts: new Map(rangesIn(dig(json, 'scripts'))),
    dependencies: groups.flatMap((group) => rangesIn(dig(json, group))),
    toolchains: [...rangesIn(dig(json, 'engines')), ...rangesIn(dig(json, 'volta')), [manager, version]],
  };
}

function requirements(lines: unknown[]): Pairs {
  return lines.flatMap((line): Pairs => {
    const [, name, range = ''] = /^\s*([A-Za-z\d][\w.-]*)(?:\[[^\]]*\])?([^;#@]*)/.exec(textOf(line)) ?? [];
    return name ? [[name, range.trim()]] : [];
  });
}

export const readRequirements = (text: string): Declared => ({ dependencies: requirements(text.split('\n')) });

export function readPyproject(text: string): Declared {
  const toml = parseToml(text);
  const valuesOf = (...keys: string[]): unknown[] => entriesOf(dig(toml, ...keys)).map(([, value]) => value);
  const lists = [
    ['project', 'dependencies'],
    ['project', 'optional-dependencies'],
    ['dependency-groups'],
    ['build-system', 'requires'],
    ['tool', 'uv', 'dev-dependencies'],
    ['tool', 'pdm', 'dev-dependencies'],
  ];
  const poetry = [dig(toml, 'tool', 'poetry'), ...valuesOf('tool', 'poetry', 'group')];
  const tables = [
    ...poetry.flatMap((group) => [dig(group, 'dependencies'), dig(group, 'dev-dependencies')]),
    toml.packages,
    toml['dev-packages'],
  ].flatMap(rangesIn);
  return {
    name: textOf(dig(toml, 'project', 'name') ?? dig(toml, 'tool', 'poetry', 'name')),
    version: textOf(dig(toml, 'project', 'version') ?? dig(toml, 'tool', 'poetry', 'version')),
    scripts: new Map(
      [dig(toml, 'tool', 'poe', 'tasks'), dig(toml, 'tool', 'pdm', 'scripts'), toml.scripts].flatMap((table) => [
        ...scriptsIn(table),
      ]),
    ),
    hasHiddenScripts: true,
    parts: {
      binary: [dig(toml, 'project', 'scripts'), dig(toml, 'tool', 'poetry', 'scripts')].flatMap(keysOf),
      extra: [dig(toml, 'project', 'optional-dependencies'), dig(toml, 'tool', 'poetry', 'extras')].flatMap(keysOf),
      group: ['dev', ...[toml['dependency-groups'], dig(toml, 'tool', 'poetry', 'group')].flatMap(keysOf)],
    },
    dependencies: [
      ...requirements(lists.flatMap((keys) => valuesOf(...keys).flat())),
      ...tables.filter(([name]) => name !== 'python'),
    ],
    toolchains: [
      ['python', textOf(dig(toml, 'project', 'requires-python'))],
      ...tables.filter(([name]) => name === 'python'),
    ],
  };
}

export function readCargo(text: string): Declared {
  const toml = parseToml(text);
  const owners = [toml, toml.workspace, ...entriesOf(toml.target).map(([, target]) => target)];
  const groups = ['dependencies', 'dev-dependencies', 'build-dependencies'];
  const rust =
    textOf(dig(toml, 'package', 'rust-version')) || textOf(dig(toml, 'workspace', 'package', 'rust-version'));
  const name = textOf(dig(toml, 'package', 'name'));
  const named = (key: string): string[] => entriesOf(toml[key]).map(([, target]) => textOf(dig(target, 'name')));
  return {
    name,
    version: textOf(dig(toml, 'package', 'version')) || textOf(dig(toml, 'workspace', 'package', 'version')),
    parts: {
      binary: [name, ...named('bin')],
      example: named('example'),
      test: named('test'),
      bench: named('bench'),
      // An optional dependency is a feature too.
      feature: ['default', ...keysOf(toml.features), ...keysOf(toml.dependencies)],
    },
    // To Cargo, "1.2" means ^1.2.
    dependencies: owners
      .flatMap((owner) => groups.flatMap((group) => rangesIn(dig(owner, group))))
      .map(([name, range]) => [name, range.replace(/^(?=\d)/, '^')]),
    toolchains: [['rust', rust && `>=${rust}`]],
  };
}

export function readGoMod(text: string): Declared {
  const modules = [...text.matchAll(/^(?:require)?[ \t]+([\w.~/-]+) v(\d\S*)/gm)];
  const versions = [...text.matchAll(/^(?:go |toolchain go)([\d.]+)/gm)];
  return {
    name: /^module (\S+)/m.exec(text)?.[1],
    dependencies: modules.map(([, name = '', version = '']) => [name, version]),
    toolchains: versions.map(([, version]) => ['go', `>=${version}`]),
  };
}

export function readComposer(text: string): Declared {
  const json: unknown = JSON.parse(text);
  const required = ['require', 'require-dev'].flatMap((group) => rangesIn(dig(json, group)));
  const ranges = required.map(([name, range]): Pairs[number] => [name, range.replace(/\|+/g, '||')]);
  return {
    name: textOf(dig(json, 'name')),
    version: textOf(dig(json, 'version')),
    scripts: scriptsIn(dig(json, 'scripts')),
    // Plugins add commands.
    hasHiddenScripts: true,
    dependencies: ranges.filter(([name]) => name !== 'php'),
    toolchains: ranges.filter(([name]) => name === 'php'),
  };
}

export function readGemfile(text: string): Declared {
  const gems = pairsIn(text, /^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w.-]+)["']((?:, *["'][^"'\n]*["'])*)/gm);
  return {
    dependencies: gems.map(([name, range]) => [name, range.replace(/^, *|["']/g, '')]),
    toolchains: versionsOf('ruby', text, /(?:^ruby|required_ruby_version *=) *["']([^"'\n]+)/gm),
  };
}

const elements = (xml: string, tag: string): string[] =>
  xml
    .split(`<${tag}>`)
    .slice(1)
    .map((rest) => rest.split(`</${tag}>`, 1)[0] ?? '');

export function readPom(text: string): Declared {
  const xml = text.replace(/<!--.*?(?:-->|$)/gs, '');
  const field = (within: string, tag: string): string =>
    (elements(within, tag)[0] ?? '').replace(/\$\{(.{1,80}?)\}/, (_, key: string) => elements(xml, key)[0] ?? '');
  const head = xml.replace(/<parent>.*?(?:<\/parent>|$)/s, '').split(/<(?:dependenc|build>)/, 1)[0] ?? '';
  const used = ['parent', 'dependency', 'plugin'].flatMap((tag) => elements(xml, tag));
  return {
    name: field(head, 'artifactId'),
    version: field(head, 'version'),
    dependencies: used.map((one) => [field(one, 'artifactId'), field(one, 'version')]),
    toolchains: versionsOf(
      'java',
      xml,
      /<(?:java\.version|maven\.compiler\.(?:release|source)|release)>(?:1\.)?(\d+)/g,
    ),
  };
}

const JAVA_VERSION =
  /(?:jvmToolchain\(|JavaLanguageVersion\.of\(|sourceCompatibility[ ='"]+(?:JavaVersion\.VERSION_)?)(?:1[._])?(\d+)/g;

export function readGradle(script: string): Declared {
  const versions = new Map(pairsIn(script, /\b(\w+) *= *["'](\d[\w.-]*)["']/g));
  const text = script.replace(/\$\{?(\w+)\}?/g, (whole, name: string) => versions.get(name) ?? whole);
  const tasks = capturesIn(
    text,
    /(?:\b(?:register|create|task)(?:<[\w.]+>)?\(\s*["']|^[ \t]*task +|\bval (?=\w+ by tasks\.(?:reg|cre)))([\w-]+)/gm,
  );
  const included = capturesIn(text, /^[ \t]*include\b(\([^)]{0,5000}|.*)/gm).flatMap((list) =>
    capturesIn(list, /([\w.-]+)["']/g),
  );
  return {
    scripts: new Map(tasks.map((task) => [task, ''])),
    // Most tasks come from plugins.
    hasHiddenScripts: true,
    parts: { package: included },
    dependencies: [
      ...pairsIn(text, /["'][\w.-]+\.[\w-]+:([\w.-]+)(?::([^"'\n]*))?["']/g),
      ...pairsIn(text, /\bid[ (]+["'](?:org\.|com\.|io\.)?([\w.-]+)["']\)? +version[ (]+["']([\d.]+)/g),
    ],
    toolchains: [
      ...versionsOf('java', text, JAVA_VERSION),
      ...versionsOf('kotlin', text, /\bkotlin\("[\w.]+"\) +version +"([\d.]+)/g),
      ...versionsOf('gradle', text, /\/gradle-([\d.]+)-\w+\.zip/g),
    ],
  };
}

export function readGradleCatalog(text: string): Declared {
  const toml = parseToml(text);
  const libraries = entriesOf(toml.libraries).flatMap(([alias, entry]): Pairs => {
    const [, name = textOf(dig(entry, 'name')), inline] = (textOf(entry) || textOf(dig(entry, 'module'))).split(':');
    const version = inline ?? dig(toml.versions, textOf(dig(entry, 'version', 'ref'))) ?? dig(entry, 'version');
    return [alias, name].map((one) => [one, textOf(version)]);
  });
  return { dependencies: [...rangesIn(toml.versions), ...libraries] };
}

export function readDotnet(text: string): Declared {
  return {
    version: /<Version(?:Prefix)?>([\d.]+)</.exec(text)?.[1],
    parts: { binary: capturesIn(text, /<ToolCommandName>([\w-]+)/g) },
    dependencies: pairsIn(text, /<Package(?:Reference|Version)\s+Include="([^"]+)"(?:\s+Version="([\d.]+))?/g),
    toolchains: capturesIn(text, /<TargetFrameworks?>([^<]*)/g).flatMap((list) =>
      versionsOf('.net', list, /\bnet(\d+\.\d)/g),
    ),
  };
}

export function readCMake(text: string): Declared {
  const [, name, version] = /^[ \t]*project\s*\(\s*([\w-]+)(?:[^)]{0,200}?\bVERSION\s+([\d.]+))?/im.exec(text) ?? [];
  return {
    name,
    version,
    parts: {
      binary: capturesIn(text, /\b(?:add_executable\s*\(|OUTPUT_NAME)\s*"?([\w-]+)/gi),
      target: capturesIn(text, /\badd_(?:executable|library|custom_target)\s*\(\s*([\w-]+)/gi),
    },
    dependencies: pairsIn(text, /\b(?:find_package|FetchContent_Declare)\s*\(\s*([\w-]+)/gi),
    toolchains: [
      ...versionsOf('cmake', text, /cmake_minimum_required\s*\(\s*VERSION\s+(\d+\.\d+)/gi, '>='),
      ...versionsOf('c++', text, /(?:CXX_STANDARD +|cxx_std_)(\d\d)/g),
    ],
  };
}

export const readCMakePresets = (text: string): Declared => ({
  parts: { preset: capturesIn(text, /"name"\s*:\s*"([^"]+)/g) },
});
