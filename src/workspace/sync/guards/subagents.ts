import { posix } from 'node:path';
import { stringify } from 'smol-toml';
import { asObject, asString, type Json, type SubagentFolder, type SubagentLimits } from '../../../agents/index.ts';
import { plainLines, stringifyFrontMatter } from '../../../markdown/index.ts';
import { escapeRegExp } from '../../../util/index.ts';
import type { AgentFiles, LoadedPath } from '../agent-files.ts';
import { asciiName, type Copy, cannotCopy, type Item, type Reader, withSuffix } from '../item.ts';
import { relink } from '../links.ts';
import { firstLine, lostFields, readProse, tomlText } from '../prose.ts';
import { fileTarget, fileWrite, refuseSecrets } from '../targets.ts';

/** The fields by which an agent restricts a subagent. */
const LIMITING = /^(?:(?:allowed-|disallowed)?tools|permissions?|hooks|commandexecutionpolicy)$/;
/** The fields that could let a subagent do more than the main agent. */
const WIDENING = /^(?:(?:permission|approval|sandbox)_?(?:mode|policy)|mcp[_-]?servers)$/i;

interface Subagent extends SubagentLimits {
  path: string;
  name: string;
  description: string;
  body: string;
  otherFields: string[];
}

const placesOf = (agentFiles: AgentFiles): LoadedPath<SubagentFolder>[] =>
  agentFiles.places(({ guards }) => guards.subagents ?? []);

const quoted = (names: string[]): string => names.map((name) => `"${name}"`).join(', ');

function render({ description, body }: Subagent, name: string, format: SubagentFolder, limits: Json): string {
  const { bodyKey, fields } = format;
  const data = { name, description, ...fields, ...limits };
  if (!bodyKey) return stringifyFrontMatter(data, `${body}\n`);
  return `${stringify(data).trimEnd()}\n${bodyKey} = ${tomlText(`${body}\n`)}\n`;
}

function copySubagent(agentFiles: AgentFiles, subagent: Subagent, reader: Reader, suffix?: string): Copy {
  const { tools, ownTools = [], ownLimits = [], otherFields } = subagent;
  const [format] = reader.guards.subagents ?? [];
  if (!format) throw cannotCopy('A project has no subagents there.');
  const name = withSuffix(asciiName(subagent.name.toLowerCase()), suffix);
  if (format.reserved?.includes(name)) throw cannotCopy('It would replace a built-in agent.', 'Rename it.');
  const { fields = {}, granted } = (tools && format.limits?.write({ ...subagent, tools })) ?? {};
  if (granted?.length === 0) throw cannotCopy('None of its tools is there.');
  const unsaid = [...(tools && !granted ? ['its list of tools'] : []), ...ownLimits];
  const lostTools = granted ? [...(tools ?? []).filter((tool) => !granted.includes(tool)), ...ownTools] : [];
  const widening = otherFields.filter((key) => WIDENING.test(key));
  const path = posix.join(format.path, name + (format.suffix ?? format.extension));
  const body = relink(agentFiles, subagent.body, { from: subagent.path, to: path });
  const places = placesOf(agentFiles).filter((place) => place.format.extension === format.extension);
  const readers = agentFiles.readersOf(places, format.path);
  const unbound = readers.filter(
    ({ guards }) => granted && !subagent.isReadOnly && !guards.subagents?.[0]?.limits?.keys.length,
  );
  return {
    ...fileWrite(agentFiles, path, render({ ...subagent, body }, name, format, fields)),
    readers,
    heldBack: unsaid.length > 0 ? `It could do more there, where ${unsaid.join(', ')} cannot be said.` : undefined,
    losses: [
      ...(unsaid.length > 0 ? [`it is not held to ${unsaid.join(', ')}`] : []),
      ...unbound.map(({ agent }) => `${agent.name} loads that file too, and has no lists of tools`),
      ...(widening.length > 0 ? [`without ${quoted(widening)}, which could widen what it may do`] : []),
      ...(lostTools.length > 0 ? [`without the tools ${quoted(lostTools)}`] : []),
    ],
    notes: [...lostFields(otherFields.filter((key) => !widening.includes(key))), ...(format.note ? [format.note] : [])],
  };
}

function readSubagent(
  agentFiles: AgentFiles,
  path: string,
  { format, readers, path: folder }: LoadedPath<SubagentFolder>,
): Item | undefined {
  const { bodyKey, limits, suffix = format.extension } = format;
  const text = agentFiles.text(path) ?? '';
  const table = bodyKey ? asObject(agentFiles.draft.value(path, [])) : undefined;
  const { data, body } = table ? { data: table, body: asString(table[bodyKey ?? '']) ?? '' } : readProse(path, text);
  // A page with no fields, such as a README, is no subagent.
  if (Object.keys(data).length === 0) return undefined;
  const read = limits?.read(data) ?? {};
  const known = ['name', 'description', bodyKey, ...Object.keys(format.fields ?? {}), ...(limits?.keys ?? [])];
  const isSwitch = (key: string): boolean => limits?.read({ [key]: data[key] }).isReadOnly === true;
  const others = Object.keys(data).filter((key) => !known.includes(key) && !isSwitch(key));
  const asWritten = (key: string): string => new RegExp(`^${escapeRegExp(key)}(?=:)`, 'im').exec(text)?.[0] ?? key;
  const file = posix.relative(folder, path);
  const subagent: Subagent = {
    ...read,
    path,
    ownLimits: [...(read.ownLimits ?? []), ...others.filter((key) => LIMITING.test(key)).map((key) => `its "${key}"`)],
    name: asString(data.name)?.trim() || file.slice(0, -(file.endsWith(suffix) ? suffix : format.extension).length),
    description: asString(data.description)?.trim() || firstLine(body),
    body: body.replaceAll('\r\n', '\n').trim(),
    otherFields: others.filter((key) => !LIMITING.test(key)).map(asWritten),
  };
  const copyFor = (reader: Reader, nameSuffix?: string): Copy => {
    refuseSecrets(path, text);
    return copySubagent(agentFiles, subagent, reader, nameSuffix);
  };
  return {
    kind: 'subagent',
    name: subagent.name,
    target: fileTarget(agentFiles, path),
    readers,
    place: folder,
    meaning: `subagent\n${plainLines(body)}`,
    unportable: format.whyInactive?.(data) ?? (subagent.body ? undefined : 'It has no instructions.'),
    copyFor,
  };
}

export function findSubagents(agentFiles: AgentFiles): Item[] {
  return agentFiles.readEach(placesOf(agentFiles), (path, _name, place) => readSubagent(agentFiles, path, place));
}
