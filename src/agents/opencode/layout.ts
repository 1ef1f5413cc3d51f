import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { dig } from '../../util/index.ts';
import { claudeCommands } from '../claude/layout.ts';
import type { AgentLayout, McpFile } from '../layout.ts';
import type { Variant } from './variant.ts';

// https://opencode.ai/docs/mcp-servers
const fileAt = (path: string, schema: string): McpFile => ({
  path,
  key: ['mcp'],
  header: ['$schema', schema],
  dialect: {
    localType: 'local',
    commandIsList: true,
    env: 'environment',
    http: { type: 'remote', url: 'url' },
    sse: { type: 'remote', url: 'url' },
    variables: { around: ['{env:', '}'] },
    off: ['enabled', false],
  },
});

/** A server is off when `tools` hides all of its tools, or a later file turns its entry off. */
const isOff = (settings: unknown, server: string): boolean =>
  [
    ['tools', `${server}*`],
    ['tools', `${server}_*`],
    ['mcp', server, 'enabled'],
  ].some((key) => dig(settings, ...key) === false);

export function layoutOf({ id, folders, configNames, schema }: Variant): AgentLayout {
  return {
    mcp: {
      project: (exists) =>
        configNames.filter((name) => name.endsWith('.json') || exists(name)).map((name) => fileAt(name, schema)),
      user: ({ env, home }) => {
        const path = join(env.XDG_CONFIG_HOME || join(home, '.config'), id, `${id}.json`);
        return fileAt(existsSync(`${path}c`) ? `${path}c` : path, schema);
      },
      switches: () => configNames.map((path) => ({ path, isOff })),
    },
    skills: [...folders, '.agents', '.claude'].map((folder) => `${folder}/skills`),
    commands: ['commands', 'command'].map((name) => ({ ...claudeCommands, path: `${folders[0]}/${name}` })),
  };
}
