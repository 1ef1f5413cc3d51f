import { stringify } from 'smol-toml';
import {
  asObject,
  type Entry,
  includes,
  isStricter,
  overlaps,
  type Permission,
  type PermissionFile,
  type StatedPermission,
} from '../../../agents/index.ts';
import { canonicalJson } from '../../editing/syntax.ts';
import type { AgentFiles } from '../agent-files.ts';
import type { Target } from '../item.ts';
import { contentHash, type TargetWrite } from '../targets.ts';
import { addLine, addMember, addSeed, dropSeed, removeLine, removeMember, updateListing } from './containers.ts';

export function entryName(entry: Entry): string {
  if ('line' in entry) return entry.line;
  if ('member' in entry) return entry.member.join('.');
  return `${entry.list.at(-1)} ${typeof entry.item === 'string' ? entry.item : canonicalJson(entry.item)}`;
}

const entryHash = (entry: Entry): string => contentHash('member' in entry ? entry.decision : entryName(entry));

type Named = StatedPermission & { id: string };

/** A file's rules as the plan leaves them so far. They are read again only when the file has changed. */
export function rulesIn(agentFiles: AgentFiles, file: PermissionFile): Named[] {
  const { draft } = agentFiles;
  const known = agentFiles.once(`rules in ${file.path}`, (): { bytes?: Buffer; rules: Named[] } => ({ rules: [] }));
  if (known.bytes !== draft.bytes(file.path)) {
    // The first reading checks the file's size and encoding.
    const text = (known.bytes ? draft.text(file.path) : agentFiles.text(file.path)) ?? '';
    const data = /\.(?:jsonc?|toml)$/.test(file.path) ? asObject(draft.value(file.path, [])) : {};
    const rules = file.read({ text: () => text, data: () => data });
    known.rules = rules.map((rule) => ({ ...rule, id: entryName(rule.entry) }));
    known.bytes = draft.bytes(file.path);
  }
  return known.rules;
}

export function ruleTarget(agentFiles: AgentFiles, file: PermissionFile, id: string): Target {
  const { draft } = agentFiles;
  const find = (): Entry | undefined => rulesIn(agentFiles, file).findLast((rule) => rule.id === id)?.entry;
  return {
    path: agentFiles.realName(file.path),
    entry: id,
    hash(): string | undefined {
      const entry = find();
      return entry && entryHash(entry);
    },
    clear(): void {
      const entry = find();
      if (!entry) return;
      if ('line' in entry) removeLine(draft, file.path, entry.line);
      else if ('member' in entry) removeMember(draft, file.path, entry.member);
      else {
        const items = [draft.value(file.path, entry.list)].flat().map((item) => canonicalJson(item));
        draft.removeMember(file.path, [...entry.list, items.lastIndexOf(canonicalJson(entry.item))]);
      }
      dropSeed(draft, file);
      updateListing(draft, file);
    },
  };
}

const groupOf = (entry: Entry): string => ('member' in entry ? entry.member.slice(0, -1).join('.') : '');

/**
 * Where the last match wins, the narrower of two rules goes later, so that exceptions go on working.
 * Of two that only overlap, the stricter does. Returns the rule before which the new one belongs.
 */
function successorOf(rules: Named[], rule: Permission, entry: Entry): Named | undefined {
  const rivals = rules.filter(
    (other) => groupOf(other.entry) === groupOf(entry) && other.decision !== rule.decision && overlaps(other, rule),
  );
  const goesLater = (other: Permission): boolean =>
    includes(rule, other) === includes(other, rule) ? isStricter(other, rule) : includes(rule, other);
  return (
    rivals.find((other) => includes(rule, other) && isStricter(other, rule)) ??
    rivals[rivals.findLastIndex((other) => !goesLater(other)) + 1]
  );
}

/** The rules that outrank this entry and loosen it, once it is in the file. */
export function exceptionsTo(rules: Named[], rule: Permission, entry: Entry): Named[] {
  const [id, successor] = [entryName(entry), successorOf(rules, rule, entry)];
  const lastSibling = rules.findLastIndex((other) => groupOf(other.entry) === groupOf(entry));
  const places = [
    rules.findLastIndex((other) => other.id === id),
    successor ? rules.indexOf(successor) : -1,
    lastSibling < 0 ? rules.length : lastSibling + 1,
  ];
  return rules
    .slice(places.find((place) => place >= 0))
    .filter((other) => isStricter(rule, other) && overlaps(rule, other));
}

export function ruleWrite(agentFiles: AgentFiles, file: PermissionFile, rule: Permission, entry: Entry): TargetWrite {
  const { draft } = agentFiles;
  const target = ruleTarget(agentFiles, file, entryName(entry));
  const add = (): void => {
    const next = file.lastWins ? successorOf(rulesIn(agentFiles, file), rule, entry)?.entry : undefined;
    const nextMember = next && 'member' in next ? next.member.at(-1) : undefined;
    addSeed(draft, file);
    if ('line' in entry) addLine(draft, file.path, entry.line, next && entryName(next));
    // A new list would otherwise be written on one line.
    else if ('list' in entry && file.path.endsWith('.toml') && draft.text(file.path) === undefined)
      draft.setText(file.path, `${stringify({ [entry.list.join('.')]: [entry.item] }).trim()}\n`);
    else if ('list' in entry) draft.appendItem(file.path, entry.list, entry.item);
    else addMember(draft, file.path, entry.member, entry.decision, nextMember);
  };
  return {
    target,
    hash: entryHash(entry),
    files: [target.path, ...(file.listedIn ? [agentFiles.realName(file.listedIn.path)] : [])],
    write(): void {
      // A policy that its agent would not load must not be written, so its settings have to parse.
      if (file.listedIn) draft.value(file.listedIn.path, []);
      if (target.hash() !== entryHash(entry)) {
        target.clear();
        add();
      }
      updateListing(draft, file);
    },
  };
}
