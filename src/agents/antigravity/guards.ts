import { unique } from '../../util/index.ts';
import { type Guards, type HookFormat, sameNames } from '../guards.ts';
import { parseSettings } from '../reading/jsonc.ts';
import { readInProject } from '../reading/project-files.ts';

const HOOKS = '.agents/hooks.json';

const hookSet = (name: string): HookFormat => ({
  path: HOOKS,
  key: [name],
  events: sameNames('PreToolUse', 'PostToolUse', 'Stop'),
  tools: {
    read: 'view_file',
    edit: 'write_to_file replace_file_content multi_replace_file_content',
    shell: 'run_command',
  },
  isGrouped: (event) => event !== 'Stop',
});

// Antigravity has no known project file for deny rules.
export const guards: Guards = {
  subagents: [{ path: '.agents/agents', extension: '.md' }],
  // Each key at the top of the file names a set of hooks.
  hooks: (root) => unique(['synced', ...Object.keys(parseSettings(readInProject(root, HOOKS)))]).map(hookSet),
};
