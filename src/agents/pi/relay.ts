import { join } from 'node:path';
import { renderTemplate } from '../../util/index.ts';
import { asDate, asObject, asString, readObject } from '../reading/json.ts';
import type { AgentReport, Permissions, RelayLaunch, RelayRequest } from '../relay.ts';
import { endingOf } from './messages.ts';

const EXTENSION = 'mixai-relay.js';

export const conversationFlags = ['-c', '--continue', '-r', '--resume', '--session', '--session-id', '--fork'];

/** Pi holds no transcript open, and stores even errors that it retries, so a temporary extension reports both. */
export function prepare({ args, folder }: RelayRequest): RelayLaunch {
  return {
    args: ['--extension', join(folder, EXTENSION), ...args],
    files: { [EXTENSION]: renderTemplate('pi-relay-extension.js') },
    look(): AgentReport | undefined {
      const noted = readObject(join(folder, 'pi.json'));
      if (!noted) return undefined;
      const [ending, at] = [endingOf(asObject(noted.reply)), asDate(noted.at)];
      const failure = at && ending.endedBy === 'usage_limit' ? { ...ending, at } : false;
      return { session: asString(noted.session), failure };
    },
  };
}

export const reopen = (session: string, args: string[]): string[] => ['--session', session, ...args];

/** Pi never asks for permission. Only the choice of its tools, or an extension, restricts it. */
export const permissions = (): Permissions => ({ freedom: 'anything', denied: [] });
