import { posix } from 'node:path';
import { gitList } from '../../../git/index.ts';
import { UserError, unique } from '../../../util/index.ts';
import { type Copy, type Item, portableName, type Reader, type Spot } from '../item.ts';
import { linesOf, readProse, splitBlocks } from '../prose.ts';
import type { Site } from '../site.ts';
import { blockSpot, fileSpot, RULE_BLOCK, refuseSecrets } from '../spots.ts';
import { canExpress, copyRule, instructionReaders, rulePlaces } from './copy.ts';
import { parseBlock, parseRule, plainRule, type Rule } from './format.ts';

/** Instruction files in these are someone else's, or examples. */
const FOREIGN_FOLDER = /(?:^|\/)(?:\.[^/]+|node_modules|vendor|third_party|fixtures|testdata|templates)\//;

function ruleItem(site: Site, name: string, spot: Spot, readers: Reader[], rule: Rule): Item {
  const text = site.once(`source ${spot.path}`, () => site.text(spot.path) ?? '');
  return {
    kind: 'rule',
    name,
    spot,
    readers,
    rule,
    meaning: linesOf(rule.body).join('\n'),
    copyFor(reader: Reader): Copy {
      site.once(`secrets in ${spot.path}`, () => refuseSecrets(spot.path, text));
      return copyRule(site, name, rule, reader);
    },
  };
}

function folderRules(site: Site): Item[] {
  return rulePlaces(site).flatMap((place) =>
    site.namedFiles(place).flatMap(({ path, name }) => {
      const read = (): Item => {
        const rule = parseRule(path, site.text(path) ?? '', place.format);
        const readers = place.readers.filter((reader) => canExpress(reader, rule));
        return ruleItem(site, portableName(name), fileSpot(site, path), readers, rule);
      };
      return site.attempt(path, read) ?? [];
    }),
  );
}

function instructionFileNames({ readers }: Site): string[] {
  const names = readers.flatMap(({ agent: { instructions }, layout }) => [
    ...(instructions?.files ?? []),
    instructions?.override,
    layout.rules?.legacyFile,
  ]);
  return unique(names).filter((name) => name !== undefined);
}

/** The file's own text as one rule, and each rule that was copied into it. */
function instructionRules(site: Site, path: string, readers: () => Reader[], globs: string[] = []): Item[] {
  const spot = fileSpot(site, path);
  const names = instructionFileNames(site);
  // A link to any other kind of file could bring a private one into a copy.
  const text = /\.md$/i.test(spot.path) || names.includes(spot.path) ? site.text(path) : undefined;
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
    return isRule ? ruleItem(site, name, blockSpot(site, path, name), loaders, parseBlock(inner)) : [];
  });
  return [ruleItem(site, portableName(spot.path), spot, loaders, plainRule(body, globs)), ...copied];
}

/** An AGENTS.md or its like in a subfolder is a rule for the files below it. */
function nestedRules(site: Site): Item[] {
  if (!site.project.repository) return [];
  const names = instructionFileNames(site).filter((name) => /^[A-Z]+\.md$/.test(name));
  const args = [
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
    '--',
    ...names.map((name) => `*/${name}`),
  ];
  return (gitList(site.project, args) ?? [])
    .filter((path) => !FOREIGN_FOLDER.test(path))
    .flatMap((path) => {
      const readers = (): Reader[] =>
        site.readers.filter(({ agent, isUser }) => !isUser && agent.instructions?.files.includes(posix.basename(path)));
      return site.attempt(path, () => instructionRules(site, path, readers, [`${posix.dirname(path)}/**`])) ?? [];
    });
}

export function findRules(site: Site): Item[] {
  const atRoot = instructionFileNames(site).flatMap(
    (path) => site.attempt(path, () => instructionRules(site, path, () => instructionReaders(site, path))) ?? [],
  );
  return [...atRoot, ...folderRules(site), ...nestedRules(site)];
}
