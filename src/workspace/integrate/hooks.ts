import {
  type Agent,
  asObject,
  callsOnlyMixai,
  type HookFile,
  hookCommand,
  type Json,
  type WantedHook,
} from '../../agents/index.ts';
import type { Draft } from '../editing/draft.ts';
import type { KeyPath } from '../editing/syntax.ts';
import type { Editor } from './editor.ts';
import { addHeader, dropHeader } from './header.ts';
import { addPlugin, holdsPlugin, removePlugin } from './plugin.ts';

const commandOf = (handler: unknown): string => String(asObject(handler).command ?? asObject(handler).bash);
const isOurs = (handler: unknown): boolean => callsOnlyMixai(commandOf(handler));

/** Where our handlers are in an event's list. */
function placesIn(draft: Draft, { path }: HookFile, list: KeyPath): KeyPath[] {
  const items = draft.value(path, list);
  if (!Array.isArray(items)) return [];
  return items.flatMap((item, index) => {
    const { hooks } = asObject(item);
    if (!Array.isArray(hooks)) return isOurs(item) ? [[...list, index]] : [];
    return hooks.flatMap((handler, inner) => (isOurs(handler) ? [[...list, index, 'hooks', inner]] : []));
  });
}

function eventsIn(draft: Draft, file: HookFile): string[] {
  return Object.keys(asObject(draft.value(file.path, file.key))).filter(
    (event) => placesIn(draft, file, [...file.key, event]).length > 0,
  );
}

/** The list item, if it holds only this handler, or else the handler itself. */
function extentOf(draft: Draft, file: HookFile, place: KeyPath): KeyPath {
  const isInGroup = place.length > file.key.length + 2;
  const siblings = draft.value(file.path, place.slice(0, -1));
  return isInGroup && Array.isArray(siblings) && siblings.length === 1 ? place.slice(0, -2) : place;
}

function removeHandlers(draft: Draft, file: HookFile, places: KeyPath[]): void {
  for (const place of places.toReversed()) draft.removeMember(file.path, extentOf(draft, file, place));
}

function handlerFor(draft: Draft, agent: Agent, file: HookFile, hook: WantedHook, current: unknown): Json {
  const call = `mixai hook ${agent.id} ${hook.name}`;
  // Once someone on Windows has asked for the plain call it stays, because it works on every system.
  const isPlain =
    file.needsPlainCallOnWindows && (draft.project.host.platform === 'win32' || commandOf(current) === call);
  return file.handler({ ...hookCommand(call), ...(isPlain && { posix: call }) }, hook);
}

/** A handler keeps its old place, and a new one goes last: Codex knows the hooks that it has approved by their places. */
function setHandler(draft: Draft, agent: Agent, file: HookFile, hook: WantedHook): void {
  const list = [...file.key, hook.name];
  const [place, ...surplus] = placesIn(draft, file, list);
  removeHandlers(draft, file, surplus);
  const current = place && draft.value(file.path, place);
  // Fields that the user added, such as a status message, stay.
  const handler = { ...asObject(current), ...handlerFor(draft, agent, file, hook, current) };
  const item = file.isGrouped ? { matcher: hook.matcher, hooks: [handler] } : handler;
  if (!place) {
    draft.appendItem(file.path, list, item);
    return;
  }
  const extent = extentOf(draft, file, place);
  const replacement = extent.length === list.length + 1 ? item : handler;
  const isGroup = extent.length < place.length && file.isGrouped;
  draft.setMember(file.path, extent, isGroup ? { ...asObject(draft.value(file.path, extent)), ...item } : replacement);
}

/** Leaves exactly these hooks of ours in a file. */
function setHooks(editor: Editor, agent: Agent, file: HookFile, wanted: WantedHook[]): void {
  editor.edit(file.path, (draft) => {
    const present = eventsIn(draft, file);
    const unwanted = present.filter((event) => !wanted.some(({ name }) => name === event));
    if (file.header && wanted.length > 0) addHeader(editor, file.path, file.header, present.length === 0);
    for (const hook of wanted) setHandler(draft, agent, file, hook);
    for (const event of unwanted.reverse()) removeHandlers(draft, file, placesIn(draft, file, [...file.key, event]));
    if (file.header && wanted.length === 0 && present.length > 0) dropHeader(editor, file.path, file.header);
  });
}

const withAlternative = (file: HookFile): HookFile[] =>
  file.alternative ? [file, { ...file, ...file.alternative }] : [file];

function holdsTheirs(draft: Draft, { path, key }: HookFile): boolean {
  const items = Object.values(asObject(draft.value(path, key))).flatMap((list) => (Array.isArray(list) ? list : []));
  return items.flatMap((item) => asObject(item).hooks ?? item).some((handler) => !isOurs(handler));
}

/** Undefined for a file that cannot be read. */
const holdsOurs = (editor: Editor, file: HookFile): boolean | undefined =>
  editor.peek((draft) => eventsIn(draft, file).length > 0);

/** Our hooks go beside the user's own. They stay in a personal file only if the user has moved them there. */
function fileForHooks(editor: Editor, usual: HookFile): HookFile {
  const [, other] = withAlternative(usual);
  if (!other) return usual;
  const hasTheirs = (file: HookFile): boolean => editor.peek((draft) => holdsTheirs(draft, file)) ?? false;
  const isMoved = holdsOurs(editor, other) && !holdsOurs(editor, usual);
  if (usual.alternative?.isPersonal || hasTheirs(usual) === hasTheirs(other)) return isMoved ? other : usual;
  return hasTheirs(other) ? other : usual;
}

export async function addHooks(editor: Editor, agent: Agent): Promise<void> {
  const { hookFiles = [], plugin } = await agent.registration();
  const events = (await agent.hooks?.())?.events ?? [];
  for (const usual of hookFiles) {
    const home = fileForHooks(editor, usual);
    setHooks(editor, agent, home, usual.takes ? events.filter(usual.takes) : events);
    if (!holdsOurs(editor, home)) continue;
    for (const file of withAlternative(usual))
      if (file.path !== home.path && holdsOurs(editor, file)) setHooks(editor, agent, file, []);
  }
  if (plugin) addPlugin(editor, plugin);
}

export async function removeHooks(editor: Editor, agent: Agent): Promise<void> {
  const { hookFiles = [], plugin } = await agent.registration();
  // A removal leaves alone every file that does not mention mixai, even a broken one.
  for (const file of hookFiles.flatMap(withAlternative))
    if (editor.peekText(file.path).includes('mixai')) setHooks(editor, agent, file, []);
  if (plugin) removePlugin(editor, plugin);
}

/** The files that hold any hook of ours for this agent. */
export async function filesWithHooks(editor: Editor, agent: Agent): Promise<string[]> {
  const { hookFiles = [], plugin } = await agent.registration();
  // A file that a merge has broken must not make its agent drop out of `--check`.
  const namesHook = ({ path }: HookFile): boolean => editor.peekText(path).includes(`mixai hook ${agent.id}`);
  const files = hookFiles.flatMap(withAlternative).filter((file) => holdsOurs(editor, file) ?? namesHook(file));
  return [...files, ...(plugin && holdsPlugin(editor, plugin) ? [plugin] : [])].map(({ path }) => path);
}
