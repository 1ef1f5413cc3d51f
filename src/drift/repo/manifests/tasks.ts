import { parse as parseToml } from 'smol-toml';
import { parseYamlFile } from '../../../markdown/index.ts';
import { dig } from '../../../util/index.ts';
import { readToolVersions } from './environments.ts';
import { type Declared, entriesOf, scriptsIn, textOf } from './values.ts';

const INDENTED_BODY = String.raw`(?<body>.*(?:\n[ \t].*){0,200})`;
const MAKE_RULE = new RegExp(String.raw`^(?<targets>[^\s#:=][^#:=\n]{0,500})::?(?!:?=)${INDENTED_BODY}`, 'gm');
const JUST_RECIPE = new RegExp(String.raw`^@?(?<name>[A-Za-z_][\w-]*)(?:[ \t].{0,300}?)?:(?!=)${INDENTED_BODY}`, 'gm');

export function readMakefile(text: string): Declared {
  // Spaces may indent a rule, as they often do inside a conditional. Only a tab starts a recipe.
  const joined = text
    .replaceAll('\\\n', ' ')
    .replaceAll('\\:', '\0')
    .replace(/^ +(?=[\w$][^#:=\n"']{0,500}:(?:\s|$))/gm, '');
  const scripts = new Map<string, string>();
  for (const { groups = {} } of joined.matchAll(MAKE_RULE)) {
    const targets = (groups.targets ?? '').replaceAll('\0', ':').split(/\s+/).filter(Boolean);
    for (const target of targets) scripts.set(target, (scripts.get(target) ?? '') + groups.body);
  }
  // A variable that is set to a path, as in `LINT = $(BIN)/lint`, names a file and hides no command.
  const isPath = (variable: string): boolean =>
    new RegExp(`^${variable} *[:?]?= *[^\\s/]*(?: \\w+\\))?/\\S*$`, 'm').test(joined);
  const isComputed = [...scripts.keys()].some(
    (target) => /^\$[({][^/]*[)}]$/.test(target) && !(/^..\w+.$/.test(target) && isPath(target.slice(2, -1))),
  );
  return { scripts, hasHiddenScripts: isComputed || /^[-s]?include\s+(?!\S*\.env)|\$\(eval /m.test(text) };
}

export function readJustfile(text: string): Declared {
  const recipes = [...text.matchAll(JUST_RECIPE)].map(
    ({ groups = {} }) => [groups.name ?? '', groups.body ?? ''] as const,
  );
  const others = [...text.matchAll(/^(alias|mod\??) +([\w-]+).*/gm)].map(
    ([line, keyword, name]) => [keyword === 'alias' ? `${name}` : `${name}%`, line] as const,
  );
  return { scripts: new Map([...recipes, ...others]), hasHiddenScripts: /^(?:import|set fallback)/m.test(text) };
}

export function readTaskfile(text: string): Declared {
  const yaml = parseYamlFile(text);
  const namesOf = (name: string, entry: unknown): string[] => [
    name,
    ...entriesOf(dig(entry, 'aliases')).map(([, alias]) => textOf(alias)),
  ];
  const includes = entriesOf(dig(yaml, 'includes'));
  const tasks = entriesOf(dig(yaml, 'tasks')).flatMap(([name, task]) =>
    namesOf(name, task).map((one) => [one.replaceAll('*', '%'), JSON.stringify(task)] as const),
  );
  const namespaces = includes
    .flatMap(([name, entry]) => namesOf(name, entry))
    .flatMap((name) => [[name, ''] as const, [`${name}:%`, ''] as const]);
  return {
    scripts: new Map([...tasks, ...namespaces]),
    hasHiddenScripts: includes.some(([, entry]) => dig(entry, 'flatten')),
  };
}

export function readMise(text: string): Declared {
  const { tasks, task_config: config } = parseToml(text);
  const aliases = entriesOf(tasks).flatMap(([, task]) => [dig(task, 'alias') ?? []].flat().map(textOf));
  return {
    ...readToolVersions(text),
    scripts: new Map([...scriptsIn(tasks), ...aliases.map((alias) => [alias, ''] as const)]),
    hasHiddenScripts: config !== undefined,
  };
}

/** Indentation shows which namespaces hold a task. */
export function readRakefile(text: string): Declared {
  const scripts = new Map<string, string>();
  let open: { depth: number; name: string }[] = [];
  for (const [, indent = '', keyword, name = ''] of text.matchAll(
    /^([ \t]*)(namespace|task)[ (]+[:"']?(\w(?:[\w-]|:\w)*)/gm,
  )) {
    open = open.filter(({ depth }) => depth < indent.length);
    if (keyword === 'namespace') open.push({ depth: indent.length, name });
    else scripts.set([...open.map((namespace) => namespace.name), name].join(':'), '');
  }
  // Gems add tasks.
  return { scripts, hasHiddenScripts: true };
}
