// This module is bundled apart and loaded late, so it reports problems as values instead of throwing a UserError.
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { machineSettingsSchema, migrateMachineSettings } from './machine.ts';
import { teamSettingsSchema } from './team.ts';

const SCHEMAS = { team: teamSettingsSchema, machine: machineSettingsSchema };

/** JSON with comments and trailing commas. */
export function parseLooseJson(text: string): { value: unknown; problem?: string } {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  if (!errors[0]) return { value };
  const line = text.slice(0, errors[0].offset).split('\n').length;
  return {
    value,
    problem: `line ${line}: ${printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase()}`,
  };
}

/** The settings with their defaults filled in, or else the first wrong value. Unknown keys are set aside. */
export function validate(
  kind: keyof typeof SCHEMAS,
  stored: Record<string, unknown>,
): { settings?: unknown; problem?: string; unknownKeys: string[] } {
  const value = kind === 'machine' ? migrateMachineSettings(stored) : stored;
  // Compiling a parser would cost more than this one use of it.
  const result = SCHEMAS[kind].safeParse(value, { jitless: true });
  const unknownKeys: string[] = [];
  for (const issue of result.error?.issues ?? []) {
    if (issue.code !== 'unrecognized_keys')
      return { problem: `"${issue.path.join('.')}": ${issue.message}`, unknownKeys };
    const parent = issue.path.reduce((node, key) => node[String(key)] as Record<string, unknown>, value);
    for (const key of issue.keys) {
      unknownKeys.push([...issue.path, key].join('.'));
      delete parent[key];
    }
  }
  return { settings: result.data ?? SCHEMAS[kind].parse(value), unknownKeys };
}
