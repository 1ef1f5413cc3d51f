import { join } from 'node:path';
import { readText, resolveInside } from '../../util/index.ts';
import type { DenyRule } from '../relay.ts';

const TOOL_KINDS: [DenyRule['kind'], RegExp][] = [
  ['command', /^(?:bash|powershell|shell|shelltool|run_shell_command)$/i],
  ['read', /^(?:read|read_file)$/i],
  ['edit', /^(?:edit|write|write_file|replace)$/i],
];

/** A tool and a pattern, in terms by which two agents' rules can be compared. */
export function denyRule(tool: string, pattern = ''): DenyRule {
  const kind = TOOL_KINDS.find(([, names]) => names.test(tool))?.[0];
  if (!kind) return { kind: 'other', target: pattern ? `${tool}(${pattern})` : tool };
  const noise = kind === 'command' ? /[: ]?\*$/ : /^(?:\.\/|\*\*\/)|^\*+$/;
  return { kind, target: pattern.trim().replace(noise, '') };
}

/** Rules in the form `Tool` or `Tool(pattern)`. */
export function denyRulesIn(list: unknown): DenyRule[] {
  return [list].flat().flatMap((text) => {
    const [, tool, pattern] = (typeof text === 'string' && /^([^(]+)(?:\((.*)\))?$/.exec(text.trim())) || [];
    return tool ? denyRule(tool, pattern) : [];
  });
}

export const hasFlag = (args: string[], ...names: string[]): boolean =>
  args.some((arg) => names.some((name) => arg === name || arg.startsWith(`${name}=`)));

/** The value of each `--flag value` or `--flag=value`. */
export function flagValues(args: string[], ...names: string[]): string[] {
  return args.flatMap((arg, index) => {
    if (!hasFlag([arg], ...names)) return [];
    return arg.includes('=') ? arg.slice(arg.indexOf('=') + 1) : (args[index + 1] ?? []);
  });
}

/** The arguments without these flags, and without the value that follows one. */
export function withoutFlags(args: string[], ...names: string[]): string[] {
  return args.filter(
    (arg, index) => !hasFlag([arg], ...names) && (arg.startsWith('-') || !names.includes(args[index - 1] ?? '')),
  );
}

/** A file of the project, unless it is a link that leads out. */
export function readInProject(cwd: string, name: string): string | undefined {
  const path = resolveInside(cwd, join(cwd, name));
  return path && readText(path);
}
