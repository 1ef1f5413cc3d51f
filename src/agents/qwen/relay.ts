import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '../../util/index.ts';
import { readSettings } from '../foreign-hooks.ts';
import { deniedBy, deniedInProject } from '../permissions/denied.ts';
import { flagValues, hasFlag } from '../reading/flags.ts';
import { asObject, asString, lookUp, readObject } from '../reading/json.ts';
import { parseSettings } from '../reading/jsonc.ts';
import { changedAt } from '../reading/newest.ts';
import { pathsIn } from '../reading/places.ts';
import { readInProject } from '../reading/project-files.ts';
import type { AgentReport, Permissions, RelayLaunch, RelayRequest } from '../relay.ts';
import { guards, settingsRules } from './guards.ts';
import { lastFailures } from './limits.ts';
import { chatsFolder, qwenHome } from './store.ts';

/** Qwen Code gives up at once on these errors. It retries any other limit, without saying how long it waits. */
const FINAL = /quota.*(?:exhausted|exceeded).*(?:will reset|reset at)|free allocated quota exceeded/is;
const RETRYING_MS = 30_000;
/** A retry that works leaves no trace until its reply is whole, so silence counts only when it is long. */
const SILENT_MS = 300_000;

export function prepare({ host, cwd }: RelayRequest): RelayLaunch {
  const [folder, startedAt] = [chatsFolder(host, cwd), Date.now()];
  let seen = { key: '', failures: [] as ReturnType<typeof lastFailures> };
  return {
    look({ ids }): AgentReport | undefined {
      const session = openSession(folder, ids, startedAt);
      if (!session) return undefined;
      const transcript = join(folder, `${session}.jsonl`);
      const key = `${session} ${statSync(transcript, { throwIfNoEntry: false })?.size}`;
      if (key !== seen.key) seen = { key, failures: lastFailures(transcript) };
      const [last, first] = [seen.failures[0], seen.failures.at(-1)];
      if (last?.reason !== 'usage_limit' || !last.at) return { session, transcript, failure: false };
      const { message, resetsAt, at } = last;
      const [retrying, silent] = [at.getTime() - (first?.at ?? at).getTime(), host.now().getTime() - at.getTime()];
      const hasStood = FINAL.test(message) || retrying >= RETRYING_MS || silent >= SILENT_MS;
      return { session, transcript, failure: hasStood && { endedBy: 'usage_limit', message, resetsAt, at } };
    },
  };
}

/** Beside the open conversation is a file that names the process. Those of earlier processes stay there. */
function openSession(folder: string, ids: number[], since: number): string | undefined {
  const statuses = pathsIn(folder, /\.runtime\.json$/)
    .filter((path) => changedAt(path) >= since)
    .map((path) => readObject(path) ?? {});
  return asString(ids.flatMap((id) => statuses.filter(({ pid }) => pid === id))[0]?.session_id);
}

export const conversationFlags = ['-c', '--continue', '-r', '--resume', '--session-id', '-i', '--prompt-interactive'];

export const reopen = (session: string, args: string[]): string[] => [`--resume=${session}`, ...args];

const FREEDOMS: Record<string, Permissions['freedom']> = { auto: 'reviewed', 'auto-edit': 'edits', yolo: 'anything' };

export function permissions(host: Host, cwd: string, args: string[]): Permissions {
  const project = parseSettings(readInProject(cwd, '.qwen/settings.json'));
  const settings = [project, readSettings(join(qwenHome(host), 'settings.json'))];
  const modes = [...flagValues(args, '--approval-mode'), ...settings.map(({ tools }) => asObject(tools).approvalMode)];
  const mode = hasFlag(args, '-y', '--yolo') ? 'yolo' : (modes.find(Boolean) ?? 'auto');
  return {
    freedom: lookUp(FREEDOMS, mode) ?? 'asks',
    denied: [...deniedInProject(guards, cwd), ...deniedBy(settingsRules(join(qwenHome(host), 'settings.json')))],
  };
}
