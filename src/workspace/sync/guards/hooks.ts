import {
  asObject,
  asString,
  type HookFormat,
  type Json,
  lookUp,
  namesOfTools,
  stringOf,
  TOOLS,
  type Tool,
  toolsNamed,
} from '../../../agents/index.ts';
import { findSecrets } from '../../../secrets/index.ts';
import { shortHash, unique } from '../../../util/index.ts';
import { canonicalJson, type KeyPath } from '../../editing/syntax.ts';
import type { AgentFiles, LoadedPath } from '../agent-files.ts';
import { type Copy, cannotCopy, type Item, type Reader, type Target } from '../item.ts';
import { lostFields } from '../prose.ts';
import { contentHash } from '../targets.ts';
import { addSeed, dropSeed } from './containers.ts';

/** Any other field, such as `if` or `env`, may change when or how the command runs. */
const CARRIED = ['type', 'command', 'bash', 'timeout', 'timeoutSec', 'matcher'];
const DISPENSABLE = [
  'name',
  'description',
  'comment',
  'statusMessage',
  'show_output',
  'powershell',
  'windows',
  'commandWindows',
];
const ROOT_NAME = '(?:CLAUDE|COPILOT|CURSOR|DEVIN|GEMINI|QWEN)_PROJECT_DIR';
const ROOT_VARIABLE = new RegExp(
  String.raw`\$(?:\{${ROOT_NAME}(?::?[-?](?:\$\{\w+\}|[^}]){0,200})?\}|${ROOT_NAME}\b)`,
  'g',
);
const SHELL_WORD = /^(?:(?:ba)?sh|if|then|else|fi|cd|command|exec|exit|null|test)$/;
const MIXAI_CALL = /\bmixai(?:\.cmd)? hook\b/;

/** One handler, as its file has it. */
interface Handler {
  event: string;
  matcher: string;
  fields: Json;
}

const commandOf = ({ fields }: Handler): string => asString(fields.command ?? fields.bash) ?? '';
const isProjects = ({ fields }: Handler): boolean => !MIXAI_CALL.test(canonicalJson(fields));
const hashOf = ({ fields }: Handler): string => contentHash(canonicalJson(fields));

function idOf(format: HookFormat, handler: Handler): string {
  const what = commandOf(handler) || canonicalJson(handler.fields);
  return `${[...format.key, handler.event].join('.')} ${shortHash(`${handler.matcher}\n${what}`, 8)}`;
}

/** `place` is the key path to remove with the handler: its own, or that of a group that holds nothing else. */
function handlersIn({ draft }: AgentFiles, { path, key }: HookFormat): (Handler & { place: KeyPath })[] {
  return Object.entries(asObject(draft.value(path, key))).flatMap(([event, items]) =>
    (Array.isArray(items) ? items : []).map(asObject).flatMap((item, index) => {
      const group = Array.isArray(item.hooks) ? item.hooks : [item];
      const matcher = stringOf(item.matcher).replace(/^\.?\*$/, '');
      return group.map((fields, inner) => ({
        event,
        matcher,
        fields: asObject(fields),
        place: [...key, event, index, ...(group.length > 1 ? ['hooks', inner] : [])],
      }));
    }),
  );
}

function hookTarget(agentFiles: AgentFiles, format: HookFormat, id: string): Target {
  const find = (): ReturnType<typeof handlersIn>[number] | undefined =>
    handlersIn(agentFiles, format).findLast((handler) => idOf(format, handler) === id);
  return {
    path: agentFiles.realName(format.path),
    entry: id,
    hash(): string | undefined {
      const handler = find();
      return handler && hashOf(handler);
    },
    clear(): void {
      const handler = find();
      if (!handler) return;
      agentFiles.draft.removeMember(format.path, handler.place);
      dropSeed(agentFiles.draft, format);
    },
  };
}

/** A hook in an agent-neutral form. */
interface Hook extends Handler {
  format: HookFormat;
  /** Claude Code's name for the event. */
  moment?: string;
  tools: Tool[];
  /** The other names that the hook's matcher has, besides those tools. */
  others: string[];
}

function readHook(format: HookFormat, handler: Handler): Hook {
  const [moment, tool] = [lookUp(format.events, handler.event)].flat() as [string?, Tool?];
  const parts = handler.matcher
    .replace(/^\^?\((.*)\)\$?$|^\^(.*)\$$/, '$1$2')
    .split('|')
    .filter(Boolean);
  const named = (part: string): Tool[] =>
    tool || !/Tool|Permission/.test(moment ?? '') ? [] : toolsNamed(format.tools, part.trim());
  const tools = TOOLS.filter((each) => each === tool || parts.flatMap(named).includes(each));
  return { ...handler, format, moment, tools, others: parts.filter((part) => named(part).length === 0) };
}

function whyUnportable(hook: Hook): string | undefined {
  const { fields, event, moment, others, format } = hook;
  const own = Object.keys(fields).filter((key) => ![...CARRIED, ...DISPENSABLE].includes(key));
  if ((fields.type ?? 'command') !== 'command' || !commandOf(hook)) return 'It is not a shell command.';
  if (!moment) return `No other agent has the event ${event}.`;
  if (own.length > 0) return `No other agent takes its ${own.map((key) => `"${key}"`).join(', ')}.`;
  if (Array.isArray(format.events[event]) && others.length > 0) return 'No other agent has a matcher of its kind.';
  return findSecrets(commandOf(hook)).length > 0 ? 'It seems to hold a secret.' : undefined;
}

