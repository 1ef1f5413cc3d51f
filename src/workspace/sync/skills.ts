import { join, posix } from 'node:path';
import { parseFrontMatter, stringifyFrontMatter, textField } from '../../markdown/index.ts';
import { clip, decodeText, listFolder, oneLine } from '../../util/index.ts';
import type { AgentFiles, LoadedPath } from './agent-files.ts';
import { type Copy, cannotCopy, type Files, type Item, type Reader } from './item.ts';
import { firstLine, linesOf } from './prose.ts';
import { filesHash, folderTarget, folderWrite, refuseSecrets } from './targets.ts';

const MANIFEST = 'SKILL.md';
const MAX_DESCRIPTION_CHARS = 1024;
const VALID_NAME = /^[a-z\d-]{1,64}$/;

/** A rule or a workflow, for an agent that has nothing nearer to it than a skill. */
export interface SkillText {
  name: string;
  description?: string;
  body: string;
  /** Only the user calls it up. */
  isManual: boolean;
  /** True for an agent with a closer format than a skill. It gets its own copy, even where it loads this skill. */
  hasNearer(reader: Reader): boolean;
}

/** The file that tells whether git would commit an item. A pattern may ignore a folder's files and not the folder. */
export const mainFileOf = ({ kind, target }: Item): string =>
  kind === 'skill' ? posix.join(target.path, MANIFEST) : target.path;

const skillPlaces = (agentFiles: AgentFiles): LoadedPath<{ path: string }>[] =>
  agentFiles.places(({ layout, isUser }) => (isUser ? [] : (layout.skills ?? []).map((path) => ({ path }))));

function placeSkill(agentFiles: AgentFiles, reader: Reader, name: string, files: Files): Copy {
  const [folder] = reader.layout.skills ?? [];
  if (!folder) throw cannotCopy('it keeps nothing of this kind in a project.');
  const path = posix.join(folder, name);
  const kept = agentFiles.withoutIgnored(agentFiles.realName(path), [...files.keys()]);
  const ignored = [...files.keys()].filter((file) => !kept.includes(file));
  return {
    ...folderWrite(agentFiles, path, new Map([...files].filter(([file]) => kept.includes(file)))),
    readers: agentFiles.readersOf(skillPlaces(agentFiles), folder),
    notes: ignored.length > 0 ? [`git ignores ${ignored.slice(0, 3).join(', ')} there, so the copy lacks that.`] : [],
  };
}

export function copyAsSkill(agentFiles: AgentFiles, reader: Reader, skill: SkillText): Copy {
  const { name, body, description = firstLine(body), isManual } = skill;
  const data = {
    name,
    description: clip(oneLine(description), MAX_DESCRIPTION_CHARS),
    'disable-model-invocation': isManual || undefined,
  };
  const bytes = Buffer.from(stringifyFrontMatter(data, `${body}\n`));
  const copy = placeSkill(agentFiles, reader, name, new Map([[MANIFEST, { bytes }]]));
  return { ...copy, readers: copy.readers.filter((other) => !skill.hasNearer(other)) };
}

function readSkill(agentFiles: AgentFiles, path: string, readers: Reader[]): Item | undefined {
  const target = folderTarget(agentFiles, path);
  if (!agentFiles.exists(posix.join(target.path, MANIFEST))) return undefined;
  const files = agentFiles.filesIn(path);
  const manifest = files.get(MANIFEST);
  if (!manifest) return undefined;
  const name = posix.basename(path);
  const { data, body } = parseFrontMatter(decodeText(manifest.bytes));
  const isPortable = VALID_NAME.test(name) && textField(data, 'name') === name && textField(data, 'description');
  const notes = isPortable
    ? []
    : ['some agents load a skill only if it has a description, and a name that is its folder\'s, in a-z, 0-9 and "-".'];
  const copyFor = (reader: Reader): Copy => {
    for (const [file, { bytes }] of files) refuseSecrets(posix.join(target.path, file), decodeText(bytes));
    const copy = placeSkill(agentFiles, reader, name, files);
    return { ...copy, notes: [...copy.notes, ...notes] };
  };
  // A skill of one file can be the same as a workflow.
  const meaning = files.size === 1 ? linesOf(body).join('\n') : filesHash(files);
  return { kind: 'skill', name, target, readers, meaning, copyFor };
}

export function findSkills(agentFiles: AgentFiles): Item[] {
  return skillPlaces(agentFiles).flatMap(({ path: folder, readers }) =>
    (agentFiles.attempt(folder, () => listFolder(join(agentFiles.project.root, folder))) ?? [])
      .filter((entry) => !entry.isFile() && !entry.name.startsWith('.'))
      .map(({ name }) => posix.join(folder, name))
      .sort()
      .flatMap((path) => agentFiles.attempt(path, () => readSkill(agentFiles, path, readers)) ?? []),
  );
}
