export { DEFAULTS } from './defaults.ts';
export { FORMAT_VERSION } from './format.ts';
export { type MachineSettings, machineSettingsSchema } from './machine.ts';
export { NewerFormatError, readJsonSettings, readSettings, readTeamFile, SETTINGS_FILE } from './read.ts';
export { KEEP_SETTINGS_FILE, MACHINE_SETTINGS_FILE, mayBeTracked, readMachineSettings } from './read-machine.ts';
export { type Settings, teamSettingsSchema } from './team.ts';
