import type { Folder, ProjectCommand, Purpose } from './types.ts';

const PURPOSES: [Purpose, RegExp][] = [
  ['run', /^(?:dev|start|serve|run)$/],
  ['build', /^(?:build|compile)$/],
  ['test', /^tests?$/],
  ['lint', /^lint$/],
  ['typecheck', /^(?:type-?check|types?:check|check[:-]types|tsc|mypy)$/],
  ['format', /^(?:format|fmt)$/],
];

/** A name that needs no quoting, so that the command is safe to paste. */
export const isPlainName = (name: string): boolean => /^[\p{L}\p{N}_][\p{L}\p{N}_:./-]{0,80}$/u.test(name);

export const purposeOfScript = (name: string): Purpose | undefined =>
  PURPOSES.find(([, names]) => names.test(name))?.[0];

export function scriptCommand(runner: string, name: string): ProjectCommand {
  return {
    command: `${runner} ${isPlainName(name) ? name : `'${name}'`}`,
    purpose: purposeOfScript(name),
  };
}

const RUNNERS = {
  make: ['GNUmakefile', 'makefile', 'Makefile'],
  just: ['justfile', 'Justfile', '.justfile'],
  task: ['Taskfile.yml', 'Taskfile.yaml', 'taskfile.yml', 'taskfile.yaml'],
};

const SCRIPT_FILE =
  /^(?:(?:scripts?|bin|tools|hack|dev)\/|(?=[^/]*\.sh$))(?:run[-_])?(build|tests?|lint|format|fmt|typecheck)(?:\.(?:ba)?sh)?$/;

function miseTasks(folder: Folder): string[] {
  const settings = folder.read('mise.toml') ?? folder.read('.mise.toml') ?? '';
  const files = folder.files().flatMap((path) => /^\.?mise[-/]tasks\/([\w/-]+)$/.exec(path)?.[1] ?? []);
  const named = Array.from(settings.matchAll(/^\[tasks\."?([\w:-]+)"?\]/gm), ([, name = '']) => name);
  return [...named, ...files.map((path) => path.replace('/_default', '').replaceAll('/', ':'))];
}

/** The targets of make, just, task and mise, and the scripts with the usual names, that a person would type: no pattern rule, and no file. */
export function taskCommands(folder: Folder): ProjectCommand[] {
  const targets = Object.entries(RUNNERS).flatMap(([runner, files]) => {
    const file = files.find((name) => folder.has(name));
    const names = [...((file ? folder.manifest(file) : undefined)?.scripts.keys() ?? [])];
    return names.filter((name) => isPlainName(name) && !/[./]/.test(name)).map((name) => scriptCommand(runner, name));
  });
  const scripts = folder.files().flatMap((path) => {
    const name = SCRIPT_FILE.exec(path)?.[1];
    return name ? { command: `./${path}`, purpose: purposeOfScript(name) } : [];
  });
  return [...targets, ...miseTasks(folder).map((name) => scriptCommand('mise run', name)), ...scripts];
}
