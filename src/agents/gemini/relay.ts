import { readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { dig, type Host, readText } from '../../util/index.ts';
import { deniedBy, deniedInFolder, deniedInProject } from '../permissions/denied.ts';
import { flagValues, hasFlag } from '../reading/flags.ts';
import { asDate, asObject, asString, type Json, lookUp, parseObject, stringOf } from '../reading/json.ts';
import { parseSettings } from '../reading/jsonc.ts';
import { readInProject } from '../reading/project-files.ts';
import { waitInMessage } from '../reading/reset-time.ts';
import type { AgentReport, Permissions, RelayLaunch, RelayRequest } from '../relay.ts';
import { guards, policyFile, settingsRules } from './guards.ts';
import { geminiHome } from './home.ts';
import { systemFiles } from './read-only.ts';

/** Gemini CLI retries by itself when it is told to wait no longer than this. */
const LONGEST_RETRY_MS = 300_000;
const SPENT_QUOTA = /PerDay|Daily|QUOTA_EXHAUSTED|INSUFFICIENT_G1_CREDITS|limit:\s*0(?![\d.])|spend(?:ing)? cap/;
/** Gemini CLI may fall back to another model, and its log is written once a second. */
const FALLBACK_MS = 1200;
const MAX_LOG_BYTES = 256 * 1024;
const MODES: Record<string, Permissions['freedom']> = { auto_edit: 'edits', yolo: 'anything' };

const settingsOf = (host: Host, cwd: string): Json[] =>
  [readInProject(cwd, '.gemini/settings.json'), readText(join(geminiHome(host), 'settings.json'))].map(parseSettings);

/** The errors that Gemini CLI does not retry, by its own rules. */
function limitIn(error: string, at: Date): AgentReport['failure'] {
  const delay = /retryDelay\W+([\d.]+)s/.exec(error)?.[1];
  const waitMs = delay ? Number(delay) * 1000 : waitInMessage(error);
  const isLong = waitMs !== undefined && waitMs > LONGEST_RETRY_MS;
  if (!isLong && !SPENT_QUOTA.test(error)) return false;
  // A daily quota comes with a short delay that says nothing of its reset.
  return { endedBy: 'usage_limit', resetsAt: isLong ? new Date(at.getTime() + waitMs) : undefined, at };
}

/** Follows Gemini CLI's event log: indented JSON objects, one after another. What has been read is removed. */
class EventLog {
  private report?: AgentReport;
  private offset = 0;

  constructor(
    private readonly host: Host,
    private readonly path: string,
  ) {}

  look(): AgentReport | undefined {
    if ((statSync(this.path, { throwIfNoEntry: false })?.size ?? 0) > this.offset) this.readOn();
    const failure = this.report?.failure;
    const isFresh = failure && this.host.now().getTime() - failure.at.getTime() < FALLBACK_MS;
    return isFresh ? { ...this.report, failure: false } : this.report;
  }

  private readOn(): void {
    const bytes = readFileSync(this.path);
    const end = bytes.lastIndexOf('\n}\n') + 3;
    if (end < 3 || end <= this.offset) return;
    for (const record of bytes.toString('utf8', this.offset, end).split(/(?<=\n\})\n/))
      if (record.includes('"event.name"')) this.read(asObject(parseObject(record)?.attributes));
    this.offset = end;
    // The metrics would add megabytes an hour. They come seconds apart, so truncating right after them is safe.
    if (end < MAX_LOG_BYTES || statSync(this.path).size !== end) return;
    truncateSync(this.path);
    this.offset = 0;
  }

  private read(event: Json): void {
    const [name, session] = [event['event.name'], asString(event['session.id'])];
    // A run that the agent itself starts writes here too.
    if (!session || event.interactive !== true) return;
    if (session !== this.report?.session) this.report = { session, failure: false };
    if (stringOf(event.role).startsWith('utility')) return;
    const at = asDate(event['event.timestamp']) ?? this.host.now();
    if (name === 'gemini_cli.api_error') this.report.failure = limitIn(stringOf(event.error), at);
    if (name === 'gemini_cli.api_request') this.report.failure = false;
  }
}

/**
 * At a limit Gemini CLI shows a dialog, and tells neither its transcript nor a hook. Its telemetry does tell, so that
 * is written to a private file, without prompts. Telemetry that the user has set up is left as it is.
 */
export function prepare({ host, cwd, folder }: RelayRequest): RelayLaunch {
  const systemSettings = systemFiles(host).map((path) => parseSettings(readText(path)));
  const hasTelemetry =
    /^(?:1|true)$/.test(host.env.GEMINI_TELEMETRY_ENABLED ?? '') ||
    [...settingsOf(host, cwd), ...systemSettings].some((settings) => dig(settings, 'telemetry', 'enabled'));
  if (hasTelemetry) {
    host.warn('Gemini CLI has its own telemetry set up, so mixai sees its limit only once you choose Stop there.');
    return {};
  }
  const path = join(folder, 'events.log');
  const log = new EventLog(host, path);
  const env = {
    GEMINI_TELEMETRY_ENABLED: 'true',
    GEMINI_TELEMETRY_TARGET: 'local',
    GEMINI_TELEMETRY_OUTFILE: path,
    GEMINI_TELEMETRY_LOG_PROMPTS: 'false',
  };
  return { env, look: () => log.look() };
}

export const conversationFlags = ['-r', '--resume', '--session-id', '-i', '-w', '--worktree'];

export const reopen = (session: string, args: string[]): string[] => ['--resume', session, ...args];

export function permissions(host: Host, cwd: string, args: string[]): Permissions {
  const settings = settingsOf(host, cwd);
  const configured = settings.map((one) => dig(one, 'general', 'defaultApprovalMode')).find(Boolean);
  const mode = hasFlag(args, '-y', '--yolo') ? 'yolo' : (flagValues(args, '--approval-mode').at(-1) ?? configured);
  return {
    freedom: lookUp(MODES, mode) ?? 'asks',
    denied: [
      ...deniedInProject(guards, cwd),
      ...deniedBy(settingsRules(join(geminiHome(host), 'settings.json'))),
      ...deniedInFolder(join(geminiHome(host), 'policies'), '.toml', policyFile),
    ],
  };
}
