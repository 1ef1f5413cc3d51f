import { type Checker, checkDrift, summarize } from '../../drift/index.ts';
import { gitRefusal, isShallow, requireSupportedGit } from '../../git/index.ts';
import { agentStatuses } from '../../handoff/index.ts';
import { estimateTokens } from '../../ledger/index.ts';
import { browseMemory, embedAll, embeddingSettings, INBOX_LIMIT, inboxSize, lacksModel } from '../../memory/index.ts';
import { isProjectFolder, isStoreCommitted, openProject, type Project, readStoreFile } from '../../project/index.ts';
import {
  agentsWithPointer,
  detectAgents,
  hasPage,
  modeOf,
  POINTER_PAGE,
  planPointerRefresh,
  pointerBlock,
  ROUTER,
  shownPage,
  stockPages,
  unfilledPages,
} from '../../scaffold/index.ts';
import { readMachineSettings } from '../../settings/index.ts';
import { clip, DAY_MS, findExecutable, oneLine, plural } from '../../util/index.ts';
import { agentsWithInstruction, integratedAgents, planIntegration } from '../../workspace/index.ts';
import { checkHeartbeat, renderHeartbeat } from '../heartbeat.ts';
import { hookProblems } from '../hook-problems.ts';
import { isWatching } from '../watch/hook.ts';

export interface Diagnosis {
  /** `info` marks an optional step, not a fault. Only `fail` makes the exit code 1. */
  status: 'ok' | 'info' | 'warn' | 'fail';
  message: string;
  /** The command that fixes the problem or, if there is none, the step to take. */
  fix?: string;
}

/** Returns undefined when the concern does not apply. A thrown `UserError` counts as a failure. */
export type Concern = (project: Project, checkers: Checker[]) => Diagnosis | undefined | Promise<Diagnosis | undefined>;

const MAX_POINTER_TOKENS = 250;
/** The next search can embed up to this many files by itself. */
const MANY_UNEMBEDDED = 100;
const PROBLEM_CHARS = 200;
const WEEK_MS = 7 * DAY_MS;

const ok = (message: string): Diagnosis => ({ status: 'ok', message });
const info = (message: string, fix?: string): Diagnosis => ({ status: 'info', message, fix });
const warn = (message: string, fix: string): Diagnosis => ({ status: 'warn', message, fix });

/** Runs `work`, and returns the warnings that it would have shown. */
function warningsOf(project: Project, work: (project: Project) => void): string[] {
  const warnings: string[] = [];
  work({ ...project, host: { ...project.host, warn: (message) => warnings.push(message) } });
  return warnings;
}

const settings: Concern = (project) => {
  const [warning] = warningsOf(project, ({ host }) => readMachineSettings(openProject(host)));
  return warning ? warn(warning, 'mixai config list') : ok('valid');
};

const repository: Concern = (project) => {
  if (!project.repository) return warn('no repository, so no history to check against', 'git init');
  if (!findExecutable(project.host, 'git'))
    return warn('not installed, so there is no history and no patch', 'install git');
  requireSupportedGit(project);
  const refusal = gitRefusal(project);
  if (refusal) throw refusal;
  if (isShallow(project)) return warn('a shallow clone, so renames cannot be followed', 'git fetch --unshallow');
  return ok(isStoreCommitted(project) ? 'memory is shared through git' : 'memory stays on this machine');
};

const scaffold: Concern = (project) => {
  const stock = stockPages(modeOf(project));
  const missing = stock.filter((page) => !hasPage(project, page));
  if (missing.length > 0)
    return warn(missing.length === stock.length ? 'not set up' : `missing ${missing.join(', ')}`, 'mixai setup');
  const unfilled = unfilledPages(project).length;
  return unfilled > 0 ? warn(`${plural(unfilled, 'page')} still to fill in`, 'mixai setup --fill') : ok('complete');
};

const pointer: Concern = (project) => {
  const text = readStoreFile(project, POINTER_PAGE);
  if (!text) return undefined;
  const reached = agentsWithPointer(project);
  const inUse = detectAgents(project).flatMap(({ agent, evidence }) => (evidence ? agent : []));
  const left = inUse.filter((agent) => !reached.includes(agent)).map(({ id }) => id);
  if (left.length > 0) return warn(`not loaded by ${left.join(', ')}`, `mixai setup --agent ${left.join(',')}`);
  if (reached.length === 0) return warn('no agent loads it', 'mixai setup');
  if (planPointerRefresh(project).length > 0) return warn('its copy is out of date', 'mixai sync --no-launch');
  const tokens = estimateTokens(pointerBlock(project, text).text);
  const size = `about ${tokens} tokens in every session`;
  return tokens > MAX_POINTER_TOKENS ? warn(size, `shorten ${shownPage(project, POINTER_PAGE)}`) : ok(size);
};

