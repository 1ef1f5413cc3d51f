import { posix } from 'node:path';
import { asObject, type CommandFolder } from '../../agents/index.ts';
import { type FrontMatter, plainLines, stringifyFrontMatter, textField } from '../../markdown/index.ts';
import { oneLine } from '../../util/index.ts';
import type { AgentFiles, LoadedPath } from './agent-files.ts';
import { type Copy, cannotCopy, type Item, portableName, type Reader, withSuffix } from './item.ts';
import { relink } from './links.ts';
import { firstLine, lostFields, readProse, splitBlocks, tomlText, tooLong } from './prose.ts';
import { copyAsSkill } from './skills.ts';
import { fileTarget, fileWrite, refuseSecrets } from './targets.ts';

/** Stands for the arguments where a format has no mark for them. */
const ARGUMENTS_IN_WORDS = '<what the user gave with this command>';
/** Marks that only their own agent fills in: `$1`, `${selection}`, `@{file}`. */
const OTHER_MARK = /\$[1-9]\b|\$\{(?:input:|selection|file)[^}\n]{0,80}\}|@\{[^}\n]{1,80}\}/;

interface Workflow {
  name: string;
  path: string;
  description?: string;
  /** The body has `ARGUMENTS_IN_WORDS` where the arguments go. */
  body: string;
  otherFields: string[];
  format: CommandFolder;
}

const commandPlaces = (agentFiles: AgentFiles): LoadedPath<CommandFolder>[] =>
  agentFiles.places(({ layout }) => layout.commands ?? []);

const folderFor = ({ layout }: Reader): CommandFolder | undefined =>
  layout.commands?.find(({ isReadOnly }) => !isReadOnly);

const isToml = ({ extension }: CommandFolder): boolean => extension === '.toml';

function readFields(agentFiles: AgentFiles, path: string, format: CommandFolder): { data: FrontMatter; body: string } {
  const text = agentFiles.text(path) ?? '';
  if (!isToml(format)) return readProse(path, text);
  const { prompt, ...data } = asObject(agentFiles.draft.value(path, []));
  return { data, body: typeof prompt === 'string' ? prompt.replaceAll('\r\n', '\n') : '' };
}

function render({ description, body }: Workflow, format: CommandFolder): string {
  const text = `${body.replaceAll(ARGUMENTS_IN_WORDS, () => format.argumentsMark ?? ARGUMENTS_IN_WORDS)}\n`;
  if (format.isPlain) return text;
  const summary = oneLine(description ?? firstLine(body));
  if (!isToml(format)) return stringifyFrontMatter({ description: summary }, text);
  return `description = ${JSON.stringify(summary)}\nprompt = ${tomlText(text)}\n`;
}

function copyWorkflow(agentFiles: AgentFiles, workflow: Workflow, reader: Reader): Copy {
  const { name, description, body, format: from } = workflow;
  const format = folderFor(reader);
  const ranBefore = from.shellSyntax?.test(body) ?? false;
  const runsNow = format?.shellSyntax?.test(body) ?? false;
  if (runsNow && format?.shellSyntax !== from.shellSyntax) {
    throw cannotCopy('it would run in a shell what is only text in the source.', 'Reword the "!" in it.');
  }
  const mark = format?.argumentsMark === from.argumentsMark ? undefined : OTHER_MARK.exec(body)?.[0];
  const notes = [
    ...lostFields([...workflow.otherFields, ...(format?.isPlain && description ? ['description'] : [])]),
    ...(ranBefore && !runsNow ? ['its shell commands are only text there, and are not run for it.'] : []),
    ...(mark ? [`${mark} is not filled in there.`] : []),
  ];
  const bodyAt = (to: string): string => relink(agentFiles, body, { from: workflow.path, to });
  if (!format) {
    const hasNearer = (other: Reader): boolean => folderFor(other) !== undefined;
    return { ...copyAsSkill(agentFiles, reader, { name, description, bodyAt, isManual: true, hasNearer }), notes };
  }
  const path = posix.join(format.path, name + format.extension);
  const text = render({ ...workflow, body: bodyAt(path) }, format);
  return {
    ...fileWrite(agentFiles, path, text),
    readers: agentFiles.readersOf(commandPlaces(agentFiles), format.path),
    notes: [...notes, ...tooLong(text, format.maxChars)],
  };
}

function readWorkflow(
  agentFiles: AgentFiles,
  path: string,
  name: string,
  { path: place, format, readers }: LoadedPath<CommandFolder>,
): Item {
  const { data, body: raw } = readFields(agentFiles, path, format);
  const { own } = splitBlocks(raw);
  const workflow: Workflow = {
    name: portableName(name),
    path: agentFiles.realName(path),
    description: textField(data, 'description'),
    body: format.argumentsMark ? own.replaceAll(format.argumentsMark, ARGUMENTS_IN_WORDS) : own,
    otherFields: Object.keys(data).filter((key) => key !== 'description' && key !== 'name'),
    format,
  };
  const text = agentFiles.text(path) ?? '';
  const copyFor = (reader: Reader, suffix?: string): Copy => {
    agentFiles.once(`secrets in ${path}`, () => refuseSecrets(path, text));
    return copyWorkflow(agentFiles, { ...workflow, name: withSuffix(workflow.name, suffix) }, reader);
  };
  const [target, meaning] = [fileTarget(agentFiles, path), plainLines(workflow.body)];
  return { kind: 'workflow', name: workflow.name, target, readers, meaning, place, copyFor };
}

export function findWorkflows(agentFiles: AgentFiles): Item[] {
  return agentFiles.readEach(commandPlaces(agentFiles), (...file) => readWorkflow(agentFiles, ...file));
}
