import { posix } from 'node:path';
import {
  DECISIONS,
  includes,
  isStricter,
  overlaps,
  type PermissionFile,
  type Spelling,
  type StatedPermission,
} from '../../../agents/index.ts';
import { findSecrets } from '../../../secrets/index.ts';
import { unique } from '../../../util/index.ts';
import type { AgentFiles, LoadedPath } from '../agent-files.ts';
import { asciiName, type Copy, cannotCopy, type Item, type Reader } from '../item.ts';
import { entryName, exceptionsTo, rulesIn, ruleTarget, ruleWrite } from './entries.ts';

interface Found {
  rule: StatedPermission;
  /** True when the rule loosens an earlier one, in a file in which the last match wins. */
  isException: boolean;
  /** The later rules that loosen it. */
  exceptions: StatedPermission[];
  heldBack?: string;
}

const filesOf = (agentFiles: AgentFiles, { guards: { permissions }, agent }: Reader): PermissionFile[] =>
  permissions ? agentFiles.once(`permissions of ${agent.id}`, () => permissions(agentFiles.project.root)) : [];

function whyHeldBack(rule: StatedPermission, hasExceptions: boolean): string | undefined {
  if (rule.decision === 'allow') return 'It widens what an agent may do.';
  if (rule.pattern !== '*') return undefined;
  if (hasExceptions) return 'It holds for everything but its exceptions, which are not copied with it.';
  return rule.decision === 'ask' ? "It is a default, which would outrank an agent's own allow rules." : undefined;
}

/** The first of a reader's files that can express the rule. An ignore goes to an ignore file if there is one. */
function spell(files: PermissionFile[], { rule, isException }: Found): [PermissionFile, Spelling] | undefined {
  const preferred = rule.isIgnore ? files.filter(({ isIgnoreFile }) => isIgnoreFile) : [];
  for (const file of [...preferred, ...files]) {
    const spelling = rule.isIgnore && isException && !file.lastWins ? undefined : file.write?.(rule);
    if (spelling && !(spelling.isBroader && rule.decision === 'allow')) return [file, spelling];
  }
  return undefined;
}

function copyRule(agentFiles: AgentFiles, places: LoadedPath<PermissionFile>[], found: Found, reader: Reader): Copy {
  const { rule } = found;
  if (findSecrets(rule.name).length > 0) throw cannotCopy('It seems to hold a secret.');
  const files = filesOf(agentFiles, reader);
  const [file, spelling] = spell(files, found) ?? [];
  if (!file || !spelling) {
    const reason = files.length > 0 ? 'No file of a project can say it there.' : 'A project has no such rules there.';
    throw cannotCopy(reason, reader.guards.permissionHint);
  }
  if (posix.basename(agentFiles.realName(file.path)) === '.gitignore')
    throw cannotCopy(`${file.path} is a link to .gitignore, where it would keep files out of git too.`);
  const present = rulesIn(agentFiles, file);
  const ids = spelling.entries.map(entryName);
  const clash = present.find(({ id, decision }) => ids.includes(id) && decision !== rule.decision);
  if (clash) throw cannotCopy(`${file.path} says "${clash.decision}" to the same.`, 'Change it there.');
  const exceptions = spelling.entries.flatMap((entry) => (file.lastWins ? exceptionsTo(present, rule, entry) : []));
  const losses = [
    spelling.loss ?? [],
    exceptions.length > 0
      ? `${file.path} makes an exception for ${unique(exceptions.map(({ name }) => name)).join(', ')}`
      : [],
  ].flat();
  const [first, ...more] = spelling.entries.map(
    (entry): Copy => ({
      ...ruleWrite(agentFiles, file, rule, entry),
      readers: agentFiles.readersOf(places, file.path),
      notes: rule.decision === 'allow' && file.allowNote ? [file.allowNote] : [],
    }),
  );
  if (!first) throw cannotCopy('No file of a project can say it there.');
  return { ...first, more, losses: rule.decision === 'allow' ? [] : losses };
}

