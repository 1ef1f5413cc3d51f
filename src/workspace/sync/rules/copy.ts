import { posix } from 'node:path';
import { diskReader, entranceOf, loadedFiles, type RuleFolder } from '../../../agents/index.ts';
import type { AgentFiles, LoadedPath } from '../agent-files.ts';
import { type Copy, cannotCopy, type Reader } from '../item.ts';
import { type Move, relink } from '../links.ts';
import { placesIn } from '../packages.ts';
import { lostFields, tooLong } from '../prose.ts';
import { copyAsSkill } from '../skills.ts';
import { blockWrite, fileWrite } from '../targets.ts';
import { type Rule, renderBlock, renderRule } from './format.ts';

const IMPORT = /(?:^|\s)(@[\w./~-]{1,200}\.\w{1,4})(?=\s|$)/m;

/** A rule with the name that its copies get, and the file that its paths start from. */
export type RuleSource = Pick<Move, 'from' | 'scope'> & { name: string; rule: Rule };

export const rulePlaces = (agentFiles: AgentFiles, scope?: string): LoadedPath<RuleFolder>[] =>
  placesIn(agentFiles, scope, ({ layout }) => layout.rules?.folders);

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

function copyAsFile(agentFiles: AgentFiles, source: RuleSource, folder: RuleFolder, { agent }: Reader): Copy {
  const { name, rule } = source;
  const to = posix.join(folder.path, name + folder.extension);
  const body = relink(agentFiles, rule.body, { ...source, to, importsFromFile: agent.instructions?.expandsImports });
  const text = renderRule({ ...rule, body }, folder);
  return {
    ...fileWrite(agentFiles, to, text),
    readers: agentFiles.readersOf(rulePlaces(agentFiles), folder.path).filter((reader) => canExpress(reader, rule)),
    notes: tooLong(text, folder.maxChars),
  };
}

function copyAsBlock(agentFiles: AgentFiles, source: RuleSource, { agent, layout }: Reader): Copy {
  const { name, rule } = source;
  if (!agent.instructions) throw cannotCopy('it keeps nothing of this kind in a project.');
  const path = entranceOf(agent.instructions, cachedReader(agentFiles), []);
  const body = relink(agentFiles, rule.body, { ...source, to: path });
  const targetWrite = blockWrite(agentFiles, path, name, renderBlock({ ...rule, body }));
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

function nearestCopy(agentFiles: AgentFiles, source: RuleSource, reader: Reader): Copy {
  const { name, rule } = source;
  const folders = reader.layout.rules?.folders ?? [];
  const folder = folders.find(({ path, hidesOthers }) => hidesOthers && agentFiles.exists(path)) ?? folders[0];
  if (folder?.activations[rule.activation]) return copyAsFile(agentFiles, source, folder, reader);
  if (rule.activation === 'always' || rule.activation === 'files') return copyAsBlock(agentFiles, source, reader);
  const bodyAt = (to: string): string => relink(agentFiles, rule.body, { ...source, to });
  const skill = { name, description: rule.description, bodyAt, isManual: rule.activation === 'manual' };
  const copy = copyAsSkill(agentFiles, reader, { ...skill, hasNearer: (other) => canExpress(other, rule) });
  return { ...copy, notes: ['no rule can be loaded on request there, so this is a skill.'] };
}

export function copyRule(agentFiles: AgentFiles, source: RuleSource, reader: Reader): Copy {
  const { rule } = source;
  const copy = nearestCopy(agentFiles, source, reader);
  const imported = !reader.agent.instructions?.expandsImports && IMPORT.exec(rule.body)?.[1];
  const importNote = imported ? [`${imported} may stay a mere mention there, without that file's text.`] : [];
  return { ...copy, notes: [...copy.notes, ...lostFields(rule.otherFields), ...importNote] };
}