const drift: Concern = async (project, checkers) => {
  const report = await checkDrift(project, checkers);
  if (report.filesChecked === 0) return undefined;
  const message = summarize(report).replace(/^drift /, '');
  if (report.issues.length === 0) return ok(message);
  const status = report.passed ? 'warn' : 'fail';
  if (report.issues.every(({ fixable }) => fixable)) return { status, message, fix: 'mixai check --fix' };
  const severities = new Set(report.issues.map(({ severity }) => severity));
  if (severities.has('error')) return { status, message, fix: 'mixai sync' };
  if (severities.has('warning')) return { status, message, fix: 'mixai sync --warnings' };
  // `mixai sync` does not repair info findings, so the next step is to read them.
  return { status: report.passed ? 'info' : 'fail', message, fix: 'mixai check' };
};

const heartbeat: Concern = async (project) => {
  if (!hasPage(project, ROUTER)) return undefined;
  const beat = await checkHeartbeat(project);
  if (beat.ok) return ok('nothing is stale or due');
  const message = `${plural(renderHeartbeat(beat).split('\n').length, 'item')} stale or due`;
  // In a codebase, the drift check judges a page's age better.
  const verdict = modeOf(project) === 'agent-memory' ? warn : info;
  return verdict(message, 'mixai heartbeat');
};

const records: Concern = (project) => {
  let total = 0;
  const [skipped] = warningsOf(project, (quiet) => {
    total = browseMemory(quiet, { limit: 0 }).total - inboxSize(project);
  });
  if (skipped) return warn(skipped, 'mend that file in an editor');
  if (total > 0) return ok(plural(total, 'record'));
  return info('none yet', inboxSize(project) > 0 ? 'mixai memory review' : 'mixai setup --learn');
};

const search: Concern = async (project) => {
  if (!embeddingSettings(project)) return info('by words only: embeddings are turned off');
  const { model, embedded, problem = '' } = await embedAll(project, { dryRun: true });
  if (model && embedded <= MANY_UNEMBEDDED) return ok(`by words and by meaning, with ${model}`);
  if (model) return info(`${plural(embedded, 'file')} still to embed`, 'mixai memory reindex');
  if (lacksModel(project)) return info('by words only', 'mixai setup --semantic');
  const [cause, fix = 'start Ollama, or change memory.embeddings'] = problem.split('. Run: ');
  return warn(`by words only: ${cause}`, fix);
};

const inbox: Concern = (project) => {
  const size = inboxSize(project);
  if (size === 0) return undefined;
  const [message, fix] = [`${plural(size, 'proposal')} to review`, 'mixai memory review'];
  return size < INBOX_LIMIT ? info(message, fix) : warn(`${message}; it is full, so old ones are dropped`, fix);
};

const agents: Concern = async (project) => {
  const ready = (await agentStatuses(project)).agents.filter((agent) => agent.ready).map(({ id }) => id);
  return ready.length > 0 ? ok(`ready: ${ready.join(', ')}`) : warn('none is ready', 'mixai status');
};

const integration: Concern = async (project) => {
  if (!isProjectFolder(project)) return undefined;
  const integrated = await integratedAgents(project);
  if (integrated.length === 0) return info('no hooks or MCP server', 'mixai integrate');
  // A user may choose to have hooks and no instruction.
  const hooksOnly = agentsWithInstruction(project).length === 0;
  const { edits, problems } = await planIntegration(project, { agents: integrated, hooksOnly });
  const ids = integrated.map(({ id }) => id);
  const fix = `mixai ${hooksOnly ? 'hooks install' : 'integrate'} --agent ${ids.join(',')}`;
  if (problems[0]) return warn(problems[0], fix);
  if (edits.length > 0) return warn('incomplete or out of date', fix);
  if (!findExecutable(project.host, 'mixai')) return warn('agents cannot find "mixai" on PATH', 'install it globally');
  return ok(`${hooksOnly ? 'hooks' : 'hooks and MCP server'} for ${ids.join(', ')}`);
};

const hooks: Concern = (project) => {
  const { path, problems } = hookProblems(project);
  const weekAgo = project.host.now().getTime() - WEEK_MS;
  const recent = problems.filter(({ date }) => Date.parse(date) > weekAgo);
  const last = recent.at(-1);
  if (!last) return undefined;
  const latest = clip(oneLine(`${last.agent}'s ${last.event}: ${last.problem}`), PROBLEM_CHARS);
  return warn(`${plural(recent.length, 'failure')} in a week, the last in ${latest}`, `read ${path}, then delete it`);
};

const watch: Concern = (project) => {
  if (!project.repository) return undefined;
  return isWatching(project) ? ok('checks after each commit') : info('no check after commits', 'mixai watch');
};

/** The doctor shows its lines in this order. */
export const CONCERNS: Record<string, Concern> = {
  settings,
  git: repository,
  scaffold,
  anchor: pointer,
  drift,
  heartbeat,
  records,
  search,
  inbox,
  agents,
  integration,
  hooks,
  watch,
};
