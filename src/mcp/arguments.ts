import * as z from 'zod';
import { UserError } from '../util/index.ts';
import type { Tool } from './tool.ts';

export interface Arguments {
  input: Record<string, unknown>;
  projectRoot?: string;
  /** Names that the tool does not take. */
  ignored: string[];
}

/** Ignoring any of these arguments would send a write to the wrong project. */
const ROOT_NAMES = ['projectRoot', 'project_path', 'project', 'project_dir', 'cwd', 'working_directory'];
/** For these arguments, an empty value has a meaning. Models send "" or null to omit any other optional argument. */
const MAY_BE_EMPTY = ['current_step'];

/** `nextSteps` and `next_steps` are one name. */
const lettersOf = (name: string): string => name.replace(/[_-]/g, '').toLowerCase();

function parse(tool: Tool, shape: z.ZodRawShape, given: Record<string, unknown>): Record<string, unknown> {
  const parsed = z.object(shape).safeParse(given);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, 5).map(({ path, message }) => {
    const isMissing = path.length === 1 && given[String(path[0])] === undefined;
    return `"${path.join('.')}" ${isMissing ? 'is missing' : `is wrong (${message})`}`;
  });
  throw new UserError(`${problems.join('; ')}.`, `${tool.name} takes: ${Object.keys(shape).join(', ')}.`);
}

/** Validates a call's arguments, tolerating the ways in which models misspell them. */
export function readArguments(tool: Tool, given: Record<string, unknown>): Arguments {
  if (tool.verbatim) return { input: parse(tool, tool.input, given), ignored: [] };
  const aliases = Object.entries(tool.aliases ?? {}).filter(([, name]) => name in tool.input);
  const names = new Map<string, string>([
    ...aliases.map(([alias, name]): [string, string] => [lettersOf(alias), name]),
    ...Object.keys(tool.input).map((name): [string, string] => [lettersOf(name), name]),
    ...ROOT_NAMES.map((name): [string, string] => [lettersOf(name), 'projectRoot']),
  ]);
  const known: Record<string, unknown> = {};
  const ignored: string[] = [];
  for (const [key, value] of Object.entries(given)) {
    const name = names.get(lettersOf(key));
    if (value === null || (value === '' && !MAY_BE_EMPTY.includes(name ?? ''))) continue;
    // An argument under its own name beats an alias of it.
    const isShadowed = name !== undefined && name !== key && Boolean(given[name] || known[name]);
    if (name && !isShadowed) known[name] = value;
    else if (!name || value !== (given[name] || known[name])) ignored.push(key);
  }
  for (const [alias, name] of aliases) if (alias in known) known[name] ??= known[alias];
  const { projectRoot, ...input } = parse(tool, { ...tool.input, projectRoot: z.string().optional() }, known);
  return { input, projectRoot: projectRoot as string | undefined, ignored };
}
