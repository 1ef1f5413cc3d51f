import { join, posix } from 'node:path';
import {
  mendFrontMatter,
  parseAgentFrontMatter,
  plainLines,
  stringifyFrontMatter,
  textField,
  updateFrontMatter,
} from '../../markdown/index.ts';
import { clip, decodeText, listFolder, oneLine, unique, unlessFailed } from '../../util/index.ts';
import type { AgentFiles, LoadedPath } from './agent-files.ts';
import {
  asciiName,
  type Copy,
  cannotCopy,
  type Files,
  type Item,
  portableName,
  type Reader,
  withSuffix,
} from './item.ts';
import { relink } from './links.ts';
import { packagesOf, placesIn } from './packages.ts';
import { firstLine } from './prose.ts';
import { filesHash, folderTarget, folderWrite, refuseSecrets } from './targets.ts';

const MANIFEST = 'SKILL.md';
const MAX_DESCRIPTION_CHARS = 1024;

/** A rule or a workflow, for an agent whose closest format for it is a skill. */
export interface SkillText {
  name: string;
  description?: string;
  /** The text, for a copy at this path. */
  bodyAt(path: string): string;
  /** True when only the user can invoke it. */
  isManual: boolean;
  /** True for an agent with a closer format than a skill. It gets its own copy, even where it loads this skill. */
  hasNearer(reader: Reader): boolean;
}

/** The file that tells whether git would commit an item. A pattern may ignore a folder's files and not the folder. */
export const mainFileOf = ({ kind, target }: Item): string =>
  kind === 'skill' ? posix.join(target.path, MANIFEST) : target.path;

const skillPlaces = (agentFiles: AgentFiles, scope?: string): LoadedPath<{ path: string }>[] =>
  agentFiles.once(`skill places in ${scope}`, () =>
    placesIn(agentFiles, scope, ({ layout }) => layout.skills?.map((path) => ({ path }))),
  );

/** Some agents load a skill only if its name has nothing but a-z, 0-9 and single hyphens. */
function folderFor({ layout }: Reader, name: string, scope = ''): string {
  const [folder] = layout.skills ?? [];
  if (!folder) throw cannotCopy('it keeps nothing of this kind in a project.');
  return posix.join(scope, folder, portableName(asciiName(name)));
}

function placeSkill(agentFiles: AgentFiles, path: string, files: Files, scope?: string): Copy {
  const kept = agentFiles.withoutIgnored(agentFiles.realName(path), [...files.keys()]);
  const ignored = [...files.keys()].filter((file) => !kept.includes(file));
  return {
    ...folderWrite(agentFiles, path, new Map([...files].filter(([file]) => kept.includes(file)))),
    readers: agentFiles.readersOf(skillPlaces(agentFiles, scope), posix.dirname(path)),
    notes: ignored.length > 0 ? [`git ignores ${ignored.slice(0, 3).join(', ')} there, so the copy lacks that.`] : [],
  };
}

const describe = (name: string, body: string, description = firstLine(body) || name): string =>
  clip(oneLine(description), MAX_DESCRIPTION_CHARS);

export function copyAsSkill(agentFiles: AgentFiles, reader: Reader, skill: SkillText): Copy {
  const path = folderFor(reader, skill.name);
  const [name, body] = [posix.basename(path), skill.bodyAt(posix.join(path, MANIFEST))];
  const description = describe(name, body, skill.description);
  const data = { name, description, 'disable-model-invocation': skill.isManual || undefined };
  const bytes = Buffer.from(stringifyFrontMatter(data, `${body}\n`));
  const copy = placeSkill(agentFiles, path, new Map([[MANIFEST, { bytes }]]));
  return { ...copy, readers: copy.readers.filter((other) => !skill.hasNearer(other)) };
}

