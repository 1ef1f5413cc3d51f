import { requireAgent } from '../agents/index.ts';
import type { Project } from '../project/index.ts';
import { joinParagraphs } from '../util/index.ts';
import { expectArrival } from './arrival.ts';
import type { Exported } from './checkpoint.ts';
import { isAppInstalled, openApp } from './desktop.ts';
import { type Launch, shellLine } from './launch.ts';
import { prepareSwitch, type SwitchOptions } from './switch.ts';

/** A switch's result without the conversation's turns, which its caller already has. */
export interface OpenedSwitch extends Omit<Exported, 'userTurns'> {
  to: string;
  launch: Launch;
  opened: boolean;
  /** The line to run in `cwd`, for a terminal agent. */
  command?: string;
  /** The text to paste, for an app. */
  paste?: string;
  cwd: string;
  /** What to tell the user. */
  instruction: string;
}

/** Checkpoints, and opens the target's app if it is installed. A terminal agent is left for the user to start. */
export async function switchWithoutTerminal(project: Project, options: SwitchOptions): Promise<OpenedSwitch> {
  const { host } = project;
  const surface = options.surface ?? (isAppInstalled(host, requireAgent(options.to)) ? 'desktop' : undefined);
  const { result, target, plan } = await prepareSwitch(project, { ...options, surface });
  const { userTurns: _, ...checkpoint } = result;
  if (plan.surface === 'desktop') expectArrival(project, target.id);
  const opened = plan.surface === 'desktop' && (await openApp(host, target, plan));
  const outcome = { ...checkpoint, to: target.id, opened, cwd: plan.cwd };
  if (plan.surface === 'desktop') {
    const instruction = opened
      ? `${target.name} is open. If its prompt is empty, paste this:`
      : `Open ${target.name} on ${plan.cwd} and paste this:`;
    return { ...outcome, launch: plan.launch, instruction, paste: plan.paste };
  }
  const install = plan.programPath ? '' : ` If it is not installed: ${target.install}.`;
  const instruction = `${target.name} needs a terminal.${install} In ${plan.cwd}, run:`;
  return { ...outcome, launch: plan.byHand, instruction, command: shellLine(host, plan.byHand) };
}

export function renderOpened({ path, instruction, command, paste }: OpenedSwitch): string {
  return joinParagraphs([`The handoff is saved as ${path}. Tell the user: ${instruction}`, command ?? paste]);
}
