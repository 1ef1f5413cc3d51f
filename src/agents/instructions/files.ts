import { lazy, unique } from '../../util/index.ts';
import { AGENTS } from '../registry.ts';

/** Where the agents, taken together, look for what they are told. Paths are from a project's root. */
export const instructionPlaces = lazy(async () => {
  const layouts = await Promise.all(AGENTS.map((agent) => agent.layout()));
  const files = AGENTS.flatMap(({ instructions }) => instructions?.files ?? []);
  const legacyFiles = layouts.flatMap(({ rules }) => rules?.legacyFile ?? []);
  return {
    /** Those at the root come first. */
    files: unique([...files.filter((file) => !file.includes('/')), ...legacyFiles, ...files]),
    overrides: AGENTS.flatMap(({ instructions }) => instructions?.override ?? []),
    ruleFolders: layouts.flatMap(({ rules }) => rules?.folders.map(({ path }) => path) ?? []),
    skillFolders: layouts.flatMap(({ skills }) => skills ?? []),
  };
});
