import { type AgentStatus, readiness } from '../../handoff/index.ts';
import { paint } from '../terminal.ts';

export function paintedReadiness(status: AgentStatus, now: Date): string {
  return paint(status.ready ? 'green' : status.installed ? 'yellow' : 'dim', readiness(status, now));
}

/** An agent that mixai cannot find may still have met a limit, as in an editor. */
export const isPresent = ({ installed, limitedUntil }: AgentStatus): boolean => Boolean(installed || limitedUntil);
