import * as z from 'zod';
import { inStoreFolder, type Project } from '../project/index.ts';
import { MACHINE_SETTINGS_FILE, machineSettingsSchema, SETTINGS_FILE, teamSettingsSchema } from '../settings/index.ts';
import { type Plan, planText } from './plan.ts';

export interface SettingsFile {
  name: string;
  schema: z.ZodType<object>;
}

/** The part of JSON Schema that says which keys there are. */
export interface JsonSchema {
  type?: string;
  description?: string;
  properties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | boolean;
}

export const TEAM_FILE: SettingsFile = { name: SETTINGS_FILE, schema: teamSettingsSchema };
export const MACHINE_FILE: SettingsFile = { name: MACHINE_SETTINGS_FILE, schema: machineSettingsSchema };

export function jsonSchemaOf({ schema }: SettingsFile): JsonSchema {
  return z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }) as JsonSchema;
}

/** A schema is kept under `local/`, so that an editor follows the mixai that is installed and needs no network. */
export const schemaPathOf = ({ name }: SettingsFile): string => `local/${name.replace(/json$/, 'schema.json')}`;

export function planSchemaFiles(project: Project): Plan {
  return [TEAM_FILE, MACHINE_FILE].flatMap((file) =>
    planText(
      project,
      inStoreFolder(project, schemaPathOf(file)),
      () => `${JSON.stringify(jsonSchemaOf(file), null, 2)}\n`,
    ),
  );
}
