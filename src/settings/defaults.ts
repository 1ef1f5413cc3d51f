import { machineSettingsSchema } from './machine.ts';
import { teamSettingsSchema } from './team.ts';

/** The build works these out, so that a project with no settings of its own never loads the schemas. */
export const DEFAULTS = { team: teamSettingsSchema.parse({}), machine: machineSettingsSchema.parse({}) };
