import { posix } from 'node:path';
import type { Agent } from '../../agents/index.ts';
import { asUserError, groupBy, UserError } from '../../util/index.ts';
import {
  type Copy,
  cannotCopy,
  describeItem,
  type Item,
  isEntry,
  isGuard,
  type Kind,
  portableName,
  type Reader,
  targetId,
} from './item.ts';
import { NAME_IT } from './left-behind.ts';
import { distinctCopy } from './names.ts';
import type { CopyRecord } from './records.ts';
import { hasRuleFolder } from './rules/copy.ts';
import { mainFileOf } from './skills.ts';
import { covers, isUsers, type Survey } from './survey.ts';

export interface Selection {
  to: Agent[];
  /** Only what these agents load is given to others. */
  from?: Agent[];
  /** Names, in any letter case. Those of permissions, ignores and hooks are exact. */
  only?: string[];
  kind?: Kind;
  /** True when `only` comes from the user and not from a model, so that it may name what widens an agent's rights. */
  mayWiden?: boolean;
}

export interface WantedCopy {
  source: Item;
  reader: Reader;
  copy: Copy;
  /** The record's `named`, if the copy is made only because the user named it, now or before. */
  named?: string;
}

export interface Choice {
  /** The sources that the selection names. */
  selected: Item[];
  wanted: WantedCopy[];
  /** Records of copies that nobody needs any more. */
  obsolete: CopyRecord[];
  /** Records of copies that cannot be updated from their sources. */
  blocked: CopyRecord[];
}

type Named = Pick<CopyRecord, 'kind' | 'name' | 'source'>;

const named = ({ kind, name, target }: Item): Named => ({ kind, name, source: target });

function isCalled({ kind, name, source }: Named, given: string): boolean {
  if (isEntry({ kind })) return given === name;
  const names =
    source.entry === undefined ? [name, source.path, posix.basename(source.path), name.replace(/-md$/, '')] : [name];
  return names.map(portableName).includes(portableName(given));
}

function selects({ only, kind }: Selection, item: Named): boolean {
  return (kind ?? item.kind) === item.kind && (only?.some((given) => isCalled(item, given)) ?? true);
}

function checkNames({ sources, records }: Survey, { only = [] }: Selection): void {
  const known = [...sources.map(named), ...records.all()];
  const unknown = only.find((given) => !known.some((item) => isCalled(item, given)));
  if (unknown === undefined) return;
  throw new UserError(`Nothing in the agents' set-up is called "${unknown}".`, '"mixai workspace scan" lists them.');
}

/** Project items go to the project's files, and user items to the user's. Some agents need project items there too. */
function receives({ isUser, layout }: Reader, source: Item): boolean {
  if (isUsers(source)) return isUser;
  if (source.kind !== 'server') return !isUser;
  return isUser ? layout.mcp.needsUserFile !== undefined : layout.mcp.project(() => false).length > 0;
}

/** The records that this sync maintains: those of the targets' copies, and of other agents' copies that the targets load. */
function recordsInScope({ agentFiles, records, copies }: Survey, selection: Selection): CopyRecord[] {
  const readersOf = new Map(copies.map(({ target, readers }) => [targetId(target), readers]));
  return records.all().filter((record) => {
    const loaders = readersOf.get(targetId(record.copy)) ?? [];
    const concernsTarget = selection.to.some(
      (agent) => agent.id === record.agent || loaders.some((reader) => reader.agent === agent),
    );
    const isOurs = (record.project ?? agentFiles.project.root) === agentFiles.project.root;
    return concernsTarget && isOurs && selects(selection, record);
  });
}

/** What is kept out of git may be personal or secret in ways that no pattern finds, so its copies stay out too. */
function refuseExposure({ agentFiles: { visibility } }: Survey, source: Item, copy: Copy): void {
  if (visibility.isCommitted(mainFileOf(source)) || !copy.files.some((file) => visibility.isCommitted(file))) return;
  throw cannotCopy(
    `it is kept out of git, and ${copy.target.path} is not.`,
    `To copy it, have git ignore ${copy.target.path} too, or move it to a file that is committed.`,
  );
}

/** The sources that disagree with this one. Naming sources with `--only` overrules all but a clash of names. */
function disagreeingWith({ disagreements }: Survey, { only }: Selection, source: Item): Item[] {
  return disagreements
    .filter(({ items, conflict }) => items.includes(source) && (conflict.type === 'name' || !only))
    .flatMap(({ items }) => items.filter((item) => item !== source));
}

