import type { ConversationKey } from '../../handoff/index.ts';
import { addToInbox, BY_USER, type NewRecord } from '../../memory/index.ts';
import type { Project } from '../../project/index.ts';
import { startCooldown } from '../claims.ts';

export interface Capture extends NewRecord {
  /** What the cooldown applies to: a file, a command or a statement. */
  subject: string;
  /** True when the user said it, and not the agent. */
  isUsers?: boolean;
}

/** Puts captures in the inbox, except those whose subject is still in its cooldown. */
export function keepCaptures(project: Project, { agent, session }: ConversationKey, captures: Capture[]): void {
  const { cooldownSeconds } = project.settings.hooks;
  const records = captures
    .filter(({ subject }) => startCooldown(project, subject, cooldownSeconds))
    .map(({ subject: _, isUsers, ...record }) => ({
      ...record,
      by: isUsers ? BY_USER : agent,
      source: `${agent}:${session}`,
    }));
  if (records.length > 0) addToInbox(project, records);
}
