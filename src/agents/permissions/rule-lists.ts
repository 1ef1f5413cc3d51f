import { dig } from '../../util/index.ts';
import {
  DECISIONS,
  type Decision,
  isOutsideProject,
  mapSpelling,
  type NamedPermission,
  type Permission,
  type PermissionFile,
  type Spelling,
  type StatedPermission,
} from './permission.ts';

/** How rules of one kind are spelled in the form `Tool(argument)`. */
export interface RuleSyntax {
  tool: RegExp;
  /** `argument` is never empty or a lone wildcard. */
  read?(argument: string): string;
  write?(pattern: string): Spelling<string> | undefined;
}

export type RuleDialect = Partial<Record<Exclude<Permission['kind'], 'other'>, RuleSyntax>>;

export const spelled = (...entries: string[]): Spelling<string> => ({ entries });

/** Paths that are relative to the root unless absolute, and that do not cover what is below them. */
export const plainPaths = (name: string, tool: RegExp): RuleSyntax => ({
  tool,
  read: (path) => path.replace(/^\.\//, '').replace(/\/$/, '/**'),
  write: (glob) => spelled(...withContents(glob).map((each) => `${name}(${each})`)),
});

export const withContents = (glob: string): string[] =>
  glob === '*' ? ['**'] : glob.endsWith('**') ? [glob] : [glob, `${glob}/**`];

/** Claude Code's way to start a path: `/` at the project's root, and `//` at the file system's. */
export function rooted(glob: string): string {
  return glob.startsWith('**') || (isOutsideProject(glob) && !glob.startsWith('/')) ? glob : `/${glob}`;
}

export const doubleUnderscores: RuleSyntax = {
  tool: /^mcp__/,
  write: (pattern) => spelled(`mcp__${pattern.replace('/', '__')}`),
};

/** One rule in the form `Tool` or `Tool(argument)`. */
export function parseRule(dialect: RuleDialect, decision: Decision, text: string): NamedPermission {
  const [, tool = '', given = ''] = /^([^(]+)(?:\((.*)\))?$/s.exec(text.trim()) ?? [];
  const kind = (Object.keys(dialect) as (keyof RuleDialect)[]).find((each) => dialect[each]?.tool.test(tool));
  if (!kind) return { name: text, decision, kind: 'other', pattern: text };
  const [, server, own = '*'] = /^mcp__(.+?)(?:__(.+))?$/.exec(tool) ?? [];
  if (server && server !== '*') return { name: text, decision, kind, pattern: `${server}/${own}` };
  const argument = given.trim();
  const pattern = /^\**$/.test(argument) ? '*' : (dialect[kind]?.read?.(argument) ?? argument);
  return { name: text, decision, kind, pattern };
}

interface ListOptions {
  decisions?: readonly Decision[];
  /** Which of the agent's programs ignore the file. */
  loss?: string;
  /** True for a rule that the agent enforces only in part. */
  isPartial?(text: string): boolean;
}

/** A JSON file with a list of rules for each decision under `permissions`. */
export function ruleLists(path: string, dialect: RuleDialect, options: ListOptions = {}): PermissionFile {
  const { decisions = DECISIONS, loss, isPartial } = options;
  const stated = (decision: Decision, text: string): StatedPermission => ({
    ...parseRule(dialect, decision, text),
    // A `!` excludes a path from a list, as in an ignore file.
    ...(/^\w+\(!/.test(text) && { decision: 'allow', kind: 'other', pattern: text }),
    entry: { list: ['permissions', decision], item: text },
    force: isPartial?.(text) ? 'partial' : undefined,
  });
  return {
    path,
    read: ({ data }) =>
      decisions.flatMap((decision) =>
        [dig(data(), 'permissions', decision)]
          .flat()
          .flatMap((text) => (typeof text === 'string' && text.trim() ? stated(decision, text) : [])),
      ),
    write({ decision, kind, pattern }): Spelling | undefined {
      const spelling = kind !== 'other' && decisions.includes(decision) ? dialect[kind]?.write?.(pattern) : undefined;
      const entries = mapSpelling(spelling, (item) => ({ list: ['permissions', decision], item }));
      return entries && { ...entries, loss: [entries.loss, loss].filter(Boolean).join(', and ') || undefined };
    },
  };
}
