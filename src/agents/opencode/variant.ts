/** The names by which OpenCode, or a fork of it, keeps its files apart from the other's. */
export interface Variant {
  /** The agent's id, which also names its folders and its database. */
  id: string;
  /** What its environment variables begin with. */
  prefix: string;
  /** Its folders in a project, the current name first. */
  folders: string[];
  /** The names of its configuration files, the one that outranks the others first. */
  configNames: string[];
  schema: string;
}

export const OPENCODE: Variant = {
  id: 'opencode',
  prefix: 'OPENCODE',
  folders: ['.opencode'],
  configNames: ['opencode.jsonc', 'opencode.json'],
  schema: 'https://opencode.ai/config.json',
};
