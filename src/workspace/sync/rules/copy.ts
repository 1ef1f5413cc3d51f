import { posix } from 'node:path';
import { diskReader, entranceOf, loadedFiles, type RuleFolder } from '../../../agents/index.ts';
import type { AgentFiles, LoadedPath } from '../agent-files.ts';
import { type Copy, cannotCopy, type Reader } from '../item.ts';
import { lostFields, tooLong } from '../prose.ts';
import { copyAsSkill } from '../skills.ts';
import { blockWrite, fileWrite } from '../targets.ts';
import { type Rule, renderBlock, renderRule } from './format.ts';

const IMPORT = /(?:^|\s)(@[\w./~-]{1,200}\.\w{1,4})(?=\s|$)/m;

export const rulePlaces = (agentFiles: AgentFiles): LoadedPath<RuleFolder>[] =>
  agentFiles.places(({ layout, isUser }) => (isUser ? [] : (layout.rules?.folders ?? [])));

export const hasRuleFolder = ({ layout }: Reader): boolean => Boolean(layout.rules?.folders.length);

export const canExpress = ({ layout }: Reader, { activation }: Rule): boolean =>
  layout.rules?.folders.some(({ activations }) => activations[activation]) ?? false;

const cachedReader =
  (agentFiles: AgentFiles) =>
  (path: string): string | undefined =>
    agentFiles.once(`text of ${path}`, () => diskReader(agentFiles.project)(path));

/** Who loads an instruction file, or would once it existed. */
export function instructionReaders(agentFiles: AgentFiles, path: string): Reader[] {
  const [read, real] = [cachedReader(agentFiles), agentFiles.realName(path)];
  const withFile = (name: string): string | undefined => read(name) ?? (name === real ? '' : undefined);
  const loads = ({ agent: { instructions }, layout, isUser }: Reader): boolean => {
    if (isUser || !instructions) return false;
    return layout.rules?.legacyFile === path || loadedFiles(agentFiles.project, instructions, withFile).has(real);
  };
  return agentFiles.once(`readers of ${path}`, () => agentFiles.readers.filter(loads));
}

function copyAsFile(agentFiles: AgentFiles, name: string, rule: Rule, folder: RuleFolder): Copy {
  const text = renderRule(rule, folder);
  return {
    ...fileWrite(agentFiles, posix.join(folder.path, name + folder.extension), text),
    readers: agentFiles.readersOf(rulePlaces(agentFiles), folder.path).filter((reader) => canExpress(reader, rule)),
    notes: tooLong(text, folder.maxChars),
  };
}

function copyAsBlock(agentFiles: AgentFiles, name: string, rule: Rule, { agent, layout }: Reader): Copy {
  if (!agent.instructions) throw cannotCopy('it keeps nothing of this kind in a project.');
  const path = entranceOf(agent.instructions, cachedReader(agentFiles), []);
  const targetWrite = blockWrite(agentFiles, path, name, renderBlock(rule));
  const isScoped = rule.activation === 'files';
  const write = (): void => {
    targetWrite.write();
    const limit = layout.rules?.maxInstructionBytes ?? Number.POSITIVE_INFINITY;
    if ((agentFiles.draft.bytes(path)?.length ?? 0) > limit) {
      agentFiles.warnings.add(`${path} is longer than the ${limit} bytes that ${agent.name} loads. Shorten it.`);
    }
  };
  return {
    ...targetWrite,
    write,
    readers: instructionReaders(agentFiles, path).filter((reader) => !isScoped || !hasRuleFolder(reader)),
    notes: isScoped
      ? [`no rule can be for some files only there, so this is always loaded from ${path}, with its scope in words.`]
      : [],
  };
}

function nearestCopy(agentFiles: AgentFiles, name: string, rule: Rule, reader: Reader): Copy {
  const folders = reader.layout.rules?.folders ?? [];
  const folder = folders.find(({ path, hidesOthers }) => hidesOthers && agentFiles.exists(path)) ?? folders[0];
  if (folder?.activations[rule.activation]) return copyAsFile(agentFiles, name, rule, folder);
  if (rule.activation === 'always' || rule.activation === 'files') return copyAsBlock(agentFiles, name, rule, reader);
  const skill = { name, description: rule.description, body: rule.body, isManual: rule.activation === 'manual' };
  const copy = copyAsSkill(agentFiles, reader, { ...skill, hasNearer: (other) => canExpress(other, rule) });
  return { ...copy, notes: ['no rule can be loaded on request there, so this is a skill.'] };
}

export function copyRule(agentFiles: AgentFiles, name: string, rule: Rule, reader: Reader): Copy {
  const copy = nearestCopy(agentFiles, name, rule, reader);
  const imported = IMPORT.exec(rule.body)?.[1];
  const importNote = imported ? [`${imported} may stay a mere mention there, without that file's text.`] : [];
  return { ...copy, notes: [...copy.notes, ...lostFields(rule.otherFields), ...importNote] };
}
