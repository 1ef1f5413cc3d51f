import { requireAgent } from '../../agents/index.ts';
import type { Change } from '../../edits/index.ts';
import { joinParagraphs, plural } from '../../util/index.ts';
import type { HookStatus, Integration } from '../../workspace/index.ts';
import { paint, type Style, table } from '../terminal.ts';
import { renderChanges } from './changes.ts';

export interface IntegrationResult extends Omit<Integration, 'edits'> {
  /** True when nothing was written. */
  dryRun: boolean;
  agents: string[];
  changes: Change[];
  diff?: string;
}

const STATUS_STYLES: Record<HookStatus['status'], Style> = {
  installed: 'green',
  outdated: 'yellow',
  blocked: 'red',
  missing: 'dim',
  unsupported: 'dim',
};

export function renderApprovals(approvals: Integration['approvals']): string {
  const asked = approvals.map(({ agent, text }) => `  ${paint('bold', requireAgent(agent).name)}: ${text}`);
  return asked.length > 0 ? `Left for you to approve, in each agent:\n${asked.join('\n')}` : '';
}

export function renderIntegration({ dryRun, changes, diff, approvals, problems }: IntegrationResult): string {
  if (changes.length === 0) return problems.length > 0 ? 'No file was changed.' : 'No file needs a change.';
  return joinParagraphs([
    diff,
    `${dryRun ? 'Would change' : 'Changed'} ${plural(changes.length, 'file')}:\n${renderChanges(changes, dryRun)}`,
    !dryRun && renderApprovals(approvals),
  ]);
}

export function renderHookStatuses({ agents }: { agents: HookStatus[] }): string {
  return table(
    agents.map(({ id, status, files, problem }) => [
      id,
      paint(STATUS_STYLES[status], status),
      problem ?? files.join(', '),
    ]),
  );
}