/** The manifest as the strictest agent needs it: valid YAML, with its folder's name and a description that fits. */
function portableManifest(text: string, name: string, dropped: string[]): string {
  const strict = mendFrontMatter(text).replace(/^\s+(?=---)/, '');
  const { data, body } = parseAgentFrontMatter(strict);
  const written = textField(data, 'description');
  const changes = {
    ...Object.fromEntries(dropped.map((key) => [key, undefined])),
    ...(textField(data, 'name') !== name && { name }),
    ...(!(written && written.length <= MAX_DESCRIPTION_CHARS) && { description: describe(name, body, written) }),
  };
  if (Object.keys(changes).length === 0) return strict;
  return unlessFailed(() => updateFrontMatter(strict, changes)) ?? stringifyFrontMatter({ ...data, ...changes }, body);
}

/** A skill's files as its copy in the folder `to` needs them. A file that needs no change keeps its bytes. */
function movedFiles(agentFiles: AgentFiles, files: Files, from: string, to: string, dropped: string[]): Files {
  const holds = (path: string): boolean => {
    const inner = posix.relative(`/${from}`, `/${path}`);
    const isMissing = !inner.startsWith('..') && !agentFiles.exists(path);
    return inner === '' || isMissing || [...files.keys()].some((name) => `${name}/`.startsWith(`${inner}/`));
  };
  const moved = [...files].map(([name, file]) => {
    if (!/\.md$/i.test(name)) return [name, file] as const;
    const saved = decodeText(file.bytes);
    const move = { from: posix.join(from, name), to: posix.join(to, name), skill: { from, to, holds } };
    const linked = relink(agentFiles, saved, move);
    const text = name === MANIFEST ? portableManifest(linked, posix.basename(to), dropped) : linked;
    return [name, text === saved && name !== MANIFEST ? file : { ...file, bytes: Buffer.from(text) }] as const;
  });
  return new Map(moved);
}

function readSkill(agentFiles: AgentFiles, path: string, readers: Reader[], scope?: string): Item | undefined {
  const target = folderTarget(agentFiles, path);
  if (!agentFiles.exists(posix.join(target.path, MANIFEST))) return undefined;
  const files = agentFiles.filesIn(path, true);
  const manifest = files.get(MANIFEST);
  if (!manifest) return undefined;
  const name = posix.basename(path);
  const { data, body } = parseAgentFrontMatter(decodeText(manifest.bytes));
  const copyFor = (reader: Reader, suffix?: string): Copy => {
    agentFiles.once(`secrets in ${target.path}`, () => {
      for (const [file, { bytes }] of files) refuseSecrets(posix.join(target.path, file), decodeText(bytes));
    });
    const to = folderFor(reader, withSuffix(name, suffix), scope);
    const grants = unique(
      agentFiles
        .readersOf(skillPlaces(agentFiles, scope), posix.dirname(to))
        .flatMap((loader) => (readers.includes(loader) ? [] : (loader.layout.skillGrant?.toLowerCase() ?? []))),
    ).filter((key) => key in data);
    const copy = placeSkill(agentFiles, to, movedFiles(agentFiles, files, target.path, to, grants), scope);
    const notes = [
      ...(posix.basename(to) === name ? [] : [`it is called "${posix.basename(to)}" there.`]),
      ...(scope ? [`it stays in ${scope}, and some agents load it only when they are started there.`] : []),
    ];
    const losses = grants.map((key) => `without "${key}", which would widen what an agent may do`);
    return { ...copy, losses, notes: [...copy.notes, ...notes] };
  };
  // A skill of one file can be the same as a workflow.
  const meaning = files.size === 1 ? plainLines(body) : filesHash(files);
  const heldBack = data.hooks ? 'It has hooks, which run commands.' : undefined;
  return { kind: 'skill', name, target, readers, meaning, place: posix.dirname(path), scope, heldBack, copyFor };
}

export function findSkills(agentFiles: AgentFiles): Item[] {
  return [undefined, ...packagesOf(agentFiles)].flatMap((scope) =>
    skillPlaces(agentFiles, scope).flatMap(({ path: folder, readers }) =>
      (agentFiles.attempt(folder, () => listFolder(join(agentFiles.project.root, folder))) ?? [])
        .filter(({ name }) => !name.startsWith('.'))
        .map(({ name }) => posix.join(folder, name))
        .sort()
        .flatMap((path) => agentFiles.attempt(path, () => readSkill(agentFiles, path, readers, scope)) ?? []),
    ),
  );
}
