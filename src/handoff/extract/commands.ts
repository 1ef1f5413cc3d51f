import { posix } from 'node:path';
import { rememberRecent } from '../../util/index.ts';
import { anyOf } from '../../wording/index.ts';
import { type SimpleCommand, simpleCommands } from './shell.ts';

const TASK_RUNNER = '(?:npm|pnpm|yarn|bun|deno|turbo|nx|make|just|task|rake|mix|composer|mise)';
const TASK_NAME = String.raw`[\w:.-]*(?:test|spec|build|lint|check|tsc|compile|e2e|verify|validate)[\w:.-]*`;
const TASK = new RegExp(`^${TASK_RUNNER} `);
const INTERPRETER = /^(?:node|tsx|python[\d.]*|py|ruby|bash|sh|php)$/;
const CHECK = anyOf(
  String.raw`^${TASK_RUNNER}(?: (?!install|add|remove|i |view|ls|info|why|create|update)\S+){0,4}? (?:(?!-)${TASK_NAME}|t)(?: |$)`,
  String.raw`^(?:vitest|jest|mocha|ava|tsc|eslint|biome|pytest|py\.test|unittest|tox|nox|mypy|pyright|ruff|flake8|rspec|rubocop|phpunit|phpstan|ctest|golangci-lint|xcodebuild|ninja|msbuild)(?: |$)`,
  String.raw`^(?:go|cargo(?: \+\S+)?|dotnet|swift|zig|flutter|dart|bazel|stack|cabal|vite|next|playwright|cypress|docker|rails|meson|manage\.py|django) (?:test|build|vet|check|clippy|nextest|analyze|lint)(?: |$)`,
  String.raw`^(?:mvnw?|gradlew?|sbt) |^make(?: -\S+| all)*$|^cmake --build|^(?:node|tsx) (?:\S+ )*?--test(?: |$)`,
  String.raw`^(?:run[-_])?(?:build|check|ci)\.sh(?: |$)`,
);
const TEST_SCRIPT = /(?:^|[/_.-]|run)(?:tests?|spec)(?:[/_.-]|$)/;
const TEST = /test|spec|e2e|\b(?:jest|mocha|ava|tox|nox|phpunit|cypress|verify)\b/;
const ONLY_ASKS = /^(?:-h|--(?:help|version|co|collect-only|fixtures|list|listTests|dry-run|init|showConfig))$/;
/** Options that change how a run is reported or scheduled, and not what it checks. */
const COSMETIC =
  /^(?:-[qvxsl]+|-r[a-zA-Z]|-[vjn]\d+|-count|-timeout|-[Wnj]|--|--(?:no-)?(?:verbos\w+|quiet|silent|colou?r|tb|header|summary|maxfail|bail|failfast|exitfirst|reporter|capture|nocapture|durations|disable-warnings|parallel|timeout|runInBand|run|watch\w*|cov\w*|pretty|noinput|keepdb|noEmit|fail-fast|locked|offline))(?:[= ]|$)|^-cover|^(?:-p|--project)=(?:\.|(?:\.\/)?tsconfig\.json)$/;
/** Options with which a run checks all that it would without them, and more. */
const WIDENS = /^(?:-race|--(?:workspace|all|all-targets|strict|max-warnings=0))$/;
const FILTER = /^(?:-[ktgm]|-run|--(?:grep|testNamePattern|test-name-pattern|tests))[= ]/;
const TAKES_VALUE =
  /^(?:-[ktgmpWC]|-run|-tags|--(?:grep|testNamePattern|test-name-pattern|tests|tb|reporter|filter|features|project|settings|config|ignore|deselect))$/;
