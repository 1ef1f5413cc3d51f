import { type DenyRule, FREEDOMS, type Permissions } from '../agents/index.ts';
import type { Project } from '../project/index.ts';
import { clip, oneLine, unique } from '../util/index.ts';
import type { Member } from './roster.ts';

const DOES: Record<Permissions['freedom'], string> = {
  asks: 'asks before edits and commands',
  edits: 'edits files without asking',
  reviewed: 'has a model review each action',
  sandboxed: 'edits and runs commands in its sandbox without asking',
  anything: 'edits and runs any command without asking',
};
const VERBS: Record<DenyRule['kind'], string> = {
  command: 'running',
  read: 'reading',
  edit: 'editing',
  other: 'using',
};
const MAX_RULES = 8;

function covers(rule: DenyRule, { kind, target }: DenyRule): boolean {
  if (rule.kind !== kind) return false;
  return ['', target].includes(rule.target) || (kind === 'command' && target.startsWith(`${rule.target} `));
}

function permissionsOf({ root, host }: Project, { relay, args }: Member): Permissions | undefined {
  try {
    return relay.permissions?.(host, root, args);
  } catch {
    return undefined;
  }
}

/** A line for each agent that would do more than the first one may. */
export function looserAgents(project: Project, [first, ...others]: Member[]): string[] {
  const strict = first && permissionsOf(project, first);
  if (!first || !strict) return [];
  return others.flatMap((member) => {
    const { name } = member.agent;
    const own = permissionsOf(project, member);
    const lacking = unique(
      strict.denied
        .filter((rule) => !own?.denied.some((other) => covers(other, rule)))
        .map(({ kind, target }) => `${VERBS[kind]} ${clip(oneLine(target), 60) || 'anything'}`),
    );
    const more = lacking.length > MAX_RULES ? `, and ${lacking.length - MAX_RULES} more` : '';
    const rules = `${first.agent.name}'s rules against ${lacking.slice(0, MAX_RULES).join(', ')}${more}`;
    if (!own)
      return `mixai does not know what ${name} does without asking${lacking[0] ? `, or if it has ${rules}` : ''}.`;
    const isLooser = FREEDOMS.indexOf(own.freedom) > FREEDOMS.indexOf(strict.freedom);
    return [
      ...(isLooser ? [`${name} ${DOES[own.freedom]}; ${first.agent.name} ${DOES[strict.freedom]}.`] : []),
      ...(lacking.length > 0 ? [`${name} lacks ${rules}.`] : []),
    ];
  });
}
