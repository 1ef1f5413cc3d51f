import { parse as parseToml } from 'smol-toml';
import { dig } from '../../../util/index.ts';
import { type Declared, entriesOf, textOf } from './values.ts';

type Pairs = [name: string, range: string][];

/** A table of `name = "1.0"` or `name = { version = "1.0" }`. */
const rangesIn = (table: unknown): Pairs =>
  entriesOf(table).map(([name, spec]) => [name, textOf(spec) || textOf(dig(spec, 'version'))]);

export function readPackageJson(text: string): Declared {
  const json: unknown = JSON.parse(text);
  const groups = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
  const [, manager = '', version = ''] = /^(\w+)@([\d.]+)/.exec(textOf(dig(json, 'packageManager'))) ?? [];
  return {
    name: textOf(dig(json, 'name')),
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
  return {
    name: textOf(dig(toml, 'package', 'name')),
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

export function readToolchainFile(text: string, name: string): Declared {
  if (/tool-versions|mise/.test(name)) {
    const pins = [...text.matchAll(/^([a-z]+)[ \t="]+(\d[\d.]*)/gm)];
    return {
      toolchains: pins.map(([, tool = '', version = '']) => [tool.replace(/^(node|go)(?:js|lang)$/, '$1'), version]),
    };
  }
  const tool = /python|rust/.exec(name)?.[0] ?? 'node';
  return { toolchains: [[tool, /^(?:v|channel ?= ?")?(\d[\d.]*)/m.exec(text)?.[1] ?? '']] };
}
