import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { mayBeTracked } from '../../settings/index.ts';
import { type Host, isObject, readText } from '../../util/index.ts';
import { deniedBy } from '../permissions/denied.ts';
import { flagValues, hasFlag, withoutFlags } from '../reading/flags.ts';
import { asNumber, asObject, asString, fromEpochSeconds, type Json, lookUp, readObject } from '../reading/json.ts';
import { parseSettings } from '../reading/jsonc.ts';
import { changedAt } from '../reading/newest.ts';
import { pathsIn } from '../reading/places.ts';
import { readInProject } from '../reading/project-files.ts';
import {
  type AgentReport,
  NOTE_REQUEST_FILE,
  type Permissions,
  RELAY_VARIABLE,
  type RelayLaunch,
  type RelayRequest,
} from '../relay.ts';
import { settingsRules } from './guards.ts';
import { claudeHome, projectsFolder } from './store.ts';

const [LOCAL_SETTINGS, SHARED_SETTINGS] = ['.claude/settings.local.json', '.claude/settings.json'];
const ASKING_EVENTS = ['PostToolUse', 'UserPromptSubmit'];
const CLOCK_SLACK_MS = 2000;
const FOLDER = `"$${RELAY_VARIABLE}"`;
const MODES: Record<string, Permissions['freedom']> = {
  acceptEdits: 'edits',
  auto: 'reviewed',
  bypassPermissions: 'anything',
};

/** The settings from `--settings`, the project's local and shared files, and the user's, in order of precedence. */
function settingsOf(host: Host, cwd: string, args: string[]): Json[] {
  const given = flagValues(args, '--settings').at(-1);
  return [
    given && !given.trimStart().startsWith('{') ? readText(resolve(cwd, given)) : given,
    readInProject(cwd, LOCAL_SETTINGS),
    readInProject(cwd, SHARED_SETTINGS),
    readText(join(claudeHome(host), 'settings.json')),
  ].map(parseSettings);
}

/**
 * Only the status line is told the allowance, so ours copies its input and passes it on to the user's.
 * A command that came with the repository is left for Claude Code to load, or not.
 */
function statusLineOf({ host, cwd, args }: RelayRequest, settings: Json[]): Json | undefined {
  const source = settings.findIndex(({ statusLine }) => isObject(statusLine));
  const isRepositorys = source === 2 || (source === 1 && mayBeTracked({ host }, join(cwd, LOCAL_SETTINGS)));
  if (isRepositorys || hasFlag(args, '--setting-sources')) return undefined;
  const own = asObject(settings[source]?.statusLine);
  const command = `tee ${FOLDER}/status.json | {\n${asString(own.command) || 'cat >/dev/null'}\n}`;
  return { ...own, type: 'command', command };
}

/** This hook is plain shell, since it runs after every tool call. It ignores a subagent's calls. */
function askingHook(event: string): Json {
  const request = `${FOLDER}/${NOTE_REQUEST_FILE}`;
  const steps = [`test -e ${request}`, `! grep -q '"agent_id":'`, `mv ${request} ${request}.taken`];
  const command = `{ ${steps.join(' && ')} && cat ${FOLDER}/${event}.json; } 2>/dev/null; cat >/dev/null`;
  return { hooks: [{ type: 'command', command }] };
}

export function prepare(request: RelayRequest): RelayLaunch {
  const { host, cwd, folder, noteRequest, args } = request;
  const look = watcher(host, folder);
  const settings = settingsOf(host, cwd, args);
  const [given = {}] = settings;
  // Windows may have no POSIX shell, and settings that cannot be read are for Claude Code to refuse.
  if (host.platform === 'win32' || (hasFlag(args, '--settings') && Object.keys(given).length === 0))
    return { args, look };
  const hooks = { ...asObject(given.hooks) };
  const files: Record<string, string> = {};
  for (const event of noteRequest ? ASKING_EVENTS : []) {
    hooks[event] = [hooks[event] ?? [], askingHook(event)].flat();
    files[`${event}.json`] = JSON.stringify({
      hookSpecificOutput: { hookEventName: event, additionalContext: noteRequest },
    });
  }
  const statusLine = statusLineOf(request, settings) ?? given.statusLine;
  files['settings.json'] = JSON.stringify({ ...given, statusLine, hooks });
  return { args: [...withoutFlags(args, '--settings'), `--settings=${join(folder, 'settings.json')}`], files, look };
}

/** Claude Code keeps a file for each of its processes, which names the conversation that is open in it. */
function watcher(host: Host, folder: string): RelayLaunch['look'] {
  // A crashed process leaves its file behind, and one of ours may have the same process id.
  const since = Date.now() - CLOCK_SLACK_MS;
  const isCurrent = (path: string): boolean => changedAt(path) > since;
  let last: AgentReport | undefined;
  return ({ ids }) => {
    const status = readObject(join(folder, 'status.json'));
    const own = ids.map((id) => join(claudeHome(host), 'sessions', `${id}.json`)).find(isCurrent);
    const session = asString((own ? readObject(own)?.sessionId : status?.session_id) ?? last?.session);
    if (!session) return undefined;
    // Entering a worktree moves the transcript to that folder's place.
    const known = [last?.transcript, asString(status?.transcript_path)];
    const isIt = (path = ''): boolean => path.endsWith(`${session}.jsonl`) && existsSync(path);
    const transcript =
      known.find(isIt) ??
      pathsIn(projectsFolder(host))
        .map((project) => join(project, `${session}.jsonl`))
        .find(isIt);
    const windows = Object.values(asObject(status?.rate_limits))
      .map(asObject)
      .map((window) => ({
        usedPercent: asNumber(window.used_percentage) ?? 0,
        resetsAt: fromEpochSeconds(window.resets_at),
      }));
    last = { session: transcript && session, transcript, windows };
    return last;
  };
}

export const conversationFlags = [
  '-c',
  '--continue',
  '-r',
  '--resume',
  '--fork-session',
  '--session-id',
  '-w',
  '--worktree',
];

export const reopen = (session: string, args: string[]): string[] => ['--resume', session, ...args];

export function permissions(host: Host, cwd: string, args: string[]): Permissions {
  const all = settingsOf(host, cwd, args).map(({ permissions }) => asObject(permissions));
  const mode = hasFlag(args, '--dangerously-skip-permissions')
    ? 'bypassPermissions'
    : (flagValues(args, '--permission-mode').at(-1) ?? all.find(({ defaultMode }) => defaultMode)?.defaultMode);
  const flagged = flagValues(args, '--disallowedTools', '--disallowed-tools').flatMap((list) => list.split(','));
  return {
    freedom: lookUp(MODES, mode ?? 'auto') ?? 'asks',
    denied: [...all, { deny: flagged }].flatMap((rules) =>
      deniedBy(settingsRules(SHARED_SETTINGS), { permissions: rules }),
    ),
  };
}
