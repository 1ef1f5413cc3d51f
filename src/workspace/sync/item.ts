import type { Agent, AgentLayout } from '../../agents/index.ts';
import { UserError } from '../../util/index.ts';
import type { Rule } from './rules/format.ts';

export const KINDS = ['server', 'rule', 'skill', 'workflow'] as const;
export type Kind = (typeof KINDS)[number];

/** An agent as it reads either a project's files or the user's own. */
export interface Reader {
  agent: Agent;
  layout: AgentLayout;
  isUser: boolean;
}

/** Where one thing is kept: a file, a folder, or an entry of a file. */
export interface Target {
  /** The path as answers show it, with links resolved. */
  path: string;
  entry?: string;
  /** The hash of what is there now, whatever its encoding and line endings; undefined when nothing is. */
  hash(): string | undefined;
  clear(): void;
}

/** What a target should hold, so that a reader has an item. */
export interface Copy {
  target: Target;
  hash: string;
  /** The real names of the files that `write` fills. */
  files: string[];
  write(): void;
  /** The readers that need no copy of their own once this is written. */
  readers: Reader[];
  /** What did not carry over, or what the user must do. */
  notes: string[];
}

/** A server, rule, skill or workflow that was found. */
export interface Item {
  kind: Kind;
  name: string;
  target: Target;
  readers: Reader[];
  /** Equal for two items that say the same in different formats. */
  meaning: string;
  rule?: Rule;
  /** Throws a `UserError` that says why there can be no copy. */
  copyFor(reader: Reader): Copy;
}

export interface Conflict {
  /** `name`: one name, two meanings. `content`: rules that disagree. `edited`: a copy that someone changed. */
  type: 'name' | 'content' | 'edited';
  kind: Kind;
  paths: string[];
  message: string;
}

const NOUNS: Record<Kind, string> = { server: 'MCP server', rule: 'rule', skill: 'skill', workflow: 'workflow' };

export const nounOf = (kind: Kind): string => NOUNS[kind];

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

export function cannotCopy(reason: string, nextStep = ''): UserError {
  return new UserError(reason, nextStep);
}

/** A folder's files by their paths in it. */
export type Files = Map<string, { bytes: Buffer; mode?: number }>;
