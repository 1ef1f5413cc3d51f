import { posix } from 'node:path';
import { gitList } from '../../../git/index.ts';
import { UserError, unique } from '../../../util/index.ts';
import type { AgentFiles } from '../agent-files.ts';
import { type Copy, type Item, portableName, type Reader, type Target } from '../item.ts';
import { linesOf, readProse, splitBlocks } from '../prose.ts';
import { blockTarget, fileTarget, RULE_BLOCK, refuseSecrets } from '../targets.ts';
import { canExpress, copyRule, instructionReaders, rulePlaces } from './copy.ts';
import { parseBlock, parseRule, plainRule, type Rule } from './format.ts';

/** Instruction files in these are someone else's, or examples. */
const FOREIGN_FOLDER = /(?:^|\/)(?:\.[^/]+|node_modules|vendor|third_party|fixtures|testdata|templates)\//;

function ruleItem(agentFiles: AgentFiles, name: string, target: Target, readers: Reader[], rule: Rule): Item {
  const text = agentFiles.once(`source ${target.path}`, () => agentFiles.text(target.path) ?? '');
  return {
    kind: 'rule',
    name,
    target,
    readers,
    rule,
    meaning: linesOf(rule.body).join('\n'),
    copyFor(reader: Reader): Copy {
      agentFiles.once(`secrets in ${target.path}`, () => refuseSecrets(target.path, text));
      return copyRule(agentFiles, name, rule, reader);
    },
  };
}

function folderRules(agentFiles: AgentFiles): Item[] {
  return rulePlaces(agentFiles).flatMap((place) =>
    agentFiles.namedFiles(place).flatMap(({ path, name }) => {
      const read = (): Item => {
        const rule = parseRule(path, agentFiles.text(path) ?? '', place.format);
        const readers = place.readers.filter((reader) => canExpress(reader, rule));
        return ruleItem(agentFiles, portableName(name), fileTarget(agentFiles, path), readers, rule);
      };
      return agentFiles.attempt(path, read) ?? [];
    }),
  );
}

function instructionFileNames({ readers }: AgentFiles): string[] {
  const names = readers.flatMap(({ agent: { instructions }, layout }) => [
    ...(instructions?.files ?? []),
    instructions?.override,
    layout.rules?.legacyFile,
  ]);
  return unique(names).filter((name) => name !== undefined);
}

/** The file's own text as one rule, and each rule that was copied into it. */
function instructionRules(agentFiles: AgentFiles, path: string, readers: () => Reader[], globs: string[] = []): Item[] {
  const target = fileTarget(agentFiles, path);
  const names = instructionFileNames(agentFiles);
  // A link to any other kind of file could bring a private one into a copy.
  const text = /\.md$/i.test(target.path) || names.includes(target.path) ? agentFiles.text(path) : undefined;
  if (text === undefined) return [];
  const { own, blocks, brokenMarker } = splitBlocks(readProse(path, text).body);
  if (brokenMarker) {
    throw new UserError(
      `The markers of mixai:${brokenMarker} in ${path} do not pair up, so it was left out.`,
      'Mend them.',
    );
  }
  // The file that such a line imports is a rule of its own.
  const importsOther = (line: string): boolean =>
    line.startsWith('@') && names.includes(posix.basename(line.slice(1).trim()));
  const body = own
    .split('\n')
    .filter((line) => !importsOther(line))
    .join('\n')
    .trim();
  const loaders = readers();
  const copied = [...blocks].flatMap(([marker, inner]) => {
    const name = marker.slice(RULE_BLOCK.length);
    const isRule = marker.startsWith(RULE_BLOCK) && name === portableName(name);
    return isRule ? ruleItem(agentFiles, name, blockTarget(agentFiles, path, name), loaders, parseBlock(inner)) : [];
  });
  return [ruleItem(agentFiles, portableName(target.path), target, loaders, plainRule(body, globs)), ...copied];
}

/** An AGENTS.md or its like in a subfolder is a rule for the files below it. */
function nestedRules(agentFiles: AgentFiles): Item[] {
  if (!agentFiles.project.repository) return [];
  const names = instructionFileNames(agentFiles).filter((name) => /^[A-Z]+\.md$/.test(name));
  const args = [
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
    '--',
    ...names.map((name) => `*/${name}`),
  ];
  return (gitList(agentFiles.project, args) ?? [])
    .filter((path) => !FOREIGN_FOLDER.test(path))
    .flatMap((path) => {
      const readers = (): Reader[] =>
        agentFiles.readers.filter(
          ({ agent, isUser }) => !isUser && agent.instructions?.files.includes(posix.basename(path)),
        );
      return (
        agentFiles.attempt(path, () => instructionRules(agentFiles, path, readers, [`${posix.dirname(path)}/**`])) ?? []
      );
    });
}

export function findRules(agentFiles: AgentFiles): Item[] {
  const atRoot = instructionFileNames(agentFiles).flatMap(
    (path) =>
      agentFiles.attempt(path, () => instructionRules(agentFiles, path, () => instructionReaders(agentFiles, path))) ??
      [],
  );
  return [...atRoot, ...folderRules(agentFiles), ...nestedRules(agentFiles)];
}
