import { join } from 'node:path';
import { type Host, readText } from '../../util/index.ts';
import { asNumber, asString, parseObject } from '../reading/json.ts';
import { newestFirst } from '../reading/newest.ts';
import { flagValues, hasFlag, withoutFlags } from '../reading/permissions.ts';
import type { Permissions, RelayLaunch, RelayRequest, Sighting } from '../relay.ts';
import { dataFolder, manifestOf, transcriptFiles } from './store.ts';

/** A look takes the time of every transcript, which is too much work for twice a second. */
const LOOK_EVERY_MS = 2000;
const RECENT_SESSIONS = 20;

export function prepare({ host, args, isFirst }: RelayRequest): RelayLaunch {
  // Only a data folder that is named keeps a terminal's session out of the hub, a daemon that would outlive it. That
  // would override these variables.
  const isSplit = Object.keys(host.env).some((name) => /^CLINE_(?:\w+_DATA_DIR|PROVIDER_SETTINGS_PATH)$/.test(name));
  const isInProcess = !isSplit && !hasFlag(args, '--config');
  let last: { atMs: number; sighting?: Sighting } = { atMs: 0 };
  return {
    args: isFirst ? args : withoutFlags(args, '--id', '--worktree'),
    env: {
      // Its advertisements open a dialog at the start.
      CLINE_DISABLE_CLINE_PASS_NOTICE: '1',
      ...(isInProcess && { CLINE_SANDBOX: '1', CLINE_SANDBOX_DATA_DIR: dataFolder(host) }),
    },
    look({ ids }): Sighting | undefined {
      const atMs = host.now().getTime();
      if (atMs - last.atMs < LOOK_EVERY_MS) return last.sighting;
      const manifests = newestFirst(transcriptFiles(host)).slice(0, RECENT_SESSIONS).map(manifestOf);
      const own = manifests.find(({ pid }) => ids.includes(asNumber(pid) ?? -1));
      last = { atMs, sighting: own && { session: asString(own.session_id) } };
      return last.sighting;
    },
  };
}

export const reopen = (session: string, args: string[]): string[] => [...args, '--id', session];

/** It approves every tool unless told not to, and has no deny rules. */
export function permissions(host: Host, _cwd: string, args: string[]): Permissions {
  const path = host.env.CLINE_GLOBAL_SETTINGS_PATH || join(dataFolder(host), 'settings', 'global-settings.json');
  const saved = parseObject(readText(path) ?? '')?.toolAutoApprove;
  const approves = hasFlag(args, '--yolo', '-y') || (flagValues(args, '--auto-approve').at(-1) ?? saved);
  return { freedom: approves === false || approves === 'false' ? 'asks' : 'anything', denied: [] };
}
