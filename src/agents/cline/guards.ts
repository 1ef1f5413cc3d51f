import type { Guards, OwnSetting } from '../guards.ts';
import { ignoreFile } from '../permissions/ignore-file.ts';
import { toolList } from '../subagents.ts';

const limits = toolList({
  read: 'read_files',
  search: 'search_codebase',
  edit: 'editor apply_patch',
  shell: 'run_commands',
  fetch: 'fetch_web_content',
});

const note = 'it is markdown in spite of its name, so keep formatters of YAML away from it.';

export const guards: Guards = {
  subagents: ['.yaml', '.yml'].map((extension) => ({ path: '.cline/agents', extension, limits, note })),
  permissions: () => [ignoreFile('.clineignore', 'only the editor extension goes by it, and not the CLI')],
  ownSettings: ['.cline/hooks', '.clinerules/hooks', '.cline/plugins'].map(
    (path): OwnSetting => ({ kind: 'hook', path }),
  ),
};
