import { lazy, unique } from '../../util/index.ts';
import { AGENTS } from '../registry.ts';

/** Every place where an agent looks for instructions. Paths are relative to a project's root. */
export const instructionPlaces = lazy(async () => {
  const layouts = await Promise.all(AGENTS.map((agent) => agent.layout()));
  const files = AGENTS.flatMap(({ instructions }) => instructions?.files ?? []);
  const legacyFiles = layouts.flatMap(({ rules }) => rules?.legacyFile ?? []);
  return {
    /** Files at the root come first. */
    files: unique([...files.filter((file) => !file.includes('/')), ...legacyFiles, ...files]),
    overrides: AGENTS.flatMap(({ instructions }) => instructions?.override ?? []),
    ruleFolders: layouts.flatMap(({ rules }) => rules?.folders.map(({ path }) => path) ?? []),
    skillFolders: layouts.flatMap(({ skills }) => skills ?? []),
  };
});