/** A source that the user named once stays synced. A hook keeps its name when its command's arguments change. */
const wasNamed = (record: CopyRecord, { kind, name, target, decision }: Item, { agent }: Reader): boolean =>
  record.named === (decision ?? kind) &&
  record.agent === agent.id &&
  record.source.path === target.path &&
  (record.source.entry === target.entry || (record.kind === kind && record.name === name));

function copiesOf(
  found: Survey,
  source: Item,
  reader: Reader,
  wanted: WantedCopy[],
  isNamed: () => boolean,
): WantedCopy[] {
  const leave = (reason: string): [] => {
    found.omissions.add(source, reason, reader);
    return [];
  };
  if (source.unportable) {
    found.omissions.add(source, source.unportable);
    return [];
  }
  if (source.heldBack && !isNamed()) return leave(`${source.heldBack} ${NAME_IT}`);
  const copy = isEntry(source) ? source.copyFor(reader) : distinctCopy(found, source, reader, wanted);
  refuseExposure(found, source, copy);
  if (copy.heldBack && !isNamed()) return leave(`${copy.heldBack} ${NAME_IT}`);
  for (const loss of copy.losses ?? []) leave(`It is copied, but ${loss}.`);
  const mark = (source.heldBack ?? copy.heldBack) ? { named: source.decision ?? source.kind } : {};
  return [copy, ...(copy.more ?? [])].map((each) => ({ source, reader, copy: each, ...mark }));
}

/** Decides which copies there should be. It edits nothing. */
export function chooseCopies(found: Survey, selection: Selection): Choice {
  const { agentFiles, records, sources } = found;
  checkNames(found, selection);
  const maintained = recordsInScope(found, selection);
  const isUnreadable = ({ source, copy }: CopyRecord): boolean =>
    [source, copy].some(({ path }) => agentFiles.isUnreadable(path));
  const blocked = new Set(maintained.filter(isUnreadable));
  const inScope = maintained.filter((record) => !blocked.has(record));
  const offered = sources.filter(
    (source) =>
      selects(selection, named(source)) &&
      (selection.from?.some((agent) => source.readers.some((reader) => reader.agent === agent)) ?? true),
  );
  // One call to git answers for all sources.
  agentFiles.visibility.ignoredAmong(sources.map(mainFileOf));
  const wanted: WantedCopy[] = [];
  const recordsBySource = groupBy(inScope, ({ source }) => targetId(source));
  const holdings = new Map(
    agentFiles.readers.map((reader) => [reader, sources.filter(({ readers }) => readers.includes(reader))]),
  );

  // Many agents load the instruction files, so copies for those files come first and save the others a copy.
  const readers = agentFiles.readers.toSorted((a, b) => Number(hasRuleFolder(a)) - Number(hasRuleFolder(b)));
  for (const source of sources) {
    for (const reader of source.rule ? readers : agentFiles.readers) {
      const own = (recordsBySource.get(targetId(source.target)) ?? []).filter(
        (each) => each.agent === reader.agent.id && records.isUsers(each) === reader.isUser,
      );
      const isAsked = selection.to.includes(reader.agent) && offered.includes(source);
      if ((own.length === 0 && !isAsked) || !receives(reader, source)) continue;
      const held = holdings.get(reader) ?? [];
      if (held.some((item) => covers(item, source, reader))) continue;
      const rivals = disagreeingWith(found, selection, source);
      // An existing copy stays synced with its source, even if another source now disagrees.
      if (own.length === 0 && rivals.some((rival) => offered.includes(rival) || held.includes(rival))) continue;
      const isNamed = (): boolean =>
        Boolean(isAsked && selection.only && selection.mayWiden) ||
        inScope.some((record) => wasNamed(record, source, reader));
      try {
        const copies = copiesOf(found, source, reader, wanted, isNamed);
        wanted.push(...copies);
        for (const loader of copies[0]?.copy.readers ?? []) holdings.get(loader)?.push(source);
      } catch (error) {
        reportNotCopied(found, source, reader, error);
        if (!source.isOff) for (const record of own) blocked.add(record);
      }
    }
  }
  const kept = new Set(wanted.map(({ copy }) => targetId(copy.target)));
  return {
    selected: offered,
    wanted,
    blocked: [...blocked],
    obsolete: inScope.filter((record) => !blocked.has(record) && !kept.has(targetId(record.copy))),
  };
}

export function reportNotCopied({ agentFiles, omissions }: Survey, source: Item, reader: Reader, error: unknown): void {
  const known = asUserError(error);
  if (!known) throw error;
  const reason = known.message.replaceAll(agentFiles.project.root, 'the project').trim();
  if (isGuard(source)) omissions.replace(source, reason.replace(/^it\b/, 'It'), reader);
  else agentFiles.warnings.add(`${reader.agent.name} does not get the ${describeItem(source)}: ${reason}`);
}