function translate(
  { project }: AgentFiles,
  hook: Hook,
  format: HookFormat,
): { handler: Handler; losses: string[]; isAlike: boolean } {
  const event = Object.keys(format.events).find((name) => format.events[name] === hook.moment);
  if (!event) throw cannotCopy(`There is no event like ${hook.event} there.`);
  const isAlike = Boolean(format.isLikeClaude && hook.format.isLikeClaude && hook.event === hook.moment);
  const matched = unique([...namesOfTools(format.tools, hook.tools), ...(isAlike ? hook.others : [])]);
  const unmatched = [...hook.tools.filter((tool) => !format.tools[tool]), ...(isAlike ? [] : hook.others)].join(', ');
  if (unmatched && matched.length === 0) throw cannotCopy(`No hook can match ${unmatched} there.`);
  const fallback = project.repository?.root === project.root ? '$(git rev-parse --show-toplevel)' : '$PWD';
  const root = format.rootVariable ? `\${${format.rootVariable}}` : fallback;
  const given = Number(hook.fields.timeoutSec ?? hook.fields.timeout);
  const seconds = given >= (hook.format.millisecondsFrom ?? Infinity) ? given / 1000 : given;
  const matcher = matched.join('|');
  const fields = {
    type: 'command',
    command: commandOf(hook).replace(ROOT_VARIABLE, () => root),
    ...(matcher && !format.isGrouped?.(event) && { matcher }),
    ...(seconds > 0 && {
      timeout: Math.ceil(seconds >= (format.millisecondsFrom ?? Infinity) ? seconds * 1000 : seconds),
    }),
  };
  return {
    handler: { event, matcher, fields },
    losses: unmatched ? [`it does not run for ${unmatched}`] : [],
    isAlike,
  };
}

function copyHook(agentFiles: AgentFiles, places: LoadedPath<HookFormat>[], hook: Hook, reader: Reader): Copy {
  const [usual, ...others] = formatsOf(agentFiles, reader).filter(({ isReadOnly }) => !isReadOnly);
  if (!usual) throw cannotCopy('A hook has to be a plugin or a program there.');
  const homes = [usual, ...others.filter(({ isAlternative }) => isAlternative)];
  const format = homes.find((home) => handlersIn(agentFiles, home).some(isProjects)) ?? usual;
  const { handler, losses, isAlike } = translate(agentFiles, hook, format);
  const { event, matcher, fields } = handler;
  const target = hookTarget(agentFiles, format, idOf(format, handler));
  return {
    target,
    hash: hashOf(handler),
    files: [target.path],
    // A new hook goes last: Codex knows the hooks that it has approved by their places.
    write(): void {
      if (target.hash() === hashOf(handler)) return;
      target.clear();
      addSeed(agentFiles.draft, format);
      const item = format.isGrouped?.(event) ? { matcher: matcher || undefined, hooks: [fields] } : fields;
      agentFiles.draft.appendItem(format.path, [...format.key, event], item);
    },
    readers: agentFiles.readersOf(places, format.path),
    losses,
    notes: [
      ...(isAlike ? [] : ['its input and its answers differ there, so try it.']),
      ...lostFields(Object.keys(hook.fields).filter((key) => DISPENSABLE.includes(key))),
      ...(format.note ? [format.note] : []),
    ],
  };
}

/** A hook's name is its event, and its script or else the first distinctive words of its command. */
function nameOf(hook: Hook): string {
  const command = commandOf(hook).replace(/\$\{?\w+|\w+=/g, '');
  const words = (command.match(/[\w./-]+/g) ?? [stringOf(hook.fields.type)])
    .map((word) => word.replace(/.*\//, ''))
    .filter((word) => /^[a-z]/i.test(word) && !SHELL_WORD.test(word));
  const script = words.find((word) => /\.(?:sh|py|[cm]?[jt]s|rb|ps1)$/.test(word));
  return `${hook.event}:${script ?? unique(words).slice(0, 2).join('-')}`;
}

const formatsOf = (agentFiles: AgentFiles, { guards: { hooks }, agent }: Reader): HookFormat[] =>
  hooks ? agentFiles.once(`hooks of ${agent.id}`, () => hooks(agentFiles.project.root)) : [];

/** Hooks that call mixai are left out, since `integrate` manages them and they name their agent. */
export function findHooks(agentFiles: AgentFiles): Item[] {
  // One file can hold several sets of hooks, which the extension tells apart.
  const places = agentFiles.places((reader) =>
    formatsOf(agentFiles, reader).map((format) => ({ ...format, extension: String(format.key) })),
  );
  return places.flatMap(({ path, format, readers }) => {
    const hooks = (agentFiles.attempt(path, () => handlersIn(agentFiles, format)) ?? [])
      .filter(isProjects)
      .map((handler) => readHook(format, handler));
    const names = hooks.map(nameOf);
    return hooks.map((hook, index): Item => {
      const id = idOf(format, hook);
      // Hooks are not numbered, since a deleted hook's number, and the user's consent, would pass to the next.
      const isShared = names.some((name, other) => other !== index && name === names[index]);
      const meaning = canonicalJson([
        hook.moment ?? hook.event,
        hook.tools,
        hook.others,
        commandOf(hook).replace(ROOT_VARIABLE, ''),
      ]);
      return {
        kind: 'hook',
        name: nameOf(hook) + (isShared ? `-${shortHash(id, 4)}` : ''),
        target: hookTarget(agentFiles, format, id),
        readers,
        meaning,
        heldBack: 'It runs a command.',
        unportable: whyUnportable(hook),
        covers: (wanted) => wanted.meaning === meaning,
        copyFor: (reader) => copyHook(agentFiles, places, hook, reader),
      };
    });
  });
}
