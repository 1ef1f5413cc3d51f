import type { Host } from '../../util/index.ts';
import type { Conversation } from '../conversation.ts';
import { configsOf } from '../opencode/config.ts';
import { followByPlugin, permissionsIn } from '../opencode/relay.ts';
import { storeInUse } from '../opencode/store.ts';
import type { Permissions, RelayLaunch, RelayRequest } from '../relay.ts';
import { IN_PROCESS, KILO } from './variant.ts';

export { conversationFlags, reopen } from '../opencode/relay.ts';

/** Unlike OpenCode, Kilo asks before most commands. */
const DEFAULTS = { permission: { bash: 'ask' } };

export function prepare(request: RelayRequest): RelayLaunch {
  const followed = followByPlugin(KILO, request, true);
  return { ...followed, env: { ...followed.env, ...IN_PROCESS } };
}

export const canResume = (host: Host, { path }: Conversation): boolean => path === storeInUse(KILO, host);

export const permissions = (host: Host, cwd: string, args: string[]): Permissions =>
  permissionsIn([...configsOf(KILO, host, cwd), DEFAULTS], args);