const FOLDER_OPTION = /^(?:--prefix|--cwd|--dir|-C)[= ]/;
const INSPECTS =
  /^(?:ls|ll|cat|head|tail|less|grep|egrep|rg|ag|find|fd|wc|which|where|type|command|test|\[|echo|printf|pwd|cd|stat|file|tree|diff|sed -n|nl|awk|jq|sort|uniq|cut|tr|xargs (?:grep|ls|cat|wc)|true|sleep|ps|pgrep|git (?:status|diff|log|show|grep|branch|ls-files|rev-parse|blame))(?: |$)/;
const WRITES =
  /(?<![\d&])>>?(?! *(?:&|\/dev\/null))|\b(?:sed|perl) +(?:-\w+ +)*-\w*i|\b(?:mv|cp|rm|tee|touch|patch|apply_patch)\b|--(?:write|fix)\b|\bwrite/;

/** A test or build command, normalized so that two spellings of it are equal. */
export interface CheckCommand {
  source: SimpleCommand;
  /** The runner, such as `pytest`, `go test` or `npm lint`. A script is named by its file name. */
  runner: string;
  folder: string;
  /** Paths and test names, each from the folder in which the line started. Without any, the folder itself. */
  targets: string[];
  /** The options that pick tests by name. */
  filter: string;
  options: string[];
  isTest: boolean;
  isScript: boolean;
}

function withValues(args: string[]): string[] {
  const joined: string[] = [];
  for (const arg of args) {
    const last = joined.at(-1) ?? '';
    const isValue = TAKES_VALUE.test(last) || FOLDER_OPTION.test(`${last}=`) || /^(?:\d+\w?|auto)$/.test(arg);
    joined.push(isValue && /^-[^=]+$/.test(last) ? `${joined.pop()}=${arg}` : arg);
  }
  return joined;
}

function asCheck(source: SimpleCommand): CheckCommand[] {
  const [program = '', ...rest] = source.words;
  const isInterpreted = INTERPRETER.test(program) && !rest.some((word) => /^(?:--test|-[ce]?)$/.test(word));
  const scriptAt = isInterpreted ? rest.findIndex((word) => !word.startsWith('-')) : -1;
  const script = rest[scriptAt] ?? (/\.(?:sh|py)$/.test(program) ? program : '');
  const words = script ? [posix.basename(script), ...rest.slice(scriptAt + 1)] : source.words;
  const isScript = TEST_SCRIPT.test(script);
  if (!(isScript || CHECK.test(words.join(' '))) || words.some((word) => ONLY_ASKS.test(word))) return [];

  const [name = '', ...args] = withValues(words);
  const options = args.filter((arg) => arg.startsWith('-') && !COSMETIC.test(arg));
  const operands = args.filter((arg) => !arg.startsWith('-') && arg !== 'run');
  const hasTask = !isScript && (!CHECK.test(name) || name === 'make');
  const taskAt = hasTask ? operands.findIndex((word) => CHECK.test(`make ${word}`) || word === 'vet') : -1;
  const task = operands.splice(0, hasTask ? Math.max(1, taskAt + 1) : 0).map((word) => (word === 't' ? 'test' : word));
  const runner = [name.replace(/^(?:pnpm|yarn|bun)$/, 'npm').replace('py.test', 'pytest'), ...task].join(' ');
  const moved = options.find((option) => FOLDER_OPTION.test(option));
  const folder = posix.join(source.folder, moved?.replace(FOLDER_OPTION, '') ?? '');
  // A Go package does not include those below it, unless it ends in `...`.
  const targets = (operands.length > 0 ? operands : ['.']).map((target) =>
    posix.join(target.startsWith('/') ? '' : folder, name === 'go' && !target.endsWith('...') ? `${target}/*` : target),
  );
  const filter = options.filter((option) => FILTER.test(option)).join(' ');
  const others = options.filter((option) => option !== moved && !FILTER.test(option)).sort();
  const isTest = isScript || TEST.test(`${runner} ${others.includes('--test') ? 'test' : ''}`);
  // A script that is given nothing is the same wherever it is called from.
  const scope = isScript && operands.length === 0 ? ['.'] : targets;
  return [{ source, runner, folder, targets: scope, filter, options: others, isTest, isScript }];
}

/** The test and build commands of a shell line. */
export function checksIn(line: string): CheckCommand[] {
  // Most lines are a search or a listing, and parsing them would take longer than reading the transcript.
  const rest = line.replace(/^cd \S+ && /, '');
  return INSPECTS.test(rest) && !/[;\n]|&&|\|\||xargs/.test(rest) ? [] : parsedChecks(line);
}

const parsedChecks = rememberRecent((line): CheckCommand[] => simpleCommands(line).flatMap(asCheck));

/** A key that identifies a test or build command, or undefined for any other command. */
export function checkKey(line: string): string | undefined {
  const keys = checksIn(line).map(({ runner, targets, filter, options }) => [runner, ...targets, filter, ...options]);
  return keys.length > 0 ? keys.flat().filter(Boolean).join(' ') : undefined;
}

const partsOf = (target: string): string[] => target.replace(/\.py\b/, '').match(/[^/:.]+/g) ?? [];

/** A shell keeps its folder between commands, so either path may lack the start of the other. */
function includes(wide: string, narrow: string): boolean {
  const [outer, inner] = [partsOf(wide), partsOf(narrow)];
  const startsAt = (from: number, at: number): boolean => outer.slice(from).every((part, n) => part === inner[at + n]);
  // A folder below may be another package, with a script of the same name. A file below is a part of the whole.
  if (outer.length === 0) return inner.length === 0 || /^\/|\.\w+(?:::|$)|\*$|\.\.\.$/.test(narrow);
  if (wide.startsWith('/') && narrow.startsWith('/')) return startsAt(0, 0);
  return outer.some((_, from) => startsAt(from, 0)) || inner.some((_, at) => startsAt(0, at));
}

const runsAll = ({ targets, folder }: CheckCommand): boolean =>
  targets.every((target) => partsOf(target).join() === partsOf(folder).join());

const isPackageOf = ({ options }: CheckCommand, option: string): boolean =>
  options.includes('--workspace') && /^(?:-p|--package)=/.test(option);

/** True when `wide` does all that `narrow` does, as a whole suite does for one of its files. */
export function covers(wide: CheckCommand, narrow: CheckCommand): boolean {
  const isSameFolder = wide.folder === narrow.folder || (wide.folder.startsWith('/') && narrow.folder === '.');
  return (
    wide.runner === narrow.runner &&
    wide.options.every((option) => narrow.options.includes(option) || WIDENS.test(option)) &&
    narrow.options.every((option) => wide.options.includes(option) || isPackageOf(wide, option)) &&
    (wide.filter === '' || wide.filter === narrow.filter) &&
    ((isSameFolder && runsAll(wide)) ||
      narrow.targets.every((target) => wide.targets.some((whole) => includes(whole, target))))
  );
}

/** True when the first shell line runs every check of the second. */
export function coversCheck(wide: string, narrow: string): boolean {
  const [wholes, parts] = [checksIn(wide), checksIn(narrow)];
  return wide === narrow || (parts.length > 0 && parts.every((part) => wholes.some((whole) => covers(whole, part))));
}

/** True when a check runs nothing but a file of this name, which may have one `*` after its start. */
export function runsOnly({ runner, targets }: CheckCommand, name: string): boolean {
  const [start = '', end] = name.split('*');
  const matches = (target: string): boolean => {
    const file = target.includes(start) ? posix.basename(target.split('::')[0] ?? '') : '';
    return file.includes('.', 1) && (end === undefined ? file === name : file.startsWith(start) && file.endsWith(end));
  };
  return start !== '' && (matches(runner) || targets.every(matches));
}

/** True for a script of the project's, which may run anything. */
export const isTask = ({ runner }: CheckCommand): boolean => TASK.test(runner);

/** True for `npm test`, `make test:ci` and the like, which run whatever the project counts as its tests. */
export const isWholeSuite = (check: CheckCommand): boolean =>
  isTask(check) && /^\w+ test(?:[:-](?:all|ci))?$/.test(check.runner) && !check.filter && runsAll(check);

/** The command of a script in the package.json of a folder. */
export type ScriptFinder = (folder: string, name: string) => string | undefined;

const REPORTS = { vitest: /^ *(?:RUN +v\d|Test Files |FAIL +\S+ > )/m, jest: /^Test Suites: /m };

/** What a project's script ran: as it was echoed, as package.json has it, or by the look of its report. */
export function checksBehind(task: CheckCommand, output: string, findScript?: ScriptFinder): CheckCommand[] {
  if (!isTask(task)) return [];
  const [program, name = ''] = task.runner.split(' ');
  const start = output.slice(0, 2000);
  const echo = program === 'npm' ? /^[>$] (?!\S+@\d)(.+)/gm : /^(.+)/g;
  const script =
    [...start.matchAll(echo)].map(([, line]) => line).join('\n') ||
    (program === 'npm' && task.options.length === 0 && findScript?.(task.folder, name)) ||
    (isWholeSuite(task) && Object.entries(REPORTS).find(([, report]) => report.test(output))?.[0]);
  if (!script) return [];
  return checksIn(`cd ${JSON.stringify(task.folder)}\n${script}`).filter(({ runner }) => runner !== task.runner);
}

/** True for `ls`, `grep` and the like, whose non-zero exit code is a result and not an error. */
export function onlyInspects(line: string): boolean {
  return simpleCommands(line).every(({ words }) => INSPECTS.test(words.join(' ')));
}

export function commits(line: string): boolean {
  return line.includes('git commit') && simpleCommands(line).some(({ words }) => words[1] === 'commit');
}

export function mayWriteFiles(line: string): boolean {
  return WRITES.test(line.slice(0, 2000));
}
