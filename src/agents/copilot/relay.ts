import { basename, dirname, join } from 'node:path';
import type { Host } from '../../util/index.ts';
import { deniedInProject } from '../permissions/denied.ts';
import { parseRule, type RuleDialect } from '../permissions/rule-lists.ts';
import { flagValues, hasFlag } from '../reading/flags.ts';
import { newestFirst } from '../reading/newest.ts';
import type { AgentReport, Permissions, RelayLaunch } from '../relay.ts';
import { guards } from './guards.ts';

const FLAG_RULES: RuleDialect = {
  command: { tool: /^shell$/, read: (words) => `${words.replace(/:\*$/, '')} *` },
  read: { tool: /^read$/ },
  edit: { tool: /^write$/ },
};
/** Copilot CLI holds a file in the folder of each session that it has open. */
const HELD_FILE = /\/session-state\/[^/]+\/inuse\.\d+\.hold$/;

export function prepare(): RelayLaunch {
  return {
    look(processes): AgentReport | undefined {
      const held = processes.openFiles(HELD_FILE);
      if (held.length === 0) return undefined;
      const [transcript] = newestFirst(held.map((path) => join(dirname(path), 'events.jsonl')));
      return { session: transcript && basename(dirname(transcript)), transcript };
    },
  };
}

export const conversationFlags = ['--continue', '-r', '--resume', '--session-id', '-i'];

export const reopen = (session: string, args: string[]): string[] => [`--resume=${session}`, ...args];

export function permissions({ env }: Host, cwd: string, args: string[]): Permissions {
  const isFree = env.COPILOT_ALLOW_ALL === 'true' || hasFlag(args, '--allow-all-tools', '--allow-all', '--yolo');
  return {
    freedom: isFree ? 'anything' : flagValues(args, '--allow-tool').includes('write') ? 'edits' : 'asks',
    denied: [
      ...deniedInProject(guards, cwd),
      ...flagValues(args, '--deny-tool').map((text) => parseRule(FLAG_RULES, 'deny', text)),
    ],
  };
}
