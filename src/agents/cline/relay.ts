import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Host, renderTemplate } from '../../util/index.ts';
import { flagValues, hasFlag } from '../reading/flags.ts';
import { asNumber, asString, readObject } from '../reading/json.ts';
import { newestFirst } from '../reading/newest.ts';
import { type AgentReport, type Permissions, RESUME_FILE, type RelayLaunch, type RelayRequest } from '../relay.ts';
import { withoutMentions } from './mentions.ts';
import { clineHome, dataFolder, manifestOf, transcriptFiles } from './store.ts';

/** Each poll stats every transcript, which is too much work to do twice a second. */
const LOOK_EVERY_MS = 2000;
const RECENT_SESSIONS = 20;

/** Cline drops its prompt when it opens a session. A plugin can send one, and no flag or variable names a plugin. */
function promptByPlugin({ host, args, folder, resume }: RelayRequest): RelayLaunch {
  if (resume?.prompt === undefined) return {};
  const plugin = join(flagValues(args, '--config').at(-1) ?? clineHome(host), 'plugins', `${basename(folder)}.js`);
  const url = pathToFileURL(join(folder, RESUME_FILE)).href.replaceAll("'", '%27');
  return {
    sendsPrompt: true,
    files: {
      [RESUME_FILE]: JSON.stringify({ ...resume, prompt: withoutMentions(resume.prompt) }),
      [resolve(plugin)]: renderTemplate('cline-relay-plugin.js', { url }),
    },
  };
}

export function prepare(request: RelayRequest): RelayLaunch {
  const { host, args } = request;
  // Only a data folder that is named keeps a terminal's session out of the hub, a daemon that would outlive it. That
  // would override these variables.
  const isSplit = Object.keys(host.env).some((name) => /^CLINE_(?:\w+_DATA_DIR|PROVIDER_SETTINGS_PATH)$/.test(name));
  const isInProcess = !isSplit && !hasFlag(args, '--config');
  let last: { atMs: number; report?: AgentReport } = { atMs: 0 };
  return {
    ...promptByPlugin(request),
    env: {
      // Cline's advertisements open a dialog at the start.
      CLINE_DISABLE_CLINE_PASS_NOTICE: '1',
      // Cline gives up on a plugin after four seconds, which a busy machine can need.
      CLINE_PLUGIN_IMPORT_TIMEOUT_MS: host.env.CLINE_PLUGIN_IMPORT_TIMEOUT_MS ?? '60000',
      ...(isInProcess && { CLINE_SANDBOX: '1', CLINE_SANDBOX_DATA_DIR: dataFolder(host) }),
    },
    look({ ids }): AgentReport | undefined {
      const atMs = host.now().getTime();
      if (atMs - last.atMs < LOOK_EVERY_MS) return last.report;
      const manifests = newestFirst(transcriptFiles(host)).slice(0, RECENT_SESSIONS).map(manifestOf);
      const own = manifests.find(({ pid }) => ids.includes(asNumber(pid) ?? -1));
      last = { atMs, report: own && { session: asString(own.session_id) } };
      return last.report;
    },
  };
}

export const conversationFlags = ['--id', '--worktree'];

export const reopen = (session: string, args: string[]): string[] => [...args, '--id', session];

export const canResume = (): boolean => true;

/** Cline approves every tool unless told not to, and has no deny rules. */
export function permissions(host: Host, _cwd: string, args: string[]): Permissions {
  const path = host.env.CLINE_GLOBAL_SETTINGS_PATH || join(dataFolder(host), 'settings', 'global-settings.json');
  const saved = readObject(path)?.toolAutoApprove;
  const approves = hasFlag(args, '--yolo', '-y') || (flagValues(args, '--auto-approve').at(-1) ?? saved);
  return { freedom: approves === false || approves === 'false' ? 'asks' : 'anything', denied: [] };
}
