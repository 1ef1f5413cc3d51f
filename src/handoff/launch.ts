import type { Agent, LaunchRequest } from '../agents/index.ts';
import type { Project } from '../project/index.ts';
import { readMachineSettings } from '../settings/index.ts';
import { fitsInArgument, type Host, UserError } from '../util/index.ts';
import { folderOpener, isAppInstalled } from './desktop.ts';
import { shortenHandoff } from './document/refit.ts';
import { findProgram } from './programs.ts';
import type { HandoffPrompts } from './prompt.ts';

export const SURFACES = ['interactive', 'desktop'] as const;
export type Surface = (typeof SURFACES)[number];

export interface Launch {
  command: string;
  args: string[];
}

export type LaunchPlan = { launch: Launch; cwd: string } & (
  | {
      surface: 'interactive';
      /** Undefined when the agent is not installed. */
      programPath?: string;
      /** The same launch, short enough to type. */
      byHand: Launch;
    }
  | {
      surface: 'desktop';
      /** Undefined for an app that takes no link. */
      url?: string;
      paste: string;
    }
);

const SHORTENING = 0.9;
const MIN_LINK_CHARS = 200;

/** Refuses, before anything is written, a surface that the agent does not have. */
export function chooseSurface(project: Project, agent: Agent, wanted: Surface | undefined): Surface {
  const { host } = project;
  const available = SURFACES.filter((surface) =>
    surface === 'desktop' ? (agent.deepLink ?? agent.app) : agent.launch,
  );
  const hasOnlyApp = isAppInstalled(host, agent) && !findProgram(host, readMachineSettings(project), agent).path;
  const surface = wanted ?? (hasOnlyApp ? 'desktop' : available[0]);
  if (surface && available.includes(surface)) return surface;
  throw new UserError(
    `mixai cannot open ${agent.name}${wanted ? ` with --surface ${wanted}` : ''}.`,
    available[0] ? `Use --surface ${available[0]}.` : 'Run "mixai export" and paste the handoff into it.',
  );
}

export function planLaunch(
  project: Project,
  agent: Agent,
  surface: Surface,
  prompts: HandoffPrompts,
  request: Omit<LaunchRequest, 'prompt'> & { cwd: string },
): LaunchPlan {
  const { cwd } = request;
  if (surface === 'desktop') return planDesktop(project.host, agent, prompts, cwd);
  const { command, path } = findProgram(project.host, readMachineSettings(project), agent);
  const launchWith = (prompt: string): Launch => ({ command, args: agent.launch?.({ ...request, prompt }) ?? [] });
  const prompt = fitsInArgument(project.host, path, prompts.whole) ? prompts.whole : prompts.pointer;
  const [launch, byHand] = [launchWith(prompt), launchWith(prompts.pointer)];
  return { surface: 'interactive', cwd, programPath: path, launch, byHand };
}

function shortenedToFit({ body, forChat }: HandoffPrompts, cwd: string, fits: (prompt: string) => boolean): string {
  for (let chars = body.length; ; chars = Math.floor(chars * SHORTENING)) {
    const prompt = forChat(cwd, chars > MIN_LINK_CHARS ? shortenHandoff(body, chars) : '');
    if (fits(prompt) || chars <= MIN_LINK_CHARS) return prompt;
  }
}

function planDesktop(host: Host, { app, deepLink }: Agent, prompts: HandoffPrompts, cwd: string): LaunchPlan {
  const paste = app?.cannotReadFiles ? prompts.forChat(cwd) : prompts.whole;
  const command = folderOpener(host, app) ?? app?.commands?.[0] ?? 'open';
  if (!deepLink) return { surface: 'desktop', cwd, paste, launch: { command, args: [cwd] } };
  const fits = (prompt: string): boolean => deepLink.url({ host, prompt, cwd }).length <= deepLink.maxChars;
  const prompt = fits(paste) ? paste : app?.cannotReadFiles ? shortenedToFit(prompts, cwd, fits) : prompts.pointer;
  const url = deepLink.url({ host, prompt, cwd });
  return { surface: 'desktop', cwd, url, paste, launch: { command: 'open', args: [url] } };
}

/** A launch as a line to paste into a shell. */
export function shellLine(host: Host, { command, args }: Launch): string {
  const quote = (word: string): string => {
    if (/^[\w./:=@-]+$/.test(word)) return word;
    return host.platform === 'win32' ? `"${word.replaceAll('"', '""')}"` : `'${word.replaceAll("'", "'\\''")}'`;
  };
  return [command, ...args].map(quote).join(' ');
}
