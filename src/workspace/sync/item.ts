import type { Agent, AgentLayout, Decision, Guards } from '../../agents/index.ts';
import { shortHash, UserError } from '../../util/index.ts';
import type { Rule } from './rules/format.ts';

const ENTRY_KINDS = ['permission', 'ignore', 'hook'] as const;
export const KINDS = ['server', 'rule', 'skill', 'workflow', 'subagent', ...ENTRY_KINDS] as const;
export type Kind = (typeof KINDS)[number];

/** True for one of many entries of a list, whose name is its own text and must be given exactly. */
export const isEntry = ({ kind }: { kind: Kind }): boolean => ENTRY_KINDS.some((each) => each === kind);

/** True for a kind that says what an agent may do. Every sync reports what happens to these items. */
export const isGuard = (item: { kind: Kind }): boolean => item.kind === 'subagent' || isEntry(item);

/** An agent as it reads either a project's files or the user's own. */
export interface Reader {
  agent: Agent;
  layout: AgentLayout;
  guards: Guards;
  isUser: boolean;
}

/** Where one thing is kept: a file, a folder, or an entry of a file. */
export interface Target {
  /** The path as it is shown in output, with links resolved. */
  path: string;
  entry?: string;
  /** The hash of what is there now, whatever its encoding and line endings; undefined when nothing is. */
  hash(): string | undefined;
  /** Like `hash`, but unchanged by a formatter. An entry needs none, since its hash is of its value. */
  looseHash?(): string | undefined;
  clear(): void;
}

/** What a target should hold, so that a reader has an item. */
export interface Copy {
  target: Target;
  hash: string;
  looseHash?(): string;
  /** The real names of the files that `write` fills. */
  files: string[];
  write(): void;
  /** The readers that need no copy of their own once this is written. */
  readers: Reader[];
  /** What did not carry over, or what the user must do. */
  notes: string[];
  /** The ways in which the copy is weaker than its source, or incomplete. Each follows "It is copied, but". */
  losses?: string[];
  /** The reason why the copy is made only if the user names its source. */
  heldBack?: string;
  /** The further entries that are needed to express the same rule. */
  more?: Copy[];
}

/** A part of an agent's set-up that a scan found. */
export interface Item {
  kind: Kind;
  name: string;
  target: Target;
  readers: Reader[];
  /** This is equal for two items that say the same in different formats. */
  meaning: string;
  rule?: Rule;
  decision?: Decision;
  /** Why it is copied only if the user names it. */
  heldBack?: string;
  /** Why it is never copied. */
  unportable?: string;
  /** For a kind with no meaningful names: whether this item makes `wanted` redundant. */
  covers?(wanted: Item, reader?: Reader): boolean;
  /** The folder or file that holds it. Two items in one place are two things, however alike their names. */
  place?: string;
  /** The package that the item belongs to. Its copies go there too. */
  scope?: string;
  /** True when the item is disabled. An agent that cannot disable it must have no copy. */
  isOff?: boolean;
  /** Throws a `UserError` that says why there can be no copy. `suffix` sets the copy's name apart from another's. */
  copyFor(reader: Reader, suffix?: string): Copy;
}

export interface Conflict {
  /** `name`: one name, two meanings. `content`: rules that disagree. `edited`: a copy that someone changed. */
  type: 'name' | 'content' | 'edited';
  kind: Kind;
  paths: string[];
  message: string;
}

/** Something that agents do not get, or get only in part. */
export interface LeftBehind {
  kind: Kind;
  name: string;
  path: string;
  /** Empty when it holds for every other agent. */
  agents: string[];
  reason: string;
}

const NOUNS: Partial<Record<Kind, string>> = { server: 'MCP server', ignore: 'ignore pattern' };

export const nounOf = (kind: Kind): string => NOUNS[kind] ?? kind;

export const targetId = ({ path, entry }: { path: string; entry?: string }): string =>
  entry === undefined ? path : `${path}#${entry}`;

export const describeItem = ({ kind, name, target }: Item): string => `${nounOf(kind)} "${name}" (${target.path})`;

/** A name as every agent accepts it for a file, a folder and a command. */
export function portableName(name: string): string {
  const words = name
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['unnamed'];
  return [...words.join('-')].slice(0, 64).join('').replace(/-$/, '');
}

/** A name of at most 64 characters that ends in the suffix, if there is one. */
export function withSuffix(name: string, suffix?: string): string {
  if (!suffix) return name;
  const start = [...name].slice(0, 63 - suffix.length).join('');
  return `${start.replace(/-$/, '')}-${suffix}`;
}

/** A name in ASCII. Accents are dropped, and a hash stands for letters that have no such form. */
export function asciiName(name: string): string {
  const plain = name.normalize('NFKD').replace(/\p{M}/gu, '');
  const words = (plain.match(/[\w-]+/g) ?? []).join('-').slice(0, 64);
  const hash = shortHash(name.normalize('NFC'), 6);
  return words ? withSuffix(words, /[^\P{L}A-Za-z]/u.test(plain) ? hash : undefined) : hash;
}

export function cannotCopy(reason: string, nextStep = ''): UserError {
  return new UserError(reason, nextStep);
}

/** A folder's files by their paths in it. */
export type Files = Map<string, { bytes: Buffer; mode?: number }>;