/** A rule for a server's tools, under the name that the reader's copy of that server has. */
function withServerName(rule: StatedPermission, servers: Item[], reader: Reader): StatedPermission {
  const given = rule.kind === 'mcp' ? rule.pattern.replace(/\/[^/]*$/, '') : undefined;
  // In the name of a tool, an underscore stands for any other special character.
  const named = servers.filter(({ name }) => given === name || given === name.replace(/[^\w-]/g, '_'));
  if (!given || !named[0] || named.some(({ readers }) => readers.includes(reader))) return rule;
  return { ...rule, pattern: asciiName(named[0].name) + rule.pattern.slice(given.length) };
}

/** The same rule can be stated twice, and one entry can state several. */
function readPlace(agentFiles: AgentFiles, { format: file }: LoadedPath<PermissionFile>): (Found & { id: string })[] {
  const rules = rulesIn(agentFiles, file);
  return rules.flatMap((rule, index) => {
    const later = rules.slice(index + 1);
    const sameEntry = later.filter(({ id }) => id === rule.id);
    if (sameEntry.some(({ kind, pattern }) => kind === rule.kind && pattern === rule.pattern)) return [];
    const exceptions = file.lastWins ? later.filter((other) => isStricter(rule, other) && overlaps(rule, other)) : [];
    return {
      id: sameEntry.length > 0 ? `${rule.id} (${rule.kind} ${rule.pattern})` : rule.id,
      rule,
      isException: file.lastWins === true && rule.decision === 'allow',
      exceptions,
      heldBack: whyHeldBack(rule, exceptions.length > 0),
    };
  });
}

/** Permissions and the lines of ignore files, the strictest first. */
export function findPermissions(agentFiles: AgentFiles, servers: Item[]): Item[] {
  const places = agentFiles.places((reader) => filesOf(agentFiles, reader));
  const all = places
    .flatMap(
      (place) =>
        agentFiles.attempt(place.path, () => readPlace(agentFiles, place))?.map((found) => ({ ...found, place })) ?? [],
    )
    .sort((a, b) => DECISIONS.indexOf(a.rule.decision) - DECISIONS.indexOf(b.rule.decision));
  const foundOf = new Map<string, Found>();
  return all.map((found): Item => {
    const { rule, id, place, heldBack, exceptions, isException } = found;
    const meaning = `${rule.decision} ${rule.kind} ${rule.pattern} ${rule.isIgnore}`;
    foundOf.set(meaning, found);
    const copyFor = (reader: Reader): Copy => {
      // Where the last match wins, a looser rule would open a hole in a deny.
      const deny = all.find(
        (other) =>
          !isException &&
          other.rule.decision === 'deny' &&
          isStricter(other.rule, rule) &&
          (!other.heldBack || other.place.readers.includes(reader)) &&
          includes(other.rule, rule),
      );
      if (deny) throw cannotCopy(`${deny.rule.name} in ${deny.place.path} denies it.`);
      return copyRule(agentFiles, places, { ...found, rule: withServerName(rule, servers, reader) }, reader);
    };
    const covers = (wanted: Item, reader?: Reader): boolean => {
      const other = foundOf.get(wanted.meaning);
      if (!other || rule.force || other.rule.decision !== rule.decision || !includes(rule, other.rule)) return false;
      if (exceptions.some((exception) => overlaps(exception, other.rule))) return false;
      // An ignore is weaker than a deny rule, so it is enough only for an agent that has nothing better.
      return (
        !rule.isIgnore ||
        !reader ||
        spell(filesOf(agentFiles, reader), other)?.[0].isIgnoreFile === true ||
        other.rule.isIgnore === true
      );
    };
    return {
      kind: rule.isIgnore ? 'ignore' : 'permission',
      name: rule.name,
      decision: rule.isIgnore ? undefined : rule.decision,
      target: ruleTarget(agentFiles, place.format, id),
      readers: place.readers,
      meaning,
      heldBack,
      unportable: rule.kind === 'other' ? 'No other agent has a rule of this kind.' : undefined,
      covers,
      copyFor,
    };
  });
}
