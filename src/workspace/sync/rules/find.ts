import { posix } from 'node:path';
import { plainLines } from '../../../markdown/index.ts';
import { UserError, unique } from '../../../util/index.ts';
import type { AgentFiles } from '../agent-files.ts';
import { type Copy, type Item, portableName, type Reader, type Target, withSuffix } from '../item.ts';
import { nestedFiles, packagesOf } from '../packages.ts';
import { readProse, splitBlocks } from '../prose.ts';
import { blockTarget, fileTarget, RULE_BLOCK, refuseSecrets } from '../targets.ts';
import { canExpress, copyRule, instructionReaders, rulePlaces } from './copy.ts';
import { parseBlock, parseRule, plainRule, type Rule, withinPackage } from './format.ts';

/** A line with only these words around an import, such as "See @AGENTS.md for the rules", has no content. */
const POINTING_WORD =
  /^(?:please|first|also|read|see|follow|refer|to|the|for|all|and|in|this|file|project|agents?|rules|instructions|guidelines)$/i;

function ruleItem(
  agentFiles: AgentFiles,
  name: string,
  target: Target,
  readers: Reader[],
  rule: Rule,
  scope?: string,
): Item {
  const text = agentFiles.once(`source ${target.path}`, () => agentFiles.text(target.path) ?? '');
  return {
    kind: 'rule',
    name,
    target,
    readers,
    rule,
    meaning: plainLines(rule.body),
    copyFor(reader: Reader, suffix?: string): Copy {
      agentFiles.once(`secrets in ${target.path}`, () => refuseSecrets(target.path, text));
      return copyRule(agentFiles, { name: withSuffix(name, suffix), rule, from: target.path, scope }, reader);
    },
  };
}

/** A package's rule is copied to the root, where every agent looks, as a rule for that package's files. */
function folderRules(agentFiles: AgentFiles, scope?: string): Item[] {
  return agentFiles.readEach(rulePlaces(agentFiles, scope), (path, name, place) => {
    const written = parseRule(path, agentFiles.text(path) ?? '', place.format);
    const rule = scope ? withinPackage(written, scope) : written;
    const able = place.readers.filter((reader) => canExpress(reader, rule));
    // An agent that borrows another's folder of rules does so only at the root.
    const owners = able.filter(({ layout }) => place.format.path === `${scope}/${layout.rules?.folders[0]?.path}`);
    const [readers, target] = [owners.length > 0 ? owners : able, fileTarget(agentFiles, path)];
    const item = ruleItem(agentFiles, portableName(`${scope ?? ''} ${name}`), target, readers, rule, scope);
    return { ...item, place: place.path };
  });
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
  const importsOther = (line: string): boolean => {
    const [mention, file = ''] = /(?<=^|\s)@(\S*\w)/.exec(line) ?? [];
    const words = (mention && line.replace(mention, '').match(/[\p{L}\d]+/gu)) || [];
    return names.includes(posix.basename(file)) && words.every((word) => POINTING_WORD.test(word));
  };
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
  const whole = ruleItem(agentFiles, portableName(target.path), target, loaders, plainRule(body, globs));
  return [{ ...whole, place: '.' }, ...copied];
}

/** A file such as AGENTS.md in a subfolder is a rule for the files below it. */
function nestedRules(agentFiles: AgentFiles): Item[] {
  const names = instructionFileNames(agentFiles).filter((name) => /^[A-Z]+\.md$/.test(name));
  return nestedFiles(agentFiles, names).flatMap((path) => {
    const readers = (): Reader[] =>
      agentFiles.readers.filter(
        ({ agent, isUser }) => !isUser && agent.instructions?.files.includes(posix.basename(path)),
      );
    const read = (): Item[] => instructionRules(agentFiles, path, readers, [`${posix.dirname(path)}/**`]);
    return agentFiles.attempt(path, read) ?? [];
  });
}

export function findRules(agentFiles: AgentFiles): Item[] {
  const atRoot = instructionFileNames(agentFiles).flatMap(
    (path) =>
      agentFiles.attempt(path, () => instructionRules(agentFiles, path, () => instructionReaders(agentFiles, path))) ??
      [],
  );
  const inFolders = [undefined, ...packagesOf(agentFiles)].flatMap((scope) => folderRules(agentFiles, scope));
  return [...atRoot, ...inFolders, ...nestedRules(agentFiles)];
}
