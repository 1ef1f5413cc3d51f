import { join } from 'node:path';
import { type Host, readText } from '../../util/index.ts';
import { deniedInFolder, deniedInProject } from '../permissions/denied.ts';
import { flagValues, hasFlag } from '../reading/flags.ts';
import { newestFirst } from '../reading/newest.ts';
import { readInProject } from '../reading/project-files.ts';
import type { AgentReport, Permissions, RelayLaunch, RelayRequest } from '../relay.ts';
import { guards, rulesFile } from './guards.ts';
import { codexHome } from './home.ts';
import { type Rollout, readRollout } from './store.ts';

/** Codex holds its database open from the start, and a rollout from the first prompt. */
const HELD_FILE = /\/(?:rollout-[^/]*\.jsonl|state_\d+\.sqlite)$/;

export async function prepare({ args, cwd, resume, ask }: RelayRequest): Promise<RelayLaunch> {
  // On the shared daemon a thread would outlive the terminal, and no process of ours would hold its rollout.
  const leavesDaemon =
    !hasFlag(args, '--no-daemon', '--remote') && (await ask(['--help'])).output.includes('--no-daemon');
  // A thread that is resumed in another folder would wait for the user to choose between the two.
  const folder = resume && !hasFlag(args, '-C', '--cd') ? ['--cd', cwd] : [];
  const rollouts = new Map<string, Rollout | undefined>();
  const rolloutAt = (path: string): Rollout | undefined => {
    if (!rollouts.get(path)) rollouts.set(path, readRollout(path));
    return rollouts.get(path);
  };
  return {
    args: [...(leavesDaemon ? ['--no-daemon'] : []), ...folder, ...args],
    look(processes): AgentReport | undefined {
      const held = processes.openFiles(HELD_FILE);
      if (held.length === 0) return undefined;
      const open = newestFirst(held.filter((path) => path.endsWith('.jsonl')))
        .map(rolloutAt)
        .find((rollout) => rollout && !rollout.subagent);
      return { session: open?.threadId, transcript: open?.path };
    },
  };
}

export const conversationFlags = ['resume', 'fork', '--last', '--worktree'];

export const reopen = (session: string, args: string[]): string[] => [...args, 'resume', session];

export const message = (session: string, text: string): string[] => ['queue', '--thread', session, '--message', text];

export function permissions(host: Host, cwd: string, args: string[]): Permissions {
  const configs = [readInProject(cwd, '.codex/config.toml'), readText(join(codexHome(host), 'config.toml'))];
  // Only the keys before the first table are the defaults.
  const configured = configs.map(
    (text = '') => /^sandbox_mode\s*=\s*["']([\w-]+)/m.exec(text.split(/^\[/m)[0] ?? '')?.[1],
  );
  const sandbox = flagValues(args, '-s', '--sandbox').at(-1) ?? configured.find(Boolean);
  const isFree =
    sandbox === 'danger-full-access' || hasFlag(args, '--dangerously-bypass-approvals-and-sandbox', '--yolo');
  const denied = [
    ...deniedInProject(guards, cwd),
    ...deniedInFolder(join(codexHome(host), 'rules'), '.rules', rulesFile),
  ];
  return { freedom: isFree ? 'anything' : sandbox === 'read-only' ? 'asks' : 'sandboxed', denied };
}
